// The selection rules, one file for each subject. A function that returns an optional result
// returns nothing for an op that is not of its subject.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_RULES_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_RULES_H

#include "conversions/llvm_to_gcn/Selector.h"
#include "llvm/IR/Intrinsics.h"

namespace lathe::gcn {

using Selected = std::optional<mlir::LogicalResult>;

/// `id` is the intrinsic that `op` calls, if any.
Selected selectInteger(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectFloat(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectPacked(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectCondition(GcnSelector &s, mlir::Operation *op);
Selected selectVector(GcnSelector &s, mlir::Operation *op);
Selected selectPointer(GcnSelector &s, mlir::Operation *op);
Selected selectSpaceCast(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectMemory(GcnSelector &s, mlir::Operation *op);
Selected selectBuffer(GcnSelector &s, mlir::Operation *op);
Selected selectMemoryIntrinsic(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectCallOp(GcnSelector &s, mlir::Operation *op);
Selected selectStackIntrinsic(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
Selected selectKernelInput(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);
/// Those that are about neither memory nor the kernel's inputs.
Selected selectTargetIntrinsic(GcnSelector &s, mlir::Operation *op, llvm::Intrinsic::ID id);

mlir::LogicalResult selectKernelArguments(GcnSelector &s);
mlir::LogicalResult selectFunctionArguments(GcnSelector &s);
mlir::LogicalResult selectInlineAsm(GcnSelector &s, mlir::LLVM::InlineAsmOp op);
mlir::Value selectDivision(GcnSelector &s, mlir::LLVM::FDivOp op);
mlir::Value selectSquareRoot(GcnSelector &s, mlir::Operation *op);

/// A floating-point operand without the negations and absolute values that an instruction can
/// apply for free.
struct FloatSource {
  mlir::Value source;
  bool negated = false;
  bool absolute = false;
};
FloatSource foldModifiers(mlir::Value source, bool foldAbsolute = true);
/// Builds an instruction on source values, with their modifiers. Bit i of `negate` negates source
/// i.
mlir::Value emitWithModifiers(GcnSelector &s, Opcode opcode, mlir::ValueRange sources,
                              unsigned negate = 0);

/// An `fadd` or `fsub` that may be computed with one rounding, as `sources[0] * sources[1] +
/// sources[2]`. Bit i of `negate` negates source i.
struct Contraction {
  std::array<mlir::Value, 3> sources;
  unsigned negate;
};
std::optional<Contraction> matchContraction(mlir::Operation *op);

/// The address of a byte of the function's frame.
Address getFrameAddress(GcnSelector &s, unsigned offset);
/// Whether only the global offset table has the address of a global, a function or an alias.
bool isPreemptible(mlir::Operation *symbol);

/// Makes private memory reachable, on a chip that leaves that to the kernel.
void setUpScratch(GcnSelector &s);

/// The number in an operand that must be a constant from 0 to `highest`. Reports any other.
mlir::FailureOr<int64_t> getImmediate(mlir::Operation *op, unsigned index, uint64_t highest);

} // namespace lathe::gcn

#endif
