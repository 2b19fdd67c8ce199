// A function's side of the calling convention: its prologue, its calls and its returns.

#ifndef LATHE_PASSES_GCN_STACKFRAME_H
#define LATHE_PASSES_GCN_STACKFRAME_H

#include "passes/gcn/SpillCode.h"

namespace lathe::gcn {

class StackFrame {
public:
  explicit StackFrame(mach::InstBuilder &builder)
      : builder(builder), target(*Target::from(&builder.getTarget())) {}

  /// Must see each of the function's ops, before anything else is asked.
  void note(mlir::Operation *op);
  /// The SGPR that points to the frame. A kernel's frame is at 0.
  std::optional<unsigned> getBase() const;
  /// Spill code writes inactive lanes of these VGPRs, and uses the first `usedLanes`.
  void shareLanes(llvm::ArrayRef<unsigned> vgprs, unsigned usedLanes);
  /// Runs when all other code is in place, and adds what it saves to the frame's `size`.
  mlir::LogicalResult build(uint64_t &size);

private:
  /// Units, by bank.
  using Lists = std::array<llvm::SmallVector<unsigned>, Bank::agpr + 1>;

  mlir::LogicalResult planSaves();
  void startKernel(uint64_t size);
  void moveSaved(bool isStore, unsigned offset);
  void moveLaneVgprs(SpillCode &code, bool isStore, unsigned offset);
  unsigned moveVectors(SpillCode &code, bool isStore, const Lists &lists, unsigned offset);
  void lowerCall(mach::CallOp call);
  void lowerReturn(mach::ReturnOp exit);
  void addImplicitUses(mach::InstOp inst, mlir::ValueRange values);
  mlir::Value getSgpr(unsigned unit, unsigned units = 1) {
    return builder.physReg(Bank::sgpr, units, unit);
  }

  mach::InstBuilder &builder;
  const Target &target;
  llvm::SmallVector<mach::CallOp> calls;
  llvm::SmallVector<mach::ReturnOp> exits;
  bool hasFramePointer = false, writesInactiveLanes = false;
  llvm::SmallVector<unsigned> laneVgprs;
  /// The caller's SGPRs are kept from this lane on.
  unsigned firstLane = 0;
  /// The caller's registers that the function overwrites, and those of which it may overwrite the
  /// lanes that are inactive on entry.
  Lists saved, savedInactive;
};

} // namespace lathe::gcn

#endif
