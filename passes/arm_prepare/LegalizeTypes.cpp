// The types and operations that selection takes on ARMv7 and AArch64.
//
// Needs:  intrinsics, atomics and calls lowered.
// Leaves: only those; docs/prepare.md lists them. There may be new calls of libgcc and libm.

#include "dialects/arm/Arm.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/arm_prepare/Expansions.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
namespace I = llvm::Intrinsic;

namespace lathe::arm {

#define GEN_PASS_DEF_ARMLEGALIZETYPES
#include "passes/arm_prepare/Passes.h.inc"

namespace {

using prepare::getLaneBits;
using prepare::getLaneCount;
using prepare::Signature;
using Code = prepare::Opcode;

/// Whether the 64-bit lanes of `value` are extended from 32 bits.
bool isWidened(Value value, bool isSigned) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<LLVM::SExtOp, LLVM::ZExtOp>(op))
    return getLaneBits(op->getOperand(0).getType()) == 32 &&
           (isa<LLVM::SExtOp>(op) ? isSigned : !isSigned || cast<LLVM::ZExtOp>(op).getNonNeg());
  std::optional<APInt> constant = prepare::matchInteger(value);
  return constant && (isSigned ? constant->isSignedIntN(32) : constant->isIntN(32));
}

class ArmRules final : public prepare::LegalityRules {
public:
  explicit ArmRules(const mach::TargetInfo &target)
      : target(target), isA64(target.has(Feature::a64)) {}

  bool isLegalVector(unsigned lanes, unsigned laneBits) const override {
    return hasVectorUnit() && (lanes * laneBits == 64 || lanes * laneBits == 128);
  }

  bool hasVectorUnit() const override { return target.has(Feature::neon); }

  /// VFP alone moves only aligned words.
  bool accessesAsInteger(unsigned bits, uint64_t alignment) const override {
    return !isA64 && !hasVectorUnit() && (bits < 32 || alignment < 4);
  }

  bool hasMultiplyHigh64() const override { return isA64; }

  bool supports(const Signature &signature) const override {
    if (isa<VectorType>(signature.result) || isa<VectorType>(signature.operand))
      return supportsVector(signature);
    return supportsScalar(signature);
  }

  bool accepts(Code opcode, Operation *op) const override {
    bool isVector = isa<VectorType>(op->getResult(0).getType());
    if (opcode == Code::Fshr)
      return op->getOperand(0) == op->getOperand(1) || prepare::matchInteger(op->getOperand(2));
    if (opcode == Code::FCmp && isVector) {
      using P = LLVM::FCmpPredicate;
      return llvm::is_contained({P::oeq, P::ogt, P::oge, P::olt, P::ole},
                                cast<LLVM::FCmpOp>(op).getPredicate());
    }
    if (opcode == Code::Mul && isVector && getLaneBits(op->getResult(0).getType()) == 64)
      return llvm::any_of(std::array{false, true}, [&](bool isSigned) {
        return isWidened(op->getOperand(0), isSigned) && isWidened(op->getOperand(1), isSigned) &&
               !llvm::all_of(op->getOperands(), prepare::matchInteger);
      });
    return true;
  }

  I::ID getDotProduct(bool isFirstSigned, bool isSecondSigned) const override {
    if (!target.has(isFirstSigned == isSecondSigned ? Feature::dotprod : Feature::i8mm))
      return I::not_intrinsic;
    if (isFirstSigned != isSecondSigned)
      return isA64 ? I::aarch64_neon_usdot : I::arm_neon_usdot;
    if (isFirstSigned)
      return isA64 ? I::aarch64_neon_sdot : I::arm_neon_sdot;
    return isA64 ? I::aarch64_neon_udot : I::arm_neon_udot;
  }

  Type getQuadCarrier(Builder &builder) const override {
    if (!isA64)
      return builder.getIntegerType(128);
    return hasVectorUnit() ? VectorType::get(2, builder.getI64Type()) : nullptr;
  }

  StringRef getStrictConstraint(Type type) const override {
    // ARMv7's vector instructions always round to nearest.
    if (isa<VectorType>(type) && !isA64)
      return {};
    return isa<IntegerType>(type) ? "r" : "w";
  }

  Value expand(Code opcode, Operation *op, prepare::Emitter &emitter) const override {
    return expandScalar(opcode, op, emitter, target);
  }

  FailureOr<Value> expandIntrinsic(LLVM::CallIntrinsicOp call,
                                   prepare::Emitter &emitter) const override {
    return expandEnvironmentAccess(call, emitter, target);
  }

private:
  bool isNativeInteger(Type type) const {
    return type.isInteger(32) || (isA64 && type.isInteger(64));
  }

  bool isNativeFloat(Type type) const {
    return type.isF32() || type.isF64() || (type.isF16() && target.has(Feature::fullfp16));
  }

  /// What scalars and vectors of a float type have in common.
  bool supportsFloat(Code opcode) const {
    switch (opcode) {
    case Code::FAdd:
    case Code::FSub:
    case Code::FMul:
    case Code::FNeg:
    case Code::FAbs:
    case Code::FCmp:
    case Code::FMulAdd:
      return true;
    case Code::Fma:
      return isA64 || target.has(Feature::vfp4);
    case Code::FDiv:
    case Code::Sqrt:
    case Code::Minimum:
    case Code::Maximum:
      return isA64;
    case Code::MinNum:
    case Code::MaxNum:
    case Code::Floor:
    case Code::Ceil:
    case Code::FTrunc:
    case Code::Rint:
    case Code::NearbyInt:
    case Code::Round:
    case Code::RoundEven:
      return target.has(Feature::fp_armv8);
    default:
      return false;
    }
  }

  bool supportsScalar(const Signature &signature) const {
    auto [opcode, result, operand] = signature;
    switch (opcode) {
    case Code::SDiv:
    case Code::UDiv:
      return isNativeInteger(result) && (isA64 || target.has(Feature::hwdiv_arm));
    case Code::Ctlz:
    case Code::BitReverse:
    case Code::Bswap:
    case Code::Fshr:
      return isNativeInteger(result);
    case Code::SIToFP:
    case Code::UIToFP:
      return isNativeInteger(operand) && isNativeFloat(result);
    case Code::FPToSI:
    case Code::FPToUI:
    case Code::FPToSISat:
    case Code::FPToUISat:
      return isNativeFloat(operand) && isNativeInteger(result);
    case Code::FPExt:
      return operand.isF32() || (operand.isF16() && result.isF32() && target.has(Feature::fp16));
    case Code::FPTrunc:
      return result.isF32() ||
             (operand.isF32() && target.has(result.isF16() ? Feature::fp16 : Feature::bf16));
    case Code::FDiv:
    case Code::Sqrt:
      return isNativeFloat(operand);
    default:
      return isNativeFloat(operand) && supportsFloat(opcode);
    }
  }

  bool supportsVector(const Signature &signature) const {
    auto [opcode, result, operand] = signature;
    if (opcode == Code::Select)
      return true;
    Type lane = getElementTypeOrSelf(operand), resultLane = getElementTypeOrSelf(result);
    if (!lane.isIntOrFloat() || !resultLane.isIntOrFloat())
      return false;
    unsigned bits = getLaneBits(lane), resultBits = getLaneBits(resultLane);
    auto isFloatLane = [&](Type type) {
      return type.isF64() ? isA64 && getLaneCount(signature.operand) == 2 : isNativeFloat(type);
    };
    switch (opcode) {
    case Code::Add:
    case Code::Sub:
    case Code::And:
    case Code::Or:
    case Code::XOr:
    case Code::Shl:
    case Code::LShr:
    case Code::AShr:
    case Code::SAddSat:
    case Code::SSubSat:
    case Code::UAddSat:
    case Code::USubSat:
      return true;
    case Code::Mul:
      return getLaneCount(result) > 1;
    case Code::ICmp:
    case Code::Abs:
      return bits <= 32 || isA64;
    case Code::SMin:
    case Code::SMax:
    case Code::UMin:
    case Code::UMax:
    case Code::Ctlz:
      return bits <= 32;
    case Code::Ctpop:
      return bits == 8;
    case Code::BitReverse:
      return bits == 8 && isA64;
    case Code::ReduceAdd:
      return getLaneCount(operand) > 1;
    case Code::ReduceSMin:
    case Code::ReduceSMax:
    case Code::ReduceUMin:
    case Code::ReduceUMax:
      return bits <= 32;
    case Code::ReduceMinNum:
    case Code::ReduceMaxNum:
      return isA64 && isFloatLane(lane);
    case Code::ReduceMinimum:
    case Code::ReduceMaximum:
      return isFloatLane(lane);
    case Code::ZExt:
    case Code::SExt:
      return resultBits == 2 * bits;
    case Code::Trunc:
      return bits == 2 * resultBits;
    case Code::FPExt:
    case Code::FPTrunc:
      if (resultLane.isBF16())
        return lane.isF32() && isA64 && target.has(Feature::bf16);
      if ((lane.isF16() && resultLane.isF32()) || (lane.isF32() && resultLane.isF16()))
        return target.has(Feature::fp16);
      return isFloatLane(lane) && isFloatLane(resultLane) && bits + resultBits == 96;
    case Code::SIToFP:
    case Code::UIToFP:
      return isFloatLane(resultLane) && bits == resultBits;
    case Code::FPToSI:
    case Code::FPToUI:
    case Code::FPToSISat:
    case Code::FPToUISat:
      return isFloatLane(lane) && bits == resultBits;
    case Code::Minimum:
    case Code::Maximum:
      return isFloatLane(lane);
    case Code::NearbyInt:
      return isFloatLane(lane) && isA64;
    default:
      return isFloatLane(lane) && supportsFloat(opcode);
    }
  }

  const mach::TargetInfo &target;
  bool isA64;
};

class LegalizeTypesPass : public impl::ArmLegalizeTypesBase<LegalizeTypesPass> {
  void runOnOperation() override {
    if (!mach::TargetInfo::require(getOperation()))
      return signalPassFailure();
    llvm::MapVector<const mach::TargetInfo *, SmallVector<LLVM::LLVMFuncOp>> groups;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      groups[mach::TargetInfo::lookup(function)].push_back(function);
    for (auto &[target, functions] : groups)
      if (failed(prepare::legalize(getOperation(), ArmRules(*target), functions)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace lathe::arm
