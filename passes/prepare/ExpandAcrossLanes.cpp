// Expansions of reductions, and of the intrinsics that rearrange or number lanes.

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

std::optional<Opcode> getReductionStep(Opcode opcode) {
  static constexpr std::pair<Opcode, Opcode> steps[] = {
      {Opcode::ReduceAdd, Opcode::Add},         {Opcode::ReduceMul, Opcode::Mul},
      {Opcode::ReduceAnd, Opcode::And},         {Opcode::ReduceOr, Opcode::Or},
      {Opcode::ReduceXOr, Opcode::XOr},         {Opcode::ReduceSMin, Opcode::SMin},
      {Opcode::ReduceSMax, Opcode::SMax},       {Opcode::ReduceUMin, Opcode::UMin},
      {Opcode::ReduceUMax, Opcode::UMax},       {Opcode::ReduceFAdd, Opcode::FAdd},
      {Opcode::ReduceFMul, Opcode::FMul},       {Opcode::ReduceMinNum, Opcode::MinNum},
      {Opcode::ReduceMaxNum, Opcode::MaxNum},   {Opcode::ReduceMinimum, Opcode::Minimum},
      {Opcode::ReduceMaximum, Opcode::Maximum},
  };
  for (auto [reduction, step] : steps)
    if (reduction == opcode)
      return step;
  return std::nullopt;
}

/// Whether `start` changes no sum or product.
bool isNeutral(Opcode step, Value start) {
  auto constant = start.getDefiningOp<LLVM::ConstantOp>();
  auto real = constant ? dyn_cast<FloatAttr>(constant.getValue()) : nullptr;
  return real && real.getValue().isExactlyValue(step == Opcode::FAdd ? -0.0 : 1.0);
}

Value rearrange(Emitter &e, ArrayRef<Value> inputs, unsigned count,
                function_ref<unsigned(unsigned)> getSource) {
  SmallVector<int32_t> mask;
  for (unsigned lane = 0; lane < count; ++lane)
    mask.push_back(static_cast<int32_t>(getSource(lane)));
  return e.shuffle(inputs, mask);
}

/// Fills a power of two of lanes, with values that do not change the reduction.
Value pad(Emitter &e, Opcode step, Value vector) {
  unsigned count = getLaneCount(vector.getType()), padded = llvm::PowerOf2Ceil(count);
  Value wide = e.subvector(vector, 0, padded);
  Type type = wide.getType();
  Value filler;
  if (step == Opcode::Add || step == Opcode::XOr || step == Opcode::Mul)
    filler = e.integer(type, step == Opcode::Mul ? 1 : 0);
  else if (step == Opcode::FAdd || step == Opcode::FMul)
    filler = e.real(type, step == Opcode::FMul ? 1.0 : -0.0);
  else
    filler = rearrange(e, vector, padded, [&](unsigned lane) { return lane % (padded / 2); });
  Value isUsed = e.integers(withLaneBits(type, 1), [&](unsigned lane) { return lane < count; });
  return e.select(isUsed, wide, filler);
}

Value reduce(Emitter &e, Opcode opcode, Opcode step, Operation *op) {
  Value vector = op->getOperands().back();
  Value start = op->getNumOperands() == 2 ? op->getOperand(0) : nullptr;
  bool isOrdered = start && !hasFastmathFlags(op, LLVM::FastmathFlags::reassoc);
  if (unsigned count = getLaneCount(vector.getType());
      !isOrdered && count > 4 && !llvm::isPowerOf2_32(count) && e.getRules().hasVectorUnit() &&
      llvm::is_contained({8U, 16U, 32U}, getLaneBits(vector.getType())))
    vector = pad(e, step, vector);
  for (unsigned count = getLaneCount(vector.getType());
       !isOrdered && count > 2 && count % 2 == 0;) {
    count /= 2;
    vector = e.emit(step, {e.subvector(vector, 0, count), e.subvector(vector, count, count)});
    // The target may be able to reduce the shorter vector.
    if (!start)
      return e.emit(opcode, getElementTypeOrSelf(vector), vector);
  }
  Value result = start && !isNeutral(step, start) ? start : nullptr;
  for (unsigned lane = 0; lane < getLaneCount(vector.getType()); ++lane) {
    Value scalar = e.getLane(vector, lane);
    result = result ? e.emit(step, {result, scalar}) : scalar;
  }
  return result;
}

Value numberLanes(Emitter &e, Type type) {
  return e.integers(type, [](unsigned lane) { return lane; });
}

/// Each active lane goes to the place that the active lanes before it count to.
Value compress(Emitter &e, Value vector, Value mask, Value rest) {
  Type indices = withLaneBits(vector.getType(), 32);
  Value places = numberLanes(e, indices);
  Value next = e.integer(getElementTypeOrSelf(indices), 0);
  for (unsigned lane : llvm::seq(getLaneCount(indices))) {
    Value isActive = e.getLane(mask, lane);
    Value place = e.select(isActive, next, e.integer(next.getType(), -1));
    Value isHere = e.compare(Emitter::Predicate::eq, places, e.splat(indices, place));
    rest = e.select(isHere, e.splat(vector.getType(), e.getLane(vector, lane)), rest);
    next = e.add(next, e.resize(isActive, 32));
  }
  return rest;
}

} // namespace

Value expandAcrossLanes(Opcode opcode, Operation *op, Emitter &e) {
  if (std::optional<Opcode> step = getReductionStep(opcode))
    return reduce(e, opcode, *step, op);

  Type type = op->getResult(0).getType();
  unsigned count = getLaneCount(type);
  SmallVector<Value> inputs(op->getOperands());
  auto takePosition = [&]() -> unsigned {
    return matchInteger(inputs.pop_back_val()).value_or(APInt()).getLimitedValue(INT16_MAX);
  };
  if (opcode >= Opcode::Interleave2 && opcode <= Opcode::Interleave8) {
    unsigned ways = inputs.size();
    return rearrange(e, inputs, count,
                     [&](unsigned lane) { return lane / ways + lane % ways * (count / ways); });
  }
  if (opcode >= Opcode::Deinterleave2 && opcode <= Opcode::Deinterleave8) {
    unsigned ways = cast<LLVM::LLVMStructType>(type).getBody().size();
    return e.buildAggregate(type, llvm::map_to_vector(llvm::seq(ways), [&](unsigned way) {
                              return rearrange(e, inputs, getLaneCount(inputs[0].getType()) / ways,
                                               [&](unsigned lane) { return ways * lane + way; });
                            }));
  }
  switch (opcode) {
  case Opcode::ExtractSubvector:
    return e.subvector(op->getOperand(0), takePosition(), count);
  case Opcode::InsertSubvector: {
    unsigned first = takePosition(), size = getLaneCount(inputs[1].getType());
    return rearrange(e, inputs, count, [&](unsigned lane) {
      return lane - first < size ? count + lane - first : lane;
    });
  }
  case Opcode::Reverse:
    return rearrange(e, inputs, count, [&](unsigned lane) { return count - 1 - lane; });
  case Opcode::SpliceLeft:
  case Opcode::SpliceRight: {
    unsigned first = opcode == Opcode::SpliceLeft ? takePosition() : count - takePosition();
    return rearrange(e, inputs, count, [&](unsigned lane) { return first + lane; });
  }
  case Opcode::PartialReduceAdd:
  case Opcode::PartialReduceFAdd:
    for (unsigned first = 0; first < getLaneCount(inputs[1].getType()); first += count)
      inputs[0] = e.emit(opcode == Opcode::PartialReduceAdd ? Opcode::Add : Opcode::FAdd,
                         {inputs[0], e.subvector(inputs[1], first, count)});
    return inputs[0];
  case Opcode::Compress:
    return compress(e, inputs[0], inputs[1], inputs[2]);
  case Opcode::LastActive:
    for (unsigned lane : llvm::seq(getLaneCount(inputs[0].getType()))) {
      Value isActive = e.getLane(inputs[1], lane);
      inputs[2] = e.select(isActive, e.getLane(inputs[0], lane), inputs[2]);
    }
    return inputs[2];
  case Opcode::FirstActiveIndex: {
    unsigned lane = getLaneCount(inputs[0].getType());
    if (e.getRules().hasVectorUnit()) {
      Type indices = withLaneBits(inputs[0].getType(), lane < 256 ? 8 : 16);
      Value isActive = e.compare(Emitter::Predicate::ne, inputs[0], 0);
      Value numbers = numberLanes(e, indices);
      Value candidates = e.select(isActive, numbers, e.integer(indices, lane));
      return e.resize(e.emit(Opcode::ReduceUMin, getElementTypeOrSelf(indices), candidates),
                      getLaneBits(type));
    }
    Value index = e.integer(type, lane);
    while (lane-- != 0) {
      Value isActive = e.compare(Emitter::Predicate::ne, e.getLane(inputs[0], lane), 0);
      index = e.select(isActive, e.integer(type, lane), index);
    }
    return index;
  }
  case Opcode::StepVector:
    return numberLanes(e, type);
  case Opcode::ActiveLaneMask: {
    Value left = e.emit(Opcode::USubSat, {inputs[1], inputs[0]});
    Value capped = e.resize(left, std::max(getLaneBits(left.getType()), 32U));
    capped = e.resize(e.emit(Opcode::UMin, {capped, e.integer(capped.getType(), count)}), 32);
    Type indices = withLaneBits(type, 32);
    Value numbers = numberLanes(e, indices);
    return e.compare(Emitter::Predicate::ult, numbers, e.splat(indices, capped));
  }
  default:
    return {};
  }
}

} // namespace lathe::prepare
