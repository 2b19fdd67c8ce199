// Inserts the wait states that the hardware leaves to software.
//
// Needs:  stage `linear` or `final`, no regions, blocks in their final order.
// Leaves: stage `final`.
//
// The state is the few instructions that are still close enough, on some path, to start a hazard.

#include "dialects/gcn/Target.h"
#include "passes/gcn/AsmSummary.h"
#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/Hazards.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNPADHAZARDS
#include "passes/gcn/Passes.h.inc"

namespace {

/// These lie beyond the units of the other passes. Each hardware register is a unit.
constexpr Units kM0Units(Bank::m0, 0, 1);
constexpr unsigned kHardwareBank = Bank::m0 + 1;

/// The part that a form can play in hazards. The masks have a bit for each.
struct Roles {
  uint64_t asFirst = 0, asSecond = 0;
  /// The most wait states that any hazard needs after it.
  int reach = 0;
};

/// Inline assembly is a run of these with the same op, one for each form that it may hold.
struct Instruction {
  Operation *op;
  const mach::Form *form;
  Roles roles;
  UnitList sources, results;
  /// The fewest that it lasts.
  int waitStates;
  bool writesM0;

  bool isText() const { return isa<mach::InlineAsmOp>(op); }
  bool is(Opcode opcode) const {
    auto inst = dyn_cast<mach::InstOp>(op);
    return inst && inst.is(opcode);
  }
  bool writesPart() const;
  UnitList get(Touch touch) const;
};

struct State {
  struct Recent {
    const Instruction *inst;
    /// The fewest wait states since, on any path.
    int distance;
  };

  void advance(int waitStates) {
    for (Recent &entry : recent)
      entry.distance += waitStates;
    llvm::erase_if(recent, [](Recent entry) { return entry.distance >= entry.inst->roles.reach; });
  }

  /// Whether the last instruction may be of the class, which must start some hazard.
  bool endsWith(const InstClass &kind, const Instruction *except) const {
    return llvm::any_of(recent, [&](Recent entry) {
      return entry.distance == 0 && entry.inst != except && kind.contains(*entry.inst->form);
    });
  }

  bool merge(const State &other) {
    bool changed = false;
    for (Recent entry : other.recent) {
      auto *own = llvm::find_if(recent, [&](Recent x) { return x.inst == entry.inst; });
      if (own != recent.end() && own->distance <= entry.distance)
        continue;
      changed = true;
      if (own == recent.end())
        recent.push_back(entry);
      else
        *own = entry;
    }
    return changed;
  }

  SmallVector<Recent, 6> recent;
};

class HazardPadder {
public:
  HazardPadder(mach::FuncOp func, const Target &target)
      : target(target), builder(func, target),
        column(static_cast<unsigned>(getGeneration(target))) {}

  void run();

private:
  void refreshVccz();
  Roles getRoles(const mach::Form &form);
  void describe(Block &block);
  int getPadding(const State &state, const Instruction &second) const;
  int getPaddingToLeave(const State &state, const Instruction &jump) const;
  State pad(Block &block, State state, bool mayEdit);
  void breakClauses();
  void insertNops(int waitStates, Operation *before);

  const Target &target;
  mach::InstBuilder builder;
  unsigned column;
  DenseMap<const mach::Form *, Roles> roles;
  DenseMap<Block *, std::vector<Instruction>> code;
  /// Stands for the last thing that a callee does, which may be to write any VGPR.
  Instruction endOfCallee = {};
};

} // namespace

bool Instruction::writesPart() const {
  constexpr int kWholeRegister = 6;
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst)
    return form->hasTrait(Trait::partial_write);
  if (form->hasTrait(Trait::sdwa))
    return inst.getField(Field::dst_sel) != kWholeRegister;
  bool merges = form->hasTrait(Trait::partial_write) && form->results.front().tiedTo >= 0;
  // In packed instructions this bit is where the others choose the half of their result.
  return merges || (inst.getField(Field::op_sel_hi) & 1) != 0;
}

UnitList Instruction::get(Touch touch) const {
  UnitList list;
  if (isText() &&
      (touch == Touch::Factors || touch == Touch::Addend || touch == Touch::FirstSource ||
       touch == Touch::LaneSelect || touch == Touch::WideData)) {
    llvm::copy_if(sources, std::back_inserter(list), [&](Units units) {
      return touch != Touch::WideData || units.end - units.begin > 2;
    });
    return list;
  }
  switch (touch) {
  case Touch::PartialResult:
    if (!writesPart())
      return list;
    [[fallthrough]];
  case Touch::ScalarResults:
  case Touch::VectorResults:
    for (Units units : results)
      if ((units.getBank() == Bank::sgpr) == (touch == Touch::ScalarResults))
        list.push_back(units);
    return list;
  case Touch::SourcesAndResults:
    list = results;
    [[fallthrough]];
  case Touch::Sources:
    if (!form->hasTrait(Trait::salu) && !form->hasTrait(Trait::smem))
      list.push_back(kExecUnits);
    [[fallthrough]];
  case Touch::NamedSources:
    list.append(sources);
    return list;
  case Touch::Factors:
    list = sources;
    list.erase(&list[2]);
    return list;
  case Touch::Addend:
    return {sources[2]};
  case Touch::FirstSource:
    return {sources[0]};
  case Touch::LaneSelect:
    return {sources[1]};
  case Touch::WideData:
    for (auto [desc, units] : llvm::zip(form->operands, sources))
      if (desc.units > 2 && desc.name == "data")
        list.push_back(units);
    return list;
  case Touch::Vcc:
    return {kVccUnits};
  case Touch::Exec:
    return {kExecUnits};
  case Touch::M0:
  case Touch::M0Result:
    return touch == Touch::M0 || writesM0 ? UnitList{kM0Units} : list;
  case Touch::HardwareResult:
    if (!isText() && !form->results.empty())
      return list;
    [[fallthrough]];
  case Touch::HardwareRegister:
    if (isText() || !form->hasTrait(Trait::hardware_register))
      return {Units(kHardwareBank, 0, Units::kPerBank)};
    return {Units(kHardwareBank, cast<mach::InstOp>(op).getField(Field::id), 1)};
  }
  llvm_unreachable("unknown touch");
}

Roles HazardPadder::getRoles(const mach::Form &form) {
  auto [entry, isNew] = roles.try_emplace(&form);
  Roles &own = entry->second;
  for (auto [index, hazard] : llvm::enumerate(getHazards().take_front(isNew ? ~0U : 0))) {
    int waitStates = hazard.waitStates[column].after(form);
    if (waitStates > 0 && hazard.first.contains(form)) {
      own.asFirst |= uint64_t(1) << index;
      own.reach = std::max(own.reach, waitStates);
    }
    if (hazard.second.contains(form))
      own.asSecond |= uint64_t(1) << index;
  }
  return own;
}

void HazardPadder::describe(Block &block) {
  std::vector<Instruction> &list = code[&block];
  Type m0 = target.getType(Bank::m0, 1, 0);
  for (Operation &op : block) {
    auto add = [&](const mach::Form &form, int waitStates) {
      bool writesM0 = llvm::is_contained(op.getResultTypes(), m0);
      list.push_back({&op, &form, getRoles(form), getUnits(target, op.getOperandTypes()),
                      getUnits(target, op.getResultTypes()), waitStates, writesM0});
    };
    if (auto inst = dyn_cast<mach::InstOp>(op)) {
      if (const mach::Form &form = target.getForm(inst); form.bytes != 0)
        add(form, 1 + (inst.is(Opcode::s_nop) ? inst.getField(Field::count) : 0));
    } else if (auto assembly = dyn_cast<mach::InlineAsmOp>(op)) {
      AsmSummary summary(assembly, target);
      for (const mach::Form *form : summary.forms) {
        add(*form, summary.hasInstruction ? 1 : 0);
        if (summary.mayWriteExec)
          list.back().results.push_back(kExecUnits);
        list.back().writesM0 |= summary.mayWriteM0;
      }
    } else if (auto jump = dyn_cast<mach::BranchOp>(op);
               jump && jump.getDest() != block.getNextNode()) {
      add(*target.findForm(Opcode::s_nop), 1);
    }
  }
}

static bool isHazard(const Hazard &hazard, const Instruction &first, const Instruction &second) {
  UnitList before = first.get(hazard.firstTouch);
  if (before.empty())
    return false;
  UnitList after = second.get(hazard.secondTouch);
  if (!overlap(before, after))
    return false;
  if (first.isText() || second.isText())
    return true;
  // Each encoding, and each pair of formats, counts as an opcode.
  bool isSameOpcode = first.op->getName() == second.op->getName() &&
                      first.form->variant.split("constant").first.rtrim('_') ==
                          second.form->variant.split("constant").first.rtrim('_');
  switch (hazard.pairing) {
  case Pairing::Any:
    return true;
  case Pairing::OtherOpcode:
    return !isSameOpcode;
  case Pairing::Chained:
  case Pairing::NotChained:
    return (isSameOpcode && before == after) == (hazard.pairing == Pairing::Chained);
  }
  llvm_unreachable("unknown pairing");
}

int HazardPadder::getPadding(const State &state, const Instruction &second) const {
  int padding = 0;
  for (auto [first, distance] : state.recent) {
    for (uint64_t rest = first->roles.asFirst & second.roles.asSecond; rest != 0;
         rest &= rest - 1) {
      const Hazard &hazard = getHazards()[llvm::countr_zero(rest)];
      int missing = hazard.waitStates[column].after(*first->form) - distance;
      if (missing > padding && isHazard(hazard, *first, second) &&
          (hazard.between.anyOf == 0 || state.endsWith(hazard.between, first)))
        padding = missing;
    }
  }
  return padding;
}

/// For a call or a return, after which anything may run.
int HazardPadder::getPaddingToLeave(const State &state, const Instruction &jump) const {
  // A callee starts with a wait. A caller allows for the short hazards of a VGPR's last write.
  bool isCall = jump.is(Opcode::s_call);
  constexpr int kAllowedFor = 2;
  auto isSeen = [&](Units units) {
    return units.getBank() != Bank::sgpr || units.overlaps(kExecUnits) ||
           overlap(units, jump.sources) ||
           (!isCall && llvm::any_of(units.each(), [&](unsigned unit) {
             return target.isPreservedByCall(Bank::sgpr, unit);
           }));
  };
  int padding = 0;
  for (auto [first, distance] : state.recent) {
    for (uint64_t rest = first->roles.asFirst; rest != 0; rest &= rest - 1) {
      const Hazard &hazard = getHazards()[llvm::countr_zero(rest)];
      bool isOfAnyWrite = hazard.firstTouch == Touch::VectorResults &&
                          hazard.first.contains(*target.findForm(Opcode::v_mov_b32));
      int passed = isCall || isOfAnyWrite ? kAllowedFor : 1;
      int needed = hazard.waitStates[column].after(*first->form);
      if (needed > passed && llvm::any_of(first->get(hazard.firstTouch), isSeen))
        padding = std::max(padding, needed - distance - (isCall ? 2 : 1));
    }
  }
  return padding;
}

void HazardPadder::insertNops(int waitStates, Operation *before) {
  constexpr int kMaxPerNop = 16;
  builder.moveBefore(before);
  for (; waitStates > 0; waitStates -= kMaxPerNop)
    builder.inst(Opcode::s_nop, {}, {{Field::count, std::min(waitStates, kMaxPerNop) - 1}});
}

State HazardPadder::pad(Block &block, State state, bool mayEdit) {
  for (ArrayRef<Instruction> rest = code.find(&block)->second; !rest.empty();) {
    Operation *op = rest.front().op;
    auto forms = rest.take_while([&](const Instruction &inst) { return inst.op == op; });
    rest = rest.drop_front(forms.size());
    int padding = 0;
    for (const Instruction &inst : forms)
      padding = std::max(padding, getPadding(state, inst));
    bool isCall = forms.front().is(Opcode::s_call);
    if (isCall || forms.front().is(Opcode::s_return))
      padding = std::max(padding, getPaddingToLeave(state, forms.front()));
    if (mayEdit && padding > 0)
      insertNops(padding, op);
    state.advance(padding + forms.front().waitStates);
    for (const Instruction &inst : forms)
      if (inst.roles.reach > 0)
        state.recent.push_back({&inst, 0});
    if (isCall) {
      // The shortest callee is a wait and a return.
      state.advance(2);
      const mach::Form *move = target.findForm(Opcode::v_mov_b32);
      endOfCallee = {op, move, getRoles(*move), {}, {Units(Bank::vgpr, 0, kNumVgprs)}, 1, false};
      state.recent.push_back({&endOfCallee, 1});
    }
  }
  return state;
}

static bool followsNop(Operation *op) {
  auto previous = dyn_cast_or_null<mach::InstOp>(op->getPrevNode());
  return previous && previous.is(Opcode::s_nop);
}

/// After a page fault, a run of scalar, or of vector, memory instructions starts again. So none of
/// it may have overwritten what it reads, in registers or in memory.
void HazardPadder::breakClauses() {
  const uint64_t kinds = uint64_t(1) << static_cast<unsigned>(Trait::smem) |
                         uint64_t(1) << static_cast<unsigned>(Trait::vmem);
  uint64_t clauseKind = 0;
  uint64_t kindBeforeText = 0;
  Operation *text = nullptr;
  llvm::BitVector read(Units::kEnd), written(Units::kEnd);
  auto add = [&](const Instruction &inst) {
    for (Units units : inst.sources)
      read.set(units.begin, units.end);
    for (Units units : inst.results)
      written.set(units.begin, units.end);
  };
  for (Block &block : builder.getFunction().getBody()) {
    for (const Instruction &inst : code[&block]) {
      uint64_t kind = inst.form->traits & kinds;
      if (inst.isText()) {
        // What it reads and writes, and when, is not known, so it shares no clause.
        if (inst.op != text)
          kindBeforeText = std::exchange(clauseKind, 0);
        if ((kind & kindBeforeText) != 0 && !followsNop(inst.op))
          insertNops(1, inst.op);
        text = inst.op;
        clauseKind |= kind;
        read.set();
        written.set();
        continue;
      }
      bool continues = (kind & clauseKind) != 0 && !followsNop(inst.op);
      clauseKind = kind;
      if (continues) {
        bool storesAfterLoad = written.any() && inst.form->has(mach::Flag::MayStore);
        add(inst);
        if (!storesAfterLoad && !read.anyCommon(written))
          continue;
        insertNops(1, inst.op);
      }
      if (kind != 0) {
        read.reset();
        written.reset();
        add(inst);
      }
    }
  }
}

/// A branch on VCC tests a summary bit, which a write of half of VCC leaves stale.
void HazardPadder::refreshVccz() {
  for (Block &block : builder.getFunction().getBody()) {
    auto branch = dyn_cast<mach::InstOp>(block.back());
    if (!branch || (!branch.is(Opcode::s_cbranch_vccz) && !branch.is(Opcode::s_cbranch_vccnz)))
      continue;
    bool isFresh = false;
    for (Operation &op : block)
      if (!mach::isName(&op))
        for (Units units : getUnits(target, op.getResultTypes()))
          if (units.overlaps(kVccUnits))
            isFresh = units == kVccUnits && isa<mach::InstOp>(op) &&
                      !cast<mach::InstOp>(op).has(mach::Flag::MayLoad);
    if (isFresh)
      continue;
    builder.moveBefore(branch);
    Value vcc = branch->getOperand(0);
    builder.instWithTypes(Opcode::s_mov_b64, vcc.getType(), vcc);
  }
}

void HazardPadder::run() {
  refreshVccz();
  Region &body = builder.getFunction().getBody();
  for (Block &block : body)
    describe(block);
  rewriteForward<State>(body, [&](Block &block, const State &state, bool mayEdit) {
    return pad(block, state, mayEdit);
  });
  if (target.has(Feature::xnack))
    breakClauses();
}

namespace {
struct PadHazards : impl::GcnPadHazardsBase<PadHazards> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(requireFlatCode(func, getArgument())))
      return signalPassFailure();
    HazardPadder(func, *target).run();
    func.setStage(mach::Stage::Final);
  }
};
} // namespace

} // namespace lathe::gcn
