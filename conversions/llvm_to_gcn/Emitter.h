#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_EMITTER_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_EMITTER_H

#include "dialects/gcn/Moves.h"

namespace lathe::gcn {

enum class IntOp : uint8_t {
  Add,
  Sub,
  Mul,
  /// Products of operands that are known to fit in 24 bits.
  MulU24,
  MulI24,
  MulHiU,
  MulHiI,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  SMin,
  SMax,
  UMin,
  UMax,
};

inline bool isShift(IntOp op) { return op == IntOp::Shl || op == IntOp::LShr || op == IntOp::AShr; }

/// Builds instructions and integer arithmetic from machine values: constants, SGPRs and VGPRs. It
/// uses the SALU when every operand is scalar, and leaves out what a constant makes needless.
class Emitter {
public:
  using Value = mlir::Value;
  using Fields = mach::InstBuilder::Fields;

  explicit Emitter(mach::InstBuilder &builder) : builder(builder), target(builder.getTarget()) {}

  /// An instruction, after moving each operand to a bank that it takes.
  mach::InstOp inst(mach::FormRef variant, llvm::ArrayRef<Value> operands, Fields fields = {});
  /// Its first result.
  Value operator()(mach::FormRef variant, llvm::ArrayRef<Value> operands, Fields fields = {}) {
    return inst(variant, operands, fields)->getResult(0);
  }

  /// Constants of 32 bits or fewer are kept sign-extended.
  Value word(int64_t value) { return builder.imm(static_cast<int32_t>(value)); }
  Value f32(float value) { return word(llvm::bit_cast<int32_t>(value)); }
  Value f64(double value) { return builder.imm(llvm::bit_cast<int64_t>(value)); }
  Value undef(unsigned units = 1) { return builder.undef(target.getType(Bank::sgpr, units)); }
  Value exec() { return builder.physReg(Bank::sgpr, kMaskUnits, kExec); }

  bool areScalar(llvm::ArrayRef<Value> values) const {
    return llvm::all_of(values, [&](Value value) { return isScalar(target, value); });
  }
  Value unit(Value value, unsigned index) { return getUnit(builder, value, index); }
  Value low(Value value) { return unit(value, 0); }
  Value high(Value value) { return unit(value, 1); }
  llvm::SmallVector<Value, 4> split(Value value, unsigned units);
  /// `units` units of `value`, from `first`.
  Value slice(Value value, unsigned first, unsigned units);
  Value join(llvm::ArrayRef<Value> units) { return gcn::join(builder, units); }
  Value toVgprs(Value value, unsigned units = 1) {
    return moveTo(builder, value, Bank::vgpr, units);
  }
  Value toSgprs(Value value, unsigned units = 1) {
    return moveTo(builder, value, Bank::sgpr, units);
  }

  Value binary(IntOp op, Value a, Value b);
  Value binary(IntOp op, Value a, int64_t b) { return binary(op, a, word(b)); }
  /// `width` bits of `value` from bit `offset`, extended to 32.
  Value field(Value value, unsigned offset, unsigned width, bool isSigned);
  /// Records that `value` is already the extension of its lowest `width` bits.
  Value noteExtended(Value value, unsigned width, bool isSigned);

  /// Extends 32 bits to 64.
  Value widen(Value value, bool isSigned);
  /// `(a << shift) + b`.
  Value add64(Value a, Value b, unsigned shift = 0);
  Value sub64(Value a, Value b);
  /// The amount has 32 bits.
  Value shift64(IntOp op, Value value, Value amount);
  /// `a * b + c`, where `a` and `b` have 32 bits.
  Value multiplyAdd64(Value a, Value b, Value c, bool isSigned);
  Value multiply64(Value a, Value b);

  /// The mask that has every lane or none.
  Value toMask(Value scc);
  /// Chooses for each lane.
  Value select(Value mask, Value ifTrue, Value ifFalse, unsigned units = 1);

private:
  Value simplify(IntOp op, Value a, Value b);
  Value addWithCarry(Value a, Value b, bool subtracts);

  mach::InstBuilder &builder;
  const mach::TargetInfo &target;
  /// A width, and whether the extension is signed.
  llvm::DenseMap<Value, std::pair<unsigned, bool>> extensions;
};

} // namespace lathe::gcn

#endif
