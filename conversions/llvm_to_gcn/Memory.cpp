// Loads, stores, atomics and fences. Ordering is left to the memory model pass, through `scope`
// fields and `gcn.fence`.

#include "conversions/llvm_to_gcn/Rules.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Space = llvm::AMDGPUAS;
using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;
using O = Opcode;

namespace {
/// An instruction for each kind of memory.
struct BySpace {
  std::optional<Opcode> global, flat, lds, scratch = {}, buffer = {};
};

struct TransferRow {
  unsigned bytes;
  BySpace load, store, signedLoad = {};
};

struct AtomicRow {
  AtomicBinOp operation;
  BySpace word, pair;
};

/// What an access promises or needs, beyond its address.
struct Semantics {
  uint64_t alignment;
  bool isVolatile;
  AtomicOrdering ordering;
  Scope scope = Scope::None;
  bool isNontemporal = false;

  bool isAtomic() const { return ordering != AtomicOrdering::not_atomic; }
  bool isPlain() const { return !isVolatile && !isAtomic(); }
};
} // namespace

#define LATHE_TRANSFER(vmem, ds)                                                                   \
  {O::global_##vmem, O::flat_##vmem, O::ds_##ds, O::scratch_##vmem, O::buffer_##vmem}
static constexpr TransferRow kTransfers[] = {
    {1, LATHE_TRANSFER(load_ubyte, read_u8), LATHE_TRANSFER(store_byte, write_b8),
     LATHE_TRANSFER(load_sbyte, read_i8)},
    {2, LATHE_TRANSFER(load_ushort, read_u16), LATHE_TRANSFER(store_short, write_b16),
     LATHE_TRANSFER(load_sshort, read_i16)},
    {4, LATHE_TRANSFER(load_dword, read_b32), LATHE_TRANSFER(store_dword, write_b32)},
    {8, LATHE_TRANSFER(load_dwordx2, read_b64), LATHE_TRANSFER(store_dwordx2, write_b64)},
    {12, LATHE_TRANSFER(load_dwordx3, read_b96), LATHE_TRANSFER(store_dwordx3, write_b96)},
    {16, LATHE_TRANSFER(load_dwordx4, read_b128), LATHE_TRANSFER(store_dwordx4, write_b128)},
};
#undef LATHE_TRANSFER

#define LATHE_ATOMIC(vmem, ds)                                                                     \
  {O::global_atomic_##vmem, O::flat_atomic_##vmem, O::ds_##ds##32},                                \
      {O::global_atomic_##vmem##_x2, O::flat_atomic_##vmem##_x2, O::ds_##ds##64}
static constexpr AtomicRow kAtomics[] = {
    {AtomicBinOp::xchg, LATHE_ATOMIC(swap, wrxchg_b)},
    {AtomicBinOp::add, LATHE_ATOMIC(add, add_u)},
    {AtomicBinOp::sub, LATHE_ATOMIC(sub, sub_u)},
    {AtomicBinOp::_and, LATHE_ATOMIC(and, and_b)},
    {AtomicBinOp::_or, LATHE_ATOMIC(or, or_b)},
    {AtomicBinOp::_xor, LATHE_ATOMIC(xor, xor_b)},
    {AtomicBinOp::max, LATHE_ATOMIC(smax, max_i)},
    {AtomicBinOp::min, LATHE_ATOMIC(smin, min_i)},
    {AtomicBinOp::umax, LATHE_ATOMIC(umax, max_u)},
    {AtomicBinOp::umin, LATHE_ATOMIC(umin, min_u)},
    {AtomicBinOp::uinc_wrap, LATHE_ATOMIC(inc, inc_u)},
    {AtomicBinOp::udec_wrap, LATHE_ATOMIC(dec, dec_u)},
    {AtomicBinOp::fadd,
     {O::global_atomic_add_f32, O::flat_atomic_add_f32, O::ds_add_f32},
     {O::global_atomic_add_f64, O::flat_atomic_add_f64, O::ds_add_f64}},
    {AtomicBinOp::fmax,
     {{}, {}, O::ds_max_f32},
     {O::global_atomic_max_f64, O::flat_atomic_max_f64, O::ds_max_f64}},
    {AtomicBinOp::fmin,
     {{}, {}, O::ds_min_f32},
     {O::global_atomic_min_f64, O::flat_atomic_min_f64, O::ds_min_f64}},
};
static constexpr AtomicRow kCompareExchange = {AtomicBinOp::xchg, LATHE_ATOMIC(cmpswap, cmpst_b)};
#undef LATHE_ATOMIC

static bool isLds(const Address &address) { return address.space == Space::LOCAL_ADDRESS; }
static bool isFlat(const Address &address) { return address.space == Space::FLAT_ADDRESS; }
static bool isPrivate(const Address &address) { return address.space == Space::PRIVATE_ADDRESS; }

static std::optional<Opcode> choose(GcnSelector &s, const BySpace &opcodes,
                                    const Address &address) {
  if (isPrivate(address))
    return s.scratchDescriptor ? opcodes.buffer : opcodes.scratch;
  return isLds(address) ? opcodes.lds : isFlat(address) ? opcodes.flat : opcodes.global;
}

static const TransferRow *findTransfer(unsigned bytes) {
  const auto *row = llvm::find_if(kTransfers, [&](auto &entry) { return entry.bytes == bytes; });
  return row == std::end(kTransfers) ? nullptr : row;
}

static FailureOr<Scope> getScope(Operation *op, std::optional<StringRef> name) {
  // Ordering every address space is stronger than ordering one.
  StringRef base = name.value_or("");
  base.consume_back("one-as");
  base.consume_back("-");
  std::optional<Scope> scope = llvm::StringSwitch<std::optional<Scope>>(base)
                                   .Case("", Scope::System)
                                   .Cases({"agent", "cluster"}, Scope::Agent)
                                   .Case("workgroup", Scope::Workgroup)
                                   .Cases({"wavefront", "singlethread"}, Scope::Wavefront)
                                   .Default(std::nullopt);
  if (!scope)
    return GcnSelector::refuse(op) << "unknown synchronisation scope '" << *name << "'";
  return *scope;
}

static bool acquires(AtomicOrdering ordering) {
  return ordering == AtomicOrdering::acquire || ordering >= AtomicOrdering::acq_rel;
}
static bool releases(AtomicOrdering ordering) { return ordering >= AtomicOrdering::release; }

static void emitFence(GcnSelector &s, Scope scope, bool acquire, bool release) {
  if (acquire || release)
    s.emit.inst(O::fence, {},
                {{Field::scope, static_cast<int64_t>(scope)},
                 {Field::acquire, acquire},
                 {Field::release, release}});
}

/// Checks that the access can be made at all.
template <typename Op>
static FailureOr<Semantics> getSemantics(GcnSelector &s, Op op, const Address &address, Type type,
                                         AtomicOrdering ordering) {
  if (!llvm::is_contained({Space::FLAT_ADDRESS, Space::GLOBAL_ADDRESS, Space::LOCAL_ADDRESS,
                           Space::CONSTANT_ADDRESS, Space::PRIVATE_ADDRESS},
                          address.space))
    return GcnSelector::refuse(op) << "address space " << address.space << " is not supported";
  unsigned width = s.getWidth(type);
  if (width == 1 || !findTransfer(width / 8))
    return GcnSelector::refuse(op) << "no instruction moves a value of type " << type;
  Semantics semantics{op.getAlignment().value_or(0), op.getVolatile_(), ordering};
  if (semantics.alignment == 0)
    semantics.alignment = s.layout.getAlignment(type);
  if (!semantics.isAtomic())
    return semantics;
  if (width > 64 || semantics.alignment < width / 8)
    return GcnSelector::refuse(op) << "an atomic access must be aligned, and of at most 64 bits";
  if (!isa<LLVM::LoadOp, LLVM::StoreOp>(op.getOperation()) &&
      (isPrivate(address) || (isFlat(address) && s.kernel.exposesPrivateMemory())))
    return GcnSelector::refuse(op) << "this may update private memory, which has no atomics";
  FailureOr<Scope> scope = getScope(op, op.getSyncscope());
  if (failed(scope))
    return failure();
  semantics.scope = *scope;
  return semantics;
}

static mach::InstOp mark(mach::InstOp inst, const Address &address, const Semantics &semantics) {
  if (!semantics.isPlain())
    inst.setAccess(mach::Access::Volatile);
  else if (address.isReadOnly && !inst.has(mach::Flag::MayStore))
    inst.setAccess(mach::Access::Invariant);
  return inst;
}

/// Only this lane sees its private memory, so no scope applies.
static mach::InstOp emitPrivateAccess(GcnSelector &s, Opcode opcode, Address address,
                                      ArrayRef<Value> data, const Semantics &semantics) {
  // The hardware takes the register for an unsigned number.
  limitOffset(s, address, 0, address.isBaseUnsigned ? kMaxScratchOffset : 0);
  bool hasBase = mach::matchImm(address.base) != 0;
  SmallVector<Value, 4> operands(data);
  Variant variant = Variant::plain;
  if (s.scratchDescriptor) {
    if (hasBase) {
      variant = Variant::offen;
      operands.push_back(address.base);
    }
    llvm::append_values(operands, s.scratchDescriptor, s.emit.word(0));
  } else if (!hasBase) {
    variant = Variant::off;
  } else if (s.emit.areScalar(address.base)) {
    variant = Variant::saddr;
    operands.push_back(address.base);
  } else {
    operands.insert(operands.begin(), address.base);
  }
  return mark(s.emit.inst({opcode, variant}, operands,
                          {{Field::offset, address.offset}, {Field::nt, semantics.isNontemporal}}),
              address, semantics);
}

/// One vector memory or LDS instruction. `returns` chooses an atomic's variant.
static mach::InstOp emitAccess(GcnSelector &s, Opcode opcode, Address address, ArrayRef<Value> data,
                               const Semantics &semantics, bool returns = false) {
  if (isPrivate(address))
    return emitPrivateAccess(s, opcode, address, data, semantics);
  Emitter &emit = s.emit;
  mach::FormRef variant = returns ? mach::FormRef(opcode, Variant::rtn) : mach::FormRef(opcode);
  const mach::FieldDesc &range = variant.form->fields[variant.form->findField(Field::offset)];
  // The base alone decides which memory a flat address lies in.
  limitOffset(s, address, range.min, isFlat(address) ? 0 : range.max);
  if (isFlat(address))
    foldIndex(s, address);

  SmallVector<Value, 3> operands = {address.base};
  llvm::append_range(operands, data);
  if (isLds(address))
    return mark(emit.inst(variant, operands, {{Field::offset, address.offset}}), address,
                semantics);
  if (!isFlat(address) && emit.areScalar(address.base)) {
    variant = {opcode, returns ? Variant::saddr_rtn : Variant::saddr};
    operands.front() = address.index ? address.index : emit.word(0);
    operands.push_back(address.base);
  }
  return mark(emit.inst(variant, operands,
                        {{Field::offset, address.offset},
                         {Field::nt, semantics.isNontemporal},
                         {Field::scope, static_cast<int64_t>(semantics.scope)}}),
              address, semantics);
}

static Address advance(Address address, unsigned bytes) {
  address.offset = static_cast<int64_t>(uint64_t(address.offset) + bytes);
  return address;
}

/// The bytes that the next instruction moves. HSA runs kernels in unaligned access mode, but a
/// misaligned LDS access is slow. Aligned words or pairs are faster; smaller pieces are not.
static unsigned getPieceSize(GcnSelector &s, const Address &address, unsigned remaining,
                             uint64_t alignment) {
  // The words of different lanes are interleaved, and a buffer access does not step over them.
  if (isPrivate(address) && s.scratchDescriptor)
    return std::min(remaining, 4U);
  if (!isLds(address) || alignment < 4 || alignment >= llvm::PowerOf2Ceil(remaining))
    return remaining;
  return std::min<unsigned>(alignment, llvm::bit_floor(remaining));
}

/// Null unless the scalar cache may serve the load.
static Value loadScalar(GcnSelector &s, Address address, unsigned bytes, const Semantics &semantics,
                        bool isSigned) {
  Emitter &emit = s.emit;
  if (!address.isReadOnly || !semantics.isPlain() || isLds(address) || isFlat(address) ||
      address.index || !emit.areScalar(address.base))
    return {};
  // A small value is cut out of the word that holds it.
  unsigned skipped = 0;
  if (semantics.alignment < 4) {
    skipped = address.offset & 3;
    if (!address.isWordAligned || (skipped != 0 && skipped + bytes > 4))
      return {};
    address.offset -= skipped;
  }
  SmallVector<Value, 4> units;
  for (unsigned remaining = llvm::divideCeil(bytes, 4); remaining != 0;) {
    unsigned size = llvm::bit_floor(remaining);
    Opcode opcode = size == 1 ? O::s_load_dword : size == 2 ? O::s_load_dwordx2 : O::s_load_dwordx4;
    // The hardware aligns the base and the offset each on its own.
    limitOffset(s, address, 0, address.offset % 4 == 0 ? (1 << 20) - 1 : 0);
    mach::InstOp load = emit.inst(opcode, address.base, {{Field::offset, address.offset}});
    llvm::append_range(units, emit.split(mark(load, address, semantics)->getResult(0), size));
    address = advance(address, 4 * size);
    remaining -= size;
  }
  return skipped == 0 ? emit.join(units) : emit.field(units[0], 8 * skipped, 8 * bytes, isSigned);
}

static Value loadPieces(GcnSelector &s, const Address &address, unsigned bytes,
                        const Semantics &semantics, bool isSigned) {
  Emitter &emit = s.emit;
  SmallVector<Value, 4> units;
  for (unsigned at = 0, size = 0; at < bytes; at += size) {
    size = getPieceSize(s, address, bytes - at, semantics.alignment);
    const TransferRow &row = *findTransfer(size);
    bool extendsSign = isSigned && size < 4;
    Opcode opcode = *choose(s, extendsSign ? row.signedLoad : row.load, address);
    Value piece = emitAccess(s, opcode, advance(address, at), {}, semantics)->getResult(0);
    if (size >= 4)
      llvm::append_range(units, emit.split(piece, size / 4));
    else
      units.push_back(emit.noteExtended(piece, 8 * size, extendsSign));
  }
  return emit.join(units);
}

static LogicalResult selectLoad(GcnSelector &s, LLVM::LoadOp op) {
  Address address = getAddress(s, op.getAddr());
  address.isReadOnly |= op.getInvariant() && !isLds(address) && !isPrivate(address);
  FailureOr<Semantics> semantics = getSemantics(s, op, address, op.getType(), op.getOrdering());
  if (failed(semantics))
    return failure();
  semantics->isNontemporal = op.getNontemporal();
  unsigned bytes = s.getWidth(op.getType()) / 8;
  bool isSigned = llvm::any_of(op->getUsers(), llvm::IsaPred<LLVM::SExtOp>);
  if (Value value = loadScalar(s, address, bytes, *semantics, isSigned))
    return s.define(op, value);
  emitFence(s, semantics->scope, /*acquire=*/false, releases(op.getOrdering()));
  Value value = loadPieces(s, address, bytes, *semantics, isSigned);
  emitFence(s, semantics->scope, acquires(op.getOrdering()), /*release=*/false);
  return s.define(op, value);
}

static LogicalResult selectStore(GcnSelector &s, LLVM::StoreOp op) {
  Emitter &emit = s.emit;
  Address address = getAddress(s, op.getAddr());
  Type type = op.getValue().getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type, op.getOrdering());
  if (failed(semantics))
    return failure();
  semantics->isNontemporal = op.getNontemporal();
  unsigned bytes = s.getWidth(type) / 8;
  Value value = s.get(op.getValue());
  emitFence(s, semantics->scope, /*acquire=*/false, releases(op.getOrdering()));
  for (unsigned at = 0, size = 0; at < bytes; at += size) {
    size = getPieceSize(s, address, bytes - at, semantics->alignment);
    Value piece = size == bytes ? value : emit.slice(value, at / 4, size / 4);
    emitAccess(s, *choose(s, findTransfer(size)->store, address), advance(address, at), piece,
               *semantics);
  }
  return success();
}

/// Whether the floating-point instructions work wherever the op's memory may lie.
static bool allowsFloatAtomic(GcnSelector &s, Operation *op, const Address &address, Scope scope) {
  if (isLds(address) || op->hasAttr("rocdl.no_fine_grained_memory"))
    return true;
  return s.target.has(Feature::fine_grained_atomics) &&
         (scope != Scope::System || op->hasAttr("rocdl.no_remote_memory"));
}

static LogicalResult selectAtomic(GcnSelector &s, LLVM::AtomicRMWOp op) {
  Address address = getAddress(s, op.getPtr());
  Type type = op.getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type, op.getOrdering());
  if (failed(semantics))
    return failure();
  unsigned width = s.getWidth(type);
  std::optional<Opcode> opcode;
  for (const AtomicRow &row : kAtomics)
    if (row.operation == op.getBinOp() && width >= 32 && !isa<VectorType>(type))
      opcode = choose(s, width == 32 ? row.word : row.pair, address);
  if (!opcode)
    return GcnSelector::refuse(op) << "this memory has no atomic '"
                                   << stringifyAtomicBinOp(op.getBinOp()) << "' on " << type;
  if (isa<FloatType>(type) && op.getBinOp() != AtomicBinOp::xchg &&
      !allowsFloatAtomic(s, op, address, semantics->scope))
    return GcnSelector::refuse(op) << "a floating-point atomic at this scope needs "
                                      "!amdgpu.no.fine.grained.memory";

  if (op.getBinOp() == AtomicBinOp::fadd && width == 32 && !isLds(address) &&
      !s.target.has(Feature::atomic_fadd_denormals) && !op->hasAttr("rocdl.ignore_denormal_mode") &&
      s.kernel.getF32Denormals() != Denormals::flush)
    return GcnSelector::refuse(op) << "this chip's atomic addition flushes denormals, so it needs "
                                      "!amdgpu.ignore.denormal.mode";

  Value data = s.get(op.getVal());
  bool acquire = acquires(op.getOrdering());
  emitFence(s, semantics->scope, /*acquire=*/false, releases(op.getOrdering()));
  mach::InstOp inst = emitAccess(s, *opcode, address, data, *semantics, !op->use_empty());
  emitFence(s, semantics->scope, acquire, /*release=*/false);
  return op->use_empty() ? success() : s.define(op, inst->getResult(0));
}

static LogicalResult selectCompareExchange(GcnSelector &s, LLVM::AtomicCmpXchgOp op) {
  Emitter &emit = s.emit;
  Address address = getAddress(s, op.getPtr());
  Type type = op.getCmp().getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type, op.getSuccessOrdering());
  if (failed(semantics))
    return failure();
  if (s.getWidth(type) < 32)
    return GcnSelector::refuse(op) << "only 32 and 64 bits can be compared and exchanged";
  unsigned units = s.getUnits(type);
  Value expected = s.get(op.getCmp());
  SmallVector<Value, 2> data = {expected, s.get(op.getVal())};
  if (!isLds(address)) {
    SmallVector<Value, 4> both = emit.split(data[1], units);
    llvm::append_range(both, emit.split(expected, units));
    data = {emit.join(both)};
  }
  Opcode opcode = *choose(s, units == 1 ? kCompareExchange.word : kCompareExchange.pair, address);
  AtomicOrdering orderings[] = {op.getSuccessOrdering(), op.getFailureOrdering()};
  emitFence(s, semantics->scope, /*acquire=*/false, llvm::any_of(orderings, releases));
  Value old = emitAccess(s, opcode, address, data, *semantics, /*returns=*/true)->getResult(0);
  emitFence(s, semantics->scope, llvm::any_of(orderings, acquires), /*release=*/false);
  return s.define(op, {old, emit(units == 1 ? O::v_cmp_eq_u32 : O::v_cmp_eq_u64, {expected, old})});
}

Selected gcn::selectMemory(GcnSelector &s, Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return selectLoad(s, load);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return selectStore(s, store);
  if (auto atomic = dyn_cast<LLVM::AtomicRMWOp>(op))
    return selectAtomic(s, atomic);
  if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
    return selectCompareExchange(s, exchange);
  auto fence = dyn_cast<LLVM::FenceOp>(op);
  if (!fence)
    return std::nullopt;
  FailureOr<Scope> scope = getScope(op, fence.getSyncscope());
  if (failed(scope))
    return failure();
  emitFence(s, *scope, acquires(fence.getOrdering()), releases(fence.getOrdering()));
  return success();
}
