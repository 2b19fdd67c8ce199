// Loads, stores and atomics in all address spaces. Lanes take their turn from the lowest up, and
// the address of a lane that is off is never looked at.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include <cmath>
#include <cstring>

using namespace llvm;

namespace lathe::sim {
namespace {

void loadNarrow(Wave &wave, const Access &access, const uint8_t *memory, U32 &result) {
  U32 value = 0;
  std::memcpy(&value, memory, access.bytes);
  if (access.isSigned)
    value = SignExtend32(value, access.bytes * 8);
  // With SRAM ECC, a load cannot keep the other half of the register.
  U32 kept = wave.group.object.allowsEcc ? 0 : result;
  if (access.part == Access::LowHalf)
    value = (kept & 0xffff0000) | (value & 0xffff);
  else if (access.part == Access::HighHalf)
    value = (kept & 0xffff) | value << 16;
  result = value;
}

void load(Wave &wave, const Access &access, const uint8_t *memory, unsigned first, unsigned lane) {
  if (access.bytes < 4)
    loadNarrow(wave, access, memory, wave.vector(first)[lane]);
  for (size_t word = 0; word < access.bytes / 4; ++word)
    std::memcpy(&wave.vector(first + word)[lane], memory + 4 * word, 4);
}

void store(Wave &wave, const Access &access, uint8_t *memory, unsigned first, unsigned lane) {
  if (access.bytes < 4) {
    U32 value = wave.vector(first)[lane] >> (access.part == Access::HighHalf ? 16 : 0);
    std::memcpy(memory, &value, access.bytes);
  }
  for (size_t word = 0; word < access.bytes / 4; ++word)
    std::memcpy(memory + 4 * word, &wave.vector(first + word)[lane], 4);
}

void updateAtomically(Wave &wave, const Instruction &inst, uint8_t *memory, unsigned lane) {
  const Access &access = inst.opcode->access;
  uint16_t words = access.bytes / 4;
  RegisterRange data = inst.sources[DataSlot].registers;
  // LDS has the second value in an operand of its own; the others in the same tuple.
  Operand second = data.count > words ? Operand::ofRegisters(data.first + words, words)
                                      : inst.sources[SecondDataSlot];
  U64 old = 0;
  std::memcpy(&old, memory, access.bytes);
  U64 updated = access.update(old, wave.read(Operand::ofRegisters(data.first, words), lane),
                              wave.read(second, lane));
  if (inst.results[0])
    load(wave, access, memory, inst.results[0].registers.first, lane);
  std::memcpy(memory, &updated, access.bytes);
}

void transfer(Wave &wave, const Instruction &inst, uint8_t *memory, unsigned lane) {
  const Access &access = inst.opcode->access;
  if (access.kind == Access::Load)
    load(wave, access, memory, inst.results[0].registers.first, lane);
  else if (access.kind == Access::Store)
    store(wave, access, memory, inst.sources[DataSlot].registers.first, lane);
  else
    updateAtomically(wave, inst, memory, lane);
}

unsigned sizeOf(const Instruction &inst) { return inst.opcode->access.bytes; }

U64 addressOf(Wave &wave, const Instruction &inst, unsigned lane) {
  return wave.read(inst.sources[BaseSlot]) + wave.read(inst.sources[AddressSlot], lane) +
         inst.offsets[0];
}

uint8_t *ldsBytes(Wave &wave, const Instruction &inst, unsigned lane, U32 address) {
  if (inst.opcode->access.writes())
    wave.counters.expectLdsWrite();
  return wave.ldsBytes(lane, address, sizeOf(inst));
}

uint8_t *flatScratchBytes(Wave &wave, const Instruction &inst, unsigned lane, U32 address) {
  if (wave.readPair(reg::flatScratch) != wave.scratchAddress)
    wave.fail(Rule::ScratchSetup, "flat_scratch does not point to the wave's scratch memory");
  return wave.scratchBytes(lane, address, sizeOf(inst));
}

void accessLds(Wave &wave, const Instruction &inst) {
  for (unsigned lane : LanesOf{wave.exec()})
    transfer(wave, inst, ldsBytes(wave, inst, lane, addressOf(wave, inst, lane)), lane);
}

void accessLdsPair(Wave &wave, const Instruction &inst) {
  const Access &access = inst.opcode->access;
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 base = wave.read(inst.sources[AddressSlot], lane);
    for (unsigned i = 0; i < 2; ++i) {
      uint8_t *memory = ldsBytes(wave, inst, lane, base + inst.offsets[i] * access.pairStride);
      if (access.kind == Access::Load)
        load(wave, access, memory, inst.results[0].registers.first + i * access.bytes / 4, lane);
      else
        store(wave, access, memory, inst.sources[DataSlot + i].registers.first, lane);
    }
  }
}

void accessGlobal(Wave &wave, const Instruction &inst) {
  for (unsigned lane : LanesOf{wave.exec()})
    transfer(wave, inst, wave.globalBytes(lane, addressOf(wave, inst, lane), sizeOf(inst)), lane);
}

void accessScratch(Wave &wave, const Instruction &inst) {
  for (unsigned lane : LanesOf{wave.exec()})
    transfer(wave, inst, flatScratchBytes(wave, inst, lane, addressOf(wave, inst, lane)), lane);
}

void accessFlat(Wave &wave, const Instruction &inst) {
  for (unsigned lane : LanesOf{wave.exec()}) {
    // The register alone chooses the address space, before the offset is added.
    U64 aperture = wave.read(inst.sources[AddressSlot], lane) >> 32 << 32;
    U64 address = addressOf(wave, inst, lane);
    if (aperture == privateAperture && inst.opcode->access.kind == Access::Atomic)
      wave.fail(Rule::Unsupported, "scratch memory has no atomics");
    uint8_t *memory = aperture == sharedAperture    ? ldsBytes(wave, inst, lane, address)
                      : aperture == privateAperture ? flatScratchBytes(wave, inst, lane, address)
                                                    : wave.globalBytes(lane, address, sizeOf(inst));
    transfer(wave, inst, memory, lane);
  }
}

struct BufferDescriptor {
  explicit BufferDescriptor(const U32 *words)
      : base(Make_64(words[1] & 0xffff, words[0])), stride(words[1] >> 16 & 0x3fff),
        numRecords(words[2]), isSwizzled(words[1] >> 31), addsLaneNumber(words[3] >> 23 & 1),
        isScratch(scratchDescriptorWords == std::array{words[1] & 0xffff0000, words[2], words[3]}) {
  }

  U64 base, stride, numRecords;
  bool isSwizzled, addsLaneNumber, isScratch;
};

void accessScratchBuffer(Wave &wave, const Instruction &inst, U64 waveAddress) {
  // The scalar offset counts the bytes of all 64 lanes, whose dwords are interleaved.
  U64 distance = waveAddress - wave.scratchAddress;
  if (wave.exec() && (distance > wave.scratch.size() || distance % (U64{4} * waveSize)))
    wave.fail(Rule::ScratchSetup,
              "the descriptor and the scalar offset do not point into the wave's scratch memory");
  if (inst.hasVectorIndex || sizeOf(inst) > 4)
    wave.fail(Rule::Unsupported,
              "a scratch buffer takes no index, and at most one dword at a time");
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 address =
        distance / waveSize + wave.read(inst.sources[AddressSlot], lane) + inst.offsets[0];
    transfer(wave, inst, wave.scratchBytes(lane, address, sizeOf(inst)), lane);
  }
}

void accessBuffer(Wave &wave, const Instruction &inst) {
  BufferDescriptor buffer(&wave.scalars[inst.sources[BaseSlot].registers.first]);
  U32 scalarOffset = wave.read(inst.sources[OffsetSlot]);
  if (buffer.isScratch) {
    accessScratchBuffer(wave, inst, buffer.base + scalarOffset);
    return;
  }
  if (wave.exec() && (buffer.isSwizzled || buffer.addsLaneNumber))
    wave.fail(Rule::Unsupported, "the descriptor is swizzled, but is not that of scratch memory");

  for (unsigned lane : LanesOf{wave.exec()}) {
    U64 registers = wave.read(inst.sources[AddressSlot], lane);
    U64 index = inst.hasVectorIndex ? Lo_32(registers) : 0;
    U64 offset = Lo_32((registers >> (inst.hasVectorIndex ? 32 : 0)) + inst.offsets[0]);
    bool isIndexed = inst.hasVectorIndex && buffer.stride;
    bool isOutside = (isIndexed ? index : offset) >= buffer.numRecords;
    if (!isOutside && !isIndexed && scalarOffset + offset + sizeOf(inst) > buffer.numRecords)
      wave.fail(Rule::OutOfBounds, "lane " + Twine(lane) + " passes the end of the buffer only " +
                                       "through its size or the scalar offset");
    // Beyond the descriptor's range, loads give zero and stores are dropped.
    std::array<uint8_t, 16> nowhere{};
    U64 address = buffer.base + scalarOffset + index * buffer.stride + offset;
    transfer(wave, inst, isOutside ? nowhere.data() : wave.globalBytes(lane, address, sizeOf(inst)),
             lane);
  }
}

void loadScalars(Wave &wave, const Instruction &inst) {
  U64 address = addressOf(wave, inst, 0) + Lo_32(wave.read(inst.sources[OffsetSlot]));
  std::memcpy(&wave.scalars[inst.results[0].registers.first],
              wave.scalarBytes(address, sizeOf(inst)), sizeOf(inst));
}

/// Both clocks count the instructions that have run.
void readClock(Wave &wave, const Instruction &inst) {
  wave.writeScalar(inst.results[0], wave.group.steps);
}

struct TransferRow {
  /// After `global_`, `flat_`, `scratch_` or `buffer_`, and after `ds_`.
  StringLiteral name, ldsName;
  Access access;
};

constexpr TransferRow transferRows[] = {
    {"load_ubyte", "read_u8", {Access::Load, 1}},
    {"load_sbyte", "read_i8", {Access::Load, 1, true}},
    {"load_ushort", "read_u16", {Access::Load, 2}},
    {"load_sshort", "read_i16", {Access::Load, 2, true}},
    {"load_dword", "read_b32", {Access::Load, 4}},
    {"load_dwordx2", "read_b64", {Access::Load, 8}},
    {"load_dwordx3", "read_b96", {Access::Load, 12}},
    {"load_dwordx4", "read_b128", {Access::Load, 16}},
    {"load_ubyte_d16", "read_u8_d16", {Access::Load, 1, false, Access::LowHalf}},
    {"load_sbyte_d16", "read_i8_d16", {Access::Load, 1, true, Access::LowHalf}},
    {"load_short_d16", "read_u16_d16", {Access::Load, 2, false, Access::LowHalf}},
    {"load_ubyte_d16_hi", "read_u8_d16_hi", {Access::Load, 1, false, Access::HighHalf}},
    {"load_sbyte_d16_hi", "read_i8_d16_hi", {Access::Load, 1, true, Access::HighHalf}},
    {"load_short_d16_hi", "read_u16_d16_hi", {Access::Load, 2, false, Access::HighHalf}},
    {"store_byte", "write_b8", {Access::Store, 1}},
    {"store_short", "write_b16", {Access::Store, 2}},
    {"store_dword", "write_b32", {Access::Store, 4}},
    {"store_dwordx2", "write_b64", {Access::Store, 8}},
    {"store_dwordx3", "write_b96", {Access::Store, 12}},
    {"store_dwordx4", "write_b128", {Access::Store, 16}},
    {"store_byte_d16_hi", "write_b8_d16_hi", {Access::Store, 1, false, Access::HighHalf}},
    {"store_short_d16_hi", "write_b16_d16_hi", {Access::Store, 2, false, Access::HighHalf}},
};

struct AtomicRow {
  /// After `global_atomic_` and its like; empty if only LDS has the operation.
  StringRef name;
  /// The LDS instruction is `ds_OPERATION_TYPE`, or `ds_OPERATION_rtn_TYPE`.
  StringRef ldsOperation, ldsType;
  Access::Update update;
  bool hasSecondLdsOperand = false;
};

template <typename T>
bool isBelow(U64 a, U64 b) {
  return fromBits<T>(a) < fromBits<T>(b);
}

template <typename Signed>
std::array<AtomicRow, 16> integerAtomics() {
  // clang-format off
  return {{
      {"swap", "wrxchg", "b", [](U64, U64 a, U64) { return a; }},
      {"add", "add", "u", [](U64 old, U64 a, U64) { return old + a; }},
      {"sub", "sub", "u", [](U64 old, U64 a, U64) { return old - a; }},
      {"", "rsub", "u", [](U64 old, U64 a, U64) { return a - old; }},
      {"smin", "min", "i", [](U64 old, U64 a, U64) { return isBelow<Signed>(a, old) ? a : old; }},
      {"smax", "max", "i", [](U64 old, U64 a, U64) { return isBelow<Signed>(old, a) ? a : old; }},
      {"umin", "min", "u", [](U64 old, U64 a, U64) { return std::min(old, a); }},
      {"umax", "max", "u", [](U64 old, U64 a, U64) { return std::max(old, a); }},
      {"and", "and", "b", [](U64 old, U64 a, U64) { return old & a; }},
      {"or", "or", "b", [](U64 old, U64 a, U64) { return old | a; }},
      {"xor", "xor", "b", [](U64 old, U64 a, U64) { return old ^ a; }},
      {"inc", "inc", "u", [](U64 old, U64 a, U64) { return old >= a ? 0 : old + 1; }},
      {"dec", "dec", "u", [](U64 old, U64 a, U64) { return old == 0 || old > a ? a : old - 1; }},
      {"cmpswap", "", "", [](U64 old, U64 a, U64 b) { return old == b ? a : old; }},
      {"", "cmpst", "b", [](U64 old, U64 a, U64 b) { return old == a ? b : old; }, true},
      {"", "mskor", "b", [](U64 old, U64 a, U64 b) { return (old & ~a) | b; }, true},
  }};
  // clang-format on
}

template <typename T>
U64 addFloats(U64 old, U64 a, U64 /*unused*/) {
  return toBits<T>(fromBits<T>(old) + fromBits<T>(a));
}

template <typename T, T (*Select)(T, T)>
U64 selectFloat(U64 old, U64 a, U64 /*unused*/) {
  return toBits(Select(fromBits<T>(old), fromBits<T>(a)));
}

U64 addHalfPairs(U64 old, U64 a, U64 /*unused*/) {
  return addFloats<Half>(old, a, 0) | addFloats<Half>(old >> 16, a >> 16, 0) << 16;
}

constexpr std::pair<AtomicRow, uint8_t> floatAtomics[] = {
    {{"add_f32", "add", "f32", addFloats<float>}, 4},
    {{"", "min", "f32", selectFloat<float, std::fmin>}, 4},
    {{"", "max", "f32", selectFloat<float, std::fmax>}, 4},
    {{"pk_add_f16", "pk_add", "f16", addHalfPairs}, 4},
    {{"add_f64", "add", "f64", addFloats<double>}, 8},
    {{"min_f64", "min", "f64", selectFloat<double, std::fmin>}, 8},
    {{"max_f64", "max", "f64", selectFloat<double, std::fmax>}, 8},
};

void addVectorMemory(OpcodeTable &t, const Twine &name, Access access) {
  constexpr Unit unit = Unit::VectorMemory;
  bool isLoad = access.kind == Access::Load;
  t.addMemory("global_" + name, unit, isLoad ? "rab" : "adb", access, accessGlobal);
  t.addMemory("scratch_" + name, unit, isLoad ? "rab" : "adb", access, accessScratch);
  t.addMemory("flat_" + name, unit, isLoad ? "ra" : "ad", access, accessFlat, Flat);
  t.addMemory("buffer_" + name, unit, isLoad ? "rabo" : "dabo", access, accessBuffer, Buffer);
}

void addAtomic(OpcodeTable &t, const AtomicRow &row, uint8_t bytes, StringRef suffix,
               StringRef ldsSuffix) {
  Access access{Access::Atomic, bytes, false, Access::Whole, row.update};
  if (!row.name.empty())
    addVectorMemory(t, "atomic_" + row.name + suffix, access);
  if (row.ldsOperation.empty())
    return;
  StringRef layout = row.hasSecondLdsOperand ? "rade" : "rad";
  t.addMemory("ds_" + row.ldsOperation + "_rtn_" + row.ldsType + ldsSuffix, Unit::Lds, layout,
              access, accessLds);
  t.addMemory("ds_" + row.ldsOperation + "_" + row.ldsType + ldsSuffix, Unit::Lds,
              layout.drop_front(), access, accessLds);
}

void addLdsPairs(OpcodeTable &t, StringRef name, uint8_t bytes, uint16_t stride) {
  Access access{Access::Load, bytes, false, Access::Whole, nullptr, stride};
  t.addMemory("ds_read" + name, Unit::Lds, "ra", access, accessLdsPair);
  access.kind = Access::Store;
  t.addMemory("ds_write" + name, Unit::Lds, "ade", access, accessLdsPair);
}

} // namespace

void addMemoryOpcodes(OpcodeTable &t) {
  for (const auto &[name, ldsName, access] : transferRows) {
    addVectorMemory(t, name, access);
    t.addMemory("ds_" + ldsName, Unit::Lds, access.writes() ? "ad" : "ra", access, accessLds);
  }
  addLdsPairs(t, "2_b32", 4, 4);
  addLdsPairs(t, "2_b64", 8, 8);
  addLdsPairs(t, "2st64_b32", 4, 4 * 64);
  addLdsPairs(t, "2st64_b64", 8, 8 * 64);

  for (const AtomicRow &row : integerAtomics<I32>())
    addAtomic(t, row, 4, "", "32");
  for (const AtomicRow &row : integerAtomics<I64>())
    addAtomic(t, row, 8, "_x2", "64");
  for (const auto &[row, bytes] : floatAtomics)
    addAtomic(t, row, bytes, "", "");

  for (uint8_t words : {1, 2, 4, 8, 16})
    t.addMemory(words == 1 ? "s_load_dword" : "s_load_dwordx" + std::to_string(words),
                Unit::ScalarMemory, "rbo", {Access::Load, static_cast<uint8_t>(4 * words)},
                loadScalars);

  for (StringRef name : {"s_memtime", "s_memrealtime"})
    t.addMemory(name, Unit::ScalarMemory, "r", {}, readClock);

  // There are no caches to write back or to invalidate.
  auto doNothing = [](Wave &, const Instruction &) {};
  t.addMemory("buffer_wbl2", Unit::VectorMemory, "", {}, doNothing);
  for (StringRef name : {"buffer_inv", "buffer_invl2", "buffer_wbinvl1", "buffer_wbinvl1_vol"})
    t.addMemory(name, Unit::VectorMemory, "", {}, doNothing, Uncounted);
}

} // namespace lathe::sim
