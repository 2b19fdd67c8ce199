#include "conversions/llvm_to_gcn/Emitter.h"

#include "dialects/gcn/Encoding.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using mach::matchImm;
using O = Opcode;

namespace {
struct IntRow {
  Opcode scalar, vector;
  bool commutes;
  uint32_t (*fold)(uint32_t a, uint32_t b);
};
} // namespace

using U = uint32_t;
static int32_t asSigned(U value) { return static_cast<int32_t>(value); }
static U multiply(U a, U b) { return a * b; }

// In the order of IntOp.
static constexpr IntRow kIntRows[] = {
    {O::s_add_i32, O::v_add_u32, true, [](U a, U b) { return a + b; }},
    {O::s_sub_i32, O::v_sub_u32, false, [](U a, U b) { return a - b; }},
    {O::s_mul_i32, O::v_mul_lo_u32, true, multiply},
    {O::s_mul_i32, O::v_mul_u32_u24, true, multiply},
    {O::s_mul_i32, O::v_mul_i32_i24, true, multiply},
    {O::s_mul_hi_u32, O::v_mul_hi_u32, true, [](U a, U b) { return llvm::Hi_32(uint64_t(a) * b); }},
    {O::s_mul_hi_i32, O::v_mul_hi_i32, true,
     [](U a, U b) { return llvm::Hi_32(int64_t(asSigned(a)) * asSigned(b)); }},
    {O::s_and_b32, O::v_and_b32, true, [](U a, U b) { return a & b; }},
    {O::s_or_b32, O::v_or_b32, true, [](U a, U b) { return a | b; }},
    {O::s_xor_b32, O::v_xor_b32, true, [](U a, U b) { return a ^ b; }},
    {O::s_lshl_b32, O::v_lshlrev_b32, false, [](U a, U b) { return a << (b & 31); }},
    {O::s_lshr_b32, O::v_lshrrev_b32, false, [](U a, U b) { return a >> (b & 31); }},
    {O::s_ashr_i32, O::v_ashrrev_i32, false, [](U a, U b) -> U { return asSigned(a) >> (b & 31); }},
    {O::s_min_i32, O::v_min_i32, true, [](U a, U b) { return asSigned(a) < asSigned(b) ? a : b; }},
    {O::s_max_i32, O::v_max_i32, true, [](U a, U b) { return asSigned(a) > asSigned(b) ? a : b; }},
    {O::s_min_u32, O::v_min_u32, true, [](U a, U b) { return a < b ? a : b; }},
    {O::s_max_u32, O::v_max_u32, true, [](U a, U b) { return a > b ? a : b; }},
};

static bool isZero(Value value) { return matchImm(value) == 0; }

mach::InstOp Emitter::inst(mach::FormRef variant, ArrayRef<Value> operands, Fields fields) {
  SmallVector<Value, 4> moved(operands);
  const mach::Form *form = target.findForm(variant);
  for (auto [desc, operand] : llvm::zip_equal((form ? form : variant.form)->operands, moved)) {
    if (auto type = dyn_cast<mach::RegType>(operand.getType())) {
      if (desc.acceptsBank(target.getBank(type)))
        continue;
    } else if (desc.imm) {
      std::optional<int64_t> value = matchImm(operand);
      if (value && getConstantWidth(desc) == 16)
        operand = builder.imm(static_cast<int16_t>(*value));
      continue;
    }
    operand = moveTo(builder, operand, desc.defaultBank, desc.units);
  }
  return builder.inst(variant, moved, fields);
}

SmallVector<Value, 4> Emitter::split(Value value, unsigned units) {
  SmallVector<Value, 4> parts;
  for (unsigned index = 0; index < units; ++index)
    parts.push_back(unit(value, index));
  return parts;
}

Value Emitter::slice(Value value, unsigned first, unsigned units) {
  SmallVector<Value, 4> parts;
  for (unsigned index = 0; index < units; ++index)
    parts.push_back(unit(value, first + index));
  return join(parts);
}

/// Null unless the constant `b` allows something cheaper.
Value Emitter::simplify(IntOp op, Value a, Value b) {
  std::optional<int64_t> constant = matchImm(b);
  if (!constant)
    return {};
  auto bits = static_cast<uint32_t>(*constant);
  switch (op) {
  case IntOp::Mul:
  case IntOp::MulU24:
  case IntOp::MulI24:
    if (llvm::isPowerOf2_32(bits))
      return binary(IntOp::Shl, a, llvm::Log2_32(bits));
    return bits == 0 ? b : Value();
  case IntOp::MulHiU:
  case IntOp::MulHiI:
    return bits == 0 ? b : Value();
  case IntOp::And:
    return bits == 0 ? b : bits == UINT32_MAX ? a : Value();
  case IntOp::Or:
    return bits == 0 ? a : bits == UINT32_MAX ? b : Value();
  case IntOp::Xor:
  case IntOp::Add:
  case IntOp::Sub:
  case IntOp::Shl:
  case IntOp::LShr:
  case IntOp::AShr:
    return bits == 0 ? a : Value();
  default:
    return {};
  }
}

Value Emitter::binary(IntOp op, Value a, Value b) {
  const IntRow &row = kIntRows[static_cast<unsigned>(op)];
  if (std::optional<int64_t> left = matchImm(a)) {
    if (std::optional<int64_t> right = matchImm(b))
      return word(row.fold(*left, *right));
    if (row.commutes)
      std::swap(a, b);
  }
  if (Value simpler = simplify(op, a, b))
    return simpler;
  if (areScalar({a, b}))
    return (*this)(row.scalar, {a, b});
  return isShift(op) ? (*this)(row.vector, {b, a}) : (*this)(row.vector, {a, b});
}

Value Emitter::noteExtended(Value value, unsigned width, bool isSigned) {
  extensions.try_emplace(value, width, isSigned);
  return value;
}

Value Emitter::field(Value value, unsigned offset, unsigned width, bool isSigned) {
  if (std::optional<int64_t> constant = matchImm(value)) {
    uint64_t bits = *constant >> offset & llvm::maskTrailingOnes<uint64_t>(width);
    return word(isSigned ? llvm::SignExtend64(bits, width) : static_cast<int64_t>(bits));
  }
  if (auto known = extensions.find(value); offset == 0 && known != extensions.end()) {
    auto [knownWidth, knownSigned] = known->second;
    if (knownSigned == isSigned ? knownWidth <= width : isSigned && knownWidth < width)
      return value;
  }

  Value result;
  if (offset + width == 32)
    result = binary(isSigned ? IntOp::AShr : IntOp::LShr, value, offset);
  else if (offset == 0 && !isSigned)
    result = binary(IntOp::And, value, llvm::maskTrailingOnes<uint32_t>(width));
  else if (!areScalar(value))
    result = (*this)(isSigned ? O::v_bfe_i32 : O::v_bfe_u32, {value, word(offset), word(width)});
  else if (offset == 0 && (width == 8 || width == 16))
    result = (*this)(width == 8 ? O::s_sext_i32_i8 : O::s_sext_i32_i16, value);
  else
    result = (*this)(isSigned ? O::s_bfe_i32 : O::s_bfe_u32, {value, word(width << 16 | offset)});
  return noteExtended(result, width, isSigned);
}

Value Emitter::widen(Value value, bool isSigned) {
  return join({value, isSigned ? binary(IntOp::AShr, value, 31) : word(0)});
}

Value Emitter::addWithCarry(Value a, Value b, bool subtracts) {
  SmallVector<Value, 4> left = split(a, 2);
  SmallVector<Value, 4> right = split(b, 2);
  if (isZero(right[0]))
    return join({left[0], binary(subtracts ? IntOp::Sub : IntOp::Add, left[1], right[1])});
  bool scalar = areScalar({a, b});
  mach::InstOp first =
      scalar ? builder.instWithFlags(subtracts ? O::s_sub_u32 : O::s_add_u32, {left[0], right[0]})
             : inst(subtracts ? O::v_sub_co_u32 : O::v_add_co_u32, {left[0], right[0]});
  Opcode second = scalar ? (subtracts ? O::s_subb_u32 : O::s_addc_u32)
                         : (subtracts ? O::v_subb_co_u32 : O::v_addc_co_u32);
  return join({first->getResult(0), (*this)(second, {left[1], right[1], first->getResult(1)})});
}

Value Emitter::add64(Value a, Value b, unsigned shift) {
  constexpr unsigned kMaxFusedShift = 4;
  bool fuses = target.has(Feature::lshl_add_u64) && !areScalar({a, b}) && !isZero(b);
  if (shift != 0 && (!fuses || shift > kMaxFusedShift || matchImm(a))) {
    a = shift64(IntOp::Shl, a, word(shift));
    shift = 0;
  }
  if (isZero(a) || isZero(b))
    return isZero(a) ? b : a;
  if (std::optional<int64_t> left = matchImm(a), right = matchImm(b); left && right)
    return builder.imm(static_cast<int64_t>(uint64_t(*left) + uint64_t(*right)));
  return fuses ? (*this)(O::v_lshl_add_u64, {a, word(shift), b}) : addWithCarry(a, b, false);
}

Value Emitter::sub64(Value a, Value b) {
  if (std::optional<int64_t> constant = matchImm(b))
    return add64(a, builder.imm(static_cast<int64_t>(-uint64_t(*constant))));
  return addWithCarry(a, b, true);
}

Value Emitter::shift64(IntOp op, Value value, Value amount) {
  if (std::optional<int64_t> constant = matchImm(amount)) {
    int64_t count = *constant & 63;
    if (count == 0)
      return value;
    if (count >= 32 && op == IntOp::Shl)
      return join({word(0), binary(op, low(value), count - 32)});
    if (count >= 32)
      return join({binary(op, high(value), count - 32),
                   op == IntOp::AShr ? binary(op, high(value), 31) : word(0)});
    if (std::optional<int64_t> bits = matchImm(value); bits && op == IntOp::Shl)
      return builder.imm(static_cast<int64_t>(uint64_t(*bits) << count));
  }
  if (areScalar({value, amount}))
    return (*this)(op == IntOp::Shl    ? O::s_lshl_b64
                   : op == IntOp::LShr ? O::s_lshr_b64
                                       : O::s_ashr_i64,
                   {value, amount});
  return (*this)(op == IntOp::Shl    ? O::v_lshlrev_b64
                 : op == IntOp::LShr ? O::v_lshrrev_b64
                                     : O::v_ashrrev_i64,
                 {amount, value});
}

Value Emitter::multiplyAdd64(Value a, Value b, Value c, bool isSigned) {
  if (!areScalar({a, b}) || (!areScalar(c) && matchImm(b)))
    return (*this)(isSigned ? O::v_mad_i64_i32 : O::v_mad_u64_u32, {a, b, c});
  if (matchImm(b) == 1)
    return add64(widen(a, isSigned), c);
  Value lowHalf = binary(IntOp::Mul, a, b);
  return add64(join({lowHalf, binary(isSigned ? IntOp::MulHiI : IntOp::MulHiU, a, b)}), c);
}

Value Emitter::multiply64(Value a, Value b) {
  if (std::optional<int64_t> constant = matchImm(b); constant && llvm::isPowerOf2_64(*constant))
    return shift64(IntOp::Shl, a, word(llvm::Log2_64(*constant)));
  SmallVector<Value, 4> left = split(a, 2);
  SmallVector<Value, 4> right = split(b, 2);
  Value product = multiplyAdd64(left[0], right[0], word(0), /*isSigned=*/false);
  Value upper = high(product);
  for (unsigned half : {0, 1})
    upper = binary(IntOp::Add, upper, binary(IntOp::Mul, left[half], right[1 - half]));
  return join({low(product), upper});
}

Value Emitter::toMask(Value scc) { return (*this)(O::s_cselect_b64, {word(-1), word(0), scc}); }

Value Emitter::select(Value mask, Value ifTrue, Value ifFalse, unsigned units) {
  SmallVector<Value, 4> parts;
  for (unsigned index = 0; index < units; ++index) {
    Value first = unit(ifTrue, index);
    Value second = unit(ifFalse, index);
    parts.push_back(first == second ? first : (*this)(O::v_cndmask_b32, {second, first, mask}));
  }
  return join(parts);
}
