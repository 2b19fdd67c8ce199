// What each function of a module needs from the kernels that reach it, and the reverse.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_CALLGRAPH_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_CALLGRAPH_H

#include "passes/gcn_prepare/Attributes.h"
#include "passes/prepare/TypeLayout.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace lathe::gcn {

/// The input that an intrinsic reads, or `none`.
Input getInputOf(unsigned intrinsic);

struct FunctionSummary {
  /// What the function itself reads, and what its calls pass on.
  Input ownInputs = Input::none, passedInputs = Input::none;
  llvm::SmallVector<mlir::Value> hiddenPointers;
  llvm::SmallSetVector<mlir::LLVM::GlobalOp, 4> ldsGlobals;
  /// Null stands for any function, in an indirect call.
  llvm::SmallSetVector<mlir::Operation *, 4> callees;
  bool hasPrivateMemory = false, hasPrivateCast = false, movesStack = false;
  /// For a kernel, whether it may get to code that is not in the module.
  bool reachesOutside = false;

  /// The kernels that may call it, directly or not.
  llvm::SmallVector<mlir::LLVM::LLVMFuncOp, 1> kernels;
  /// The address of each LDS variable that it names and some kernel has room for.
  llvm::DenseMap<mlir::Operation *, unsigned> ldsAddresses;
  /// The end of the LDS variables of fixed size.
  unsigned ldsSize = 0;
  /// The occupancy that its contracts ask for, and in a kernel those of its callees.
  uint64_t promisedWaves = 0;

  bool needsStack() const { return movesStack || !callees.empty(); }
};

class CallGraph {
public:
  CallGraph(mlir::ModuleOp module, const mlir::SymbolTable &symbols);

  /// Gives LDS variables their addresses. One that a function names has the same in every kernel.
  mlir::LogicalResult layOutLds(prepare::TypeLayout &layout);

  /// For a function with a body.
  const FunctionSummary &operator[](mlir::LLVM::LLVMFuncOp function) const {
    return summaries.find(function)->second;
  }
  /// What a call must pass. `callee` is null for an indirect call.
  Input getInputsOf(mlir::LLVM::LLVMFuncOp callee) const;

private:
  void summarize(mlir::LLVM::LLVMFuncOp function, const mlir::SymbolTable &symbols);
  void propagateInputs();
  void findKernels();

  llvm::MapVector<mlir::Operation *, FunctionSummary> summaries;
};

} // namespace lathe::gcn

#endif
