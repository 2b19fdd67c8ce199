// Restates as ordinary inline assembly what the LLVM dialect lacks for Arm.

#ifndef LATHE_CONVERSIONS_IMPORT_ARMASSEMBLY_H
#define LATHE_CONVERSIONS_IMPORT_ARMASSEMBLY_H

#include "llvm/IR/IRBuilder.h"

namespace lathe {

/// Replaces `asm goto` by a statement that also returns the number of the label that it has
/// reached, and a `switch` on that number.
llvm::CallInst &rewriteAsmGoto(llvm::CallBrInst &jump);

/// Passes on the stack each input that may be in memory, and that its registers cannot hold, and
/// gives other operands types that selection takes. This may replace the statement.
void adaptOperands(llvm::CallInst &statement);

/// The statement for `llvm.read_register` or `llvm.write_register`. Null unless `name` may be a
/// system register, or is a core register that is never allocated.
llvm::Value *accessRegister(llvm::IRBuilder<> &builder, llvm::CallBase &call, llvm::StringRef name,
                            bool isA64);

} // namespace lathe

#endif
