// Liveness from stage `linear` on, where code names registers and no longer passes values.

#ifndef LATHE_PASSES_ANALYSIS_LIVEREGISTERS_H
#define LATHE_PASSES_ANALYSIS_LIVEREGISTERS_H

#include "dialects/mach/Mach.h"
#include "llvm/ADT/SetVector.h"

namespace lathe::mach {

/// The registers that are live between the blocks of a flat CFG. `Set` has a bit for each unit that
/// the user cares about.
template <typename Set>
class LiveRegisters {
public:
  /// The two functions give what an op reads, and what it is sure to overwrite.
  template <typename GetReads, typename GetWrites>
  LiveRegisters(mlir::Region &body, GetReads getReads, GetWrites getWrites) {
    llvm::DenseMap<mlir::Block *, Set> written;
    llvm::SetVector<mlir::Block *> pending;
    for (mlir::Block &block : llvm::drop_begin(body)) {
      Set reads{}, writes{};
      for (mlir::Operation &op : block)
        if (!isName(&op)) {
          reads |= getReads(op) & ~writes;
          writes |= getWrites(op);
        }
      liveIn[&block] = reads;
      written[&block] = writes;
      pending.insert(&block);
    }
    while (!pending.empty()) {
      mlir::Block *block = pending.pop_back_val();
      Set live = getLiveIn(block) | (getLiveOut(block) & ~written[block]);
      if (!block->isEntryBlock() && std::exchange(liveIn[block], live) != live)
        pending.insert_range(block->getPredecessors());
    }
  }

  /// Not for the entry block, to which nothing branches.
  Set getLiveIn(mlir::Block *block) const { return liveIn.lookup(block); }
  /// For a block that has been added since.
  void setLiveIn(mlir::Block *block, Set live) { liveIn[block] = live; }

  Set getLiveOut(mlir::Block *block) const {
    Set live{};
    for (mlir::Block *successor : block->getSuccessors())
      live |= getLiveIn(successor);
    return live;
  }

private:
  llvm::DenseMap<mlir::Block *, Set> liveIn;
};

} // namespace lathe::mach

#endif
