// Runs functions on stacks that end at many distances above one guard page, and counts the runs
// that it fails to stop.

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { kPage = 4096, kBelow = 16 * kPage };

void fixed(void), dynamic(void), nested(void);

static sigjmp_buf stopped;
static char *memory;

static void stop(int signal) { siglongjmp(stopped, 1); }

static int isStopped(void (*function)(void), unsigned room) {
  ucontext_t own, other;
  getcontext(&other);
  other.uc_stack = (stack_t){.ss_sp = memory + kBelow + kPage, .ss_size = room};
  other.uc_link = &own;
  makecontext(&other, function, 0);
  if (sigsetjmp(stopped, 1))
    return 1;
  swapcontext(&own, &other);
  return 0;
}

static int countMissed(void (*function)(void)) {
  int missed = 0;
  for (unsigned room = 256; room < 3 * kPage; room += 80)
    missed += !isStopped(function, room);
  return missed;
}

int main(void) {
  static char alternate[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, 0);
  memory = mmap(0, 2 * kBelow, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + kBelow, kPage, PROT_NONE);
  printf("fixed %d dynamic %d nested %d missed\n", countMissed(fixed), countMissed(dynamic),
         countMissed(nested));
}
