// Tells the reduction of strength which addresses Arm's loads and stores take.
//
// Needs and leaves legal types.

#include "passes/prepare/ReduceStrength.h"
#include "dialects/arm/Arm.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"

using namespace mlir;

namespace lathe::arm {

#define GEN_PASS_DEF_ARMREDUCESTRENGTH
#include "passes/arm_prepare/Passes.h.inc"

namespace {

using prepare::AccessForms;
constexpr int64_t kAnyStep = INT64_MAX;

/// A list has no offset, and any step.
std::optional<AccessForms> getListForms(LLVM::CallIntrinsicOp call, prepare::TypeLayout &layout) {
  auto pointers = llvm::make_filter_range(call->getOpOperands(), [](OpOperand &operand) {
    return isa<LLVM::LLVMPointerType>(operand.get().getType());
  });
  if (!call.getIntrin().contains(".neon.") || !llvm::hasSingleElement(pointers))
    return std::nullopt;
  int64_t bytes = 0;
  for (Type type : call->getNumResults() != 0 ? TypeRange(call->getResultTypes())
                                              : TypeRange(call->getOperandTypes()))
    if (isa<VectorType, LLVM::LLVMStructType>(type))
      bytes += static_cast<int64_t>(layout.getAllocSize(type));
  return AccessForms{&*pointers.begin(), bytes, 0, 0, kAnyStep};
}

AccessForms getRegisterForms(OpOperand &address, Type type, bool isA64,
                             prepare::TypeLayout &layout) {
  auto bytes = static_cast<int64_t>(layout.getAllocSize(type));
  bool isVector = isa<VectorType>(type);
  if (isA64)
    return {&address, bytes, 255 * bytes, 1U | static_cast<uint32_t>(bytes),
            isVector ? kAnyStep : 255};
  if (isVector)
    return {&address, bytes, 0, 0, kAnyStep};
  if (isa<FloatType>(type))
    return {&address, bytes, 1020, 0, bytes == 8 ? kAnyStep : 0};
  bool hasLongForms = bytes == 1 || bytes == 4;
  return {&address, bytes, hasLongForms ? 4095 : 255, hasLongForms ? ~0U : uint32_t(bytes == 2),
          kAnyStep};
}

class ReduceStrengthPass : public impl::ArmReduceStrengthBase<ReduceStrengthPass> {
  void runOnOperation() override {
    const mach::TargetInfo *target = mach::TargetInfo::require(getOperation());
    if (!target)
      return signalPassFailure();
    bool isA64 = target->has(Feature::a64);
    prepare::TypeLayout layout(getOperation());
    auto getForms = [&](Operation *op) -> std::optional<AccessForms> {
      if (auto load = dyn_cast<LLVM::LoadOp>(op))
        return getRegisterForms(load.getAddrMutable(), load.getType(), isA64, layout);
      if (auto store = dyn_cast<LLVM::StoreOp>(op))
        return getRegisterForms(store.getAddrMutable(), store.getValue().getType(), isA64, layout);
      auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
      if (call && prepare::getIntrinsicId(call) == llvm::Intrinsic::prefetch)
        return AccessForms{&call->getOpOperand(0), 0, 4095};
      return call ? getListForms(call, layout) : std::nullopt;
    };
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      prepare::reduceStrength(function, {getForms, /*maxPointers=*/isA64 ? 16U : 8U}, layout);
  }
};

} // namespace
} // namespace lathe::arm
