#include "passes/pipelines/Streaming.h"
#include "conversions/emit/Measure.h"
#include "passes/pipelines/BackEnds.h"

using namespace mlir;
using namespace lathe;

namespace {

/// Runs one list of passes on functions, from any number of threads.
class FunctionPasses {
public:
  FunctionPasses(MLIRContext *context, function_ref<void(PassManager &)> configure)
      : context(context), configure(configure) {}

  LogicalResult run(mach::FuncOp func);

  OpPassManager passes{mach::FuncOp::getOperationName()};

private:
  MLIRContext *context;
  function_ref<void(PassManager &)> configure;
  std::mutex mutex;
  SmallVector<std::unique_ptr<PassManager>> idle;
};

} // namespace

LogicalResult FunctionPasses::run(mach::FuncOp func) {
  std::unique_lock lock(mutex);
  if (idle.empty()) {
    idle.push_back(std::make_unique<PassManager>(context, passes.getOpAnchorName()));
    // With one thread, nothing needs another copy.
    OpPassManager &own = *idle.back();
    if (context->isMultithreadingEnabled())
      own = passes;
    else
      own = std::move(passes);
    configure(*idle.back());
  }
  std::unique_ptr<PassManager> manager = idle.pop_back_val();
  lock.unlock();
  LogicalResult result = manager->run(func);
  lock.lock();
  idle.push_back(std::move(manager));
  return result;
}

LogicalResult lathe::streamAssembly(ModuleOp module, Pipeline &pipeline,
                                    function_ref<void(PassManager &)> configure, bool withSummaries,
                                    SmallVectorImpl<char> &assembly) {
  MLIRContext *context = module.getContext();
  PassManager preparing(context, ModuleOp::getOperationName());
  FunctionPasses lowering(context, configure), finishing(context, configure);
  pipeline.moveInto(preparing, lowering.passes, finishing.passes);
  // No dialect can be loaded once threads run.
  DialectRegistry needed;
  lowering.passes.getDependentDialects(needed);
  finishing.passes.getDependentDialects(needed);
  context->appendDialectRegistry(needed);
  for (StringRef name : needed.getDialectNames())
    context->getOrLoadDialect(name);
  configure(preparing);
  if (failed(preparing.run(module)))
    return failure();

  assembly.clear();
  llvm::raw_svector_ostream out(assembly);
  const BackEnd &backEnd = getBackEnd(module);
  std::unique_ptr<lathe::AsmPrinter> printer = backEnd.createPrinter(module, out);
  if (withSummaries)
    printer->addSummaries();
  auto compile = [&](mach::FuncOp func, unsigned number) {
    if (failed(lowering.run(func)))
      return failure();
    if (lathe::AsmPrinter::hasInlineAsm(func))
      return success();
    return success(succeeded(finishing.run(func)) && succeeded(printer->printAhead(func, number)));
  };
  if (failed(backEnd.select(module, compile)) ||
      failed(measureInlineAsm(module, backEnd.createPrinter)))
    return failure();

  // Functions with inline assembly have waited for its size.
  for (mach::FuncOp func : module.getOps<mach::FuncOp>())
    if (lathe::AsmPrinter::hasInlineAsm(func) && failed(finishing.run(func)))
      return failure();
  return printer->print(module);
}
