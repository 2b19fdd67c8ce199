// Runs the code on what is known of each unit and of each word that holds a saved register. A store
// through an unknown address is taken to leave those words alone.

#include "passes/arm_virtualize/FrameFacts.h"

#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/arm/Frame.h"
#include "passes/arm_virtualize/Opaque.h"
#include "passes/virtualize/Conventions.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;
using mach::refuseToVirtualize;
using mach::RegType;

namespace {

/// A bank and a unit.
using Unit = std::pair<unsigned, unsigned>;

struct State {
  /// The core registers that hold known addresses.
  std::map<unsigned, int64_t> addresses;
  /// The units that hold what the caller left in them, and must give it back.
  std::map<Unit, bool> intact;
  /// By address.
  std::map<int64_t, Unit> saved;

  /// Keeps what holds in both, and says whether anything was lost.
  bool meet(const State &other) {
    return int(intersect(addresses, other.addresses)) + int(intersect(intact, other.intact)) +
               int(intersect(saved, other.saved)) !=
           0;
  }

private:
  template <typename Map>
  static bool intersect(Map &own, const Map &other) {
    size_t before = own.size();
    for (auto entry = own.begin(); entry != own.end();) {
      auto found = other.find(entry->first);
      entry = found != other.end() && *found == *entry ? std::next(entry) : own.erase(entry);
    }
    return own.size() != before;
  }
};

class Interpreter {
public:
  explicit Interpreter(const TargetInfo &target);
  FailureOr<FrameFacts> run(mach::FuncOp func);

private:
  SmallVector<Unit> getUnits(TypeRange types) const;
  std::string getName(Unit unit) const {
    return target.getRegisterName(target.getType(unit.first, 1, static_cast<int>(unit.second)));
  }
  std::optional<int64_t> getAddress(const State &state, Type type) const;
  std::optional<int64_t> getStack(const State &state) const {
    return getAddress(state, target.getStackPointer());
  }
  std::optional<int64_t> getSum(const State &state, Operation *op) const;
  std::optional<int64_t> getOffset(OpOperand &base) const;
  unsigned getBytesPerUnit(InstOp inst) const;
  bool transfer(State &state, InstOp inst, int64_t address, FrameFacts &facts) const;
  void forget(State &state, ArrayRef<Unit> units) const;
  LogicalResult check(const State &state, Operation *op, bool isTransfer) const;
  LogicalResult step(State &state, Operation *op, FrameFacts &facts, bool checks) const;

  const TargetInfo &target;
  unsigned stack;
  Unit link;
  State entry;
};

} // namespace

Interpreter::Interpreter(const TargetInfo &target)
    : target(target), stack(target.getStackPointer().getFirst()),
      link(Bank::gpr, target.isA64() ? kA64LinkRegister : kA32LinkRegister) {
  entry.addresses[stack] = 0;
  entry.intact[link] = true;
  for (unsigned unit : llvm::seq(stack))
    if (target.isPreservedByCall(Bank::gpr, unit) &&
        (target.subtarget.reservedGprs >> unit & 1) == 0)
      entry.intact[{Bank::gpr, unit}] = true;
  for (unsigned unit : target.isA64() ? llvm::seq(8U, 16U) : llvm::seq(16U, 32U))
    entry.intact[{Bank::vector, unit}] = true;
}

SmallVector<Unit> Interpreter::getUnits(TypeRange types) const {
  SmallVector<Unit> units;
  for (Type type : types)
    if (auto reg = dyn_cast<RegType>(type))
      for (unsigned unit : llvm::seq(reg.getUnits()))
        units.emplace_back(target.getBank(reg), reg.getFirst() + unit);
  return units;
}

std::optional<int64_t> Interpreter::getAddress(const State &state, Type type) const {
  auto reg = dyn_cast<RegType>(type);
  if (!reg || !reg.hasSameShape(target.getGpr()))
    return std::nullopt;
  auto found = state.addresses.find(reg.getFirst());
  return found == state.addresses.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> Interpreter::getSum(const State &state, Operation *op) const {
  auto inst = dyn_cast<InstOp>(op);
  std::optional<int64_t> base = inst && op->getNumOperands() != 0
                                    ? getAddress(state, op->getOperand(0).getType())
                                    : std::nullopt;
  if (!base)
    return std::nullopt;
  auto is = [&](Role role) {
    mach::FormRef variant = target.core.get(role, target.isA64());
    return &inst.getRow() == variant.row && &inst.getForm() == variant.form;
  };
  std::optional<int64_t> addend = mach::matchImm(op->getOperands().back());
  if (addend && (is(Role::add) || is(Role::sub)))
    return *base + (is(Role::add) ? *addend : -*addend);
  return is(Role::mov) ? base : std::nullopt;
}

std::optional<int64_t> Interpreter::getOffset(OpOperand &base) const {
  if (auto text = dyn_cast<mach::InlineAsmOp>(base.getOwner()))
    return text.getText().contains("]!") ? std::nullopt
                                         : findOffset(text, mach::getRegType(base.get()), target);
  auto inst = dyn_cast<InstOp>(base.getOwner());
  if (!inst || base.getOperandNumber() + 1 != inst.getSources().size() ||
      target.getForm(inst).operands.back().name != "base")
    return std::nullopt;
  ArrayRef<mach::FieldDesc> fields = inst.getForm().fields;
  return !fields.empty() && fields.front().name == "offset" ? inst.getFields().front() : 0;
}

/// 0 unless the instruction moves all that a callee must keep of each register.
unsigned Interpreter::getBytesPerUnit(InstOp inst) const {
  if (!llvm::is_contained({"ldr", "str", "ldp", "stp", "ldur", "stur", "ldrd", "strd"},
                          inst.getRow().getMnemonic()))
    return 0;
  StringRef size = inst.getForm().variant.split('_').first;
  return !target.isA64()                               ? 4
         : size == "b128"                              ? 16
         : size == "x" || size == "d" || size == "b64" ? 8
                                                       : 0;
}

/// Notes a load or store at a known address. Says whether it saves or restores a register.
bool Interpreter::transfer(State &state, InstOp inst, int64_t address, FrameFacts &facts) const {
  unsigned bytes = getBytesPerUnit(inst);
  bool isStore = inst.has(mach::Flag::MayStore);
  SmallVector<Unit> units =
      getUnits(isStore ? TypeRange(inst.getSources().drop_back()) : TypeRange(inst->getResults()));
  if (!isStore)
    forget(state, units);
  unsigned moved = 0, idle = 0;
  for (Unit unit : bytes != 0 ? ArrayRef(units) : ArrayRef<Unit>()) {
    int64_t at = std::exchange(address, address + bytes);
    auto found = state.saved.find(at);
    idle += unit == Unit(Bank::gpr, kA64ZeroRegister) ? 1 : 0;
    if (!isStore && found != state.saved.end() && found->second == unit) {
      state.intact[unit] = true;
      ++moved;
    } else if (isStore && state.intact.count(unit) != 0) {
      state.saved[at] = unit;
      if (unit == link || !facts.saveEnd)
        facts.saveEnd = address;
      ++moved;
    } else if (isStore) {
      state.saved.erase(at);
    }
  }
  if (moved != 0 && moved + idle == units.size())
    facts.saves.push_back(inst);
  return moved != 0;
}

void Interpreter::forget(State &state, ArrayRef<Unit> units) const {
  for (Unit unit : units) {
    state.intact.erase(unit);
    if (unit.first == Bank::gpr)
      state.addresses.erase(unit.second);
  }
}

LogicalResult Interpreter::check(const State &state, Operation *op, bool isTransfer) const {
  // Vector registers may be read where their contents do not matter, as when lanes are inserted.
  for (Unit unit : getUnits(op->getOperandTypes()))
    if (!isTransfer && unit.first == Bank::gpr && state.intact.count(unit) != 0)
      return refuseToVirtualize(op) << "it reads the caller's " << getName(unit);
  if (!isa<mach::ReturnOp>(op) && !op->hasAttr(kTailAttrName))
    return success();
  if (getStack(state) != 0)
    return refuseToVirtualize(op) << "it leaves with another stack pointer than the function got";
  for (Unit unit : llvm::make_first_range(entry.intact))
    if (state.intact.count(unit) == 0)
      return refuseToVirtualize(op) << "the caller's " << getName(unit) << " is not restored";
  return success();
}

/// Only the last run, in which nothing is taken for granted any more, `checks`.
LogicalResult Interpreter::step(State &state, Operation *op, FrameFacts &facts, bool checks) const {
  auto inst = dyn_cast<InstOp>(op);
  SmallVector<Unit> written = getUnits(op->getResultTypes());
  if (std::optional<int64_t> sum = getSum(state, op)) {
    forget(state, written);
    state.addresses[written.front().second] = *sum;
    facts.sums.emplace_back(op, *sum);
    facts.bottom = std::min(facts.bottom, getStack(state).value_or(0));
    return success();
  }
  bool movesStack = llvm::is_contained(written, Unit(Bank::gpr, stack));
  if ((movesStack && op->getNumResults() != 1) ||
      (inst && &inst.getRow() == target.core.get(Role::probe_stack, target.isA64()).row))
    return refuseToVirtualize(op) << "it moves the stack pointer in a way that cannot be followed";
  if (movesStack ||
      (!getStack(state) && llvm::is_contained(op->getOperandTypes(), target.getStackPointer())))
    facts.dynamic.push_back(op);

  std::optional<int64_t> accessed;
  for (OpOperand &operand : op->getOpOperands())
    if (std::optional<int64_t> address = getAddress(state, operand.get().getType())) {
      facts.uses.push_back({&operand, *address, getOffset(operand)});
      if (inst && facts.uses.back().offset)
        accessed = *address + *facts.uses.back().offset;
    }
  if (checks && accessed && inst.has(mach::Flag::MayLoad))
    for (auto [index, unit] : llvm::enumerate(written))
      if (auto found = state.saved.find(*accessed + int64_t(index * getBytesPerUnit(inst)));
          found != state.saved.end() && found->second != unit && found->second.first == Bank::gpr)
        return refuseToVirtualize(op) << "it reads the caller's " << getName(found->second);
  bool isTransfer = accessed && transfer(state, inst, *accessed, facts);
  if (checks && failed(check(state, op, isTransfer)))
    return failure();
  if (!accessed)
    forget(state, written);
  if (isa<mach::CallOp>(op) && !op->hasAttr(kTailAttrName)) {
    facts.calls.emplace_back(op, getStack(state));
    for (unsigned unit : llvm::seq(target.getBanks()[Bank::gpr].numUnits))
      if (!target.isPreservedByCall(Bank::gpr, unit))
        forget(state, Unit(Bank::gpr, unit));
  }
  return success();
}

FailureOr<FrameFacts> Interpreter::run(mach::FuncOp func) {
  llvm::DenseMap<Block *, State> starts = {{&func.front(), entry}};
  FrameFacts facts;
  auto runBlock = [&](Block &block, State &state, bool checks) {
    return llvm::all_of(block, [&](Operation &op) {
      return mach::isName(&op) || succeeded(step(state, &op, facts, checks));
    });
  };
  llvm::SetVector<Block *> pending;
  pending.insert(&func.front());
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    State state = starts.at(block);
    if (!runBlock(*block, state, /*checks=*/false))
      return failure();
    for (Block *successor : block->getSuccessors()) {
      auto [start, isNew] = starts.try_emplace(successor, state);
      if (isNew || start->second.meet(state))
        pending.insert(successor);
    }
  }
  facts = {};
  for (Block &block : func.getBody())
    if (!runBlock(block, starts[&block], /*checks=*/true))
      return failure();
  return facts;
}

FailureOr<FrameFacts> arm::findFrameFacts(mach::FuncOp func, const TargetInfo &target) {
  return Interpreter(target).run(func);
}
