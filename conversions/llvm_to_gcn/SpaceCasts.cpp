// Casts between address spaces, and the tests of where a flat pointer points.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/gcn_prepare/AddressSpaces.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

/// The high word of the flat pointers into a segment.
static Value getAperture(GcnSelector &s, unsigned space) {
  Variant base = space == Space::LOCAL_ADDRESS ? Variant::shared_base : Variant::private_base;
  return s.emit.high(s.emit({O::s_mov_b64, base}, {}));
}

/// The high word of the addresses in the 32-bit constant space.
static Value getConstantPage(GcnSelector &s) {
  uint32_t bits = 0;
  StringRef text = findAttribute(s.sourceFunction, "amdgpu-32bit-address-high-bits").value_or("");
  if (text.getAsInteger(0, bits))
    bits = 0;
  return s.emit.word(bits);
}

Address gcn::getAccessedAddress(GcnSelector &s, Value pointer) {
  Address address = getAddress(s, pointer);
  if (address.space != Space::CONSTANT_ADDRESS_32BIT)
    return address;
  limitOffset(s, address, 0, 0);
  address.base = s.emit.join({address.base, getConstantPage(s)});
  address.space = Space::CONSTANT_ADDRESS;
  return address;
}

/// `converted`, or the result's null value where the operand is null.
static Value keepNull(GcnSelector &s, LLVM::AddrSpaceCastOp op, Value pointer, Value converted) {
  Emitter &emit = s.emit;
  bool toSegment = isSegment(getAddressSpace(op));
  int64_t oldNull = toSegment ? 0 : -1;
  Value newNull = emit.word(toSegment ? -1 : 0);
  if (std::optional<int64_t> constant = mach::matchImm(pointer))
    return *constant == oldNull ? newNull : converted;
  if (op->hasAttr(kNonNullAttrName) || op.getArg().getDefiningOp<LLVM::AllocaOp>())
    return converted;
  SmallVector<Value, 2> compared = {pointer, emit.word(oldNull)};
  unsigned units = toSegment ? 1 : 2;
  if (!emit.areScalar(pointer))
    return emit.select(emit(toSegment ? O::v_cmp_ne_u64 : O::v_cmp_ne_u32, compared), converted,
                       newNull, units);
  Value isValid = emit(toSegment ? O::s_cmp_lg_u64 : O::s_cmp_lg_u32, compared);
  return emit(toSegment ? O::s_cselect_b32 : O::s_cselect_b64, {converted, newNull, isValid});
}

static LogicalResult selectCast(GcnSelector &s, LLVM::AddrSpaceCastOp op) {
  Emitter &emit = s.emit;
  unsigned from = getAddressSpace(op.getArg());
  unsigned to = getAddressSpace(op);
  auto isWide = [](unsigned space) { return space == Space::FLAT_ADDRESS || isGlobal(space); };
  if (isWide(to) && (isWide(from) || from == Space::CONSTANT_ADDRESS_32BIT)) {
    Address address = getAccessedAddress(s, op.getArg());
    if (to != Space::FLAT_ADDRESS)
      address.space = to;
    address.isReadOnly |= to == Space::CONSTANT_ADDRESS;
    definePointer(s, op, address);
    return success();
  }
  Value pointer = s.get(op.getArg());
  if (isWide(from) && to == Space::CONSTANT_ADDRESS_32BIT)
    return s.define(op, emit.low(pointer));
  if (from == Space::FLAT_ADDRESS && isSegment(to))
    return s.define(op, keepNull(s, op, pointer, emit.low(pointer)));
  if (isSegment(from) && to == Space::FLAT_ADDRESS)
    return s.define(op, keepNull(s, op, pointer, emit.join({pointer, getAperture(s, from)})));
  // The two spaces share no memory, so the result is poison. Generic code has such casts behind a
  // test of the space.
  return s.define(op, emit.word(isSegment(to) ? -1 : 0));
}

static LogicalResult selectSegmentTest(GcnSelector &s, Operation *op, unsigned space) {
  Emitter &emit = s.emit;
  if (getAddress(s, op->getOperand(0)).space != Space::FLAT_ADDRESS)
    return s.define(op, emit.word(0));
  Value compared[] = {getAperture(s, space), emit.high(s.get(op->getOperand(0)))};
  return s.define(op, emit.areScalar(compared) ? emit.toMask(emit(O::s_cmp_eq_u32, compared))
                                               : emit(O::v_cmp_eq_u32, compared));
}

Selected gcn::selectSpaceCast(GcnSelector &s, Operation *op, llvm::Intrinsic::ID id) {
  if (auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(op))
    return selectCast(s, cast);
  if (id == llvm::Intrinsic::amdgcn_is_shared)
    return selectSegmentTest(s, op, Space::LOCAL_ADDRESS);
  if (id == llvm::Intrinsic::amdgcn_is_private)
    return selectSegmentTest(s, op, Space::PRIVATE_ADDRESS);
  return std::nullopt;
}
