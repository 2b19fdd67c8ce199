// Prints what unwinders and loaders need to know of frames: call frame information, ARMv7's
// exception tables, and the marks of branch protection.

#ifndef LATHE_CONVERSIONS_EMIT_ARMUNWIND_H
#define LATHE_CONVERSIONS_EMIT_ARMUNWIND_H

#include "dialects/arm/Frame.h"
#include "dialects/arm/TargetInfo.h"
#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace lathe::arm {

/// Follows the UnwindNotes of the instructions as they are printed.
class UnwindPrinter {
public:
  UnwindPrinter(const TargetInfo &target, llvm::raw_ostream &out) : target(target), out(out) {}

  void startModule(mlir::ModuleOp module);
  /// At the function's first address.
  void startFunction(mach::FuncOp func);
  /// After each op of the function.
  void pass(mlir::Operation *op);
  void endFunction();
  /// Changes the section.
  void endModule(mlir::ModuleOp module);

private:
  struct State {
    /// The CFA is this register plus `offset`.
    int64_t base = 0, offset = 0;
    /// By register, the offset of its copy from the CFA.
    std::map<int64_t, int64_t> saved;
    bool isSigned = false;
  };

  void moveTo(const State &next);
  void printExceptionTable();
  void markVectorConvention(llvm::StringRef symbol);

  const TargetInfo &target;
  llvm::raw_ostream &out;
  FrameInfo info;
  bool printsCfi = false;
  /// At the last op, at the function's entry, and at the end of the prologue.
  State state, entry, body;
  /// The blocks that the prologue leads to.
  llvm::SetVector<mlir::Block *> framed;
};

} // namespace lathe::arm

#endif
