// The `ds_` instructions that access memory.

#include "tools/lathe-sim/semantics/Accesses.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"
#include "tools/lathe-sim/semantics/Transfer.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace lathe::sim {
namespace {

void accessLds(Wave &wave, const Instruction &inst) {
  Transfer transfer(wave, inst);
  for (unsigned lane : LanesOf{wave.exec()})
    transfer.runInLds(lane, addressOf(wave, inst, lane));
}

void accessPair(Wave &wave, const Instruction &inst) {
  const Access &access = inst.opcode->access;
  if (access.kind == Access::Atomic &&
      inst.results[0].registers.overlaps(inst.sources[SecondDataSlot].registers))
    wave.fail(Rule::Unsupported, "the results overlap the second value");
  Transfer first(wave, inst), second = first.secondOfPair();
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 base = wave.read(inst.sources[AddressSlot], lane);
    first.runInLds(lane, base + inst.offsets[0] * access.pairStride);
    // With equal offsets, only the first value is stored.
    if (access.kind != Access::Store || inst.offsets[0] != inst.offsets[1])
      second.runInLds(lane, base + inst.offsets[1] * access.pairStride);
  }
}

U32 addressInM0(const Wave &wave, const Instruction &inst) {
  return (wave.scalars[reg::m0] & 0xffff) + inst.offsets[0];
}

void accessByLaneNumber(Wave &wave, const Instruction &inst) {
  Transfer transfer(wave, inst);
  for (unsigned lane : LanesOf{wave.exec()})
    transfer.runInLds(lane, addressInM0(wave, inst) + 4 * lane);
}

/// Adds `Step` to a counter for each lane that is on. All of them get the old count.
template <int Step>
void countLanes(Wave &wave, const Instruction &inst) {
  if (!wave.exec())
    return;
  U32 address = addressInM0(wave, inst);
  Bytes counter = wave.ldsBytes(countr_zero(wave.exec()), address, 4);
  wave.counters.expectLdsWrite();
  wave.group.ldsMonitor.access(wave, Access::Atomic, address, 4, /*changes=*/true);
  U32 old = support::endian::read32le(counter.data);
  for (unsigned lane : LanesOf{wave.exec()})
    wave.write(inst.results[0].registers.first, lane, old,
               support::endian::read32le(counter.undefined));
  support::endian::write32le(counter.data, old + Step * popcount(wave.exec()));
}

/// The lane whose bytes are the `piece`th of the 16 that make up the matrix of `lane`'s row.
template <unsigned Bits>
unsigned laneOfPiece(unsigned lane, unsigned piece) {
  // The two rows of each half of the wave share their narrowest elements in groups of 8 or 4.
  constexpr unsigned group = Bits == 4 ? 8 : 4;
  if (Bits >= 8)
    return (lane & ~15U) + piece;
  return (lane & 32) + piece / group * 2 * group + lane / 16 % 2 * group + piece % group;
}

/// Sixteen lanes read a matrix of 16 columns, piece by piece, and each is given one column.
template <unsigned Bits>
void readTransposed(Wave &wave, const Instruction &inst) {
  if (~wave.exec())
    wave.fail(Rule::Unsupported, "a transposed read needs all lanes on");
  Transfer transfer(wave, inst);
  RegisterRange result = inst.results[0].registers;
  unsigned perLane = 32 * result.count / Bits;
  std::vector<APInt> values(waveSize, APInt(32 * result.count, 0)), undefined = values;
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    U32 address = addressOf(wave, inst, lane);
    if (address % (Bits == 6 ? 4 : 8))
      wave.fail(Rule::Misaligned, "the address of lane " + Twine(lane) + " is not aligned");
    transfer.runInLds(lane, address);
    for (unsigned word = 0; word < result.count; ++word) {
      values[lane].insertBits(wave.word(result.first + word, lane), 32 * word, 32);
      undefined[lane].insertBits(wave.undefined.get(result.first + word, lane), 32 * word, 32);
    }
  }
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    auto columnOf = [&](ArrayRef<APInt> pieces) {
      APInt column(32 * result.count, 0);
      for (unsigned row = 0; row < perLane; ++row) {
        unsigned index = row * 16 + lane % 16;
        const APInt &piece = pieces[laneOfPiece<Bits>(lane, index / perLane)];
        column.insertBits(piece.extractBitsAsZExtValue(Bits, index % perLane * Bits), row * Bits,
                          Bits);
      }
      return column;
    };
    APInt value = columnOf(values), bits = columnOf(undefined);
    for (unsigned word = 0; word < result.count; ++word)
      wave.write(result.first + word, lane, value.extractBitsAsZExtValue(32, 32 * word),
                 bits.extractBitsAsZExtValue(32, 32 * word));
  }
}

void addPairs(OpcodeTable &t, StringRef name, StringRef type, uint8_t bytes, uint16_t stride) {
  Access access{Access::Load, bytes, false, Access::Whole, [](U64, U64 a, U64) { return a; },
                stride};
  t.addMemory("ds_read" + name + type, Unit::Lds, "ra", access, accessPair);
  access.kind = Access::Store;
  t.addMemory("ds_write" + name + type, Unit::Lds, "ade", access, accessPair);
  access.kind = Access::Atomic;
  t.addMemory("ds_wrxchg" + name + "rtn_" + type, Unit::Lds, "rade", access, accessPair);
}

} // namespace

void addLdsOpcodes(OpcodeTable &t) {
  constexpr Unit lds = Unit::Lds;
  for (const TransferRow &row : getTransferRows())
    t.addMemory("ds_" + row.ldsName, lds, row.access.writes() ? "ad" : "ra", row.access, accessLds);
  for (const AtomicRow &row : getAtomicRows()) {
    if (row.ldsOperation.empty())
      continue;
    StringRef layout = row.hasSecondLdsOperand ? "rade" : "rad";
    t.addMemory("ds_" + row.ldsOperation + "_rtn_" + row.ldsType, lds, layout, row.access,
                accessLds);
    t.addMemory("ds_" + row.ldsOperation + "_" + row.ldsType, lds, layout.drop_front(), row.access,
                accessLds);
  }
  addPairs(t, "2_", "b32", 4, 4);
  addPairs(t, "2_", "b64", 8, 8);
  addPairs(t, "2st64_", "b32", 4, 4 * 64);
  addPairs(t, "2st64_", "b64", 8, 8 * 64);

  t.addMemory("ds_read_addtid_b32", lds, "r", {Access::Load, 4}, accessByLaneNumber, ReadsM0);
  t.addMemory("ds_write_addtid_b32", lds, "d", {Access::Store, 4}, accessByLaneNumber, ReadsM0);
  t.addMemory("ds_append", lds, "r", {Access::Atomic, 4}, countLanes<1>, ReadsM0 | InterlocksM0);
  t.addMemory("ds_consume", lds, "r", {Access::Atomic, 4}, countLanes<-1>, ReadsM0 | InterlocksM0);
  t.addMemory("ds_read_b64_tr_b16", lds, "ra", {Access::Load, 8}, readTransposed<16>);
  t.addMemory("ds_read_b64_tr_b8", lds, "ra", {Access::Load, 8}, readTransposed<8>);
  t.addMemory("ds_read_b96_tr_b6", lds, "ra", {Access::Load, 12}, readTransposed<6>);
  t.addMemory("ds_read_b64_tr_b4", lds, "ra", {Access::Load, 8}, readTransposed<4>);
  t.addMemory("ds_nop", lds, "", {}, doNothing, Uncounted);
}

} // namespace lathe::sim
