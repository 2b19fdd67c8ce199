#ifndef LATHE_CONVERSIONS_RAISE_IMPORTASM_H
#define LATHE_CONVERSIONS_RAISE_IMPORTASM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>
#include <string>

namespace lathe {

/// As llc's flags.
struct AsmTarget {
  std::string triple, cpu, features;
};

/// Reads assembly into functions at stage `final`. Returns null after reporting an error.
///
/// The text's directives add to `flags`, and `setTarget` gives the result to the module. A null
/// character must follow the text.
mlir::OwningOpRef<mlir::ModuleOp>
importAsm(llvm::MemoryBufferRef input, mlir::MLIRContext &context, AsmTarget flags,
          llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp, const AsmTarget &)> setTarget);

} // namespace lathe

#endif
