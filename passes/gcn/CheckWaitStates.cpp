// Finds the wait states that code lacks.
//
// A hazard may span a call or a return, so each function has a state at its entry and one at its
// exits, and the search over the module repeats until those no longer change.

#include "passes/gcn/Callee.h"
#include "passes/gcn/Findings.h"
#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/HazardModel.h"

#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {

struct State : HazardState {
  bool merge(const State &other) {
    bool changed = other.halfVccWrite && !halfVccWrite;
    halfVccWrite = changed ? other.halfVccWrite : halfVccWrite;
    return HazardState::merge(other) || changed;
  }

  /// The last write of VCC on some path, if it has left the summary bit stale.
  Operation *halfVccWrite = nullptr;
};

struct Function {
  Function(mach::FuncOp func, const Target &target)
      : func(func), model(target), replays(target.has(Feature::xnack)) {
    for (Block &block : func.getBody())
      code[&block] = model.describeWithoutMargins(block);
  }

  mach::FuncOp func;
  HazardModel model;
  bool replays;
  DenseMap<Block *, std::vector<Instruction>> code;
  HazardState entry, exit;
};

class WaitStateChecker {
public:
  WaitStateChecker(ArrayRef<mach::FuncOp> all, Findings &findings);
  void run();

private:
  State visit(Function &function, Block &block, State state, bool reports);
  HazardState call(Function &caller, mach::InstOp inst, const HazardState &state);
  void reportPadding(const HazardModel &model, HazardState state, const Instruction &second,
                     int padding, bool isCertain);
  void checkVccz(State &state, const Instruction &inst, bool reports);
  void checkClauses(Function &function);

  Findings &findings;
  std::deque<Function> functions;
  SmallVector<Function *> callable;
  bool hasChanged = false;
};

} // namespace

WaitStateChecker::WaitStateChecker(ArrayRef<mach::FuncOp> all, Findings &findings)
    : findings(findings) {
  for (mach::FuncOp func : all) {
    functions.emplace_back(func, *Target::require(func));
    if (isCallable(func))
      callable.push_back(&functions.back());
  }
}

/// The instruction of its block that has last written `source` before `reader`, if it wrote it all.
static mach::InstOp findWriter(Value source, Operation *reader) {
  const Target &target = *Target::require(reader);
  for (Operation *op = reader->getPrevNode(); op; op = op->getPrevNode())
    if (!mach::isName(op) &&
        overlap(Units(target, source.getType()), getUnits(target, op->getResultTypes())))
      return op->getResult(0).getType() == source.getType() ? dyn_cast<mach::InstOp>(op) : nullptr;
  return nullptr;
}

/// A call of an unknown address may reach any function, and one that leaves the module reaches
/// none.
HazardState WaitStateChecker::call(Function &caller, mach::InstOp inst, const HazardState &state) {
  mach::SymbolOp symbol = findCallee(inst, inst->getOperand(0), findWriter).symbol;
  HazardState after;
  for (Function *callee : callable) {
    if (symbol && callee->func.getSymName() != symbol.getSymbol())
      continue;
    hasChanged |= callee->entry.merge(state);
    HazardState exit = callee->exit;
    llvm::erase_if(exit.recent, [&](HazardState::Recent entry) {
      Operation *owner = entry.inst->op->getParentOp();
      return owner != callee->func && owner != caller.func;
    });
    after.merge(exit);
  }
  return after;
}

static std::string spellNops(int waitStates) {
  SmallVector<std::string> nops;
  for (; waitStates > 0; waitStates -= kMaxWaitStatesPerNop)
    nops.push_back("'s_nop " + std::to_string(std::min(waitStates, kMaxWaitStatesPerNop) - 1) +
                   "'");
  return llvm::join(nops, " and ");
}

void WaitStateChecker::reportPadding(const HazardModel &model, HazardState state,
                                     const Instruction &second, int padding, bool isCertain) {
  // The cause is the nearest instruction that, with those after it, needs all of the padding.
  llvm::sort(state.recent, [](auto a, auto b) { return a.distance < b.distance; });
  HazardState::Recent cause = state.recent.pop_back_val();
  while (model.getPadding(state, second) == padding)
    cause = state.recent.pop_back_val();
  StringRef first = "inline assembly";
  if (auto inst = dyn_cast<mach::InstOp>(cause.inst->op))
    first = inst.getRow().getMnemonic();
  Diagnostic &finding =
      findings.add(second.op, isCertain ? DiagnosticSeverity::Error : DiagnosticSeverity::Warning);
  finding << (isCertain ? "missing wait states: this needs " : "this may need wait states: ")
          << padding + cause.distance << " after " << first << ", and has " << cause.distance
          << (isCertain ? "; insert " : "; if so, insert ") << spellNops(padding);
  finding.attachNote(cause.inst->op->getLoc()) << "the hazard starts here";
}

/// A branch on VCC tests a summary bit, which a write of half of VCC leaves stale.
void WaitStateChecker::checkVccz(State &state, const Instruction &inst, bool reports) {
  if (state.halfVccWrite && (inst.is(Opcode::s_cbranch_vccz) || inst.is(Opcode::s_cbranch_vccnz))) {
    if (reports) {
      Diagnostic &finding = findings.add(inst.op, DiagnosticSeverity::Error);
      finding << "missing write of vcc: this branch tests a stale vccz; insert "
                 "'s_mov_b64 vcc, vcc'";
      finding.attachNote(state.halfVccWrite->getLoc()) << "half of vcc is written here";
    }
    state.halfVccWrite = nullptr;
  }
  for (Units units : inst.results)
    if (units.overlaps(kVccUnits))
      state.halfVccWrite = units == kVccUnits || inst.isText() ? nullptr : inst.op;
}

State WaitStateChecker::visit(Function &function, Block &block, State state, bool reports) {
  if (block.isEntryBlock())
    state.HazardState::merge(function.entry);
  const HazardModel &model = function.model;
  for (ArrayRef<Instruction> rest = function.code.find(&block)->second; !rest.empty();) {
    const Instruction &inst = rest.front();
    auto forms = rest.take_while([&](const Instruction &other) { return other.op == inst.op; });
    rest = rest.drop_front(forms.size());
    // Text stands for the worst that it may be, so its hazards are not certain.
    if (!inst.isText() && model.getPadding(state, inst) > 0) {
      HazardState known = state;
      llvm::erase_if(known.recent, [](HazardState::Recent entry) { return entry.inst->isText(); });
      int padding = model.getPadding(known, inst);
      if (reports && padding > 0)
        reportPadding(model, known, inst, padding, /*isCertain=*/true);
      state.advance(padding);
    }
    if (reports) {
      const Instruction *worst = llvm::max_element(forms, [&](const auto &a, const auto &b) {
        return model.getPadding(state, a) < model.getPadding(state, b);
      });
      if (int padding = model.getPadding(state, *worst); padding > 0)
        reportPadding(model, state, *worst, padding, /*isCertain=*/false);
    }
    checkVccz(state, inst, reports);

    state.advance(inst.waitStates);
    auto op = dyn_cast<mach::InstOp>(inst.op);
    if (op && isCall(op))
      state = {call(function, op, state)};
    else if (inst.is(Opcode::s_return))
      hasChanged |= function.exit.merge(state);
    else if (inst.is(Opcode::s_end_wave))
      state = {};
    else
      for (const Instruction &form : forms)
        if (form.roles.reach > 0)
          state.recent.push_back({&form, 0});
  }
  return state;
}

/// The nearest instruction from which the run has a load or a scalar atomic, and may not go on to
/// `inst`.
static const Instruction *findConflict(ArrayRef<const Instruction *> run, const Instruction &inst) {
  // LLVM looks no further back, and its code runs.
  constexpr size_t kLookBack = 5;
  Clause clause;
  bool isAtRisk = Clause::standsAlone(*inst.form);
  for (const Instruction *earlier : llvm::reverse(run.take_back(kLookBack))) {
    clause.add(*earlier);
    isAtRisk |= !earlier->results.empty() || Clause::standsAlone(*earlier->form);
    if (isAtRisk && clause.mustEndBefore(inst))
      return earlier;
  }
  return nullptr;
}

void WaitStateChecker::checkClauses(Function &function) {
  SmallVector<const Instruction *> run;
  for (Block &block : function.func.getBody()) {
    for (const Instruction &inst : function.code.find(&block)->second) {
      uint64_t kind = inst.isText() ? 0 : Clause::getKind(*inst.form);
      if (!run.empty() && kind != Clause::getKind(*run.back()->form))
        run.clear();
      if (const Instruction *start = findConflict(run, inst)) {
        Diagnostic &finding = findings.add(inst.op, DiagnosticSeverity::Error);
        finding << "missing wait state: after a page fault, this run of memory instructions "
                   "cannot be replayed; insert 's_nop 0'";
        finding.attachNote(start->op->getLoc()) << "the run includes this one";
        run.clear();
      }
      if (kind != 0)
        run.push_back(&inst);
    }
  }
}

void WaitStateChecker::run() {
  auto search = [&](bool reports) {
    hasChanged = false;
    for (Function &function : functions)
      inspectForward<State>(function.func.getBody(),
                            [&](Block &block, const State &state, bool isSettled) {
                              return visit(function, block, state, reports && isSettled);
                            });
  };
  do
    search(/*reports=*/false);
  while (hasChanged);
  search(/*reports=*/true);
  for (Function &function : functions)
    if (function.replays)
      checkClauses(function);
}

void gcn::checkWaitStates(ArrayRef<mach::FuncOp> functions, Findings &findings) {
  WaitStateChecker(functions, findings).run();
}
