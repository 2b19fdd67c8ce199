#ifndef LATHE_PASSES_GCN_PREPARE_ADDRESSSPACES_H
#define LATHE_PASSES_GCN_PREPARE_ADDRESSSPACES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace lathe::gcn {

namespace Space = llvm::AMDGPUAS;

/// On an `addrspacecast` whose operand is not null.
constexpr llvm::StringLiteral kNonNullAttrName = "lathe.nonnull";

inline unsigned getAddressSpace(mlir::Value pointer) {
  return mlir::cast<mlir::LLVM::LLVMPointerType>(pointer.getType()).getAddressSpace();
}

/// Whether pointers are 32-bit offsets, which flat pointers reach through an aperture. Their null
/// value is -1, and that of the others is 0.
inline bool isSegment(unsigned space) {
  return space == Space::LOCAL_ADDRESS || space == Space::PRIVATE_ADDRESS;
}

/// Whether pointers are 64-bit addresses in global memory. LLVM gives no other meaning to the
/// numbers above its own.
inline bool isGlobal(unsigned space) {
  return space == Space::GLOBAL_ADDRESS || space == Space::CONSTANT_ADDRESS ||
         space > Space::MAX_AMDGPU_ADDRESS;
}

inline mlir::Value createNonNullCast(mlir::OpBuilder &builder, mlir::Location loc,
                                     mlir::Value pointer, unsigned space) {
  auto cast = mlir::LLVM::AddrSpaceCastOp::create(
      builder, loc, builder.getType<mlir::LLVM::LLVMPointerType>(space), pointer);
  cast->setDiscardableAttr(kNonNullAttrName, builder.getUnitAttr());
  return cast;
}

/// The pointer operand of a load, a store or an atomic update; null for any other op.
inline mlir::OpOperand *getAccessedPointer(mlir::Operation *op) {
  using namespace mlir::LLVM;
  if (mlir::isa<StoreOp>(op))
    return &op->getOpOperand(1);
  return mlir::isa<LoadOp, AtomicRMWOp, AtomicCmpXchgOp>(op) ? &op->getOpOperand(0) : nullptr;
}

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_ADDRESSSPACES_H
