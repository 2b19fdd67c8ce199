// The intrinsics that access memory through a descriptor.

#include "conversions/llvm_to_gcn/Memory.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn_prepare/AtomicInstructions.h"
#include "passes/gcn_prepare/BufferIntrinsics.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using Kind = BufferIntrinsic::Kind;
using O = Opcode;

namespace {
/// By the number of channels.
using Channels = std::array<Opcode, 4>;

struct FormatRow {
  bool isTyped, stores;
  Channels words, halves;
};

/// A register, or null, and a constant.
struct Offset {
  Value base;
  uint32_t constant = 0;
};

class BufferSelector {
public:
  BufferSelector(GcnSelector &s, Operation *op, const BufferIntrinsic &access)
      : s(s), emit(s.emit), op(op), access(access) {}

  LogicalResult run();

private:
  Value get(OpOperand *operand) { return s.get(operand->get()); }
  Offset splitOffset(uint32_t highest);
  mach::InstOp emitInstruction(Opcode opcode, Value data, Offset offset, Value lds = {});
  LogicalResult refuseType(Type type) {
    return GcnSelector::refuse(op) << "no buffer instruction does this with " << type;
  }

  LogicalResult selectTransfer(Type type);
  LogicalResult selectScalarLoad(Type type);
  LogicalResult selectUpdate(Type type);
  LogicalResult selectLoadToLds();

  GcnSelector &s;
  Emitter &emit;
  Operation *op;
  const BufferIntrinsic &access;
  uint32_t policy = 0;
  int64_t format = 0;
  Semantics semantics;
};
} // namespace

static constexpr uint32_t kMaxOffset = 4095, kMaxScalarLoadOffset = (1 << 20) - 1;

#define LATHE_CHANNELS(name) {O::name##_x, O::name##_xy, O::name##_xyz, O::name##_xyzw}
#define LATHE_FORMATS(name) LATHE_CHANNELS(name##_format), LATHE_CHANNELS(name##_format_d16)
static constexpr FormatRow kFormats[] = {
    {false, false, LATHE_FORMATS(buffer_load)},
    {false, true, LATHE_FORMATS(buffer_store)},
    {true, false, LATHE_FORMATS(tbuffer_load)},
    {true, true, LATHE_FORMATS(tbuffer_store)},
};
#undef LATHE_FORMATS
#undef LATHE_CHANNELS

/// The constant that `sum` adds to its first operand without wrapping. The hardware checks the
/// range of the register too, so that must not be a negative number which the constant makes good.
static std::optional<uint32_t> matchAddend(GcnSelector &s, Operation *sum) {
  if (!isa_and_present<LLVM::AddOp, LLVM::OrOp>(sum))
    return std::nullopt;
  std::optional<APInt> addend = prepare::matchInteger(sum->getOperand(1));
  if (!addend)
    return std::nullopt;
  llvm::KnownBits bits = s.bits.get(sum->getOperand(0));
  bool isExact = false;
  if (auto merge = dyn_cast<LLVM::OrOp>(sum))
    isExact = merge.getIsDisjoint() || addend->isSubsetOf(bits.Zero);
  else
    isExact = cast<LLVM::AddOp>(sum).hasNoUnsignedWrap() || bits.getMaxValue().ule(~*addend);
  return isExact ? std::optional<uint32_t>(addend->getZExtValue()) : std::nullopt;
}

/// `highest` is one less than a power of two.
Offset BufferSelector::splitOffset(uint32_t highest) {
  Value source = access.offset->get();
  uint32_t constant = 0;
  while (std::optional<uint32_t> addend = matchAddend(s, source.getDefiningOp())) {
    constant += *addend;
    source = source.getDefiningOp()->getOperand(0);
  }
  Value base = s.get(source);
  if (std::optional<int64_t> known = mach::matchImm(base)) {
    constant += *known;
    base = emit.word(0);
  }
  // Neighbouring accesses share a round part.
  base = emit.binary(IntOp::Add, base, constant & ~highest);
  return {mach::matchImm(base) == 0 ? nullptr : base, constant & highest};
}

mach::InstOp BufferSelector::emitInstruction(Opcode opcode, Value data, Offset offset, Value lds) {
  static constexpr Variant kVariants[2][4] = {
      {Variant::plain, Variant::offen, Variant::idxen, Variant::bothen},
      {Variant::rtn, Variant::offen_rtn, Variant::idxen_rtn, Variant::bothen_rtn}};
  bool isUpdate = access.kind == Kind::Update || access.kind == Kind::Exchange;
  SmallVector<Value, 4> operands, address;
  if (data)
    operands.push_back(data);
  // An index of 0 is not the same as none: the range is then checked in records.
  if (access.index)
    address.push_back(get(access.index));
  if (offset.base)
    address.push_back(offset.base);
  if (!address.empty())
    operands.push_back(emit.toVgprs(emit.join(address), address.size()));
  Value scalarOffset = access.scalarOffset ? get(access.scalarOffset) : emit.word(0);
  std::optional<int64_t> constant = mach::matchImm(scalarOffset);
  bool isInline = constant && *constant >= 0 && *constant <= 64;
  llvm::append_values(operands, get(access.descriptor),
                      isInline ? scalarOffset : emit.toSgprs(scalarOffset));
  if (lds)
    operands.push_back(lds);

  SmallVector<mach::FieldValue> fields = getPolicyFields(s, policy, isUpdate);
  fields.emplace_back(Field::offset, offset.constant);
  fields.emplace_back(Field::format, format);
  fields.emplace_back(Field::scope, static_cast<int64_t>(semantics.sync.scope));
  Variant variant =
      kVariants[isUpdate && !op->use_empty()][(access.index ? 2 : 0) + (offset.base ? 1 : 0)];
  orderBefore(s, Space::BUFFER_RESOURCE, semantics, /*stores=*/data != nullptr);
  mach::InstOp inst = emit.inst({opcode, variant}, operands, fields);
  if (access.kind != Kind::Store)
    orderAfter(s, Space::BUFFER_RESOURCE, semantics);
  if (isUpdate || semantics.sync.scope != Scope::None || (policy & kPolicyVolatile) != 0)
    inst.setAccess(mach::Access::Volatile);
  return inst;
}

static std::optional<Opcode> findFormatted(Type type, bool isTyped, bool stores) {
  Type lane = getElementTypeOrSelf(type);
  auto vector = dyn_cast<VectorType>(type);
  int64_t count = vector ? vector.getNumElements() : 1;
  unsigned bits = lane.isIntOrFloat() ? lane.getIntOrFloatBitWidth() : 0;
  for (const FormatRow &row : kFormats)
    if (row.isTyped == isTyped && row.stores == stores && count <= 4 && (bits == 16 || bits == 32))
      return (bits == 16 ? row.halves : row.words)[count - 1];
  return std::nullopt;
}

LogicalResult BufferSelector::selectTransfer(Type type) {
  bool stores = access.kind == Kind::Store;
  bool isSigned = llvm::any_of(op->getUsers(), llvm::IsaPred<LLVM::SExtOp>);
  unsigned width = s.getWidth(type);
  std::optional<Opcode> opcode;
  if (access.converts)
    opcode = findFormatted(type, access.format != nullptr, stores);
  else if (s.isLegal(type))
    opcode = findBufferTransfer(width / 8, stores, isSigned);
  if (!opcode)
    return refuseType(type);
  mach::InstOp inst =
      emitInstruction(*opcode, stores ? get(access.data) : nullptr, splitOffset(kMaxOffset));
  if (stores)
    return success();
  Value value = inst->getResult(0);
  return s.define(op, width < 32 && !access.converts ? emit.noteExtended(value, width, isSigned)
                                                     : value);
}

/// The scalar cache serves whole words at an offset that is uniform.
LogicalResult BufferSelector::selectScalarLoad(Type type) {
  static constexpr Opcode kLoads[] = {O::s_buffer_load_dword, O::s_buffer_load_dwordx2,
                                      O::s_buffer_load_dwordx4, O::s_buffer_load_dwordx8,
                                      O::s_buffer_load_dwordx16};
  unsigned units = s.getUnits(type);
  if (!s.isLegal(type) || !llvm::isPowerOf2_32(units) || units > 16)
    return refuseType(type);
  if (s.getWidth(type) < 32)
    return selectTransfer(type);
  SmallVector<Value, 16> words;
  auto take = [&](mach::InstOp load, unsigned count) {
    load.setAccess(mach::Access::Invariant);
    llvm::append_range(words, emit.split(load->getResult(0), count));
  };
  if (s.isUniform(access.offset->get())) {
    Offset offset = splitOffset(kMaxScalarLoadOffset);
    // The hardware aligns the register and the constant each on its own.
    if (offset.base && offset.constant % 4 != 0)
      offset = {get(access.offset), 0};
    SmallVector<Value, 2> operands = {get(access.descriptor)};
    if (offset.base)
      operands.push_back(offset.base);
    take(emit.inst({kLoads[llvm::Log2_32(units)], offset.base ? Variant::indexed : Variant::plain},
                   operands,
                   {{Field::offset, offset.constant}, {Field::glc, (policy & kPolicySc0) != 0}}),
         units);
    return s.define(op, emit.join(words));
  }
  // Half the range leaves room for the offsets of the pieces.
  Offset offset = splitOffset(kMaxOffset / 2);
  unsigned size = std::min(units, 4U);
  for (; words.size() < units; offset.constant += 4 * size)
    take(emitInstruction(*findBufferTransfer(4 * size, false, false), {}, offset), size);
  return s.define(op, emit.join(words));
}

LogicalResult BufferSelector::selectUpdate(Type type) {
  unsigned width = s.getWidth(type);
  std::optional<Opcode> opcode;
  if (access.kind == Kind::Exchange)
    opcode = findAtomicExchange(width, Space::BUFFER_RESOURCE);
  else if (access.operation)
    opcode = findAtomicUpdate(*access.operation, type, width, Space::BUFFER_RESOURCE);
  if (!opcode || !s.isLegal(type))
    return refuseType(type);
  Value data = access.expected ? joinExchangeData(s, access.data->get(), access.expected->get())
                               : get(access.data);
  mach::InstOp inst = emitInstruction(*opcode, data, splitOffset(kMaxOffset));
  if (op->use_empty())
    return success();
  return s.define(op, emit.slice(inst->getResult(0), 0, s.getUnits(type)));
}

LogicalResult BufferSelector::selectLoadToLds() {
  FailureOr<Opcode> opcode = findLoadToLds(*access.size, /*isBuffer=*/true);
  FailureOr<int64_t> shared =
      getImmediate(op, access.constantOffset->getOperandNumber(), UINT32_MAX);
  if (failed(opcode) || failed(shared))
    return failure();
  int64_t excess = *shared & ~int64_t(kMaxOffset);
  Value base = emit.binary(IntOp::Add, get(access.offset), excess);
  Offset offset = {mach::matchImm(base) == 0 ? nullptr : base, uint32_t(*shared - excess)};
  emitInstruction(*opcode, {}, offset, toM0(s, emit.binary(IntOp::Add, get(access.lds), excess)));
  return success();
}

LogicalResult BufferSelector::run() {
  for (OpOperand *operand : {access.descriptor, access.scalarOffset})
    if (operand && (!s.isLegal(operand->get().getType()) || !s.isUniform(operand->get())))
      return GcnSelector::refuse(op) << "run gcn-lower-buffers and gcn-form-waterfalls first";
  FailureOr<int64_t> bits = getImmediate(op, access.policy->getOperandNumber(), UINT32_MAX);
  FailureOr<int64_t> code = access.format ? getImmediate(op, access.format->getOperandNumber(), 127)
                                          : FailureOr<int64_t>(0);
  if (failed(bits) || failed(code))
    return failure();
  policy = *bits;
  format = *code;
  if (auto name = op->getAttrOfType<StringAttr>(kSyncScopeAttrName)) {
    FailureOr<SyncScope> sync = getSyncScope(op, name.getValue());
    if (failed(sync))
      return failure();
    semantics.sync = *sync;
    auto ordering = op->getAttrOfType<StringAttr>(kOrderingAttrName);
    semantics.ordering = LLVM::symbolizeAtomicOrdering(ordering ? ordering.getValue() : "")
                             .value_or(LLVM::AtomicOrdering::seq_cst);
  } else if (access.kind == Kind::AtomicLoad) {
    // It must only stay where it is. Its policy says which caches it passes.
    semantics.sync.scope = Scope::Wavefront;
  }

  switch (access.kind) {
  case Kind::Load:
  case Kind::AtomicLoad:
    return selectTransfer(op->getResult(0).getType());
  case Kind::Store:
    return selectTransfer(access.data->get().getType());
  case Kind::ScalarLoad:
    return selectScalarLoad(op->getResult(0).getType());
  case Kind::Update:
  case Kind::Exchange:
    return selectUpdate(access.data->get().getType());
  case Kind::LoadToLds:
    return selectLoadToLds();
  }
  llvm_unreachable("every kind has a case");
}

Selected gcn::selectBuffer(GcnSelector &s, Operation *op) {
  if (std::optional<BufferIntrinsic> access = BufferIntrinsic::match(op))
    return BufferSelector(s, op, *access).run();
  return std::nullopt;
}
