#include "dialects/mach/InstRewriter.h"

using namespace mlir;
using namespace lathe::mach;

InstRewriter::InstRewriter(FunctionOpInterface func, const TargetInfo &target, RewriterBase &driver)
    : InstBuilder(func, target), driver(driver) {
  setListener(&pending);
}

LogicalResult InstRewriter::apply(Operation *op, RewriterBase &driver,
                                  function_ref<LogicalResult(InstRewriter &)> rewrite) {
  auto func = op->getParentOfType<FunctionOpInterface>();
  if (!func)
    return driver.notifyMatchFailure(op, "machine code must be in a function");
  const TargetInfo *target = TargetInfo::lookup(op);
  if (!target)
    return driver.notifyMatchFailure(op, "the module has no target");

  InstRewriter rewriter(func, *target, driver);
  rewriter.moveBefore(op);
  LogicalResult result = rewrite(rewriter);
  if (succeeded(result))
    rewriter.commit();
  else
    rewriter.discard();
  return result;
}

RewriterBase &InstRewriter::commit() {
  setListener(driver.getListener());
  if (Listener *listener = getListener())
    for (auto inserted : pending.all) {
      if (auto *op = dyn_cast<Operation *>(inserted))
        listener->notifyOperationInserted(op, /*previous=*/{});
      else
        listener->notifyBlockInserted(cast<Block *>(inserted), /*previous=*/nullptr, {});
    }
  pending.all.clear();
  return driver;
}

void InstRewriter::discard() {
  // They use and contain one another, in any order, so all are taken apart before any is erased.
  SmallVector<Operation *> ops;
  for (auto inserted : pending.all)
    if (auto *op = dyn_cast<Operation *>(inserted)) {
      op->dropAllReferences();
      op->remove();
      ops.push_back(op);
    }
  for (auto inserted : pending.all)
    if (auto *block = dyn_cast<Block *>(inserted))
      block->erase();
  for (Operation *op : ops)
    op->erase();
}

Value InstRewriter::imm(int64_t value) {
  return ImmOp::create(*this, getLoc(), getType<ImmType>(), value);
}

Value InstRewriter::physReg(RegType type) { return PhysRegOp::create(*this, getLoc(), type); }

Value InstRewriter::toReg(Value value, unsigned bank, unsigned units) {
  RegType type = getTarget().getType(bank, units);
  if (auto read = value.getDefiningOp<FromRegOp>(); read && read.getSource().getType() == type)
    return read.getSource();
  return ToRegOp::create(*this, getLoc(), type, value);
}

Value InstRewriter::fromReg(Value registers, Type type) {
  return FromRegOp::create(*this, getLoc(), type, registers);
}

LogicalResult InstRewriter::replaceOp(Operation *op, ValueRange values) {
  if (hasFailed())
    return notifyMatchFailure(op, "the chip cannot encode the replacement");
  // The driver may erase the op before which this inserts.
  if (getInsertionPoint() == op->getIterator())
    setInsertionPointAfter(op);
  commit().replaceOp(op, values);
  return success();
}

LogicalResult InstRewriter::replace(InstOp old, FormRef variant, ValueRange operands) {
  // InstBuilder changes or erases what it is given, so it gets a copy that nobody has heard of.
  Listener *listener = getListener();
  setListener(nullptr);
  setInsertionPoint(old);
  InstOp inst = InstBuilder::replace(cast<InstOp>(clone(*old)), variant, operands);
  setListener(listener);
  if (listener)
    listener->notifyOperationInserted(inst, /*previous=*/{});
  return replaceOp(old, inst->getResults());
}
