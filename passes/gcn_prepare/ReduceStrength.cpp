// Tells the reduction of strength which addresses GCN's loads and stores take.
//
// Needs and leaves legal types.

#include "passes/prepare/ReduceStrength.h"
#include "passes/gcn_prepare/AddressSpaces.h"
#include "passes/gcn_prepare/Passes.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNREDUCESTRENGTH
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

/// Each pointer may take two VGPRs for the whole loop.
constexpr unsigned kMaxPointers = 4;
constexpr int64_t kReach = 4095;

class ReduceStrengthPass : public impl::GcnReduceStrengthBase<ReduceStrengthPass> {
  void runOnOperation() override {
    prepare::TypeLayout layout(getOperation());
    auto getForms = [](Operation *op) -> std::optional<prepare::AccessForms> {
      if (OpOperand *address = getAccessedPointer(op))
        return prepare::AccessForms{address, /*bytes=*/0, kReach};
      return std::nullopt;
    };
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      prepare::reduceStrength(function, {getForms, kMaxPointers, Space::GLOBAL_ADDRESS}, layout);
  }
};

} // namespace
} // namespace lathe::gcn
