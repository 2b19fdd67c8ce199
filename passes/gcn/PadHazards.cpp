// Inserts the wait states that the hardware leaves to software.
//
// Needs:  stage `linear` or `final`, no regions, blocks in their final order.
// Leaves: stage `final`.
//
// The state is the few instructions that are still close enough, on some path, to start a hazard.

#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/HazardModel.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNPADHAZARDS
#include "passes/gcn/Passes.h.inc"

namespace {

class HazardPadder : HazardModel {
public:
  HazardPadder(mach::FuncOp func, const Target &target)
      : HazardModel(target), builder(func, target) {}

  void run();

private:
  void refreshVccz();
  int getPaddingToLeave(const HazardState &state, const Instruction &jump) const;
  HazardState pad(Block &block, HazardState state, bool mayEdit);
  void breakClauses();
  void insertNops(int waitStates, Operation *before);

  mach::InstBuilder builder;
  DenseMap<Block *, std::vector<Instruction>> code;
  /// Stands for the last thing that a callee does, which may be to write any VGPR.
  Instruction endOfCallee = {};
};

} // namespace

/// For a call or a return, after which anything may run.
int HazardPadder::getPaddingToLeave(const HazardState &state, const Instruction &jump) const {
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
  builder.moveBefore(before);
  for (; waitStates > 0; waitStates -= kMaxWaitStatesPerNop)
    builder.inst(Opcode::s_nop, {},
                 {{Field::count, std::min(waitStates, kMaxWaitStatesPerNop) - 1}});
}

HazardState HazardPadder::pad(Block &block, HazardState state, bool mayEdit) {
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

void HazardPadder::breakClauses() {
  Clause clause;
  uint64_t kindBeforeText = 0;
  Operation *text = nullptr;
  for (Block &block : builder.getFunction().getBody()) {
    for (const Instruction &inst : code[&block]) {
      if (inst.isText()) {
        // What it reads and writes, and when, is not known, so it shares no clause.
        if (inst.op != text)
          kindBeforeText = std::exchange(clause.kind, 0);
        if ((Clause::getKind(*inst.form) & kindBeforeText) != 0 && !followsNop(inst.op))
          insertNops(1, inst.op);
        text = inst.op;
        clause.addUnknown(*inst.form);
        continue;
      }
      if (clause.mustEndBefore(inst) && !followsNop(inst.op))
        insertNops(1, inst.op);
      if (followsNop(inst.op))
        clause.end();
      clause.add(inst);
    }
  }
}

/// A branch on VCC tests a summary bit, which a write of half of VCC leaves stale. So llc has it;
/// by the guides (3.9), every write renews the bit.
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
    code[&block] = describe(block);
  rewriteForward<HazardState>(body, [&](Block &block, const HazardState &state, bool mayEdit) {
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
