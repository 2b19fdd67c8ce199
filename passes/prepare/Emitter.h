#ifndef LATHE_PASSES_PREPARE_EMITTER_H
#define LATHE_PASSES_PREPARE_EMITTER_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Opcode.h"

namespace lathe::prepare {

class LegalityRules;
class TypeLayout;

/// The width of an integer or a float, or of the lanes of a vector of them.
unsigned getLaneBits(mlir::Type type);
/// One for a scalar.
unsigned getLaneCount(mlir::Type type);
/// `type` with `lane` for its lanes, or `lane` if it is a scalar.
mlir::Type withLaneType(mlir::Type type, mlir::Type lane);
/// The same, with integers of `bits`.
mlir::Type withLaneBits(mlir::Type type, unsigned bits);

/// Builds the expansion of an operation. It may use any type and any opcode, on scalars or lane by
/// lane: each op is legalised as it is built, and integer constants are folded.
class Emitter {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;
  using Predicate = mlir::LLVM::ICmpPredicate;
  using FloatPredicate = mlir::LLVM::FCmpPredicate;

  /// A value, or a small constant of the other operand's type.
  struct Operand {
    Operand(Value value) : value(value) {}
    Operand(int64_t constant) : constant(constant) {}
    Value value;
    int64_t constant = 0;
  };

  /// The operation that made a vector, which its legal pieces no longer show.
  struct Origin {
    Opcode opcode;
    Value lhs, rhs;
  };

  virtual ~Emitter() = default;

  const LegalityRules &getRules() const { return rules; }
  TypeLayout &getLayout() const { return layout; }
  mlir::Builder &getBuilder() { return builder; }

  /// Constants, which fill every lane of a vector type.
  Value integer(Type type, const llvm::APInt &value);
  Value integer(Type type, int64_t value);
  /// A constant vector whose lane `i` is `getLane(i)`.
  Value integers(Type type, llvm::function_ref<uint64_t(unsigned)> getLane);
  Value real(Type type, const llvm::APFloat &value);
  Value real(Type type, double value);
  Value boolean(bool value) { return integer(builder.getI1Type(), value ? -1 : 0); }
  virtual Value constant(Type type, mlir::Attribute value) = 0;
  virtual Value poison(Type type) = 0;

  /// Any opcode but a comparison or a GEP.
  Value emit(Opcode opcode, Type result, llvm::ArrayRef<Value> operands);
  /// The result has the type of the first operand.
  Value emit(Opcode opcode, llvm::ArrayRef<Value> operands) {
    return emit(opcode, operands.front().getType(), operands);
  }
  Value callIntrinsic(llvm::Intrinsic::ID id, Type result, llvm::ArrayRef<Value> operands);
  /// Calls the run-time library.
  virtual Value callFunction(const llvm::Twine &name, Type result,
                             llvm::ArrayRef<Value> operands) = 0;

  Value add(Value lhs, Operand rhs) { return binary(Opcode::Add, lhs, rhs); }
  Value sub(Value lhs, Operand rhs) { return binary(Opcode::Sub, lhs, rhs); }
  Value mul(Value lhs, Operand rhs) { return binary(Opcode::Mul, lhs, rhs); }
  Value bitAnd(Value lhs, Operand rhs) { return binary(Opcode::And, lhs, rhs); }
  Value bitOr(Value lhs, Operand rhs) { return binary(Opcode::Or, lhs, rhs); }
  Value bitXor(Value lhs, Operand rhs) { return binary(Opcode::XOr, lhs, rhs); }
  Value shl(Value lhs, Operand rhs) { return binary(Opcode::Shl, lhs, rhs); }
  Value lshr(Value lhs, Operand rhs) { return binary(Opcode::LShr, lhs, rhs); }
  Value ashr(Value lhs, Operand rhs) { return binary(Opcode::AShr, lhs, rhs); }
  Value negate(Value value) { return sub(integer(value.getType(), 0), value); }
  /// All ones where `value` is negative, and zero elsewhere.
  Value signMask(Value value) { return ashr(value, getLaneBits(value.getType()) - 1); }
  /// Negates `value` where `mask` is all ones.
  Value applySign(Value value, Value mask) { return sub(bitXor(value, mask), mask); }
  Value multiplyHigh(Value lhs, Value rhs, bool isSigned);

  Value compare(Predicate predicate, Value lhs, Operand rhs);
  Value compare(FloatPredicate predicate, Value lhs, Value rhs);
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return emit(Opcode::Select, ifTrue.getType(), {condition, ifTrue, ifFalse});
  }

  /// Extends or truncates integers to `bits`.
  Value resize(Value value, unsigned bits, bool isSigned = false);
  /// Extends or rounds floats to the scalar type `lane`.
  Value convertFloat(Value value, Type lane);
  Value bitcast(Value value, Type type);
  /// The bits of floats, as integers.
  Value getBits(Value value) {
    return bitcast(value, withLaneBits(value.getType(), getLaneBits(value.getType())));
  }
  /// Adds a number of bytes to a pointer.
  Value advance(Value pointer, Value bytes);

  /// Known for the extensions, differences, products, masks and right shifts of a vector unit.
  virtual std::optional<Origin> findOrigin(Value vector) const = 0;
  virtual Value getLane(Value vector, unsigned index) = 0;
  virtual Value buildVector(Type type, llvm::ArrayRef<Value> scalars) = 0;
  /// `mask` indexes the lanes of all `inputs`, whose lengths may differ; -1 is undefined.
  virtual Value shuffle(llvm::ArrayRef<Value> inputs, llvm::ArrayRef<int32_t> mask) = 0;
  Value subvector(Value vector, unsigned first, unsigned count);
  Value splat(Type type, Value scalar);
  virtual Value buildAggregate(Type type, llvm::ArrayRef<Value> members) = 0;

protected:
  Emitter(mlir::MLIRContext *context, const LegalityRules &rules, TypeLayout &layout)
      : builder(mlir::UnknownLoc::get(context), context), rules(rules), layout(layout) {}

  /// Legalises a new op, and returns what stands for its result.
  virtual Value finish(mlir::Operation *op) = 0;
  /// Takes a new op as legal.
  virtual Value keep(mlir::Operation *op) = 0;
  mlir::Operation *create(Opcode opcode, Type result, llvm::ArrayRef<Value> operands);

  mlir::ImplicitLocOpBuilder builder;
  const LegalityRules &rules;
  TypeLayout &layout;

private:
  Value materialize(Operand operand, Type type) {
    return operand.value ? operand.value : integer(type, operand.constant);
  }
  Value binary(Opcode opcode, Value lhs, Operand rhs) {
    return emit(opcode, {lhs, materialize(rhs, lhs.getType())});
  }
  Value fold(Opcode opcode, Type result, llvm::ArrayRef<Value> operands);
  Value foldBinary(Opcode opcode, Value lhs, Value rhs);
  Value multiplyHighByHalves(Value lhs, Value rhs, bool isSigned);
};

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_EMITTER_H
