// What the rules for loads, stores, atomics and buffers share. Ordering is left to the memory model
// pass, through `scope` fields and `gcn.fence`.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_MEMORY_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_MEMORY_H

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/gcn_prepare/AddressSpaces.h"

namespace lathe::gcn {

/// What an LLVM synchronisation scope means.
struct SyncScope {
  Scope scope = Scope::None;
  /// Accesses are ordered only with those to the same address space.
  bool isOneSpace = false;
};
mlir::FailureOr<SyncScope> getSyncScope(mlir::Operation *op, std::optional<llvm::StringRef> name);

/// What an access promises or needs, beyond its address.
struct Semantics {
  uint64_t alignment = 1;
  bool isVolatile = false, isNontemporal = false;
  mlir::LLVM::AtomicOrdering ordering = mlir::LLVM::AtomicOrdering::not_atomic;
  SyncScope sync = {};

  bool isAtomic() const { return ordering != mlir::LLVM::AtomicOrdering::not_atomic; }
  bool isPlain() const { return !isVolatile && !isAtomic(); }
};

/// For a load, a store or an atomic update of `type`. Checks that it can be made at all.
mlir::FailureOr<Semantics> getSemantics(GcnSelector &s, mlir::Operation *op, const Address &address,
                                        mlir::Type type);

/// The fences around an access to `space`, if its ordering needs them.
void orderBefore(GcnSelector &s, unsigned space, const Semantics &semantics, bool stores);
void orderAfter(GcnSelector &s, unsigned space, const Semantics &semantics);

/// One vector memory or LDS instruction. `returns` chooses an atomic's variant.
mach::InstOp emitAccess(GcnSelector &s, Opcode opcode, Address address,
                        llvm::ArrayRef<mlir::Value> data, const Semantics &semantics,
                        bool returns = false);

/// The data of a compare-exchange outside LDS.
mlir::Value joinExchangeData(GcnSelector &s, mlir::Value wanted, mlir::Value expected);

/// The `s_load` of 1, 2, 4, 8 or 16 words.
Opcode getScalarLoad(unsigned units);
std::optional<Opcode> findBufferTransfer(unsigned bytes, bool stores, bool isSigned);
/// Reports a size that no instruction has.
mlir::FailureOr<Opcode> findLoadToLds(mlir::OpOperand &size, bool isBuffer);
/// The fields for an intrinsic's CachePolicy. An update's sc0 is part of its variant.
llvm::SmallVector<mach::FieldValue> getPolicyFields(GcnSelector &s, uint32_t policy, bool isUpdate);
/// Takes the first lane's value, if lanes may disagree.
mlir::Value toM0(GcnSelector &s, mlir::Value value);

Selected selectAtomic(GcnSelector &s, mlir::Operation *op);

} // namespace lathe::gcn

#endif
