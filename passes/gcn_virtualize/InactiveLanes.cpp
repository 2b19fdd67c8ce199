// A vector write leaves the inactive lanes of its register as they were; in SSA form they
// are undefined. This finds the writes for which that makes a difference.
//
// It knows no idiom of control flow. From the stretch of a write it follows which masks are sure to
// lie inside that stretch's EXEC, through the logical instructions. A read is harmless where EXEC
// is one of them.

#include "passes/gcn_virtualize/InactiveLanes.h"

#include "dialects/gcn/Moves.h"
#include "dialects/gcn/Target.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using mach::Stretch;
using mach::Variable;

namespace {

/// The masks that have no lane beyond a given one. The halves of a mask may be different variables,
/// so each is noted alone: its unit, and which half it is.
struct Inside {
  bool exec = true;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>, 8> halves;

  /// Returns whether anything was lost.
  bool intersect(const Inside &other) {
    size_t before = halves.size() + (exec ? 1 : 0);
    exec &= other.exec;
    llvm::set_intersect(halves, other.halves);
    return halves.size() + (exec ? 1 : 0) != before;
  }
};

class LaneAnalysis {
public:
  LaneAnalysis(ArrayRef<Stretch> stretches, const mach::TargetInfo &target);
  std::vector<SmallVector<Variable, 0>> run();

private:
  bool isInside(Value mask, unsigned unit, unsigned half, const Inside &entry,
                unsigned depth = 0) const;
  Inside step(unsigned stretch, const Inside &entry) const;
  /// The stretches that may start with a lane on that was off when `origin` last ran.
  const llvm::BitVector &getWider(unsigned origin);
  bool isReadWider(unsigned origin, Variable variable);
  llvm::BitVector findPartial() const;

  ArrayRef<Stretch> stretches;
  const mach::TargetInfo &target;
  std::vector<SmallVector<unsigned, 2>> successors;
  llvm::DenseMap<Value, Variable> standIns;
  std::vector<llvm::BitVector> wider;
  llvm::DenseSet<std::pair<unsigned, Variable>> kept;
};

} // namespace

LaneAnalysis::LaneAnalysis(ArrayRef<Stretch> stretches, const mach::TargetInfo &target)
    : stretches(stretches), target(target), successors(stretches.size()), wider(stretches.size()) {
  for (auto [index, stretch] : llvm::enumerate(stretches)) {
    for (const Stretch::Edge &edge : stretch.predecessors)
      successors[edge.from].push_back(index);
    for (auto [variable, standIn] : stretch.incoming)
      standIns[standIn] = variable;
  }
}

/// Whether one unit of `mask`, taken as a half of a mask, is inside.
bool LaneAnalysis::isInside(Value mask, unsigned unit, unsigned half, const Inside &entry,
                            unsigned depth) const {
  constexpr unsigned kMaxDepth = 8;
  if (auto standIn = standIns.find(mask); standIn != standIns.end())
    return entry.halves.contains({standIn->second + unit, half});
  if (auto name = mask.getDefiningOp<mach::PhysRegOp>())
    return entry.exec && name.getType().getFirst() + unit == kExec + half;
  if (auto view = mask.getDefiningOp<mach::ExtractOp>())
    return isInside(view.getSource(), view.getOffset() + unit, half, entry, depth);
  if (auto tuple = mask.getDefiningOp<mach::PackOp>())
    for (Value part : tuple.getParts()) {
      if (unit < mach::getRegType(part).getUnits())
        return isInside(part, unit, half, entry, depth);
      unit -= mach::getRegType(part).getUnits();
    }
  auto inst = mask.getDefiningOp<mach::InstOp>();
  if (!inst || depth == kMaxDepth)
    return mach::matchImm(mask) == 0;
  StringRef name = inst.getRow().getMnemonic();
  unsigned result = cast<OpResult>(mask).getResultNumber();
  if (result >= inst.getForm().results.size())
    return false;
  if (name.starts_with("v_cmp") || (name.contains("saveexec") && result == 0))
    return entry.exec && unit == half;
  auto inside = [&](unsigned index) {
    return isInside(inst->getOperand(index), unit, half, entry, depth + 1);
  };
  switch (*inst.getOpcode<Opcode>()) {
  case Opcode::s_mov_b32:
  case Opcode::s_mov_b64:
    return !inst.getSources().empty() && inside(0);
  case Opcode::s_andn2_b64:
  case Opcode::s_andn2_saveexec_b64:
    return inside(0);
  case Opcode::s_and_b64:
  case Opcode::s_and_saveexec_b64:
    return inside(0) || inside(1);
  case Opcode::s_or_b64:
  case Opcode::s_or_saveexec_b64:
  case Opcode::s_xor_b64:
  case Opcode::s_xor_saveexec_b64:
  case Opcode::s_cselect_b64:
    return inside(0) && inside(1);
  default:
    return false;
  }
}

Inside LaneAnalysis::step(unsigned stretch, const Inside &entry) const {
  Inside exit = entry;
  for (auto [variable, value] : stretches[stretch].written) {
    if (target.getBank(value) != Bank::sgpr)
      continue;
    for (unsigned unit : llvm::seq(mach::getRegType(value).getUnits()))
      for (unsigned half : llvm::seq(kMaskUnits)) {
        if (isInside(value, unit, half, entry))
          exit.halves.insert({variable + unit, half});
        else
          exit.halves.erase({variable + unit, half});
      }
  }
  if (Operation *write = stretches[stretch].maskWrite)
    exit.exec = llvm::all_of(write->getResults(), [&](Value result) {
      mach::RegType type = mach::getRegType(result);
      return !target.isReserved(type) ||
             (type.getUnits() == kMaskUnits && isInside(result, 0, 0, entry) &&
              isInside(result, 1, 1, entry));
    });
  return exit;
}

const llvm::BitVector &LaneAnalysis::getWider(unsigned origin) {
  llvm::BitVector &result = wider[origin];
  if (!result.empty())
    return result;
  result.resize(stretches.size());
  std::vector<std::optional<Inside>> entries(stretches.size());
  SmallVector<unsigned> pending = {origin};
  while (!pending.empty()) {
    unsigned at = pending.pop_back_val();
    Inside exit = step(at, at == origin ? Inside() : *entries[at]);
    for (unsigned next : successors[at]) {
      std::optional<Inside> &entry = entries[next];
      bool changed = !entry || entry->intersect(exit);
      if (!entry)
        entry = exit;
      result[next] = !entry->exec;
      if (changed && next != origin)
        pending.push_back(next);
    }
  }
  return result;
}

bool LaneAnalysis::isReadWider(unsigned origin, Variable variable) {
  llvm::DenseSet<std::pair<unsigned, Variable>> seen;
  SmallVector<std::pair<unsigned, Variable>> pending;
  auto follow = [&](unsigned from, Variable holder) {
    for (unsigned next : successors[from])
      if (seen.insert({next, holder}).second)
        pending.emplace_back(next, holder);
  };
  follow(origin, variable);
  while (!pending.empty()) {
    auto [at, holder] = pending.pop_back_val();
    const Stretch &stretch = stretches[at];
    for (auto [from, to] : stretch.aliases)
      if (from == holder)
        follow(at, to);
    if (stretch.aliases.empty() && stretch.incoming.contains(holder) &&
        (llvm::is_contained(stretch.readWhole, holder) || getWider(origin)[at]))
      return true;
    if (!stretch.written.contains(holder) || kept.contains({at, holder}))
      follow(at, holder);
  }
  return false;
}

/// The stretches that may run after a write of EXEC.
llvm::BitVector LaneAnalysis::findPartial() const {
  llvm::BitVector partial(stretches.size());
  SmallVector<unsigned> pending;
  for (auto [index, stretch] : llvm::enumerate(stretches))
    if (stretch.maskWrite)
      pending.push_back(index);
  while (!pending.empty())
    for (unsigned next : successors[pending.pop_back_val()])
      if (!partial[next]) {
        partial.set(next);
        pending.push_back(next);
      }
  return partial;
}

std::vector<SmallVector<Variable, 0>> LaneAnalysis::run() {
  llvm::DenseSet<Variable> shared(llvm::from_range, llvm::make_second_range(standIns));
  SmallVector<std::pair<unsigned, Variable>> candidates;
  llvm::BitVector partial = findPartial();
  for (unsigned index : partial.set_bits())
    for (auto [variable, value] : stretches[index].written)
      if (target.getBanks()[target.getBank(value)].kind == mach::BankInfo::Kind::PerLane &&
          shared.contains(variable) && !stretches[index].maskWrite &&
          !llvm::is_contained(stretches[index].writtenWhole, variable))
        candidates.emplace_back(index, variable);

  // A write that keeps lanes lets earlier ones reach further, so later writes go first.
  std::reverse(candidates.begin(), candidates.end());
  std::vector<SmallVector<Variable, 0>> result(stretches.size());
  for (size_t before = 0; before != candidates.size();) {
    before = candidates.size();
    llvm::erase_if(candidates, [&](std::pair<unsigned, Variable> write) {
      if (!isReadWider(write.first, write.second))
        return false;
      kept.insert(write);
      result[write.first].push_back(write.second);
      return true;
    });
  }
  return result;
}

namespace {
struct ExecModel final : mach::LaneModel {
  bool writesMask(Operation *op, const mach::TargetInfo &target) const override {
    return (target.getStateWrites(op) & kExecState) != 0;
  }

  bool readsInactiveLanes(Operation *op) const override {
    auto inst = dyn_cast<mach::InstOp>(op);
    return inst ? inst.getForm().hasTrait(Trait::lane_select) ||
                      inst.getForm().hasTrait(Trait::lane_swap)
                : isa<mach::InlineAsmOp>(op);
  }

  std::vector<SmallVector<Variable, 0>>
  findKeptVariables(ArrayRef<Stretch> stretches, const mach::TargetInfo &target) const override {
    return LaneAnalysis(stretches, target).run();
  }

  Value buildMerge(mach::InstBuilder &builder, Value active, Value inactive) const override {
    if (builder.getTarget().getBank(inactive) != Bank::agpr)
      return builder.value({Opcode::v_mov_b32, Variant::merge},
                           {getUnit(builder, active, 0), inactive});
    active = builder.value(Opcode::v_accvgpr_read_b32, active);
    return builder.value({Opcode::v_accvgpr_write_b32, Variant::merge}, {active, inactive});
  }
};
} // namespace

const mach::LaneModel &gcn::getLaneModel() {
  static const ExecModel kModel;
  return kModel;
}
