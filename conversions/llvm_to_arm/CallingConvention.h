// Decides where arguments and results go under AAPCS and AAPCS64.

#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_CALLINGCONVENTION_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_CALLINGCONVENTION_H

#include "dialects/arm/TargetInfo.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::arm {

/// An argument or a result.
struct Parameter {
  mlir::Type type;
  llvm::SmallVector<mlir::DictionaryAttr, 2> attributes = {};

  mlir::Attribute find(llvm::StringRef name) const;
};

struct Signature {
  llvm::SmallVector<Parameter> arguments;
  llvm::SmallVector<Parameter, 1> results;
  mlir::LLVM::CConv kind = mlir::LLVM::CConv::C;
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
  /// If not 0, the sender extends an integer of this many bits to 32.
  unsigned extendsFrom = 0;
  bool isSigned = false;
  /// Whether the receiver may rely on that.
  bool isPromised = false;
  /// Whether a part of the vector bank goes as core words, with a place for each.
  bool asWords = false;
  llvm::SmallVector<Place, 1> places = {};
};

struct Convention {
  /// In the order of the values' parts.
  llvm::SmallVector<Transfer> arguments, results;
  uint64_t stackBytes = 0;

  /// The registers of the arguments and results, in order.
  mlir::FunctionType getRegisters(mlir::MLIRContext *context) const;

  /// Appends the virtual registers that hold a scalar or a vector.
  using GetRegisterTypes =
      llvm::function_ref<mlir::LogicalResult(mlir::Type, llvm::SmallVectorImpl<mlir::Type> &)>;
  /// Reports an error at `loc` on failure.
  static mlir::FailureOr<Convention> assign(const Signature &signature, const TargetInfo &target,
                                            prepare::TypeLayout &layout,
                                            GetRegisterTypes getRegisterTypes, mlir::Location loc);
};

} // namespace lathe::arm

#endif
