#ifndef LATHE_PASSES_PIPELINES_TARGET_H
#define LATHE_PASSES_PIPELINES_TARGET_H

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace lathe {

/// These mean what llc's flags mean. One that is empty is taken from the module.
struct TargetOptions {
  std::string triple;
  std::string cpu;
  std::string features;
  std::string floatAbi;
  std::string relocationModel;
  /// Each is `BANK=N`.
  llvm::SmallVector<std::string> maxRegisters;
  /// If not 0, the module's `mach.branch_reach`.
  unsigned branchReach = 0;
  bool functionSections = false;
  bool dataSections = false;
  std::string codeModel = {};
  /// `all`, `non-leaf` or `none`, for the functions that do not say.
  std::string framePointer = {};
};

/// Does the work of `lathe-set-target` on a verified module, and loads the target's dialects.
mlir::LogicalResult setTarget(mlir::ModuleOp module, const TargetOptions &options);

} // namespace lathe

#endif
