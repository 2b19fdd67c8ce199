// The rules for the target's own intrinsics, and what they share.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_INTRINSICS_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_INTRINSICS_H

#include "conversions/llvm_to_gcn/Rules.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace lathe::gcn {

Selected selectMatrix(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectNarrowFloats(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectCrossLane(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectWaveControl(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);

/// An intrinsic that is one instruction. Its operands are the instruction's, followed by a constant
/// for each of `fields`.
struct DirectRow {
  llvm::Intrinsic::ID id;
  Opcode opcode;
  llvm::ArrayRef<Field> fields = {};
  /// If not 0, the row is for the overload whose first operand has this many bits.
  unsigned width = 0;
};
Selected selectByRows(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id,
                      llvm::ArrayRef<DirectRow> rows);

using FieldValues = llvm::SmallVector<mach::FieldValue, 4>;
/// Reads the op's operands from `first` as the values of `fields`. Reports one that `variant`
/// cannot encode.
mlir::FailureOr<FieldValues> getFieldValues(GcnSelector &s, mlir::Operation *op, unsigned first,
                                            mach::FormRef variant, llvm::ArrayRef<Field> fields);

/// Builds an instruction on source values, and makes its results those of `op`. Returns nothing if
/// the sources do not fit it.
Selected selectAs(GcnSelector &s, mlir::Operation *op, mach::FormRef variant,
                  mlir::ValueRange sources, FieldValues fields = {});

/// The VALU instruction that is named like an intrinsic, if there is one.
mach::FormRef findNamesake(llvm::Intrinsic::ID id);

} // namespace lathe::gcn

#endif
