// A run of spills, or of reloads, is taken apart into units and put together again as the widest
// accesses that the ISA has.
//
// No register is set aside for addresses. An access that no known base reaches takes a dead
// register, or else pushes a live one. Nothing here changes the flags.
//
// ARMv7 moves a Q register in one instruction only if a register holds its exact address. So the
// core registers that an innermost loop leaves alone point at the slots that it uses most.
// Otherwise dead registers keep the addresses that the block needs again soonest.

#include "passes/arm/SpillCode.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/neon/Neon.h"
#include "passes/analysis/Budget.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/arm/CoreLiveness.h"
#include "passes/arm/SavedRegisters.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::FlowGraph;
using mach::FormRef;
using mach::RegType;

/// The units of ARMv7 that are S registers.
constexpr unsigned kNamedUnits = 32;
constexpr unsigned kNever = ~0U;

namespace {
/// One unit of a register, and its slot's offset from the frame's base.
struct Move {
  unsigned bank, unit;
  int64_t offset;
};

/// A core register that holds the frame's base plus `offset`.
struct Base {
  unsigned unit;
  int64_t offset;
};

/// An op, the core registers that are live before it, and those that it or a later one writes.
struct Step {
  Operation *op;
  CoreSet live, writtenLater;
};

class SpillLowering {
public:
  SpillLowering(mach::InstBuilder &builder, const TargetInfo &target, RegType frameBase)
      : builder(builder), target(target), frameBase(frameBase), func(builder.getFunction()),
        budget(func, target), liveness(func, target) {}

  uint64_t run(uint64_t start);

private:
  int64_t getUnitBytes(unsigned bank) const {
    return bank == Bank::vector && target.isA64() ? 16 : target.getWordBytes();
  }
  /// The first unit of a spill or reload.
  Move getFirstMove(Operation *op) const;
  bool wantsPointer(Operation *op) const;
  uint64_t placeAreas(uint64_t start);
  void pointAtHotSlots();
  void pointAtHotSlots(const FlowGraph &graph, unsigned header, ArrayRef<unsigned> nodes);

  /// The first op comes last. Also fills `uses`.
  SmallVector<Step> listSteps(Block &block);
  void lowerBlock(Block &block);
  void lowerRun(MutableArrayRef<Move> moves);
  /// These lower some of `moves`, whose slots are adjacent, and return how many.
  unsigned lowerCore(ArrayRef<Move> moves);
  unsigned lowerA64Vector(ArrayRef<Move> moves);
  unsigned lowerA32Vector(ArrayRef<Move> moves);
  void lowerA32Unit(Move move);

  template <typename Opcode>
  Opcode choose(Opcode load, Opcode store) const {
    return isLoad ? load : store;
  }
  FormRef getWordAccess() const { return target.core.get(choose(Role::ldr, Role::str), true); }
  const Base *findBase(FormRef form, int64_t offset) const;
  /// The step at which the block next moves a Q register to or from `offset`, or kNever.
  unsigned getNextUse(int64_t offset) const;
  std::optional<unsigned> findDead() const;
  void forget(CoreSet written);
  void withScratch(CoreSet excluded, function_ref<void(unsigned)> use);
  void buildAccess(FormRef form, ArrayRef<Type> data, int64_t offset, unsigned lane = 0);

  mach::InstBuilder &builder;
  const TargetInfo &target;
  /// The stack pointer or the frame pointer.
  RegType frameBase;
  mach::FuncOp func;
  mach::Budget budget;
  CoreLiveness liveness;
  /// The offset of each bank's first slot.
  std::array<int64_t, 2> areas = {};
  /// The bases that hold throughout a block.
  DenseMap<Block *, SmallVector<Base>> pointers;

  // The state at the insertion point. The frame's base comes first.
  SmallVector<Base> bases;
  CoreSet busy = 0, writtenLater = 0;
  /// By offset, the steps of the block's remaining moves of Q registers, the next one last.
  DenseMap<int64_t, SmallVector<unsigned>> uses;
  bool isLoad = false;
};
} // namespace

static bool isTransfer(Operation &op) { return isa<mach::SpillOp, mach::ReloadOp>(op); }

/// The register of a spill or reload, and its slot.
static std::pair<RegType, RegType> getEnds(Operation *op) {
  RegType source = mach::getRegType(op->getOperand(0));
  RegType result = mach::getRegType(op->getResult(0));
  return isa<mach::SpillOp>(op) ? std::pair(source, result) : std::pair(result, source);
}

static unsigned getUnits(Operation *op) { return getEnds(op).first.getUnits(); }

Move SpillLowering::getFirstMove(Operation *op) const {
  auto [reg, slot] = getEnds(op);
  unsigned bank = target.getBank(reg);
  return {bank, static_cast<unsigned>(reg.getFirst()),
          areas[bank] + (slot.getFirst() * getUnitBytes(bank))};
}

bool SpillLowering::wantsPointer(Operation *op) const {
  return !target.isA64() && isTransfer(*op) && getUnits(op) >= 4 &&
         getFirstMove(op).bank == Bank::vector;
}

/// The smaller area comes first, so that the larger does not push all of it out of reach.
uint64_t SpillLowering::placeAreas(uint64_t start) {
  std::array<int64_t, 2> sizes = {};
  for (Operation &op : llvm::make_filter_range(func.getOps(), isTransfer)) {
    Move first = getFirstMove(&op);
    sizes[first.bank] =
        std::max(sizes[first.bank], first.offset + (getUnits(&op) * getUnitBytes(first.bank)));
  }
  std::array<unsigned, 2> order = {Bank::gpr, Bank::vector};
  if (sizes[Bank::vector] < sizes[Bank::gpr])
    std::swap(order[0], order[1]);
  for (unsigned bank : order) {
    if (sizes[bank] == 0)
      continue;
    start = llvm::alignTo(start, bank == Bank::gpr ? 8 : target.getStackAlignment());
    areas[bank] = static_cast<int64_t>(start);
    start += sizes[bank];
  }
  return start;
}

void SpillLowering::pointAtHotSlots() {
  FlowGraph graph(func);
  std::vector<SmallVector<unsigned, 1>> members(graph.size());
  llvm::BitVector isOuter(graph.size());
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    if (node.loop != FlowGraph::kNone)
      members[node.loop].push_back(index);
    if (graph.isHeader(index) && node.outerLoop != FlowGraph::kNone)
      isOuter.set(node.outerLoop);
  }
  for (unsigned header = 0; header < graph.size(); ++header)
    if (graph.isHeader(header) && !isOuter[header])
      pointAtHotSlots(graph, header, members[header]);
}

void SpillLowering::pointAtHotSlots(const FlowGraph &graph, unsigned header,
                                    ArrayRef<unsigned> nodes) {
  CoreSet used = 0;
  llvm::MapVector<int64_t, unsigned> counts;
  SmallVector<Operation *, 2> entries;
  for (unsigned node : nodes) {
    used |= liveness.getLiveIn(graph[node].last->getBlock());
    for (unsigned from : graph[node].predecessors[mach::WaveEdges]) {
      if (graph[from].loop == header)
        continue;
      // An entry must not set registers for another successor, nor inside another such loop.
      if (node != header || graph[from].loop != graph[header].outerLoop)
        return;
      Operation *entry = entries.emplace_back(graph[from].last);
      used |= liveness.stepBack(*entry, liveness.getLiveOut(entry->getBlock()));
      for (Block *other : entry->getSuccessors())
        if (pointers.contains(other))
          return;
    }
    for (Operation &op : graph[node].getOps()) {
      if (mach::isName(&op))
        continue;
      if (isa<mach::CallOp>(op))
        return;
      used |= getCoreSet(op.getResultTypes(), target);
      if (wantsPointer(&op))
        ++counts[getFirstMove(&op).offset];
    }
  }

  SmallVector<std::pair<int64_t, unsigned>> hottest = counts.takeVector();
  llvm::sort(hottest, [](auto a, auto b) {
    return std::pair(b.second, a.first) < std::pair(a.second, b.first);
  });
  auto spare = llvm::filter_to_vector(
      budget.getOrder(Bank::gpr), [&](unsigned unit) { return (used & getCoreSet(unit)) == 0; });
  SmallVector<Base> chosen;
  unsigned served = 0;
  unsigned missed = 0;
  for (auto [offset, count] : hottest) {
    if (offset == 0)
      continue;
    bool fits = chosen.size() < spare.size();
    (fits ? served : missed) += count;
    if (fits)
      chosen.push_back({spare[chosen.size()], offset});
  }
  // Slots that go without may need a register for a moment.
  if (!chosen.empty() && missed != 0)
    chosen.pop_back();
  if (chosen.empty() || served < missed)
    return;
  for (Operation *entry : entries) {
    builder.moveBefore(entry);
    for (Base base : chosen)
      target.buildSum(builder, Role::add, target.getGpr(static_cast<int>(base.unit)),
                      builder.physReg(frameBase), base.offset);
  }
  for (unsigned node : nodes)
    pointers[graph[node].last->getBlock()] = chosen;
}

static const mach::FieldDesc *findOffsetField(const mach::Form &form) {
  return !form.fields.empty() && form.fields.front().name == "offset" ? form.fields.data()
                                                                      : nullptr;
}

const Base *SpillLowering::findBase(FormRef form, int64_t offset) const {
  const mach::FieldDesc *field = findOffsetField(*target.findForm(form));
  const Base *found = llvm::find_if(bases, [&](Base base) {
    return field ? field->accepts(offset - base.offset) : offset == base.offset;
  });
  return found == bases.end() ? nullptr : found;
}

unsigned SpillLowering::getNextUse(int64_t offset) const {
  auto found = uses.find(offset);
  return found == uses.end() || found->second.empty() ? kNever : found->second.back();
}

/// Of the dead registers, the one that will be missed least.
std::optional<unsigned> SpillLowering::findDead() const {
  std::optional<unsigned> best;
  std::pair<unsigned, bool> bestScore;
  for (unsigned unit : budget.getOrder(Bank::gpr)) {
    if ((busy & getCoreSet(unit)) != 0)
      continue;
    const Base *base = llvm::find_if(bases, [&](Base other) { return other.unit == unit; });
    std::pair score(base == bases.end() ? kNever : getNextUse(base->offset),
                    !uses.empty() && (writtenLater & getCoreSet(unit)) == 0);
    if (!best || score > bestScore) {
      best = unit;
      bestScore = score;
    }
  }
  return best;
}

void SpillLowering::forget(CoreSet written) {
  bases.erase(std::remove_if(bases.begin() + 1, bases.end(),
                             [&](Base base) { return (written & getCoreSet(base.unit)) != 0; }),
              bases.end());
}

/// Calls `use` with a register that it may write. `excluded` are those that it reads.
void SpillLowering::withScratch(CoreSet excluded, function_ref<void(unsigned)> use) {
  if (std::optional<unsigned> dead = findDead()) {
    forget(getCoreSet(*dead));
    busy |= getCoreSet(*dead);
    use(*dead);
    busy &= ~getCoreSet(*dead);
    return;
  }

  // Just below the stack pointer is the one place that is in reach in every frame.
  unsigned unit = *llvm::find_if(target.getBanks()[Bank::gpr].order, [&](unsigned candidate) {
    return (excluded & getCoreSet(candidate)) == 0;
  });
  RegType type = target.getGpr(static_cast<int>(unit));
  Value saved = builder.physReg(type);
  Value stack = builder.physReg(target.getStackPointer());
  auto mask = static_cast<int64_t>(getCoreSet(unit));
  int64_t bytes = target.isA64() ? 16 : 4;
  if (target.isA64())
    builder.instWithTypes({a64::Opcode::stp, a64::Variant::x_pre}, stack.getType(),
                          {saved, saved, stack, builder.imm(-bytes)});
  else
    builder.inst(a32::Opcode::push, {}, {{a32::Field::registers, mask}});
  annotateLast(builder, {bytes});

  SmallVector<Base> before = bases;
  forget(getCoreSet(unit));
  if (frameBase == stack.getType())
    bases.front().offset -= bytes;
  use(unit);
  bases = before;

  if (target.isA64())
    builder.instWithTypes({a64::Opcode::ldr, a64::Variant::x_post}, {type, stack.getType()},
                          {stack, builder.imm(bytes)});
  else
    builder.inst(a32::Opcode::pop, {}, {{a32::Field::registers, mask}});
  annotateLast(builder, {-bytes});
}

void SpillLowering::buildAccess(FormRef form, ArrayRef<Type> data, int64_t offset, unsigned lane) {
  const mach::Form &resolved = *target.findForm(form);
  const mach::FieldDesc *field = findOffsetField(resolved);
  CoreSet coreData = getCoreSet(data, target);
  auto buildFrom = [&](Base base) {
    SmallVector<Value, 3> operands;
    // A load of one lane also reads its register.
    if (resolved.operands.size() > 1)
      for (Type type : data)
        operands.push_back(builder.physReg(cast<RegType>(type)));
    operands.push_back(builder.physReg(Bank::gpr, 1, base.unit));
    builder.instWithTypes(form, isLoad ? TypeRange(data) : TypeRange(), operands,
                          field ? mach::FieldValue(field->id, offset - base.offset)
                                : mach::FieldValue(neon::Field::lane, lane));
  };
  auto buildThrough = [&](unsigned unit) {
    // A round base takes one addition, and serves the slots around this one too.
    Base base = {unit, offset};
    if (field)
      base.offset -= (offset - bases.front().offset) % (target.isA64() ? 4096 : 256);
    target.buildSum(builder, Role::add, target.getGpr(static_cast<int>(unit)),
                    builder.physReg(frameBase), base.offset - bases.front().offset);
    bases.push_back(base);
    buildFrom(base);
  };

  if (const Base *base = findBase(form, offset))
    buildFrom(*base);
  else if (isLoad && coreData != 0)
    buildThrough(llvm::countr_zero(coreData));
  else
    withScratch(coreData, buildThrough);
  if (isLoad)
    forget(coreData);
}

unsigned SpillLowering::lowerCore(ArrayRef<Move> moves) {
  auto getType = [&](unsigned index) { return target.getGpr(static_cast<int>(moves[index].unit)); };
  Move first = moves.front();
  FormRef form = getWordAccess();
  SmallVector<Type, 2> data = {getType(0)};
  unsigned count = 1;
  if (moves.size() >= 2 && target.isA64()) {
    FormRef pair(choose(a64::Opcode::ldp, a64::Opcode::stp), a64::Variant::x);
    if (findBase(pair, first.offset)) {
      form = pair;
      data.push_back(getType(1));
      count = 2;
    }
  } else if (moves.size() >= 2 && first.unit % 2 == 0 && moves[1].unit == first.unit + 1) {
    FormRef pair = choose(a32::Opcode::ldrd, a32::Opcode::strd);
    if (findBase(pair, first.offset)) {
      form = pair;
      data = {target.getType(Bank::gpr, 2, static_cast<int>(first.unit))};
      count = 2;
    }
  }
  buildAccess(form, data, first.offset);
  busy |= getCoreSet(data, target);
  return count;
}

unsigned SpillLowering::lowerA64Vector(ArrayRef<Move> moves) {
  using neon::Opcode;
  FormRef pair(choose(Opcode::ldp, Opcode::stp), neon::Variant::b128);
  bool isPair = moves.size() >= 2 && findBase(pair, moves.front().offset);
  SmallVector<Type, 2> data;
  for (Move move : moves.take_front(isPair ? 2 : 1))
    data.push_back(target.getType(Bank::vector, 1, static_cast<int>(move.unit)));
  buildAccess(isPair ? pair : FormRef(choose(Opcode::ldr, Opcode::str), neon::Variant::b128), data,
              moves.front().offset);
  return data.size();
}

void SpillLowering::lowerA32Unit(Move move) {
  using neon::Opcode, neon::Variant;
  RegType type = target.getType(Bank::vector, 1, static_cast<int>(move.unit));
  if (move.unit < kNamedUnits)
    return buildAccess({choose(Opcode::ldr, Opcode::str), Variant::b32}, {type}, move.offset);
  if (target.has(Feature::neon))
    return buildAccess({choose(Opcode::ld1_lane, Opcode::st1_lane), Variant::i32},
                       {target.getType(Bank::vector, 2, static_cast<int>(move.unit & ~1U))},
                       move.offset, move.unit % 2);
  withScratch(0, [&](unsigned unit) {
    RegType word = target.getGpr(static_cast<int>(unit));
    if (!isLoad)
      builder.instWithTypes({Opcode::fmov_to_gpr, Variant::b32}, word, builder.physReg(type));
    buildAccess(getWordAccess(), {word}, move.offset);
    if (isLoad)
      builder.instWithTypes({Opcode::fmov_from_gpr, Variant::b32}, type, builder.physReg(word));
  });
}

unsigned SpillLowering::lowerA32Vector(ArrayRef<Move> moves) {
  using neon::Opcode, neon::Variant;
  static constexpr Opcode kLists[3][2] = {{Opcode::st1x2, Opcode::ld1x2},
                                          {Opcode::st1x3, Opcode::ld1x3},
                                          {Opcode::st1x4, Opcode::ld1x4}};
  Move first = moves.front();
  unsigned units = 1;
  while (units < std::min<size_t>(moves.size(), 8) && moves[units].unit == first.unit + units)
    ++units;
  if (units == 1 || first.unit % 2 != 0) {
    lowerA32Unit(first);
    return 1;
  }

  FormRef form(choose(Opcode::ldr, Opcode::str), Variant::b64);
  unsigned doubles = 1;
  if (units >= 4 && target.has(Feature::neon)) {
    // Two vldr cost what an addition and a list do, but leave no address for the next access.
    FormRef list(kLists[(units / 2) - 2][isLoad], Variant::b64);
    if (findBase(list, first.offset) || !findBase(form, first.offset) ||
        ((units >= 6 || getNextUse(first.offset) != kNever) && findDead())) {
      form = list;
      doubles = units / 2;
    }
  }
  buildAccess(form, {target.getType(Bank::vector, 2 * doubles, static_cast<int>(first.unit))},
              first.offset);
  return 2 * doubles;
}

void SpillLowering::lowerRun(MutableArrayRef<Move> moves) {
  // Vectors go first, while the core registers that are to be reloaded can still hold addresses.
  llvm::sort(moves, [](Move a, Move b) {
    return std::tuple(b.bank, a.offset, a.unit) < std::tuple(a.bank, b.offset, b.unit);
  });
  for (size_t start = 0, end = 0; start < moves.size();) {
    unsigned bank = moves[start].bank;
    end = std::max(end, start + 1);
    while (end < moves.size() && moves[end].bank == bank &&
           moves[end].offset == moves[end - 1].offset + getUnitBytes(bank))
      ++end;
    ArrayRef<Move> adjacent = moves.slice(start, end - start);
    if (bank == Bank::gpr)
      start += lowerCore(adjacent);
    else
      start += target.isA64() ? lowerA64Vector(adjacent) : lowerA32Vector(adjacent);
  }
}

SmallVector<Step> SpillLowering::listSteps(Block &block) {
  SmallVector<Step> steps;
  uses.clear();
  CoreSet live = liveness.getLiveOut(&block);
  CoreSet written = 0;
  for (Operation &op : llvm::reverse(block)) {
    if (mach::isName(&op))
      continue;
    live = liveness.stepBack(op, live);
    written |= getCoreSet(op.getResultTypes(), target);
    steps.push_back({&op, live, written});
    if (wantsPointer(&op))
      uses[getFirstMove(&op).offset].push_back(kNever - steps.size());
  }
  return steps;
}

void SpillLowering::lowerBlock(Block &block) {
  SmallVector<Step> steps = listSteps(block);
  bases = {{static_cast<unsigned>(frameBase.getFirst()), 0}};
  CoreSet pointing = 0;
  for (Base base : pointers.lookup(&block)) {
    bases.push_back(base);
    pointing |= getCoreSet(base.unit);
  }

  while (!steps.empty()) {
    Operation *first = steps.back().op;
    if (!isTransfer(*first)) {
      forget(isa<mach::CallOp>(first) ? ~CoreSet(0) : getCoreSet(first->getResultTypes(), target));
      steps.pop_back();
      continue;
    }
    isLoad = isa<mach::ReloadOp>(first);
    busy = steps.back().live | pointing;
    writtenLater = steps.back().writtenLater;
    builder.moveBefore(first);
    // The moves of a run may be reordered, so none may overwrite what another has written.
    SmallVector<Move, 16> moves;
    SmallVector<Operation *> run;
    llvm::SmallDenseSet<std::pair<unsigned, int64_t>, 16> written;
    for (; !steps.empty() && steps.back().op->getName() == first->getName(); steps.pop_back()) {
      Operation *op = steps.back().op;
      size_t size = moves.size();
      bool overwrites = false;
      for (Move move = getFirstMove(op); moves.size() < size + getUnits(op);
           ++move.unit, move.offset += getUnitBytes(move.bank)) {
        moves.push_back(move);
        overwrites |= !written.insert({move.bank, isLoad ? move.unit : move.offset}).second;
      }
      if (overwrites) {
        moves.truncate(size);
        break;
      }
      run.push_back(op);
      if (wantsPointer(op))
        uses[getFirstMove(op).offset].pop_back();
    }
    lowerRun(moves);
    for (Operation *op : run)
      op->erase();
  }
}

uint64_t SpillLowering::run(uint64_t start) {
  uint64_t end = placeAreas(start);
  if (!target.isA64() && target.has(Feature::neon))
    pointAtHotSlots();
  for (Block &block : func.getBody())
    if (llvm::any_of(block, isTransfer))
      lowerBlock(block);
  for (auto name : llvm::make_early_inc_range(func.getOps<mach::PhysRegOp>()))
    if (name.getType().isSlot() && name->use_empty())
      name.erase();
  return end;
}

uint64_t arm::lowerSpills(mach::InstBuilder &builder, const TargetInfo &target, RegType base,
                          uint64_t start) {
  if (llvm::none_of(builder.getFunction().getOps(), isTransfer))
    return start;
  return SpillLowering(builder, target, base).run(start);
}
