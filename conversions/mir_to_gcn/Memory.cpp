// What memory operands say of an access: whether it may be removed, and how it is ordered.

#include "conversions/mir_to_gcn/FunctionImporter.h"
#include "dialects/gcn/Names.h"

#include "llvm/IR/Function.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

/// The widest scope is right for one that is not known.
Scope FunctionImporter::getScope(unsigned id) {
  StringRef name = source.getFunction().getContext().getSyncScopeName(id).value_or("");
  return parseScope(name).value_or(Scope::System);
}

void FunctionImporter::addFence(Scope scope, bool acquire, bool release) {
  if (acquire || release)
    builder.inst(Opcode::fence, {},
                 {{Field::scope, static_cast<int64_t>(scope)},
                  {Field::acquire, acquire},
                  {Field::release, release}});
}

void FunctionImporter::applyMemoryOperands(const MachineInstr &inst, mach::InstOp op) {
  bool stores = op.has(mach::Flag::MayStore);
  if (!stores && !op.has(mach::Flag::MayLoad))
    return;
  auto any = [&](auto test) { return llvm::any_of(inst.memoperands(), test); };
  using Operand = const llvm::MachineMemOperand *;
  // An access that says nothing of itself may be volatile.
  if (inst.memoperands_empty() || any([](Operand m) { return m->isVolatile() || m->isAtomic(); }))
    op.setAccess(mach::Access::Volatile);
  else if (!stores && !any([](Operand m) { return !m->isInvariant(); }))
    op.setAccess(mach::Access::Invariant);
  if (op.getForm().findField(Field::nt) >= 0 && any([](Operand m) { return m->isNonTemporal(); }))
    op.setField(Field::nt, 1);

  Scope scope = Scope::None;
  bool acquire = false;
  bool release = false;
  for (Operand access : inst.memoperands()) {
    if (!access->isAtomic())
      continue;
    scope = std::max(scope, getScope(access->getSyncScopeID()));
    acquire |= access->isLoad() && llvm::isAcquireOrStronger(access->getMergedOrdering());
    release |= llvm::isReleaseOrStronger(access->getMergedOrdering());
  }
  if (op.getForm().findField(Field::scope) >= 0)
    op.setField(Field::scope, static_cast<int32_t>(scope));
  builder.setInsertionPoint(op);
  addFence(scope, /*acquire=*/false, release);
  builder.setInsertionPointToEnd(op->getBlock());
  addFence(scope, acquire, /*release=*/false);
}
