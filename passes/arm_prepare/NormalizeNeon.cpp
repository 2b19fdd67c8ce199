// Rewrites MLIR's `arm_neon` ops as the intrinsics that they stand for, and refuses NEON's
// intrinsics in a function whose target has no NEON.
//
// Needs:  the LLVM and `arm_neon` dialects.
// Leaves: no `arm_neon` op.

#include "dialects/arm/Arm.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/IntrinsicOps.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::arm {

#define GEN_PASS_DEF_NORMALIZENEON
#include "passes/arm_prepare/Passes.h.inc"

namespace {

/// The rows of a matrix, one after another. Lowering to the LLVM dialect leaves a matrix as a cast
/// of the array of its rows; for any other this returns null.
Value flatten(Value matrix, ImplicitLocOpBuilder &builder) {
  auto cast = matrix.getDefiningOp<UnrealizedConversionCastOp>();
  auto type = llvm::cast<VectorType>(matrix.getType());
  Type row = VectorType::Builder(type).dropDim(0);
  if (!cast || cast.getNumOperands() != 1 ||
      cast.getOperand(0).getType() != LLVM::LLVMArrayType::get(row, type.getDimSize(0)))
    return {};
  SmallVector<Value, 4> pieces;
  for (int64_t index = 0; index < type.getDimSize(0); ++index)
    pieces.push_back(LLVM::ExtractValueOp::create(builder, cast.getOperand(0), index));
  for (auto lanes = static_cast<int32_t>(type.getDimSize(1)); pieces.size() > 1; lanes *= 2) {
    SmallVector<int32_t> both = llvm::to_vector(llvm::seq(2 * lanes));
    for (size_t index = 0; index < pieces.size(); index += 2)
      pieces[index / 2] =
          LLVM::ShuffleVectorOp::create(builder, pieces[index], pieces[index + 1], both);
    pieces.truncate(pieces.size() / 2);
  }
  return pieces.front();
}

LogicalResult flattenOperands(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  for (OpOperand &operand : op->getOpOperands().drop_front()) {
    Value matrix = operand.get();
    Value flat = flatten(matrix, builder);
    if (!flat)
      return op->emitOpError("needs operands that have been lowered to arrays of the LLVM dialect");
    operand.set(flat);
    if (matrix.use_empty())
      matrix.getDefiningOp()->erase();
  }
  return success();
}

LogicalResult normalize(Operation *op, bool isA32) {
  StringRef name = op->getName().getStringRef();
  bool takesMatrices = name.consume_front("arm_neon.2d.");
  if (!takesMatrices && !name.consume_front("arm_neon.intr."))
    return success();
  if (takesMatrices && failed(flattenOperands(op)))
    return failure();
  if (!isA32)
    return prepare::replaceWithIntrinsic(op, "llvm.aarch64.neon." + name, {});
  return prepare::replaceWithIntrinsic(op, "llvm.arm.neon." + (name == "smull" ? "vmulls" : name),
                                       {});
}

LogicalResult normalize(LLVM::LLVMFuncOp function, bool isA32) {
  // Erasing the cast behind an operand must not upset the walk.
  SmallVector<Operation *> ops;
  for (Operation &op : getOps(function.getBody()))
    if (op.getName().getDialectNamespace() == "arm_neon")
      ops.push_back(&op);
  return success(llvm::all_of(ops, [&](Operation *op) { return succeeded(normalize(op, isA32)); }));
}

/// Without NEON the legaliser takes vectors apart, and selection could no longer say what is wrong.
LogicalResult refuseIntrinsics(LLVM::LLVMFuncOp function) {
  for (auto call : findOps<LLVM::CallIntrinsicOp>(function.getBody()))
    if (StringRef name = call.getIntrin(); name.contains(".neon.") || name.contains(".crypto."))
      return emitError(call.getLoc()) << "'" << name << "' does not exist here: it needs neon";
  return success();
}

class NormalizeNeonPass : public impl::NormalizeNeonBase<NormalizeNeonPass> {
  void runOnOperation() override {
    bool mayHaveOps = getContext().getLoadedDialect("arm_neon") != nullptr;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      const mach::TargetInfo *target = mach::TargetInfo::lookup(function);
      if ((mayHaveOps && failed(normalize(function, target && target->has(Feature::a32)))) ||
          (target && !target->has(Feature::neon) && failed(refuseIntrinsics(function))))
        return signalPassFailure();
    }
  }
};

} // namespace
} // namespace lathe::arm
