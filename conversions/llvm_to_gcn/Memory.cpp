// Loads and stores.

#include "conversions/llvm_to_gcn/Memory.h"

#include "passes/prepare/Patterns.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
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

Opcode gcn::getScalarLoad(unsigned units) {
  static constexpr Opcode kLoads[] = {O::s_load_dword, O::s_load_dwordx2, O::s_load_dwordx4,
                                      O::s_load_dwordx8, O::s_load_dwordx16};
  return kLoads[llvm::Log2_32(units)];
}

std::optional<Opcode> gcn::findBufferTransfer(unsigned bytes, bool stores, bool isSigned) {
  const TransferRow *row = findTransfer(bytes);
  if (!row)
    return std::nullopt;
  return (stores ? row->store : isSigned && bytes < 4 ? row->signedLoad : row->load).buffer;
}

FailureOr<Semantics> gcn::getSemantics(GcnSelector &s, Operation *op, const Address &address,
                                       Type type) {
  if (!isFlat(address) && !isGlobal(address.space) && !isSegment(address.space))
    return GcnSelector::refuse(op) << "address space " << address.space << " is not supported";
  unsigned width = s.getWidth(type);
  if (width == 1 || !findTransfer(width / 8))
    return GcnSelector::refuse(op) << "no instruction moves a value of type " << type;

  Semantics semantics;
  std::optional<StringRef> scope;
  auto read = [&](auto access, AtomicOrdering ordering, bool isNontemporal = false) {
    semantics.alignment = access.getAlignment().value_or(0);
    semantics.isVolatile = access.getVolatile_();
    semantics.ordering = ordering;
    semantics.isNontemporal = isNontemporal && semantics.isPlain();
    scope = access.getSyncscope();
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp>(
          [&](auto access) { read(access, access.getOrdering(), access.getNontemporal()); })
      .Case([&](LLVM::AtomicRMWOp access) { read(access, access.getOrdering()); })
      .Case(
          [&](LLVM::AtomicCmpXchgOp access) { read(access, prepare::getMergedOrdering(access)); });
  if (semantics.alignment == 0)
    semantics.alignment = s.layout.getAlignment(type);
  if (!semantics.isAtomic())
    return semantics;
  if (width > 64 || semantics.alignment < width / 8)
    return GcnSelector::refuse(op) << "an atomic access must be aligned, and of at most 64 bits";
  FailureOr<SyncScope> sync = getSyncScope(op, scope);
  if (failed(sync))
    return failure();
  semantics.sync = *sync;
  // Nothing outside the workgroup can see the access.
  if (isLds(address))
    semantics.sync.scope = std::min(sync->scope, Scope::Workgroup);
  return semantics;
}

/// Without scope bits, it takes both glc and slc to pass every cache.
static bool needsGlc(GcnSelector &s, const Semantics &semantics) {
  return semantics.isNontemporal && !s.target.has(Feature::scope_bits);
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
  // The hardware takes the register for an unsigned number (CDNA3 10.5 and 8.2.1.1).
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
                          {{Field::offset, address.offset},
                           {Field::sc0, needsGlc(s, semantics)},
                           {Field::nt, semantics.isNontemporal}}),
              address, semantics);
}

mach::InstOp gcn::emitAccess(GcnSelector &s, Opcode opcode, Address address, ArrayRef<Value> data,
                             const Semantics &semantics, bool returns) {
  if (isPrivate(address))
    return emitPrivateAccess(s, opcode, address, data, semantics);
  Emitter &emit = s.emit;
  mach::FormRef variant = returns ? mach::FormRef(opcode, Variant::rtn) : mach::FormRef(opcode);
  const mach::FieldDesc &range = variant.form->fields[variant.form->findField(Field::offset)];
  // The base alone decides which memory a flat address lies in (llvm-project#165427).
  bool takesOffset = !isFlat(address) || (address.isBaseInside && address.offset >= 0);
  limitOffset(s, address, range.min, takesOffset ? range.max : 0);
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
                         {Field::sc0, needsGlc(s, semantics)},
                         {Field::nt, semantics.isNontemporal},
                         {Field::scope, static_cast<int64_t>(semantics.sync.scope)}}),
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
                        bool isSigned, bool isUnwritten) {
  Emitter &emit = s.emit;
  if (!(address.isReadOnly || isUnwritten) || !semantics.isPlain() || isLds(address) ||
      isFlat(address) || address.index || !emit.areScalar(address.base))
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
    // The hardware aligns the base and the offset each on its own.
    limitOffset(s, address, 0, address.offset % 4 == 0 ? (1 << 20) - 1 : 0);
    mach::InstOp load =
        emit.inst(getScalarLoad(size), address.base, {{Field::offset, address.offset}});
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
  Address address = getAccessedAddress(s, op.getAddr());
  address.isReadOnly |= op.getInvariant() && !isLds(address) && !isPrivate(address);
  FailureOr<Semantics> semantics = getSemantics(s, op, address, op.getType());
  if (failed(semantics))
    return failure();
  unsigned bytes = s.getWidth(op.getType()) / 8;
  bool isSigned = llvm::any_of(op->getUsers(), llvm::IsaPred<LLVM::SExtOp>);
  // The scalar cache is right about memory that the kernel has not written so far.
  bool isUnwritten =
      op->hasAttr("lathe.noclobber") && isKernel(s.sourceFunction) && isGlobal(address.space);
  if (Value value = loadScalar(s, address, bytes, *semantics, isSigned, isUnwritten))
    return s.define(op, value);
  orderBefore(s, address.space, *semantics, /*stores=*/false);
  Value value = loadPieces(s, address, bytes, *semantics, isSigned);
  orderAfter(s, address.space, *semantics);
  return s.define(op, value);
}

static LogicalResult selectStore(GcnSelector &s, LLVM::StoreOp op) {
  Emitter &emit = s.emit;
  Address address = getAccessedAddress(s, op.getAddr());
  Type type = op.getValue().getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type);
  if (failed(semantics))
    return failure();
  unsigned bytes = s.getWidth(type) / 8;
  Value value = s.get(op.getValue());
  orderBefore(s, address.space, *semantics, /*stores=*/true);
  for (unsigned at = 0, size = 0; at < bytes; at += size) {
    size = getPieceSize(s, address, bytes - at, semantics->alignment);
    Value piece = size == bytes ? value : emit.slice(value, at / 4, size / 4);
    emitAccess(s, *choose(s, findTransfer(size)->store, address), advance(address, at), piece,
               *semantics);
  }
  return success();
}

Selected gcn::selectMemory(GcnSelector &s, Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return selectLoad(s, load);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return selectStore(s, store);
  return selectAtomic(s, op);
}
