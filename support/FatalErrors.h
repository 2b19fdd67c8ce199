// Failures that no caller can be told of: they end a tool with one message.

#ifndef LATHE_SUPPORT_FATALERRORS_H
#define LATHE_SUPPORT_FATALERRORS_H

#include "llvm/ADT/StringRef.h"

namespace lathe {

/// From now on the process exits with `status`, and dumps no stack, if memory or a thread's stack
/// runs out, or if LLVM gives up on the input. Call it from `main`, after InitLLVM.
void exitOnFatalErrors(llvm::StringRef tool, llvm::StringRef input, int status = 1);

} // namespace lathe

#endif
