// LLVM's readers crash on some malformed input.

#ifndef LATHE_SUPPORT_READERGUARD_H
#define LATHE_SUPPORT_READERGUARD_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

namespace lathe {

/// Reports a crash of `read` as the fatal error `message`: it leaves nothing that is safe to free.
inline void guardReader(const llvm::Twine &message, llvm::function_ref<void()> read) {
  if (!llvm::CrashRecoveryContext().RunSafely(read))
    llvm::reportFatalUsageError(message);
}

} // namespace lathe

#endif // LATHE_SUPPORT_READERGUARD_H
