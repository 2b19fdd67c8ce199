// The other half of linking.c.
int printf(const char *, ...);

int exported = 11, tentative;
const char *const names[] = {"one", "two"};
__attribute__((weak)) int replaced = 1;
__attribute__((weak)) int hook(void) { return 1; }
__attribute__((visibility("hidden"))) int concealed = 5;
__attribute__((visibility("protected"), noinline)) int guarded(void) { return concealed++; }

__thread int general = 100;
static __thread long long local[3] = {1, 2, 3};
__attribute__((tls_model("local-dynamic"))) static __thread char zeros[5000];
__attribute__((tls_model("initial-exec"), aligned(64))) __thread int initial = 7;
extern __thread int ofProgram;

// Values stay in registers across the accesses.
int stepThreads(int a, int b, double c) {
  local[a & 1] += general++;
  zeros[4000 + a] += 2;
  return a * b + (int)(c * local[1]) + zeros[4001] + initial++ + ofProgram++ + (a < b ? a : general);
}

int callHook(void) { return hook() * 10 + replaced + guarded() + tentative; }
int *findExported(void) { return &exported; }
void *findCallHook(void) { return callHook; }

static int fast(int x) { return x + 1000; }
static void *choose(void) { return fast; }
int chosen(int) __attribute__((ifunc("choose")));
int callChosen(int x) { return chosen(x) + 1; }

int original(int x) { return 3 * x; }
int renamed(int) __attribute__((alias("original")));
extern int sameExported __attribute__((weak, alias("exported")));

int ready;
__attribute__((constructor(150))) static void prepare(void) { ready = 42; }
