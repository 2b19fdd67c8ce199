// Where blocks lie once they are printed, for the passes that make branches reach.

#ifndef LATHE_DIALECTS_MACH_CODESIZE_H
#define LATHE_DIALECTS_MACH_CODESIZE_H

#include "dialects/mach/InstOp.h"

namespace lathe::mach {

/// The attribute of a `mach.inline_asm` that holds the most bytes that its code can have.
constexpr llvm::StringLiteral kBytesAttrName = "mach.bytes";
/// The attribute of a module that shortens the reach of branches to so many bytes, for tests.
constexpr llvm::StringLiteral kBranchReachAttrName = "mach.branch_reach";

/// `reach`, or less if the module asks for that.
int64_t getBranchReach(FuncOp func, int64_t reach);

/// Reports an error unless every `mach.inline_asm` has its size.
mlir::LogicalResult requireMeasured(FuncOp func, llvm::StringRef pass);

/// Offsets in bytes from the start of a function without regions. No distance is underestimated.
class CodeLayout {
public:
  /// `mach.br`, `mach.call` and `mach.return` are one instruction of this size.
  static constexpr int64_t kJumpBytes = 4;
  using InstSize = llvm::function_ref<unsigned(InstOp)>;

  CodeLayout(FuncOp func, InstSize getInstSize);

  /// Without the jump that a terminator needs unless its last successor follows.
  static int64_t getSize(mlir::Operation *op, InstSize getInstSize);

  int64_t getSize() const { return size; }
  int64_t getStart(mlir::Block *block) const { return places.lookup(block).start; }
  /// From the instruction that goes to a successor of `block`, to that successor.
  int64_t getDistance(mlir::Block *block, unsigned successor) const;

private:
  struct Place {
    int64_t start, terminator, jump;
  };
  llvm::DenseMap<mlir::Block *, Place> places;
  int64_t size = 0;
};

} // namespace lathe::mach

#endif
