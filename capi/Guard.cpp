// On some malformed input LLVM's readers give up with a fatal error, crash or exhaust the stack.
// The handlers for those belong to the whole process, so they are in place only while work runs.

#include "capi/Guard.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <mutex>
#include <pthread.h>
#include <vector>

using llvm::CrashRecoveryContext;

constexpr unsigned kStackBytes = 64 << 20;
constexpr size_t kSignalStackBytes = 128 << 10;

/// Not null on a guarded thread.
static thread_local std::optional<std::string> *cause;

static void abandonWork(void *, const char *reason, bool) {
  if (CrashRecoveryContext *recovery = cause ? CrashRecoveryContext::GetCurrent() : nullptr) {
    *cause = reason;
    recovery->HandleExit(1);
  }
  llvm::errs() << "LLVM ERROR: " << reason << '\n';
}

namespace {

/// The first installs the handlers, and the last removes them.
class Handlers {
public:
  Handlers() {
    std::scoped_lock lock(mutex);
    if (users++ != 0)
      return;
    CrashRecoveryContext().RunSafely([] { hostRecovers = CrashRecoveryContext::GetCurrent(); });
    CrashRecoveryContext::Enable();
    struct sigaction action = {};
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
    llvm::install_fatal_error_handler(abandonWork);
  }

  ~Handlers() {
    std::scoped_lock lock(mutex);
    if (--users != 0)
      return;
    llvm::remove_fatal_error_handler();
    if (!hostRecovers)
      CrashRecoveryContext::Disable();
  }

private:
  static inline std::mutex mutex;
  static inline unsigned users = 0;
  static inline bool hostRecovers = false;
};

} // namespace

/// The far end of this thread's stack, which only an overflow reaches.
static llvm::MutableArrayRef<char> getStackEnd() {
  constexpr size_t kEndBytes = 16 << 10;
  pthread_attr_t attributes;
  void *lowest = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return {};
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<char *>(lowest), kEndBytes};
}

/// Abandoned frames may have left the sanitizer's marks there.
__attribute__((no_sanitize("address"))) static bool isUntouched(llvm::ArrayRef<char> bytes) {
  char bits = 0;
  for (char byte : bytes)
    bits = static_cast<char>(bits | byte);
  return bits == 0;
}

std::optional<std::string> lathe::runGuarded(llvm::function_ref<void()> work) {
  Handlers handlers;
  std::optional<std::string> result;
  std::vector<char> signalStack(kSignalStackBytes);
  llvm::thread(std::optional(kStackBytes), [&] {
    stack_t spare = {signalStack.data(), 0, signalStack.size()}, usual = {};
    sigaltstack(&spare, &usual);
    cause = &result;
    llvm::MutableArrayRef<char> end = getStackEnd();
    llvm::fill(end, 0);
    CrashRecoveryContext recovery;
    if (!recovery.RunSafely(work) && !result)
      result = isUntouched(end)
                   ? std::string("the compiler crashed: ") + strsignal(recovery.RetCode - 128)
                   : "the input nests too deeply for the stack";
    sigaltstack(&usual, nullptr);
  }).join();
  return result;
}
