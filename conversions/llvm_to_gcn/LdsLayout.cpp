// The most aligned variables come first, and those that functions name before a kernel's own. The
// ones of no size all start where the others end, and the launch gives them their room.

#include "conversions/llvm_to_gcn/CallGraph.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static LogicalResult checkUninitialized(LLVM::GlobalOp global) {
  Block *initializer = global.getInitializerBlock();
  Operation *initial =
      initializer ? initializer->getTerminator()->getOperand(0).getDefiningOp() : nullptr;
  if (global.getValueOrNull() || (initial && !isa<LLVM::UndefOp, LLVM::PoisonOp>(initial)))
    return emitError(global.getLoc())
           << "'" << global.getSymName() << "' is in LDS, which cannot be initialised";
  return success();
}

LogicalResult CallGraph::layOutLds(prepare::TypeLayout &layout) {
  auto getAlignment = [&](LLVM::GlobalOp global) {
    uint64_t declared = global.getAlignment().value_or(0);
    return declared != 0 ? declared : layout.getAlignment(global.getType());
  };
  auto getSize = [&](LLVM::GlobalOp global) {
    return std::min<uint64_t>(layout.getAllocSize(global.getType()), UINT32_MAX);
  };
  auto sortByAlignment = [&](SmallVector<LLVM::GlobalOp> globals) {
    llvm::sort(globals, [&](LLVM::GlobalOp a, LLVM::GlobalOp b) {
      return getAlignment(a) != getAlignment(b) ? getAlignment(a) > getAlignment(b)
                                                : a->isBeforeInBlock(b);
    });
    return globals;
  };
  using Kernels = llvm::SmallSetVector<FunctionSummary *, 2>;
  /// Puts `bytes` at one address in all of `kernels`.
  auto reserve = [](ArrayRef<FunctionSummary *> kernels, uint64_t bytes, uint64_t alignment) {
    uint64_t address = 0;
    for (FunctionSummary *kernel : kernels)
      address = std::max<uint64_t>(address, llvm::alignTo(kernel->ldsSize, alignment));
    for (FunctionSummary *kernel : kernels)
      kernel->ldsSize = std::min<uint64_t>(address + bytes, UINT32_MAX);
    return static_cast<unsigned>(address);
  };

  llvm::MapVector<LLVM::GlobalOp, Kernels> shared;
  Kernels dynamicSharers;
  uint64_t dynamicAlignment = 1;
  for (FunctionSummary &summary : summaries.values()) {
    for (LLVM::GlobalOp global : summary.ldsGlobals) {
      if (failed(checkUninitialized(global)))
        return failure();
      for (LLVM::LLVMFuncOp kernel : summary.kernels)
        (getSize(global) == 0 ? dynamicSharers : shared[global]).insert(&summaries[kernel]);
      if (getSize(global) == 0)
        dynamicAlignment = std::max(dynamicAlignment, getAlignment(global));
    }
  }

  DenseMap<Operation *, unsigned> addresses;
  for (LLVM::GlobalOp global : sortByAlignment(llvm::to_vector(shared.keys())))
    addresses[global] =
        reserve(shared[global].getArrayRef(), getSize(global), getAlignment(global));
  for (auto &[function, summary] : summaries) {
    if (!isKernel(cast<LLVM::LLVMFuncOp>(function)))
      continue;
    uint64_t ownAlignment = 1;
    for (LLVM::GlobalOp global : sortByAlignment(llvm::to_vector(summary.ldsGlobals))) {
      if (getSize(global) == 0)
        ownAlignment = std::max(ownAlignment, getAlignment(global));
      else if (auto *users = shared.find(global);
               users == shared.end() || !users->second.contains(&summary))
        summary.ldsAddresses[global] = reserve(&summary, getSize(global), getAlignment(global));
    }
    reserve(&summary, 0, ownAlignment);
  }
  unsigned dynamicStart = reserve(dynamicSharers.getArrayRef(), 0, dynamicAlignment);

  for (auto &[function, summary] : summaries) {
    if (!isKernel(cast<LLVM::LLVMFuncOp>(function))) {
      if (summary.kernels.empty())
        continue;
      summary.ldsSize = dynamicStart;
    }
    for (LLVM::GlobalOp global : summary.ldsGlobals)
      summary.ldsAddresses.try_emplace(global, getSize(global) == 0 ? summary.ldsSize
                                                                    : addresses.lookup(global));
  }
  return success();
}
