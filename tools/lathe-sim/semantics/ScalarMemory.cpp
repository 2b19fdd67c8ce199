// Scalar loads, stores and atomics, and the scalar cache.

#include "tools/lathe-sim/semantics/Accesses.h"
#include "tools/lathe-sim/semantics/BufferDescriptor.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"
#include "tools/lathe-sim/semantics/Transfer.h"

using namespace llvm;

namespace lathe::sim {
namespace {

I64 offsetOf(Wave &wave, const Instruction &inst) {
  return I64{inst.offsets[0]} + Lo_32(wave.read(inst.sources[OffsetSlot]));
}

void access(Wave &wave, const Instruction &inst, const Transfer &transfer, U64 address) {
  transfer.run(0, wave.scalarBytes(address, transfer.size()));
  if (inst.opcode->access.kind == Access::Store && !inst.isCoherent)
    wave.cachedStore = wave.current;
}

void accessGlobal(Wave &wave, const Instruction &inst) {
  access(wave, inst, Transfer(wave, inst),
         wave.read(inst.sources[BaseSlot]) + offsetOf(wave, inst));
}

/// The stride counts only towards the size.
void accessBuffer(Wave &wave, const Instruction &inst) {
  BufferDescriptor buffer(wave, inst);
  U64 offset = offsetOf(wave, inst), size = std::max<U64>(buffer.stride, 1) * buffer.numRecords;
  Transfer whole(wave, inst);
  for (unsigned done = 0; done < whole.size();) {
    Transfer part = inst.opcode->access.kind == Access::Atomic ? whole : whole.word(done / 4);
    if (offset + done >= size)
      part.runOutOfRange(0);
    else if (offset + done + part.size() > size)
      wave.fail(Rule::OutOfBounds, "the access lies partly beyond the end of the buffer");
    else
      access(wave, inst, part, buffer.base + offset + done);
    done += part.size();
  }
}

/// Both clocks count the instructions that have run.
void readClock(Wave &wave, const Instruction &inst) {
  wave.writeScalar(inst.results[0], wave.group.steps);
}

void invalidateCache(Wave &wave, const Instruction & /*inst*/) {
  wave.group.memory.clearStoreStamps();
}

void writeCacheBack(Wave &wave, const Instruction & /*inst*/) { wave.cachedStore = nullptr; }

void addAccess(OpcodeTable &t, const Twine &name, Access access) {
  StringRef layout = access.writes() ? "dbo" : "rbo";
  t.addMemory("s_" + name, Unit::ScalarMemory, layout, access, accessGlobal, ReturnsInData);
  t.addMemory("s_buffer_" + name, Unit::ScalarMemory, layout, access, accessBuffer, ReturnsInData);
}

} // namespace

void addScalarMemoryOpcodes(OpcodeTable &t) {
  constexpr Unit unit = Unit::ScalarMemory;
  for (uint8_t bytes : {4, 8, 16, 32, 64}) {
    std::string width = bytes == 4 ? "dword" : "dwordx" + std::to_string(bytes / 4);
    addAccess(t, "load_" + width, {Access::Load, bytes});
    addAccess(t, "store_" + width, {Access::Store, bytes});
  }
  for (const AtomicRow &row : getAtomicRows())
    if (!row.name.empty())
      addAccess(t, row.name, row.access);

  for (StringRef name : {"s_memtime", "s_memrealtime"})
    t.addMemory(name, unit, "r", {}, readClock);
  t.addMemory("s_dcache_inv", unit, "", {}, invalidateCache);
  t.addMemory("s_dcache_wb", unit, "", {}, writeCacheBack);
  // These act only on lines of memory that is marked volatile, and none is.
  for (StringRef name : {"s_dcache_inv_vol", "s_dcache_wb_vol"})
    t.addMemory(name, unit, "", {}, doNothing);
  for (StringRef name : {"s_atc_probe", "s_atc_probe_buffer"})
    t.addMemory(name, unit, "dbo", {}, doNothing);
}

} // namespace lathe::sim
