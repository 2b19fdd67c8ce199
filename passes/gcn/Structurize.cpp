// Runs the structuriser with GCN's sources of divergence.
//
// Needs:  legal types.
// Leaves: `simt` regions in place of the branches on which lanes may disagree.

#include "passes/structurize/Structurize.h"

#include "dialects/simt/Simt.h"
#include "mlir/IR/Threading.h"
#include "passes/gcn/Divergence.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSTRUCTURIZE
#include "passes/gcn/Passes.h.inc"

namespace {
struct Structurize : impl::GcnStructurizeBase<Structurize> {
  void runOnOperation() override {
    auto functions = llvm::to_vector(getOperation().getOps<LLVM::LLVMFuncOp>());
    if (failed(failableParallelForEach(&getContext(), functions, [](LLVM::LLVMFuncOp function) {
          return function.isExternal() ? success()
                                       : structurizeFunction(function, getDivergenceSources());
        })))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
