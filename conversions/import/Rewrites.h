#ifndef LATHE_CONVERSIONS_IMPORT_REWRITES_H
#define LATHE_CONVERSIONS_IMPORT_REWRITES_H

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace lathe {

/// Says in other words what MLIR's importer, or the LLVM dialect, has no place for. Returns an
/// intrinsic call with a metadata operand that remains, or null.
llvm::Instruction *rewriteForImport(llvm::Module &module);

} // namespace lathe

#endif
