#include "passes/prepare/Patterns.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace lathe::prepare {

std::optional<APInt> matchInteger(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(op))
    return std::nullopt;
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(value.getType()));
  if (!type)
    return std::nullopt;
  if (isa<LLVM::ZeroOp>(op))
    return APInt::getZero(type.getWidth());

  Attribute attribute = cast<LLVM::ConstantOp>(op).getValue();
  if (auto splat = dyn_cast<SplatElementsAttr>(attribute))
    attribute = splat.getSplatValue<Attribute>();
  auto integer = dyn_cast<IntegerAttr>(attribute);
  if (!integer)
    return std::nullopt;
  // The attribute's type may differ from the result's: `index` is common.
  Type written = integer.getType();
  if (written.isUnsignedInteger() || written.isInteger(1))
    return integer.getValue().zextOrTrunc(type.getWidth());
  return integer.getValue().sextOrTrunc(type.getWidth());
}

bool isUndefined(Value value) {
  return isa_and_present<LLVM::UndefOp, LLVM::PoisonOp>(value.getDefiningOp());
}

Value matchNot(Value value) {
  auto op = value.getDefiningOp<LLVM::XOrOp>();
  std::optional<APInt> constant = op ? matchInteger(op.getRhs()) : std::nullopt;
  return constant && constant->isAllOnes() ? op.getLhs() : Value();
}

bool hasFastmathFlags(Operation *op, LLVM::FastmathFlags flags) {
  auto interface = dyn_cast<LLVM::FastmathFlagsInterface>(op);
  LLVM::FastmathFlagsAttr attribute = interface ? interface.getFastmathAttr() : nullptr;
  return attribute && LLVM::bitEnumContainsAll(attribute.getValue(), flags);
}

LLVM::AtomicOrdering getMergedOrdering(LLVM::AtomicCmpXchgOp op) {
  using Ordering = LLVM::AtomicOrdering;
  if (op.getSuccessOrdering() == Ordering::release && op.getFailureOrdering() == Ordering::acquire)
    return Ordering::acq_rel;
  return std::max(op.getSuccessOrdering(), op.getFailureOrdering());
}

std::optional<MultiplyHigh> matchMultiplyHigh(Value value) {
  auto truncation = value.getDefiningOp<LLVM::TruncOp>();
  if (!truncation)
    return std::nullopt;
  auto shift = truncation.getArg().getDefiningOp<LLVM::LShrOp>();
  if (!shift)
    return std::nullopt;
  auto product = shift.getLhs().getDefiningOp<LLVM::MulOp>();
  std::optional<APInt> amount = matchInteger(shift.getRhs());
  unsigned width = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  if (!product || !amount || *amount != width || amount->getBitWidth() < 2 * width)
    return std::nullopt;

  Operation *lhs = product.getLhs().getDefiningOp();
  Operation *rhs = product.getRhs().getDefiningOp();
  if (!isa_and_present<LLVM::ZExtOp, LLVM::SExtOp>(lhs) || !rhs ||
      lhs->getName() != rhs->getName() || lhs->getOperand(0).getType() != value.getType() ||
      rhs->getOperand(0).getType() != value.getType())
    return std::nullopt;
  return MultiplyHigh{lhs->getOperand(0), rhs->getOperand(0), isa<LLVM::SExtOp>(lhs)};
}

} // namespace lathe::prepare
