// The types and operations that GCN selection takes.
//
// Needs:  intrinsics, atomics, buffers and calls lowered.
// Leaves: only those; docs/prepare.md lists them.

#include "dialects/gcn/Target.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn_prepare/Approximations.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNLEGALIZETYPES
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

using prepare::getLaneBits;
using prepare::getLaneCount;
using prepare::Signature;
using Code = prepare::Opcode;

/// Whether `op` takes or gives its vectors as tuples of registers.
bool needsTuples(Operation *op) {
  return llvm::Intrinsic::isTargetIntrinsic(prepare::getIntrinsicId(op)) ||
         isa_and_present<LLVM::InlineAsmOp>(op);
}

class GcnRules final : public prepare::LegalityRules {
public:
  explicit GcnRules(bool hasPackedF32) : hasPackedF32(hasPackedF32) {}

  bool isLegalVector(unsigned lanes, unsigned laneBits) const override {
    unsigned bits = lanes * laneBits;
    return lanes > 1 && bits % 32 == 0 && llvm::is_contained({1, 2, 3, 4, 8, 16, 32}, bits / 32);
  }

  bool callsLibrary() const override { return false; }
  bool hasVectorUnit() const override { return false; }

  bool supports(const Signature &signature) const override {
    if (isa<VectorType>(signature.result))
      return supportsPacked(signature);
    return !isa<VectorType>(signature.operand) && supportsScalar(signature);
  }

  /// A tuple that no instruction needs would only constrain the allocator.
  std::optional<unsigned> getLanesPerArgument(BlockArgument argument) const override {
    if (llvm::any_of(argument.getUsers(), needsTuples))
      return std::nullopt;
    for (BlockOperand &edge : argument.getOwner()->getUses()) {
      auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
      if (!branch ||
          needsTuples(branch.getSuccessorOperands(edge.getOperandNumber())[argument.getArgNumber()]
                          .getDefiningOp()))
        return std::nullopt;
    }
    Type lane = getElementTypeOrSelf(argument);
    return lane.isF32() && hasPackedF32 ? 2 : std::max(32 / getLaneBits(lane), 1U);
  }

  Value expand(Code opcode, Operation *op, prepare::Emitter &emitter) const override {
    if (Value extreme = expandExtreme(opcode, op, emitter))
      return extreme;
    // Every finite f16 fits in a word.
    if ((opcode == Code::FPToSI || opcode == Code::FPToUI) && op->getOperand(0).getType().isF16() &&
        op->getResult(0).getType().isInteger(64)) {
      Value word = emitter.emit(opcode, emitter.getBuilder().getI32Type(), op->getOperand(0));
      return emitter.resize(word, 64, opcode == Code::FPToSI);
    }
    if ((opcode == Code::SIToFP || opcode == Code::UIToFP) &&
        op->getOperand(0).getType().isInteger(64) && op->getResult(0).getType().isF32())
      return convertLong(emitter, op->getOperand(0), opcode == Code::SIToFP);
    return expandByApproximation(opcode, op, emitter);
  }

private:
  /// Converts the top word of the normalised magnitude, whose last bit tells whether more are set.
  static Value convertLong(prepare::Emitter &e, Value value, bool isSigned) {
    Type real = e.getBuilder().getF32Type();
    Value magnitude = isSigned ? e.applySign(value, e.signMask(value)) : value;
    auto getHigh = [&](Value wide) { return e.resize(e.lshr(wide, 32), 32); };
    Value zeros = e.emit(Code::Ctlz, {getHigh(magnitude), e.boolean(false)});
    Value normal = e.shl(magnitude, e.resize(zeros, 64));
    Value sticky = e.emit(Code::UMin, {e.resize(normal, 32), e.integer(zeros.getType(), 1)});
    Value top = e.emit(Code::UIToFP, real, e.bitOr(getHigh(normal), sticky));
    Value result = e.emit(Code::Ldexp, {top, e.sub(e.integer(zeros.getType(), 32), zeros)});
    return isSigned ? e.emit(Code::CopySign, {result, e.bitcast(getHigh(value), real)}) : result;
  }

  /// v_min and v_max, which `minnum` and `maxnum` become, put -0 below +0. They pass over a NaN
  /// only if it is quiet.
  static Value expandExtreme(Code opcode, Operation *op, prepare::Emitter &e) {
    bool keepsNan = opcode == Code::Minimum || opcode == Code::Maximum;
    Type type = op->getResult(0).getType();
    if ((!keepsNan && opcode != Code::MinimumNum && opcode != Code::MaximumNum) ||
        !(type.isF16() || type.isF32() || type.isF64()))
      return {};
    Code native =
        opcode == Code::Minimum || opcode == Code::MinimumNum ? Code::MinNum : Code::MaxNum;
    Value a = op->getOperand(0), b = op->getOperand(1);
    if (prepare::hasFastmathFlags(op, LLVM::FastmathFlags::nnan))
      return e.emit(native, {a, b});
    if (keepsNan) {
      Value result = e.emit(native, {a, b});
      Value nan = e.real(type, APFloat::getQNaN(cast<FloatType>(type).getFloatSemantics()));
      return e.select(e.compare(LLVM::FCmpPredicate::ord, a, b), result, nan);
    }
    auto quieten = [&](Value x) {
      Operation *source = x.getDefiningOp();
      auto constant = dyn_cast_if_present<LLVM::ConstantOp>(source);
      auto real = constant ? dyn_cast<FloatAttr>(constant.getValue()) : FloatAttr();
      bool isQuiet =
          real ? !real.getValue().isSignaling()
               : isa_and_present<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp, LLVM::FDivOp>(source) ||
                     llvm::is_contained<llvm::Intrinsic::ID>(
                         {llvm::Intrinsic::minnum, llvm::Intrinsic::maxnum, llvm::Intrinsic::fma,
                          llvm::Intrinsic::fmuladd},
                         prepare::getIntrinsicId(source));
      return isQuiet ? x : e.emit(Code::Canonicalize, x);
    };
    return e.emit(native, {quieten(a), quieten(b)});
  }

  static bool supportsScalar(const Signature &signature) {
    auto [opcode, result, operand] = signature;
    auto isWideFloat = [](Type type) { return type.isF32() || type.isF64(); };
    switch (opcode) {
    case Code::SMin:
    case Code::SMax:
    case Code::UMin:
    case Code::UMax:
    case Code::Abs:
    case Code::Ctpop:
    case Code::Ctlz:
    case Code::Cttz:
    case Code::BitReverse:
    case Code::Bswap:
    case Code::Fshr:
      return result.isInteger(32);
    case Code::SAddSat:
    case Code::SSubSat:
    case Code::UAddSat:
    case Code::USubSat:
      return result.isInteger(16) || result.isInteger(32);
    case Code::Sqrt:
    case Code::CopySign:
    case Code::IsFPClass:
    case Code::FAdd:
    case Code::FSub:
    case Code::FMul:
    case Code::FNeg:
    case Code::FAbs:
    case Code::FCmp:
    case Code::Fma:
    case Code::FMulAdd:
    case Code::MinNum:
    case Code::MaxNum:
    case Code::Floor:
    case Code::Ceil:
    case Code::FTrunc:
    case Code::Rint:
    case Code::Canonicalize:
      return !operand.isBF16();
    case Code::FDiv:
    case Code::Ldexp:
      return isWideFloat(result);
    case Code::SIToFP:
    case Code::UIToFP:
      return operand.isInteger(32) ? isWideFloat(result) : operand.isInteger(16) && result.isF16();
    case Code::FPToSI:
    case Code::FPToUI:
      return result.isInteger(32) ? isWideFloat(operand) : result.isInteger(16) && operand.isF16();
    case Code::FPExt:
      return operand.isF32() || (operand.isF16() && result.isF32());
    case Code::FPTrunc:
      return result.isF32() || (operand.isF32() && result.isF16());
    default:
      return false;
    }
  }

  bool supportsPacked(const Signature &signature) const {
    Type lane = getElementTypeOrSelf(signature.result);
    bool isPair = getLaneCount(signature.result) == 2;
    unsigned bits = getLaneCount(signature.result) * getLaneBits(lane);
    switch (signature.opcode) {
    case Code::Select:
      return !isa<VectorType>(signature.operand) &&
             (bits == 32 || (isPair && lane.isF32() && hasPackedF32));
    case Code::And:
    case Code::Or:
    case Code::XOr:
      return bits == 32;
    case Code::Add:
    case Code::Sub:
    case Code::Mul:
    case Code::Shl:
    case Code::LShr:
    case Code::AShr:
    case Code::SMin:
    case Code::SMax:
    case Code::UMin:
    case Code::UMax:
    case Code::SAddSat:
    case Code::SSubSat:
    case Code::UAddSat:
    case Code::USubSat:
      return isPair && lane.isInteger(16);
    case Code::FAdd:
    case Code::FSub:
    case Code::FMul:
    case Code::FNeg:
    case Code::Fma:
    case Code::FMulAdd:
      return isPair && (lane.isF16() || (lane.isF32() && hasPackedF32));
    case Code::FAbs:
    case Code::MinNum:
    case Code::MaxNum:
      return isPair && lane.isF16();
    default:
      return false;
    }
  }

  bool hasPackedF32;
};

/// Whether the op is arithmetic that packed f32 instructions can do.
bool isPackable(Operation *op) {
  auto type = op->getNumResults() == 1 ? dyn_cast<VectorType>(op->getResult(0).getType()) : nullptr;
  if (!type || !type.getElementType().isF32())
    return false;
  llvm::Intrinsic::ID id = prepare::getIntrinsicId(op);
  return isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp>(op) || id == llvm::Intrinsic::fma ||
         id == llvm::Intrinsic::fmuladd;
}

/// The moves that only packed f32 needs, to form pairs. `op_sel` chooses freely within a pair.
unsigned countPairingMoves(LLVM::ShuffleVectorOp shuffle) {
  VectorType type = shuffle.getV1().getType();
  auto needsPairs = [](Operation *user) {
    return isPackable(user) || isa<BranchOpInterface>(user);
  };
  if (!type.getElementType().isF32() || llvm::none_of(shuffle->getUsers(), needsPairs))
    return 0;
  auto lanes = static_cast<int>(type.getNumElements());
  auto getPair = [&](int lane) { return std::pair(lane / lanes, lane % lanes / 2); };
  unsigned moves = 0;
  for (ArrayRef<int32_t> mask = shuffle.getMask(); mask.size() >= 2; mask = mask.drop_front(2))
    moves += mask[0] >= 0 && mask[1] >= 0 && getPair(mask[0]) != getPair(mask[1]) ? 2 : 0;
  return moves;
}

/// Each packed operation saves one instruction.
bool gainsFromPackedF32(LLVM::LLVMFuncOp func) {
  int64_t gain = 0;
  for (Operation &op : getOps(func.getBody())) {
    if (auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(op))
      gain -= countPairingMoves(shuffle);
    else if (isPackable(&op))
      gain += cast<VectorType>(op.getResult(0).getType()).getNumElements() / 2;
  }
  return gain >= 0;
}

class LegalizeTypesPass : public impl::GcnLegalizeTypesBase<LegalizeTypesPass> {
  void runOnOperation() override {
    const Target *target = Target::require(getOperation());
    if (!target)
      return signalPassFailure();
    SmallVector<LLVM::LLVMFuncOp> packed, split;
    for (auto func : getOperation().getOps<LLVM::LLVMFuncOp>())
      (target->has(Feature::packed_f32) && gainsFromPackedF32(func) ? packed : split)
          .push_back(func);
    if (failed(prepare::legalize(getOperation(), GcnRules(/*hasPackedF32=*/true), packed)) ||
        failed(prepare::legalize(getOperation(), GcnRules(/*hasPackedF32=*/false), split)))
      signalPassFailure();
  }
};

} // namespace
} // namespace lathe::gcn
