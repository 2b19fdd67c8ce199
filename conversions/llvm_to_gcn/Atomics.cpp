// Atomic updates, and the fences that order them.

#include "conversions/llvm_to_gcn/Memory.h"
#include "dialects/gcn/Names.h"
#include "passes/gcn_prepare/AtomicInstructions.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using prepare::acquires;
using prepare::releases;
using O = Opcode;

FailureOr<SyncScope> gcn::getSyncScope(Operation *op, std::optional<StringRef> name) {
  std::optional<Scope> scope = parseScope(name.value_or(""));
  if (!scope)
    return GcnSelector::refuse(op) << "unknown synchronisation scope '" << *name << "'";
  return SyncScope{*scope, name.value_or("").ends_with("one-as")};
}

static void emitFence(GcnSelector &s, Scope scope, FencedMemory memory, bool acquire,
                      bool release) {
  s.emit.inst(O::fence, {},
              {{Field::scope, static_cast<int64_t>(scope)},
               {Field::memory, static_cast<int64_t>(memory)},
               {Field::acquire, acquire},
               {Field::release, release}});
}

void gcn::orderBefore(GcnSelector &s, unsigned space, const Semantics &semantics, bool stores) {
  if (!releases(semantics.ordering))
    return;
  FencedMemory own = space == Space::LOCAL_ADDRESS ? FencedMemory::Lds : FencedMemory::Global;
  // A sequentially consistent load waits for earlier accesses, but publishes nothing.
  emitFence(s, semantics.sync.scope, semantics.sync.isOneSpace ? own : FencedMemory::All,
            /*acquire=*/false, /*release=*/stores);
}

void gcn::orderAfter(GcnSelector &s, unsigned space, const Semantics &semantics) {
  if (!acquires(semantics.ordering))
    return;
  // Only the access itself must have finished.
  FencedMemory memory = FencedMemory::Global;
  if (space == Space::LOCAL_ADDRESS)
    memory = FencedMemory::Lds;
  else if (space == Space::FLAT_ADDRESS && !semantics.sync.isOneSpace)
    memory = FencedMemory::All;
  emitFence(s, semantics.sync.scope, memory, /*acquire=*/true, /*release=*/false);
}

/// Reads the fence's `!mmra`, which is one tag or a list of them.
static FencedMemory getTaggedMemory(LLVM::FenceOp op) {
  bool hasGlobal = false, hasLds = false;
  if (Attribute tags = op->getDiscardableAttr(LLVM::LLVMDialect::getMmraAttrName()))
    tags.walk([&](LLVM::MMRATagAttr tag) {
      if (tag.getPrefix() != "amdgpu-synchronize-as")
        return;
      hasGlobal |= tag.getSuffix() == "global";
      hasLds |= tag.getSuffix() == "local";
    });
  if (hasGlobal == hasLds)
    return FencedMemory::All;
  return hasLds ? FencedMemory::Lds : FencedMemory::Global;
}

static LogicalResult selectFence(GcnSelector &s, LLVM::FenceOp op) {
  FailureOr<SyncScope> sync = getSyncScope(op, op.getSyncscope());
  if (failed(sync))
    return failure();
  FencedMemory memory = getTaggedMemory(op);
  // LDS keeps its accesses in order by itself.
  if (memory == FencedMemory::All && sync->isOneSpace)
    memory = FencedMemory::Global;
  emitFence(s, sync->scope, memory, acquires(op.getOrdering()), releases(op.getOrdering()));
  return success();
}

static LogicalResult refuseUpdate(Operation *op, const Address &address, Type type) {
  return GcnSelector::refuse(op) << "no instruction does this to " << type << " in address space "
                                 << address.space << "; run gcn-expand-atomics first";
}

static LogicalResult selectUpdate(GcnSelector &s, LLVM::AtomicRMWOp op) {
  Address address = getAccessedAddress(s, op.getPtr());
  Type type = op.getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type);
  if (failed(semantics))
    return failure();
  std::optional<Opcode> opcode =
      findAtomicUpdate(op.getBinOp(), type, s.getWidth(type), address.space);
  if (!opcode)
    return refuseUpdate(op, address, type);

  Value data = s.get(op.getVal());
  orderBefore(s, address.space, *semantics, /*stores=*/true);
  mach::InstOp inst = emitAccess(s, *opcode, address, data, *semantics, !op->use_empty());
  orderAfter(s, address.space, *semantics);
  return op->use_empty() ? success() : s.define(op, inst->getResult(0));
}

Value gcn::joinExchangeData(GcnSelector &s, Value wanted, Value expected) {
  unsigned units = s.getUnits(wanted.getType());
  SmallVector<Value, 4> both = s.emit.split(s.get(wanted), units);
  llvm::append_range(both, s.emit.split(s.get(expected), units));
  return s.emit.join(both);
}

static LogicalResult selectExchange(GcnSelector &s, LLVM::AtomicCmpXchgOp op) {
  Address address = getAccessedAddress(s, op.getPtr());
  Type type = op.getCmp().getType();
  FailureOr<Semantics> semantics = getSemantics(s, op, address, type);
  if (failed(semantics))
    return failure();
  std::optional<Opcode> opcode = findAtomicExchange(s.getWidth(type), address.space);
  if (!opcode)
    return refuseUpdate(op, address, type);

  Value expected = s.get(op.getCmp());
  SmallVector<Value, 2> data;
  if (address.space == Space::LOCAL_ADDRESS)
    data = {expected, s.get(op.getVal())};
  else
    data = {joinExchangeData(s, op.getVal(), op.getCmp())};
  orderBefore(s, address.space, *semantics, /*stores=*/true);
  mach::InstOp inst = emitAccess(s, *opcode, address, data, *semantics, !op->use_empty());
  orderAfter(s, address.space, *semantics);
  if (op->use_empty())
    return success();
  Value old = inst->getResult(0);
  Opcode compare = s.getUnits(type) == 1 ? O::v_cmp_eq_u32 : O::v_cmp_eq_u64;
  return s.define(op, {old, s.emit(compare, {expected, old})});
}

Selected gcn::selectAtomic(GcnSelector &s, Operation *op) {
  if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op))
    return selectUpdate(s, update);
  if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
    return selectExchange(s, exchange);
  if (auto fence = dyn_cast<LLVM::FenceOp>(op))
    return selectFence(s, fence);
  return std::nullopt;
}
