// The passes through which lathe-opt does what lathe-llc does.

#include "passes/pipelines/Passes.h"
#include "conversions/emit/Measure.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Pipeline.h"
#include "passes/pipelines/Registration.h"
#include "passes/pipelines/Target.h"

namespace lathe {
#define GEN_PASS_DEF_COMPILEPASS
#define GEN_PASS_DEF_MEASUREASSEMBLYPASS
#define GEN_PASS_DEF_SETTARGETPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;

namespace {

struct SetTargetPass : lathe::impl::SetTargetPassBase<SetTargetPass> {
  using Base::Base;

  // The target is not known until the pass runs, and then it is too late to load a dialect.
  void getDependentDialects(DialectRegistry &registry) const final { registerDialects(registry); }

  void runOnOperation() final {
    if (failed(setTarget(getOperation(), {triple, cpu, features, floatAbi, relocationModel,
                                          llvm::to_vector(maxRegisters), branchReach,
                                          functionSections, dataSections})))
      signalPassFailure();
  }
};

struct MeasureAssemblyPass : lathe::impl::MeasureAssemblyPassBase<MeasureAssemblyPass> {
  void runOnOperation() final {
    ModuleOp module = getOperation();
    const mach::TargetInfo *target = mach::TargetInfo::require(module);
    const BackEnd *backEnd =
        target ? findBackEnd(llvm::Triple(target->getAttr().getTriple())) : nullptr;
    if (target && !backEnd)
      emitError(module.getLoc()) << "there is no assembler for " << target->getAttr().getTriple();
    if (!backEnd || failed(measureInlineAsm(module, backEnd->createPrinter)))
      signalPassFailure();
  }
};

struct CompilePass : lathe::impl::CompilePassBase<CompilePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const final { registerDialects(registry); }

  void runOnOperation() final {
    ModuleOp module = getOperation();
    if (failed(setTarget(module, {triple, cpu, features, floatAbi, relocationModel,
                                  llvm::to_vector(maxRegisters), branchReach, functionSections,
                                  dataSections})))
      return signalPassFailure();
    Pipeline pipeline(module, {optLevel, checkAllocation});
    OpPassManager manager(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    if (failed(pipeline.moveInto(manager)) || failed(runPipeline(manager, module)))
      signalPassFailure();
  }
};

} // namespace
