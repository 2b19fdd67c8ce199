// The passes through which lathe-opt does what lathe-llc does.

#include "passes/pipelines/Compile.h"
#include "conversions/import/Import.h"
#include "conversions/link/DeviceLibraries.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Pipeline.h"
#include "passes/pipelines/Registration.h"
#include "passes/pipelines/Reports.h"
#include "passes/pipelines/Target.h"

namespace lathe {
#define GEN_PASS_DEF_COMPILEPASS
#define GEN_PASS_DEF_LINKPASS
#define GEN_PASS_DEF_SETTARGETPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;

static LogicalResult linkAndReplace(ModuleOp module, Libraries libraries,
                                    ArrayRef<std::string> files) {
  llvm::append_range(libraries.files, files);
  if (failed(linkLibraries(module, std::move(libraries))))
    return failure();
  gcn::replaceOcmlCalls(module);
  return success();
}

namespace {

/// For the passes that have the target's options.
template <typename PassBase>
struct TargetSettingPass : PassBase {
  using PassBase::PassBase;

  LogicalResult applyTargetOptions() {
    return setTarget(this->getOperation(),
                     {this->triple, this->cpu, this->features, this->floatAbi,
                      this->relocationModel, llvm::to_vector(this->maxRegisters), this->branchReach,
                      this->functionSections, this->dataSections});
  }
};

struct SetTargetPass : TargetSettingPass<lathe::impl::SetTargetPassBase<SetTargetPass>> {
  using TargetSettingPass::TargetSettingPass;

  // The target is not known until the pass runs, and then it is too late to load a dialect.
  void getDependentDialects(DialectRegistry &registry) const final {
    registerMachineDialects(registry);
  }

  void runOnOperation() final {
    if (failed(applyTargetOptions()))
      signalPassFailure();
  }
};

struct LinkPass : lathe::impl::LinkPassBase<LinkPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const final {
    registerMachineDialects(registry);
    registerImport(registry);
  }

  void runOnOperation() final {
    if (failed(setTarget(getOperation(), {})) || failed(linkAndReplace(getOperation(), {}, link)))
      signalPassFailure();
  }
};

struct CompilePass : TargetSettingPass<lathe::impl::CompilePassBase<CompilePass>> {
  using TargetSettingPass::TargetSettingPass;

  void getDependentDialects(DialectRegistry &registry) const final { registerDialects(registry); }

  void runOnOperation() final {
    if (failed(checkReports()) || failed(prepare()))
      return signalPassFailure();
    report::Recorder recorder;
    Pipeline pipeline(getOperation(), {optLevel, checkAllocation, /*isImported=*/false,
                                       reports.empty() ? nullptr : &recorder});
    OpPassManager manager(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    if (failed(pipeline.moveInto(manager)) || failed(runPipeline(manager, getOperation())) ||
        (!reports.empty() && failed(writeReports(recorder))))
      signalPassFailure();
  }

  LogicalResult checkReports() {
    for (const std::string &path : reports)
      if (!report::getFormat(path))
        return emitError(getOperation().getLoc())
               << "the report '" << path << "' must end in .html or .json";
    return success();
  }

  LogicalResult writeReports(report::Recorder &recorder) {
    std::vector<OutputFile> files;
    if (failed(addReports(getOperation(), recorder, *reports, {}, files)))
      return failure();
    if (llvm::Error error = HeldFiles::submit(files))
      return emitError(getOperation().getLoc(), toString(std::move(error)));
    return success();
  }

  LogicalResult prepare() {
    ModuleOp module = getOperation();
    if (failed(applyTargetOptions()))
      return failure();
    OpPassManager manager(ModuleOp::getOperationName());
    manager.addPass(createLowerUpstreamPass({optLevel, barePointers}));
    return failed(runPipeline(manager, module)) ? failure()
                                                : linkAndReplace(module, libraries, link);
  }

  StringRef getTriple() const { return triple; }

  Libraries libraries;
};

} // namespace

std::unique_ptr<Pass> lathe::createCompilePass(CompilePassOptions options, Libraries libraries) {
  auto pass = std::make_unique<CompilePass>(std::move(options));
  pass->libraries = std::move(libraries);
  return pass;
}

StringRef lathe::getTripleOption(const Pass &compile) {
  return cast<CompilePass>(compile).getTriple();
}
