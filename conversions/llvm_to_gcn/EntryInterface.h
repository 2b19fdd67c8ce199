#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_ENTRYINTERFACE_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_ENTRYINTERFACE_H

#include "conversions/llvm_to_gcn/CallGraph.h"

#include <bitset>

namespace lathe::gcn {

constexpr unsigned kWorkItemIdBits = 10;

/// What code that has been selected elsewhere needs of its launch.
struct Launch {
  Input inputs = Input::none;
  unsigned ldsSize = 0, frameSize = 0;
};

/// What a kernel asks of its launch, or a function of its caller: input registers, arguments,
/// memory and workgroup sizes. It is found from the code. The `amdgpu-no-*` attributes are not to
/// be trusted on kernels.
class EntryInterface {
public:
  mlir::LogicalResult analyze(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                              const CallGraph &graph, const mach::TargetInfo &machine);
  /// For a kernel whose code has been selected elsewhere. It has the hidden arguments that its
  /// attributes do not turn off.
  mlir::LogicalResult assume(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                             const mach::TargetInfo &machine, const Launch &launch);
  /// Gives the function its attributes and, if it is a kernel, its arguments.
  mlir::LogicalResult declare(mach::FuncOp func, mlir::LLVM::LLVMFuncOp source);

  bool has(Input input) const { return bitEnumContainsAny(inputs, input); }
  /// The argument that holds an input that the kernel has.
  mlir::Value getInput(Input input) const;
  /// Whether one register holds several work-item ids.
  bool hasPackedIds() const;

  /// The kernel's own arguments come first.
  llvm::ArrayRef<ArgAttr> getArgs() const { return args; }
  unsigned getOwnArgsSize() const { return ownArgsSize; }
  unsigned getHiddenArgsOffset() const { return llvm::alignTo(ownArgsSize, 8); }
  /// From the start of the frame. Nothing unless the variable has a constant size and is made once,
  /// on entry.
  std::optional<unsigned> getPrivateAddress(mlir::LLVM::AllocaOp variable) const;
  unsigned getLdsSize() const { return ldsSize; }
  unsigned getMaxWorkgroupSize(unsigned dimension) const {
    return requiredSize.empty() ? maxSize : requiredSize[dimension];
  }
  Denormals getF32Denormals() const { return f32Denormals; }

private:
  mlir::LogicalResult makeAttribute(mlir::LLVM::LLVMFuncOp source);
  mlir::LogicalResult readAttributes(mlir::LLVM::LLVMFuncOp source);
  mlir::LogicalResult layOutArguments(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout);
  mlir::LogicalResult inheritLimits(mlir::LLVM::LLVMFuncOp source, const CallGraph &graph);
  void layOutPrivateMemory(mlir::LLVM::LLVMFuncOp source, prepare::TypeLayout &layout);
  /// `bytes` are those that the kernel loads, if they are known.
  void addHiddenArguments(mlir::LLVM::LLVMFuncOp source,
                          std::optional<std::bitset<kHiddenArgsSize>> bytes);

  Input inputs = Input::none;
  llvm::SmallVector<ArgAttr> args;
  unsigned ownArgsSize = 0;
  unsigned argsAlignment = 8;
  unsigned ldsSize = 0;
  llvm::DenseMap<mlir::Operation *, unsigned> privateAddresses;
  unsigned privateSize = 0;
  bool hasPrivateMemory = false, hasPrivateCast = false, needsStack = false;
  unsigned maxSize = kMaxWorkgroupSize;
  /// For a function, the most waves that one of its kernels must fit on a SIMD.
  unsigned leastWaves = 0;
  /// It shares a kernel with unknown code, which may use AGPRs.
  bool leavesAgprs = false;
  llvm::SmallVector<unsigned, 3> requiredSize;
  Denormals f32Denormals = Denormals::keep;
  Denormals otherDenormals = Denormals::keep;
  KernelAttr attribute;
  mach::FuncOp function;
  const mach::TargetInfo *target = nullptr;
};

} // namespace lathe::gcn

#endif
