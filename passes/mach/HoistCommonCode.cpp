// Moves the instructions with which both arms of a choice begin to before it.
//
// Needs and leaves stage `linear`.
//
// A loop and the path round it often set the same registers to the same constants. Only after
// allocation does it show which constant of one arm is which of the other.

#include "passes/analysis/Flags.h"
#include "passes/mach/Passes.h"

#include <bitset>

namespace lathe::mach {
#define GEN_PASS_DEF_HOISTCOMMONCODE
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

namespace {

/// Registers that share a bit only keep each other from moving.
class UnitSet {
public:
  explicit UnitSet(const TargetInfo &target) : target(target) {}

  template <typename Types>
  void add(const Types &types) {
    any(types, [&](unsigned bit) { return !bits.set(bit)[bit]; });
  }
  template <typename Types>
  bool meets(const Types &types) const {
    return any(types, [&](unsigned bit) { return bits[bit]; });
  }

private:
  static constexpr unsigned kPerBank = 256, kSize = 4 * kPerBank;

  template <typename Types, typename Test>
  bool any(const Types &types, Test test) const {
    for (Type type : types)
      if (auto reg = dyn_cast<RegType>(type))
        for (unsigned unit = 0; unit < reg.getUnits(); ++unit)
          if (test((target.getBank(reg) * kPerBank + reg.getFirst() + unit) % kSize))
            return true;
    return false;
  }

  const TargetInfo &target;
  std::bitset<kSize> bits;
};

} // namespace

/// The op that runs next, on every path and on no other.
static Operation *getNext(Operation *op) {
  if (auto jump = dyn_cast<BranchOp>(op))
    return jump.getDest()->hasOneUse() ? &jump.getDest()->front() : nullptr;
  if (auto region = dyn_cast<MaskedRegionOpInterface>(op))
    return region.isConditional() ? nullptr : &op->getRegion(0).front().front();
  auto inst = dyn_cast<InstOp>(op);
  bool isUnderstood = inst ? !inst.has(Flag::HasSideEffects) : isName(op);
  return isUnderstood ? op->getNextNode() : nullptr;
}

/// The instructions of `arm` that could as well run before `place`, by their results' registers.
static llvm::MapVector<Type, InstOp> findLeaders(Block &arm, Operation *place, Operation *choice,
                                                 const TargetInfo &target) {
  UnitSet used(target), written(target);
  auto pass = [&](Operation *op) {
    used.add(op->getOperandTypes());
    used.add(op->getResultTypes());
    written.add(op->getResultTypes());
  };
  pass(place);
  pass(choice);
  llvm::MapVector<Type, InstOp> leaders;
  for (Operation *op = &arm.front(); op && target.getStateWrites(op) == 0; op = getNext(op)) {
    if (isName(op))
      continue;
    auto inst = dyn_cast<InstOp>(op);
    if (inst && inst.isPure() && op->getNumResults() == 1 && !inst.has(Flag::WritesAllLanes) &&
        getOverwrittenFlags(op, target) == 0 && !used.meets(op->getResultTypes()) &&
        !written.meets(op->getOperandTypes()))
      leaders.try_emplace(op->getResult(0).getType(), inst);
    pass(op);
  }
  return leaders;
}

static void hoist(Operation *choice, Block &first, Block &second, const TargetInfo &target) {
  // The copy that saves a lane mask can become part of the region op after it.
  auto region = dyn_cast<MaskedRegionOpInterface>(choice);
  Operation *place = choice;
  if (auto save = dyn_cast_or_null<InstOp>(choice->getPrevNode()); region && save && save.isMove())
    place = save;

  llvm::MapVector<Type, InstOp> others = findLeaders(second, place, choice, target);
  if (others.empty())
    return;
  for (auto [type, inst] : findLeaders(first, place, choice, target)) {
    InstOp other = others.lookup(type);
    // A wave runs both arms, so only a lane's registers are the same at the start of each.
    bool isPerLane =
        target.getBanks()[target.getBank(cast<RegType>(type))].kind == BankInfo::Kind::PerLane;
    if (!other || (region && !isPerLane) || other->getName() != inst->getName() ||
        !(other.getProperties() == inst.getProperties()) ||
        !llvm::equal(other->getOperands(), inst->getOperands()))
      continue;
    inst->moveBefore(place);
    other.erase();
  }
}

namespace {
struct HoistCommonCodePass : lathe::mach::impl::HoistCommonCodeBase<HoistCommonCodePass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Linear)))
      return signalPassFailure();
    SmallVector<Operation *> choices;
    func.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->getNumRegions() == 2 || (op->getNumSuccessors() == 2 && isa<InstOp>(op)))
        choices.push_back(op);
    });
    // What leaves the arms of a later choice may leave those of an earlier one too.
    for (Operation *op : llvm::reverse(choices)) {
      if (op->getNumRegions() != 0) {
        if (!op->getRegion(0).empty() && !op->getRegion(1).empty())
          hoist(op, op->getRegion(0).front(), op->getRegion(1).front(), *target);
      } else if (op->getSuccessor(0)->hasOneUse() && op->getSuccessor(1)->hasOneUse()) {
        hoist(op, *op->getSuccessor(0), *op->getSuccessor(1), *target);
      }
    }
  }
};
} // namespace
