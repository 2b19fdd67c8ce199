// Branches, waits, barriers and the wave's modes.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {
namespace {

void doNothing(Wave & /*wave*/, const Instruction & /*inst*/) {}

void branch(Wave &wave, const Instruction &inst) {
  wave.pc += SignExtend64<16>(inst.immediate) * 4;
}

template <bool IfZero>
void branchOn(Wave &wave, const Instruction &inst) {
  if ((wave.read(inst.sources[1]) == 0) == IfZero)
    branch(wave, inst);
}

void getPc(Wave &wave, const Instruction &inst) { wave.writeScalar(inst.results[0], wave.pc); }

void setPc(Wave &wave, const Instruction &inst) { wave.pc = wave.read(inst.sources[0]); }

void swapPc(Wave &wave, const Instruction &inst) {
  wave.writeScalar(inst.results[0], std::exchange(wave.pc, wave.read(inst.sources[0])));
}

void call(Wave &wave, const Instruction &inst) {
  getPc(wave, inst);
  branch(wave, inst);
}

void barrier(Wave &wave, const Instruction & /*inst*/) {
  wave.counters.checkLdsWrites(wave);
  wave.state = Wave::State::AtBarrier;
}

template <Wave::State Next>
void enterState(Wave &wave, const Instruction & /*inst*/) {
  wave.state = Next;
}

void trap(Wave &wave, const Instruction & /*inst*/) { wave.fail(Rule::Trap, "the kernel trapped"); }

void wait(Wave &wave, const Instruction &inst) { wave.counters.wait(inst.immediate); }

/// The bits of MODE that a `hwreg(id, offset, size)` operand names.
struct ModeField {
  ModeField(const Wave &wave, uint16_t operand)
      : offset(operand >> 6 & 31), mask(maskTrailingOnes<U32>((operand >> 11) + 1) << offset) {
    constexpr unsigned modeId = 1;
    if ((operand & 63) != modeId)
      wave.fail(Rule::Unsupported, "MODE is the only hardware register that the simulator has");
  }

  unsigned offset;
  U32 mask;
};

void setRegister(Wave &wave, const Instruction &inst) {
  ModeField field(wave, inst.immediate);
  U32 value = wave.read(inst.sources[0]) << field.offset;
  wave.mode.bits = (wave.mode.bits & ~field.mask) | (value & field.mask);
}

void getRegister(Wave &wave, const Instruction &inst) {
  ModeField field(wave, inst.immediate);
  wave.writeScalar(inst.results[0], (wave.mode.bits & field.mask) >> field.offset);
}

void setIndex(Wave &wave, const Instruction &inst) {
  wave.scalars[reg::m0] = (wave.scalars[reg::m0] & ~0xffU) | (wave.read(inst.sources[0]) & 0xff);
}

void startIndexing(Wave &wave, const Instruction &inst) {
  setIndex(wave, inst);
  wave.scalars[reg::m0] = (wave.scalars[reg::m0] & ~0xf000U) | (inst.immediate >> 8 & 15) << 12;
  wave.indexesVgprs = true;
}

void stopIndexing(Wave &wave, const Instruction & /*inst*/) { wave.indexesVgprs = false; }

} // namespace

void addControlOpcodes(OpcodeTable &t) {
  constexpr Unit control = Unit::Control;
  constexpr Type offset = Type::U16, word = Type::U32, pair = Type::U64, scc = Type::Flag;
  t.add("s_branch", control, {}, {offset}, branch);
  t.add("s_cbranch_scc0", control, {}, {offset, scc}, branchOn<true>);
  t.add("s_cbranch_scc1", control, {}, {offset, scc}, branchOn<false>);
  t.add("s_cbranch_vccz", control, {}, {offset, pair}, branchOn<true>, ReadsVcc | TestsVccz);
  t.add("s_cbranch_vccnz", control, {}, {offset, pair}, branchOn<false>, ReadsVcc | TestsVccz);
  t.add("s_cbranch_execz", control, {}, {offset, pair}, branchOn<true>, ReadsExec);
  t.add("s_cbranch_execnz", control, {}, {offset, pair}, branchOn<false>, ReadsExec);
  t.add("s_getpc_b64", Unit::Scalar, {pair}, {}, getPc);
  t.add("s_setpc_b64", control, {}, {pair}, setPc);
  t.add("s_swappc_b64", control, {pair}, {pair}, swapPc);
  t.add("s_call_b64", control, {pair}, {offset}, call);
  t.add("s_endpgm", control, {}, {}, enterState<Wave::State::Ended>, HasImmediate16);
  t.add("s_trap", control, {}, {}, trap, HasImmediate16);

  t.add("s_barrier", control, {}, {}, barrier);
  t.add("s_waitcnt", control, {}, {}, wait, HasImmediate16);
  t.add("s_nop", control, {}, {}, doNothing, HasImmediate16 | Idles);
  t.add("s_sleep", control, {}, {}, enterState<Wave::State::Sleeping>, HasImmediate16);
  t.add("s_setprio", control, {}, {}, doNothing, HasImmediate16);
  t.add("s_icache_inv", control, {}, {}, doNothing);

  t.add("s_setreg_b32", control, {}, {word}, setRegister, HasImmediate16 | SetsHardwareRegister);
  t.add("s_setreg_imm32_b32", control, {}, {word}, setRegister,
        HasImmediate16 | SetsHardwareRegister);
  t.add("s_getreg_b32", control, {word}, {}, getRegister, HasImmediate16 | GetsHardwareRegister);
  t.add("s_set_gpr_idx_on", control, {}, {word}, startIndexing, HasImmediate16);
  t.add("s_set_gpr_idx_idx", control, {}, {word}, setIndex);
  t.add("s_set_gpr_idx_off", control, {}, {}, stopIndexing);
}

} // namespace lathe::sim
