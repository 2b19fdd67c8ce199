// Builds machine code inside a rewrite pattern.

#ifndef LATHE_DIALECTS_MACH_INSTREWRITER_H
#define LATHE_DIALECTS_MACH_INSTREWRITER_H

#include "dialects/mach/InstBuilder.h"

#include "mlir/IR/PatternMatch.h"

namespace lathe::mach {

/// An InstBuilder for one application of a pattern, under any of MLIR's drivers.
///
/// The driver hears of new ops when they are committed, and those that never are get erased. So a
/// pattern may fail after it has built something, as it must when the chip lacks an instruction.
///
/// `imm`, `physReg` and `replace` hide InstBuilder's, which assume that no driver is at work.
class InstRewriter : public InstBuilder {
public:
  InstRewriter(const InstRewriter &) = delete;
  InstRewriter &operator=(const InstRewriter &) = delete;

  /// Calls `rewrite` with a rewriter that inserts before `op`, and commits if it succeeds. Fails to
  /// match unless `op` is in a function of a module that has a target.
  static mlir::LogicalResult apply(mlir::Operation *op, mlir::RewriterBase &driver,
                                   llvm::function_ref<mlir::LogicalResult(InstRewriter &)> rewrite);

  /// These two make a new op each time, at the insertion point: the driver may be about to erase
  /// any that the function has. `mach-cleanup` merges them.
  mlir::Value imm(int64_t value);
  mlir::Value physReg(RegType type);
  mlir::Value physReg(unsigned bank, unsigned units, unsigned first) {
    return physReg(getTarget().getType(bank, units, static_cast<int>(first)));
  }

  /// An ordinary value in virtual registers. It looks through a `mach.from_reg` of such registers.
  mlir::Value toReg(mlir::Value value, unsigned bank, unsigned units);
  mlir::Value fromReg(mlir::Value registers, mlir::Type type);

  /// Commits, and has the driver replace `op`. After `hasFailed` it does neither, and fails.
  mlir::LogicalResult replaceOp(mlir::Operation *op, mlir::ValueRange values);
  /// The same, by an instruction that is made as InstBuilder::replace makes it.
  mlir::LogicalResult replace(InstOp old, FormRef variant, mlir::ValueRange operands);
  /// Returns the driver's rewriter, for other changes. From now on the pattern must not fail.
  mlir::RewriterBase &commit();

  mlir::LogicalResult notifyMatchFailure(mlir::Operation *op, const llvm::Twine &reason) {
    return driver.notifyMatchFailure(op, reason);
  }

private:
  /// What the driver has yet to hear of, in order.
  struct Insertions : Listener {
    void notifyOperationInserted(mlir::Operation *op, InsertPoint) override { all.push_back(op); }
    void notifyBlockInserted(mlir::Block *block, mlir::Region *, mlir::Region::iterator) override {
      all.push_back(block);
    }

    llvm::SmallVector<llvm::PointerUnion<mlir::Operation *, mlir::Block *>> all;
  };

  InstRewriter(mlir::FunctionOpInterface func, const TargetInfo &target,
               mlir::RewriterBase &driver);
  void discard();

  mlir::RewriterBase &driver;
  Insertions pending;
};

} // namespace lathe::mach

#endif
