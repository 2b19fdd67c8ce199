// Translates between other forms of machine code and Lathe's dialects, in the manner of
// mlir-translate.

#include "conversions/gcn_to_mir/ExportMir.h"
#include "conversions/mir_to_gcn/ImportMir.h"
#include "conversions/raise/ImportAsm.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Target.h"
#include "support/CommandLine.h"

#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace lathe;
namespace cl = llvm::cl;

/// LLVM's verifiers give up on malformed input with a fatal error.
[[noreturn]] static void failOnInput(void *input, const char *reason, bool) {
  llvm::WithColor::error(llvm::errs(), *static_cast<StringRef *>(input)) << reason << '\n';
  llvm::sys::RunInterruptHandlers();
  llvm::sys::Process::Exit(1, /*NoCleanup=*/true);
}

static OwningOpRef<Operation *> importMir(llvm::MemoryBufferRef input, MLIRContext &context,
                                          const TargetOptions &flags) {
  gcn::MirOptions options = {flags.triple, flags.cpu, flags.features,
                             [&](ModuleOp module, StringRef triple) {
                               TargetOptions target = flags;
                               target.triple = triple;
                               return setTarget(module, target);
                             }};
  StringRef name = input.getBufferIdentifier();
  llvm::ScopedFatalErrorHandler handler(failOnInput, &name);
  llvm::CrashRecoveryContext::Enable();
  context.printOpOnDiagnostic(false);
  return gcn::importMir(input, context, options).release().getOperation();
}

static OwningOpRef<Operation *> importAssembly(llvm::MemoryBufferRef input, MLIRContext &context,
                                               const AsmTarget &flags) {
  StringRef name = input.getBufferIdentifier();
  llvm::ScopedFatalErrorHandler handler(failOnInput, &name);
  context.printOpOnDiagnostic(false);
  // What is reported of the result should name the lines of the assembly.
  cl::Option *printsLocations = cl::getRegisteredOptions().lookup("mlir-print-debuginfo");
  if (printsLocations->getNumOccurrences() == 0)
    printsLocations->addOccurrence(0, "", "true");
  auto giveTarget = [](ModuleOp module, const AsmTarget &target) {
    return setTarget(module, {target.triple, target.cpu, target.features, "", "", {}});
  };
  return importAsm(input, context, flags, giveTarget).release().getOperation();
}

int main(int argc, char **argv) {
  describeTool();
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
      [](ModuleOp module, raw_ostream &out) {
        module.getContext()->printOpOnDiagnostic(false);
        return gcn::exportMir(module, out);
      },
      registerMachineDialects);
  return failed(mlirTranslateMain(argc, argv, "Lathe's translator")) ? 1 : 0;
}
