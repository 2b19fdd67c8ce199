// Moves useful instructions into the places that would be padded with `s_nop`.
//
// Needs and leaves stage `linear`, with no regions and before waits are inserted.
//
// A run of instructions that needs padding is list-scheduled in a small window. Each is due at its
// own position, or earlier by the wait states that its users need. Memory instructions keep their
// order and no wait moves up, so the latency that was hidden before allocation stays hidden.

#include "passes/analysis/Flags.h"
#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/HazardModel.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNFILLHAZARDS
#include "passes/gcn/Passes.h.inc"

namespace {

/// A set of the instructions just before one. Bit 0 is the nearest.
using Earlier = uint32_t;
constexpr unsigned kWindow = std::numeric_limits<Earlier>::digits;

struct Node {
  const Instruction *inst;
  Earlier predecessors = 0;
  int deadline = 0;
  /// An `s_waitcnt` will probably stand before it.
  bool waits = false;
  bool isTaken = false;
};

/// What has been issued so far.
struct Progress {
  HazardState hazards;
  Clause clause;
  int nops = 0, waitStates = 0;
};

/// Finds what each instruction of a function has to follow, as they come.
class Dependences {
public:
  explicit Dependences(const Target &target) : target(target) {}
  Node add(const Instruction &inst);

private:
  /// Times count instructions, and start beyond the window.
  struct Resource {
    unsigned writtenAt = 0, readAt = 0;
    /// Bit 0 is the reader at `readAt`.
    Earlier readers = 0;
    /// The counter, if a load wrote it last.
    std::optional<bool> isLoadedOnVmcnt;
  };

  /// `set` has its bit 0 for the instruction at `time`.
  Earlier asEarlier(unsigned time, Earlier set = 1) const {
    return time == now ? set >> 1 : now - time <= kWindow ? set << (now - time - 1) : 0;
  }
  void read(Resource &resource, Node &node);
  void write(Resource &resource, Node &node);

  const Target &target;
  std::array<Resource, Units::kEnd> registers;
  std::array<Resource, mach::kMaxBanks> flags;
  Resource memory;
  /// By counter, the time up to which loads have been waited for.
  std::array<unsigned, 2> arrived = {};
  unsigned now = kWindow, lastWait = 0;
};

class HazardFiller : HazardModel {
public:
  explicit HazardFiller(const Target &target) : HazardModel(target), dependences(target) {}
  void run(mach::FuncOp func);

private:
  bool isMovable(const Instruction &inst) const;
  int getStall(const Progress &progress, const Node &node) const;
  void issue(Progress &progress, const Node &node) const;
  void findDeadlines(MutableArrayRef<Node> nodes) const;
  SmallVector<Operation *> reorder(MutableArrayRef<Node> nodes, Progress &progress) const;
  void fill(MutableArrayRef<Node> nodes, Progress &progress) const;

  Dependences dependences;
};

} // namespace

static bool accessesMemory(const mach::Form &form) {
  return Clause::getKind(form) != 0 || form.hasTrait(Trait::ds) || form.has(mach::Flag::MayLoad) ||
         form.has(mach::Flag::MayStore);
}

void Dependences::read(Resource &resource, Node &node) {
  node.predecessors |= asEarlier(resource.writtenAt);
  resource.readers = (asEarlier(resource.readAt, resource.readers) << 1) | 1;
  resource.readAt = now;
  if (!resource.isLoadedOnVmcnt)
    return;
  node.predecessors |= asEarlier(lastWait);
  if (unsigned &time = arrived[*resource.isLoadedOnVmcnt ? 1 : 0]; time < resource.writtenAt) {
    time = resource.writtenAt;
    node.waits = true;
  }
}

void Dependences::write(Resource &resource, Node &node) {
  read(resource, node);
  node.predecessors |= resource.readers >> 1;
  resource = {now, 0, 0, std::nullopt};
}

Node Dependences::add(const Instruction &inst) {
  ++now;
  Node node = {&inst};
  for (Units units : inst.sources)
    for (unsigned unit : units.each())
      read(registers[unit], node);
  for (Value operand : inst.op->getOperands())
    if (std::optional<unsigned> bank = mach::getFlagBank(operand, target))
      read(flags[*bank], node);
  bool isAccess = accessesMemory(*inst.form);
  for (Units units : inst.results)
    for (unsigned unit : units.each()) {
      write(registers[unit], node);
      if (isAccess)
        registers[unit].isLoadedOnVmcnt = inst.form->hasTrait(Trait::vmem);
    }
  for (unsigned banks = mach::getOverwrittenFlags(inst.op, target); banks != 0; banks &= banks - 1)
    write(flags[llvm::countr_zero(banks)], node);
  if (isAccess)
    write(memory, node);
  lastWait = node.waits ? now : lastWait;
  return node;
}

/// Other instructions read EXEC, the mode and the reserved registers without naming them.
bool HazardFiller::isMovable(const Instruction &inst) const {
  auto op = dyn_cast<mach::InstOp>(inst.op);
  return op && !op.has(mach::Flag::HasSideEffects) && !op.hasImplicitRegisters() &&
         !op->hasTrait<OpTrait::IsTerminator>() && !op.is(Opcode::s_nop) &&
         !op.is(Opcode::s_waitcnt) && !inst.form->hasTrait(Trait::hardware_register) &&
         llvm::none_of(inst.results, [](Units units) {
           return units.overlaps(kExecUnits) ||
                  units.overlaps(Units(Bank::sgpr, kFlatScratch, kVcc - kFlatScratch));
         });
}

int HazardFiller::getStall(const Progress &progress, const Node &node) const {
  int padding = getPadding(progress.hazards, *node.inst);
  if (padding == 0 && progress.clause.mustEndBefore(*node.inst))
    padding = 1;
  return std::max(padding - (node.waits ? 1 : 0), 0);
}

void HazardFiller::issue(Progress &progress, const Node &node) const {
  int stall = getStall(progress, node);
  progress.nops += stall != 0 ? 1 : 0;
  progress.waitStates += stall;
  progress.hazards.advance(stall + (node.waits ? 1 : 0) + node.inst->waitStates);
  if (node.inst->roles.reach > 0)
    progress.hazards.recent.push_back({node.inst, 0});
  if (stall != 0 || node.waits)
    progress.clause.end();
  if (target.has(Feature::xnack))
    progress.clause.add(*node.inst);
}

void HazardFiller::findDeadlines(MutableArrayRef<Node> nodes) const {
  for (auto [position, node] : llvm::enumerate(nodes))
    node.deadline = static_cast<int>(position);
  Progress after;
  for (size_t position = nodes.size(); position-- > 0;) {
    const Node &node = nodes[position];
    for (Earlier rest = node.predecessors; rest != 0; rest &= rest - 1) {
      size_t distance = llvm::countr_zero(rest) + 1;
      if (distance > position)
        break;
      Node &earlier = nodes[position - distance];
      int stall = 0;
      if ((earlier.inst->roles.asFirst & node.inst->roles.asSecond) != 0 ||
          Clause::getKind(*node.inst->form) != 0) {
        after.hazards.recent.clear();
        after.clause.end();
        issue(after, earlier);
        stall = getStall(after, node);
      }
      earlier.deadline = std::min(earlier.deadline, node.deadline - 1 - stall);
    }
  }
}

SmallVector<Operation *> HazardFiller::reorder(MutableArrayRef<Node> nodes,
                                               Progress &progress) const {
  SmallVector<Operation *> order;
  for (MutableArrayRef<Node> rest = nodes; !rest.empty();
       rest = rest.drop_while([](const Node &node) { return node.isTaken; })) {
    Node *best = &rest.front();
    bool bestStalls = getStall(progress, *best) != 0;
    Earlier pending = 1;
    for (Node &node : rest.take_front(kWindow - 1).drop_front()) {
      // A node that is as urgent as the head has been moved up, and needs the head after it.
      bool isMoreUrgent = node.deadline < best->deadline + (best == &rest.front() ? 1 : 0);
      if (!node.isTaken && !node.waits && (node.predecessors & pending) == 0 &&
          (bestStalls || isMoreUrgent) && getStall(progress, node) == 0) {
        best = &node;
        bestStalls = false;
      }
      pending = (pending << 1) | (node.isTaken ? 0 : 1);
    }
    issue(progress, *best);
    best->isTaken = true;
    order.push_back(best->inst->op);
  }
  return order;
}

void HazardFiller::fill(MutableArrayRef<Node> nodes, Progress &progress) const {
  Progress other = progress;
  for (const Node &node : nodes)
    issue(progress, node);
  if (progress.nops == other.nops || nodes.size() < 2)
    return;
  findDeadlines(nodes);
  SmallVector<Operation *> order = reorder(nodes, other);
  if (std::tie(other.nops, other.waitStates) >= std::tie(progress.nops, progress.waitStates))
    return;
  progress = other;
  // The names of registers and constants are left behind, and so come first.
  Operation *end = nodes.back().inst->op->getNextNode();
  for (Operation *op : order)
    op->moveBefore(end);
}

/// Whether only names that depend on nothing lie between two instructions.
static bool areAdjacent(Operation *first, Operation *second) {
  do
    first = first->getNextNode();
  while (first != second && mach::isName(first) && first->getNumOperands() == 0);
  return first == second;
}

void HazardFiller::run(mach::FuncOp func) {
  std::vector<std::vector<Instruction>> blocks;
  for (Block &block : func.getBody())
    for (const Instruction &inst : blocks.emplace_back(describe(block)))
      if (inst.form->hasTrait(Trait::indirect))
        return;
  // A block is taken to be entered from the one before it.
  Progress progress;
  SmallVector<Node> nodes;
  for (const std::vector<Instruction> &block : blocks)
    for (const Instruction &inst : block) {
      bool moves = isMovable(inst);
      if (!nodes.empty() && (!moves || nodes.back().inst->op->getBlock() != inst.op->getBlock() ||
                             !areAdjacent(nodes.back().inst->op, inst.op))) {
        fill(nodes, progress);
        nodes.clear();
      }
      Node node = dependences.add(inst);
      if (moves)
        nodes.push_back(node);
      else
        issue(progress, node);
    }
  fill(nodes, progress);
}

namespace {
struct FillHazards : impl::GcnFillHazardsBase<FillHazards> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(requireFlatCode(func, getArgument())))
      return signalPassFailure();
    HazardFiller(*target).run(func);
  }
};
} // namespace

} // namespace lathe::gcn
