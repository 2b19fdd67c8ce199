// Branches, waits, barriers and the wave's modes.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {
namespace {

void branch(Wave &wave, const Instruction &inst) {
  wave.pc += SignExtend64<16>(inst.immediate) * 4;
}

template <bool IfZero>
void branchOn(Wave &wave, const Instruction &inst) {
  // One bit that is known to be set decides the test.
  RegisterRange tested = inst.sources[1].registers;
  bool isDecided = false;
  for (unsigned number = tested.first; number < tested.end(); ++number)
    isDecided |= (wave.scalars[number] & ~wave.undefined.get(number, 0)) != 0;
  for (unsigned number = tested.first; number < tested.end() && !isDecided; ++number)
    wave.requireDefined("the branch", number);
  if ((wave.read(inst.sources[1]) == 0) == IfZero)
    branch(wave, inst);
}

void getPc(Wave &wave, const Instruction &inst) { wave.writeScalar(inst.results[0], wave.pc); }

void setPc(Wave &wave, const Instruction &inst) {
  RegisterRange target = inst.sources[0].registers;
  for (unsigned number = target.first; number < target.end(); ++number)
    wave.requireDefined("the branch", number);
  wave.pc = wave.read(inst.sources[0]);
}

void swapPc(Wave &wave, const Instruction &inst) {
  uint64_t next = wave.pc;
  setPc(wave, inst);
  wave.writeScalar(inst.results[0], next);
}

void call(Wave &wave, const Instruction &inst) {
  getPc(wave, inst);
  branch(wave, inst);
}

void barrier(Wave &wave, const Instruction & /*inst*/) {
  wave.counters.checkLdsWrites(wave);
  wave.state = Wave::State::AtBarrier;
}

void sleep(Wave &wave, const Instruction & /*inst*/) { wave.state = Wave::State::Sleeping; }

void endProgram(Wave &wave, const Instruction & /*inst*/) {
  if (wave.cachedStore)
    wave.fail(Rule::MissingWait, "`" + wave.cachedStore->text + "` at " +
                                     wave.group.object.describe(wave.cachedStore->address) +
                                     " needs s_dcache_wb to leave the scalar cache");
  wave.state = Wave::State::Ended;
}

void trap(Wave &wave, const Instruction &inst) {
  // With no debugger attached, the handler returns from `llvm.debugtrap`.
  constexpr unsigned debugTrap = 3;
  if (inst.immediate != debugTrap)
    wave.fail(Rule::Trap, "the kernel trapped");
}

/// Nothing listens to the interrupt. The other messages are for graphics and the trap handler.
void sendMessage(Wave &wave, const Instruction &inst) {
  constexpr unsigned interrupt = 1;
  if (inst.immediate != interrupt)
    wave.fail(Rule::Unsupported, "MSG_INTERRUPT is the only message that the simulator takes");
}

void wait(Wave &wave, const Instruction &inst) { wave.counters.wait(inst.immediate); }

enum HardwareRegister : uint8_t {
  Mode = 1,
  TrapStatus = 3,
  HardwareId = 4,
  MemoryBases = 15,
  XccId = 20,
};

/// A `hwreg(id, offset, size)` operand.
struct HardwareField {
  explicit HardwareField(uint16_t operand)
      : id(operand & 63), offset(operand >> 6 & 31),
        mask(maskTrailingOnes<U32>((operand >> 11) + 1) << offset) {}

  U32 extract(U32 bits) const { return (bits & mask) >> offset; }

  unsigned id, offset;
  U32 mask;
};

void setRegister(Wave &wave, const Instruction &inst) {
  HardwareField field(inst.immediate);
  if (field.id != Mode && field.id != TrapStatus)
    wave.fail(Rule::Unsupported, "the simulator can write only MODE and TRAPSTS");
  U32 &bits = field.id == Mode ? wave.mode.bits : wave.trapStatus;
  bits = (bits & ~field.mask) | (wave.read(inst.sources[0]) << field.offset & field.mask);
  constexpr U32 trapEnables = 0x1ff800, indexAndSkip = 3 << 27;
  if (wave.mode.bits & (trapEnables | indexAndSkip))
    wave.fail(Rule::Unsupported, "MODE may not turn on traps, VGPR indexing or VSKIP");
}

void getRegister(Wave &wave, const Instruction &inst) {
  HardwareField field(inst.immediate);
  U32 bits = 0, undefined = 0;
  switch (field.id) {
  case Mode:
    bits = wave.mode.bits | U32{wave.indexesVgprs} << 27;
    break;
  case TrapStatus: // Arithmetic does not record its exceptions here.
    bits = wave.trapStatus;
    undefined = ~bits & 0x7f;
    break;
  case HardwareId: // The waves take the four SIMDs of the first compute unit in turn.
    bits = wave.index / 4 | wave.index % 4 << 4;
    break;
  case MemoryBases:
    bits = privateAperture >> 48 | sharedAperture >> 48 << 16;
    break;
  case XccId:
    break;
  default:
    wave.fail(Rule::Unsupported, "the simulator does not have this hardware register");
  }
  wave.write(inst.results[0].registers.first, 0, field.extract(bits), field.extract(undefined));
}

void updateM0(Wave &wave, U32 mask, U32 value, U32 undefined = 0) {
  wave.write(reg::m0, 0, (wave.scalars[reg::m0] & ~mask) | (value & mask),
             (wave.undefined.get(reg::m0, 0) & ~mask) | (undefined & mask));
}

void setIndex(Wave &wave, const Instruction &inst) {
  RegisterRange index = inst.sources[0].registers;
  updateM0(wave, 0xff, wave.read(inst.sources[0]),
           index.count ? wave.undefined.get(index.first, 0) : 0);
}

void setIndexedOperands(Wave &wave, const Instruction &inst) {
  updateM0(wave, 0xf000, inst.immediate << 12);
}

void startIndexing(Wave &wave, const Instruction &inst) {
  setIndex(wave, inst);
  updateM0(wave, 0xf000, inst.immediate << 4);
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
  t.add("s_endpgm", control, {}, {}, endProgram, HasImmediate16);
  t.add("s_trap", control, {}, {}, trap, HasImmediate16);

  t.add("s_barrier", control, {}, {}, barrier);
  t.add("s_waitcnt", control, {}, {}, wait, HasImmediate16);
  t.add("s_nop", control, {}, {}, doNothing, HasImmediate16 | Idles);
  t.add("s_sleep", control, {}, {}, sleep, HasImmediate16);
  t.add("s_sendmsg", control, {}, {}, sendMessage, HasImmediate16 | ReadsM0);
  t.add("s_ttracedata", control, {}, {}, doNothing, ReadsM0);
  for (StringRef name :
       {"s_setprio", "s_icache_inv", "s_wakeup", "s_incperflevel", "s_decperflevel"})
    t.add(name, control, {}, {}, doNothing, HasImmediate16);
  // No debugger has set the bits that these test.
  for (StringRef bits : {"sys", "user", "sys_or_user", "sys_and_user"})
    t.add("s_cbranch_cdbg" + bits, control, {}, {offset}, doNothing);

  t.add("s_setreg_b32", control, {}, {word}, setRegister, HasImmediate16 | SetsHardwareRegister);
  t.add("s_setreg_imm32_b32", control, {}, {word}, setRegister,
        HasImmediate16 | SetsHardwareRegister);
  t.add("s_getreg_b32", control, {word}, {}, getRegister, HasImmediate16 | GetsHardwareRegister);
  t.add("s_set_gpr_idx_on", control, {}, {word}, startIndexing, HasImmediate16);
  t.add("s_set_gpr_idx_idx", control, {}, {word}, setIndex);
  t.add("s_set_gpr_idx_mode", control, {}, {}, setIndexedOperands, HasImmediate16);
  t.add("s_set_gpr_idx_off", control, {}, {}, stopIndexing);
}

} // namespace lathe::sim
