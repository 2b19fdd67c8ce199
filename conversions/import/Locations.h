#ifndef LATHE_CONVERSIONS_IMPORT_LOCATIONS_H
#define LATHE_CONVERSIONS_IMPORT_LOCATIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class AsmParserContext;
class Module;
} // namespace llvm

namespace lathe {

/// Leaves `module` with no debug information but line tables. A function that had none gets one
/// from `positions`, which MLIR's importer then turns into locations.
void addLineTable(llvm::Module &module, const llvm::AsmParserContext &positions);

/// Locates the ops that stand for no instruction, such as constants, at a use or at their parent.
void locateRemainingOps(mlir::ModuleOp module);

} // namespace lathe

#endif
