#include "test/fuzz/differential/reference/Arithmetic.h"

#include "test/fuzz/differential/reference/Memory.h"
#include "test/fuzz/differential/reference/Verdict.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

#include <cmath>

using namespace llvm;
using namespace lathe::reference;

const APInt &lathe::reference::getInteger(Constant *constant) {
  if (!isa<ConstantInt>(constant))
    stop(Verdict::Invalid, "poison is used");
  return cast<ConstantInt>(constant)->getValue();
}

SmallVector<Constant *, 16> lathe::reference::getLanes(Constant *constant) {
  auto *vector = dyn_cast<FixedVectorType>(constant->getType());
  if (!vector)
    return {constant};
  SmallVector<Constant *, 16> lanes;
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
    lanes.push_back(constant->getAggregateElement(lane));
  return lanes;
}

static bool anyFloat(ArrayRef<Constant *> values, bool (APFloat::*test)() const) {
  return any_of(values, [&](Constant *value) {
    return value->getType()->isFPOrFPVectorTy() && any_of(getLanes(value), [&](Constant *lane) {
             return isa<ConstantFP>(lane) && (cast<ConstantFP>(lane)->getValue().*test)();
           });
  });
}

bool Arithmetic::refute(StringRef flag) const {
  if (!dropsFalseFlags)
    stop(Verdict::Invalid, "'" + flag + "' does not hold");
  return true;
}

using Overflowing = APInt (APInt::*)(const APInt &, bool &) const;

static bool wraps(Instruction &inst, const APInt &a, const APInt &b, bool isSigned) {
  if (isa<TruncInst>(inst)) {
    unsigned width = inst.getType()->getScalarSizeInBits();
    return isSigned ? !a.isSignedIntN(width) : !a.isIntN(width);
  }
  auto check = [&](Overflowing ifSigned, Overflowing ifUnsigned) {
    bool overflows = false;
    (void)(a.*(isSigned ? ifSigned : ifUnsigned))(b, overflows);
    return overflows;
  };
  switch (inst.getOpcode()) {
  case Instruction::Add:
    return check(&APInt::sadd_ov, &APInt::uadd_ov);
  case Instruction::Sub:
    return check(&APInt::ssub_ov, &APInt::usub_ov);
  case Instruction::Mul:
    return check(&APInt::smul_ov, &APInt::umul_ov);
  default:
    return check(&APInt::sshl_ov, &APInt::ushl_ov);
  }
}

static bool isExact(Instruction &inst, const APInt &a, const APInt &b) {
  if (inst.isShift())
    return b.ule(a.countr_zero());
  return (inst.getOpcode() == Instruction::SDiv ? a.srem(b) : a.urem(b)).isZero();
}

static void checkIntegerFlags(const Arithmetic &rules, Instruction &inst, const APInt &a,
                              const APInt &b) {
  if (isa<OverflowingBinaryOperator, TruncInst>(inst)) {
    if (inst.hasNoSignedWrap() && wraps(inst, a, b, /*isSigned=*/true) && rules.refute("nsw"))
      inst.setHasNoSignedWrap(false);
    if (inst.hasNoUnsignedWrap() && wraps(inst, a, b, /*isSigned=*/false) && rules.refute("nuw"))
      inst.setHasNoUnsignedWrap(false);
    return;
  }
  // Each of the others is the only flag of its instruction.
  bool holds = isa<PossiblyExactOperator>(inst)  ? isExact(inst, a, b)
               : isa<PossiblyDisjointInst>(inst) ? !a.intersects(b)
               : isa<ICmpInst>(inst)             ? a.isNegative() == b.isNegative()
                                                 : a.isNonNegative();
  if (!holds && rules.refute("the flag"))
    inst.dropPoisonGeneratingFlags();
}

static void checkFlags(const Arithmetic &rules, Instruction &inst, ArrayRef<Constant *> operands,
                       Constant *result) {
  if (isa<FPMathOperator>(inst)) {
    auto meets = [&](auto test) { return anyFloat(operands, test) || anyFloat(result, test); };
    if (inst.hasNoNaNs() && meets(&APFloat::isNaN) && rules.refute("nnan"))
      inst.setHasNoNaNs(false);
    if (inst.hasNoInfs() && meets(&APFloat::isInfinity) && rules.refute("ninf"))
      inst.setHasNoInfs(false);
    return;
  }
  for (auto [a, b] : zip(getLanes(operands.front()), getLanes(operands.back())))
    if (isa<ConstantInt>(a) && isa<ConstantInt>(b) && inst.hasPoisonGeneratingFlags())
      checkIntegerFlags(rules, inst, getInteger(a), getInteger(b));
}

static Constant *mapFloats(Constant *operand, double (*function)(double)) {
  SmallVector<Constant *, 16> lanes = getLanes(operand);
  for (Constant *&lane : lanes)
    if (auto *number = dyn_cast<ConstantFP>(lane))
      lane = ConstantFP::get(lane->getType(), function(number->getValue().convertToDouble()));
  return operand->getType()->isVectorTy() ? ConstantVector::get(lanes) : lanes.front();
}

static Constant *reduceFloats(unsigned opcode, ArrayRef<Constant *> operands, Instruction &inst) {
  Constant *total = operands.front();
  for (Constant *lane : getLanes(operands.back()))
    total = ConstantFoldBinaryOpOperands(opcode, total, lane, inst.getDataLayout());
  return total;
}

static Constant *foldIntrinsic(IntrinsicInst &call, ArrayRef<Constant *> operands) {
  switch (call.getIntrinsicID()) {
  // The folder leaves out some types and operands of these. Rounding twice does a root no harm.
  case Intrinsic::sqrt:
    return mapFloats(operands.front(), std::sqrt);
  case Intrinsic::fabs:
    return mapFloats(operands.front(), std::fabs);
  case Intrinsic::vector_reduce_fadd:
    return reduceFloats(Instruction::FAdd, operands, call);
  case Intrinsic::vector_reduce_fmul:
    return reduceFloats(Instruction::FMul, operands, call);
  case Intrinsic::copysign:
    if (anyFloat(operands.back(), &APFloat::isNaN))
      stop(Verdict::Unspecified, "the sign of a NaN is used");
    break;
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    for (auto [a, b] : zip(getLanes(operands.front()), getLanes(operands.back())))
      if (a != b && a->isZeroValue() && b->isZeroValue())
        stop(Verdict::Unspecified, "zeros of both signs are compared");
    break;
  default:
    break;
  }
  return ConstantFoldCall(&call, call.getCalledFunction(), operands);
}

static Constant *fold(Instruction &inst, ArrayRef<Constant *> operands) {
  if (auto *call = dyn_cast<IntrinsicInst>(&inst))
    return foldIntrinsic(*call, operands);
  if (isa<BitCastInst>(inst))
    return Bits::of(operands.front()).read(inst.getType());
  // The folder gives poison, which has no type here, or undef.
  if (isa<ExtractElementInst>(inst))
    return operands[0]->getAggregateElement(getInteger(operands[1]).getLimitedValue(1 << 16));
  if (isa<FreezeInst>(inst) && any_of(getLanes(operands.front()), IsaPred<UndefValue>))
    stop(Verdict::Unspecified, "poison is frozen");
  if (isa<FreezeInst>(inst))
    return operands.front();
  return ConstantFoldInstOperands(&inst, operands, inst.getDataLayout());
}

static bool computesOnFloatVectors(Instruction &inst, ArrayRef<Constant *> operands) {
  auto mayFlush = [](Value *value) {
    Type *lane = value->getType()->getScalarType();
    return value->getType()->isVectorTy() && (lane->isFloatTy() || lane->isBFloatTy());
  };
  return isa<BinaryOperator, CmpInst, CastInst, CallInst>(inst) && !isa<BitCastInst>(inst) &&
         (mayFlush(&inst) || any_of(operands, mayFlush));
}

Constant *Arithmetic::evaluate(Instruction &inst, ArrayRef<Constant *> operands) const {
  Constant *result = fold(inst, operands);
  if (!result || isa<ConstantExpr>(result))
    stop(Verdict::Invalid, "the instruction has no value");
  if (inst.isIntDivRem() && any_of(getLanes(result), IsaPred<UndefValue>))
    stop(Verdict::Invalid, "the division may trap");
  if (inst.hasPoisonGeneratingFlags())
    checkFlags(*this, inst, operands, result);
  if (!isa<FPMathOperator, CastInst, CallInst>(inst))
    return result;
  // IEEE 754 and LLVM disagree on what they do, and a move may or may not quiet them.
  if (anyFloat(operands, &APFloat::isSignaling) && isa<CallInst>(inst))
    stop(Verdict::Unspecified, "an intrinsic gets a signalling NaN");
  if (mayFlushVectors && computesOnFloatVectors(inst, operands) &&
      (anyFloat(operands, &APFloat::isDenormal) || anyFloat(result, &APFloat::isDenormal)))
    stop(Verdict::Unspecified, "a vector has a denormal");
  return result;
}
