#include "tools/lathe-sim/semantics/CrossLane.h"

#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {
namespace {

constexpr int none = LanePermutation::noLane;

int quadPermute(int lane, int selectors) { return (lane & ~3) | (selectors >> (lane & 3) * 2 & 3); }

int rowBroadcast(int lane, int last) {
  if (lane <= last)
    return none;
  return last == 15 ? (lane & ~15) - 1 : last;
}

/// The lane that `lane` reads under each DPP control. A row is 16 lanes.
constexpr std::pair<StringLiteral, int (*)(int lane, int amount)> dppControls[] = {
    {"quad_perm", quadPermute},
    {"row_shl", [](int lane, int n) { return lane % 16 + n < 16 ? lane + n : none; }},
    {"row_shr", [](int lane, int n) { return lane % 16 >= n ? lane - n : none; }},
    {"row_ror", [](int lane, int n) { return (lane & ~15) | ((lane - n) & 15); }},
    {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : none; }},
    {"wave_shr", [](int lane, int) { return lane > 0 ? lane - 1 : none; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_bcast", rowBroadcast},
    {"row_newbcast", [](int lane, int n) { return (lane & ~15) | n; }},
};

void readFirstLane(Wave &wave, const Instruction &inst) {
  unsigned lane = wave.exec() ? countr_zero(wave.exec()) : 0;
  wave.writeScalar(inst.results[0], wave.read(inst.sources[0], lane));
}

void readLane(Wave &wave, const Instruction &inst) {
  unsigned lane = wave.read(inst.sources[1]) % waveSize;
  wave.writeScalar(inst.results[0], wave.read(inst.sources[0], lane));
}

void writeLane(Wave &wave, const Instruction &inst) {
  unsigned lane = wave.read(inst.sources[1]) % waveSize;
  wave.vector(inst.results[0].registers.first)[lane] = wave.read(inst.sources[0]);
}

/// Swaps the odd groups of `Width` lanes of the first register with the even groups of the second.
template <unsigned Width>
void swapLanes(Wave &wave, const Instruction &inst) {
  if (~wave.exec())
    wave.fail(Rule::Unsupported, "the simulator swaps lanes only when all of them are on");
  for (unsigned lane = 0; lane < waveSize; ++lane)
    if (lane & Width)
      std::swap(wave.vector(inst.results[0].registers.first)[lane],
                wave.vector(inst.sources[0].registers.first)[lane - Width]);
}

void writeActiveLanes(Wave &wave, const Instruction &inst, const VectorRegister &values) {
  for (unsigned lane : LanesOf{wave.exec()})
    wave.vector(inst.results[0].registers.first)[lane] = values[lane];
}

/// A lane that is off gives zero.
template <typename SourceLane>
void gather(Wave &wave, const Instruction &inst, const Operand &data, SourceLane sourceOf) {
  VectorRegister values{};
  for (unsigned lane : LanesOf{wave.exec()})
    if (unsigned source = sourceOf(lane); wave.exec() >> source & 1)
      values[lane] = wave.read(data, source);
  writeActiveLanes(wave, inst, values);
}

unsigned addressedLane(Wave &wave, const Instruction &inst, unsigned lane) {
  return (wave.read(inst.sources[AddressSlot], lane) + inst.offsets[0]) / 4 % waveSize;
}

void permuteBackward(Wave &wave, const Instruction &inst) {
  gather(wave, inst, inst.sources[DataSlot],
         [&](unsigned lane) { return addressedLane(wave, inst, lane); });
}

void permuteForward(Wave &wave, const Instruction &inst) {
  VectorRegister values{};
  for (unsigned lane : LanesOf{wave.exec()})
    values[addressedLane(wave, inst, lane)] = wave.read(inst.sources[DataSlot], lane);
  writeActiveLanes(wave, inst, values);
}

void swizzle(Wave &wave, const Instruction &inst) {
  unsigned pattern = inst.immediate;
  gather(wave, inst, inst.sources[AddressSlot], [&](unsigned lane) -> unsigned {
    unsigned kept = pattern & 31, half = lane & 32;
    if (pattern >= 0xe000) // The order of an FFT.
      return half | (lane & kept) | reverseBits(lane % 32) >> 27 >> popcount(kept);
    if (pattern >= 0xc000) {
      unsigned rotated = pattern & 0x400 ? lane - (pattern >> 5) : lane + (pattern >> 5);
      return half | (lane & kept) | (rotated & ~kept & 31);
    }
    if (pattern & 0x8000)
      return quadPermute(lane, pattern);
    return half | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  });
}

} // namespace

bool applyDppModifier(StringRef name, unsigned value, LanePermutation &dpp) {
  if (name == "bound_ctrl")
    return dpp.readsZero = true;
  if (name == "row_mask" || name == "bank_mask") {
    for (unsigned lane = 0; lane < waveSize; ++lane)
      if (!(value >> (name == "row_mask" ? lane / 16 : lane / 4 % 4) & 1))
        dpp.enabledLanes &= ~(1ULL << lane);
    return true;
  }
  for (const auto &[control, sourceOf] : dppControls) {
    if (control != name)
      continue;
    for (unsigned lane = 0; lane < waveSize; ++lane)
      dpp.source[lane] = sourceOf(lane, value);
    return true;
  }
  return false;
}

void addCrossLaneOpcodes(OpcodeTable &t) {
  constexpr Unit vector = Unit::Vector;
  constexpr Type word = Type::U32;
  t.add("v_readfirstlane_b32", vector, {word}, {word}, readFirstLane, AccessesOneLane);
  t.add("v_readlane_b32", vector, {word}, {word, word}, readLane, AccessesOneLane | HasLaneSelect);
  t.add("v_writelane_b32", vector, {word}, {word, word}, writeLane,
        AccessesOneLane | HasLaneSelect);
  t.add("v_permlane16_swap_b32", vector, {word}, {word}, swapLanes<16>, Swaps | SwapsLanes);
  t.add("v_permlane32_swap_b32", vector, {word}, {word}, swapLanes<32>, Swaps | SwapsLanes);
  t.addMemory("ds_bpermute_b32", Unit::Lds, "rad", {}, permuteBackward);
  t.addMemory("ds_permute_b32", Unit::Lds, "rad", {}, permuteForward);
  t.addMemory("ds_swizzle_b32", Unit::Lds, "ra", {}, swizzle, HasImmediate16);
}

} // namespace lathe::sim
