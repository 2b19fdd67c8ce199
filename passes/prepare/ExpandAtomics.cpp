// An update without an instruction becomes a loop around `cmpxchg`. A value too narrow for that is
// a field of the aligned word that holds it.

#include "passes/prepare/ExpandAtomics.h"

#include "passes/prepare/Intrinsics.h"

using namespace mlir;
using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;
using Predicate = LLVM::ICmpPredicate;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::prepare {
namespace {

/// The strongest ordering that a failed exchange, which stores nothing, can have.
AtomicOrdering withoutRelease(AtomicOrdering ordering) {
  if (ordering == AtomicOrdering::release)
    return AtomicOrdering::monotonic;
  return ordering == AtomicOrdering::acq_rel ? AtomicOrdering::acquire : ordering;
}

/// Builds in front of one atomic op, and replaces it.
class Expander {
public:
  template <typename Op>
  Expander(Op op, const AtomicRules &rules, TypeLayout &layout)
      : op(op), builder(op.getLoc(), op), rules(rules), layout(layout), pointer(op.getPtr()),
        type(op.getVal().getType()), bits(layout.getSizeInBits(type)),
        wordType(builder.getIntegerType(std::max(bits, rules.getLeastExchangeBits()))),
        alignment(op.getAlignment().value_or(0) != 0 ? *op.getAlignment() : bits / 8),
        scope(op.getSyncscope().value_or("")), isVolatile(op.getVolatile_()) {}

  void run() {
    auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
    if (rules.isUnshared(cast<LLVM::LLVMPointerType>(pointer.getType())))
      return accessPlainly();
    if (!rules.canExchange(bits, alignment) || (update ? rules.isNative(update) : !isNarrow()))
      return;
    if (isNarrow())
      findWord();
    if (!update)
      exchangeField(cast<LLVM::AtomicCmpXchgOp>(op));
    else if (isNarrow() &&
             llvm::is_contained({AtomicBinOp::_and, AtomicBinOp::_or, AtomicBinOp::_xor},
                                update.getBinOp()))
      updateWholeWord(update);
    else
      updateInLoop(update);
  }

private:
  bool isNarrow() const { return bits < wordType.getWidth(); }

  Value constant(Type integer, int64_t value) {
    return LLVM::ConstantOp::create(builder, integer,
                                    APInt(64, value).sextOrTrunc(integer.getIntOrFloatBitWidth()));
  }
  Value invert(Value value) {
    return LLVM::XOrOp::create(builder, value, constant(value.getType(), -1));
  }
  Value compare(Predicate predicate, Value a, Value b) {
    return LLVM::ICmpOp::create(builder, predicate, a, b);
  }
  Value select(Value condition, Value a, Value b) {
    return LLVM::SelectOp::create(builder, condition, a, b);
  }
  Value call(Intrinsic::ID id, Value a, Value b) {
    return createIntrinsic(builder, op->getLoc(), id, type, {a, b})->getResult(0);
  }

  /// What an update stores.
  Value apply(AtomicBinOp operation, Value old, Value operand) {
    switch (operation) {
    case AtomicBinOp::xchg:
      return operand;
    case AtomicBinOp::add:
      return LLVM::AddOp::create(builder, old, operand);
    case AtomicBinOp::sub:
      return LLVM::SubOp::create(builder, old, operand);
    case AtomicBinOp::_and:
      return LLVM::AndOp::create(builder, old, operand);
    case AtomicBinOp::nand:
      return invert(LLVM::AndOp::create(builder, old, operand));
    case AtomicBinOp::_or:
      return LLVM::OrOp::create(builder, old, operand);
    case AtomicBinOp::_xor:
      return LLVM::XOrOp::create(builder, old, operand);
    case AtomicBinOp::max:
      return call(Intrinsic::smax, old, operand);
    case AtomicBinOp::min:
      return call(Intrinsic::smin, old, operand);
    case AtomicBinOp::umax:
      return call(Intrinsic::umax, old, operand);
    case AtomicBinOp::umin:
      return call(Intrinsic::umin, old, operand);
    case AtomicBinOp::fadd:
      return LLVM::FAddOp::create(builder, old, operand);
    case AtomicBinOp::fsub:
      return LLVM::FSubOp::create(builder, old, operand);
    case AtomicBinOp::fmax:
      return call(Intrinsic::maxnum, old, operand);
    case AtomicBinOp::fmin:
      return call(Intrinsic::minnum, old, operand);
    case AtomicBinOp::fmaximum:
      return call(Intrinsic::maximum, old, operand);
    case AtomicBinOp::fminimum:
      return call(Intrinsic::minimum, old, operand);
    case AtomicBinOp::uinc_wrap: {
      Value next = LLVM::AddOp::create(builder, old, constant(type, 1));
      Value wraps = compare(Predicate::uge, old, operand);
      return select(wraps, constant(type, 0), next);
    }
    case AtomicBinOp::udec_wrap: {
      // Zero goes to the highest number, which no operand exceeds.
      Value previous = LLVM::SubOp::create(builder, old, constant(type, 1));
      return call(Intrinsic::umin, previous, operand);
    }
    case AtomicBinOp::usub_cond: {
      Value difference = LLVM::SubOp::create(builder, old, operand);
      return select(compare(Predicate::uge, old, operand), difference, old);
    }
    case AtomicBinOp::usub_sat:
      return call(Intrinsic::usub_sat, old, operand);
    }
    llvm_unreachable("every operation has a case");
  }

  void replace(Value value) {
    op->getResult(0).replaceAllUsesWith(value);
    op->erase();
  }

  void accessPlainly() {
    Value old = LLVM::LoadOp::create(builder, type, pointer, alignment, isVolatile);
    auto store = [&](Value value) {
      LLVM::StoreOp::create(builder, value, pointer, alignment, isVolatile);
    };
    if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op)) {
      store(apply(update.getBinOp(), old, update.getVal()));
      return replace(old);
    }
    auto exchange = cast<LLVM::AtomicCmpXchgOp>(op);
    Value isEqual = compare(Predicate::eq, old, exchange.getCmp());
    store(select(isEqual, exchange.getVal(), old));
    replaceExchange(builder, op, old, isEqual);
  }

  /// Moves `pointer` to the word, and sets `shift` and `others`. Every target is little-endian.
  void findWord() {
    unsigned bytes = wordType.getWidth() / 8;
    shift = constant(wordType, 0);
    if (alignment < bytes) {
      Value address = LLVM::PtrToIntOp::create(builder, wordType, pointer);
      Value skipped = LLVM::AndOp::create(builder, address, constant(wordType, bytes - 1));
      Value back = LLVM::SubOp::create(builder, shift, skipped);
      pointer = LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                                    ValueRange(back));
      shift = LLVM::ShlOp::create(builder, skipped, constant(wordType, 3));
      alignment = bytes;
    }
    others = invert(place(constant(builder.getIntegerType(bits), -1)));
  }

  /// A word that holds `value`, and zeros around it.
  Value place(Value value) {
    Type integer = builder.getIntegerType(bits);
    if (isa<LLVM::LLVMPointerType>(value.getType()))
      value = LLVM::PtrToIntOp::create(builder, integer, value);
    else if (value.getType() != integer)
      value = LLVM::BitcastOp::create(builder, integer, value);
    if (!isNarrow())
      return value;
    return LLVM::ShlOp::create(builder, LLVM::ZExtOp::create(builder, wordType, value), shift);
  }

  Value extract(Value word) {
    if (isNarrow())
      word = LLVM::TruncOp::create(builder, builder.getIntegerType(bits),
                                   LLVM::LShrOp::create(builder, word, shift));
    if (isa<LLVM::LLVMPointerType>(type))
      return LLVM::IntToPtrOp::create(builder, type, word);
    return word.getType() == type ? word : LLVM::BitcastOp::create(builder, type, word);
  }

  Value insert(Value word, Value value) {
    if (!isNarrow())
      return place(value);
    Value kept = LLVM::AndOp::create(builder, word, others);
    return LLVM::OrOp::create(builder, kept, place(value));
  }

  /// Starts a block before the op. Its argument is the word as last seen.
  Block *beginLoop() {
    Value first =
        LLVM::LoadOp::create(builder, wordType, pointer, alignment, isVolatile,
                             /*isNonTemporal=*/false, /*isInvariant=*/false,
                             /*isInvariantGroup=*/false, AtomicOrdering::monotonic, scope);
    Block *before = op->getBlock();
    Block *loop = builder.createBlock(before->splitBlock(op), wordType, op->getLoc());
    builder.setInsertionPointToEnd(before);
    LLVM::BrOp::create(builder, first, loop);
    builder.setInsertionPointToEnd(loop);
    return loop;
  }

  void endLoop(Block *loop, Value isDone, Value seen) {
    LLVM::CondBrOp::create(builder, isDone, op->getBlock(), ValueRange(), loop, seen);
    builder.setInsertionPoint(op);
  }

  /// Gives the word that was there, and whether it was the expected one.
  std::pair<Value, Value> exchangeWord(Value expected, Value wanted, AtomicOrdering success,
                                       AtomicOrdering failure, bool isWeak) {
    auto exchange = LLVM::AtomicCmpXchgOp::create(builder, pointer, expected, wanted, success,
                                                  failure, scope, alignment, isWeak, isVolatile);
    exchange->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    Value seen = LLVM::ExtractValueOp::create(builder, exchange, 0);
    return {seen, LLVM::ExtractValueOp::create(builder, exchange, 1)};
  }

  void updateInLoop(LLVM::AtomicRMWOp update) {
    Block *loop = beginLoop();
    Value word = loop->getArgument(0);
    Value wanted = insert(word, apply(update.getBinOp(), extract(word), update.getVal()));
    auto [seen, isDone] = exchangeWord(word, wanted, update.getOrdering(),
                                       withoutRelease(update.getOrdering()), /*isWeak=*/true);
    endLoop(loop, isDone, seen);
    replace(extract(seen));
  }

  /// A bitwise operation can leave the rest of the word as it is.
  void updateWholeWord(LLVM::AtomicRMWOp update) {
    Value operand = place(update.getVal());
    if (update.getBinOp() == AtomicBinOp::_and)
      operand = LLVM::OrOp::create(builder, operand, others);
    auto whole = LLVM::AtomicRMWOp::create(builder, update.getBinOp(), pointer, operand,
                                           update.getOrdering(), scope, alignment, isVolatile);
    whole->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    replace(op->use_empty() ? nullptr : extract(whole));
    expandAtomic(whole, rules, layout);
  }

  /// Tries again for as long as only the rest of the word was unexpected.
  void exchangeField(LLVM::AtomicCmpXchgOp exchange) {
    Block *loop = beginLoop();
    Value expected = insert(loop->getArgument(0), exchange.getCmp());
    Value wanted = insert(loop->getArgument(0), exchange.getVal());
    auto [seen, isEqual] = exchangeWord(expected, wanted, exchange.getSuccessOrdering(),
                                        exchange.getFailureOrdering(), /*isWeak=*/true);
    Value old = extract(seen);
    Value differs = compare(Predicate::ne, old, exchange.getCmp());
    endLoop(loop, LLVM::OrOp::create(builder, isEqual, differs), seen);
    replaceExchange(builder, op, old, isEqual);
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
  const AtomicRules &rules;
  TypeLayout &layout;
  Value pointer;
  Type type;
  unsigned bits;
  IntegerType wordType;
  unsigned alignment;
  StringRef scope;
  bool isVolatile;
  /// Of a narrow value: its lowest bit in the word, and the mask of the word's other bits.
  Value shift, others;
};

} // namespace

void replaceExchange(OpBuilder &builder, Operation *op, Value old, Value isEqual) {
  Location loc = op->getLoc();
  Value pair = LLVM::PoisonOp::create(builder, loc, op->getResult(0).getType());
  pair = LLVM::InsertValueOp::create(builder, loc, pair, old, ArrayRef<int64_t>{0});
  pair = LLVM::InsertValueOp::create(builder, loc, pair, isEqual, ArrayRef<int64_t>{1});
  op->getResult(0).replaceAllUsesWith(pair);
  op->erase();
}

void expandAtomic(Operation *op, const AtomicRules &rules, TypeLayout &layout) {
  if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op))
    Expander(update, rules, layout).run();
  else
    Expander(cast<LLVM::AtomicCmpXchgOp>(op), rules, layout).run();
}

} // namespace lathe::prepare
