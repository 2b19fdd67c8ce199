// Accesses whose addresses differ by constants form a *stream*, which one pointer can follow. A
// stream gets that pointer if it then takes fewer instructions, or if all streams together free the
// loop's index of every use but the test. The index then gives way to a count that ends at zero.

#include "passes/prepare/ReduceStrength.h"

#include "mlir/IR/Dominance.h"
#include "passes/prepare/Inductions.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using Predicate = LLVM::ICmpPredicate;

namespace lathe::prepare {
namespace {

/// Beyond these, a loop is left as it is, so that the pass stays linear.
constexpr unsigned kMaxStreams = 64, kMaxSliceOps = 16;

struct Access {
  AccessForms forms;
  int64_t offset;
};

struct Stream {
  Progression address;
  SmallVector<Access, 2> accesses;
  /// The instructions that a pointer of its own saves in each iteration.
  int gain = 0;
};

/// The test that ends a loop at its latch: it goes on while `tested` is `predicate` to `bound`.
struct ExitTest {
  LLVM::ICmpOp compare;
  BlockArgument index;
  Value bound;
  /// `ne`, `ult` or `slt`.
  Predicate predicate;
  APInt step;
  /// Whether the index is tested after its step, and whether that step cannot wrap.
  bool testsNext, isExact;
};

bool isArithmetic(Operation *op) {
  return isa<LLVM::GEPOp, LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp, LLVM::OrOp,
             LLVM::SExtOp, LLVM::ZExtOp, LLVM::TruncOp>(op);
}

class Reducer {
public:
  Reducer(SimpleLoop loop, const LoopRules &rules, TypeLayout &layout)
      : loop(std::move(loop)), rules(rules), layout(layout) {}

  void run(const CFGLoop &blocks);

private:
  void findStreams(const CFGLoop &blocks);
  void splitStream(Stream &whole);
  Value skipOffsets(Value address) const;
  int getPresentCost(const Stream &stream) const;
  bool advancesByItself(const Stream &stream) const;
  void follow(const Stream &stream);

  std::optional<ExitTest> findExitTest() const;
  bool servesOnly(const ExitTest &test, bool andStreams) const;
  std::optional<APInt> getTripCount(const ExitTest &test) const;
  bool canCountDown(const ExitTest &test) const;
  void countDown(const ExitTest &test);
  void eraseIfDead(Value value);

  SimpleLoop loop;
  const LoopRules &rules;
  TypeLayout &layout;
  SmallVector<Stream, 0> streams;
};

void Reducer::findStreams(const CFGLoop &blocks) {
  SmallVector<Stream, 0> found;
  for (Block *block : blocks.getBlocks())
    for (Operation &op : *block) {
      std::optional<AccessForms> forms = rules.getForms(&op);
      std::optional<Progression> address =
          forms ? loop.describe(forms->address->get()) : std::nullopt;
      if (!address || loop.toSigned(address->step.scale) == 0)
        continue;
      Stream *stream = llvm::find_if(found, [&](const Stream &other) {
        return other.address.root == address->root && other.address.step == address->step &&
               other.address.terms == address->terms;
      });
      if (found.size() == kMaxStreams)
        return;
      if (stream == found.end())
        stream = &found.emplace_back(Stream{*address, {}});
      stream->accesses.push_back({*forms, loop.toSigned(address->offset)});
    }
  for (Stream &stream : found)
    splitStream(stream);
  for (Stream &stream : streams)
    stream.gain = getPresentCost(stream) - (advancesByItself(stream) ? 0 : 1);
}

/// Accesses share a pointer while they are within its reach, or each starts where one ends.
void Reducer::splitStream(Stream &whole) {
  llvm::sort(whole.accesses, [](const Access &a, const Access &b) {
    return std::pair(a.offset, a.forms.bytes) < std::pair(b.offset, b.forms.bytes);
  });
  const Access *previous = nullptr;
  for (const Access &access : whole.accesses) {
    auto getDistance = [&](const Access &from) { return uint64_t(access.offset) - from.offset; };
    if (!previous || (getDistance(streams.back().accesses.front()) > uint64_t(access.forms.reach) &&
                      getDistance(*previous) > uint64_t(previous->forms.bytes))) {
      streams.push_back({whole.address, {}});
      streams.back().address.offset = access.offset;
    }
    streams.back().accesses.push_back(access);
    previous = &access;
  }
}

Value Reducer::skipOffsets(Value address) const {
  while (auto gep = address.getDefiningOp<LLVM::GEPOp>()) {
    if (!loop.contains(gep) || !layout.decompose(gep).terms.empty())
      break;
    address = gep.getBase();
  }
  return address;
}

/// An estimate of the instructions that compute the stream's addresses from its root.
int Reducer::getPresentCost(const Stream &stream) const {
  llvm::SmallSetVector<Operation *, kMaxSliceOps> slice;
  auto include = [&](Value value) {
    if (Operation *op = value.getDefiningOp();
        op && loop.contains(op) && value != loop.getNext(stream.address.root).get())
      slice.insert(op);
  };
  const Access &first = stream.accesses.front();
  int cost = first.forms.reach == 0 &&
                     skipOffsets(first.forms.address->get()) != first.forms.address->get()
                 ? 1
                 : 0;
  for (const Access &access : stream.accesses) {
    Value address = access.forms.address->get();
    if (auto gep = address.getDefiningOp<LLVM::GEPOp>(); gep && loop.contains(gep))
      if (Address sum = layout.decompose(gep);
          sum.offset == 0 && sum.terms.size() == 1 && llvm::isPowerOf2_32(sum.terms[0].scale) &&
          (access.forms.indexShifts & sum.terms[0].scale) != 0) {
        include(sum.base);
        include(sum.terms[0].index);
        continue;
      }
    include(skipOffsets(address));
  }
  for (size_t next = 0; next < std::min<size_t>(slice.size(), kMaxSliceOps); ++next) {
    llvm::for_each(slice[next]->getOperands(), include);
    cost += isa<LLVM::SExtOp, LLVM::ZExtOp, LLVM::TruncOp>(slice[next]) ? 0 : 1;
  }
  return cost;
}

bool Reducer::advancesByItself(const Stream &stream) const {
  const Product &step = stream.address.step;
  uint64_t length = step.first.value ? INT64_MAX : llvm::AbsoluteValue(loop.toSigned(step.scale));
  return llvm::any_of(stream.accesses, [&](const Access &access) {
    return access.forms.address->getOwner()->getBlock() == loop.getLatch() &&
           length <= uint64_t(access.forms.longestStep) &&
           (!step.first.value || access.offset == stream.accesses.back().offset);
  });
}

void Reducer::eraseIfDead(Value value) {
  SetVector<Operation *> pending;
  if (Operation *op = value.getDefiningOp())
    pending.insert(op);
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (!op->use_empty() || !loop.contains(op) || !(isArithmetic(op) || isa<LLVM::ICmpOp>(op)))
      continue;
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp())
        pending.insert(source);
    op->erase();
  }
}

void Reducer::follow(const Stream &stream) {
  auto advance = [](ImplicitLocOpBuilder &builder, Value pointer, Value bytes) -> Value {
    return LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                               ValueRange(bytes));
  };
  ImplicitLocOpBuilder entry =
      loop.getEntryBuilder(stream.accesses.front().forms.address->get().getLoc());
  Value step = loop.build(entry, stream.address.step);
  Value pointer = loop.addVariable(
      loop.buildStart(entry, stream.address),
      [&](ImplicitLocOpBuilder &latch, Value now) { return advance(latch, now, step); });
  for (const Access &access : stream.accesses) {
    Operation *op = access.forms.address->getOwner();
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    uint64_t offset = access.offset - stream.address.offset;
    Value old = access.forms.address->get();
    access.forms.address->set(loop.toSigned(offset) == 0
                                  ? pointer
                                  : advance(builder, pointer, loop.build(entry, {offset})));
    eraseIfDead(old);
  }
}

std::optional<ExitTest> Reducer::findExitTest() const {
  auto branch = dyn_cast<LLVM::CondBrOp>(loop.getLatch()->getTerminator());
  auto compare = branch ? branch.getCondition().getDefiningOp<LLVM::ICmpOp>() : nullptr;
  if (!compare || !compare->hasOneUse() || !loop.contains(compare) ||
      (loop.contains(&branch.getTrueDest()->front()) &&
       loop.contains(&branch.getFalseDest()->front())))
    return std::nullopt;
  Value tested = compare.getLhs(), bound = compare.getRhs();
  bool isSwapped = loop.isInvariant(tested);
  if (isSwapped)
    std::swap(tested, bound);
  Predicate predicate = compare.getPredicate();
  // Each row goes on while the first holds, or ends when the second does; then both mirrored.
  constexpr Predicate kForms[][4] = {
      {Predicate::ne, Predicate::eq, Predicate::ne, Predicate::eq},
      {Predicate::ult, Predicate::uge, Predicate::ugt, Predicate::ule},
      {Predicate::slt, Predicate::sge, Predicate::sgt, Predicate::sle}};
  unsigned column = (isSwapped ? 2 : 0) + (branch.getTrueDest() == loop.getHeader() ? 0 : 1);
  const auto *form = llvm::find_if(kForms, [&](auto &row) { return row[column] == predicate; });
  if (form == std::end(kForms) || !loop.isInvariant(bound) ||
      !(tested.getType().isInteger(32) || tested.getType().isInteger(64)))
    return std::nullopt;

  auto update = tested.getDefiningOp<LLVM::AddOp>();
  auto index = dyn_cast<BlockArgument>(update ? update.getLhs() : tested);
  if (!index || index.getOwner() != loop.getHeader() ||
      (update && loop.getNext(index).get() != tested))
    return std::nullopt;
  update = loop.getNext(index).get().getDefiningOp<LLVM::AddOp>();
  std::optional<APInt> step = update ? matchInteger(update.getRhs()) : std::nullopt;
  if (!step || update.getLhs() != index || !step->isStrictlyPositive() || !step->isSignedIntN(32))
    return std::nullopt;
  predicate = (*form)[0];
  bool isExact = (predicate != Predicate::ult && update.hasNoSignedWrap()) ||
                 (predicate != Predicate::slt && update.hasNoUnsignedWrap());
  return ExitTest{compare, index, bound, predicate, *step, tested != index, isExact};
}

/// Whether nothing needs the index but the test and, if so asked, the streams.
bool Reducer::servesOnly(const ExitTest &test, bool andStreams) const {
  llvm::SmallPtrSet<OpOperand *, 16> allowed = {&loop.getNext(test.index)};
  for (const Stream &stream : streams)
    for (const Access &access : stream.accesses)
      if (andStreams)
        allowed.insert(access.forms.address);
  SetVector<Value> derived;
  derived.insert(test.index);
  for (size_t next = 0; next < derived.size(); ++next)
    for (OpOperand &use : derived[next].getUses()) {
      Operation *user = use.getOwner();
      if (user == test.compare || allowed.contains(&use))
        continue;
      if (!isArithmetic(user) || !loop.contains(user) || user->use_empty())
        return false;
      derived.insert(user->getResult(0));
    }
  return true;
}

/// Empty unless it is a constant of 32 bits.
std::optional<APInt> Reducer::getTripCount(const ExitTest &test) const {
  std::optional<APInt> initial = matchInteger(loop.getInitial(test.index).get());
  std::optional<APInt> bound = matchInteger(test.bound);
  // Far from the ends of both the signed and the unsigned range.
  auto isTame = [](const std::optional<APInt> &number) { return number && number->isIntN(30); };
  if (!isTame(initial) || !isTame(bound) || !isTame(test.step))
    return std::nullopt;
  int64_t step = test.step.getSExtValue();
  int64_t distance = bound->getSExtValue() - initial->getSExtValue() + (test.testsNext ? 0 : step);
  if (distance <= 0 || (test.predicate == Predicate::ne && distance % step != 0))
    return std::nullopt;
  return APInt(32, llvm::divideCeil(distance, step));
}

bool Reducer::canCountDown(const ExitTest &test) const {
  return test.predicate == Predicate::ne || (test.testsNext && test.isExact) || getTripCount(test);
}

void Reducer::countDown(const ExitTest &test) {
  LLVM::ICmpOp compare = test.compare;
  ImplicitLocOpBuilder entry = loop.getEntryBuilder(compare.getLoc());
  auto constant = [&](const APInt &number) -> Value {
    return LLVM::ConstantOp::create(entry, entry.getIntegerType(number.getBitWidth()), number);
  };
  // The count is the distance to the bound. With an order, the loop ends at one step or less.
  Value initial = loop.getInitial(test.index).get(), count = test.bound;
  APInt step = test.step;
  Predicate predicate = test.predicate;
  std::optional<APInt> first = matchInteger(initial);
  if (std::optional<APInt> trips = getTripCount(test)) {
    count = constant(*trips);
    step = APInt(32, 1);
    predicate = Predicate::ne;
  } else if (first && first->isZero() && test.testsNext) {
    Operation *extension = count.getDefiningOp();
    bool isUnsigned = isa_and_present<LLVM::ZExtOp>(extension);
    if ((isUnsigned || (isa_and_present<LLVM::SExtOp>(extension) && predicate != Predicate::ult)) &&
        test.isExact && extension->getOperand(0).getType().isInteger(32)) {
      count = extension->getOperand(0);
      step = step.trunc(32);
      predicate = isUnsigned && predicate == Predicate::slt ? Predicate::ult : predicate;
    }
  } else {
    count = LLVM::SubOp::create(entry, count, initial);
    if (!test.testsNext)
      count = LLVM::AddOp::create(entry, count, constant(step));
    if (predicate != Predicate::ne) {
      Value isBelow = LLVM::ICmpOp::create(entry, predicate, initial, test.bound);
      count = LLVM::SelectOp::create(entry, isBelow, count, constant(step));
      predicate = Predicate::ult;
    }
  }

  bool goesOn = compare->user_begin()->getSuccessor(0) == loop.getHeader();
  loop.addVariable(count, [&](ImplicitLocOpBuilder &latch, Value now) {
    Value amount = constant(step);
    Value next = LLVM::SubOp::create(latch, now, amount);
    auto build = [&](Predicate toGoOn, Predicate toEnd, Value lhs, Value rhs) {
      compare.replaceAllUsesWith(
          LLVM::ICmpOp::create(latch, goesOn ? toGoOn : toEnd, lhs, rhs).getResult());
    };
    if (predicate == Predicate::ne)
      build(Predicate::ne, Predicate::eq, next, constant(APInt::getZero(step.getBitWidth())));
    else if (predicate == Predicate::ult)
      build(Predicate::ugt, Predicate::ule, now, amount);
    else
      build(Predicate::sgt, Predicate::sle, now, amount);
    return next;
  });
  eraseIfDead(compare);
  if (test.index.hasOneUse() && loop.getNext(test.index).get().hasOneUse())
    loop.eraseVariable(test.index);
}

void Reducer::run(const CFGLoop &blocks) {
  // The pointers of an outer loop would take registers from its inner ones.
  if (blocks.isInnermost())
    findStreams(blocks);
  std::optional<ExitTest> test = findExitTest();
  bool dropsIndex = test && canCountDown(*test) && servesOnly(*test, /*andStreams=*/true);
  auto isChosen = [&](const Stream &stream) {
    return stream.gain > 0 || (dropsIndex && stream.address.root == test->index);
  };
  int loss = 0;
  for (const Stream &stream : streams)
    loss -= isChosen(stream) ? std::min(stream.gain, 0) : 0;
  dropsIndex &= loss == 0 && llvm::count_if(streams, isChosen) <= rules.maxPointers;
  if (llvm::count_if(streams, isChosen) > rules.maxPointers)
    return;
  for (const Stream &stream : streams)
    if (isChosen(stream))
      follow(stream);
  if (dropsIndex && servesOnly(*test, /*andStreams=*/false))
    countDown(*test);
}

} // namespace

void reduceStrength(LLVM::LLVMFuncOp function, const LoopRules &rules, TypeLayout &layout) {
  Region &body = function.getBody();
  if (body.empty() || body.hasOneBlock())
    return;
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&body));
  SmallVector<CFGLoop *> outerFirst = loops.getLoopsInPreorder();
  for (CFGLoop *blocks : llvm::reverse(outerFirst))
    if (std::optional<SimpleLoop> loop = SimpleLoop::get(*blocks, layout, rules.addressSpace))
      Reducer(std::move(*loop), rules, layout).run(*blocks);
}

} // namespace lathe::prepare
