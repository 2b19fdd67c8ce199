// Undoes what Arm's late passes do, for mach-virtualize.

#include "passes/arm_virtualize/Conventions.h"

#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "passes/arm_virtualize/OldFrame.h"
#include "passes/arm_virtualize/Opaque.h"
#include "passes/arm_virtualize/Pushes.h"
#include "passes/mach/Reshape.h"
#include "passes/virtualize/Conventions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;
using mach::RegType;

/// AArch64's hints for branch protection. The others work on x16, x17 or x30.
constexpr int64_t kSignA = 25, kSignB = 27, kAuthenticateA = 29, kAuthenticateB = 31,
                  kLandingPad = 32;
constexpr int64_t kOtherSigningHints[] = {7, 8, 10, 12, 14, 24, 26, 28, 30};

namespace {

class ArmConventions final : public mach::Conventions {
public:
  // The module's target, since the old frame pointer is a value like any other.
  explicit ArmConventions(mach::FuncOp func)
      : func(func), target(*TargetInfo::require(func->getParentOp())), builder(func, target),
        info(FrameInfo::get(func)) {}

  LogicalResult prepare() override;
  FunctionType getWidestSignature() const override;
  bool staysPhysical(Value value) const override;

private:
  Operation *takeNext(Operation *last, int32_t code);
  Operation *branchAround(InstOp guard);
  LogicalResult raise(InstOp inst);
  LogicalResult unfixReserved(mach::InlineAsmOp op);

  mach::FuncOp func;
  const TargetInfo &target;
  mach::InstBuilder builder;
  FrameInfo info;
};

} // namespace

FunctionType ArmConventions::getWidestSignature() const {
  int count = target.isA64() ? 8 : 4;
  unsigned units = target.getBanks()[Bank::vector].unitsPerRegister;
  SmallVector<Type> results;
  for (int index : llvm::seq(count))
    results.push_back(target.getGpr(index));
  for (int index : llvm::seq(target.isA64() || target.has(Feature::vfp3) ? count : 0))
    results.push_back(target.getType(Bank::vector, units, index * static_cast<int>(units)));
  SmallVector<Type> inputs = results;
  // It points to a large result.
  if (target.isA64())
    inputs.push_back(target.getGpr(8));
  return FunctionType::get(func->getContext(), inputs, results);
}

bool ArmConventions::staysPhysical(Value value) const {
  RegType type = mach::getRegType(value);
  if (target.getBank(type) != Bank::gpr)
    return false;
  unsigned unit = type.getFirst();
  if (InstOp inst = mach::matchInst(value, a64::Opcode::tls_descriptor);
      inst && unit == kA64LinkRegister)
    return true;
  // What is written to the zero register is a value that nothing uses.
  if (unit == kA64ZeroRegister)
    return !value.getDefiningOp<InstOp>();
  return type == target.getStackPointer() || (target.subtarget.reservedGprs >> unit & 1) != 0;
}

/// If the op after `last` runs under `code` too, makes it a plain one and returns it.
Operation *ArmConventions::takeNext(Operation *last, int32_t code) {
  auto next = dyn_cast<InstOp>(last->getNextNode());
  if (!next || !(next.is(a32::Opcode::it) || next.is(a32::Opcode::mov_cond)) ||
      next.getField(a32::Field::cond) != code)
    return nullptr;
  if (next.is(a32::Opcode::mov_cond)) {
    builder.moveAfter(next);
    Value source = next->getOperand(0);
    builder.instWithTypes({a32::Opcode::mov, isa<RegType>(source.getType()) ? a32::Variant::plain
                                                                            : a32::Variant::imm},
                          next->getResultTypes(), source);
  }
  next->erase();
  return last->getNextNode();
}

/// Puts the instructions that one condition guards in a block of their own; arm-predicate makes
/// them conditional again. Returns the op at which to go on, if the block has more.
Operation *ArmConventions::branchAround(InstOp guard) {
  Value flags = guard->getOperand(0);
  int32_t code = guard.getField(a32::Field::cond);
  mach::FieldValue condition(a32::Field::cond, code);
  auto first = cast<InstOp>(guard->getNextNode());
  builder.moveBefore(guard);
  guard->erase();
  // Flags that differ by path would have to go through a core register.
  if (first.is(a32::Opcode::cmp) && first.getForm().variant.empty()) {
    builder.moveBefore(first);
    InstOp compare =
        builder.instWithTypes(a32::Opcode::cmp_cond, flags.getType(),
                              {first->getOperand(0), first->getOperand(1), flags}, condition);
    first->erase();
    return compare;
  }
  auto keepsFlags = [&](Operation *op) {
    return !llvm::is_contained(op->getResultTypes(), flags.getType());
  };
  Operation *last = first;
  for (Operation *next; keepsFlags(last) && (next = takeNext(last, code));)
    last = next;
  Block *head = first->getBlock(), *arm = head->splitBlock(first);
  Block *join = arm->splitBlock(last->getNextNode()), *otherwise = join;
  // A conditional epilogue leads only to its return.
  if (auto end = dyn_cast<InstOp>(join->front()); end && end.is(a32::Opcode::b_cond) &&
                                                  end.getField(a32::Field::cond) == code &&
                                                  keepsFlags(last))
    std::tie(join, otherwise) = std::pair(end->getSuccessor(0), end->getSuccessor(1));
  builder.setInsertionPointToEnd(head);
  builder.branch(a32::Opcode::b_cond, flags, arm, otherwise, condition);
  builder.setInsertionPointToEnd(arm);
  mach::BranchOp::create(builder, last->getLoc(), ValueRange(), join);
  return nullptr;
}

/// The number of an AArch64 hint, by whichever name it goes.
static std::optional<int64_t> getHint(InstOp inst) {
  constexpr std::pair<a64::Opcode, int64_t> kNamed[] = {{a64::Opcode::paciasp, kSignA},
                                                        {a64::Opcode::pacibsp, kSignB},
                                                        {a64::Opcode::autiasp, kAuthenticateA},
                                                        {a64::Opcode::autibsp, kAuthenticateB},
                                                        {a64::Opcode::bti, kLandingPad}};
  for (auto [opcode, number] : kNamed)
    if (inst.is(opcode))
      return number;
  return inst.is(a64::Opcode::hint) ? mach::matchImm(inst->getOperand(0)) : std::nullopt;
}

LogicalResult ArmConventions::raise(InstOp inst) {
  if (&inst.getRow() == target.core.get(Role::tail_call, target.isA64()).row) {
    mach::replaceByCall(builder, inst, inst->getOperand(0), builder.getFunctionType({}, {}))
        ->setAttr(kTailAttrName, builder.getUnitAttr());
    builder.inst(target.core.get(Role::unreachable, target.isA64()), {});
    return success();
  }
  // Such a load is there for its effect.
  if (target.isA64() && inst.has(mach::Flag::MayLoad) && inst->getNumResults() == 1 &&
      inst->getResult(0).getType() == target.getGpr(kA64ZeroRegister))
    inst.setAccess(mach::Access::Volatile);
  int64_t hint = getHint(inst).value_or(0);
  if (llvm::is_contained(kOtherSigningHints, hint))
    return mach::refuseToVirtualize(inst) << "it reaches registers that it does not name";
  bool signs = hint == kSignA || hint == kSignB, isLandingPad = (hint & ~6) == kLandingPad;
  if (signs) {
    info.signsReturn = info.signsInLeaf = true;
    info.usesKeyB = hint == kSignB;
  }
  // Signing is a landing pad too.
  info.hasLandingPads |= signs || isLandingPad;
  if (signs || isLandingPad || hint == kAuthenticateA || hint == kAuthenticateB)
    inst->erase();
  return success();
}

/// Other compilers allocate registers that Lathe reserves, such as x18 and x30.
LogicalResult ArmConventions::unfixReserved(mach::InlineAsmOp op) {
  llvm::SmallSetVector<RegType, 2> reserved;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto type = dyn_cast<RegType>(value.getType());
        type && mach::TargetInfo::lookup(func)->isReserved(type) && !staysPhysical(value))
      reserved.insert(type);
  return success(llvm::all_of(
      reserved, [&](RegType type) { return succeeded(unfixRegister(op, type, target)); }));
}

/// ARMv7's logical instructions and multiplications leave V as it was, and C too unless they shift.
/// As a value, flags come from one instruction.
static LogicalResult checkFlagsAreFresh(Block &block) {
  bool hasOldCarry = false, hasOldOverflow = false;
  for (Operation &op : block) {
    auto inst = dyn_cast<InstOp>(op);
    auto text = dyn_cast<mach::InlineAsmOp>(op);
    StringRef name = inst   ? inst.getRow().getMnemonic()
                     : text ? llvm::getToken(text.getText()).first
                            : "";
    auto isAny = [&](std::initializer_list<StringRef> stems) {
      return llvm::any_of(stems, [&](StringRef stem) { return name.starts_with(stem); });
    };
    StringRef code;
    if (int field = inst && inst.getRow().table == &a32::table
                        ? inst.getForm().findField(a32::Field::cond)
                        : -1;
        field >= 0)
      code = inst.getForm().fields[field].keywords[inst.getFields()[field]];
    if ((hasOldOverflow && llvm::is_contained({"vs", "vc", "ge", "lt", "gt", "le"}, code)) ||
        (hasOldCarry && (llvm::is_contained({"hs", "lo", "hi", "ls"}, code) ||
                         isAny({"adc", "sbc", "rsc", "rrx"}))))
      return mach::refuseToVirtualize(&op)
             << "it reads a flag that the last instruction to set flags has left as it was";
    if (mach::isName(&op) || llvm::none_of(op.getResults(), [](Value result) {
          return mach::getRegType(result).getBank() == "nzcv";
        }))
      continue;
    bool shifts = isAny({"lsl", "lsr", "asr", "ror", "rrx"});
    hasOldOverflow =
        shifts || isAny({"and", "orr", "eor", "bic", "tst", "teq", "mov", "mvn", "mul", "mla"});
    hasOldCarry = hasOldOverflow && !shifts && !(inst && inst.getForm().variant == "shifted");
  }
  return success();
}

/// Compilers know these by their names.
static bool returnsTwice(mach::CallOp call) {
  auto symbol = call.getCallee().getDefiningOp<mach::SymbolOp>();
  return symbol && llvm::is_contained({"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"},
                                      symbol.getSymbol().ltrim('_'));
}

LogicalResult ArmConventions::prepare() {
  for (Block &block : func.getBody())
    if (!target.isA64() && failed(checkFlagsAreFresh(block)))
      return failure();
  for (Block &block : func.getBody())
    for (Operation *op = &block.front(); op;) {
      auto guard = dyn_cast<InstOp>(op);
      op = guard && guard.is(a32::Opcode::it) ? branchAround(guard) : op->getNextNode();
    }
  mach::eraseUnreachableBlocks(func);
  for (InstOp inst : llvm::make_early_inc_range(func.getOps<InstOp>()))
    if (failed(raise(inst)))
      return failure();
  for (mach::CallOp call : func.getOps<mach::CallOp>())
    if (returnsTwice(call))
      call->setAttr(kReturnsTwiceAttrName, builder.getUnitAttr());
  expandPushes(builder, target);

  // At stage `linear`, arm-lower-frame may not have run yet.
  bool hasFrame =
      func.getStage() == mach::Stage::Final || llvm::any_of(func.getOps(), [&](Operation &op) {
        return !mach::isName(&op) &&
               llvm::is_contained(op.getResultTypes(), target.getStackPointer());
      });
  if (hasFrame) {
    FailureOr<FrameFacts> facts = findFrameFacts(func, target);
    if (failed(facts) || failed(adoptFrame(builder, target, *facts, info)))
      return failure();
    func->removeAttr("arm.outgoing_bytes");
    func->removeAttr("arm.pushed_bytes");
    func->removeAttr("arm.naked");
    info.isNaked = false;
  }
  info.attachTo(func);
  for (mach::InlineAsmOp op : func.getOps<mach::InlineAsmOp>())
    if (failed(unfixReserved(op)))
      return failure();
  return failure(builder.hasFailed());
}

namespace {
struct Interface final : mach::ConventionsInterface {
  explicit Interface(Dialect *dialect) : ConventionsInterface(dialect) {}

  std::unique_ptr<mach::Conventions> getConventions(mach::FuncOp func) const override {
    return std::make_unique<ArmConventions>(func);
  }
};
} // namespace

void arm::registerConventions(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, a32::A32Dialect *dialect) { dialect->addInterfaces<Interface>(); });
  registry.addExtension(
      +[](MLIRContext *, a64::A64Dialect *dialect) { dialect->addInterfaces<Interface>(); });
}
