// How machine ops stand among those of the LLVM dialect. Its branches cannot pass a register, so
// one that leaves its block travels as a *carrier*, such as `!llvm.target<"mach.vgpr", 4>`.

#ifndef LATHE_PASSES_PREPARE_CARRIERS_H
#define LATHE_PASSES_PREPARE_CARRIERS_H

#include "dialects/mach/InstOp.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::prepare {

constexpr llvm::StringLiteral kCarrierPrefix = "mach.";

inline mlir::Type getCarrier(mach::RegType type) {
  llvm::SmallVector<unsigned, 2> numbers = {type.getUnits()};
  if (type.isAssigned())
    numbers.push_back(type.getFirst());
  return mlir::LLVM::LLVMTargetExtType::get(
      type.getContext(), (kCarrierPrefix + type.getBank().getValue()).str(), {}, numbers);
}

/// The registers that `type` carries, or null if it is no carrier.
inline mach::RegType getCarried(mlir::Type type) {
  auto carrier = mlir::dyn_cast<mlir::LLVM::LLVMTargetExtType>(type);
  llvm::StringRef bank = carrier ? carrier.getExtTypeName() : "";
  if (!bank.consume_front(kCarrierPrefix))
    return {};
  llvm::ArrayRef<unsigned> numbers = carrier.getIntParams();
  if (numbers.empty() || numbers.front() == 0 ||
      *llvm::max_element(numbers) > mach::RegType::kMaxUnits)
    return {};
  return mach::RegType::get(type.getContext(), mlir::StringAttr::get(type.getContext(), bank),
                            numbers.front(),
                            numbers.size() > 1 ? int(numbers[1]) : mach::RegType::kVirtual);
}

/// An instruction, or an op of `mach`.
inline bool isMachineOp(mlir::Operation *op) {
  return mlir::isa<mach::InstOp>(op) || mlir::isa_and_present<mach::MachDialect>(op->getDialect());
}

} // namespace lathe::prepare

#endif
