#include "tools/lathe-sim/semantics/Transfer.h"

#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;
using support::endian::read32le;
using support::endian::write32le;

namespace lathe::sim {

constexpr unsigned maxVectorBytes = 16;

/// Reads word `index` of what a load gives. Applied to undefined bits, it extends those too.
static U32 readWord(const uint8_t *bytes, const Access &access, size_t index) {
  if (!bytes)
    return 0;
  if (access.bytes >= 4)
    return read32le(bytes + 4 * index);
  U32 value = access.bytes == 1 ? *bytes : support::endian::read16le(bytes);
  return access.isSigned ? SignExtend32(value, access.bytes * 8) : value;
}

static U64 flushDenormals(U64 bits, Type type) {
  if (isFloat(type))
    return FloatFormat(type).flush(bits);
  U64 exponent = type == Type::F16x2 ? 0x7c00 : 0x7f80;
  for (unsigned shift : {0, 16})
    if (!(bits >> shift & exponent))
      bits &= ~(U64{0x7fff} << shift);
  return bits;
}

void loadHalf(Wave &wave, unsigned number, unsigned lane, bool isHigh, U16 value, U16 undefined) {
  unsigned shift = isHigh ? 16 : 0;
  // With SRAM ECC, a load cannot keep the other half of the register.
  U32 kept = wave.group.object.allowsEcc ? 0 : ~(0xffffU << shift);
  wave.write(number, lane, (wave.word(number, lane) & kept) | U32{value} << shift,
             (wave.undefined.get(number, lane) & kept) | U32{undefined} << shift);
}

void checkStoredValue(const Wave &wave, unsigned number, unsigned lane, U32 bits) {
  if (wave.undefined.get(number, lane) & bits)
    wave.warn(Rule::UndefinedValue, "global memory is given " + describeUndefined(number, lane));
}

Transfer::Transfer(Wave &wave, const Instruction &inst)
    : wave(wave), inst(inst), access(inst.opcode->access), result(inst.results[0].registers.first),
      data(inst.sources[DataSlot].registers.first) {
  // LDS has the second value in an operand of its own; the others in the same tuple.
  if (inst.sources[SecondDataSlot])
    second = inst.sources[SecondDataSlot].registers.first;
  else if (access.kind == Access::Atomic && inst.sources[DataSlot].registers.count > size() / 4)
    second = data + size() / 4;
}

Transfer Transfer::word(unsigned index) const {
  Transfer part = *this;
  part.access.bytes = std::min(size(), 4U);
  part.result += index;
  part.data += index;
  part.firstWord = index;
  return part;
}

Transfer Transfer::secondOfPair() const {
  Transfer part = *this;
  part.result += size() / 4;
  part.data = second.value_or(0);
  return part;
}

void Transfer::load(unsigned lane, Bytes memory) const {
  if (access.part != Access::Whole) {
    loadHalf(wave, result, lane, access.part == Access::HighHalf, readWord(memory.data, access, 0),
             readWord(memory.undefined, access, 0));
    return;
  }
  for (unsigned index = 0; index * 4 < size(); ++index)
    wave.write(result + index, lane, readWord(memory.data, access, index),
               readWord(memory.undefined, access, index));
}

/// Each lane has a word of LDS, or four if it loads more than one, from M0 and the offset on.
void Transfer::loadToLds(unsigned lane, Bytes memory) const {
  U32 base = wave.scalars[reg::m0] % PowerOf2Ceil(wave.chip().ldsBytes) + inst.offsets[0];
  if (base % 4)
    wave.fail(Rule::Misaligned, "M0 and the offset must add up to a multiple of 4");
  base += lane * (inst.opcode->access.bytes > 4 ? 16 : 4) + firstWord * 4;
  for (unsigned index = 0; index * 4 < size(); ++index) {
    Bytes lds = wave.ldsBytes(lane, base + index * 4, 4);
    U32 value = readWord(memory.data, access, index);
    wave.group.ldsMonitor.access(wave, Access::Store, base + index * 4, 4,
                                 value != read32le(lds.data));
    write32le(lds.data, value);
    write32le(lds.undefined, readWord(memory.undefined, access, index));
  }
}

void Transfer::store(unsigned lane, Bytes memory) const {
  unsigned shift = access.part == Access::HighHalf ? 16 : 0, bytes = std::min(size(), 4U);
  auto put = [&](uint8_t *place, U32 value) {
    if (bytes == 4)
      write32le(place, value);
    else
      for (unsigned byte = 0; byte < bytes; ++byte)
        place[byte] = value >> (shift + 8 * byte);
  };
  for (size_t index = 0; index * 4 < size(); ++index) {
    put(memory.data + 4 * index, wave.word(data + index, lane));
    if (memory.undefined)
      put(memory.undefined + 4 * index, wave.undefined.get(data + index, lane));
    else
      checkStoredValue(wave, data + index, lane, maskTrailingOnes<U32>(8 * bytes) << shift);
  }
}

void Transfer::update(unsigned lane, Bytes memory, bool isLds) const {
  // The old value, the data and the second value.
  std::array<U64, 3> values{}, undefined{};
  for (unsigned index = 0; index * 4 < size(); ++index) {
    values[0] |= U64{readWord(memory.data, access, index)} << 32 * index;
    undefined[0] |= U64{readWord(memory.undefined, access, index)} << 32 * index;
    for (unsigned operand = 1; operand < (second ? 3 : 2); ++operand) {
      unsigned number = (operand == 1 ? data : second.value_or(0)) + index;
      values[operand] |= U64{wave.word(number, lane)} << 32 * index;
      undefined[operand] |= U64{wave.undefined.get(number, lane)} << 32 * index;
      if (!memory.undefined)
        checkStoredValue(wave, number, lane);
    }
  }

  Type type = access.flushed;
  bool alwaysFlushes = type == Type::F32 && wave.chip().flushesAtomicF32();
  bool flushesInputs =
      type != Type::U32 && (isLds ? !wave.mode.keepsDenormalInputs(type) : alwaysFlushes);
  bool flushesResult =
      type != Type::U32 && (isLds ? !wave.mode.keepsDenormalResults(type) : alwaysFlushes);
  // Definedness is found by trials, as it is for arithmetic.
  auto compute = [&](U64 kept, U64 flipped) {
    std::array<U64, 3> inputs{};
    for (auto [input, value, bits] : zip(inputs, values, undefined)) {
      input = (value & ~bits) | (((value & kept) ^ flipped) & bits);
      input = flushesInputs ? flushDenormals(input, type) : input;
    }
    U64 updated = access.update(inputs[0], inputs[1], inputs[2]);
    return flushesResult ? flushDenormals(updated, type) : updated;
  };
  U64 updated = compute(~0ULL, 0), changed = 0;
  if (undefined[0] | undefined[1] | undefined[2])
    changed = (compute(~0ULL, ~0ULL) ^ updated) | (compute(0, 0) ^ updated) |
              (compute(0, ~0ULL) ^ updated);

  if (inst.results[0])
    load(lane, memory);
  std::memcpy(memory.data, &updated, size());
  if (memory.undefined)
    std::memcpy(memory.undefined, &changed, size());
}

void Transfer::move(unsigned lane, Bytes memory, bool isLds) const {
  if (inst.has(LoadsToLds))
    loadToLds(lane, memory);
  else if (access.kind == Access::Load)
    load(lane, memory);
  else if (access.kind == Access::Store)
    store(lane, memory);
  else
    update(lane, memory, isLds);
}

void Transfer::runInLds(unsigned lane, U32 address) const {
  Bytes memory = wave.ldsBytes(lane, address, size());
  bool changes = false;
  if (access.writes()) {
    wave.counters.expectLdsWrite();
    std::array<uint8_t, maxVectorBytes> before{};
    std::memcpy(before.data(), memory.data, size());
    move(lane, memory, /*isLds=*/true);
    changes = std::memcmp(before.data(), memory.data, size()) != 0;
  } else {
    load(lane, memory);
  }
  wave.group.ldsMonitor.access(wave, access.kind, address, size(), changes);
}

void Transfer::runOutOfRange(unsigned lane) const {
  std::array<uint8_t, maxVectorBytes> zeros{}, undefined{};
  run(lane, {zeros.data(), undefined.data()});
}

} // namespace lathe::sim
