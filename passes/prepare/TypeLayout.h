#ifndef LATHE_PASSES_PREPARE_TYPELAYOUT_H
#define LATHE_PASSES_PREPARE_TYPELAYOUT_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/DataLayout.h"

#include <memory>

namespace lathe::prepare {

/// `base + offset + sum(index * scale)`, in bytes. Each index is sign-extended
/// or truncated to the pointer's index width, at which the sum wraps.
struct Address {
  struct Term {
    mlir::Value index;
    int64_t scale;
  };
  mlir::Value base;
  int64_t offset = 0;
  llvm::SmallVector<Term, 2> terms;
};

/// Where types lie in memory, by the module's `llvm.data_layout`. MLIR's own
/// layout loses the alignment of vectors. Not for use by several threads.
class TypeLayout {
public:
  /// Reads the layout of the module that is or holds `op`. A module without a
  /// valid one gets LLVM's default: `verify` reports that.
  explicit TypeLayout(mlir::Operation *op);
  ~TypeLayout();

  /// Emits an error unless the module around `op` has a valid layout.
  static mlir::LogicalResult verify(mlir::Operation *op);

  const llvm::DataLayout &getDataLayout() const { return layout; }

  /// The bits that a value holds: 1 for `i1`, 96 for `vector<3xf32>`.
  uint64_t getSizeInBits(mlir::Type type);
  /// The bytes from one element of an array to the next.
  uint64_t getAllocSize(mlir::Type type);
  /// The alignment that the ABI asks for, in bytes.
  uint64_t getAlignment(mlir::Type type);
  /// The byte offset of a member of a struct, an array or a vector.
  uint64_t getMemberOffset(mlir::Type aggregate, uint64_t index);

  /// Decomposes one GEP. Constant indices go into the offset.
  Address decompose(mlir::LLVM::GEPOp gep);

private:
  struct Translator;
  llvm::Type *translate(mlir::Type type);
  /// Unlike `getAllocSize`, it wraps around, as addresses do.
  uint64_t getStride(mlir::Type type);

  llvm::DataLayout layout;
  std::unique_ptr<Translator> translator;
};

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_TYPELAYOUT_H
