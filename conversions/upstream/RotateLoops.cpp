// Turns `for (i = a; i < b; i += s)` into `if (a < b) do ... while ((i += s) < b)`.
//
// Needs:  structured control flow.
// Leaves: an `scf.while` in place of an `scf.for`.

#include "conversions/upstream/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using arith::CmpIPredicate;

namespace lathe::upstream {

#define GEN_PASS_DEF_ROTATELOOPS
#include "conversions/upstream/Passes.h.inc"

namespace {

/// Such a loop can count down to zero.
bool meetsItsBound(scf::ForOp loop) {
  std::optional<int64_t> first = getConstantIntValue(loop.getLowerBound()),
                         end = getConstantIntValue(loop.getUpperBound()),
                         step = getConstantIntValue(loop.getStep());
  return step == 1 || (first && end && step && *first >= 0 && *end >= 0 && *step > 0 &&
                       (*end - *first) % *step == 0);
}

void rotate(scf::ForOp loop) {
  ImplicitLocOpBuilder b(loop.getLoc(), loop);
  CmpIPredicate less = loop.getUnsignedCmp() ? CmpIPredicate::ult : CmpIPredicate::slt;
  Value runs = arith::CmpIOp::create(b, less, loop.getLowerBound(), loop.getUpperBound());
  auto guard = scf::IfOp::create(b, loop.getResultTypes(), runs, /*addThenBlock=*/true,
                                 /*addElseBlock=*/true);
  b.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(b, loop.getInitArgs());

  b.setInsertionPointToStart(guard.thenBlock());
  SmallVector<Value> initial = {loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  auto rotated =
      scf::WhileOp::create(b, ValueRange(initial).getTypes(), initial, /*beforeBuilder=*/nullptr,
                           [](OpBuilder &inner, Location loc, ValueRange all) {
                             scf::YieldOp::create(inner, loc, all);
                           });
  scf::YieldOp::create(b, rotated.getResults().drop_front());

  Operation *yield = loop.getBody()->getTerminator();
  b.setInsertionPoint(yield);
  SmallVector<Value> next = {arith::AddIOp::create(
      b, loop.getInductionVar(), loop.getStep(),
      loop.getUnsignedCmp() ? arith::IntegerOverflowFlags::nuw : arith::IntegerOverflowFlags::nsw)};
  llvm::append_range(next, yield->getOperands());
  Value continues = arith::CmpIOp::create(b, meetsItsBound(loop) ? CmpIPredicate::ne : less,
                                          next.front(), loop.getUpperBound());
  scf::ConditionOp::create(b, continues, next);
  yield->erase();
  rotated.getBefore().takeBody(loop.getRegion());
  loop->replaceAllUsesWith(guard);
  loop.erase();
}

struct RotateLoopsPass : UpstreamPass<impl::RotateLoopsBase<RotateLoopsPass>> {
  void runOnOperation() final { getOperation().walk(rotate); }
};

} // namespace
} // namespace lathe::upstream
