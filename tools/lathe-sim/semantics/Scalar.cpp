// Scalar arithmetic.

#include "tools/lathe-sim/semantics/Bits.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {

void executeScalar(Wave &wave, const Instruction &inst) {
  const Opcode &opcode = *inst.opcode;
  LaneValues values;
  values.lanes = 1;
  values.saturate = false;
  for (unsigned index = 0; index < opcode.sources.size(); ++index)
    values.sources[index][0] = wave.read(inst.sources[index]);
  opcode.apply(opcode.function, values);

  if (opcode.has(TestsResult))
    values.flags = values.results[0] != 0;
  for (auto [type, result] : zip(opcode.results, inst.results))
    wave.writeScalar(result, type == Type::Flag ? values.flags : values.results[0]);
}

namespace {

/// The result goes to EXEC, and the old EXEC to the destination.
void executeSaveExec(Wave &wave, const Instruction &inst) {
  uint64_t old = wave.exec();
  executeScalar(wave, inst);
  uint64_t result = wave.read(inst.results[0]);
  wave.writeScalar(inst.results[0], old);
  wave.writePair(reg::exec, result);
}

void executeWriteExec(Wave &wave, const Instruction &inst) {
  executeScalar(wave, inst);
  wave.writePair(reg::exec, wave.read(inst.results[0]));
}

Flagged<I32> withOverflow(I64 exact) { return {static_cast<I32>(exact), !isInt<32>(exact)}; }

template <unsigned Shift>
Flagged<U32> shiftAndAdd(U32 a, U32 b) {
  U64 sum = (U64{a} << Shift) + b;
  return {Lo_32(sum), !isUInt<32>(sum)};
}

/// Gives `Ones` at every `Stride` bits for each group of `Width` bits in which one is set.
template <typename Result, typename T, unsigned Width, unsigned Stride, unsigned Ones>
Result spreadGroups(T a) {
  Result result = 0;
  for (unsigned group = 0; group < bitsIn<T> / Width; ++group)
    if (extractField(a, group * Width, Width))
      result |= Result{Ones} << group * Stride;
  return result;
}

template <typename T>
void addLogic(OpcodeTable &t, StringRef width) {
  const std::pair<StringRef, T (*)(T, T)> functions[] = {
      {"and", [](T a, T b) { return a & b; }},    {"or", [](T a, T b) { return a | b; }},
      {"xor", [](T a, T b) { return a ^ b; }},    {"andn2", [](T a, T b) { return a & ~b; }},
      {"orn2", [](T a, T b) { return a | ~b; }},  {"nand", [](T a, T b) { return ~(a & b); }},
      {"nor", [](T a, T b) { return ~(a | b); }}, {"xnor", [](T a, T b) { return ~(a ^ b); }},
      {"andn1", [](T a, T b) { return ~a & b; }}, {"orn1", [](T a, T b) { return ~a | b; }},
  };
  constexpr Flags onExec = TestsResult | ReadsExec | WritesExec;
  for (auto [name, function] : functions) {
    t.add("s_" + name + "_b" + width, function, TestsResult);
    if (sizeof(T) == 8) {
      t.add("s_" + name + "_saveexec_b64", function, onExec).execute = executeSaveExec;
      t.add("s_" + name + "_wrexec_b64", function, onExec).execute = executeWriteExec;
    }
  }
}

template <typename T>
void addBitOperations(OpcodeTable &t, StringRef width) {
  using Signed = std::make_signed_t<T>;
  addLogic<T>(t, width);
  // clang-format off
  t.add("s_mov_b" + width, identity<T>);
  t.add("s_cmov_b" + width, [](T a, bool scc, T old) { return scc ? a : old; }, ReadsDestination);
  t.add("s_cselect_b" + width, [](T a, T b, bool scc) { return scc ? a : b; });
  t.add("s_movrels_b" + width, identity<T>, ReadsM0 | RelativeSource);
  t.add("s_movreld_b" + width, identity<T>, ReadsM0 | RelativeDestination);
  t.add("s_not_b" + width, [](T a) { return ~a; }, TestsResult);
  t.add("s_lshl_b" + width, shiftLeft<T>, TestsResult);
  t.add("s_lshr_b" + width, shiftRight<T>, TestsResult);
  t.add("s_ashr_i" + width, shiftRight<Signed>, TestsResult);
  t.add("s_bfm_b" + width, fieldMask<T>);
  t.add("s_bfe_u" + width, [](T a, U32 b) { return extractField(a, b, b >> 16 & 127); }, TestsResult);
  t.add("s_bfe_i" + width, [](Signed a, U32 b) { return extractField(a, b, b >> 16 & 127); }, TestsResult);
  t.add("s_wqm_b" + width, spreadGroups<T, T, 4, 4, 15>, TestsResult);
  t.add("s_quadmask_b" + width, spreadGroups<T, T, 4, 1, 1>, TestsResult);
  t.add("s_brev_b" + width, [](T a) { return reverseBits(a); });
  t.add("s_bcnt1_i32_b" + width, [](T a) { return popcount(a); }, TestsResult);
  t.add("s_bcnt0_i32_b" + width, [](T a) { return popcount(~a); }, TestsResult);
  t.add("s_ff1_i32_b" + width, lowestOne<T>);
  t.add("s_ff0_i32_b" + width, [](T a) { return lowestOne(~a); });
  t.add("s_flbit_i32_b" + width, leadingRun<T>);
  t.add("s_bitset0_b" + width, [](U32 a, T old) { return old & ~shiftLeft<T>(1, a); }, ReadsDestination);
  t.add("s_bitset1_b" + width, [](U32 a, T old) { return old | shiftLeft<T>(1, a); }, ReadsDestination);
  t.add("s_bitcmp0_b" + width, [](T a, U32 b) { return (shiftRight(a, b) & 1) == 0; });
  t.add("s_bitcmp1_b" + width, [](T a, U32 b) { return (shiftRight(a, b) & 1) == 1; });
  // clang-format on
}

} // namespace

void addScalarOpcodes(OpcodeTable &t) {
  addBitOperations<U32>(t, "32");
  addBitOperations<U64>(t, "64");
  // clang-format off
  t.add("s_add_u32", [](U32 a, U32 b) { return addWithCarry(a, b, false); });
  t.add("s_sub_u32", [](U32 a, U32 b) { return subtractWithBorrow(a, b, false); });
  t.add("s_addc_u32", addWithCarry);
  t.add("s_subb_u32", subtractWithBorrow);
  t.add("s_add_i32", [](I32 a, I32 b) { return withOverflow(I64{a} + b); });
  t.add("s_sub_i32", [](I32 a, I32 b) { return withOverflow(I64{a} - b); });
  t.add("s_lshl1_add_u32", shiftAndAdd<1>);
  t.add("s_lshl2_add_u32", shiftAndAdd<2>);
  t.add("s_lshl3_add_u32", shiftAndAdd<3>);
  t.add("s_lshl4_add_u32", shiftAndAdd<4>);
  t.add("s_mul_i32", [](U32 a, U32 b) { return a * b; });
  t.add("s_mul_hi_u32", multiplyHigh<U32>);
  t.add("s_mul_hi_i32", multiplyHigh<I32>);
  t.add("s_min_i32", [](I32 a, I32 b) { return Flagged<I32>{std::min(a, b), a < b}; });
  t.add("s_min_u32", [](U32 a, U32 b) { return Flagged<U32>{std::min(a, b), a < b}; });
  t.add("s_max_i32", [](I32 a, I32 b) { return Flagged<I32>{std::max(a, b), a > b}; });
  t.add("s_max_u32", [](U32 a, U32 b) { return Flagged<U32>{std::max(a, b), a > b}; });
  t.add("s_abs_i32", [](I32 a) -> U32 { return std::abs(I64{a}); }, TestsResult);
  t.add("s_absdiff_i32", [](U32 a, U32 b) -> U32 { return std::abs(SignExtend64<32>(a - b)); }, TestsResult);
  t.add("s_sext_i32_i8", [](U32 a) { return SignExtend32<8>(a); });
  t.add("s_sext_i32_i16", [](U32 a) { return SignExtend32<16>(a); });
  t.add("s_flbit_i32", leadingRun<I32>);
  t.add("s_flbit_i32_i64", leadingRun<I64>);
  t.add("s_pack_ll_b32_b16", [](U32 a, U32 b) { return (a & 0xffff) | b << 16; });
  t.add("s_pack_lh_b32_b16", [](U32 a, U32 b) { return (a & 0xffff) | (b & 0xffff0000); });
  t.add("s_pack_hh_b32_b16", [](U32 a, U32 b) { return a >> 16 | (b & 0xffff0000); });
  t.add("s_bitreplicate_b64_b32", spreadGroups<U64, U32, 1, 2, 3>);
  t.add("s_movk_i32", [](I16 k) -> I32 { return k; });
  t.add("s_cmovk_i32", [](I16 k, bool scc, I32 old) -> I32 { return scc ? k : old; }, ReadsDestination);
  t.add("s_addk_i32", [](I16 k, I32 old) { return withOverflow(I64{old} + k); }, ReadsDestination);
  t.add("s_mulk_i32", [](I16 k, U32 old) { return old * k; }, ReadsDestination);
  // clang-format on
}

} // namespace lathe::sim
