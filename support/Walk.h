// Walks over ops that are inline, and so take a fraction of the time of MLIR's.

#ifndef LATHE_SUPPORT_WALK_H
#define LATHE_SUPPORT_WALK_H

#include "mlir/IR/Operation.h"

namespace lathe {

/// The same as `*position`, for a forward walk. Later ops mostly lie further on in memory, and in
/// a large module they are in no cache.
inline mlir::Operation *getOp(mlir::Block::iterator position) {
  constexpr ptrdiff_t kLead = 1024, kLine = 64;
  for (ptrdiff_t line = 0; line < 4; ++line)
    __builtin_prefetch(reinterpret_cast<char *>(position.getNodePtr()) + kLead + (line * kLine));
  return static_cast<mlir::Operation *>(position.getNodePtr());
}

/// Goes through the ops of a region's own blocks.
class OpIterator
    : public llvm::iterator_facade_base<OpIterator, std::forward_iterator_tag, mlir::Operation> {
public:
  OpIterator(mlir::Region::iterator block, mlir::Region::iterator end) : block(block), end(end) {
    enterBlock();
  }
  mlir::Operation &operator*() const { return *getOp(op); }
  bool operator==(const OpIterator &other) const { return op == other.op; }
  using iterator_facade_base::operator++;
  OpIterator &operator++() {
    if (++op == block->end()) {
      ++block;
      enterBlock();
    }
    return *this;
  }

private:
  void enterBlock() {
    while (block != end && block->empty())
      ++block;
    op = block != end ? block->begin() : mlir::Block::iterator();
  }

  mlir::Region::iterator block, end;
  mlir::Block::iterator op;
};

inline llvm::iterator_range<OpIterator> getOps(mlir::Region &region) {
  return {{region.begin(), region.end()}, {region.end(), region.end()}};
}

/// Visits the blocks of a region and of those inside it, the inner ones first. `visit` may erase
/// what it gets.
template <typename Visit>
void walkBlocks(mlir::Region &region, Visit &&visit) {
  for (mlir::Block &block : llvm::make_early_inc_range(region)) {
    for (mlir::Block::iterator next = block.begin(); next != block.end(); ++next)
      for (mlir::Region &inner : getOp(next)->getRegions())
        walkBlocks(inner, visit);
    visit(&block);
  }
}

/// The same for each op of the class that `visit` takes.
template <typename Visit>
void walkOps(mlir::Region &region, Visit &&visit) {
  for (mlir::Block &block : region)
    for (mlir::Block::iterator next = block.begin(); next != block.end();) {
      mlir::Operation &op = *getOp(next++);
      for (mlir::Region &inner : op.getRegions())
        walkOps(inner, visit);
      using Wanted = typename llvm::function_traits<std::decay_t<Visit>>::template arg_t<0>;
      if constexpr (std::is_pointer_v<Wanted>)
        visit(&op);
      else if (auto wanted = mlir::dyn_cast<Wanted>(op))
        visit(wanted);
    }
}

/// The ops of one class in a region, and in those inside it.
template <typename Op>
llvm::SmallVector<Op> findOps(mlir::Region &region) {
  llvm::SmallVector<Op> ops;
  walkOps(region, [&](Op op) { ops.push_back(op); });
  return ops;
}

} // namespace lathe

#endif
