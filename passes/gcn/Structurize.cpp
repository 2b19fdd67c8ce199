#include "passes/structurize/Structurize.h"

#include "dialects/simt/Simt.h"
#include "passes/gcn/Divergence.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSTRUCTURIZE
#include "passes/gcn/Passes.h.inc"

namespace {
struct Structurize : impl::GcnStructurizeBase<Structurize> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (!function.isExternal() && failed(structurizeFunction(function, getDivergenceSources())))
        return signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
