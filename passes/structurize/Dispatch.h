#ifndef LATHE_PASSES_STRUCTURIZE_DISPATCH_H
#define LATHE_PASSES_STRUCTURIZE_DISPATCH_H

#include "passes/structurize/Constants.h"
#include "passes/structurize/Uniformity.h"

namespace lathe::structurize {

/// A block that some lanes are heading for, with their block arguments.
struct Exit {
  mlir::Block *target;
  llvm::SmallVector<mlir::Value, 4> values;
};

/// A branch in the form of data: where each lane is to go next.
struct Dispatch {
  /// The number of each lane's target. Null if there is only one exit.
  mlir::Value selector;
  llvm::SmallVector<Exit, 2> exits;

  bool hasTarget(mlir::Block *target) const;

  /// Removes the lanes that go to `target` and returns their values.
  llvm::SmallVector<mlir::Value, 4> take(mlir::Block *target);
};

/// What each of several paths brings for one value; null where it is unused.
using Incoming = llvm::SmallVector<mlir::Value, 2>;

/// Builds selectors and tests them, with as few ops as it can.
class DispatchBuilder {
public:
  DispatchBuilder(Constants &constants, Uniformity &uniformity)
      : constants(constants), uniformity(uniformity) {}

  /// Returns the one value that stands for all that comes in, or null if the
  /// paths have to pass it. The flag marks selectors and booleans.
  using Resolver = llvm::function_ref<mlir::Value(llvm::ArrayRef<mlir::Value>, bool isFlag)>;
  /// Makes the paths pass their values: one list a path, each of `types`.
  /// Returns the values that arrive.
  using Joiner = llvm::function_ref<mlir::ValueRange(
      mlir::TypeRange types, llvm::ArrayRef<llvm::SmallVector<mlir::Value>> passed)>;

  /// The dispatch that holds where the `paths` meet.
  Dispatch merge(llvm::ArrayRef<Dispatch> paths, Resolver resolve, Joiner join);

  /// Erases `branch` and returns where it went.
  Dispatch dissolve(mlir::LLVM::CondBrOp branch);

  /// Whether a lane goes to `target`.
  mlir::Value test(mlir::OpBuilder &builder, mlir::Location loc, const Dispatch &dispatch,
                   mlir::Block *target);

  mlir::Value select(mlir::OpBuilder &builder, mlir::Location loc, mlir::Value condition,
                     mlir::Value onTrue, mlir::Value onFalse);

  /// Frees the number of a block that no dispatch names any longer. Small
  /// numbers are cheap operands.
  void release(mlir::Block *target);

  template <typename Op, typename... Args>
  Op create(mlir::OpBuilder &builder, mlir::Location loc, Args &&...args) {
    Op op = Op::create(builder, loc, std::forward<Args>(args)...);
    uniformity.update(op);
    return op;
  }

private:
  mlir::Value getNumber(mlir::Block *target);
  mlir::Value negate(mlir::OpBuilder &builder, mlir::Location loc, mlir::Value condition);
  mlir::Value compare(mlir::OpBuilder &builder, mlir::Location loc, mlir::Value selector,
                      mlir::Value number);

  Constants &constants;
  Uniformity &uniformity;
  llvm::DenseMap<mlir::Block *, unsigned> numbers;
  llvm::SmallVector<unsigned> freeNumbers;
};

/// The only value in `incoming` that is not null, or null if there are several.
mlir::Value getOnlyValue(llvm::ArrayRef<mlir::Value> incoming);

/// Whether `op` costs about one instruction and may run for any lane.
bool isCheap(mlir::Operation *op);

} // namespace lathe::structurize

#endif
