// Describes the values of a loop that change by the same amount in each iteration.

#ifndef LATHE_PASSES_PREPARE_INDUCTIONS_H
#define LATHE_PASSES_PREPARE_INDUCTIONS_H

#include "mlir/Analysis/CFGLoopInfo.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::prepare {

/// How an integer that is narrower than an address is widened. A wider one is truncated.
enum class Widening : uint8_t { None, Signed, Unsigned };

/// A value from outside the loop, at the width of an address.
struct Invariant {
  mlir::Value value;
  Widening widening = Widening::None;

  bool operator==(const Invariant &other) const {
    return value == other.value && widening == other.widening;
  }
};

/// `scale` times those of the factors that are not null.
struct Product {
  uint64_t scale = 0;
  Invariant first = {}, second = {};

  bool hasFactorsOf(const Product &other) const {
    return first == other.first && second == other.second;
  }
  bool operator==(const Product &other) const {
    return scale == other.scale && hasFactorsOf(other);
  }
};

/// `sum(terms) + offset + iteration * step`, which wraps as an address does.
struct Progression {
  llvm::SmallVector<Product, 2> terms;
  uint64_t offset = 0;
  Product step = {};
  /// The header's argument from which it is computed, unless it is invariant.
  mlir::BlockArgument root = nullptr;
};

/// A loop with one edge into it, and one edge back to its header.
class SimpleLoop {
public:
  /// It describes the pointers of one address space.
  static std::optional<SimpleLoop> get(mlir::CFGLoop &loop, TypeLayout &layout, unsigned space);

  bool contains(mlir::Operation *op) const { return loop->contains(op->getBlock()); }
  bool isInvariant(mlir::Value value) const { return !loop->contains(value.getParentBlock()); }
  mlir::Block *getHeader() const { return loop->getHeader(); }
  mlir::Block *getLatch() const { return backEdge->getOwner()->getBlock(); }
  /// What an argument of the header is on entry, and in the next iteration.
  mlir::OpOperand &getInitial(mlir::BlockArgument argument) const;
  mlir::OpOperand &getNext(mlir::BlockArgument argument) const;

  /// For a pointer.
  std::optional<Progression> describe(mlir::Value address);
  int64_t toSigned(uint64_t number) const { return llvm::SignExtend64(number, bits); }

  /// A builder for code that runs once, on the way into the loop.
  mlir::ImplicitLocOpBuilder getEntryBuilder(mlir::Location loc);
  mlir::Value build(mlir::ImplicitLocOpBuilder &builder, const Product &product) const;
  /// The address in the first iteration.
  mlir::Value buildStart(mlir::ImplicitLocOpBuilder &builder, const Progression &address) const;
  /// Adds an argument to the header. `advance` builds its next value, at the end of the latch.
  mlir::BlockArgument
  addVariable(mlir::Value initial,
              llvm::function_ref<mlir::Value(mlir::ImplicitLocOpBuilder &, mlir::Value)> advance);
  /// Erases an argument that only its own next value uses, and that value.
  void eraseVariable(mlir::BlockArgument argument);

private:
  using Result = std::optional<Progression>;
  SimpleLoop(mlir::CFGLoop &loop, TypeLayout &layout) : loop(&loop), layout(&layout) {}

  Result describe(mlir::Value value, Widening widening, unsigned depth);
  Result describeOp(mlir::Operation *op, Widening widening, unsigned depth);
  Result describeArgument(mlir::BlockArgument argument, Widening widening, unsigned depth);
  mlir::Value widen(mlir::ImplicitLocOpBuilder &builder, Invariant invariant) const;

  mlir::CFGLoop *loop;
  TypeLayout *layout;
  mlir::BlockOperand *entryEdge = nullptr, *backEdge = nullptr;
  /// Of an address.
  unsigned space = 0, bits = 0;
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, Result> known;
};

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_INDUCTIONS_H
