// A rule applies when the registers that the first instruction has in one role overlap those that
// the second has in another. The sources that the tables name are listed in docs/sources.md.

#include "tools/lathe-sim/HazardRules.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lathe::sim {
namespace {

using Inst = const Instruction &;
using Registers = SmallVector<RegisterRange, 4>;
/// Returns the registers that an instruction has in some role; none if it does not play it.
using Role = Registers (*)(Inst);

constexpr RegisterRange scalars{0, reg::firstVgpr}, vgprs{reg::firstVgpr, 256},
    agprs{reg::firstAgpr, 256}, vectors{reg::firstVgpr, 512}, exec{reg::exec, 2},
    everything{0, reg::end};

bool isValu(Inst i) { return i.unit() == Unit::Vector; }
bool isMfma(Inst i) { return i.unit() == Unit::Matrix; }
bool isF64Mfma(Inst i) { return isMfma(i) && i.matrix.a == Element::F64; }
bool isVmem(Inst i) { return i.unit() == Unit::VectorMemory; }
bool isMemory(Inst i) { return isVmem(i) || i.unit() == Unit::Lds; }

Registers when(bool condition, ArrayRef<RegisterRange> ranges, RegisterRange within = everything) {
  Registers result;
  for (RegisterRange range : ranges)
    if (condition && range.overlaps(within))
      result.push_back(range);
  return result;
}

Registers operator+(Registers a, const Registers &b) {
  a.append(b);
  return a;
}

Registers valuWritesScalar(Inst i) { return when(isValu(i), i.writes, scalars); }
Registers valuWritesExec(Inst i) { return when(isValu(i), i.writes, exec); }
Registers valuWritesVgpr(Inst i) { return when(isValu(i), i.writes, vgprs); }
Registers valuWritesAgpr(Inst i) { return when(isValu(i), i.writes, agprs); }
Registers valuReads(Inst i) { return when(isValu(i), i.reads); }
Registers valuWrites(Inst i) { return when(isValu(i), i.writes); }
Registers valuOrMfmaWrites(Inst i) { return when(isValu(i) || isMfma(i), i.writes); }
Registers valuUses(Inst i) { return valuReads(i) + valuOrMfmaWrites(i); }
Registers writesVector(Inst i) { return when(true, i.writes, vectors); }
Registers usesVector(Inst i) { return when(true, i.reads, vectors) + writesVector(i); }
Registers overwrites(Inst i) { return when(!isMfma(i), i.writes); }
Registers memoryReads(Inst i) { return when(isMemory(i), i.reads); }
Registers vmemReads(Inst i) { return when(isVmem(i), i.reads) + when(isVmem(i), exec); }
Registers laneSelect(Inst i) { return when(i.has(HasLaneSelect), i.sources[1].registers); }
Registers laneAccessExec(Inst i) { return when(i.has(AccessesOneLane), exec); }
Registers laneAccessReads(Inst i) { return when(i.has(AccessesOneLane), i.reads); }
Registers implicitVcc(Inst i) { return when(i.has(ReadsVcc) && isValu(i), {{reg::vcc, 2}}); }
Registers dppUses(Inst i) { return i.isDpp ? usesVector(i) : Registers(); }
Registers dppExec(Inst i) { return when(i.isDpp, exec); }
Registers laneSwapReads(Inst i) { return when(i.has(SwapsLanes), i.reads); }
Registers laneSwapExec(Inst i) { return when(i.has(SwapsLanes), exec); }
Registers transcendentalWrites(Inst i) { return when(i.has(Transcendental), i.writes); }
Registers otherValuReads(Inst i) {
  return when((isValu(i) || isMfma(i)) && !i.has(Transcendental), i.reads);
}
Registers partialWrites(Inst i) {
  const Conversion &conversion = i.opcode->conversion;
  return when(i.results[0].field.bits < 32 || (i.writesHighHalf && !i.has(WritesHighHalf)) ||
                  (conversion.to == Element::Fp4 && conversion.isStochastic),
              i.writes);
}
Registers wideStoreData(Inst i) {
  RegisterRange data = i.sources[DataSlot].registers;
  return when(isVmem(i) && data.count > 2, data);
}
Registers dotWrites(Inst i) { return when(i.has(DotProduct), i.writes); }
Registers dotFactors(Inst i) {
  return when(i.has(DotProduct), {i.sources[0].registers, i.sources[1].registers});
}
Registers readsOrValuWrites(Inst i) { return when(true, i.reads) + valuWrites(i); }
Registers mfmaResult(Inst i) { return when(isMfma(i), i.writes); }
Registers mfmaReads(Inst i) { return when(isMfma(i), i.reads); }
Registers mfmaExec(Inst i) { return when(isMfma(i), exec); }
Registers mfmaAddend(Inst i) { return when(isMfma(i), i.sources[2].registers); }
Registers mfmaFactors(Inst i) {
  // The indices of a sparse A and the scales are read with the factors.
  return when(isMfma(i), {i.sources[0].registers, i.sources[1].registers, i.sources[3].registers,
                          i.sources[4].registers});
}
Registers accWriteReads(Inst i) { return when(!valuWritesAgpr(i).empty(), i.reads); }
Registers accWriteExec(Inst i) { return when(!valuWritesAgpr(i).empty(), exec); }
Registers accReadWrites(Inst i) { return when(!when(isValu(i), i.reads, agprs).empty(), i.writes); }
Registers anyF64Mfma(Inst i) { return when(isF64Mfma(i), everything); }
Registers anyFusedF64(Inst i) { return when(i.has(FusedF64), everything); }
/// A hardware register's id stands in for a register number.
Registers hardwareRegister(bool condition, Inst i) {
  return when(condition, {{static_cast<uint16_t>(i.immediate & 63), 1}});
}
Registers setsHardware(Inst i) { return hardwareRegister(i.has(SetsHardwareRegister), i); }
Registers usesHardware(Inst i) {
  return hardwareRegister(i.has(SetsHardwareRegister | GetsHardwareRegister), i);
}
Registers saluWrites(Inst i) { return when(i.unit() == Unit::Scalar, i.writes); }
Registers implicitM0(Inst i) {
  return when(i.has(ReadsM0) && !i.has(InterlocksM0), {{reg::m0, 1}});
}

/// A further condition on the pair.
using Relation = bool (*)(Inst first, Inst second);

bool hasScalarOffset(Inst first, Inst) {
  return first.sources[OffsetSlot].kind == Operand::Register;
}
bool lacksScalarOffset(Inst first, Inst second) { return !hasScalarOffset(first, second); }
bool differInOpcode(Inst first, Inst second) { return first.opcode != second.opcode; }
bool accumulatesInPlace(Inst first, Inst second) {
  return first.opcode == second.opcode && first.results[0].registers == second.sources[2].registers;
}
bool accumulatesOtherwise(Inst first, Inst second) { return !accumulatesInPlace(first, second); }
bool accumulatesInF64(Inst first, Inst second) {
  return accumulatesOtherwise(first, second) && isF64Mfma(second);
}

struct PairRule {
  StringLiteral name;
  Role first, second;
  /// On gfx900, gfx908, gfx90a, gfx942 and gfx950.
  std::array<uint8_t, numGenerations> waitStates;
  Relation relation = nullptr;
};

// clang-format off
constexpr PairRule pairRules[] = {
  // Section 4.5 of every guide.
  {"VALU writes an SGPR that VMEM reads",           valuWritesScalar,     vmemReads,         {5, 5, 5, 5, 5}},
  {"VALU writes an SGPR that selects a lane",       valuWritesScalar,     laneSelect,        {4, 4, 4, 4, 4}},
  {"VALU writes vcc before v_div_fmas",             valuWritesScalar,     implicitVcc,       {4, 4, 4, 4, 4}},
  {"VALU writes exec before DPP",                   valuWritesExec,       dppExec,           {5, 5, 5, 5, 5}},
  {"a VGPR is written that DPP uses",               writesVector,         dppUses,           {2, 2, 2, 2, 2}},
  {"VALU overwrites the data of a wide store",      wideStoreData,        valuOrMfmaWrites,  {1, 1, 1, 2, 2}, lacksScalarOffset},
  {"a hardware register is used after s_setreg",    setsHardware,         usesHardware,      {2, 2, 2, 2, 2}},
  {"SALU writes m0 before its implicit use",        saluWrites,           implicitM0,        {1, 1, 1, 1, 1}},
  // The guides exempt this, but gfx950 does not: llvm-project#197267.
  {"VALU overwrites the data of a wide store",      wideStoreData,        valuOrMfmaWrites,  {0, 0, 0, 1, 1}, hasScalarOffset},
  // CDNA3 and CDNA4, 4.5, and llc for a carry and for rounding to 4 bits.
  {"VALU writes an SGPR that VALU reads",           valuWritesScalar,     valuReads,         {0, 0, 0, 2, 2}},
  {"VALU writes exec before a lane access",         valuWritesExec,       laneAccessExec,    {0, 0, 0, 4, 4}},
  {"VALU writes exec before a lane swap",           valuWritesExec,       laneSwapExec,      {0, 0, 0, 0, 4}},
  {"VALU writes a VGPR that a lane access reads",   valuWritesVgpr,       laneAccessReads,   {0, 0, 0, 1, 1}},
  {"VALU writes a VGPR that a lane swap reads",     valuWritesVgpr,       laneSwapReads,     {0, 0, 0, 0, 2}},
  {"VALU reads a transcendental's result",          transcendentalWrites, otherValuReads,    {0, 0, 0, 1, 1}},
  {"VALU uses a partly written VGPR",               partialWrites,        valuUses,          {0, 0, 0, 1, 1}},
  // CDNA1 table 29, CDNA2 table 26, CDNA3 table 37 and CDNA4 table 38.
  {"VALU writes exec before MFMA",                  valuWritesExec,       mfmaExec,          {0, 4, 4, 4, 4}},
  {"VALU writes exec before v_accvgpr_write",       valuWritesExec,       accWriteExec,      {0, 4, 0, 0, 0}},
  {"VALU writes a VGPR that MFMA reads",            valuWritesVgpr,       mfmaReads,         {0, 2, 2, 2, 2}},
  {"VALU writes a VGPR that v_accvgpr_write reads", valuWritesVgpr,       accWriteReads,     {0, 2, 0, 0, 0}},
  {"another opcode uses a dot product's result",    dotWrites,            readsOrValuWrites, {0, 0, 3, 3, 3}, differInOpcode},
  {"a dot product multiplies another's result",     dotWrites,            dotFactors,        {0, 0, 3, 3, 3}},
  {"VALU writes an AGPR that MFMA adds",            valuWritesAgpr,       mfmaAddend,        {0, 1, 2, 2, 2}},
  {"VALU writes an AGPR that MFMA multiplies",      valuWritesAgpr,       mfmaFactors,       {0, 3, 2, 2, 2}},
  {"VALU writes an AGPR that VALU reads",           valuWritesAgpr,       valuReads,         {0, 3, 0, 0, 0}},
  // In no guide: llc pads these.
  {"memory reads the result of v_accvgpr_read",     accReadWrites,        memoryReads,       {0, 2, 0, 0, 0}},
  {"an f64 fma follows an f64 MFMA",                anyF64Mfma,           anyFusedF64,       {0, 0, 2, 2, 2}},
};
// clang-format on

/// A number of wait states that may depend on the number of passes of an MFMA.
struct Delay {
  constexpr Delay(int constant) : constant(constant), ifTwoPasses(constant) {}
  constexpr Delay(int perPass, int constant, int ifTwoPasses)
      : perPass(perPass), constant(constant), ifTwoPasses(ifTwoPasses) {}

  constexpr Delay operator+(int n) const { return {perPass, constant + n, ifTwoPasses + n}; }
  constexpr Delay operator-(int n) const { return *this + -n; }
  constexpr Delay orIfTwo(int n) const { return {perPass, constant, n}; }
  int of(int passes) const { return passes == 2 ? ifTwoPasses : perPass * passes + constant; }

  int perPass = 0, constant, ifTwoPasses;
};

struct MatrixRule {
  StringLiteral name;
  Role first, second;
  /// In the order of `matrixColumn`.
  std::array<Delay, 8> waitStates;
  Relation relation = nullptr;
};

unsigned matrixColumn(Generation generation, const MatrixShape &shape) {
  bool isLatest = generation == Generation::Cdna4;
  if (shape.a == Element::F64 && shape.size == 4)
    return 5;
  if (shape.a == Element::F64)
    return isLatest ? 7 : 6;
  if (generation < Generation::Cdna3)
    return generation == Generation::Cdna1 ? 0 : 1;
  if (shape.a == Element::F32)
    return 2;
  return isLatest ? 4 : 3;
}

constexpr Delay p(1, 0, 2), slowest = (p + 4).orIfTwo(5), ifShort = Delay(0).orIfTwo(2);

// clang-format off
constexpr MatrixRule matrixRules[] = {
  // The same four tables, but for llc's smaller figure for an addend that is overwritten on gfx90a.
  // "f32" is gfx942 and gfx950 with f32 factors; "f64" is 4x4, 16x16, and 16x16 on gfx950.
  //                                                             908    90a    f32      942      950      f64
  {"VALU reads an MFMA's result",         mfmaResult, valuReads,   {p + 2, p + 3, p + 2,   p + 3,   slowest, 6, 11, 19}},
  {"memory reads an MFMA's result",       mfmaResult, memoryReads, {0,     p + 3, p + 2,   p + 3,   slowest, 9, 18, 18}},
  {"an MFMA's result is overwritten",     mfmaResult, overwrites,  {p - 1, p + 3, p + 2,   p + 3,   slowest, 6, 11, 11}},
  {"VALU overwrites an MFMA's result",    mfmaResult, valuWrites,  {0,     0,     0,       0,       0,       0, 0,  19}},
  {"an MFMA's addend is overwritten",     mfmaAddend, overwrites,  {p - 3, p - 1, 0,       p - 1,   p - 1,   0, 0,  0}},
  {"MFMA multiplies an MFMA's result",    mfmaResult, mfmaFactors, {4,     p + 3, p + 2,   p + 3,   slowest, 6, 11, 19}},
  {"MFMA accumulates in place",           mfmaResult, mfmaAddend,  {0,     0,     ifShort, ifShort, ifShort, 4, 0,  0}, accumulatesInPlace},
  {"MFMA adds another MFMA's result",     mfmaResult, mfmaAddend,  {2,     p,     p,       p + 1,   p + 2,   4, 9,  17}, accumulatesOtherwise},
  {"f64 MFMA adds another MFMA's result", mfmaResult, mfmaAddend,  {0,     p + 1, 0,       0,       0,       0, 0,  0}, accumulatesInF64},
};
// clang-format on

/// The hardware itself holds a memory instruction back until a VALU has written its operand, unless
/// one of these is the only instruction between them. That is in no guide, but llc pads for it.
struct IntruderRule {
  StringLiteral name;
  Generation generation;
  bool (*intrudes)(Inst);
};

constexpr IntruderRule intruderRules[] = {
    {"v_accvgpr stands between a VALU and the memory instruction that reads its result",
     Generation::Cdna1, [](Inst i) { return !(valuWritesAgpr(i) + accReadWrites(i)).empty(); }},
    {"an f64 MFMA stands between a VALU and the memory instruction that reads its result",
     Generation::Cdna2, isF64Mfma},
};

template <typename RuleType>
bool applies(const RuleType &rule, Inst first, Inst second) {
  for (RegisterRange earlier : rule.first(first))
    for (RegisterRange later : rule.second(second))
      if (earlier.overlaps(later))
        return !rule.relation || rule.relation(first, second);
  return false;
}

} // namespace

std::optional<Hazard> findHazard(Generation generation, Inst first, Inst second, unsigned passed) {
  if (isMfma(first)) {
    const MatrixShape &shape = first.matrix;
    for (const MatrixRule &rule : matrixRules) {
      unsigned needed =
          std::max(rule.waitStates[matrixColumn(generation, shape)].of(shape.passes), 0);
      if (needed > passed && applies(rule, first, second))
        return Hazard{rule.name, needed};
    }
  }
  for (const PairRule &rule : pairRules) {
    unsigned needed = rule.waitStates[static_cast<unsigned>(generation)];
    if (needed > passed && applies(rule, first, second))
      return Hazard{rule.name, needed};
  }
  return std::nullopt;
}

std::optional<Hazard> findHazard(Generation generation, Inst first, Inst between, Inst last) {
  constexpr PairRule dependence{"", valuWritesVgpr, memoryReads, {}};
  for (const IntruderRule &rule : intruderRules)
    if (rule.generation == generation && rule.intrudes(between) && applies(dependence, first, last))
      return Hazard{rule.name, 2};
  return std::nullopt;
}

} // namespace lathe::sim
