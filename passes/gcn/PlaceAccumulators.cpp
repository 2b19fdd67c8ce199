// Moves the accumulators of matrix instructions from VGPRs to AGPRs.
//
// Needs and leaves stage `virtual`, without dead code.
//
// A web is the results of matrix instructions, or of reads of AGPRs, with the parameters, packs and
// extracts through which they reach each other. It changes banks as a whole, and is copied only
// where other instructions make or use its parts. A web moves if that saves copies, or else, the
// cheapest first, while the VGPRs do not suffice.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Limits.h"
#include "dialects/gcn/Moves.h"
#include "dialects/gcn/SpillPlan.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/analysis/Liveness.h"
#include "passes/gcn/Passes.h"
#include "passes/mach/DeadCode.h"
#include "passes/mach/Reshape.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNPLACEACCUMULATORS
#include "passes/gcn/Passes.h.inc"

namespace {

struct Web {
  SmallVector<Value> values;
  /// The operands through which other values come in, and those that need VGPRs.
  SmallVector<OpOperand *> entries, exits;
  /// The copies that moving it adds, weighted by their loops.
  int64_t cost = 0;
  /// The same for the reads of AGPRs that it has now.
  int64_t reads = 0;
  /// A contract has pinned it to the bank that it is not in now.
  bool isWanted = false;
  bool isMovable = true, moves = false;
};

class AccumulatorPlacer {
public:
  AccumulatorPlacer(mach::FuncOp func, const Target &target)
      : func(func), target(target), builder(func, target), graph(func) {}
  /// Returns whether anything moved.
  bool run();

private:
  bool isFreeVgpr(Value value) const;
  bool takesAgprs(OpOperand &use) const;
  int64_t getWeight(Operation *op) const;

  void findLinks();
  void findMembers();
  void formWebs();
  void addUses(Web &web, Value value);
  void relievePressure();

  Value copyToAgprs(Value value, bool isOnlyUse);
  void leaveWeb(ArrayRef<OpOperand *> exits);
  void foldPacks();

  mach::FuncOp func;
  const Target &target;
  mach::InstBuilder builder;
  mach::FlowGraph graph;
  /// A link is an operand that must be in the bank of a value, its receiver.
  DenseMap<OpOperand *, Value> receivers;
  DenseMap<Value, SmallVector<OpOperand *, 2>> links;
  /// What matrix instructions and reads of AGPRs make, and what they and writes of AGPRs take.
  SmallVector<Value> producers, consumed;
  llvm::SetVector<Value> members;
  std::vector<Web> webs;
};

} // namespace

static bool isParameter(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op->getNumRegions() != 0 : !value.getParentBlock()->isEntryBlock();
}

static bool isPlainWrite(Operation *op) {
  auto inst = dyn_cast<mach::InstOp>(op);
  return inst && inst.is(Opcode::v_accvgpr_write_b32) && inst.isPure() &&
         !mach::getRegType(op->getResult(0)).isAssigned();
}

/// Whether the op is a copy that mach-spread-pins will pin, or a view of one.
static bool isPinned(Operation *op) {
  while (auto view = dyn_cast_if_present<mach::ExtractOp>(op))
    op = view.getSource().getDefiningOp();
  return isa_and_present<mach::ParallelCopyOp>(op) && op->getDiscardableAttr(mach::kPinAttrName);
}

/// The operand that a matrix instruction adds to, or null if that is a constant.
static OpOperand *findAccumulator(mach::InstOp inst) {
  OpOperand &operand = inst->getOpOperand(2);
  return isa<mach::RegType>(operand.get().getType()) ? &operand : nullptr;
}

/// The inline constant that `value` is a move of, or null.
static Value matchInlineConstant(Value value, unsigned unit, mach::InstBuilder &builder) {
  auto inst = value.getDefiningOp<mach::InstOp>();
  std::optional<int64_t> bits = inst && inst.has(mach::Flag::IsMove) && inst.hasDefaultFields()
                                    ? mach::matchImm(inst->getOperand(0))
                                    : std::nullopt;
  if (!bits)
    return {};
  auto word = static_cast<int32_t>(*bits >> (32 * unit));
  return isInlineConstant(word, 32) ? builder.imm(word) : Value();
}

bool AccumulatorPlacer::isFreeVgpr(Value value) const {
  auto type = dyn_cast<mach::RegType>(value.getType());
  return type && !type.isAssigned() && target.getBank(type) == Bank::vgpr;
}

static bool acceptsAgprs(const mach::OperandDesc &desc) { return desc.acceptsBank(Bank::agpr); }

/// The data and the result of one memory instruction share a bank, so it may have only one of them.
static bool hasOneVectorDatum(const mach::Form &form) {
  return llvm::count_if(form.operands, acceptsAgprs) + llvm::count_if(form.results, acceptsAgprs) ==
         1;
}

bool AccumulatorPlacer::takesAgprs(OpOperand &use) const {
  auto inst = dyn_cast<mach::InstOp>(use.getOwner());
  unsigned index = use.getOperandNumber();
  if (!inst || index >= inst.getSources().size())
    return false;
  const mach::Form &form = target.getForm(inst);
  return acceptsAgprs(form.operands[index]) &&
         (form.hasTrait(Trait::mfma) ? index < 2 : hasOneVectorDatum(form));
}

int64_t AccumulatorPlacer::getWeight(Operation *op) const {
  constexpr unsigned kDeepest = 8, kLog2Iterations = 3;
  unsigned depth = graph[graph.getNode(op->getBlock())].loopDepth;
  return int64_t(1) << (kLog2Iterations * std::min(depth, kDeepest));
}

void AccumulatorPlacer::findLinks() {
  auto link = [&](OpOperand *operand, Value receiver) {
    receivers[operand] = receiver;
    links[receiver].push_back(operand);
  };
  for (const mach::FlowGraph::Node &node : graph.getNodes()) {
    for (Value parameter : node.getParameters())
      if (isFreeVgpr(parameter) && isParameter(parameter))
        for (OpOperand *operand : mach::getIncoming(parameter))
          link(operand, parameter);
    for (Operation &op : node.getOps()) {
      if (isPlainWrite(&op))
        consumed.push_back(op.getOperand(0));
      if (op.getNumResults() != 1 || !isFreeVgpr(op.getResult(0)))
        continue;
      Value result = op.getResult(0);
      if (isa<mach::PackOp, mach::ExtractOp>(op))
        for (OpOperand &operand : op.getOpOperands())
          link(&operand, result);
      auto inst = dyn_cast<mach::InstOp>(op);
      if (!inst || inst.hasImplicitRegisters())
        continue;
      if (inst.is(Opcode::v_accvgpr_read_b32) && !mach::getRegType(op.getOperand(0)).isAssigned())
        producers.push_back(result);
      if (inst.getForm().hasTrait(Trait::mfma)) {
        producers.push_back(result);
        if (OpOperand *accumulator = findAccumulator(inst)) {
          link(accumulator, result);
          consumed.push_back(accumulator->get());
        }
      }
    }
  }
}

void AccumulatorPlacer::findMembers() {
  llvm::SetVector<Value> onTheWay(llvm::from_range, consumed);
  members.insert_range(producers);
  for (size_t next = 0; next < onTheWay.size(); ++next) {
    Value value = onTheWay[next];
    if (isFreeVgpr(value) && isParameter(value) && mach::getRegType(value).getUnits() > 1)
      members.insert(value);
    for (OpOperand *operand : links.lookup(value))
      onTheWay.insert(operand->get());
  }
  auto isMember = [&](Value value) { return members.contains(value); };
  for (size_t next = 0; next < members.size(); ++next)
    for (OpOperand &use : members[next].getUses()) {
      Value receiver = receivers.lookup(&use);
      auto pack = dyn_cast<mach::PackOp>(use.getOwner());
      if (receiver &&
          (!pack || onTheWay.contains(receiver) || llvm::all_of(pack.getParts(), isMember)))
        members.insert(receiver);
    }
}

void AccumulatorPlacer::addUses(Web &web, Value value) {
  llvm::SmallPtrSet<Block *, 4> copiedIn;
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    if (members.contains(receivers.lookup(&use)) || takesAgprs(use))
      continue;
    web.exits.push_back(&use);
    web.isMovable &= !isPinned(user);
    if (isPlainWrite(user))
      web.cost -= getWeight(user);
    else if (copiedIn.insert(user->getBlock()).second)
      web.cost += getWeight(user) * mach::getRegType(value).getUnits();
    // A copy made there would lack the inactive lanes.
    if (auto inst = dyn_cast<mach::InstOp>(user); inst && user->getParentOp() != func)
      web.isMovable &= !inst.getForm().hasTrait(Trait::lane_select);
  }
}

/// The units of a value that are neither constant nor undefined.
static unsigned countComputedUnits(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<mach::PackOp>(op)) {
    unsigned units = 0;
    for (Value part : op->getOperands())
      units += countComputedUnits(part);
    return units;
  }
  bool isFree = isa_and_present<mach::UndefOp, mach::InstOp>(op) &&
                llvm::none_of(op->getOperandTypes(), llvm::IsaPred<mach::RegType>);
  return isFree ? 0 : mach::getRegType(value).getUnits();
}

void AccumulatorPlacer::formWebs() {
  DenseMap<Value, unsigned> numbers;
  for (auto [number, value] : llvm::enumerate(members))
    numbers[value] = number;
  llvm::IntEqClasses classes(members.size());
  for (auto [number, value] : llvm::enumerate(members))
    for (OpOperand *operand : links.lookup(value))
      if (auto other = numbers.find(operand->get()); other != numbers.end())
        classes.join(number, other->second);
  classes.compress();

  webs.resize(classes.getNumClasses());
  for (auto [number, value] : llvm::enumerate(members)) {
    Web &web = webs[classes[number]];
    web.values.push_back(value);
    if (mach::InstOp read = mach::matchInst(value, Opcode::v_accvgpr_read_b32)) {
      web.reads += getWeight(read);
      web.isWanted |= isPinned(read->getOperand(0).getDefiningOp());
    }
    for (OpOperand *operand : links.lookup(value)) {
      if (members.contains(operand->get()))
        continue;
      web.entries.push_back(operand);
      web.isMovable &= !isPinned(operand->get().getDefiningOp());
      web.cost += getWeight(operand->getOwner()) * countComputedUnits(operand->get());
    }
    addUses(web, value);
  }
}

void AccumulatorPlacer::relievePressure() {
  // The first AGPR value splits a shared budget, which must not cost VGPRs.
  SpillRoom room(func, target, /*hasAgprValues=*/true);
  if (room.agprs == 0 || room.vgprs < SpillRoom(func, target, usesAgprs(func, target)).vgprs)
    return;

  mach::FlatCode code(graph, target);
  mach::Liveness liveness(code);
  auto count = [&](std::vector<int> &units, mach::Atom atom) {
    for (mach::Segment segment : liveness.getSegments(atom)) {
      ++units[segment.start];
      --units[segment.end];
    }
  };
  auto sum = [](std::vector<int> &units) {
    std::partial_sum(units.begin(), units.end(), units.begin());
  };
  size_t points = mach::readPoint(code.getSteps().size()) + 1;
  std::vector<int> vgprs(points), agprs(points);
  for (mach::Atom atom = 0; atom < code.getNumAtoms(); ++atom)
    if (code[atom].bank == Bank::vgpr || code[atom].bank == Bank::agpr)
      count(code[atom].bank == Bank::vgpr ? vgprs : agprs, atom);
  sum(vgprs);
  sum(agprs);
  if (*llvm::max_element(vgprs) <= static_cast<int>(room.vgprs))
    return;

  // Some VGPRs should stay free, for loads that start early.
  int goal = static_cast<int>(room.vgprs - (room.vgprs / 8));
  auto candidates = llvm::to_vector(llvm::make_pointer_range(webs));
  llvm::sort(candidates,
             [](Web *a, Web *b) { return std::tie(a->cost, a) < std::tie(b->cost, b); });
  for (Web *web : candidates) {
    if (!web->isMovable)
      continue;
    std::vector<int> own(points);
    for (Value value : web->values)
      if (mach::Atom first = code.getAtom(value); !value.getDefiningOp<mach::ExtractOp>())
        for (unsigned unit = 0; unit < mach::getRegType(value).getUnits(); ++unit)
          count(own, first + unit);
    sum(own);
    bool helps = false, fits = true;
    for (auto [units, inVgprs, inAgprs] : llvm::zip(own, vgprs, agprs)) {
      helps |= units != 0 && inVgprs > goal;
      fits &= units == 0 || inAgprs + units <= static_cast<int>(room.agprs);
    }
    web->moves |= helps && fits;
    for (size_t point = 0; web->moves && point < points; ++point) {
      vgprs[point] -= own[point];
      agprs[point] += own[point];
    }
  }
}

/// Unlike `moveTo`, it goes back to no SGPR, which after a loop holds only what the last lanes saw.
Value AccumulatorPlacer::copyToAgprs(Value value, bool isOnlyUse) {
  unsigned units = mach::getRegType(value).getUnits();
  mach::RegType type = target.getType(Bank::agpr, units);
  isOnlyUse = isOnlyUse && value.hasOneUse() && isFreeVgpr(value);
  if (value.getDefiningOp<mach::UndefOp>())
    return builder.undef(type);
  if (auto load = value.getDefiningOp<mach::InstOp>();
      load && isOnlyUse && load.has(mach::Flag::MayLoad) && load->getNumResults() == 1) {
    const mach::Form &form = target.getForm(load);
    if (!form.results.empty() && acceptsAgprs(form.results.front()) && hasOneVectorDatum(form)) {
      value.setType(type);
      return value;
    }
  }
  SmallVector<Value> parts;
  if (auto pack = value.getDefiningOp<mach::PackOp>()) {
    for (Value part : pack.getParts())
      parts.push_back(copyToAgprs(part, isOnlyUse));
    return builder.pack(parts);
  }
  for (unsigned unit = 0; unit < units; ++unit) {
    Value source = matchInlineConstant(value, unit, builder);
    parts.push_back(builder.value(Opcode::v_accvgpr_write_b32,
                                  source ? source : builder.extract(value, unit, 1)));
  }
  return builder.pack(parts);
}

/// Makes one copy in each block that needs a value, before its first user.
void AccumulatorPlacer::leaveWeb(ArrayRef<OpOperand *> exits) {
  using Key = std::pair<Value, Block *>;
  llvm::MapVector<Key, SmallVector<OpOperand *, 2>> needs;
  for (OpOperand *use : exits) {
    Operation *user = use->getOwner();
    if (isPlainWrite(user))
      user->getResult(0).replaceAllUsesWith(use->get());
    else
      needs[{use->get(), user->getBlock()}].push_back(use);
  }
  for (auto &[key, uses] : needs) {
    Value value = key.first;
    builder.moveBefore((*llvm::min_element(uses, [](OpOperand *a, OpOperand *b) {
                         return a->getOwner()->isBeforeInBlock(b->getOwner());
                       }))->getOwner());
    unsigned units = mach::getRegType(value).getUnits();
    SmallVector<Value> parts;
    // The builder would look into packs, whose parts may not have moved yet.
    for (unsigned unit = 0; unit < units; ++unit)
      parts.push_back(builder.value(
          Opcode::v_accvgpr_read_b32,
          units == 1 ? value
                     : mach::ExtractOp::create(builder, builder.getLoc(),
                                               target.getType(Bank::agpr, 1), value, unit)));
    Value copy = builder.pack(parts);
    for (OpOperand *use : uses)
      use->set(copy);
  }
}

/// A tuple that was copied there and back is now a pack of its own units.
void AccumulatorPlacer::foldPacks() {
  walkOps(func.getBody(), [&](mach::PackOp pack) {
    if (pack.getType().isAssigned() || target.getBank(pack.getType()) != Bank::agpr)
      return;
    builder.moveBefore(pack);
    pack.replaceAllUsesWith(builder.pack(pack.getParts()));
  });
}

bool AccumulatorPlacer::run() {
  findLinks();
  findMembers();
  formWebs();
  for (Web &web : webs) {
    web.cost -= web.reads;
    // What is in AGPRs anyway may as well stay until it is needed, which leaves the VGPRs free.
    bool carriesReads = web.reads != 0 && llvm::any_of(web.values, isParameter);
    web.moves = web.isMovable &&
                (web.cost < 0 || web.isWanted || (carriesReads && 4 * web.cost <= web.reads));
  }
  if (target.has(Feature::unified_register_file))
    relievePressure();
  llvm::erase_if(webs, [](const Web &web) { return !web.moves; });

  for (const Web &web : webs)
    for (Value value : web.values) {
      if (mach::InstOp read = mach::matchInst(value, Opcode::v_accvgpr_read_b32))
        value.replaceAllUsesWith(read->getOperand(0));
      else
        value.setType(target.getType(Bank::agpr, mach::getRegType(value).getUnits()));
    }
  for (const Web &web : webs)
    leaveWeb(web.exits);
  for (const Web &web : webs)
    for (OpOperand *entry : web.entries) {
      builder.moveBefore(entry->getOwner());
      entry->set(copyToAgprs(entry->get(), /*isOnlyUse=*/true));
    }
  if (!webs.empty())
    foldPacks();
  return !webs.empty();
}

/// Copies the factors of a product to VGPRs if the budget has no room for them beside its sums.
static void moveCrowdedFactors(mach::FuncOp func, const Target &target) {
  unsigned budget = SpillRoom(func, target, /*hasAgprValues=*/true).agprs;
  mach::InstBuilder builder(func, target);
  auto countAgprs = [&](Value value) -> unsigned {
    auto type = dyn_cast<mach::RegType>(value.getType());
    return type && target.getBank(type) == Bank::agpr ? type.getUnits() : 0;
  };
  walkOps(func.getBody(), [&](mach::InstOp inst) {
    if (!inst.getForm().hasTrait(Trait::mfma))
      return;
    unsigned taken = countAgprs(inst->getResult(0));
    for (OpOperand &factor : inst->getOpOperands().take_front(2)) {
      unsigned units = countAgprs(factor.get());
      if (units == 0 || taken + units <= budget || mach::getRegType(factor.get()).isAssigned() ||
          isPinned(factor.get().getDefiningOp())) {
        taken += units;
        continue;
      }
      builder.moveBefore(inst);
      factor.set(moveTo(builder, factor.get(), Bank::vgpr, units));
    }
  });
}

namespace {
struct PlaceAccumulators : impl::GcnPlaceAccumulatorsBase<PlaceAccumulators> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    WalkResult search = func.walk([](mach::InstOp inst) {
      bool matters = inst.getForm().hasTrait(Trait::mfma) || inst.is(Opcode::v_accvgpr_read_b32);
      return matters ? WalkResult::interrupt() : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      return;
    // A copy covers only the lanes that are active where it stands.
    mach::ImplicitState state(func, *target);
    if ((state.getWritten() & kExecState) != 0)
      return;
    mach::splitEdges(func);
    if (AccumulatorPlacer(func, *target).run())
      mach::removeDeadCode(func, *target, state);
    moveCrowdedFactors(func, *target);
  }
};
} // namespace

} // namespace lathe::gcn
