// Decides where arguments and results go under AAPCS and AAPCS64.

#ifndef LATHE_PASSES_ARM_PREPARE_CALLINGCONVENTION_H
#define LATHE_PASSES_ARM_PREPARE_CALLINGCONVENTION_H

#include "dialects/arm/TargetInfo.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::arm {

/// On an aggregate that stands for a vector which fills no register, or for an aggregate of such:
/// that type. ARMv7 takes neither for a homogeneous aggregate.
constexpr llvm::StringLiteral kSourceTypeAttrName = "arm.source_type";

/// An argument or a result.
struct Parameter {
  mlir::Type type;
  llvm::SmallVector<mlir::DictionaryAttr, 2> attributes = {};

  mlir::Attribute find(llvm::StringRef name) const;
};

struct Signature {
  Signature(mlir::TypeRange arguments, mlir::TypeRange results, mlir::LLVM::CConv kind);
  explicit Signature(mlir::LLVM::LLVMFuncOp function);
  /// `callee`, which may be null, adds its attributes to those of the call.
  Signature(mlir::LLVM::CallOp call, mlir::LLVM::LLVMFuncOp callee);

  llvm::SmallVector<Parameter> arguments;
  llvm::SmallVector<Parameter, 1> results;
  mlir::LLVM::CConv kind;
  bool isVariadic = false;
};

/// A register or, if `reg` is null, an offset from the stack pointer at the call.
struct Place {
  mach::RegType reg;
  uint64_t offset = 0;
};

/// How one part of a value is passed.
struct Transfer {
  /// The index of the argument or result.
  unsigned parameter;
  /// The part's virtual register.
  mach::RegType type;
  unsigned bytes;
  /// If not 0, the sender extends an integer of this many bits to 32 or, from more, to 64.
  unsigned extendsFrom = 0;
  bool isSigned = false;
  /// Whether the receiver may rely on that.
  bool isPromised = false;
  /// Whether a part of the vector bank goes as core words, with a place for each.
  bool asWords = false;
  /// If not 0, the part points to `bytes` bytes that are passed in its stead, with this alignment.
  /// There is a place for each word that goes in a register, and then one for the rest.
  uint64_t copyAlignment = 0;
  /// Empty for a word that lies beyond the bits of its integer.
  llvm::SmallVector<Place, 1> places = {};

  bool isCopied() const { return copyAlignment != 0; }
};

struct Convention {
  /// In the order of the values' parts.
  llvm::SmallVector<Transfer> arguments, results;
  uint64_t stackBytes = 0;
  /// For a variadic signature, the registers in which further arguments would go, in order.
  llvm::SmallVector<mach::RegType, 0> spare;

  /// The registers among the places, in order.
  static llvm::SmallVector<mlir::Type> getRegisters(llvm::ArrayRef<Transfer> transfers);

  /// Reports an error at `loc` on failure.
  static mlir::FailureOr<Convention> assign(const Signature &signature, const TargetInfo &target,
                                            prepare::TypeLayout &layout, mlir::Location loc);
  /// Whether the result can be passed, but has too many parts for the registers.
  static bool returnsInMemory(const Signature &signature, const TargetInfo &target,
                              prepare::TypeLayout &layout);
};

} // namespace lathe::arm

#endif
