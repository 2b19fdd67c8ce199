// Reads LLVM IR into the LLVM dialect: parse, upgrade, verify, then MLIR's importer.
//
// That importer drops what it has no place for, silently. Hints.cpp keeps the metadata that
// selection uses, and an input whose meaning would change is refused.

#include "conversions/import/Import.h"
#include "conversions/import/Globals.h"
#include "conversions/import/Hints.h"
#include "conversions/import/KernelNotes.h"
#include "conversions/import/Limits.h"
#include "conversions/import/Locations.h"
#include "conversions/import/Rewrites.h"
#include "support/ReaderGuard.h"
#include "support/Walk.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Threading.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace lathe;

namespace {

class Importer {
public:
  Importer(llvm::MemoryBufferRef input, MLIRContext &context, const ImportOptions &options)
      : input(input), context(context), options(options) {}

  OwningOpRef<ModuleOp> run();

private:
  LogicalResult parse();
  LogicalResult verifySource();
  LogicalResult report(const Refusal &refusal);
  llvm::Triple getTriple(StringRef ofInput) const {
    return llvm::Triple(options.getTriple ? options.getTriple(ofInput) : ofInput.str());
  }

  Location locate(unsigned line = 0, unsigned column = 0) const {
    return FileLineColLoc::get(&context, input.getBufferIdentifier(), line, column);
  }
  Location locate(std::optional<llvm::FileLocRange> range) const {
    return range ? locate(range->Start.Line + 1, range->Start.Col + 1) : locate();
  }

  llvm::MemoryBufferRef input;
  MLIRContext &context;
  const ImportOptions &options;
  llvm::LLVMContext sourceContext;
  llvm::AsmParserContext positions;
  std::unique_ptr<llvm::Module> source;
};

} // namespace

/// LLVM's own handler prints to standard error, and exits on an error.
static void forwardDiagnostic(const llvm::DiagnosticInfo *info, void *location) {
  // Debug information that is unusable is dropped.
  if (isa<llvm::DiagnosticInfoDebugMetadataVersion,
          llvm::DiagnosticInfoIgnoringInvalidDebugMetadata>(info))
    return;
  std::string message;
  llvm::raw_string_ostream stream(message);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  info->print(printer);
  emitWarning(*static_cast<Location *>(location), message);
}

LogicalResult Importer::parse() {
  auto chooseLayout = [&](StringRef triple, StringRef layout) -> std::optional<std::string> {
    if (!layout.empty() || !options.getTriple ||
        getTriple(triple).getArch() == llvm::Triple::UnknownArch)
      return std::nullopt;
    return getTriple(triple).computeDataLayout();
  };

  StringRef bytes = input.getBuffer();
  if (llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end())) {
    std::string problem;
    guardReader("cannot read bitcode: the file is damaged", [&] {
      llvm::ParserCallbacks callbacks(chooseLayout);
      if (auto error = llvm::parseBitcodeFile(input, sourceContext, callbacks).moveInto(source))
        problem = toString(std::move(error));
    });
    if (!source)
      return emitError(locate()) << "cannot read bitcode: " << problem;
    return success();
  }

  source = std::make_unique<llvm::Module>(input.getBufferIdentifier(), sourceContext);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(input), llvm::SMLoc());
  llvm::SMDiagnostic error;
  llvm::LLParser parser(bytes, sources, error, source.get(), /*Index=*/nullptr, sourceContext,
                        /*Slots=*/nullptr, options.locations ? &positions : nullptr);
  bool isParsed = false;
  // Upgrading debug information aborts on a module that is invalid.
  auto read = [&] { isParsed = !parser.Run(/*UpgradeDebugInfo=*/false, chooseLayout); };
  // LLVM's parser crashes on some malformed constraints of inline assembly.
  guardReader("cannot read LLVM IR: LLVM's parser crashed on it", read);
  if (isParsed)
    return success();
  return emitError(locate(std::max(error.getLineNo(), 0), error.getColumnNo() + 1),
                   error.getMessage());
}

LogicalResult Importer::verifySource() {
  if (std::optional<Refusal> refusal = findLongAliasChain(*source))
    return this->report(*refusal);
  std::string report;
  llvm::raw_string_ostream stream(report);
  bool brokenDebugInfo = false;
  if (!llvm::verifyModule(*source, &stream, &brokenDebugInfo)) {
    if (brokenDebugInfo || source->debug_compile_units().empty())
      llvm::StripDebugInfo(*source);
    else
      llvm::stripNonLineTableDebugInfo(*source);
    return success();
  }
  for (const llvm::Function &function : *source)
    if (!function.isDeclaration() && llvm::verifyFunction(function))
      return emitError(locate(positions.getFunctionLocation(&function)))
             << "invalid LLVM IR in function '" << function.getName()
             << "': " << StringRef(report).rtrim();
  return emitError(locate()) << "invalid LLVM IR: " << StringRef(report).rtrim();
}

/// In the source if there is debug information, and else in the input.
LogicalResult Importer::report(const Refusal &refusal) {
  const auto *instruction = dyn_cast<llvm::Instruction>(refusal.culprit);
  const auto *function =
      instruction ? instruction->getFunction() : dyn_cast<llvm::Function>(refusal.culprit);
  Location location = locate();
  if (instruction)
    location = locate(positions.getInstructionLocation(instruction));
  else if (function)
    location = locate(positions.getFunctionLocation(function));
  if (const llvm::DILocation *own = instruction ? instruction->getDebugLoc().get() : nullptr;
      own && own->getLine() != 0)
    location = FileLineColLoc::get(&context, own->getFilename(), own->getLine(), own->getColumn());
  else if (const llvm::DISubprogram *scope = function ? function->getSubprogram() : nullptr)
    location = FileLineColLoc::get(&context, scope->getFilename(), scope->getLine(), 1);
  return emitError(location) << "'" << (function ? function : refusal.culprit)->getName() << "' "
                             << refusal.cause
                             << (refusal.isLimit ? ", which is not supported" : "");
}

/// The dialect's ops have stricter rules than LLVM's, whose verifier has proved the rest, such as
/// dominance.
static LogicalResult verifyOps(ModuleOp module) {
  auto isValid = [](Operation *op) {
    return succeeded(op->getName().verifyInvariants(op)) &&
           (op->getNumRegions() == 0 || succeeded(op->getName().verifyRegionInvariants(op)));
  };
  auto verifySymbol = [&](Operation *symbol) {
    bool areValid = true;
    for (Region &region : symbol->getRegions())
      walkOps(region, [&](Operation *op) { areValid = areValid && isValid(op); });
    return success(areValid && isValid(symbol));
  };
  auto symbols = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  return success(succeeded(failableParallelForEach(module.getContext(), symbols, verifySymbol)) &&
                 isValid(module));
}

OwningOpRef<ModuleOp> Importer::run() {
  Location file = locate();
  sourceContext.setDiagnosticHandlerCallBack(forwardDiagnostic, &file);
  if (failed(parse()) || failed(verifySource()))
    return nullptr;

  if (std::optional<Refusal> refusal = findRefusal(*source); refusal && failed(report(*refusal)))
    return nullptr;
  prepareGlobals(*source, options.keepsNames);
  bool isLocated = options.locations || !source->debug_compile_units().empty();
  if (options.locations)
    addLineTable(*source, positions);
  if (std::optional<Refusal> refusal =
          rewriteForImport(*source, getTriple(source->getTargetTriple().str()));
      refusal && failed(report(*refusal)))
    return nullptr;

  DialectRegistry registry;
  registerImport(registry);
  context.appendDialectRegistry(registry);
  context.loadDialect<LLVM::LLVMDialect, DLTIDialect>();

  // The importer's own form of the layout loses the alignments of vectors.
  std::string layout = source->getDataLayoutStr();
  ScopedDiagnosticHandler dropLayoutWarnings(&context, [](Diagnostic &diagnostic) {
    return success(StringRef(diagnostic.str()).starts_with("unhandled data layout token"));
  });
  KernelNotes notes(*source, context);
  // The importer's own messages name this file.
  source->setSourceFileName(input.getBufferIdentifier());
  OwningOpRef<ModuleOp> module =
      translateLLVMIRToModule(std::move(source), &context, /*emitExpensiveWarnings=*/false,
                              /*dropDICompositeTypeElements=*/true, /*loadAllDialects=*/false,
                              /*preferUnregisteredIntrinsics=*/true);
  if (!module)
    return nullptr;
  (*module)->setLoc(file);
  if (!layout.empty())
    (*module)->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                       StringAttr::get(&context, layout));
  notes.attach(*module);
  if (isLocated)
    locateRemainingOps(*module);
  if (failed(verifyOps(*module)))
    return nullptr;
  return module;
}

OwningOpRef<ModuleOp> lathe::importLlvmIr(llvm::MemoryBufferRef input, MLIRContext &context,
                                          const ImportOptions &options) {
  return Importer(input, context, options).run();
}

void lathe::registerImport(DialectRegistry &registry) {
  registerLLVMDialectImport(registry);
  registerHintImport(registry);
}
