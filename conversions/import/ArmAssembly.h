// Restates as ordinary inline assembly two things of Arm's that the LLVM dialect lacks.

#ifndef LATHE_CONVERSIONS_IMPORT_ARMASSEMBLY_H
#define LATHE_CONVERSIONS_IMPORT_ARMASSEMBLY_H

#include "llvm/IR/IRBuilder.h"

namespace lathe {

/// Replaces `asm goto` by a statement that also returns the number of the label that it has
/// reached, and a `switch` on that number.
void rewriteAsmGoto(llvm::CallBrInst &jump);

/// The statement for `llvm.read_register` or `llvm.write_register`. Null unless `name` may be a
/// system register, or is a core register that is never allocated.
llvm::Value *accessRegister(llvm::IRBuilder<> &builder, llvm::CallBase &call, llvm::StringRef name,
                            bool isA64);

} // namespace lathe

#endif
