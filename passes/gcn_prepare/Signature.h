// How a function type's values are cut into the parts that the calling convention passes.

#ifndef LATHE_PASSES_GCN_PREPARE_SIGNATURE_H
#define LATHE_PASSES_GCN_PREPARE_SIGNATURE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::gcn {

/// Cuts values into parts and joins them again. A part is a scalar of 8 to 64 bits, or a pair of
/// 16-bit lanes.
struct Cutter {
  enum class Extension : uint8_t { None, Zero, Sign };

  void appendTypes(mlir::Type type, llvm::SmallVectorImpl<mlir::Type> &parts) const;
  void cut(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
           llvm::SmallVectorImpl<mlir::Value> &parts) const;
  /// Takes its parts from the front of `parts`.
  mlir::Value join(mlir::ImplicitLocOpBuilder &builder, mlir::Type type,
                   llvm::ArrayRef<mlir::Value> &parts) const;

  prepare::TypeLayout *layout;
  Extension extension = Extension::None;
  /// No part is wider.
  unsigned maxBits = 64;
};

struct Signature {
  struct Part {
    mlir::Type type;
    bool isScalar = false;
    /// From the stack pointer at the call. Nothing for a part in registers.
    std::optional<uint64_t> offset = std::nullopt;
  };
  struct Argument {
    Cutter cutter;
    /// For a `byval` argument, one part says where its copy is.
    llvm::SmallVector<Part, 1> parts = {};
    mlir::Type copied = nullptr;
  };

  /// `getAttrs` gives the attributes of an argument, or of the result for -1. `sgprs` is the number
  /// that `inreg` arguments may take.
  Signature(mlir::LLVM::LLVMFunctionType source, prepare::TypeLayout &layout, unsigned sgprs,
            llvm::function_ref<mlir::DictionaryAttr(int)> getAttrs);

  /// The source's arguments. A pointer to the result may come before them, and one to the variable
  /// arguments after.
  llvm::SmallVector<Argument> arguments;
  Cutter result;
  bool returnsInMemory = false;
  uint64_t stackBytes = 0;

  /// Has the parts in registers as its arguments, and several parts of a result as a struct.
  mlir::LLVM::LLVMFunctionType type;
  llvm::SmallVector<mlir::Attribute> argumentAttrs;
};

} // namespace lathe::gcn

#endif
