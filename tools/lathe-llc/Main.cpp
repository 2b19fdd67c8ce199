// Compiles LLVM IR or MLIR to assembly or an object, with llc's flags and as fast as it can.

#include "conversions/import/Import.h"
#include "dialects/mach/InstOp.h"
#include "passes/pipelines/Reports.h"
#include "passes/pipelines/Streaming.h"
#include "support/FatalErrors.h"
#include "support/SourceFile.h"
#include "tools/lathe-llc/Flags.h"
#include "tools/lathe-llc/InputDialects.h"

#include "mlir/IR/Remarks.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/Timing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace lathe;

/// Below this size, starting threads and locking cost more than they save.
constexpr size_t kBytesWorthThreads = 1 << 20;

/// Freeing the IR would take longer than some passes do.
[[noreturn]] static void finish(int status) {
  llvm::sys::Process::Exit(status, /*NoCleanup=*/true);
}

[[noreturn]] static void fail(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "lathe-llc") << message << '\n';
  finish(1);
}

namespace {

class Compilation {
public:
  Compilation(const Flags &flags, llvm::SourceMgr &sources, MLIRContext &context)
      : flags(flags), sources(sources), context(context) {}

  LogicalResult run(bool withLocations, SmallVectorImpl<char> &bytes);

  /// The reports, after a run.
  std::vector<OutputFile> files;

private:
  OwningOpRef<ModuleOp> read(bool withLocations);

  const Flags &flags;
  llvm::SourceMgr &sources;
  MLIRContext &context;
  OwningOpRef<ModuleOp> module;
};

/// Adds the function's name to a message on imported IR, and leaves out a line that is not known.
struct DiagnosticPrinter : SourceMgrDiagnosticHandler {
  DiagnosticPrinter(llvm::SourceMgr &sources, MLIRContext &context)
      : SourceMgrDiagnosticHandler(sources, &context) {
    setHandler([this](Diagnostic &diagnostic) { print(diagnostic); });
  }

  void print(Diagnostic &diagnostic);

  bool hasPrintedError = false;
};

} // namespace

OwningOpRef<ModuleOp> Compilation::read(bool withLocations) {
  llvm::MemoryBufferRef input = *sources.getMemoryBuffer(sources.getMainFileID());
  if (isMlir(input))
    return parseSourceFile<ModuleOp>(sources, &context);
  ImportOptions options;
  options.locations = withLocations;
  options.getTriple = [&](StringRef ofInput) { return flags.getTriple(ofInput); };
  return importLlvmIr(input, context, options);
}

LogicalResult Compilation::run(bool withLocations, SmallVectorImpl<char> &bytes) {
  DefaultTimingManager timings;
  timings.setEnabled(flags.timePasses);
  TimingScope total = timings.getRootScope();

  TimingScope reading = total.nest("Read");
  module = read(withLocations);
  if (!module)
    return failure();
  TargetOptions target = flags.target;
  auto ownTriple = (*module)->getAttrOfType<StringAttr>("llvm.target_triple");
  target.triple = flags.getTriple(ownTriple ? ownTriple.getValue() : "");
  if (failed(setTarget(*module, target)))
    return failure();
  reading.stop();

  report::Recorder recorder;
  PipelineOptions options = flags.pipeline;
  options.recorder = flags.reports.empty() ? nullptr : &recorder;
  Pipeline pipeline(*module, options);
  if (flags.printPasses) {
    bytes.clear();
    llvm::raw_svector_ostream(bytes) << llvm::join(pipeline.getNames(), "\n") << '\n';
    return success();
  }
  auto configure = [&](PassManager &manager) {
    manager.enableVerifier(flags.verifyEach);
    if (flags.timePasses)
      manager.enableTiming(total);
  };
  // Streaming frees the code, which a report shows and which would locate an undefined symbol.
  if (flags.startAfter.empty() && flags.stopAfter.empty() && pipeline.startsFromSource() &&
      flags.reports.empty() && !(withLocations && flags.outputKind == OutputKind::CodeObject)) {
    if (failed(streamAssembly(*module, pipeline, configure,
                              /*withSummaries=*/flags.outputKind == OutputKind::Assembly, bytes)))
      return failure();
    TimingScope assembling = total.nest("Assemble");
    return convertAssembly(*module, flags.outputKind, bytes);
  }

  PassManager manager(&context, ModuleOp::getOperationName(), PassManager::Nesting::Implicit);
  configure(manager);
  if (failed(pipeline.moveInto(manager, flags.startAfter, flags.stopAfter)) ||
      failed(manager.run(*module)))
    return failure();

  TimingScope emitting = total.nest("Emit");
  llvm::MemoryBufferRef input = *sources.getMemoryBuffer(sources.getMainFileID());
  if (options.recorder && failed(addReports(*module, recorder, flags.reports, input, files)))
    return failure();
  return emitOutput(*module, flags.outputKind, bytes);
}

void DiagnosticPrinter::print(Diagnostic &diagnostic) {
  bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
  hasPrintedError |= isError;
  StringRef function = getImportedFunctionName(diagnostic.getLocation());
  if (!function.empty())
    diagnostic << " (in function '" << function << "')";
  auto position = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
  if (!position || position.getLine() != 0)
    return emitDiagnostic(diagnostic);
  StringRef file = position.getFilename();
  if (diagnostic.getSeverity() == DiagnosticSeverity::Remark)
    llvm::WithColor::remark(os, file);
  else if (isError)
    llvm::WithColor::error(os, file);
  else
    llvm::WithColor::warning(os, file);
  os << diagnostic << '\n';
}

static LogicalResult enableRemarks(MLIRContext &context, const std::string &filter) {
  return remark::enableOptimizationRemarks(context, /*streamer=*/nullptr,
                                           std::make_unique<remark::RemarkEmittingPolicyAll>(),
                                           {filter, "", "", "", ""}, /*printAsEmitRemarks=*/true);
}

int main(int argc, char **argv) {
  llvm::InitLLVM crashReports(argc, argv);
  Flags flags = parseFlags(argc, argv);
  exitOnFatalErrors("lathe-llc", flags.input);

  auto input = readSourceFile(flags.input);
  if (!input)
    fail(toString(input.takeError()));
  bool isLarge = (*input)->getBufferSize() >= kBytesWorthThreads;
  bool isImported = flags.pipeline.isImported = !isMlir(**input);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*input), llvm::SMLoc());

  DialectRegistry registry;
  registerMachineDialects(registry);
  registerInputDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  llvm::DefaultThreadPool threads(llvm::hardware_concurrency(flags.threads));
  if (flags.threads == 0 ? isLarge && threads.getMaxConcurrency() > 1 : flags.threads > 1)
    context.setThreadPool(threads);
  context.printOpOnDiagnostic(false);
  if (isImported && !context.isMultithreadingEnabled())
    mach::registerInstructionsOnDemand(context);
  if (!flags.remarksFilter.empty() && failed(enableRemarks(context, flags.remarksFilter)))
    fail("cannot enable remarks");
  Compilation compilation(flags, sources, context);
  SmallString<0> bytes;

  // Locating imported IR is slow, so it is left to a second run, made only if there is a message.
  bool isDone = false;
  if (isImported && flags.reports.empty() && flags.remarksFilter.empty()) {
    bool hasMessage = false;
    ScopedDiagnosticHandler silencer(&context, [&](Diagnostic &) { hasMessage = true; });
    isDone = succeeded(compilation.run(/*withLocations=*/false, bytes)) && !hasMessage;
  }
  if (!isDone) {
    DiagnosticPrinter printer(sources, context);
    if (failed(compilation.run(/*withLocations=*/true, bytes)) || printer.hasPrintedError)
      finish(1);
  }
  compilation.files.push_back({flags.output, std::move(bytes)});
  if (llvm::Error error = writeFiles(compilation.files))
    fail(toString(std::move(error)));
  finish(0);
}
