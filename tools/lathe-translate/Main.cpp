// Translates between other forms of machine code and Lathe's dialects, in the manner of
// mlir-translate.

#include "conversions/gcn_to_mir/ExportMir.h"
#include "conversions/mir_to_gcn/ImportMir.h"
#include "conversions/raise/ImportAsm.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Target.h"
#include "support/CommandLine.h"
#include "support/FatalErrors.h"
#include "support/Files.h"
#include "support/SourceFile.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace lathe;
namespace cl = llvm::cl;

static OwningOpRef<Operation *> importMir(llvm::MemoryBufferRef input, MLIRContext &context,
                                          const TargetOptions &flags) {
  gcn::MirOptions options = {flags.triple, flags.cpu, flags.features,
                             [&](ModuleOp module, StringRef triple) {
                               TargetOptions target = flags;
                               target.triple = triple;
                               return setTarget(module, target);
                             }};
  // LLVM's YAML parser takes a last `...` for a key unless a newline follows it.
  std::string text = (input.getBuffer() + (input.getBuffer().ends_with("\n") ? "" : "\n")).str();
  return gcn::importMir({text, input.getBufferIdentifier()}, context, options)
      .release()
      .getOperation();
}

static OwningOpRef<Operation *> importAssembly(llvm::MemoryBufferRef input, MLIRContext &context,
                                               const AsmTarget &flags) {
  // What is reported of the result should name the lines of the assembly.
  cl::Option *printsLocations = cl::getRegisteredOptions().lookup("mlir-print-debuginfo");
  if (printsLocations->getNumOccurrences() == 0)
    printsLocations->addOccurrence(0, "", "true");
  auto giveTarget = [](ModuleOp module, const AsmTarget &target) {
    return setTarget(module, {target.triple, target.cpu, target.features, "", "", {}});
  };
  return importAsm(input, context, flags, giveTarget).release().getOperation();
}

static LogicalResult translate(const Translation &translation, bool expectsDiagnostics,
                               std::unique_ptr<llvm::MemoryBuffer> input, raw_ostream &out) {
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(std::move(input), llvm::SMLoc());
  MLIRContext context;
  context.printOpOnDiagnostic(false);
  if (expectsDiagnostics) {
    SourceMgrDiagnosticVerifierHandler checker(*sources, &context);
    std::ignore = translation(sources, out, &context);
    return checker.verify();
  }
  SourceMgrDiagnosticHandler printer(*sources, &context);
  return translation(sources, out, &context);
}

static int finish(llvm::Error error) {
  if (!error)
    return 0;
  llvm::WithColor::error(llvm::errs(), "lathe-translate") << toString(std::move(error)) << '\n';
  return 1;
}

// mlirTranslateMain would delete an existing output file on failure.
int main(int argc, char **argv) {
  llvm::InitLLVM crashReports(argc, argv);
  describeTool();
  cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"), cl::init("-"));
  cl::opt<std::string> outputPath("o", cl::desc("The output file"), cl::value_desc("file"),
                                  cl::init("-"));
  cl::opt<bool> splitsInput("split-input-file", cl::desc("Translate each chunk on its own"));
  cl::opt<bool> expectsDiagnostics("verify-diagnostics",
                                   cl::desc("Check diagnostics against expected-* comments"));
  cl::opt<std::string> triple("mtriple", cl::desc("The target; by default the input's"));
  cl::opt<std::string> cpu("mcpu", cl::desc("The chip; by default that of the input's functions"));
  cl::opt<std::string> features("mattr", cl::desc("Features, as in +xnack,-sramecc"));
  TranslateToMLIRRegistration mir(
      "import-mir", "Import LLVM's machine IR for AMDGPU",
      [&](llvm::SourceMgr &sources, MLIRContext *context) {
        return importMir(*sources.getMemoryBuffer(sources.getMainFileID()), *context,
                         {triple, cpu, features, "", "", {}});
      },
      registerMachineDialects);
  TranslateToMLIRRegistration assembly(
      "import-asm", "Import GCN or Arm assembly",
      [&](llvm::SourceMgr &sources, MLIRContext *context) {
        return importAssembly(*sources.getMemoryBuffer(sources.getMainFileID()), *context,
                              {triple, cpu, features});
      },
      registerMachineDialects);
  TranslateFromMLIRRegistration toMir(
      "export-mir", "Export gcn code at stage 'final' as LLVM's machine IR",
      [](ModuleOp module, raw_ostream &out) { return gcn::exportMir(module, out); },
      registerMachineDialects);
  cl::opt<const Translation *, false, TranslationParser> translation("", cl::desc("Translation"),
                                                                     cl::Required);
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::ParseCommandLineOptions(argc, argv, "Lathe's translator\n");
  exitOnFatalErrors("lathe-translate", inputPath);

  auto input = readSourceFile(inputPath);
  if (!input)
    return finish(input.takeError());
  OutputFile output = {outputPath, {}};
  llvm::raw_svector_ostream stream(output.bytes);
  auto translateChunk = [&](std::unique_ptr<llvm::MemoryBuffer> chunk, raw_ostream &out) {
    return translate(*translation, expectsDiagnostics, std::move(chunk), out);
  };
  if (failed(splitAndProcessBuffer(std::move(*input), translateChunk, stream,
                                   splitsInput ? kDefaultSplitMarker : "")))
    return 1;
  return finish(writeFiles(output));
}
