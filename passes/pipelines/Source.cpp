#include "passes/pipelines/Source.h"
#include "conversions/import/Import.h"
#include "passes/pipelines/Compile.h"
#include "support/SourceFile.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace lathe;

static OwningOpRef<ModuleOp> read(llvm::MemoryBufferRef source, StringRef triple,
                                  MLIRContext &context) {
  llvm::Expected<StringRef> bytes = checkSource(source);
  if (!bytes) {
    emitError(FileLineColLoc::get(&context, source.getBufferIdentifier(), 0, 0),
              toString(bytes.takeError()));
    return nullptr;
  }
  // Both parsers need a null character at the end.
  llvm::SourceMgr sources;
  unsigned copy = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(*bytes, source.getBufferIdentifier()), {});
  if (isMlir(*sources.getMemoryBuffer(copy)))
    return parseSourceFile<ModuleOp>(sources, &context);
  ImportOptions options;
  options.locations = true;
  options.getTriple = [&](StringRef own) {
    return triple.empty() ? own.str() : llvm::Triple::normalize(triple);
  };
  return importLlvmIr(*sources.getMemoryBuffer(copy), context, options);
}

LogicalResult lathe::compileSource(llvm::MemoryBufferRef source, StringRef options, OutputKind kind,
                                   MLIRContext &context, SmallVectorImpl<char> &bytes) {
  std::unique_ptr<Pass> pass = createCompilePass();
  std::string problem = "a value is not valid";
  if (failed(pass->initializeOptions(options, [&](const Twine &message) {
        problem = StringRef(message.str()).rtrim();
        return failure();
      })))
    return emitError(UnknownLoc::get(&context)) << "bad options '" << options << "': " << problem;
  OwningOpRef<ModuleOp> module = read(source, getTripleOption(*pass), context);
  if (!module)
    return failure();
  auto manager = PassManager::on<ModuleOp>(&context);
  manager.enableVerifier(false);
  manager.addPass(std::move(pass));
  return failed(manager.run(*module)) ? failure() : emitOutput(*module, kind, bytes);
}
