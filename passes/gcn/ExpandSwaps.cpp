// Expands swaps of AGPRs.
//
// Needs and leaves stage `linear`.
//
// AGPRs can only be moved, so a swap needs a third register. It is the VGPR after the last that
// the function names, which Target::getRegisterBudget keeps from the allocator.

#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNEXPANDSWAPS
#include "passes/gcn/Passes.h.inc"

static unsigned findSpareVgpr(mach::FuncOp func, const Target &target) {
  unsigned end = 0;
  auto note = [&](TypeRange types) {
    for (Type type : types)
      if (auto reg = dyn_cast<mach::RegType>(type); reg && target.getBank(reg) == Bank::vgpr)
        end = std::max<unsigned>(end, reg.getFirst() + reg.getUnits());
  };
  note(func.getArgumentTypes());
  func.walk([&](Operation *op) { note(op->getResultTypes()); });
  return end;
}

namespace {
struct ExpandSwaps : impl::GcnExpandSwapsBase<ExpandSwaps> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    SmallVector<mach::InstOp> swaps;
    func.walk([&](mach::InstOp inst) {
      if (inst.is(Opcode::v_accvgpr_swap_b32) ||
          (inst.is(Opcode::v_accvgpr_mov_b32) && !target->has(Feature::unified_register_file)))
        swaps.push_back(inst);
    });
    if (swaps.empty())
      return;
    unsigned first = findSpareVgpr(func, *target);
    if (first == target->getBanks()[Bank::vgpr].numUnits) {
      emitError(swaps.front().getLoc()) << "swapping AGPRs needs the last VGPR, which is in use";
      return signalPassFailure();
    }

    mach::InstBuilder builder(func, *target);
    Value spare = builder.physReg(Bank::vgpr, 1, first);
    for (mach::InstOp swap : swaps) {
      Value a = swap->getOperand(0);
      builder.moveBefore(swap);
      builder.instWithTypes(Opcode::v_accvgpr_read_b32, spare.getType(), a);
      if (swap.is(Opcode::v_accvgpr_mov_b32)) {
        builder.instWithTypes(Opcode::v_accvgpr_write_b32, swap->getResultTypes(), spare);
      } else if (!target->has(Feature::unified_register_file)) {
        Value b = swap->getOperand(1);
        Value borrowed = builder.physReg(Bank::vgpr, 1, first == 0 ? 1 : 0);
        builder.instWithTypes(Opcode::v_accvgpr_write_b32, a.getType(), borrowed);
        builder.instWithTypes(Opcode::v_accvgpr_read_b32, borrowed.getType(), b);
        builder.instWithTypes(Opcode::v_accvgpr_write_b32, b.getType(), spare);
        builder.instWithTypes(Opcode::v_accvgpr_read_b32, spare.getType(), a);
        builder.instWithTypes(Opcode::v_accvgpr_write_b32, a.getType(), borrowed);
        builder.instWithTypes({Opcode::v_mov_b32, Variant::e32}, borrowed.getType(), spare);
      } else {
        Value b = swap->getOperand(1);
        builder.instWithTypes(Opcode::v_accvgpr_mov_b32, a.getType(), b);
        builder.instWithTypes(Opcode::v_accvgpr_write_b32, b.getType(), spare);
      }
      swap->erase();
    }
  }
};
} // namespace

} // namespace lathe::gcn
