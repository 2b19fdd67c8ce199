#include "passes/pipelines/Pipeline.h"
#include "passes/pipelines/BackEnds.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;

static std::optional<mach::Stage> getEarliestStage(ModuleOp module) {
  std::optional<mach::Stage> earliest;
  for (Operation &op : *module.getBody()) {
    if (auto func = dyn_cast<mach::FuncOp>(op))
      earliest = std::min(earliest.value_or(func.getStage()), func.getStage());
    else if (auto source = dyn_cast<LLVM::LLVMFuncOp>(op); source && !source.isExternal())
      return std::nullopt;
  }
  return earliest;
}

Pipeline::Pipeline(ModuleOp module, PipelineOptions options)
    : module(module), options(options), inputStage(getEarliestStage(module)) {
  // It has run already, but it can be named as a place to stop or start.
  passes.emplace_back();
  names.emplace_back("lathe-set-target");
  firstNeeded = passes.size();
  getBackEnd(module).addPasses(*this);
}

void Pipeline::add(std::unique_ptr<Pass> pass) {
  StringRef name = pass->getArgument();
  size_t earlier =
      llvm::count_if(names, [&](StringRef other) { return other.split(',').first == name; });
  names.push_back(earlier ? (name + "," + Twine(earlier)).str() : name.str());
  passes.push_back(std::move(pass));
}

void Pipeline::addOptimization(std::unique_ptr<Pass> pass) {
  if (options.optLevel > 0)
    add(std::move(pass));
}

void Pipeline::beginStage(mach::Stage stage) {
  if (stage == mach::Stage::Virtual)
    selection = passes.size() - 1;
  if (inputStage && stage <= *inputStage)
    firstNeeded = passes.size();
}

FailureOr<size_t> Pipeline::findPositionAfter(StringRef name) {
  name.consume_back(",0");
  auto found = llvm::find(names, name);
  if (found == names.end())
    return emitError(module.getLoc())
           << "the pipeline has no pass '" << name << "'; it has " << llvm::join(names, " ");
  return found - names.begin() + 1;
}

LogicalResult Pipeline::moveInto(OpPassManager &manager, StringRef startAfter,
                                 StringRef stopAfter) {
  FailureOr<size_t> begin = startAfter.empty() ? firstNeeded : findPositionAfter(startAfter);
  FailureOr<size_t> end = stopAfter.empty() ? passes.size() : findPositionAfter(stopAfter);
  if (failed(begin) || failed(end))
    return failure();
  if (*end < *begin && !startAfter.empty())
    return emitError(module.getLoc()) << "'" << stopAfter << "' runs before '" << startAfter << "'";
  for (size_t position = *begin; position < *end; ++position)
    manager.addPass(std::move(passes[position]));
  return success();
}

void Pipeline::moveInto(OpPassManager &preparing, OpPassManager &lowering,
                        OpPassManager &finishing) {
  OpPassManager *group = &preparing;
  for (size_t position : llvm::seq(firstNeeded, passes.size())) {
    if (position == selection)
      group = &lowering;
    else if (names[position] == "lathe-measure-assembly")
      group = &finishing;
    else
      group->addPass(std::move(passes[position]));
  }
}
