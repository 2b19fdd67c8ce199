// Prints the functions that libgcc's unwinder finds, by the addresses where they start.

#include <stdio.h>
#include <unwind.h>

#define CHAIN(X) X(floats) X(sibling) X(dynamic) X(large) X(variadic) X(copied) X(vectors) X(fromMain)
#define DECLARE(name) void name(void);
CHAIN(DECLARE)
int main(void);

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *unused) {
  unsigned long start = _Unwind_GetRegionStart(context) & ~1UL;
#define PRINT(name)                                                                                \
  if (start == ((unsigned long)name & ~1UL))                                                       \
    printf(" " #name);
  CHAIN(PRINT)
  PRINT(main)
  return _URC_NO_REASON;
}

int innermost(void) {
  _Unwind_Backtrace(visit, 0);
  return printf("\n");
}

int main(void) {
  fromMain();
  return 0;
}
