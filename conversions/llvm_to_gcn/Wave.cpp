// The intrinsics that control a wave: barriers, waits, hints, messages and hardware registers.

#include "conversions/llvm_to_gcn/Intrinsics.h"
#include "conversions/llvm_to_gcn/Memory.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Target.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

static constexpr DirectRow kRows[] = {
    {Intrinsic::amdgcn_s_barrier, O::s_barrier},
    {Intrinsic::amdgcn_wave_barrier, O::scheduling_barrier},
    {Intrinsic::amdgcn_endpgm, O::s_end_wave},
    {Intrinsic::amdgcn_s_getpc, O::s_getpc_b64},
    {Intrinsic::amdgcn_s_memtime, O::s_memtime},
    {Intrinsic::amdgcn_s_memrealtime, O::s_memrealtime},
    {Intrinsic::readcyclecounter, O::s_memtime},
    {Intrinsic::readsteadycounter, O::s_memrealtime},
};

/// Each takes one constant, of which the hardware reads only the bits of the instruction's field.
static constexpr std::pair<Intrinsic::ID, Opcode> kCommands[] = {
    {Intrinsic::amdgcn_s_nop, O::s_nop},
    {Intrinsic::amdgcn_s_sleep, O::s_sleep},
    {Intrinsic::amdgcn_s_setprio, O::s_setprio},
    {Intrinsic::amdgcn_s_sethalt, O::s_sethalt},
    {Intrinsic::amdgcn_s_incperflevel, O::s_incperflevel},
    {Intrinsic::amdgcn_s_decperflevel, O::s_decperflevel},
    {Intrinsic::amdgcn_s_sendmsg, O::s_sendmsg},
    {Intrinsic::amdgcn_s_sendmsghalt, O::s_sendmsghalt},
};

/// What `iglp.opt` interleaves with matrix instructions: its strategies are two for matrix products
/// and two for attention.
static constexpr mach::ClassSet kInterleaved[] = {kDsClass, kDsClass, kTranscendentalClass,
                                                  kTranscendentalClass};

/// prepare-normalize-intrinsics has made sure that the operand is a constant.
static int64_t getBits(Operation *op, unsigned index, uint64_t mask) {
  std::optional<APInt> value = prepare::matchInteger(op->getOperand(index));
  return static_cast<int64_t>(value ? value->getZExtValue() & mask : 0);
}

static FieldValues getHardwareRegister(Operation *op) {
  auto [id, offset, size] = HardwareBits::decode(getBits(op, 0, UINT16_MAX));
  return {{Field::id, id}, {Field::offset, offset}, {Field::size, size}};
}

static void selectWait(GcnSelector &s, int64_t bits) {
  auto [vmcnt, expcnt, lgkmcnt] = WaitImmediate::decode(bits);
  mach::InstOp wait =
      s.emit.inst(O::s_waitcnt, {},
                  {{Field::vmcnt, vmcnt}, {Field::expcnt, expcnt}, {Field::lgkmcnt, lgkmcnt}});
  if (wait.hasDefaultFields())
    wait->erase();
}

Selected gcn::selectWaveControl(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  constexpr int64_t kDebugTrapId = 3;
  auto emit = [&](Opcode opcode, Emitter::Fields fields, ArrayRef<Value> operands = {}) {
    s.emit.inst(opcode, operands, fields);
    return success();
  };
  switch (id) {
  case Intrinsic::amdgcn_unreachable:
    return success();
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    return emit(O::s_trap, {{Field::id, id == Intrinsic::trap ? kTrapId : kDebugTrapId}});
  case Intrinsic::amdgcn_sched_barrier:
    return emit(O::scheduling_barrier, {{Field::crossing, getBits(op, 0, kAllClasses)}});
  case Intrinsic::amdgcn_sched_group_barrier:
    return emit(O::scheduling_group, {{Field::classes, getBits(op, 0, kAllClasses)},
                                      {Field::size, getBits(op, 1, INT32_MAX)},
                                      {Field::pipeline, getBits(op, 2, INT32_MAX)}});
  case Intrinsic::amdgcn_iglp_opt: {
    FailureOr<int64_t> strategy = getImmediate(op, 0, std::size(kInterleaved) - 1);
    if (failed(strategy))
      return failure();
    return emit(O::scheduling_interleave,
                {{Field::classes, kInterleaved[*strategy]}, {Field::others, kMatrixClass}});
  }
  case Intrinsic::amdgcn_s_waitcnt:
    selectWait(s, getBits(op, 0, UINT16_MAX));
    return success();
  case Intrinsic::amdgcn_s_getreg:
    return selectAs(s, op, O::s_getreg_b32, {}, getHardwareRegister(op));
  case Intrinsic::amdgcn_s_setreg:
    return selectAs(s, op, O::s_setreg_b32, op->getOperand(1), getHardwareRegister(op));
  case Intrinsic::amdgcn_s_ttracedata:
    return emit(O::s_ttracedata, {}, toM0(s, s.get(op->getOperand(0))));
  default:
    break;
  }
  for (auto [command, opcode] : kCommands) {
    if (command != id)
      continue;
    const mach::FieldDesc &field = mach::FormRef(opcode).form->fields.front();
    auto payload = llvm::map_to_vector<1>(op->getOperands().drop_front(),
                                          [&](Value source) { return toM0(s, s.get(source)); });
    return emit(opcode, {{field.id, getBits(op, 0, field.max)}}, payload);
  }
  return selectByRows(s, op, id, kRows);
}
