#include "passes/prepare/Inductions.h"

#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

constexpr unsigned kMaxDepth = 12, kMaxTerms = 6;

using Result = std::optional<Progression>;

static SuccessorOperands getPassed(BlockOperand *edge) {
  return cast<BranchOpInterface>(edge->getOwner()).getSuccessorOperands(edge->getOperandNumber());
}

std::optional<SimpleLoop> SimpleLoop::get(CFGLoop &loop, TypeLayout &layout, unsigned space) {
  SimpleLoop simple(loop, layout);
  for (BlockOperand &edge : loop.getHeader()->getUses()) {
    BlockOperand *&slot = simple.contains(edge.getOwner()) ? simple.backEdge : simple.entryEdge;
    if (slot || !isa<LLVM::BrOp, LLVM::CondBrOp>(edge.getOwner()))
      return std::nullopt;
    slot = &edge;
  }
  simple.space = space;
  simple.bits = layout.getDataLayout().getIndexSizeInBits(space);
  return simple;
}

OpOperand &SimpleLoop::getInitial(BlockArgument argument) const {
  return getPassed(entryEdge).getMutableForwardedOperands()[argument.getArgNumber()];
}

OpOperand &SimpleLoop::getNext(BlockArgument argument) const {
  return getPassed(backEdge).getMutableForwardedOperands()[argument.getArgNumber()];
}

static Result add(Result sum, const Result &other) {
  if (!sum || !other || (sum->root && other->root && sum->root != other->root) ||
      (sum->root && other->root && !sum->step.hasFactorsOf(other->step)))
    return std::nullopt;
  if (other->root) {
    uint64_t own = sum->step.scale;
    sum->step = other->step;
    sum->step.scale += own;
    sum->root = other->root;
  }
  sum->offset += other->offset;
  for (const Product &term : other->terms) {
    auto *same =
        llvm::find_if(sum->terms, [&](const Product &old) { return old.hasFactorsOf(term); });
    if (same == sum->terms.end())
      sum->terms.push_back(term);
    else if (same->scale == -term.scale)
      sum->terms.erase(same);
    else
      same->scale += term.scale;
  }
  return sum->terms.size() <= kMaxTerms ? sum : std::nullopt;
}

static Result scale(Result value, uint64_t factor) {
  if (!value)
    return value;
  value->offset *= factor;
  value->step.scale *= factor;
  for (Product &term : value->terms)
    term.scale *= factor;
  return value;
}

/// One side must be a constant, or a multiple of one invariant.
static Result multiply(Result value, Result other) {
  if (!value || !other)
    return std::nullopt;
  if (other->root || (!value->root && value->terms.empty()))
    std::swap(value, other);
  if (other->root)
    return std::nullopt;
  if (other->terms.empty())
    return scale(value, other->offset);
  Product factor = other->terms.front();
  if (other->terms.size() > 1 || other->offset != 0 || factor.second.value ||
      value->step.first.value)
    return std::nullopt;
  for (Product &term : value->terms) {
    if (term.second.value)
      return std::nullopt;
    term.second = factor.first;
  }
  if (value->root)
    value->step.first = factor.first;
  if (value->offset != 0)
    value->terms.push_back({std::exchange(value->offset, 0), factor.first});
  return scale(value, factor.scale);
}

/// Whether the op gives the same in its own width and in any greater one.
static bool survives(Operation *op, Widening widening) {
  if (auto join = dyn_cast<LLVM::OrOp>(op))
    return join.getIsDisjoint();
  auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  return widening == Widening::None ||
         (flags &&
          (widening == Widening::Signed ? flags.hasNoSignedWrap() : flags.hasNoUnsignedWrap()));
}

Result SimpleLoop::describeArgument(BlockArgument argument, Widening widening, unsigned depth) {
  Operation *update =
      argument.getOwner() == getHeader() ? getNext(argument).get().getDefiningOp() : nullptr;
  if (!isa_and_present<LLVM::AddOp, LLVM::SubOp, LLVM::GEPOp>(update))
    return std::nullopt;
  // With the argument taken as zero, its next value is the step.
  std::pair key(Value(argument), static_cast<unsigned>(widening));
  if (llvm::count(update->getOperands(), argument) != 1 ||
      (!isa<LLVM::AddOp>(update) && update->getOperand(0) != argument) ||
      !llvm::all_of(update->getOperands(),
                    [&](Value operand) { return operand == argument || isInvariant(operand); }))
    return std::nullopt;
  known[key] = Progression();
  Result step = describeOp(update, widening, depth);
  Result start = describe(getInitial(argument).get(), widening, depth);
  if (!step || !start || step->terms.size() + (step->offset != 0 ? 1 : 0) != 1)
    return std::nullopt;
  start->step = step->terms.empty() ? Product{step->offset} : step->terms.front();
  start->root = argument;
  return start;
}

Result SimpleLoop::describeOp(Operation *op, Widening widening, unsigned depth) {
  auto get = [&](unsigned index) { return describe(op->getOperand(index), widening, depth); };
  if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
    Address address = layout->decompose(gep);
    Result sum = add(get(0), Progression{{}, static_cast<uint64_t>(address.offset)});
    for (auto [index, size] : address.terms)
      sum = add(sum, scale(describe(index, Widening::Signed, depth), size));
    return sum;
  }
  if (auto extension = dyn_cast<LLVM::ZExtOp>(op)) {
    Result narrow = describe(extension.getArg(), Widening::Unsigned, depth);
    return narrow || !extension.getNonNeg() ? narrow
                                            : describe(extension.getArg(), Widening::Signed, depth);
  }
  if (isa<LLVM::SExtOp>(op) && widening != Widening::Unsigned)
    return describe(op->getOperand(0), Widening::Signed, depth);
  if (!survives(op, widening))
    return std::nullopt;
  if (isa<LLVM::TruncOp>(op))
    return get(0);
  if (isa<LLVM::AddOp, LLVM::OrOp, LLVM::SubOp>(op))
    return add(get(0), scale(get(1), isa<LLVM::SubOp>(op) ? -1 : 1));
  if (isa<LLVM::MulOp>(op))
    return multiply(get(0), get(1));
  if (isa<LLVM::ShlOp>(op))
    if (std::optional<APInt> amount = matchInteger(op->getOperand(1)); amount && amount->ult(64))
      return scale(get(0), uint64_t(1) << amount->getZExtValue());
  return std::nullopt;
}

Result SimpleLoop::describe(Value value, Widening widening, unsigned depth) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(value.getType());
  if (pointer ? pointer.getAddressSpace() != space : !value.getType().isInteger())
    return std::nullopt;
  if (pointer || value.getType().getIntOrFloatBitWidth() >= bits)
    widening = Widening::None;
  if (std::optional<APInt> number = matchInteger(value)) {
    APInt wide = widening == Widening::Unsigned ? number->zextOrTrunc(64) : number->sextOrTrunc(64);
    return Progression{{}, wide.getZExtValue()};
  }
  if (isInvariant(value))
    return Progression{{{1, {value, widening}}}};

  std::pair key(value, static_cast<unsigned>(widening));
  if (auto found = known.find(key); found != known.end())
    return found->second;
  if (depth == kMaxDepth)
    return std::nullopt;
  auto argument = dyn_cast<BlockArgument>(value);
  Result result = argument ? describeArgument(argument, widening, depth + 1)
                           : describeOp(value.getDefiningOp(), widening, depth + 1);
  return known[key] = result;
}

Result SimpleLoop::describe(Value address) { return describe(address, Widening::None, 0); }

ImplicitLocOpBuilder SimpleLoop::getEntryBuilder(Location loc) {
  ImplicitLocOpBuilder builder(loc, loc.getContext());
  if (!isa<LLVM::BrOp>(entryEdge->getOwner())) {
    Block *entry = builder.createBlock(getHeader());
    SuccessorOperands passed = getPassed(entryEdge);
    auto jump = LLVM::BrOp::create(builder, passed.getForwardedOperands(), getHeader());
    passed.getMutableForwardedOperands().clear();
    entryEdge->set(entry);
    entryEdge = &jump->getBlockOperands().front();
    // The loops around this one must know that the block is theirs.
    for (CFGLoop *outer = loop->getParentLoop(); outer; outer = outer->getParentLoop())
      outer->addBlockEntry(entry);
  }
  builder.setInsertionPoint(entryEdge->getOwner());
  return builder;
}

Value SimpleLoop::widen(ImplicitLocOpBuilder &builder, Invariant invariant) const {
  Type type = builder.getIntegerType(bits);
  if (invariant.widening == Widening::Signed)
    return LLVM::SExtOp::create(builder, type, invariant.value);
  if (invariant.widening == Widening::Unsigned)
    return LLVM::ZExtOp::create(builder, type, invariant.value);
  return invariant.value.getType() == type ? invariant.value
                                           : LLVM::TruncOp::create(builder, type, invariant.value);
}

Value SimpleLoop::build(ImplicitLocOpBuilder &builder, const Product &product) const {
  auto constant = [&](uint64_t number) -> Value {
    return LLVM::ConstantOp::create(builder, builder.getIntegerType(bits), toSigned(number));
  };
  if (!product.first.value)
    return constant(product.scale);
  Value result = widen(builder, product.first);
  if (product.second.value)
    result = LLVM::MulOp::create(builder, result, widen(builder, product.second));
  if (int64_t factor = toSigned(product.scale); factor <= 0 || !llvm::isPowerOf2_64(factor))
    return LLVM::MulOp::create(builder, result, constant(factor));
  else if (factor != 1)
    return LLVM::ShlOp::create(builder, result, constant(llvm::Log2_64(factor)));
  return result;
}

Value SimpleLoop::buildStart(ImplicitLocOpBuilder &builder, const Progression &address) const {
  // A pointer is only ever the base of an address, and so its first term.
  Value start = address.terms.front().first.value;
  auto advance = [&](const Product &bytes) {
    if (toSigned(bytes.scale) != 0)
      start = LLVM::GEPOp::create(builder, start.getType(), builder.getI8Type(), start,
                                  ValueRange(build(builder, bytes)));
  };
  llvm::for_each(llvm::drop_begin(address.terms), advance);
  advance({address.offset});
  return start;
}

BlockArgument SimpleLoop::addVariable(Value initial,
                                      function_ref<Value(ImplicitLocOpBuilder &, Value)> advance) {
  Operation *branch = backEdge->getOwner();
  BlockArgument argument = getHeader()->addArgument(initial.getType(), initial.getLoc());
  ImplicitLocOpBuilder builder(branch->getLoc(), branch);
  getPassed(entryEdge).append(initial);
  getPassed(backEdge).append(advance(builder, argument));
  return argument;
}

void SimpleLoop::eraseVariable(BlockArgument argument) {
  Operation *update = getNext(argument).get().getDefiningOp();
  for (BlockOperand *edge : {entryEdge, backEdge})
    getPassed(edge).erase(argument.getArgNumber());
  update->erase();
  getHeader()->eraseArgument(argument.getArgNumber());
}

} // namespace lathe::prepare
