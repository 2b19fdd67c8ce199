#include "passes/arm_virtualize/Pushes.h"

#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/neon/Neon.h"
#include "passes/arm_virtualize/Opaque.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;
using mach::RegType;

namespace {

/// Registers that lie one after the other, from the stack pointer upward.
struct Push {
  bool isLoad = false;
  SmallVector<RegType> registers;
  /// Of each register.
  unsigned bytes = 0;
  /// What is added to the stack pointer before and after the access.
  int64_t before = 0, after = 0;

  void moveByAll() {
    auto total = static_cast<int64_t>(bytes * registers.size());
    (isLoad ? after : before) = isLoad ? total : -total;
  }
};

class Expander {
public:
  Expander(mach::InstBuilder &builder, const TargetInfo &target)
      : builder(builder), target(target), stack(target.getStackPointer()) {}

  void visit(Operation *op);

private:
  /// What is added to the stack pointer before and after an access.
  using Steps = std::pair<int64_t, int64_t>;

  std::optional<Steps> findSteps(mach::InlineAsmOp op) const;
  std::optional<Push> matchList(InstOp inst) const;
  std::optional<Push> matchText(mach::InlineAsmOp op) const;
  void addToStack(int64_t bytes);
  void build(const Push &push);
  bool splitIndexed(InstOp inst);
  bool splitIndexed(mach::InlineAsmOp op);

  mach::InstBuilder &builder;
  const TargetInfo &target;
  RegType stack;
};

} // namespace

std::optional<Expander::Steps> Expander::findSteps(mach::InlineAsmOp op) const {
  std::optional<int64_t> before = findOffset(op, stack, target);
  StringRef step = op.getText().rsplit(']').second.ltrim(", #");
  int64_t after = 0;
  if (!llvm::is_contained(op.getResultTypes(), stack) || !before ||
      (step != "!" && step.getAsInteger(0, after)))
    return std::nullopt;
  return Steps(*before, after);
}

std::optional<Push> Expander::matchList(InstOp inst) const {
  using a32::Opcode;
  Push push;
  push.isLoad = inst.is(Opcode::pop) || inst.is(Opcode::pop_pc) || inst.is(Opcode::vpop);
  if (inst.is(Opcode::vpush) || inst.is(Opcode::vpop)) {
    push.bytes = 8;
    for (int index : llvm::seq(inst.getField(a32::Field::count)))
      push.registers.push_back(target.getType(Bank::vector, 2, 2 * (8 + index)));
  } else if (push.isLoad || inst.is(Opcode::push)) {
    push.bytes = 4;
    int list = inst.getField(a32::Field::registers) |
               (inst.is(Opcode::pop_pc) ? 1 << kA32LinkRegister : 0);
    for (int unit : llvm::seq<int>(kA32LinkRegister + 1))
      if ((list >> unit & 1) != 0)
        push.registers.push_back(target.getGpr(unit));
  } else {
    return std::nullopt;
  }
  push.moveByAll();
  return push;
}

/// The forms that have no row: other lists of D registers, and single registers with write-back.
std::optional<Push> Expander::matchText(mach::InlineAsmOp op) const {
  if (!llvm::is_contained(op.getResultTypes(), stack))
    return std::nullopt;
  std::string lower = op.getText().trim().lower();
  auto [mnemonic, operands] = llvm::getToken(lower);
  operands = operands.trim();
  Push push;
  push.isLoad = mnemonic == "vpop" || mnemonic.starts_with("ld");
  if (mnemonic == "vpush" || mnemonic == "vpop") {
    llvm::BitVector units(target.getBanks()[Bank::vector].numUnits);
    for (Type type : push.isLoad ? TypeRange(op.getResults()) : TypeRange(op.getOperands()))
      if (auto reg = cast<RegType>(type); target.getBank(reg) == Bank::vector)
        units.set(reg.getFirst(), reg.getFirst() + reg.getUnits());
    unsigned size = operands.ltrim("{ ").starts_with("s") ? 1 : 2;
    for (int unit = units.find_first(); unit >= 0; unit = units.find_next(unit + size - 1))
      push.registers.push_back(target.getType(Bank::vector, size, unit));
    push.bytes = 4 * size;
    push.moveByAll();
    return push;
  }

  std::optional<Steps> steps = findSteps(op);
  if (!llvm::is_contained({"ldr", "str", "ldp", "stp"}, mnemonic) || !steps)
    return std::nullopt;
  std::tie(push.before, push.after) = *steps;
  StringRef names = operands.split('[').first;
  for (StringRef name : llvm::split(names.rtrim(", "), ',')) {
    name = name.trim();
    name = name == "lr" ? (target.isA64() ? "x30" : "r14") : name;
    int unit = 0;
    size_t kind = StringRef(target.isA64() ? "xdq" : "r").find(name.front());
    if (kind == StringRef::npos || name.drop_front().getAsInteger(10, unit))
      return std::nullopt;
    push.registers.push_back(target.getType(kind == 0 ? Bank::gpr : Bank::vector, 1, unit));
    push.bytes = name.front() == 'q' ? 16 : target.getWordBytes();
  }
  return push;
}

void Expander::addToStack(int64_t bytes) {
  target.buildSum(builder, bytes < 0 ? Role::sub : Role::add, stack, builder.physReg(stack),
                  llvm::AbsoluteValue(bytes));
}

void Expander::build(const Push &push) {
  addToStack(push.before);
  for (auto [index, reg] : llvm::enumerate(push.registers)) {
    mach::FormRef form = target.core.get(push.isLoad ? Role::ldr : Role::str, target.isA64());
    if (target.getBank(reg) == Bank::vector)
      form = findVariant(mach::FormRef(push.isLoad ? neon::Opcode::ldr : neon::Opcode::str).row,
                         "b" + std::to_string(8 * push.bytes));
    mach::FieldValue offset(form.form->fields.front().id, static_cast<int64_t>(index * push.bytes));
    if (push.isLoad)
      builder.instWithTypes(form, reg, builder.physReg(stack), offset);
    else
      builder.inst(form, {builder.physReg(reg), builder.physReg(stack)}, offset);
  }
  addToStack(push.after);
}

/// For the `post` and `pre` twins of a variant, whose last operands are the base and the step.
bool Expander::splitIndexed(InstOp inst) {
  if (inst->getNumResults() == 0 || inst->getResults().back().getType() != stack ||
      inst.getSources().size() < 2)
    return false;
  StringRef keyword = inst.getForm().variant;
  bool isPre = keyword.consume_back("pre");
  std::optional<int64_t> step = mach::matchImm(inst.getSources().back());
  if (!step || !(isPre || keyword.consume_back("post")))
    return false;
  mach::FormRef plain = findVariant(&inst.getRow(), keyword.rtrim('_'));
  if (!target.findForm(plain))
    return false;
  addToStack(isPre ? *step : 0);
  InstOp access = builder.instWithTypes(plain, TypeRange(inst->getResults()).drop_back(),
                                        inst.getSources().drop_back());
  for (auto [desc, value] : llvm::zip(inst.getForm().fields, inst.getFields()))
    access.setField(desc.id, value);
  addToStack(isPre ? 0 : *step);
  return true;
}

bool Expander::splitIndexed(mach::InlineAsmOp op) {
  std::optional<Steps> steps = findSteps(op);
  // References to operands would have to be numbered anew.
  if (!steps || op.getText().contains('$'))
    return false;
  SmallVector<Type> results;
  SmallVector<mach::Place> places;
  for (auto [index, type] : llvm::enumerate(op.getResultTypes()))
    if (type != stack) {
      results.push_back(type);
      places.push_back(op.getResultPlace(index));
    }
  for (unsigned index : llvm::seq(op->getNumOperands()))
    places.push_back(op.getOperandPlace(index));
  addToStack(steps->first);
  mach::InlineAsmOp::create(builder, op.getLoc(), results, op.getInputs(),
                            (op.getText().rsplit('[').first + "[sp]").str(), places,
                            op.getIsVolatile(), op.getTouchesMemory());
  addToStack(steps->second);
  return true;
}

void Expander::visit(Operation *op) {
  builder.moveBefore(op);
  auto inst = dyn_cast<InstOp>(op);
  auto text = dyn_cast<mach::InlineAsmOp>(op);
  std::optional<Push> push = inst ? matchList(inst) : text ? matchText(text) : std::nullopt;
  if (push)
    build(*push);
  if (inst && inst.is(a32::Opcode::pop_pc))
    mach::ReturnOp::create(builder, op->getLoc());
  if (push || (inst && splitIndexed(inst)) || (text && splitIndexed(text)))
    op->erase();
}

void arm::expandPushes(mach::InstBuilder &builder, const TargetInfo &target) {
  Expander expander(builder, target);
  for (Operation &op : llvm::make_early_inc_range(builder.getFunction().getOps()))
    expander.visit(&op);
}
