// The `buffer_` and `tbuffer_` instructions. See "Buffer Addressing" in the CDNA guides.

#include "tools/lathe-sim/semantics/Accesses.h"
#include "tools/lathe-sim/semantics/BufferFormat.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"
#include "tools/lathe-sim/semantics/Transfer.h"

using namespace llvm;

namespace lathe::sim {
namespace {

/// The bytes of a record that lie together in a swizzled buffer.
constexpr unsigned swizzleBytes = 4;

/// Where one lane's access starts.
class BufferAddress {
public:
  BufferAddress(Wave &wave, const Instruction &inst, const BufferDescriptor &buffer, unsigned lane)
      : wave(wave), inst(inst), buffer(buffer), lane(lane),
        scalarOffset(Lo_32(wave.read(inst.sources[OffsetSlot]))) {
    U64 registers = wave.read(inst.sources[AddressSlot], lane);
    index = (inst.hasVectorIndex ? Lo_32(registers) : 0) + (buffer.addsLaneNumber ? lane : 0);
    start = Lo_32((registers >> (inst.hasVectorIndex ? 32 : 0)) + inst.offsets[0]);
  }

  /// Returns the `size` bytes that lie `distance` further on, unless they are out of range.
  std::optional<Bytes> find(unsigned distance, unsigned size) const {
    U64 offset = start + distance;
    if (!isInRange(offset, size))
      return std::nullopt;
    if (!buffer.dataFormat && !buffer.addsLaneNumber && !inst.has(Typed))
      wave.fail(Rule::OutOfBounds, "the descriptor's data format is 0, so the buffer is unbound");
    // The format holds the high bits of the stride if it is not needed.
    bool isLong = buffer.addsLaneNumber && !inst.opcode->access.components;
    U64 stride = buffer.stride | (isLong ? buffer.dataFormat << 14 : 0);
    U64 place = index * stride + offset;
    if (buffer.isSwizzled) {
      if (distance || offset % swizzleBytes + size > swizzleBytes)
        wave.fail(Rule::Unsupported, "an access to a swizzled buffer must lie within one dword");
      U64 within = offset % swizzleBytes;
      place = (index / buffer.indexStride * stride + offset - within) * buffer.indexStride +
              index % buffer.indexStride * swizzleBytes + within;
    }
    return wave.globalBytes(lane, buffer.base + scalarOffset + place, size);
  }

private:
  bool isInRange(U64 offset, unsigned size) const {
    if (buffer.addsLaneNumber && inst.hasVectorIndex)
      wave.fail(Rule::Unsupported,
                "no document gives the range of an index plus the lane's number");
    if (buffer.addsLaneNumber)
      return true;
    if (inst.hasVectorIndex && buffer.stride)
      return index < buffer.numRecords;
    // The guides would let these through, but hardware is reported to drop them.
    if (offset < buffer.numRecords && scalarOffset + offset + size > buffer.numRecords)
      wave.fail(Rule::OutOfBounds, "lane " + Twine(lane) + " passes the end of the buffer only " +
                                       "through its size or the scalar offset");
    return offset < buffer.numRecords;
  }

  Wave &wave;
  const Instruction &inst;
  const BufferDescriptor &buffer;
  unsigned lane;
  U64 scalarOffset, index = 0, start = 0;
};

void accessScratchBuffer(Wave &wave, const Instruction &inst, U64 waveAddress) {
  // The scalar offset counts the bytes of all 64 lanes, whose dwords are interleaved.
  U64 distance = waveAddress - wave.scratchAddress;
  if (wave.exec() && (distance > wave.scratch.size() || distance % (U64{4} * waveSize)))
    wave.fail(Rule::ScratchSetup,
              "the descriptor and the scalar offset do not point into the wave's scratch memory");
  Transfer transfer(wave, inst);
  if (inst.hasVectorIndex || transfer.size() > swizzleBytes)
    wave.fail(Rule::Unsupported,
              "a scratch buffer takes no index, and at most one dword at a time");
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 address =
        distance / waveSize + wave.read(inst.sources[AddressSlot], lane) + inst.offsets[0];
    transfer.run(lane, wave.scratchBytes(lane, address, transfer.size()));
  }
}

void accessBuffer(Wave &wave, const Instruction &inst) {
  BufferDescriptor buffer(wave, inst);
  if (buffer.isScratch) {
    accessScratchBuffer(wave, inst, buffer.base + Lo_32(wave.read(inst.sources[OffsetSlot])));
    return;
  }
  // An atomic is in range or not as a whole, and the others word by word.
  Transfer whole(wave, inst);
  SmallVector<Transfer, 4> parts;
  if (inst.opcode->access.kind == Access::Atomic)
    parts.push_back(whole);
  else
    for (unsigned index = 0; index * 4 < whole.size(); ++index)
      parts.push_back(whole.word(index));

  for (unsigned lane : LanesOf{wave.exec()}) {
    BufferAddress address(wave, inst, buffer, lane);
    for (auto [index, part] : enumerate(parts)) {
      if (std::optional<Bytes> memory = address.find(4 * index, part.size()))
        part.run(lane, *memory);
      else
        part.runOutOfRange(lane);
    }
  }
}

void accessWithFormat(Wave &wave, const Instruction &inst) {
  if (!wave.exec())
    return;
  BufferDescriptor buffer(wave, inst);
  BufferFormat format(wave, inst, buffer);
  for (unsigned lane : LanesOf{wave.exec()}) {
    std::optional<Bytes> memory = BufferAddress(wave, inst, buffer, lane).find(0, format.size());
    if (!inst.opcode->access.writes())
      format.load(lane, memory ? memory->data : nullptr);
    else if (memory)
      format.store(lane, memory->data);
  }
}

void addFormatted(OpcodeTable &t, StringRef name, Access::Part part, StringRef components) {
  for (bool isLoad : {true, false}) {
    Access access{isLoad ? Access::Load : Access::Store, 0, false, part};
    access.components = components.size();
    std::string mnemonic = ((isLoad ? "buffer_load_" : "buffer_store_") + name + components).str();
    StringRef layout = isLoad ? "rabo" : "dabo";
    t.addMemory(mnemonic, Unit::VectorMemory, layout, access, accessWithFormat);
    t.addMemory("t" + mnemonic, Unit::VectorMemory, layout, access, accessWithFormat, Typed);
  }
}

} // namespace

void addBufferOpcodes(OpcodeTable &t) {
  constexpr Unit unit = Unit::VectorMemory;
  for (const TransferRow &row : getTransferRows())
    t.addMemory("buffer_" + row.name, unit, row.access.writes() ? "dabo" : "rabo", row.access,
                accessBuffer);
  for (const AtomicRow &row : getAtomicRows())
    if (!row.name.empty())
      t.addMemory("buffer_" + row.name, unit, "dabo", row.access, accessBuffer, ReturnsInData);
  for (StringRef components : {"x", "xy", "xyz", "xyzw"}) {
    addFormatted(t, "format_", Access::Whole, components);
    addFormatted(t, "format_d16_", Access::LowHalf, components);
  }
  addFormatted(t, "format_d16_hi_", Access::HighHalf, "x");

  // There are no caches to write back or to invalidate.
  t.addMemory("buffer_wbl2", unit, "", {}, doNothing);
  for (StringRef name : {"buffer_inv", "buffer_invl2", "buffer_wbinvl1", "buffer_wbinvl1_vol"})
    t.addMemory(name, unit, "", {}, doNothing, Uncounted);
}

} // namespace lathe::sim
