#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_KERNELINTERFACE_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_KERNELINTERFACE_H

#include "dialects/gcn/Gcn.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::gcn {

/// What code that has been selected elsewhere needs of its launch.
struct Launch {
  Input inputs = Input::none;
  unsigned ldsSize = 0, frameSize = 0;
};

/// What a kernel asks of its launch: input registers, arguments, memory and workgroup sizes. It is
/// found from the kernel's code. The `amdgpu-no-*` attributes are not to be trusted on kernels.
class KernelInterface {
public:
  mlir::LogicalResult analyze(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                              const mlir::SymbolTable &symbols, const mach::TargetInfo &machine);
  /// For a kernel whose code has been selected elsewhere. It has the hidden arguments that its
  /// attributes do not turn off.
  mlir::LogicalResult assume(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                             const mach::TargetInfo &machine, const Launch &launch);
  /// Gives the function its attributes and its arguments.
  mlir::LogicalResult declare(mach::FuncOp func, mlir::LLVM::LLVMFuncOp source);

  bool has(Input input) const { return bitEnumContainsAny(inputs, input); }
  /// The argument that holds an input that the kernel has.
  mlir::Value getInput(Input input) const;

  /// The kernel's own arguments come first.
  llvm::ArrayRef<ArgAttr> getArgs() const { return args; }
  unsigned getOwnArgsSize() const { return ownArgsSize; }
  unsigned getHiddenArgsOffset() const { return llvm::alignTo(ownArgsSize, 8); }
  unsigned getLdsAddress(mlir::LLVM::GlobalOp global) const { return ldsAddresses.lookup(global); }
  /// Nothing unless the variable has a constant size and is made once, on entry.
  std::optional<unsigned> getPrivateAddress(mlir::LLVM::AllocaOp variable) const;
  bool usesPrivateMemory() const { return hasPrivateMemory; }
  /// Whether a flat pointer may point to private memory.
  bool exposesPrivateMemory() const { return hasPrivateCast; }
  unsigned getLdsSize() const { return ldsSize; }
  unsigned getMaxWorkgroupSize(unsigned dimension) const {
    return requiredSize.empty() ? maxSize : requiredSize[dimension];
  }
  Denormals getF32Denormals() const { return f32Denormals; }

private:
  mlir::LogicalResult makeAttribute(mlir::LLVM::LLVMFuncOp source);
  mlir::LogicalResult readAttributes(mlir::LLVM::LLVMFuncOp source);
  mlir::LogicalResult layOutArguments(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout);
  mlir::LogicalResult layOutLds(llvm::SmallVector<mlir::LLVM::GlobalOp> globals,
                                prepare::TypeLayout &layout);
  void layOutPrivateMemory(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout);
  void addHiddenArguments(mlir::LLVM::LLVMFuncOp source, llvm::ArrayRef<mlir::Value> pointers,
                          prepare::TypeLayout &layout);

  Input inputs = Input::none;
  llvm::SmallVector<ArgAttr> args;
  unsigned ownArgsSize = 0;
  unsigned argsAlignment = 8;
  llvm::DenseMap<mlir::Operation *, unsigned> ldsAddresses;
  unsigned ldsSize = 0;
  llvm::DenseMap<mlir::Operation *, unsigned> privateAddresses;
  unsigned privateSize = 0;
  bool hasPrivateMemory = false, hasPrivateCast = false;
  unsigned maxSize = 1024;
  llvm::SmallVector<unsigned, 3> requiredSize;
  Denormals f32Denormals = Denormals::keep;
  Denormals otherDenormals = Denormals::keep;
  KernelAttr attribute;
  mach::FuncOp function;
  const mach::TargetInfo *target = nullptr;
};

/// The input that an intrinsic reads, or `none`.
Input getInputOf(unsigned intrinsic);

} // namespace lathe::gcn

#endif
