// The textual and stored forms of instructions. Internal to the dialect.

#ifndef LATHE_DIALECTS_MACH_INSTSYNTAX_H
#define LATHE_DIALECTS_MACH_INSTSYNTAX_H

#include "dialects/mach/InstOp.h"

namespace lathe::mach::detail {

/// The name under which MLIR's branch utilities update InstProperties::successorOperands.
constexpr llvm::StringLiteral kSuccessorOperands = "successor_operands";

/// A row's address is its op's TypeID.
inline const Row &getRow(mlir::OperationName name) {
  return *static_cast<const Row *>(name.getTypeID().getAsOpaquePointer());
}

mlir::ParseResult parseInstruction(mlir::OpAsmParser &parser, mlir::OperationState &state);
void printInstruction(InstOp inst, mlir::OpAsmPrinter &printer);

/// Properties are stored by name, so that stored code outlives changes to the tables.
mlir::DictionaryAttr toAttribute(mlir::MLIRContext *context, const InstProperties &properties);
/// `properties` must already name the row.
mlir::LogicalResult fromAttribute(InstProperties &properties, mlir::Attribute attribute,
                                  llvm::function_ref<mlir::InFlightDiagnostic()> emitError);

} // namespace lathe::mach::detail

#endif
