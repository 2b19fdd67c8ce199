// Static, position-independent and shared code, beside GCC's, with both linkers.
// RUN: python3 %S/Inputs/link.py %s %S/Inputs/library.c %t | FileCheck %s
// CHECK:      first
// CHECK-NEXT: second 42
// CHECK-NEXT: third
// CHECK:      undone second
// CHECK-NEXT: undone first

int printf(const char *, ...);
int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
int pthread_join(unsigned long, void **);
#define SHOW(value) printf("%s: %lld\n", #value, (long long)(value))
#define OPAQUE __attribute__((noinline))

extern int exported, ready;
extern const char *const names[];
extern __thread int general, initial;
int stepThreads(int, int, double), callHook(void), chosen(int), callChosen(int), renamed(int);
int *findExported(void);
void *findCallHook(void);

int replaced = 2, tentative;
int hook(void) { return 2; }
extern int absent __attribute__((weak));
extern int absentFunction(void) __attribute__((weak));
extern int absentHidden __attribute__((weak, visibility("hidden")));

__thread int ofProgram = 30;
__attribute__((tls_model("local-exec"))) static __thread struct {
  char filler[70000];
  int far;
} own;

static void *work(void *argument) {
  for (int step = 0; step < 2; ++step)
    SHOW(stepThreads(1, 5, 2.0) + (own.far += general));
  SHOW((unsigned long)&initial % 64);
  SHOW(initial + ofProgram);
  return argument;
}

__attribute__((constructor)) static void third(void) { printf("third\n"); }
__attribute__((constructor(200))) static void second(void) { printf("second %d\n", ready); }
__attribute__((constructor(101))) static void first(void) { printf("first\n"); }
__attribute__((destructor(101))) static void undoFirst(void) { printf("undone first\n"); }
__attribute__((destructor)) static void undoSecond(void) { printf("undone second\n"); }

// A table that the linker gathers. One entry needs no relocation.
struct Entry {
  const char *name;
};
#define ENTRY __attribute__((section("entries"), used, retain))
ENTRY static const struct Entry named = {"named"};
ENTRY static const struct Entry nameless = {0};
extern const struct Entry __start_entries[], __stop_entries[];
__attribute__((section("own_code"), aligned(256))) OPAQUE int placed(int x) { return x + 1; }

// With -fPIC clang makes a table of offsets from this.
OPAQUE const char *spell(int number) {
  switch (number) {
  case 0:
    return "zero";
  case 1:
    return "one";
  case 2:
    return "two";
  case 3:
    return "three";
  default:
    return "many";
  }
}

// Names that the assemblers also use.
int s1 = 1, x0 = 2, lsl = 3;
OPAQUE int r0(void) { return s1++ + x0++ + lsl++; }
OPAQUE int ip(void) { return r0() + 1; }
OPAQUE int v1(void) { return ip() + 1; }

void *volatile pointers[] = {&exported, (char *)&exported + 2, callHook, &absent};

int main(void) {
  tentative = 300;
  SHOW(callHook());
  SHOW(findExported() == &exported && pointers[0] == &exported);
  SHOW((char *)pointers[1] - (char *)pointers[0]);
  SHOW(findCallHook() == callHook && pointers[2] == callHook);
  SHOW(!&absent + !absentFunction + !&absentHidden + !pointers[3]);
  SHOW(chosen(1) + callChosen(2) + renamed(exported));
  SHOW(__stop_entries - __start_entries);
  SHOW(placed(exported));
  SHOW(v1());
  printf("%s %s %s\n", names[1], spell(exported - 8), spell(exported - 10));
  work(0);
  unsigned long thread;
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
  work(0);
}
