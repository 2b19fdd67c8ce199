#ifndef LATHE_PASSES_STRUCTURIZE_BLOCKTREE_H
#define LATHE_PASSES_STRUCTURIZE_BLOCKTREE_H

#include "mlir/IR/Region.h"
#include "llvm/ADT/DenseSet.h"

namespace lathe::structurize {

/// Says under which block each block is nested. This is the dominator tree,
/// except that what follows a loop hangs under its preheader, so that the
/// subtree of a header is exactly its loop.
class BlockTree {
public:
  /// `region` must be normalised. Values that are used after their loop are
  /// made to leave it as block arguments, so that afterwards every value is
  /// used only in the subtree of its block.
  explicit BlockTree(mlir::Region &region);

  /// Every block comes after the siblings that can reach it without looping.
  llvm::ArrayRef<mlir::Block *> getChildren(mlir::Block *block) const {
    auto found = children.find(block);
    if (found == children.end())
      return {};
    return found->second;
  }

  mlir::Block *getParent(mlir::Block *block) const { return parents.lookup(block); }

  bool isLoopHeader(mlir::Block *block) const { return headers.contains(block); }

private:
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Block *, 2>> children;
  llvm::DenseMap<mlir::Block *, mlir::Block *> parents;
  llvm::DenseSet<mlir::Block *> headers;
};

} // namespace lathe::structurize

#endif
