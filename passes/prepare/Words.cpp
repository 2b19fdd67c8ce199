// Integers of illegal widths, as lists of legal words. One below 64 bits is a single word.

#include "passes/prepare/Legalizer.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

using Predicate = Emitter::Predicate;

Values addWords(Emitter &e, Opcode opcode, ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
  auto findCarry = [&](Value result, Value left, Value right) {
    if (matchInteger(left) == 0 && opcode == Opcode::Add)
      return e.boolean(false);
    if (matchInteger(right) == 0)
      return e.boolean(false);
    return opcode == Opcode::Add ? e.compare(Predicate::ult, result, left)
                                 : e.compare(Predicate::ult, left, right);
  };
  Values words;
  Value carry = e.boolean(false);
  for (auto [left, right] : llvm::zip(lhs, rhs)) {
    Value partial = e.emit(opcode, {left, right});
    Value carried = e.resize(carry, getLaneBits(left.getType()));
    words.push_back(e.emit(opcode, {partial, carried}));
    if (words.size() == lhs.size())
      break;
    Value first = findCarry(partial, left, right);
    carry = e.bitOr(first, findCarry(words.back(), partial, carried));
  }
  return words;
}

Values multiplyWords(Emitter &e, ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
  size_t count = lhs.size();
  auto isSignExtended = [](ArrayRef<Value> words) {
    auto sign = words.back().getDefiningOp<LLVM::AShrOp>();
    return sign && sign.getLhs() == words.front() && matchInteger(sign.getRhs()) == 63;
  };
  if (count == 2 && isSignExtended(lhs) && isSignExtended(rhs))
    return {e.mul(lhs[0], rhs[0]), e.multiplyHigh(lhs[0], rhs[0], /*isSigned=*/true)};
  Value zero = e.integer(lhs.front().getType(), 0);
  Values sum(count, zero);
  for (size_t i = 0; i < count; ++i) {
    Values low(count, zero), high(count, zero);
    for (size_t j = 0; i + j < count; ++j) {
      if (matchInteger(lhs[i]) == 0 || matchInteger(rhs[j]) == 0)
        continue;
      low[i + j] = e.mul(lhs[i], rhs[j]);
      if (i + j + 1 < count)
        high[i + j + 1] = e.multiplyHigh(lhs[i], rhs[j], /*isSigned=*/false);
    }
    sum = addWords(e, Opcode::Add, addWords(e, Opcode::Add, sum, low), high);
  }
  return sum;
}

/// Shifts by whole words, then by bits.
Values shiftWords(Emitter &e, Opcode opcode, Values words, Value amount) {
  if (words.size() == 1)
    return {e.emit(opcode, {words.front(), amount})};
  bool isLeft = opcode == Opcode::Shl;
  Value fill = opcode == Opcode::AShr ? e.signMask(words.back()) : e.integer(amount.getType(), 0);
  // From here on, words move towards the front.
  if (isLeft)
    std::reverse(words.begin(), words.end());
  auto at = [&](size_t index) { return index < words.size() ? words[index] : fill; };

  for (size_t step = 1; step < words.size(); step *= 2) {
    Value bit = e.bitAnd(amount, static_cast<int64_t>(64 * step));
    std::optional<APInt> known = matchInteger(bit);
    Value moves = known ? e.boolean(!known->isZero()) : e.compare(Predicate::ne, bit, 0);
    for (size_t index = 0; index < words.size(); ++index)
      words[index] = e.select(moves, at(index + step), words[index]);
  }
  Value bits = e.bitAnd(amount, 63);
  for (size_t index = 0; index + 1 < words.size(); ++index)
    words[index] = isLeft ? e.emit(Opcode::Fshl, {words[index], words[index + 1], bits})
                          : e.emit(Opcode::Fshr, {words[index + 1], words[index], bits});
  words.back() = e.emit(opcode, {words.back(), bits});
  if (isLeft)
    std::reverse(words.begin(), words.end());
  return words;
}

Predicate makeUnsigned(Predicate predicate) {
  switch (predicate) {
  case Predicate::slt:
    return Predicate::ult;
  case Predicate::sle:
    return Predicate::ule;
  case Predicate::sgt:
    return Predicate::ugt;
  case Predicate::sge:
    return Predicate::uge;
  default:
    return predicate;
  }
}

Value compareWords(Emitter &e, Predicate predicate, ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
  if (lhs.size() == 1)
    return e.compare(predicate, lhs.front(), rhs.front());
  if (predicate == Predicate::eq || predicate == Predicate::ne) {
    Value differences = e.integer(lhs.front().getType(), 0);
    for (auto [left, right] : llvm::zip(lhs, rhs))
      differences = e.bitOr(differences, e.bitXor(left, right));
    return e.compare(predicate, differences, 0);
  }
  Value result = e.compare(makeUnsigned(predicate), lhs.front(), rhs.front());
  for (size_t index = 1; index < lhs.size(); ++index) {
    bool isTop = index + 1 == lhs.size();
    Value own = e.compare(isTop ? predicate : makeUnsigned(predicate), lhs[index], rhs[index]);
    result = e.select(e.compare(Predicate::eq, lhs[index], rhs[index]), result, own);
  }
  return result;
}

} // namespace

Type Legalizer::getWordType(Type type) {
  if (isLegal(type))
    return type;
  return builder.getIntegerType(std::clamp<unsigned>(llvm::PowerOf2Ceil(getLaneBits(type)), 8, 64));
}

Values Legalizer::getWords(Value value, Extension extension) {
  Record *record = findRecord(value);
  if (!record)
    return {value};
  Values words = record->values;
  Value &top = words.back();
  unsigned wordBits = getLaneBits(top.getType());
  unsigned spare = words.size() * wordBits - getLaneBits(value.getType());
  if (extension == Extension::Zero)
    top = bitAnd(top, integer(top.getType(), APInt::getLowBitsSet(wordBits, wordBits - spare)));
  else if (extension == Extension::Sign)
    top = ashr(shl(top, spare), spare);
  return words;
}

Value Legalizer::fromWords(Type type, ArrayRef<Value> words) {
  return isLegal(type) ? words.front() : join(type, words);
}

/// Returns null unless `op` is a basic integer operation, or selects a value in pieces.
Value Legalizer::lowerOnWords(Opcode opcode, Operation *op) {
  Type type = op->getResult(0).getType();
  auto wordsOf = [&](unsigned operand, Extension extension = Extension::Any) {
    return getWords(op->getOperand(operand), extension);
  };
  auto pairwise = [&](unsigned first, auto combine) {
    Values lhs = wordsOf(first), rhs = wordsOf(first + 1), results;
    for (auto [left, right] : llvm::zip(lhs, rhs))
      results.push_back(combine(left, right));
    return join(type, results);
  };

  switch (opcode) {
  case Opcode::Select:
    if (getForm(type) == Form::Members || getForm(type) == Form::Quad) {
      Values members;
      for (auto [left, right] :
           llvm::zip(findRecord(op->getOperand(1))->values, findRecord(op->getOperand(2))->values))
        members.push_back(select(op->getOperand(0), left, right));
      return join(type, members);
    }
    return pairwise(1, [&](Value a, Value b) { return select(op->getOperand(0), a, b); });
  case Opcode::And:
  case Opcode::Or:
  case Opcode::XOr:
    return pairwise(0, [&](Value a, Value b) { return emit(opcode, {a, b}); });
  case Opcode::Add:
  case Opcode::Sub:
    return join(type, addWords(*this, opcode, wordsOf(0), wordsOf(1)));
  case Opcode::Mul:
    return join(type, multiplyWords(*this, wordsOf(0), wordsOf(1)));
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr: {
    Extension right = opcode == Opcode::AShr ? Extension::Sign : Extension::Zero;
    Value amount = wordsOf(1, Extension::Zero).front();
    Values words = wordsOf(0, opcode == Opcode::Shl ? Extension::Any : right);
    return join(type, shiftWords(*this, opcode, words, amount));
  }
  case Opcode::ICmp: {
    Predicate predicate = cast<LLVM::ICmpOp>(op).getPredicate();
    Extension extension = predicate == makeUnsigned(predicate) ? Extension::Zero : Extension::Sign;
    Values lhs = wordsOf(0, extension);
    return compareWords(*this, predicate, lhs, wordsOf(1, extension));
  }
  case Opcode::Trunc:
  case Opcode::ZExt:
  case Opcode::SExt: {
    bool isSigned = opcode == Opcode::SExt;
    Extension widening = isSigned ? Extension::Sign : Extension::Zero;
    Values words = wordsOf(0, opcode == Opcode::Trunc ? Extension::Any : widening);
    Type word = getWordType(type);
    size_t count = llvm::divideCeil(getLaneBits(type), 64);
    words.front() = resize(words.front(), getLaneBits(word), isSigned);
    if (count > words.size())
      words.resize(count, isSigned ? signMask(words.back()) : integer(word, 0));
    return fromWords(type, ArrayRef(words).take_front(count));
  }
  default:
    return {};
  }
}

} // namespace lathe::prepare
