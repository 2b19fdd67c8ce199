// LLVM's and MLIR's parsers, printers and verifiers recurse without a bound. Catching the overflow
// covers them all, and costs ordinary input nothing.

#include "support/FatalErrors.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <array>
#include <csignal>
#include <pthread.h>
#include <sys/resource.h>

using namespace llvm;

/// How far from the stack's limit an overflow may fault: the environment lies above `main`, and
/// one frame may be large.
constexpr uintptr_t kStackSlack = 1 << 20;
constexpr rlim_t kMaxStackBytes = rlim_t(1) << 32;
constexpr size_t kSignalStackBytes = 64 << 10;

static std::string toolName, inputName;
static int exitStatus;
static struct sigaction onOtherFaults;
static uintptr_t stackBytes;
static thread_local uintptr_t stackTop;

/// It must not allocate.
[[noreturn]] static void fail(StringRef subject, StringRef reason) {
  WithColor::error(errs(), subject) << reason << '\n';
  sys::RunInterruptHandlers();
  // LLVM's own exit would return to the guard around a parser, which gives a second error.
  std::_Exit(exitStatus);
}

static void onFault(int signal, siginfo_t *fault, void *) {
  if (stackTop - reinterpret_cast<uintptr_t>(fault->si_addr) < stackBytes + kStackSlack)
    fail(inputName, "the input nests too deeply for the stack");
  // A real fault comes again, with its own context.
  sigaction(signal, &onOtherFaults, nullptr);
  if (fault->si_code <= SI_USER)
    raise(signal);
}

void lathe::exitOnFatalErrors(StringRef tool, StringRef input, int status) {
  toolName = tool;
  inputName = input == "-" ? "<stdin>" : input;
  exitStatus = status;
  install_fatal_error_handler([](void *, const char *reason, bool) { fail(inputName, reason); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { fail(toolName, "out of memory"); });
  // Some of LLVM's readers crash on damaged files.
  CrashRecoveryContext::Enable();
  // A write past `ulimit -f` then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);

  rlimit limit = {};
  getrlimit(RLIMIT_STACK, &limit);
  stackBytes = std::min(limit.rlim_cur, kMaxStackBytes);
  stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaction(SIGSEGV, &action, &onOtherFaults);
}

namespace {
struct ThreadStart {
  void *(*function)(void *);
  void *argument;
};
} // namespace

/// InitLLVM gives a stack for signal handlers only to the main thread.
static void *runThread(void *given) {
  std::unique_ptr<ThreadStart> start(static_cast<ThreadStart *>(given));
  std::array<char, kSignalStackBytes> spare;
  stack_t own = {spare.data(), 0, spare.size()}, usual = {};
  sigaltstack(&own, &usual);
  stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  void *result = start->function(start->argument);
  sigaltstack(&usual, nullptr);
  return result;
}

// MLIR's thread pools have no hook for a thread's start, so the linker supplies one.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(pthread_create) __real_pthread_create;

extern "C" int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                     void *(*function)(void *), void *argument) {
  auto *start = new ThreadStart{function, argument};
  int error = __real_pthread_create(thread, attributes, runThread, start);
  if (error != 0)
    delete start;
  return error;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
