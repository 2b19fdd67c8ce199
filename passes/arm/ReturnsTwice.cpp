#include "passes/arm/ReturnsTwice.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using mach::RegType;

/// The slot that a spill writes or a reload reads, if it is in `bank`.
static RegType findSlot(Operation &op, unsigned bank, const mach::TargetInfo &target) {
  if (!isa<mach::SpillOp, mach::ReloadOp>(op))
    return {};
  RegType slot = mach::getRegType(isa<mach::SpillOp>(op) ? op.getResult(0) : op.getOperand(0));
  return target.getBank(slot) == bank ? slot : RegType();
}

/// For each call of the function, which of the `count` slots of `bank` are reloaded after it.
static DenseMap<Operation *, llvm::BitVector>
findLiveSlots(mach::FuncOp func, const mach::TargetInfo &target, unsigned bank, unsigned count) {
  DenseMap<Operation *, llvm::BitVector> across;
  DenseMap<Block *, llvm::BitVector> liveIn;
  llvm::SetVector<Block *> pending;
  pending.insert_range(llvm::make_pointer_range(func.getBody()));
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    llvm::BitVector live(count);
    for (Block *successor : block->getSuccessors())
      live |= liveIn[successor];
    for (Operation &op : llvm::reverse(*block)) {
      if (isa<mach::CallOp>(op))
        across[&op] = live;
      if (RegType slot = findSlot(op, bank, target))
        for (unsigned offset = 0; offset < slot.getUnits(); ++offset)
          live[slot.getFirst() + offset] = isa<mach::ReloadOp>(op);
    }
    if (live.test(liveIn[block]))
      pending.insert_range(block->getPredecessors());
    liveIn[block] = std::move(live);
  }
  return across;
}

/// A register that the call overwrites and does not name.
static RegType findScratch(mach::CallOp call, const mach::TargetInfo &target, unsigned bank) {
  llvm::BitVector named(target.getBanks()[bank].numUnits);
  for (Type type : llvm::concat<Type>(call->getOperandTypes(), call->getResultTypes()))
    if (auto reg = dyn_cast<RegType>(type); reg && target.getBank(reg) == bank)
      named.set(reg.getFirst(), reg.getFirst() + reg.getUnits());
  for (uint16_t unit : target.getBanks()[bank].order)
    if (!named[unit] && !target.isPreservedByCall(bank, unit))
      return target.getType(bank, 1, unit);
  return {};
}

LogicalResult arm::keepSlotsAcross(ArrayRef<mach::CallOp> calls, mach::InstBuilder &builder) {
  const mach::TargetInfo &target = builder.getTarget();
  for (unsigned bank : {Bank::gpr, Bank::vector}) {
    unsigned slotBank = target.getBanks()[bank].slotBank;
    unsigned next = 0;
    for (Operation &op : builder.getFunction().getOps())
      if (RegType slot = findSlot(op, slotBank, target))
        next = std::max(next, slot.getFirst() + slot.getUnits());
    auto across = findLiveSlots(builder.getFunction(), target, slotBank, next);

    for (mach::CallOp call : calls) {
      RegType scratch = findScratch(call, target, bank);
      auto copy = [&](unsigned from, unsigned to) {
        mach::ReloadOp::create(builder, call.getLoc(), scratch, builder.physReg(slotBank, 1, from));
        mach::SpillOp::create(builder, call.getLoc(),
                              target.getType(slotBank, 1, static_cast<int>(to)),
                              builder.physReg(scratch));
      };
      for (unsigned slot : across[call].set_bits()) {
        if (!scratch || next >= target.getBanks()[slotBank].numUnits)
          return emitError(call.getLoc(), "too many values live across a call that returns twice");
        builder.moveBefore(call);
        copy(slot, next);
        builder.moveAfter(call);
        copy(next++, slot);
      }
    }
  }
  return success();
}
