// Selects the machine ops that a user has written among ordinary ones: mostly, by copying them.

#include "conversions/select/Selector.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;

bool Selector::isPartOfBranch(Operation *op) {
  if (!isa<mach::TakenOp, LLVM::ICmpOp>(op) || !op->hasOneUse())
    return false;
  Operation *user = *op->user_begin();
  auto test = dyn_cast<LLVM::ICmpOp>(op);
  if (!test)
    return user->getBlock() == op->getBlock() && isa<LLVM::ICmpOp>(user) && isPartOfBranch(user);
  auto taken = test.getLhs().getDefiningOp<mach::TakenOp>();
  auto branch = dyn_cast<LLVM::CondBrOp>(user);
  if (!taken || !branch || branch.getCondition() != test || !taken->hasOneUse() ||
      taken->getBlock() != op->getBlock() || branch->getBlock() != op->getBlock())
    return false;
  std::optional<APInt> other = prepare::matchInteger(test.getRhs());
  return test.getPredicate() == LLVM::ICmpPredicate::ne && other && other->isZero();
}

Value Selector::repin(Value value, mach::RegType type) {
  if (value.getType() == type)
    return value;
  return mach::ParallelCopyOp::create(builder, builder.getLoc(), type, value).getResult(0);
}

LogicalResult Selector::buildBranch(mach::TakenOp op, Block *taken, Block *otherwise) {
  OperationState state(op.getLoc(), op.getInstruction());
  if (!state.name.isRegistered())
    return refuse(op) << "there is no instruction '" << op.getInstruction() << "'";
  for (Value source : op.getSources())
    state.addOperands(get(source));
  state.addSuccessors({taken, otherwise});
  auto branch = dyn_cast<mach::InstOp>(builder.create(state));
  if (!branch || !branch.has(mach::Flag::IsBranch))
    return refuse(op) << "'" << op.getInstruction() << "' is no branch instruction";
  if (failed(branch->setPropertiesFromAttribute(op.getFields(), [&] { return refuse(op); })))
    return failure();
  return mach::verifyInstruction(branch, &target, mach::Stage::Virtual);
}

/// The branch has become part of another, and its outcome is needed as a number.
LogicalResult Selector::selectTaken(mach::TakenOp op) {
  SmallVector<Type, 1> types;
  if (failed(getPartTypes(op.getType(), op, types)))
    return failure();
  Block *head = builder.getBlock();
  Block *join =
      builder.createBlock(head->getParent(), std::next(head->getIterator()), types, op.getLoc());
  auto buildArm = [&](int64_t outcome) {
    Block *arm = builder.createBlock(join);
    Value number = materialize(builder.imm(outcome), cast<mach::RegType>(types.front()));
    mach::BranchOp::create(builder, op.getLoc(), number, join);
    return arm;
  };
  Block *taken = buildArm(1), *otherwise = buildArm(0);
  builder.setInsertionPointToEnd(head);
  if (failed(buildBranch(op, taken, otherwise)))
    return failure();
  builder.setInsertionPointToEnd(join);
  return define(op, join->getArguments());
}

LogicalResult Selector::selectMachineOp(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>())
    return refuse(op) << "run prepare-embed-machine-ops first";
  if (auto taken = dyn_cast<mach::TakenOp>(op))
    return selectTaken(taken);
  if (auto constant = dyn_cast<mach::ImmOp>(op))
    return define(op, builder.imm(constant.getValue()));
  if (auto name = dyn_cast<mach::PhysRegOp>(op))
    return define(op, builder.physReg(name.getType()));
  if (isa<mach::ToRegOp, mach::FromRegOp>(op)) {
    bool isEntry = isa<mach::ToRegOp>(op);
    Value source = op->getOperand(0), result = op->getResult(0);
    mach::RegType type = mach::getRegType(isEntry ? result : source);
    mach::RegType carried = prepare::getCarried((isEntry ? source : result).getType());
    if (!carried)
      return selectRegisterCast(op);
    if (!carried.hasSameShape(type))
      return refuse(op) << "it would change the bank or the size of registers";
    if (target.isReserved(type))
      return refuse(op) << "a reserved register cannot be passed on: copy it with an instruction";
    return define(op, repin(get(source), isEntry ? type : carried));
  }

  IRMapping operands;
  for (Value operand : op->getOperands())
    operands.map(operand, get(operand));
  Operation *copy = builder.clone(*op, operands);
  // Selection has its own numbers for objects.
  if (auto inst = dyn_cast<mach::InstOp>(copy))
    inst.setObject(0);
  for (auto [source, result] : llvm::zip(op->getResults(), copy->getResults()))
    map(source, result);
  return success();
}
