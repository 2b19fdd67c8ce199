// Selects GCN instructions.
//
// Needs:  the LLVM dialect, prepared and structurised.
// Leaves: stage `virtual`. Instructions may have more constants and SGPRs than they can encode.

#include "conversions/llvm_to_gcn/Passes.h"
#include "conversions/llvm_to_gcn/Selector.h"
#include "dialects/gcn/Target.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace lathe::gcn {
#define GEN_PASS_DEF_LLVMTOGCN
#include "conversions/llvm_to_gcn/Passes.h.inc"
} // namespace lathe::gcn

using namespace mlir;
using namespace lathe;

/// LDS variables have become numbers in each kernel.
static void eraseLdsGlobals(ModuleOp module) {
  llvm::DenseSet<StringAttr> referenced;
  for (auto global : llvm::make_early_inc_range(module.getOps<LLVM::GlobalOp>())) {
    // A list such as llvm.used is never printed, and need keep nothing alive any longer.
    if (global.getSection() == "llvm.metadata")
      global.erase();
    else
      global.walk(
          [&](LLVM::AddressOfOp op) { referenced.insert(op.getGlobalNameAttr().getAttr()); });
  }
  for (auto global : llvm::make_early_inc_range(module.getOps<LLVM::GlobalOp>()))
    if (global.getAddrSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS &&
        !referenced.contains(global.getSymNameAttr()))
      global.erase();
}

LogicalResult gcn::selectModule(ModuleOp module, FunctionSink sink) {
  if (module.getOps<LLVM::LLVMFuncOp>().empty()) {
    eraseLdsGlobals(module);
    return success();
  }
  const Target *target = Target::require(module);
  if (!target || failed(prepare::TypeLayout::verify(module)))
    return failure();
  prepare::TypeLayout layout(module);
  SymbolTable symbols(module);
  CallGraph graph(module, symbols);
  auto create = [&](LLVM::LLVMFuncOp source,
                    const mach::TargetInfo &) -> std::unique_ptr<Selector> {
    bool hasStack = !isKernel(source) || graph[source].needsStack();
    return std::make_unique<GcnSelector>(source, hasStack ? target->withStack() : *target, layout,
                                         symbols, graph);
  };
  if (failed(graph.layOutLds(layout)) || failed(Selector::selectModule(module, create, sink)))
    return failure();
  eraseLdsGlobals(module);
  return success();
}

namespace {
struct LlvmToGcnPass final : gcn::impl::LlvmToGcnBase<LlvmToGcnPass> {
  void runOnOperation() override {
    if (failed(gcn::selectModule(getOperation())))
      signalPassFailure();
  }
};
} // namespace
