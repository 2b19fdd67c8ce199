// Selects the instructions of ARMv7 or AArch64. llvm_to_neon has the rules of the vector bank.
//
// Needs:  the LLVM dialect, prepared.
// Leaves: stage `virtual`.

#include "conversions/llvm_to_arm/Passes.h"
#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"

namespace lathe::arm {
#define GEN_PASS_DEF_LLVMTOA32
#define GEN_PASS_DEF_LLVMTOA64
#include "conversions/llvm_to_arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

LogicalResult arm::selectModule(ModuleOp module, FunctionSink sink) {
  const TargetInfo *target = TargetInfo::require(module);
  if (!target || failed(prepare::TypeLayout::verify(module)))
    return failure();
  prepare::TypeLayout layout(module);
  ModuleSymbols symbols(module, target->subtarget.positionIndependent);
  auto create = [&](LLVM::LLVMFuncOp func, const mach::TargetInfo &own) {
    return std::make_unique<ScalarSelector>(func, static_cast<const TargetInfo &>(own), layout,
                                            symbols);
  };
  return lathe::Selector::selectModule(module, create, sink);
}

static LogicalResult selectFor(ModuleOp module, Feature isa) {
  const TargetInfo *target = TargetInfo::require(module);
  if (target && !target->has(isa))
    return emitError(module.getLoc())
           << "this pass cannot select for " << target->getAttr().getTriple();
  return target ? selectModule(module) : failure();
}

namespace {
struct LlvmToA32Pass : arm::impl::LlvmToA32Base<LlvmToA32Pass> {
  void runOnOperation() override {
    if (failed(selectFor(getOperation(), Feature::a32)))
      signalPassFailure();
  }
};

struct LlvmToA64Pass : arm::impl::LlvmToA64Base<LlvmToA64Pass> {
  void runOnOperation() override {
    if (failed(selectFor(getOperation(), Feature::a64)))
      signalPassFailure();
  }
};
} // namespace
