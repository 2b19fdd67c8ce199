// The `flat_`, `global_` and `scratch_` instructions.

#include "tools/lathe-sim/semantics/Accesses.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"
#include "tools/lathe-sim/semantics/Transfer.h"

using namespace llvm;

namespace lathe::sim {
namespace {

Bytes flatScratchBytes(Wave &wave, unsigned lane, U32 address, unsigned size) {
  if (wave.readPair(reg::flatScratch) != wave.scratchAddress)
    wave.fail(Rule::ScratchSetup, "flat_scratch does not point to the wave's scratch memory");
  return wave.scratchBytes(lane, address, size);
}

void accessGlobal(Wave &wave, const Instruction &inst) {
  Transfer transfer(wave, inst);
  for (unsigned lane : LanesOf{wave.exec()})
    transfer.run(lane, wave.globalBytes(lane, addressOf(wave, inst, lane), transfer.size()));
}

void accessScratch(Wave &wave, const Instruction &inst) {
  Transfer transfer(wave, inst);
  for (unsigned lane : LanesOf{wave.exec()})
    transfer.run(lane, flatScratchBytes(wave, lane, addressOf(wave, inst, lane), transfer.size()));
}

void accessFlat(Wave &wave, const Instruction &inst) {
  Transfer transfer(wave, inst);
  for (unsigned lane : LanesOf{wave.exec()}) {
    // The register alone chooses the address space, before the offset is added.
    U64 aperture = wave.read(inst.sources[AddressSlot], lane) >> 32 << 32;
    U64 address = addressOf(wave, inst, lane);
    if (aperture == sharedAperture)
      transfer.runInLds(lane, address);
    else if (aperture != privateAperture)
      transfer.run(lane, wave.globalBytes(lane, address, transfer.size()));
    else if (inst.opcode->access.kind != Access::Atomic)
      transfer.run(lane, flatScratchBytes(wave, lane, address, transfer.size()));
    else
      wave.fail(Rule::Unsupported, "scratch memory has no atomics");
  }
}

void addAccess(OpcodeTable &t, StringRef name, Access access) {
  constexpr Unit unit = Unit::VectorMemory;
  bool isLoad = access.kind == Access::Load;
  t.addMemory("global_" + name, unit, isLoad ? "rab" : "adb", access, accessGlobal);
  t.addMemory("scratch_" + name, unit, isLoad ? "rab" : "adb", access, accessScratch);
  t.addMemory("flat_" + name, unit, isLoad ? "ra" : "ad", access, accessFlat, Flat);
  if (name.consume_front("load_")) {
    t.addMemory("global_load_lds_" + name, unit, "ab", access, accessGlobal, LoadsToLds | ReadsM0);
    t.addMemory("scratch_load_lds_" + name, unit, "ab", access, accessScratch,
                LoadsToLds | ReadsM0);
  }
}

} // namespace

void addFlatOpcodes(OpcodeTable &t) {
  for (const TransferRow &row : getTransferRows())
    addAccess(t, row.name, row.access);
  for (const AtomicRow &row : getAtomicRows())
    if (!row.name.empty())
      addAccess(t, row.name, row.access);
}

} // namespace lathe::sim
