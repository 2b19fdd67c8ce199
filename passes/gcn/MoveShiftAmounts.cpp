// Keeps the amounts of 64-bit shifts out of a wave's last VGPR.
//
// Needs and leaves stage `linear`.
//
// Some chips shift wrongly if the amount is in the last VGPR of a granule and the wave does not own
// the next. The amount then changes places with a low register for that one instruction. No guide
// has this fault; llc works around it in the same way.

#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNMOVESHIFTAMOUNTS
#include "passes/gcn/Passes.h.inc"

static UnitList getAllUnits(const mach::TargetInfo &target, Operation *op) {
  UnitList list = getUnits(target, op->getOperandTypes());
  list.append(getUnits(target, op->getResultTypes()));
  return list;
}

static void moveAmount(mach::InstBuilder &builder, mach::InstOp shift) {
  const mach::TargetInfo &target = builder.getTarget();
  UnitList touched = getAllUnits(target, shift);
  int amount = mach::getRegType(shift->getOperand(0)).getFirst();
  int low = 0;
  while (overlap(touched, Units(Bank::vgpr, low, 2)))
    low += 2;
  // If the amount is also half of the value or of the result, the whole pair moves.
  bool movesPair = llvm::is_contained(touched, Units(Bank::vgpr, amount - 1, 2));
  int first = movesPair ? amount - 1 : amount;
  int distance = low + 1 - amount;
  auto exchange = [&] {
    for (int unit = first; unit <= amount; ++unit) {
      mach::RegType a = target.getType(Bank::vgpr, 1, unit);
      mach::RegType b = target.getType(Bank::vgpr, 1, unit + distance);
      builder.instWithTypes(Opcode::v_swap_b32, {a, b}, {builder.physReg(a), builder.physReg(b)});
    }
  };
  auto rename = [&](mach::RegType type) {
    bool moves = Units(target, type).overlaps(Units(Bank::vgpr, amount, 1));
    return moves ? target.getType(Bank::vgpr, type.getUnits(), type.getFirst() + distance) : type;
  };

  builder.moveBefore(shift);
  exchange();
  for (OpOperand &operand : shift->getOpOperands().take_front(2))
    if (auto type = dyn_cast<mach::RegType>(operand.get().getType()))
      operand.set(builder.physReg(rename(type)));
  shift->getResult(0).setType(rename(mach::getRegType(shift->getResult(0))));
  builder.moveAfter(shift);
  exchange();
}

namespace {
struct MoveShiftAmounts : impl::GcnMoveShiftAmountsBase<MoveShiftAmounts> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    if (!target->has(Feature::shift_amount_bug))
      return;
    llvm::BitVector named(Units::kEnd);
    SmallVector<mach::InstOp> shifts;
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      for (Units units : getAllUnits(*target, inst))
        named.set(units.begin, units.end);
      if (inst.getForm().hasTrait(Trait::shift64))
        shifts.push_back(inst);
    });
    mach::InstBuilder builder(func, *target);
    for (mach::InstOp shift : shifts) {
      Units amount(*target, shift->getOperand(0).getType());
      if (amount.getBank() == Bank::vgpr && amount.end % target->getChip().vectorGranule == 0 &&
          (amount.end % Units::kPerBank == 0 || !named[amount.end]))
        moveAmount(builder, shift);
    }
  }
};
} // namespace

} // namespace lathe::gcn
