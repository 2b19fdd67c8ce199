// Turns stack slots into values, which matters after inlining and for unoptimised input.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/Mem2Reg.h"
#include "mlir/Transforms/RegionUtils.h"
#include "mlir/Transforms/SROA.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/Passes.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_PROMOTEALLOCAS
#include "passes/prepare/Passes.h.inc"

namespace {

template <typename Interface>
SmallVector<Interface> findSlots(Region &body) {
  SmallVector<Interface> slots;
  for (auto slot : body.front().getOps<LLVM::AllocaOp>())
    slots.push_back(cast<Interface>(slot.getOperation()));
  return slots;
}

class PromoteAllocasPass : public impl::PromoteAllocasBase<PromoteAllocasPass> {
  void runOnOperation() override {
    // After `longjmp` a variable in memory has its last value, which unoptimised C counts on.
    llvm::DenseSet<StringAttr> returningTwice;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (findAttribute(function, "returns_twice"))
        returningTwice.insert(function.getSymNameAttr());
    auto returnsTwice = [&](LLVM::CallOp call) {
      return returningTwice.contains(findCalleeName(call));
    };

    std::optional<DataLayout> layout;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      Region &body = function.getBody();
      if (body.empty() || body.front().getOps<LLVM::AllocaOp>().empty())
        continue;
      if (!returningTwice.empty() && llvm::any_of(body.getOps<LLVM::CallOp>(), returnsTwice))
        continue;
      if (!layout)
        layout.emplace(getOperation());
      IRRewriter rewriter(&getContext());
      (void)eraseUnreachableBlocks(rewriter, body);
      rewriter.setInsertionPointToStart(&body.front());

      // Both fail only to say that they changed nothing.
      (void)tryToDestructureMemorySlots(findSlots<DestructurableAllocationOpInterface>(body),
                                        rewriter, *layout);
      DominanceInfo dominance(function);
      (void)tryToPromoteMemorySlots(findSlots<PromotableAllocationOpInterface>(body), rewriter,
                                    *layout, dominance);
    }
  }
};

} // namespace
} // namespace lathe::prepare
