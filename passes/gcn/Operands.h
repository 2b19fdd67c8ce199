// What the passes that rewrite virtual instructions ask of their operands.

#ifndef LATHE_PASSES_GCN_OPERANDS_H
#define LATHE_PASSES_GCN_OPERANDS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// The pattern with which v_perm_b32 packs the low halves of its sources.
constexpr int64_t kLowHalves = 0x05040100;

/// A pin may be impossible to meet if its value lives longer.
inline bool isPinned(mlir::Value value) {
  auto type = mlir::dyn_cast<mach::RegType>(value.getType());
  return type && type.isAssigned() && mlir::isa<mlir::OpResult>(value);
}

/// Whether `inst` is the first variant of its row, which on the VALU takes any operand anywhere.
inline bool hasLongForm(mach::InstOp inst) { return &inst.getForm() == inst.getRow().forms.data(); }

/// Whether a wider access may take the place of `access`. It would have no pin, no implicit
/// register, and its data in VGPRs.
inline bool hasFreeRegisters(const mach::TargetInfo &target, mach::InstOp access) {
  auto isFree = [&](mlir::Value value) {
    auto type = mlir::dyn_cast<mach::RegType>(value.getType());
    return !type || (!isPinned(value) && target.getBank(type) != Bank::agpr);
  };
  return !access.hasImplicitRegisters() && llvm::all_of(access->getOperands(), isFree) &&
         llvm::all_of(access->getResults(), isFree);
}

} // namespace lathe::gcn

#endif
