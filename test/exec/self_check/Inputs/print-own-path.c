// Makes two builds of one program print different things.
#include <stdio.h>
#include <sys/auxv.h>

__attribute__((constructor)) static void print_own_path(void) {
  puts((const char *)getauxval(AT_EXECFN));
}
