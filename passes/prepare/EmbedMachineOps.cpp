// Lets upstream's lowerings and the passes on the LLVM dialect work round machine ops.
//
// Needs:  a target.
// Leaves: no machine terminator, and no register or constant that crosses blocks, meets an ordinary
//         op or is chosen by `llvm.select`.

#include "dialects/mach/InlineAsm.h"
#include "dialects/mach/TargetInfo.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Passes.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_EMBEDMACHINEOPS
#include "passes/prepare/Passes.h.inc"

namespace {

bool isMachineType(Type type) { return isa<mach::RegType, mach::ImmType>(type); }

bool touchesRegisters(Operation *op) {
  return isMachineOp(op) ||
         llvm::any_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
                      [](Type type) { return isMachineType(type) || getCarried(type); });
}

LogicalResult checkType(Value value, const mach::TargetInfo &target) {
  auto type = dyn_cast<mach::RegType>(value.getType());
  type = type ? type : getCarried(value.getType());
  if (!type)
    return success();
  unsigned bank = target.getBank(type);
  if (bank == target.getBanks().size() || type.isSlot() ||
      std::max(type.getFirst(), 0) + type.getUnits() > target.getBanks()[bank].numUnits)
    return emitError(value.getLoc())
           << target.getAttr().getTriple() << " has no registers " << type;
  Operation *op = value.getDefiningOp();
  if (target.getBanks()[bank].kind == mach::BankInfo::Kind::Flag && !(op && isMachineOp(op)))
    return emitError(value.getLoc()) << "only an instruction can give a value in " << type.getBank()
                                     << ": a branch or a region cannot pass one";
  return success();
}

LogicalResult checkOp(Operation *op, const mach::TargetInfo &target) {
  if (!llvm::all_of(op->getResults(), [&](Value x) { return succeeded(checkType(x, target)); }))
    return failure();
  auto inst = dyn_cast<mach::InstOp>(op);
  if ((inst && inst.has(mach::Flag::IsExit)) || isa<mach::MaskedRegionOpInterface>(op) ||
      isa<mach::CallOp, mach::TableBranchOp, mach::SlotOp, mach::MovedOp>(op))
    return op->emitOpError("can stand only in a mach.func: here, use the ordinary op for it");
  if (!isMachineOp(op)) {
    if (llvm::any_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
                     llvm::IsaPred<mach::ImmType>))
      return op->emitOpError("cannot pass a !mach.imm, which only an instruction can take");
    return success();
  }
  if (inst && failed(mach::verifyInstruction(inst, &target, mach::Stage::Virtual)))
    return failure();
  if (auto assembly = dyn_cast<mach::InlineAsmOp>(op);
      assembly && failed(mach::verifyPlaces(assembly, target, mach::Stage::Virtual)))
    return failure();
  if (auto name = dyn_cast<mach::PhysRegOp>(op); name && !target.isReserved(name.getType()))
    return op->emitOpError("can name only reserved registers");
  if (inst && (target.getStateWrites(op) != 0 || llvm::any_of(op->getResults(), [&](Value result) {
                 return target.isReserved(mach::getRegType(result));
               })))
    return op->emitOpError("writes state that the ordinary code around it depends on, so it can "
                           "stand only in a mach.func");
  return success();
}

/// Dialect conversion leaves such casts by default.
void adoptCast(UnrealizedConversionCastOp cast) {
  if (cast->getNumOperands() != 1 || cast->getNumResults() != 1)
    return;
  Value source = cast->getOperand(0);
  Type type = cast->getResult(0).getType();
  if (isa<mach::RegType>(type) == isa<mach::RegType>(source.getType()) || isa<BaseMemRefType>(type))
    return;
  ImplicitLocOpBuilder builder(cast.getLoc(), cast);
  cast->replaceAllUsesWith(isa<mach::RegType>(type)
                               ? mach::ToRegOp::create(builder, type, source).getOperation()
                               : mach::FromRegOp::create(builder, type, source).getOperation());
  cast.erase();
}

void replaceBranch(BranchOpInterface branch) {
  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  auto getPassed = [&](unsigned index) {
    return llvm::to_vector(branch.getSuccessorOperands(index).getForwardedOperands());
  };
  SmallVector<Value> first = getPassed(0);
  if (auto inst = dyn_cast<mach::InstOp>(*branch)) {
    SmallVector<Value> second = getPassed(1);
    inst.getProperties().successorOperands = {};
    auto fields = dyn_cast_or_null<DictionaryAttr>(inst->getPropertiesAsAttribute());
    Value taken =
        mach::TakenOp::create(builder, builder.getI32Type(), inst.getRow().name,
                              fields ? fields : builder.getDictionaryAttr({}),
                              inst->getOperands().drop_back(first.size() + second.size()));
    Value zero = LLVM::ConstantOp::create(builder, builder.getI32Type(), 0);
    LLVM::CondBrOp::create(builder,
                           LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, taken, zero),
                           inst->getSuccessor(0), first, inst->getSuccessor(1), second);
  } else {
    LLVM::BrOp::create(builder, first, branch->getSuccessor(0));
  }
  branch.erase();
}

/// Canonicalisation makes these of branches. A branch needs no rule for each bank.
void replaceSelect(LLVM::SelectOp choice) {
  Block *head = choice->getBlock();
  Block *join = head->splitBlock(choice);
  choice.replaceAllUsesWith(join->addArgument(choice.getType(), choice.getLoc()));
  ImplicitLocOpBuilder builder(choice.getLoc(), choice);
  Block *arm = builder.createBlock(join);
  LLVM::BrOp::create(builder, choice.getTrueValue(), join);
  builder.setInsertionPointToEnd(head);
  LLVM::CondBrOp::create(builder, choice.getCondition(), arm, ValueRange(), join,
                         choice.getFalseValue());
  choice.erase();
}

/// For a value that a machine op gives.
void carryResult(Value value) {
  Operation *op = value.getDefiningOp();
  Value carrier;
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    Operation *user = use.getOwner();
    if (isMachineOp(user) && user->getBlock() == op->getBlock())
      continue;
    ImplicitLocOpBuilder atUse(user->getLoc(), user);
    bool isName = mach::isName(op) && op->getNumOperands() == 0;
    if (isName && isMachineOp(user)) {
      use.set(atUse.clone(*op)->getResult(0));
      continue;
    }
    if (!carrier) {
      ImplicitLocOpBuilder builder(op->getLoc(), op->getNextNode());
      carrier = mach::FromRegOp::create(builder, getCarrier(mach::getRegType(value)), value);
    }
    use.set(isMachineOp(user) ? mach::ToRegOp::create(atUse, value.getType(), carrier) : carrier);
  }
}

/// For any other.
void retype(Value value) {
  mach::RegType type = mach::getRegType(value);
  value.setType(getCarrier(type));
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    if (Operation *user = use.getOwner(); isMachineOp(user)) {
      OpBuilder builder(user);
      use.set(mach::ToRegOp::create(builder, user->getLoc(), type, value));
    }
  }
}

/// A machine branch may pass a value to an argument with another pin.
void matchPins(BranchOpInterface branch) {
  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  for (auto [index, successor] : llvm::enumerate(branch->getSuccessors())) {
    MutableOperandRange passed = branch.getSuccessorOperands(index).getMutableForwardedOperands();
    for (auto [use, type] : llvm::zip(passed, successor->getArgumentTypes()))
      if (use.get().getType() != type)
        use.set(mach::ParallelCopyOp::create(builder, type, use.get()).getResult(0));
  }
}

SmallVector<Value> findMachineValues(Region &body) {
  SmallVector<Value> values;
  auto note = [&](ValueRange all) {
    llvm::copy_if(all, std::back_inserter(values),
                  [](Value x) { return isMachineType(x.getType()); });
  };
  walkBlocks(body, [&](Block *block) { note(block->getArguments()); });
  walkOps(body, [&](Operation *op) { note(op->getResults()); });
  return values;
}

LogicalResult embed(FunctionOpInterface function) {
  if (llvm::any_of(llvm::concat<const Type>(function.getArgumentTypes(), function.getResultTypes()),
                   isMachineType))
    return emitError(function.getLoc(), "only a mach.func can take or return registers: "
                                        "use mach.to_reg and mach.from_reg inside this function");
  Region &body = function.getFunctionBody();
  SmallVector<Operation *> ops;
  walkOps(body, [&](Operation *op) {
    if (touchesRegisters(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return success();
  const mach::TargetInfo *target = mach::TargetInfo::require(function);
  if (!target)
    return failure();
  WalkResult checked = body.walk([&](Block *block) {
    return WalkResult(success(llvm::all_of(
        block->getArguments(), [&](Value x) { return succeeded(checkType(x, *target)); })));
  });
  if (checked.wasInterrupted() ||
      !llvm::all_of(ops, [&](Operation *op) { return succeeded(checkOp(op, *target)); }))
    return failure();

  for (Operation *op : ops) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op)) {
      adoptCast(cast);
    } else if (auto choice = dyn_cast<LLVM::SelectOp>(op)) {
      replaceSelect(choice);
    } else if (auto branch = dyn_cast<BranchOpInterface>(op); branch && isMachineOp(op)) {
      matchPins(branch);
      replaceBranch(branch);
    }
  }
  for (Value value : findMachineValues(body)) {
    if (Operation *op = value.getDefiningOp(); op && isMachineOp(op))
      carryResult(value);
    else
      retype(value);
  }
  return success();
}

class EmbedMachineOpsPass : public impl::EmbedMachineOpsBase<EmbedMachineOpsPass> {
  void runOnOperation() override {
    getOperation().walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
      if (!isa<mach::FuncOp>(*function) && failed(embed(function)))
        signalPassFailure();
      return WalkResult::skip();
    });
  }
};

} // namespace
} // namespace lathe::prepare
