#include "conversions/select/ValueBits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Attributes.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/ConstantRange.h"

using namespace mlir;
using namespace lathe;
using llvm::KnownBits;

static constexpr unsigned kMaxDepth = 8;
// Sign bits are not remembered, so their search must stay small.
static constexpr unsigned kMaxSignDepth = 3;

static KnownBits fromRange(Attribute attribute, unsigned width) {
  auto range = dyn_cast_if_present<LLVM::ConstantRangeAttr>(attribute);
  if (!range || range.getLower().getBitWidth() != width)
    return {width};
  return llvm::ConstantRange::getNonEmpty(range.getLower(), range.getUpper()).toKnownBits();
}

static KnownBits atMost(uint64_t highest, unsigned width) {
  KnownBits bits(width);
  bits.Zero.setBitsFrom(std::min<unsigned>(llvm::bit_width(highest), width));
  return bits;
}

KnownBits ValueBits::transfer(Operation *op, unsigned width, unsigned depth) {
  auto operand = [&](unsigned index) { return compute(op->getOperand(index), depth + 1); };
  auto binary = [&](auto combine) {
    KnownBits left = operand(0);
    return combine(left, operand(1));
  };
  using Bits = const KnownBits &;

  if (isa<LLVM::AndOp>(op))
    return binary([](Bits a, Bits b) { return a & b; });
  if (isa<LLVM::OrOp>(op))
    return binary([](Bits a, Bits b) { return a | b; });
  if (isa<LLVM::XOrOp>(op))
    return binary([](Bits a, Bits b) { return a ^ b; });
  if (auto add = dyn_cast<LLVM::AddOp>(op))
    return binary([&](Bits a, Bits b) {
      return KnownBits::add(a, b, add.hasNoSignedWrap(), add.hasNoUnsignedWrap());
    });
  if (auto sub = dyn_cast<LLVM::SubOp>(op))
    return binary([&](Bits a, Bits b) {
      return KnownBits::sub(a, b, sub.hasNoSignedWrap(), sub.hasNoUnsignedWrap());
    });
  if (isa<LLVM::MulOp>(op))
    return binary([](Bits a, Bits b) { return KnownBits::mul(a, b); });
  if (isa<LLVM::ShlOp>(op))
    return binary([](Bits a, Bits b) { return KnownBits::shl(a, b); });
  if (isa<LLVM::LShrOp>(op))
    return binary([](Bits a, Bits b) { return KnownBits::lshr(a, b); });
  if (isa<LLVM::AShrOp>(op))
    return binary([](Bits a, Bits b) { return KnownBits::ashr(a, b); });
  if (isa<LLVM::ZExtOp>(op))
    return operand(0).zext(width);
  if (isa<LLVM::SExtOp>(op))
    return operand(0).sext(width);
  if (isa<LLVM::TruncOp>(op))
    return operand(0).trunc(width);
  if (isa<LLVM::SelectOp>(op)) {
    KnownBits first = operand(1);
    return first.intersectWith(operand(2));
  }
  if (isa<LLVM::LoadOp>(op))
    return fromRange(op->getDiscardableAttr(prepare::kRangeAttrName), width);

  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  if (!call)
    return {width};
  switch (prepare::getIntrinsicId(op)) {
  case llvm::Intrinsic::umin:
    return binary(KnownBits::umin);
  case llvm::Intrinsic::umax:
    return binary(KnownBits::umax);
  case llvm::Intrinsic::smin:
    return binary(KnownBits::smin);
  case llvm::Intrinsic::smax:
    return binary(KnownBits::smax);
  case llvm::Intrinsic::ctpop:
  case llvm::Intrinsic::ctlz:
  case llvm::Intrinsic::cttz:
    return atMost(width, width);
  default:
    break;
  }
  if (ArrayAttr results = call.getResAttrsAttr(); results && !results.empty())
    if (Attribute range = cast<DictionaryAttr>(results[0]).get("llvm.range"))
      return fromRange(range, width);
  return fromRange(op->getDiscardableAttr(prepare::kRangeAttrName), width);
}

KnownBits ValueBits::compute(Value value, unsigned depth) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  unsigned width = value.getType().getIntOrFloatBitWidth();
  if (std::optional<APInt> constant = prepare::matchInteger(value))
    return KnownBits::makeConstant(constant->sextOrTrunc(width));
  Operation *op = value.getDefiningOp();
  if (!op || depth == kMaxDepth)
    return {width};
  KnownBits bits = transfer(op, width, depth);
  if (bits.hasConflict())
    bits.resetAll();
  known[value] = bits;
  return bits;
}

unsigned ValueBits::countSignificantBits(Value value, unsigned depth) {
  unsigned count = get(value).countMaxSignificantBits();
  Operation *op = value.getDefiningOp();
  if (!op || depth == kMaxSignDepth)
    return count;
  auto operand = [&](unsigned index) {
    return countSignificantBits(op->getOperand(index), depth + 1);
  };
  if (isa<LLVM::SExtOp, LLVM::TruncOp>(op))
    return std::min(count, operand(0));
  if (isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op)) {
    unsigned left = operand(0);
    unsigned right = operand(1);
    return std::min(count, isa<LLVM::MulOp>(op) ? left + right : std::max(left, right) + 1);
  }
  if (isa<LLVM::AShrOp>(op)) {
    unsigned source = operand(0);
    return std::min<unsigned>(
        count, source - get(op->getOperand(1)).getMinValue().getLimitedValue(source - 1));
  }
  return count;
}

bool ValueBits::fitsSigned(Value value, unsigned width) {
  return countSignificantBits(value, 0) <= width;
}

void ValueBits::assumeAtMost(Value value, uint64_t highest) {
  KnownBits bits = get(value);
  bits.Zero |= atMost(highest, bits.getBitWidth()).Zero & ~bits.One;
  known[value] = bits;
}
