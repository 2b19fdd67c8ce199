#ifndef LATHE_PASSES_PIPELINES_PIPELINE_H
#define LATHE_PASSES_PIPELINES_PIPELINE_H

#include "dialects/mach/Mach.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace lathe {

namespace report {
class Recorder;
} // namespace report

struct PipelineOptions {
  unsigned optLevel = 2;
  bool checkAllocation = false;
  /// The input was LLVM IR, so it has no machine ops in its functions.
  bool isImported = false;
  /// If not null, it watches the allocator.
  report::Recorder *recorder = nullptr;
};

/// The passes that compile one module, in order.
class Pipeline {
public:
  /// `module` has been through setTarget.
  Pipeline(mlir::ModuleOp module, PipelineOptions options);

  const PipelineOptions &getOptions() const { return options; }

  void add(std::unique_ptr<mlir::Pass> pass);
  /// Adds a pass that the code is right without, unless the optimisation level is 0.
  void addOptimization(std::unique_ptr<mlir::Pass> pass);
  /// Input that is already at `stage` starts with the next pass added.
  void beginStage(mach::Stage stage);

  /// The name of every pass. As in llc, later runs of one pass are `NAME,1`, `NAME,2` and so on.
  llvm::ArrayRef<std::string> getNames() const { return names; }

  /// Hands over the passes that the module still needs, or those after `startAfter`, up to and
  /// including `stopAfter`. `manager` must nest implicitly.
  mlir::LogicalResult moveInto(mlir::OpPassManager &manager, llvm::StringRef startAfter = "",
                               llvm::StringRef stopAfter = "");

  /// Whether the module has no machine code yet.
  bool startsFromSource() { return module.getOps<mach::FuncOp>().empty(); }
  /// Hands over all passes but selection and lathe-measure-assembly, which part the three groups.
  void moveInto(mlir::OpPassManager &preparing, mlir::OpPassManager &lowering,
                mlir::OpPassManager &finishing);

private:
  mlir::FailureOr<size_t> findPositionAfter(llvm::StringRef name);

  mlir::ModuleOp module;
  PipelineOptions options;
  /// The stage of the module's machine code, unless it holds code in the LLVM dialect.
  std::optional<mach::Stage> inputStage;
  size_t firstNeeded = 0, selection = 0;
  std::vector<std::unique_ptr<mlir::Pass>> passes;
  std::vector<std::string> names;
};

} // namespace lathe

#endif
