#include "passes/arm_prepare/Expansions.h"

#include "passes/prepare/Intrinsics.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
namespace I = llvm::Intrinsic;

namespace lathe::arm {

namespace {

using prepare::Emitter;
using prepare::getLaneBits;
using Code = prepare::Opcode;
using Predicate = Emitter::Predicate;
using FloatPredicate = Emitter::FloatPredicate;

/// libgcc's letters for a type, or nothing.
StringRef getMode(Type type) {
  if (isa<IntegerType>(type))
    return type.isInteger(32) ? "si" : type.isInteger(64) ? "di" : type.isInteger(128) ? "ti" : "";
  return type.isF32() ? "sf" : type.isF64() ? "df" : type.isF128() ? "tf" : "";
}

/// The function of libm for `double`, or nothing.
StringRef getMathFunction(Code opcode, Type type) {
  static constexpr Code namedAlike[] = {
      Code::Fma,   Code::Sqrt,  Code::Floor,     Code::Ceil,      Code::FTrunc, Code::Rint,
      Code::Round, Code::Ldexp, Code::NearbyInt, Code::RoundEven, Code::Pow,    Code::Exp,
      Code::Exp2,  Code::Exp10, Code::Log,       Code::Log2,      Code::Log10,  Code::Sin,
      Code::Cos,   Code::Tan,   Code::ASin,      Code::ACos,      Code::ATan,   Code::ATan2,
      Code::Sinh,  Code::Cosh,  Code::Tanh};
  if (llvm::is_contained(namedAlike, opcode))
    return I::getBaseName(prepare::getIntrinsicId(opcode)).split('.').second;
  // For the other types, comparisons are cheaper than a call.
  if (type.isF128() && (opcode == Code::MinNum || opcode == Code::MaxNum))
    return opcode == Code::MinNum ? "fmin" : "fmax";
  return opcode == Code::FRem ? "fmod" : "";
}

class ScalarExpander {
public:
  ScalarExpander(Code opcode, Operation *op, Emitter &e, const mach::TargetInfo &target)
      : opcode(opcode), op(op), e(e), target(target), isA64(target.has(Feature::a64)),
        first(op->getOperand(0)), from(first.getType()), to(op->getResult(0).getType()) {}

  Value run();

private:
  Value divide();
  Value countOnes();
  Value copySign();
  Value convertInteger();
  Value roundLongToSingle();
  Value resizeFloat();
  Value compareQuads();
  Value compute();

  /// A function of the op's own operands.
  Value call(const Twine &name) {
    return e.callFunction(name, to, llvm::to_vector(op->getOperands()));
  }

  Code opcode;
  Operation *op;
  Emitter &e;
  const mach::TargetInfo &target;
  bool isA64;
  Value first;
  Type from, to;
};

/// The fields of FPCR, which on ARMv7 shares FPSCR with the status.
class ControlRegister {
public:
  ControlRegister(Emitter &e, bool isA64)
      : e(e), isA64(isA64), type(e.getBuilder().getIntegerType(isA64 ? 64 : 32)) {}

  Value read() { return e.callIntrinsic(isA64 ? I::aarch64_get_fpcr : I::arm_get_fpscr, type, {}); }
  void write(Value value) {
    e.callIntrinsic(isA64 ? I::aarch64_set_fpcr : I::arm_set_fpscr, {}, fit(value));
  }
  /// Takes the bits of `mask` from `value`.
  void update(int64_t mask, Value value) {
    Value kept = e.bitAnd(read(), ~mask);
    write(e.bitOr(kept, e.bitAnd(fit(value), mask)));
  }
  Value fit(Value value) { return e.resize(value, getLaneBits(type)); }

  /// RMode is 0 for nearest, 1 for up, 2 for down and 3 for zero: one less than in FLT_ROUNDS.
  static constexpr int64_t kRoundingShift = 22;
  /// The trap enables, and the modes from Len to AHP.
  static constexpr int64_t kModes = 0x07ff9f00;

private:
  Emitter &e;
  bool isA64;
  Type type;
};

} // namespace

Value ScalarExpander::divide() {
  bool isSigned = opcode == Code::SDiv;
  if (isA64)
    return to.isInteger(128) ? call(isSigned ? "__divti3" : "__udivti3") : nullptr;
  if (to.isInteger(32))
    return call(isSigned ? "__aeabi_idiv" : "__aeabi_uidiv");
  // These return the quotient where any function would, and the remainder after it.
  return to.isInteger(64) ? call(isSigned ? "__aeabi_ldivmod" : "__aeabi_uldivmod") : nullptr;
}

Value ScalarExpander::countOnes() {
  unsigned bits = getLaneBits(to);
  if (!isA64 || !target.has(Feature::neon) || bits > 128)
    return {};
  unsigned size = bits <= 64 ? 64 : 128;
  Type byte = e.getBuilder().getI8Type();
  Value bytes = e.bitcast(e.resize(first, size), VectorType::get(size / 8, byte));
  return e.resize(e.emit(Code::ReduceAdd, byte, e.emit(Code::Ctpop, bytes)), bits);
}

/// In the first lane of a vector, the bits need not visit a core register.
Value ScalarExpander::copySign() {
  unsigned bits = getLaneBits(to);
  if (!target.has(Feature::neon) || bits > 64)
    return {};
  auto spread = [&](Value scalar) {
    SmallVector<Value> lanes(std::max(64 / bits, 2U), e.poison(to));
    lanes.front() = scalar;
    return e.buildVector(VectorType::get(static_cast<int64_t>(lanes.size()), to), lanes);
  };
  return e.getLane(e.emit(opcode, {spread(first), spread(op->getOperand(1))}), 0);
}

/// Where `f64` would round, the lowest bits first give way to one that says if any of them is set.
/// Then only the last step rounds, in whatever mode is in force.
Value ScalarExpander::roundLongToSingle() {
  constexpr int64_t kLost = (1 << 11) - 1;
  Value odd = e.bitAnd(e.bitOr(first, e.add(e.bitAnd(first, kLost), kLost)), ~kLost);
  Value top = e.resize(e.lshr(first, 32), 32);
  if (opcode == Code::SIToFP)
    top = e.bitXor(top, e.signMask(top));
  Value exact = e.select(e.compare(Predicate::ult, top, 1 << 21), first, odd);
  return e.convertFloat(e.emit(opcode, e.getBuilder().getF64Type(), exact), to);
}

Value ScalarExpander::convertInteger() {
  if (from.isInteger(64) && to.isF32())
    return roundLongToSingle();
  bool needsCall =
      from.isF128() || to.isF128() || (isA64 && (from.isInteger(128) || to.isInteger(128)));
  if (!needsCall || getMode(from).empty() || getMode(to).empty())
    return {};
  StringRef stem = opcode == Code::SIToFP   ? "__float"
                   : opcode == Code::UIToFP ? "__floatun"
                   : opcode == Code::FPToSI ? "__fix"
                                            : "__fixuns";
  return call(stem + getMode(from) + getMode(to));
}

Value ScalarExpander::resizeFloat() {
  if (!getMode(from).empty() && !getMode(to).empty())
    return call(Twine(opcode == Code::FPExt ? "__extend" : "__trunc") + getMode(from) +
                getMode(to) + "2");
  if (target.has(Feature::fp16))
    return {};
  // These take and return the bits in core registers.
  Type word = e.getBuilder().getI32Type();
  if (from.isF16() && to.isF32())
    return e.bitcast(e.callFunction("__gnu_h2f_ieee", word, e.resize(e.getBits(first), 32)), to);
  if (!to.isF16() || from.isF128())
    return {};
  Value bits =
      e.callFunction(from.isF32() ? "__gnu_f2h_ieee" : "__gnu_d2h_ieee", word, e.getBits(first));
  return e.bitcast(e.resize(bits, 16), to);
}

/// Each function returns a number that compares with zero as the operands do with each other, and
/// that fails its own test if they are unordered.
Value ScalarExpander::compareQuads() {
  static constexpr struct {
    FloatPredicate holds, fails;
    StringLiteral function;
    Predicate test;
  } kRows[] = {{FloatPredicate::oeq, FloatPredicate::une, "__eqtf2", Predicate::eq},
               {FloatPredicate::olt, FloatPredicate::uge, "__lttf2", Predicate::slt},
               {FloatPredicate::ole, FloatPredicate::ugt, "__letf2", Predicate::sle},
               {FloatPredicate::ogt, FloatPredicate::ule, "__gttf2", Predicate::sgt},
               {FloatPredicate::oge, FloatPredicate::ult, "__getf2", Predicate::sge},
               {FloatPredicate::uno, FloatPredicate::ord, "__unordtf2", Predicate::ne}};
  FloatPredicate predicate = cast<LLVM::FCmpOp>(op).getPredicate();
  for (const auto &row : kRows) {
    if (predicate != row.holds && predicate != row.fails)
      continue;
    Value order =
        e.callFunction(row.function, e.getBuilder().getI32Type(), {first, op->getOperand(1)});
    return e.bitXor(e.compare(row.test, order, 0), predicate == row.holds ? 0 : 1);
  }
  return {};
}

Value ScalarExpander::compute() {
  if (from != to || !isa<FloatType>(to) || getMode(to).empty())
    return {};
  static constexpr std::pair<Code, StringLiteral> kArithmetic[] = {
      {Code::FAdd, "__add"}, {Code::FSub, "__sub"}, {Code::FMul, "__mul"}, {Code::FDiv, "__div"}};
  for (auto [known, stem] : kArithmetic)
    if (opcode == known)
      return call(stem + getMode(to) + "3");
  if (opcode == Code::PowI)
    return call("__powi" + getMode(to) + "2");
  StringRef name = getMathFunction(opcode, to);
  // On ARMv7 `long double` is `double`.
  StringRef suffix = to.isF32() ? "f" : to.isF64() ? "" : isA64 ? "l" : "f128";
  return name.empty() ? nullptr : call(name + suffix);
}

Value ScalarExpander::run() {
  switch (opcode) {
  case Code::SDiv:
  case Code::UDiv:
    return divide();
  case Code::Ctpop:
    return countOnes();
  case Code::CopySign:
    return copySign();
  case Code::SIToFP:
  case Code::UIToFP:
  case Code::FPToSI:
  case Code::FPToUI:
    return convertInteger();
  case Code::FPExt:
  case Code::FPTrunc:
    return resizeFloat();
  case Code::FCmp:
    return from.isF128() ? compareQuads() : nullptr;
  default:
    return compute();
  }
}

Value expandScalar(Code opcode, Operation *op, Emitter &emitter, const mach::TargetInfo &target) {
  return prepare::isLanewise(opcode) ? ScalarExpander(opcode, op, emitter, target).run() : nullptr;
}

/// The environment is laid out as the C library's `fenv_t`, and the mode as its `femode_t`.
FailureOr<Value> expandEnvironmentAccess(LLVM::CallIntrinsicOp call, Emitter &e,
                                         const mach::TargetInfo &target) {
  I::ID id = prepare::getIntrinsicId(call);
  if (!llvm::is_contained({I::get_rounding, I::set_rounding, I::get_fpmode, I::set_fpmode,
                           I::reset_fpmode, I::get_fpenv, I::set_fpenv, I::reset_fpenv},
                          id))
    return failure();
  bool isA64 = target.has(Feature::a64);
  ControlRegister control(e, isA64);
  Type wide = e.getBuilder().getI64Type();
  if (call->getNumResults() == 1) {
    Value value = control.read();
    if (id == I::get_rounding)
      value = e.bitAnd(e.add(e.lshr(value, ControlRegister::kRoundingShift), 1), 3);
    if (id == I::get_fpenv && isA64)
      value = e.bitOr(value, e.shl(e.callIntrinsic(I::aarch64_get_fpsr, wide, {}), 32));
    return e.resize(value, getLaneBits(call->getResult(0).getType()));
  }

  Value value = call.getArgs().empty() ? e.integer(wide, 0) : call.getArgs().front();
  if (id == I::set_rounding) {
    control.update(3 << ControlRegister::kRoundingShift,
                   e.shl(e.sub(value, 1), ControlRegister::kRoundingShift));
  } else if (id == I::set_fpmode || id == I::reset_fpmode) {
    control.update(ControlRegister::kModes, value);
  } else {
    control.write(e.resize(value, 32));
    if (isA64)
      e.callIntrinsic(I::aarch64_set_fpsr, {}, e.lshr(control.fit(value), 32));
  }
  return Value();
}

} // namespace lathe::arm
