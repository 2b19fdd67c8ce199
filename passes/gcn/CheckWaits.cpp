// Finds the waits that code lacks, and those that are stronger than needed.
//
// The first is a forward search, as in gcn-insert-waits. For the second, each load that a wait
// covers is followed as if the wait had let it pass. Waits are weakened one after another, and each
// hands its loads on to the next, so all of the advice can be taken together.

#include "passes/gcn/Findings.h"
#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/WaitModel.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

using Load = Scoreboard::Load;

/// Stores that other waves expect to see after a barrier: surely to LDS, and perhaps.
constexpr Units kLdsStores(kMemoryBank, 1, 1), kFlatStores(kMemoryBank, 2, 1);
/// A fence leaves only a wait behind, so these stand for the accesses that it may have to order.
constexpr Units kAccesses(kMemoryBank, 3, 1), kStores(kMemoryBank, 4, 1),
    kSynchronizing(kMemoryBank, 5, 1);
constexpr Units kAllMemory(kLdsBank, 0, 2 * Units::kPerBank);

namespace {

/// How surely an instruction has to wait for a load. `Ordering` is no more than a reason to keep a
/// wait that is there.
enum class Need : uint8_t { None, Ordering, Possible, Certain };

/// What an instruction means for the counters.
struct Step {
  Operation *op = nullptr;
  UnitList read, written, unnamed, ordered;
  /// Only for `s_waitcnt`: its counts, less what has proved needless, and the state before it.
  std::optional<Wait> wait;
  std::unique_ptr<WaitState> before;
  /// By counter, whether it is one of the operations that complete in order.
  std::array<bool, kNumCounters> isInOrder = {};
  /// Whether the waits next to it get no advice: they may be fences, or are too weak.
  bool keepsWaits = false;
  /// Whether nothing is outstanding after it.
  bool endsAll = false;
};

/// What a kernel may have put in LDS so far. Until `Data`, a read can only be meant for a load
/// that is still outstanding.
enum class LdsHolds : uint8_t { Nothing, OneLoad, Loads, Data };

struct State : WaitState {
  bool merge(const State &other) {
    bool changed = other.lds > lds;
    lds = std::max(lds, other.lds);
    for (Operation *State::*cause : {&State::scalarStore, &State::crossing, &State::unshared}) {
      changed |= !(this->*cause) && other.*cause;
      this->*cause = this->*cause ? this->*cause : other.*cause;
    }
    return WaitState::merge(other) || changed;
  }

  LdsHolds lds = LdsHolds::Nothing;
  /// One that may still be in the scalar cache.
  Operation *scalarStore = nullptr;
  /// A load to LDS that was outstanding at the last barrier, before and after the wait for it.
  Operation *crossing = nullptr, *unshared = nullptr;
};

class WaitChecker : WaitModel {
public:
  WaitChecker(mach::FuncOp func, const Target &target, Findings &findings)
      : WaitModel(target), func(func), findings(findings) {}

  void run();

private:
  /// A wait that a load reaches, and the load as it is there.
  using Arrival = std::pair<Step *, Load>;

  Step describe(Operation *op) const;
  State getEntryState();
  State visit(Block &block, State state, bool reports);
  void advance(State &state, const Step &step) const;
  bool isEverAwaited(Operation *op) const;
  Need getNeed(const Step &step, unsigned counter, const Load &load, LdsHolds lds) const;
  void requireWait(State &state, Step &step, Need need, bool reports);
  void checkSharing(const State &state, const Step &step);
  std::string explain(const Step &step, const Load &load, Need need) const;
  bool mayPass(Step &wait, unsigned counter, Load load, SmallVectorImpl<Arrival> &arrivals);
  void weaken(Step &wait, unsigned counter);
  void advise(MutableArrayRef<Step> steps);

  mach::FuncOp func;
  Findings &findings;
  DenseMap<Block *, std::vector<Step>> code;
  /// The loads that have had their warning.
  DenseSet<Operation *> doubted;
};

} // namespace

static bool isAccess(const mach::Form &form) {
  return countsOn(form, kVector) || countsOn(form, kScalarAndLds);
}

/// Whether it may be part of a protocol with other waves.
static bool synchronizes(mach::InstOp inst) {
  const mach::Form &form = inst.getForm();
  return form.hasTrait(Trait::barrier) || form.hasTrait(Trait::atomic) ||
         form.hasTrait(Trait::cache_control) || form.hasTrait(Trait::gds) ||
         inst.getAccess() == mach::Access::Volatile ||
         (isAccess(form) && (form.has(mach::Flag::HasSideEffects) || hasCacheBits(inst)));
}

static bool endsWave(mach::InstOp inst) {
  return inst.is(Opcode::s_endpgm) || inst.is(Opcode::s_end_wave);
}

Step WaitChecker::describe(Operation *op) const {
  Step step;
  step.op = op;
  auto inst = dyn_cast<mach::InstOp>(op);
  if (inst && inst.is(Opcode::s_waitcnt)) {
    step.wait = getCounts(inst);
    return step;
  }
  step.read = getUnits(target, op->getOperandTypes());
  step.written = getUnits(target, op->getResultTypes());
  if (!inst) {
    AsmSummary summary(cast<mach::InlineAsmOp>(op), target);
    addUnnamedUses(op, summary.forms, step.unnamed);
    step.keepsWaits = true;
    step.ordered = {kAllRegisters, kAllMemory};
    for (unsigned counter : {kVector, kScalarAndLds})
      step.isInOrder[counter] =
          summary.isOneInstruction && llvm::all_of(summary.forms, [&](const mach::Form *form) {
            return countsOn(*form, counter) && getOrder(*form) == Order::Kept &&
                   !form->hasTrait(Trait::cache_control);
          });
    return step;
  }

  const mach::Form &form = inst.getForm();
  addUnnamedUses(op, &form, step.unnamed);
  step.keepsWaits = synchronizes(inst);
  step.endsAll = isCall(inst) || endsWave(inst);
  if (!form.hasTrait(Trait::cache_control) || inst.is(Opcode::buffer_wbl2))
    for (unsigned counter : {kVector, kScalarAndLds})
      step.isInOrder[counter] = countsOn(form, counter) && getOrder(form) == Order::Kept;
  step.ordered = {kSynchronizing};
  if (isAccess(form))
    step.ordered.push_back(kStores);
  if (synchronizes(inst))
    step.ordered.push_back(kAllMemory);

  if (isCall(inst)) {
    // The callee waits for its own arguments.
    step.read.truncate(inst.getSources().size());
    step.written.pop_back_n(inst.getImplicitDefs().size());
  } else if (form.hasTrait(Trait::barrier) || inst.is(Opcode::s_return)) {
    step.read.push_back(kLdsStores);
    step.unnamed.push_back(kFlatStores);
  }
  if (inst.is(Opcode::s_return)) {
    step.read.push_back(kAllRegisters);
    step.unnamed.push_back(kAllOfLds);
  }
  if (form.has(mach::Flag::IsExit) && !endsWave(inst)) {
    step.keepsWaits = true;
    step.ordered = {kAllRegisters, kAllMemory};
  }
  return step;
}

static bool fillsLds(const Load &load) { return load.units.getBank() == kLdsBank; }

static bool readsLds(mach::InstOp inst) {
  return inst.getForm().hasTrait(Trait::ds) && !inst.has(mach::Flag::MayStore);
}

/// Whether some path from `op` waits on vmcnt. If none does, no correct read can see its data.
bool WaitChecker::isEverAwaited(Operation *op) const {
  auto waits = [&](const Step &step) {
    auto inst = dyn_cast<mach::InstOp>(step.op);
    return step.wait ? (*step.wait)[kVector] != kNoWait
                     : !inst || isCall(inst) || inst.is(Opcode::s_setpc_b64);
  };
  Block *home = op->getBlock();
  ArrayRef<Step> steps = code.find(home)->second;
  if (llvm::any_of(steps.drop_until([&](const Step &step) { return step.op == op; }), waits))
    return true;
  llvm::SetVector<Block *> later(llvm::from_range, home->getSuccessors());
  for (size_t index = 0; index < later.size(); ++index) {
    if (llvm::any_of(code.find(later[index])->second, waits))
      return true;
    later.insert_range(later[index]->getSuccessors());
  }
  return false;
}

Need WaitChecker::getNeed(const Step &step, unsigned counter, const Load &load,
                          LdsHolds lds) const {
  // What text does with its registers is not known.
  auto inst = dyn_cast<mach::InstOp>(step.op);
  bool isKnown = inst && !isa<mach::InlineAsmOp>(load.origin);
  bool mayOverwrite = counter == kVector && load.isOrdered && step.isInOrder[kVector];
  if (overlap(load.units, step.read) || (!mayOverwrite && overlap(load.units, step.written)))
    return isKnown ? Need::Certain : Need::Possible;
  if (!overlap(load.units, step.unnamed))
    return overlap(load.units, step.ordered) ? Need::Ordering : Need::None;
  if (load.units == kScalarReads)
    return Need::Ordering;
  if (!isKnown || !fillsLds(load))
    return Need::Possible;
  bool isSameObject = !(load.units == kAllOfLds) && llvm::is_contained(step.unnamed, load.units);
  return isSameObject || (readsLds(inst) && (lds != LdsHolds::Data || !isEverAwaited(load.origin)))
             ? Need::Certain
             : Need::Possible;
}

static std::string spell(Wait wait, StringRef expcnt = "") {
  auto spellCount = [&](StringRef name, unsigned count) {
    return count == kNoWait ? "" : (" " + name + "(" + Twine(count) + ")").str();
  };
  return "'s_waitcnt" + spellCount("vmcnt", wait[kVector]) + expcnt.str() +
         spellCount("lgkmcnt", wait[kScalarAndLds]) + "'";
}

static void retire(State &state, Wait wait) {
  for (auto [board, count] : llvm::zip(state.boards, wait))
    board.retire(count);
  if (state.crossing && llvm::none_of(state.boards[kVector].loads, [&](const Load &load) {
        return load.origin == state.crossing;
      }))
    state.unshared = std::exchange(state.crossing, nullptr);
  if (wait[kVector] == kNoWait || state.lds == LdsHolds::Nothing)
    return;
  if (state.lds == LdsHolds::Loads || llvm::none_of(state.boards[kVector].loads, fillsLds))
    state.lds = LdsHolds::Data;
}

std::string WaitChecker::explain(const Step &step, const Load &load, Need need) const {
  std::string is = need == Need::Certain ? " is " : " may be ";
  if (load.origin == func)
    return "a function must first wait for its caller's loads";
  if (load.units.getBank() == kMemoryBank)
    return "a store to LDS" + is + "outstanding, which other waves would not see";
  if (fillsLds(load))
    return "LDS" + is + "used before its load has completed";
  std::string name =
      target.getRegisterName(target.getType(load.units.getBank(), load.units.end - load.units.begin,
                                            static_cast<int>(load.units.begin % Units::kPerBank)));
  if (auto inst = dyn_cast<mach::InstOp>(step.op); inst && inst.is(Opcode::s_return))
    return "the function returns before the load of " + name + " has completed";
  bool isWritten = !overlap(load.units, step.read) && overlap(load.units, step.written);
  return name + is + (isWritten ? "overwritten" : "read") + " before its load has completed";
}

/// Reports the loads that the step needs this surely, and takes a certain need to be met.
void WaitChecker::requireWait(State &state, Step &step, Need need, bool reports) {
  Wait wait = {kNoWait, kNoWait};
  std::array<const Load *, kNumCounters> causes = {};
  for (auto [counter, board] : llvm::enumerate(state.boards))
    for (const Load &load : board.loads)
      if (load.age < wait[counter] && getNeed(step, counter, load, state.lds) == need) {
        wait[counter] = clamp(load.age, counter);
        causes[counter] = &load;
      }
  const Load *first = causes[0] ? causes[0] : causes[1];
  if (!first)
    return;
  bool isCertain = need == Need::Certain;
  if (reports && (isCertain || doubted.insert(first->origin).second)) {
    Diagnostic &finding =
        findings.add(step.op, isCertain ? DiagnosticSeverity::Error : DiagnosticSeverity::Warning);
    finding << (isCertain ? "missing wait: " : "") << explain(step, *first, need)
            << (isCertain ? "; insert " : "; if so, insert ") << spell(wait);
    for (const Load *cause : causes)
      if (cause && cause->origin != func && (cause == first || cause->origin != first->origin))
        finding.attachNote(cause->origin->getLoc())
            << (cause->units.getBank() == kMemoryBank ? "the store" : "the load") << " is here";
  }
  step.keepsWaits |= reports && isCertain;
  if (isCertain)
    retire(state, wait);
}

/// A wait tells only its own wave that the data has come.
void WaitChecker::checkSharing(const State &state, const Step &step) {
  auto inst = dyn_cast<mach::InstOp>(step.op);
  if (!state.unshared || !inst || !readsLds(inst) || !doubted.insert(state.unshared).second)
    return;
  Diagnostic &finding = findings.add(inst, DiagnosticSeverity::Warning);
  finding << "this may read what another wave loads to LDS and waits for only after the barrier; "
             "if so, insert 's_waitcnt vmcnt(0)' before the barrier";
  finding.attachNote(state.unshared->getLoc()) << "the load is here";
}

void WaitChecker::advance(State &state, const Step &step) const {
  auto inst = dyn_cast<mach::InstOp>(step.op);
  if (!inst) {
    auto text = cast<mach::InlineAsmOp>(step.op);
    issue(state, text, AsmSummary(text, target));
    for (Scoreboard &board : state.boards)
      if (board.isBusy)
        board.expect(kSynchronizing, Order::Kept, text);
    state.lds = LdsHolds::Data;
    state.scalarStore = nullptr;
    return;
  }
  if (step.endsAll) {
    state = State();
    state.lds = isCall(inst) ? LdsHolds::Data : LdsHolds::Nothing;
    return;
  }

  const mach::Form &form = inst.getForm();
  if (form.hasTrait(Trait::barrier)) {
    const Load *load = llvm::find_if(state.boards[kVector].loads, fillsLds);
    state.crossing = load == state.boards[kVector].loads.end() ? nullptr : load->origin;
    state.unshared = nullptr;
  }
  issue(state, inst);
  if (inst.is(Opcode::buffer_wbl2))
    state.boards[kVector].count(Order::Kept, limits[kVector]);
  bool stores = form.has(mach::Flag::MayStore);
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    if (!countsOn(form, counter) ||
        (form.hasTrait(Trait::cache_control) && !step.isInOrder[counter]))
      continue;
    Units kind = stores && !form.hasTrait(Trait::lds_dma) ? kStores : kAccesses;
    board.expect(synchronizes(inst) ? kSynchronizing : kind, getOrder(form), inst);
  }
  if (stores && (form.hasTrait(Trait::ds) || form.hasTrait(Trait::flat))) {
    state.boards[kScalarAndLds].expect(form.hasTrait(Trait::ds) ? kLdsStores : kFlatStores,
                                       getOrder(form), inst);
    state.lds = LdsHolds::Data;
  } else if (form.hasTrait(Trait::lds_dma) && state.lds < LdsHolds::Loads) {
    state.lds = state.lds == LdsHolds::Nothing ? LdsHolds::OneLoad : LdsHolds::Loads;
  } else if (stores && form.hasTrait(Trait::smem)) {
    state.scalarStore = inst;
  } else if (inst.is(Opcode::s_dcache_wb) || inst.is(Opcode::s_dcache_wb_vol)) {
    state.scalarStore = nullptr;
  }
}

/// A caller need not have waited for anything.
State WaitChecker::getEntryState() {
  State state;
  if (!isCallable(func))
    return state;
  state.lds = LdsHolds::Data;
  for (Scoreboard &board : state.boards)
    for (Units units : {kAllRegisters, kSynchronizing})
      board.expect(units, Order::Lost, func);
  return state;
}

State WaitChecker::visit(Block &block, State state, bool reports) {
  if (block.isEntryBlock())
    state = getEntryState();
  for (Step &step : code.find(&block)->second) {
    if (step.wait) {
      if (reports)
        step.before = std::make_unique<WaitState>(state);
      retire(state, *step.wait);
      continue;
    }
    requireWait(state, step, Need::Certain, reports);
    if (reports) {
      requireWait(state, step, Need::Possible, reports);
      checkSharing(state, step);
    }
    if (auto inst = dyn_cast<mach::InstOp>(step.op);
        reports && state.scalarStore && inst && endsWave(inst)) {
      Diagnostic &finding = findings.add(inst, DiagnosticSeverity::Error);
      finding << "missing write-back: the wave ends with a store in the scalar cache; insert "
                 "'s_dcache_wb'";
      finding.attachNote(state.scalarStore->getLoc()) << "the store is here";
    }
    advance(state, step);
  }
  return state;
}

/// Whether nothing would need the load before a later wait has covered it.
bool WaitChecker::mayPass(Step &wait, unsigned counter, Load load,
                          SmallVectorImpl<Arrival> &arrivals) {
  struct Path {
    Block *block;
    size_t start;
    uint16_t age;
  };
  Block *home = wait.op->getBlock();
  SmallVector<Path> paths = {{home, size_t(&wait - code.find(home)->second.data()) + 1, load.age}};
  DenseMap<Block *, uint16_t> youngest;
  while (!paths.empty()) {
    Path path = paths.pop_back_val();
    load.age = path.age;
    bool isOver = false;
    for (Step &step : llvm::drop_begin(code.find(path.block)->second, path.start)) {
      if (!step.wait) {
        if (getNeed(step, counter, load, LdsHolds::Data) != Need::None)
          return false;
        if (load.isOrdered && step.isInOrder[counter] && load.age < limits[counter])
          ++load.age;
        isOver = step.endsAll;
      } else if (unsigned count = (*step.wait)[counter]; &step != &wait && count != kNoWait) {
        // A partial wait must not come to depend on how a counter behaves out of order.
        if (!load.isOrdered && count != 0)
          return false;
        arrivals.emplace_back(&step, load);
        isOver = load.age >= count;
      }
      // Round a loop, the load is no younger than it was.
      isOver |= &step == &wait;
      if (isOver)
        break;
    }
    if (isOver)
      continue;
    for (Block *successor : path.block->getSuccessors()) {
      auto [entry, isNew] = youngest.try_emplace(successor, load.age);
      if (isNew || load.age < entry->second) {
        entry->second = load.age;
        paths.push_back({successor, 0, load.age});
      }
    }
  }
  return true;
}

void WaitChecker::weaken(Step &wait, unsigned counter) {
  unsigned &count = (*wait.wait)[counter];
  if (count == kNoWait)
    return;
  SmallVector<Load, 4> covered = wait.before->boards[counter].loads;
  llvm::erase_if(covered, [&](const Load &load) { return load.age < count; });
  llvm::sort(covered, [](const Load &a, const Load &b) { return a.age < b.age; });
  unsigned needed = kNoWait;
  SmallVector<Arrival> arrivals;
  SmallVector<std::pair<unsigned, size_t>> firstArrivals;
  for (const Load &load : covered) {
    firstArrivals.emplace_back(load.age, arrivals.size());
    if (!mayPass(wait, counter, load, arrivals)) {
      needed = clamp(load.age, counter);
      break;
    }
  }
  if (needed == count || (needed != kNoWait && !wait.before->isInOrder(counter)))
    return;
  count = needed;
  // The loads that the wait still covers arrive nowhere.
  if (auto *kept = llvm::find_if(firstArrivals, [&](auto entry) { return entry.first >= needed; });
      kept != firstArrivals.end())
    arrivals.truncate(kept->second);
  for (auto [later, load] : arrivals) {
    Scoreboard &board = later->before->boards[counter];
    board.merge(load);
    board.order = std::max(board.order, load.isOrdered ? Order::Kept : Order::Lost);
  }
}

void WaitChecker::advise(MutableArrayRef<Step> steps) {
  auto isKeptBy = [](auto &&others) {
    for (const Step &other : others)
      if (auto inst = dyn_cast<mach::InstOp>(other.op);
          !other.wait && !(inst && inst.is(Opcode::s_nop)))
        return other.keepsWaits;
    return false;
  };
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!step.wait || isKeptBy(steps.drop_front(index)) ||
        isKeptBy(llvm::reverse(steps.take_front(index))))
      continue;
    Wait written = *step.wait;
    weaken(step, kVector);
    weaken(step, kScalarAndLds);
    if (step.wait == written)
      continue;
    auto inst = cast<mach::InstOp>(step.op);
    const mach::Form &form = inst.getForm();
    std::string expcnt;
    if (int count = inst.getField(Field::expcnt);
        count != form.fields[form.findField(Field::expcnt)].defaultValue)
      expcnt = " expcnt(" + std::to_string(count) + ")";
    Diagnostic &finding = findings.add(inst, DiagnosticSeverity::Remark);
    finding << "this wait is stronger than needed: ";
    if (step.wait == Wait{kNoWait, kNoWait} && expcnt.empty())
      finding << "it serves at most as a wait state, so 's_nop 0' is enough";
    else
      finding << spell(*step.wait, expcnt) << " is enough";
  }
}

void WaitChecker::run() {
  for (Block &block : func.getBody()) {
    std::vector<Step> &steps = code[&block];
    for (Operation &op : block) {
      auto text = dyn_cast<mach::InlineAsmOp>(op);
      auto inst = dyn_cast<mach::InstOp>(op);
      if (text ? !AsmSummary(text, target).forms.empty() : inst && inst.getForm().bytes != 0)
        steps.push_back(describe(&op));
    }
  }
  inspectForward<State>(func.getBody(), [&](Block &block, const State &state, bool reports) {
    return visit(block, state, reports);
  });
  // A jump through a register may lead anywhere, with anything outstanding.
  DenseSet<Block *> reached(llvm::from_range, llvm::post_order(&func.front()));
  if (reached.size() == func.getBody().getBlocks().size() ||
      llvm::none_of(func.getBody(), [](Block &block) {
        auto exit = dyn_cast<mach::InstOp>(block.back());
        return exit && exit.is(Opcode::s_setpc_b64);
      }))
    for (Block &block : func.getBody())
      if (reached.contains(&block))
        advise(code.find(&block)->second);
}

void gcn::checkWaits(mach::FuncOp func, const Target &target, Findings &findings) {
  WaitChecker(func, target, findings).run();
}
