// mlir-opt with Lathe's dialects and passes, which can also write assembly and objects.

#include "passes/pipelines/Files.h"
#include "passes/pipelines/Output.h"
#include "passes/pipelines/Registration.h"
#include "support/CommandLine.h"
#include "support/FatalErrors.h"
#include "support/SourceFile.h"
#include "tools/lathe-opt/Preconditions.h"
#include "tools/lathe-opt/UpstreamPasses.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using lathe::OutputKind;

static llvm::cl::OptionCategory category("Lathe options");
static llvm::cl::opt<OutputKind> outputKind(
    "emit", llvm::cl::desc("What to write"), llvm::cl::init(OutputKind::Mlir),
    llvm::cl::values(clEnumValN(OutputKind::Mlir, "mlir", "MLIR (the default)"),
                     clEnumValN(OutputKind::Assembly, "asm", "Assembly"),
                     clEnumValN(OutputKind::Object, "obj", "A relocatable ELF object"),
                     clEnumValN(OutputKind::CodeObject, "hsaco", "An AMDGPU code object")),
    llvm::cl::cat(category));

namespace {

/// A pass is the one way to see the module that MlirOptMain has compiled.
struct EmitPass : PassWrapper<EmitPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EmitPass)

  explicit EmitPass(raw_ostream &out) : out(out) {}

  void getDependentDialects(DialectRegistry &registry) const final {
    lathe::registerDialects(registry);
  }

  void runOnOperation() final {
    SmallString<0> bytes;
    if (failed(lathe::emitOutput(getOperation(), outputKind, bytes)))
      return signalPassFailure();
    out << bytes;
  }

  raw_ostream &out;
};

} // namespace

static LogicalResult report(llvm::Error error) {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), "lathe-opt") << toString(std::move(error)) << '\n';
  return failure();
}

/// Holds the output back until all has succeeded. mlir-opt would delete an existing file.
static LogicalResult run(StringRef inputPath, StringRef outputPath, DialectRegistry &registry,
                         const MlirOptMainConfig &flags) {
  auto input = lathe::readSourceFile(inputPath);
  if (!input)
    return report(input.takeError());

  lathe::HeldFiles held;
  SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  MlirOptMainConfig config = flags;
  config.setPassPipelineSetupFn([&](PassManager &manager) {
    if (failed(flags.setupPassPipeline(manager)))
      return failure();
    lathe::checkPreconditions(manager);
    if (outputKind != OutputKind::Mlir)
      manager.addPass(std::make_unique<EmitPass>(out));
    return success();
  });
  raw_ostream &mlirOut = outputKind == OutputKind::Mlir ? out : llvm::nulls();
  if (failed(MlirOptMain(mlirOut, std::move(*input), registry, config))) {
    // As from mlir-opt, the chunks of a split file that succeeded are shown.
    if (outputPath == "-" && outputKind == OutputKind::Mlir)
      llvm::outs() << bytes;
    return failure();
  }
  held.files.push_back({outputPath.str(), std::move(bytes)});
  // Some passes print.
  llvm::outs().flush();
  return report(lathe::writeFiles(held.files));
}

int main(int argc, char **argv) {
  lathe::describeTool(&category);
  DialectRegistry registry;
  lathe::registerUpstreamPasses();
  lathe::registerDialects(registry);
  lathe::registerPasses();
  auto [input, output] = registerAndParseCLIOptions(argc, argv, "Lathe's pass driver\n", registry);
  const MlirOptMainConfig flags = MlirOptMainConfig::createFromCLOptions();
  if (flags.shouldListPasses() || flags.shouldShowDialects())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));
  llvm::InitLLVM crashReports(argc, argv);
  lathe::exitOnFatalErrors("lathe-opt", input);
  return asMainReturnCode(run(input, output, registry, flags));
}
