// Vector moves and integer arithmetic.

#include "tools/lathe-sim/semantics/Bits.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {
namespace {

template <typename T>
Exact<T> add(T a, T b) {
  return I64{a} + b;
}

template <typename T>
Exact<T> subtract(T a, T b) {
  return I64{a} - b;
}

template <typename Result, typename T>
Exact<Result> multiplyAdd(T a, T b, Result c) {
  return I64{a} * b + c;
}

template <typename T>
I64 multiply24(T a, T b) {
  return I64{extractField(a, 0, 24)} * extractField(b, 0, 24);
}

/// Shifts with the amount first.
template <typename T, typename Amount = U32>
T reversedShiftLeft(Amount amount, T a) {
  return shiftLeft(a, amount);
}

template <typename T, typename Amount = U32>
T reversedShiftRight(Amount amount, T a) {
  return shiftRight(a, amount);
}

/// Sums the products of the `Bits`-wide fields.
template <typename T, unsigned Bits>
Exact<T> dot(T a, T b, T c) {
  I64 sum = c;
  for (unsigned offset = 0; offset < 32; offset += Bits)
    sum += I64{extractField(a, offset, Bits)} * extractField(b, offset, Bits);
  return sum;
}

template <unsigned Bits>
Exact<U32> sumOfDifferences(U32 a, U32 b, U32 c) {
  I64 sum = c;
  for (unsigned offset = 0; offset < 32; offset += Bits)
    sum += std::abs(I64{extractField(a, offset, Bits)} - extractField(b, offset, Bits));
  return sum;
}

/// Bytes that are zero in the reference `b` do not count.
Exact<U32> maskedSumOfDifferences(U32 a, U32 b, U32 c) {
  for (unsigned offset = 0; offset < 32; offset += 8)
    if (!extractField(b, offset, 8))
      a &= ~fieldMask<U32>(8, offset);
  return sumOfDifferences<8>(a, b, c);
}

/// Compares `b` with the four overlapping words that start at the low bytes of `a`.
template <Exact<U32> (*Compare)(U32, U32, U32)>
U64 slideDifferences(U64 a, U32 b, U64 c) {
  U64 sums = 0;
  for (unsigned i = 0; i < 4; ++i)
    sums |= U64{static_cast<U16>(Compare(a >> 8 * i, b, c >> 16 * i).value)} << 16 * i;
  return sums;
}

void slideMaskedDifferences(Wave &wave, const Instruction &inst) {
  if (!inst.sources[2].registers.isVector())
    wave.fail(Rule::Unsupported, "the sums must be in vector registers");
  for (unsigned lane : LanesOf{wave.exec()}) {
    U64 a = wave.read(inst.sources[0], lane), b = wave.read(inst.sources[1], lane);
    std::array<U32, 4> sums{};
    for (unsigned i = 0; i < 4; ++i)
      sums[i] = maskedSumOfDifferences(a >> 8 * i, b,
                                       wave.word(inst.sources[2].registers.first + i, lane))
                    .value;
    for (unsigned i = 0; i < 4; ++i)
      wave.word(inst.results[0].registers.first + i, lane) = sums[i];
  }
}

U32 averageBytes(U32 a, U32 b, U32 round) {
  U32 result = 0;
  for (unsigned i = 0; i < 32; i += 8)
    result |= (extractField(a, i, 8) + extractField(b, i, 8) + (round >> i & 1)) / 2 << i;
  return result;
}

U32 permuteBytes(U32 high, U32 low, U32 selectors) {
  U64 bytes = Make_64(high, low);
  U32 result = 0;
  for (unsigned i = 0; i < 32; i += 8) {
    U32 selector = selectors >> i & 0xff;
    U32 byte = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      byte = bytes >> (8 * selector) & 0xff;
    else if (selector < 12) // The sign of one of the four halves.
      byte = bytes >> (16 * (selector - 8) + 15) & 1 ? 0xff : 0;
    result |= byte << i;
  }
  return result;
}

template <typename T>
T applyTruthTable(T a, T b, T c, TruthTable table) {
  T result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if (table.value >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

/// Saturates both values to T and puts them side by side.
template <typename T, typename Source>
U32 packSaturated(Source a, Source b) {
  auto narrow = [](I64 value) -> U32 {
    using Limits = std::numeric_limits<T>;
    return std::clamp<I64>(value, Limits::min(), Limits::max()) & maskTrailingOnes<U32>(bitsIn<T>);
  };
  return narrow(a) | narrow(b) << bitsIn<T>;
}

template <typename T>
U16 shiftAndPack(I32 a, I32 b, U32 amount) {
  return packSaturated<T>(shiftRight(a, amount), shiftRight(b, amount));
}

U32 countBelow(U64 mask, U32 start, LaneNumber lane) {
  return start + popcount(mask & maskTrailingOnes<U64>(lane.value));
}

template <typename T>
void addOrdering(OpcodeTable &t, StringRef type) {
  auto min = [](T a, T b) { return std::min(a, b); };
  auto max = [](T a, T b) { return std::max(a, b); };
  auto median = [](T a, T b, T c) { return std::clamp(c, std::min(a, b), std::max(a, b)); };
  Flags flags = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  t.add("v_min_" + type, min);
  t.add("v_max_" + type, max);
  t.add("v_min3_" + type, [](T a, T b, T c) { return std::min({a, b, c}); }, flags);
  t.add("v_max3_" + type, [](T a, T b, T c) { return std::max({a, b, c}); }, flags);
  t.add("v_med3_" + type, median, flags);
  if (sizeof(T) == 2) {
    t.add("v_pk_min_" + type, min, Packed);
    t.add("v_pk_max_" + type, max, Packed);
  }
}

// clang-format off
void addBitOperations(OpcodeTable &t) {
  t.add("v_mov_b32", identity<U32>);
  t.add("v_mov_b64", identity<U64>);
  t.add("v_accvgpr_read_b32", identity<U32>);
  t.add("v_accvgpr_write_b32", identity<U32>);
  t.add("v_accvgpr_mov_b32", identity<U32>);
  t.add("v_cndmask_b32", [](U32 a, U32 b, bool mask) { return mask ? b : a; });
  t.add("v_not_b32", [](U32 a) { return ~a; });
  t.add("v_and_b32", [](U32 a, U32 b) { return a & b; });
  t.add("v_or_b32", [](U32 a, U32 b) { return a | b; });
  t.add("v_xor_b32", [](U32 a, U32 b) { return a ^ b; });
  t.add("v_xnor_b32", [](U32 a, U32 b) { return ~(a ^ b); });
  t.add("v_or3_b32", [](U32 a, U32 b, U32 c) { return a | b | c; });
  t.add("v_and_or_b32", [](U32 a, U32 b, U32 c) { return (a & b) | c; });
  t.add("v_bitop3_b32", applyTruthTable<U32>);
  t.add("v_bitop3_b16", applyTruthTable<U16>, KeepsOtherHalf);
  t.add("v_lshlrev_b32", reversedShiftLeft<U32>);
  t.add("v_lshrrev_b32", reversedShiftRight<U32>);
  t.add("v_ashrrev_i32", reversedShiftRight<I32>);
  t.add("v_lshlrev_b64", reversedShiftLeft<U64>);
  t.add("v_lshrrev_b64", reversedShiftRight<U64>);
  t.add("v_ashrrev_i64", reversedShiftRight<I64>);
  t.add("v_lshl_or_b32", [](U32 a, U32 b, U32 c) { return shiftLeft(a, b) | c; });
  t.add("v_bfe_u32", [](U32 a, U32 b, U32 c) { return extractField(a, b, c & 31); });
  t.add("v_bfe_i32", [](I32 a, U32 b, U32 c) { return extractField(a, b, c & 31); });
  t.add("v_bfi_b32", [](U32 a, U32 b, U32 c) { return (a & b) | (~a & c); });
  t.add("v_bfm_b32", fieldMask<U32>);
  t.add("v_bfrev_b32", [](U32 a) { return reverseBits(a); });
  t.add("v_alignbit_b32", [](U32 a, U32 b, U32 c) { return Lo_32(Make_64(a, b) >> (c & 31)); });
  t.add("v_alignbyte_b32", [](U32 a, U32 b, U32 c) { return Lo_32(Make_64(a, b) >> (c & 3) * 8); });
  t.add("v_perm_b32", permuteBytes);
  t.add("v_bcnt_u32_b32", [](U32 a, U32 b) { return popcount(a) + b; });
  t.add("v_ffbl_b32", lowestOne<U32>);
  t.add("v_ffbh_u32", leadingRun<U32>);
  t.add("v_ffbh_i32", leadingRun<I32>);
  t.add("v_mbcnt_lo_u32_b32", [](U32 a, U32 b, LaneNumber lane) { return countBelow(a, b, lane); });
  t.add("v_mbcnt_hi_u32_b32", [](U32 a, U32 b, LaneNumber lane) { return countBelow(Make_64(a, 0), b, lane); });
}

void addWordArithmetic(OpcodeTable &t) {
  t.add("v_add_u32", add<U32>);
  t.add("v_add_i32", add<I32>);
  t.add("v_sub_u32", subtract<U32>);
  t.add("v_sub_i32", subtract<I32>);
  t.add("v_subrev_u32", [](U32 a, U32 b) { return subtract(b, a); });
  t.add("v_add_co_u32", [](U32 a, U32 b) { return addWithCarry(a, b, false); });
  t.add("v_sub_co_u32", [](U32 a, U32 b) { return subtractWithBorrow(a, b, false); });
  t.add("v_subrev_co_u32", [](U32 a, U32 b) { return subtractWithBorrow(b, a, false); });
  t.add("v_addc_co_u32", addWithCarry);
  t.add("v_subb_co_u32", subtractWithBorrow);
  t.add("v_subbrev_co_u32", [](U32 a, U32 b, bool c) { return subtractWithBorrow(b, a, c); });
  t.add("v_add3_u32", [](U32 a, U32 b, U32 c) { return a + b + c; });
  t.add("v_xad_u32", [](U32 a, U32 b, U32 c) { return (a ^ b) + c; });
  t.add("v_add_lshl_u32", [](U32 a, U32 b, U32 c) { return shiftLeft(a + b, c); });
  t.add("v_lshl_add_u32", [](U32 a, U32 b, U32 c) { return shiftLeft(a, b) + c; });
  // The hardware shifts by 0 to 4 only.
  t.add("v_lshl_add_u64", [](U64 a, U32 b, U64 c) { return ((b & 7) > 4 ? a : a << (b & 7)) + c; });
  t.add("v_mul_lo_u32", [](U32 a, U32 b) { return a * b; });
  t.add("v_mul_hi_u32", multiplyHigh<U32>);
  t.add("v_mul_hi_i32", multiplyHigh<I32>);
  t.add("v_mul_u32_u24", [](U32 a, U32 b) -> Exact<U32> { return multiply24(a, b); });
  t.add("v_mul_i32_i24", [](I32 a, I32 b) -> Exact<I32> { return multiply24(a, b); });
  t.add("v_mul_hi_u32_u24", [](U32 a, U32 b) { return Hi_32(multiply24(a, b)); });
  t.add("v_mul_hi_i32_i24", [](I32 a, I32 b) { return Hi_32(multiply24(a, b)); });
  t.add("v_mad_u32_u24", [](U32 a, U32 b, U32 c) -> Exact<U32> { return multiply24(a, b) + c; });
  t.add("v_mad_i32_i24", [](I32 a, I32 b, I32 c) -> Exact<I32> { return multiply24(a, b) + c; });
  t.add("v_mad_u32_u16", multiplyAdd<U32, U16>);
  t.add("v_mad_i32_i16", multiplyAdd<I32, I16>);
  auto wideMultiplyAdd = [](auto a, auto b, auto c) {
    I128 sum = I128{a} * b + c;
    return Flagged<U64>{static_cast<U64>(sum), (sum >> 64 & 1) != 0};
  };
  t.add("v_mad_u64_u32", static_cast<Flagged<U64> (*)(U32, U32, U64)>(wideMultiplyAdd));
  t.add("v_mad_i64_i32", static_cast<Flagged<U64> (*)(I32, I32, I64)>(wideMultiplyAdd));
  t.add("v_sad_u8", sumOfDifferences<8>);
  t.add("v_sad_u16", sumOfDifferences<16>);
  t.add("v_sad_u32", sumOfDifferences<32>);
  t.add("v_msad_u8", maskedSumOfDifferences);
  t.add("v_sad_hi_u8", [](U32 a, U32 b, U32 c) -> Exact<U32> { return (sumOfDifferences<8>(a, b, 0).value << 16) + c; });
  t.add("v_qsad_pk_u16_u8", slideDifferences<sumOfDifferences<8>>);
  t.add("v_mqsad_pk_u16_u8", slideDifferences<maskedSumOfDifferences>);
  t.add("v_mqsad_u32_u8", Unit::Vector, {Type::U32}, {Type::U64, Type::U32, Type::U32}, slideMaskedDifferences);
  t.add("v_prng_b32", nextRandom);
  t.add("v_lerp_u8", averageBytes);
  t.add("v_cvt_pk_u16_u32", packSaturated<U16, U32>);
  t.add("v_cvt_pk_i16_i32", packSaturated<I16, I32>);
  t.add("v_ashr_pk_u8_i32", shiftAndPack<uint8_t>, KeepsOtherHalf);
  t.add("v_ashr_pk_i8_i32", shiftAndPack<int8_t>, KeepsOtherHalf);
  t.add("v_sat_pk_u8_i16", [](I32 a) { return packSaturated<uint8_t>(SignExtend32<16>(a), a >> 16); });

  t.add("v_dot2_i32_i16", dot<I32, 16>, DotProduct | MultipliesPairs);
  t.add("v_dot2_u32_u16", dot<U32, 16>, DotProduct | MultipliesPairs);
  t.add("v_dot4_i32_i8", dot<I32, 8>, DotProduct);
  t.add("v_dot4_u32_u8", dot<U32, 8>, DotProduct);
  t.add("v_dot8_i32_i4", dot<I32, 4>, DotProduct);
  t.add("v_dot8_u32_u4", dot<U32, 4>, DotProduct);
  t.add("v_dot2c_i32_i16", dot<I32, 16>, DotProduct | ReadsDestination);
  t.add("v_dot4c_i32_i8", dot<I32, 8>, DotProduct | ReadsDestination);
  t.add("v_dot8c_i32_i4", dot<I32, 4>, DotProduct | ReadsDestination);
}
// clang-format on

void addHalfWordArithmetic(OpcodeTable &t) {
  // Instructions that gfx8 already had clear the high half of the register; newer ones keep it.
  auto plainAndPacked = [&](StringRef name, auto function, Flags plainFlags = 0) {
    t.add("v_" + name, function, plainFlags);
    t.add("v_pk_" + name, function, Packed);
  };
  plainAndPacked("add_u16", add<U16>);
  plainAndPacked("sub_u16", subtract<U16>);
  plainAndPacked("add_i16", add<I16>, KeepsOtherHalf);
  plainAndPacked("sub_i16", subtract<I16>, KeepsOtherHalf);
  plainAndPacked("mul_lo_u16", [](U16 a, U16 b) -> U16 { return U32{a} * b; });
  plainAndPacked("mad_u16", multiplyAdd<U16, U16>, KeepsOtherHalf);
  plainAndPacked("mad_i16", multiplyAdd<I16, I16>, KeepsOtherHalf);
  plainAndPacked("lshlrev_b16", reversedShiftLeft<U16, U16>);
  plainAndPacked("lshrrev_b16", reversedShiftRight<U16, U16>);
  plainAndPacked("ashrrev_i16", reversedShiftRight<I16, U16>);
  t.add("v_subrev_u16", [](U16 a, U16 b) { return subtract(b, a); });
  t.add("v_mad_legacy_u16", multiplyAdd<U16, U16>);
  t.add("v_mad_legacy_i16", multiplyAdd<I16, I16>);
}

void movePair(Wave &wave, const Instruction &inst) {
  VectorRegister *result = &wave.vector(inst.results[0].registers.first);
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 low = wave.read(inst.sources[0], lane) >> (inst.opSel & 1 ? 32 : 0);
    result[1][lane] = wave.read(inst.sources[1], lane) >> (inst.opSel & 2 ? 32 : 0);
    result[0][lane] = low;
  }
}

void swapRegisters(Wave &wave, const Instruction &inst) {
  for (unsigned lane : LanesOf{wave.exec()})
    std::swap(wave.vector(inst.results[0].registers.first)[lane],
              wave.vector(inst.sources[0].registers.first)[lane]);
}

} // namespace

void addIntegerOpcodes(OpcodeTable &t) {
  addBitOperations(t);
  addWordArithmetic(t);
  addHalfWordArithmetic(t);
  addOrdering<U32>(t, "u32");
  addOrdering<I32>(t, "i32");
  addOrdering<U16>(t, "u16");
  addOrdering<I16>(t, "i16");
  t.add("v_pk_mov_b32", Unit::Vector, {Type::U32}, {Type::U32, Type::U32}, movePair, Packed);
  t.add("v_swap_b32", Unit::Vector, {Type::U32}, {Type::U32}, swapRegisters, Swaps);
  t.add("v_nop", Unit::Vector, {}, {}, doNothing);
  t.add("v_clrexcp", Unit::Vector, {}, {}, doNothing);
}

} // namespace lathe::sim
