// Loads to LDS, the special reads and counters of LDS, global wave synchronisation, and cache
// control.

#include "conversions/llvm_to_gcn/Memory.h"
#include "passes/gcn_prepare/BufferIntrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

namespace {
struct LdsLoadRow {
  unsigned bytes;
  Opcode global, buffer;
};

struct IntrinsicRow {
  Intrinsic::ID id;
  Opcode opcode;
  LogicalResult (*select)(GcnSelector &s, Operation *op, Opcode opcode);
};
} // namespace

static constexpr LdsLoadRow kLdsLoads[] = {
    {1, O::global_load_lds_ubyte, O::buffer_load_lds_ubyte},
    {2, O::global_load_lds_ushort, O::buffer_load_lds_ushort},
    {4, O::global_load_lds_dword, O::buffer_load_lds_dword},
    {12, O::global_load_lds_dwordx3, O::buffer_load_lds_dwordx3},
    {16, O::global_load_lds_dwordx4, O::buffer_load_lds_dwordx4},
};

FailureOr<Opcode> gcn::findLoadToLds(OpOperand &size, bool isBuffer) {
  std::optional<APInt> bytes = prepare::matchInteger(size.get());
  for (const LdsLoadRow &row : kLdsLoads)
    if (bytes && *bytes == row.bytes)
      return isBuffer ? row.buffer : row.global;
  return GcnSelector::refuse(size.getOwner()) << "a load to LDS moves 1, 2, 4, 12 or 16 bytes";
}

Value gcn::toM0(GcnSelector &s, Value value) {
  return s.target.buildFlagRestore(s.builder, mach::matchImm(value) ? value : s.emit.toSgprs(value),
                                   Bank::m0);
}

SmallVector<mach::FieldValue> gcn::getPolicyFields(GcnSelector &s, uint32_t policy, bool isUpdate) {
  return {{Field::sc0, (policy & kPolicySc0) != 0 && !isUpdate},
          {Field::nt, (policy & kPolicyNt) != 0},
          {Field::sc1, (policy & kPolicySc1) != 0 && s.target.has(Feature::scope_bits)}};
}

/// The operands are the two addresses, the size, an offset for both addresses, and the policy.
static LogicalResult selectLoadToLds(GcnSelector &s, Operation *op) {
  Emitter &emit = s.emit;
  Address address = getAccessedAddress(s, op->getOperand(0));
  if (!isGlobal(address.space) && address.space != Space::FLAT_ADDRESS)
    return GcnSelector::refuse(op) << "a load to LDS reads global memory or a buffer";
  FailureOr<Opcode> opcode = findLoadToLds(op->getOpOperand(2), /*isBuffer=*/false);
  FailureOr<int64_t> shared = getImmediate(op, 3, UINT32_MAX);
  FailureOr<int64_t> policy = getImmediate(op, 4, UINT32_MAX);
  if (failed(opcode) || failed(shared) || failed(policy))
    return failure();
  int64_t offset = llvm::SignExtend64<32>(*shared);
  int64_t excess = llvm::isInt<13>(offset) ? 0 : offset;
  address.offset += excess;
  limitOffset(s, address, 0, 0);

  bool isScalar = emit.areScalar(address.base);
  SmallVector<Value, 3> operands;
  if (isScalar)
    operands.push_back(address.index ? address.index : emit.word(0));
  operands.push_back(address.base);
  operands.push_back(toM0(s, emit.binary(IntOp::Add, s.get(op->getOperand(1)), excess)));
  SmallVector<mach::FieldValue> fields = getPolicyFields(s, *policy, /*isUpdate=*/false);
  fields.emplace_back(Field::offset, offset - excess);
  mach::InstOp load =
      emit.inst({*opcode, isScalar ? Variant::saddr : Variant::plain}, operands, fields);
  if ((*policy & kPolicyVolatile) != 0)
    load.setAccess(mach::Access::Volatile);
  return success();
}

static LogicalResult selectTransposingRead(GcnSelector &s, Operation *op, Opcode opcode) {
  Type type = op->getResult(0).getType();
  if (s.getWidth(type) != 32 * mach::FormRef(opcode).form->results.front().units)
    return GcnSelector::refuse(op) << "its result cannot have the type " << type;
  return s.define(op,
                  emitAccess(s, opcode, getAddress(s, op->getOperand(0)), {}, {})->getResult(0));
}

static LogicalResult selectCounter(GcnSelector &s, Operation *op, Opcode opcode) {
  Address address = getAddress(s, op->getOperand(0));
  if (address.space != Space::LOCAL_ADDRESS)
    return GcnSelector::refuse(op) << "the counter must be in LDS";
  // Only the low half of M0 counts, so the base must not be negative.
  limitOffset(s, address, 0, mach::matchImm(address.base) ? UINT16_MAX : 0);
  mach::InstOp inst = s.emit.inst(opcode, toM0(s, address.base), {{Field::offset, address.offset}});
  inst.setAccess(mach::Access::Volatile);
  return s.define(op, inst->getResult(0));
}

/// The last operand is the number of the resource, which goes in the high half of M0. The hardware
/// wants nothing outstanding before the next instruction.
static LogicalResult selectWaveSync(GcnSelector &s, Operation *op, Opcode opcode) {
  SmallVector<Value, 2> operands;
  for (Value source : op->getOperands())
    operands.push_back(s.get(source));
  operands.back() = toM0(s, s.emit.binary(IntOp::Shl, operands.back(), 16));
  s.emit.inst(opcode, operands);
  s.emit.inst(O::s_waitcnt, {}, {{Field::vmcnt, 0}, {Field::expcnt, 0}, {Field::lgkmcnt, 0}});
  return success();
}

static LogicalResult selectCacheControl(GcnSelector &s, Operation *, Opcode opcode) {
  s.emit.inst(opcode, {});
  return success();
}

static constexpr IntrinsicRow kIntrinsics[] = {
    {Intrinsic::amdgcn_ds_read_tr4_b64, O::ds_read_b64_tr_b4, selectTransposingRead},
    {Intrinsic::amdgcn_ds_read_tr6_b96, O::ds_read_b96_tr_b6, selectTransposingRead},
    {Intrinsic::amdgcn_ds_read_tr8_b64, O::ds_read_b64_tr_b8, selectTransposingRead},
    {Intrinsic::amdgcn_ds_read_tr16_b64, O::ds_read_b64_tr_b16, selectTransposingRead},
    {Intrinsic::amdgcn_ds_append, O::ds_append, selectCounter},
    {Intrinsic::amdgcn_ds_consume, O::ds_consume, selectCounter},
    {Intrinsic::amdgcn_ds_gws_init, O::ds_gws_init, selectWaveSync},
    {Intrinsic::amdgcn_ds_gws_barrier, O::ds_gws_barrier, selectWaveSync},
    {Intrinsic::amdgcn_ds_gws_sema_br, O::ds_gws_sema_br, selectWaveSync},
    {Intrinsic::amdgcn_ds_gws_sema_p, O::ds_gws_sema_p, selectWaveSync},
    {Intrinsic::amdgcn_ds_gws_sema_v, O::ds_gws_sema_v, selectWaveSync},
    {Intrinsic::amdgcn_ds_gws_sema_release_all, O::ds_gws_sema_release_all, selectWaveSync},
    {Intrinsic::amdgcn_buffer_wbinvl1, O::buffer_wbinvl1, selectCacheControl},
    {Intrinsic::amdgcn_buffer_wbinvl1_vol, O::buffer_wbinvl1_vol, selectCacheControl},
    {Intrinsic::amdgcn_s_dcache_inv, O::s_dcache_inv, selectCacheControl},
    {Intrinsic::amdgcn_s_dcache_inv_vol, O::s_dcache_inv_vol, selectCacheControl},
    {Intrinsic::amdgcn_s_dcache_wb, O::s_dcache_wb, selectCacheControl},
    {Intrinsic::amdgcn_s_dcache_wb_vol, O::s_dcache_wb_vol, selectCacheControl},
};

Selected gcn::selectMemoryIntrinsic(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  if (id == Intrinsic::amdgcn_global_load_lds || id == Intrinsic::amdgcn_load_to_lds)
    return selectLoadToLds(s, op);
  for (const IntrinsicRow &row : kIntrinsics)
    if (row.id == id)
      return row.select(s, op, row.opcode);
  return std::nullopt;
}
