#ifndef LATHE_PASSES_PIPELINES_BACKENDS_H
#define LATHE_PASSES_PIPELINES_BACKENDS_H

#include "conversions/select/FunctionSink.h"
#include "mlir/IR/BuiltinOps.h"
#include "passes/pipelines/Output.h"
#include "llvm/TargetParser/Triple.h"

namespace lathe {

class AsmPrinter;
class Pipeline;

/// All that the drivers know of one architecture.
struct BackEnd {
  /// The dialect that implements the target.
  llvm::StringLiteral dialect;
  bool (*accepts)(const llvm::Triple &triple);
  /// Whether a feature that the input's functions list becomes one of the module's target.
  bool (*inheritsFeature)(llvm::StringRef name);
  /// Whether a function that names one CPU is wrong for every other. If not, each function may
  /// have a target of its own.
  bool bindsToCpu;
  void (*addPasses)(Pipeline &pipeline);
  /// Does the work of the pass that ends the LLVM dialect.
  mlir::LogicalResult (*select)(mlir::ModuleOp module, FunctionSink sink);
  std::unique_ptr<AsmPrinter> (*createPrinter)(mlir::ModuleOp module, llvm::raw_ostream &out);
};

/// Adds the dialects that the back ends use, which are the LLVM dialect and Lathe's own.
void registerMachineDialects(mlir::DialectRegistry &registry);

/// The first op in `op` that must be lowered before a back end can take it, or null.
mlir::Operation *findUpstreamOp(mlir::Operation *op);

/// Null if there is none for `triple`.
const BackEnd *findBackEnd(const llvm::Triple &triple);

/// The back end of a module that has been through setTarget.
const BackEnd &getBackEnd(mlir::ModuleOp module);

/// Replaces `bytes`, which hold the module's assembly, with that form of it.
mlir::LogicalResult convertAssembly(mlir::ModuleOp module, OutputKind kind,
                                    llvm::SmallVectorImpl<char> &bytes);

} // namespace lathe

#endif
