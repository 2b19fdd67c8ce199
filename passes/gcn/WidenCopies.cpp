// Makes the allocator's copies cover inactive lanes, in a function that writes EXEC itself.
//
// Needs and leaves stage `linear`, with spills and swaps not yet lowered.
//
// A value keeps its registers in every lane, so copying more lanes is always safe. It is needed if
// the copy is *exposed*: if it lives until a lane may be switched on, or until an op reads inactive
// lanes. Such copies are made again with EXEC inverted, which takes no register.

#include "dialects/gcn/Target.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SparseBitVector.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNWIDENCOPIES
#include "passes/gcn/Passes.h.inc"

namespace {

using UnitSet = llvm::SparseBitVector<>;

/// Vector units and their slots.
struct State {
  UnitSet live, exposed;
};

class CopyWidener {
public:
  CopyWidener(mach::FuncOp func, const Target &target) : target(target), builder(func, target) {}
  void run();

private:
  UnitSet getUnits(TypeRange types) const;
  bool mayAddLanes(Operation *op) const;
  bool isCopy(Operation *op) const;
  /// Takes `state` from after the op to before it. Returns whether the op is an exposed copy.
  bool step(Operation *op, State &state) const;
  void repeat(ArrayRef<Operation *> copies);
  void widen(Block &block, State state, bool isPartial);

  const Target &target;
  mach::InstBuilder builder;
};

} // namespace

UnitSet CopyWidener::getUnits(TypeRange types) const {
  constexpr unsigned kBankShift = 24;
  UnitSet units;
  for (Type type : types) {
    auto reg = dyn_cast<mach::RegType>(type);
    unsigned bank = reg ? target.getBank(reg) : unsigned(Bank::sgpr);
    if (target.getBanks()[bank].kind == mach::BankInfo::Kind::PerLane)
      for (unsigned unit = 0; unit < reg.getUnits(); ++unit)
        units.set((bank << kBankShift) + reg.getFirst() + unit);
  }
  return units;
}

bool CopyWidener::mayAddLanes(Operation *op) const {
  if ((target.getStateWrites(op) & kExecState) == 0)
    return false;
  auto inst = dyn_cast<mach::InstOp>(op);
  auto isExec = [&](unsigned index) {
    return op->getOperand(index).getType() == target.getType(Bank::sgpr, kMaskUnits, kExec);
  };
  return !inst || !(inst.is(Opcode::s_and_saveexec_b64) ||
                    (inst.is(Opcode::s_and_b64) && (isExec(0) || isExec(1))) ||
                    (inst.is(Opcode::s_andn2_b64) && isExec(0)));
}

bool CopyWidener::isCopy(Operation *op) const {
  auto inst = dyn_cast<mach::InstOp>(op);
  bool copies =
      inst ? inst.isMove() || inst.has(mach::Flag::IsSwap) : isa<mach::SpillOp, mach::ReloadOp>(op);
  return copies && !getUnits(op->getResultTypes()).empty();
}

bool CopyWidener::step(Operation *op, State &state) const {
  UnitSet results = getUnits(op->getResultTypes());
  UnitSet sources = getUnits(op->getOperandTypes());
  bool isExposed = state.exposed.intersects(results);
  // A tied operand is in the registers of its result, and so stays exposed.
  UnitSet kept;
  auto inst = dyn_cast<mach::InstOp>(op);
  if (inst)
    for (auto [desc, type] : llvm::zip(target.getForm(inst).operands, op->getOperandTypes()))
      if (desc.tiedTo >= 0)
        kept |= getUnits(type) & state.exposed;
  state.live.intersectWithComplement(results);
  state.exposed.intersectWithComplement(results);
  state.exposed |= kept;
  state.live |= sources;

  bool readsInactive =
      inst ? inst.has(mach::Flag::WritesAllLanes) || inst.getForm().hasTrait(Trait::lane_access)
           : isa<mach::InlineAsmOp>(op);
  bool isExposedCopy = isExposed && isCopy(op);
  if (isExposedCopy || readsInactive)
    state.exposed |= sources;
  if (mayAddLanes(op))
    state.exposed |= state.live;
  return isExposedCopy;
}

void CopyWidener::repeat(ArrayRef<Operation *> copies) {
  Value exec = builder.physReg(Bank::sgpr, kMaskUnits, kExec);
  Opcode invert =
      isSccLiveAt(target, copies.back()->getNextNode()) ? Opcode::s_invert_exec : Opcode::s_not_b64;
  builder.moveAfter(copies.back());
  builder.instWithTypes(invert, exec.getType(), exec);
  for (Operation *copy : copies)
    builder.clone(*copy);
  builder.instWithTypes(invert, exec.getType(), exec);
}

/// `state` is that at the block's end.
void CopyWidener::widen(Block &block, State state, bool isPartial) {
  SmallVector<SmallVector<Operation *>> runs;
  size_t numPartial = 0;
  for (Operation &op : llvm::reverse(block)) {
    if ((target.getStateWrites(&op) & kExecState) != 0)
      numPartial = runs.size();
    if (!step(&op, state))
      continue;
    if (runs.empty() || runs.back().back() != op.getNextNode())
      runs.emplace_back();
    runs.back().push_back(&op);
  }
  for (SmallVector<Operation *> &run :
       MutableArrayRef(runs).take_front(isPartial ? runs.size() : numPartial)) {
    std::reverse(run.begin(), run.end());
    repeat(run);
  }
}

void CopyWidener::run() {
  SmallVector<Block *> order(llvm::post_order(&builder.getFunction().front()));
  // Until the first write of EXEC, the inactive lanes are those that the wave does not have.
  llvm::SetVector<Block *> partial;
  for (Block *block : order)
    if (llvm::any_of(*block,
                     [&](Operation &op) { return target.getStateWrites(&op) & kExecState; }))
      partial.insert_range(block->getSuccessors());
  for (size_t index = 0; index < partial.size(); ++index)
    partial.insert_range(partial[index]->getSuccessors());

  DenseMap<Block *, State> ends;
  for (bool changed = true; std::exchange(changed, false);) {
    for (Block *block : order) {
      State state = ends[block];
      for (Operation &op : llvm::reverse(*block))
        step(&op, state);
      for (Block *predecessor : block->getPredecessors()) {
        changed |= ends[predecessor].live |= state.live;
        changed |= ends[predecessor].exposed |= state.exposed;
      }
    }
  }
  for (Block *block : order)
    widen(*block, ends[block], partial.contains(block));
}

namespace {
struct WidenCopies : impl::GcnWidenCopiesBase<WidenCopies> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    if (func->removeAttr(kWritesExecAttrName))
      CopyWidener(func, *target).run();
  }
};
} // namespace

} // namespace lathe::gcn
