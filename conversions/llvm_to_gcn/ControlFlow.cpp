// Selects uniform branches, and the regions that gcn-structurize makes of divergent ones.

#include "conversions/llvm_to_gcn/Selector.h"
#include "dialects/gcn/Regions.h"
#include "dialects/simt/Simt.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static LogicalResult selectBranch(gcn::GcnSelector &selector, LLVM::CondBrOp op) {
  if (!selector.isUniform(op.getCondition()))
    return gcn::GcnSelector::refuse(op) << "its lanes may disagree; run gcn-structurize first";
  Block *taken = selector.getEdge(op, 0);
  Block *otherwise = selector.getEdge(op, 1);
  selector.builder.branch(Opcode::s_cbranch_scc1, selector.getScc(op.getCondition()), taken,
                          otherwise);
  return success();
}

/// For registers that `op` chooses between, lane by lane.
static LogicalResult checkDivergent(GcnSelector &selector, Operation *op, mach::RegType type) {
  if (selector.target.getBank(type) == Bank::vgpr || selector.target.getBank(type) == Bank::agpr)
    return success();
  return emitError(op->getLoc())
         << "a value in " << type << " leaves a branch or loop on which lanes may disagree, "
         << "so it may differ between them: use mach.from_reg before it leaves";
}

/// The structuriser makes these of branches that only pass registers on.
static LogicalResult selectBetweenRegisters(GcnSelector &selector, LLVM::SelectOp op) {
  mach::RegType type = prepare::getCarried(op.getType());
  unsigned bank = selector.target.getBank(type);
  Value condition = op.getCondition();
  if (!selector.isUniform(condition) && failed(checkDivergent(selector, op, type)))
    return failure();
  Emitter &emit = selector.emit;
  auto getUnit = [&](Value source, unsigned index) {
    Value unit = selector.builder.extract(selector.get(source), index, 1);
    return bank == Bank::agpr ? emit(Opcode::v_accvgpr_read_b32, unit) : unit;
  };
  SmallVector<Value> units;
  for (unsigned index : llvm::seq(type.getUnits())) {
    Value a = getUnit(op.getTrueValue(), index), b = getUnit(op.getFalseValue(), index);
    Value chosen = bank == Bank::sgpr
                       ? emit(Opcode::s_cselect_b32, {a, b, selector.getScc(condition)})
                       : emit.toVgprs(emit.select(selector.getMask(condition), a, b));
    units.push_back(bank == Bank::agpr ? emit(Opcode::v_accvgpr_write_b32, chosen) : chosen);
  }
  return selector.define(op, selector.repin(selector.builder.pack(units), type));
}

static FailureOr<SmallVector<Type>> getResultTypes(gcn::GcnSelector &selector, Operation *op) {
  SmallVector<Type> types;
  for (Type type : op->getResultTypes()) {
    mach::RegType carried = prepare::getCarried(type);
    if (carried && failed(checkDivergent(selector, op, carried)))
      return failure();
    if (!types.emplace_back(carried ? carried : selector.getVgprType(type)))
      return failure();
  }
  return types;
}

static void mapResults(gcn::GcnSelector &selector, Operation *source, Operation *selected) {
  for (auto [result, vgprs] : llvm::zip(source->getResults(), selected->getResults()))
    selector.mapFromVgprs(result, vgprs);
}

/// Brings what `yield` passes into VGPRs, at the insertion point.
static SmallVector<Value> getYielded(gcn::GcnSelector &selector, Operation &yield) {
  return llvm::map_to_vector(yield.getOperands(), [&](Value value) {
    if (prepare::getCarried(value.getType()))
      return selector.get(value);
    // A boolean leaves as zero or not, so one that came from such a test needs no conversion.
    if (value.getType().isInteger(1))
      if (mach::InstOp test = mach::matchInst(selector.get(value), Opcode::v_cmp_ne_u32);
          test && mach::matchImm(test->getOperand(0)) == 0)
        return selector.emit.toVgprs(test->getOperand(1));
    return prepare::isUndefined(value)
               ? selector.builder.undef(selector.getVgprType(value.getType()))
               : selector.getInVgprs(value);
  });
}

static void appendYield(Block *block, Location loc, ValueRange values) {
  auto builder = OpBuilder::atBlockEnd(block);
  mach::YieldOp::create(builder, loc, values);
}

static LogicalResult selectIf(gcn::GcnSelector &selector, simt::IfOp op) {
  FailureOr<SmallVector<Type>> types = getResultTypes(selector, op);
  if (failed(types))
    return failure();
  // An else region that only yields needs no code if its values are in VGPRs beforehand.
  Region &otherwise = op.getElseRegion();
  bool onlyYields = !otherwise.empty() && isa<simt::YieldOp>(otherwise.front().front());
  SmallVector<Value> defaults;
  if (onlyYields)
    defaults = getYielded(selector, otherwise.front().front());

  Value mask = selector.getMask(op.getCondition());
  auto selected = IfOp::create(selector.builder, op.getLoc(), *types, mask, /*saved=*/Value());
  if (failed(selector.selectRegion(op.getThenRegion(), selected.getThenRegion())))
    return failure();
  if (onlyYields)
    appendYield(&selected.getElseRegion().emplaceBlock(), op.getLoc(), defaults);
  else if (!otherwise.empty() && failed(selector.selectRegion(otherwise, selected.getElseRegion())))
    return failure();
  mapResults(selector, op, selected);
  return success();
}

static LogicalResult selectLoop(gcn::GcnSelector &selector, simt::LoopOp op) {
  FailureOr<SmallVector<Type>> types = getResultTypes(selector, op);
  if (failed(types))
    return failure();
  auto selected = LoopOp::create(selector.builder, op.getLoc(), *types);
  if (failed(selector.selectRegion(op.getBody(), selected.getBody())))
    return failure();
  mapResults(selector, op, selected);
  return success();
}

/// Selects the loop's yield as well. Its values must reach their VGPRs in every iteration: after
/// the last one, an SGPR no longer holds what the lanes that left earlier saw.
static void selectRepeat(gcn::GcnSelector &selector, simt::RepeatOp op) {
  Block *done = selector.getEdge(op, 1);
  appendYield(done, op.getLoc(), getYielded(selector, op.getDone()->front()));
  Block *head = selector.getEdge(op, 0);
  RepeatOp::create(selector.builder, op.getLoc(), selector.getMask(op.getAgain()),
                   /*restore=*/Value(), ValueRange(), head, done);
}

LogicalResult gcn::selectControlFlow(GcnSelector &selector, Operation *op) {
  if (auto branch = dyn_cast<LLVM::CondBrOp>(op))
    return selectBranch(selector, branch);
  if (auto choice = dyn_cast<LLVM::SelectOp>(op))
    return selectBetweenRegisters(selector, choice);
  if (auto choice = dyn_cast<simt::IfOp>(op))
    return selectIf(selector, choice);
  if (auto loop = dyn_cast<simt::LoopOp>(op))
    return selectLoop(selector, loop);
  if (auto repeat = dyn_cast<simt::RepeatOp>(op))
    selectRepeat(selector, repeat);
  else if (isa<simt::IfOp>(op->getParentOp()))
    mach::YieldOp::create(selector.builder, op->getLoc(), getYielded(selector, *op));
  return success();
}
