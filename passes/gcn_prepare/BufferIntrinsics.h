#ifndef LATHE_PASSES_GCN_PREPARE_BUFFERINTRINSICS_H
#define LATHE_PASSES_GCN_PREPARE_BUFFERINTRINSICS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::gcn {

/// The bits of an intrinsic's cache policy. Chips without scope bits call the first two glc and
/// slc, and have no sc1.
enum CachePolicy : uint32_t {
  kPolicySc0 = 1U << 0,
  kPolicyNt = 1U << 1,
  kPolicySc1 = 1U << 4,
  kPolicyVolatile = 1U << 31,
};

/// Strings on a buffer intrinsic that stands for an atomic access, as the LLVM dialect spells them.
constexpr llvm::StringLiteral kSyncScopeAttrName = "lathe.syncscope";
constexpr llvm::StringLiteral kOrderingAttrName = "lathe.ordering";

/// A call of `llvm.amdgcn.{raw,struct}[.ptr].*` or of `s.buffer.load`, with its operands by role.
/// Those that it does not have are null.
struct BufferIntrinsic {
  enum class Kind : uint8_t { Load, AtomicLoad, ScalarLoad, Store, Update, Exchange, LoadToLds };

  static std::optional<BufferIntrinsic> match(mlir::Operation *op);

  Kind kind = Kind::Load;
  /// For an update. Nothing if no supported chip has the operation.
  std::optional<mlir::LLVM::AtomicBinOp> operation;
  /// The data is converted from or to the descriptor's format, or else to `format`.
  bool converts = false;
  mlir::OpOperand *data = nullptr, *expected = nullptr, *descriptor = nullptr, *index = nullptr;
  mlir::OpOperand *offset = nullptr, *scalarOffset = nullptr, *format = nullptr, *policy = nullptr;
  /// For a load to LDS. The constant offset applies to both addresses.
  mlir::OpOperand *lds = nullptr, *size = nullptr, *constantOffset = nullptr;
};

/// What follows `buffer.atomic.` in the name of an update; empty if there is no such intrinsic.
llvm::StringRef getBufferAtomicName(mlir::LLVM::AtomicBinOp operation);

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_BUFFERINTRINSICS_H
