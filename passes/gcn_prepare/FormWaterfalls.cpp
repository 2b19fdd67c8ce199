// Puts a loop around each op that needs in SGPRs an operand on which lanes may disagree: the target
// of an indirect call, or a buffer's descriptor or scalar offset.
//
// Needs and leaves: legal types, structurised.
//
//   simt.loop {
//     %first = readfirstlane %operand
//     simt.if %first == %operand { op %first }
//     simt.repeat %first != %operand
//   }

#include "dialects/simt/Simt.h"
#include "passes/gcn/Divergence.h"
#include "passes/gcn_prepare/BufferIntrinsics.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNFORMWATERFALLS
#include "passes/gcn_prepare/Passes.h.inc"

/// Gives `operand` its value in the first active lane, and returns whether that is each lane's own.
/// `others` is that condition for the operands so far, or null.
static Value takeFirstLane(ImplicitLocOpBuilder &builder, OpOperand &operand, Value others) {
  Value own = operand.get();
  Value first = prepare::createIntrinsic(builder, builder.getLoc(),
                                         llvm::Intrinsic::amdgcn_readfirstlane, own.getType(), own)
                    ->getResult(0);
  operand.set(first);
  auto require = [&](Value a, Value b) {
    Value isEqual = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, a, b);
    others = others ? LLVM::AndOp::create(builder, others, isEqual) : isEqual;
  };
  auto vector = dyn_cast<VectorType>(own.getType());
  if (!vector) {
    require(first, own);
    return others;
  }
  for (int64_t lane = 0; lane < vector.getNumElements(); ++lane) {
    Value index = LLVM::ConstantOp::create(builder, builder.getI32Type(), lane);
    Value element = LLVM::ExtractElementOp::create(builder, first, index);
    require(element, LLVM::ExtractElementOp::create(builder, own, index));
  }
  return others;
}

/// Runs `op` once for each value that `operands` have in the wave, with only the lanes that have
/// this value. Its results are divergent afterwards.
static void wrapInWaterfall(Operation *op, ArrayRef<OpOperand *> operands) {
  // Only legal types leave a region, so what takes a result apart goes with it.
  SmallVector<Operation *> moved = {op};
  SmallVector<Value> results;
  for (size_t next = 0; next < moved.size(); ++next)
    for (Value result : moved[next]->getResults()) {
      if (llvm::all_of(result.getUsers(),
                       llvm::IsaPred<UnrealizedConversionCastOp, LLVM::ExtractValueOp>) &&
          llvm::all_of(result.getUsers(), [](Operation *u) { return u->getNumOperands() == 1; }))
        llvm::append_range(moved, result.getUsers());
      else
        results.push_back(result);
    }
  auto types = llvm::to_vector(ValueRange(results).getTypes());

  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto loop = simt::LoopOp::create(builder, types);
  for (auto [result, outside] : llvm::zip(results, loop.getResults()))
    result.replaceAllUsesWith(outside);
  Block *entry = &loop.getBody().emplaceBlock();
  Block *head = &loop.getBody().emplaceBlock();
  Block *done = &loop.getBody().emplaceBlock();
  builder.setInsertionPointToEnd(entry);
  LLVM::BrOp::create(builder, head);

  builder.setInsertionPointToEnd(head);
  Value isServed;
  for (OpOperand *operand : operands)
    isServed = takeFirstLane(builder, *operand, isServed);
  auto choice = simt::IfOp::create(builder, types, isServed);
  Value always = LLVM::ConstantOp::create(builder, builder.getI1Type(), APInt(1, 1));
  simt::RepeatOp::create(builder, LLVM::XOrOp::create(builder, isServed, always), ValueRange(),
                         head, done);
  builder.setInsertionPointToEnd(done);
  simt::YieldOp::create(builder, choice.getResults());

  Block *served = builder.createBlock(&choice.getThenRegion());
  for (Operation *inner : moved)
    inner->moveBefore(served, served->end());
  simt::YieldOp::create(builder, results);
  if (results.empty())
    return;
  builder.setInsertionPoint(loop);
  auto unknown = llvm::map_to_vector(
      types, [&](Type type) -> Value { return LLVM::PoisonOp::create(builder, type); });
  builder.createBlock(&choice.getElseRegion());
  simt::YieldOp::create(builder, unknown);
}

static SmallVector<OpOperand *, 2> getScalarOperands(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op); call && !call.getCallee())
    return {&op->getOpOperand(0)};
  std::optional<BufferIntrinsic> access = BufferIntrinsic::match(op);
  if (!access)
    return {};
  if (!access->scalarOffset)
    return {access->descriptor};
  return {access->descriptor, access->scalarOffset};
}

namespace {
struct FormWaterfallsPass : impl::GcnFormWaterfallsBase<FormWaterfallsPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      std::optional<Uniformity> uniformity;
      SmallVector<std::pair<Operation *, SmallVector<OpOperand *, 2>>> found;
      walkOps(function.getBody(), [&](Operation *op) {
        SmallVector<OpOperand *, 2> operands = getScalarOperands(op);
        if (!operands.empty() && !uniformity)
          uniformity = computeUniformity(function);
        llvm::erase_if(operands, [&](OpOperand *use) { return uniformity->isUniform(use->get()); });
        if (!operands.empty())
          found.emplace_back(op, operands);
      });
      for (auto &[op, operands] : found)
        wrapInWaterfall(op, operands);
    }
  }
};
} // namespace

} // namespace lathe::gcn
