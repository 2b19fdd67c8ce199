// Turns parallel copies into moves and swaps.
//
// Needs and leaves stage `allocated`, in SSA form, so that the checker can run again.
//
// A unit is written once no pending move reads it. What then remains are cycles, which swaps take
// apart, so no free register is needed. Each step uses the widest instruction that fits.
//
// Slots are copied through a borrowed register. It waits meanwhile in a spare slot, above all that
// the function names, and a second spare slot opens each cycle.

#include "dialects/mach/InstBuilder.h"
#include "passes/analysis/Flags.h"
#include "passes/mach/Passes.h"

#include <map>

namespace lathe::mach {
#define GEN_PASS_DEF_LOWERCOPIES
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

/// Whether one of `flags` is defined before `op` and read after it.
static bool isAnyFlagLive(Operation *op, unsigned flags, const TargetInfo &target) {
  for (op = op->getNextNode(); op && flags != 0; op = op->getNextNode()) {
    for (Value operand : op->getOperands())
      if (std::optional<unsigned> bank = getFlagBank(operand, target);
          bank && (flags >> *bank & 1) != 0)
        return true;
    flags &= ~getOverwrittenFlags(op, target);
  }
  return false;
}

namespace {

/// The part of one parallel copy that lies in one bank.
class BankCopy {
public:
  BankCopy(InstBuilder &builder, ParallelCopyOp copy, unsigned bank);
  LogicalResult lowerRegisters();
  void lowerSlots(int spare);
  void replaceResults();

private:
  /// Makes a move or a swap of the widest run of pending units that holds `unit`.
  bool emit(Flag kind, int unit);
  bool fits(const Form &form, int to, int from);
  void emitMove(FormRef variant, int to, int from, unsigned units);
  void emitSwap(FormRef variant, const Form &form, int to, int from, unsigned units);
  /// Takes a unit that has been written off the pending ones.
  void retire(int to, int from);
  Value gather(int first, unsigned units);
  void record(Value value);

  InstBuilder &builder;
  const TargetInfo &target;
  ParallelCopyOp copy;
  unsigned bank;
  /// The source of each unit that has yet to be written.
  std::map<int, int> pending;
  llvm::SmallDenseMap<int, unsigned, 16> numReaders;
  llvm::SmallDenseMap<int, Value, 16> contents;
  /// Pending units that none reads, with the lowest last.
  SmallVector<int> ready;
};

} // namespace

BankCopy::BankCopy(InstBuilder &builder, ParallelCopyOp copy, unsigned bank)
    : builder(builder), target(builder.getTarget()), copy(copy), bank(bank) {
  for (auto [source, result] : llvm::zip(copy.getSources(), copy.getCopies())) {
    if (target.getBank(source) != bank)
      continue;
    record(source);
    int from = getRegType(source).getFirst();
    int to = getRegType(result).getFirst();
    for (unsigned offset = 0; from != to && offset < getRegType(source).getUnits(); ++offset) {
      pending[to++] = from;
      ++numReaders[from++];
    }
  }
  for (auto [to, from] : llvm::reverse(pending))
    if (numReaders.lookup(to) == 0)
      ready.push_back(to);
}

void BankCopy::record(Value value) {
  RegType type = getRegType(value);
  for (unsigned offset = 0; offset < type.getUnits(); ++offset)
    contents[type.getFirst() + static_cast<int>(offset)] = value;
}

Value BankCopy::gather(int first, unsigned units) {
  SmallVector<Value> parts;
  for (int unit = first, end = first + static_cast<int>(units); unit < end;) {
    Value value = contents.lookup(unit);
    int start = unit;
    while (unit < end && contents.lookup(unit) == value)
      ++unit;
    RegType type = target.getType(bank, unit - start, start);
    if (value.getType() != type)
      value = ExtractOp::create(builder, copy.getLoc(), type, value,
                                start - getRegType(value).getFirst());
    parts.push_back(value);
  }
  if (parts.size() == 1)
    return parts.front();
  return PackOp::create(builder, copy.getLoc(), target.getType(bank, units, first), parts);
}

bool BankCopy::fits(const Form &form, int to, int from) {
  bool isSwap = form.has(Flag::IsSwap);
  int units = form.results.front().units;
  auto accepts = [&](const OperandDesc &desc, int first) {
    return desc.acceptsBank(bank) && first % target.getAlignment(desc, bank) == 0 &&
           (desc.limit == 0 || first + units <= desc.limit);
  };
  if (!accepts(form.results.front(), to) || !accepts(form.operands.back(), from) ||
      std::abs(to - from) < units)
    return false;
  for (int offset = 0; offset < units; ++offset) {
    auto move = pending.find(to + offset);
    if (move == pending.end() || move->second != from + offset ||
        (!isSwap && numReaders.lookup(to + offset) != 0))
      return false;
  }
  const OperandDesc &last = form.results.back();
  return !last.optional || !isAnyFlagLive(copy, 1U << last.defaultBank, target);
}

void BankCopy::emitMove(FormRef variant, int to, int from, unsigned units) {
  Value source = gather(from, units);
  record(builder.instWithTypes(variant, target.getType(bank, units, to), source)->getResult(0));
  for (int offset = static_cast<int>(units); offset-- > 0;)
    retire(to + offset, from + offset);
}

void BankCopy::retire(int to, int from) {
  pending.erase(to);
  if (--numReaders[from] == 0 && pending.count(from) != 0)
    ready.push_back(from);
}

void BankCopy::emitSwap(FormRef variant, const Form &form, int to, int from, unsigned units) {
  std::array<Value, 2> operands = {gather(to, units), gather(from, units)};
  std::array<Type, 2> types = {operands[form.results[0].tiedTo].getType(),
                               operands[form.results[1].tiedTo].getType()};
  for (Value result : builder.instWithTypes(variant, types, operands)->getResults())
    record(result);
  for (unsigned offset = 0; offset < units; ++offset)
    pending.erase(to + static_cast<int>(offset));
  for (auto move = pending.begin(); move != pending.end();) {
    if (move->second >= to && move->second < to + static_cast<int>(units))
      move->second += from - to;
    move = move->first == move->second ? pending.erase(move) : std::next(move);
  }
}

bool BankCopy::emit(Flag kind, int unit) {
  for (FormRef variant : target.getCopyInstructions()) {
    const Form *form = target.findForm(variant);
    if (!form || !form->has(kind))
      continue;
    int units = form->results.front().units;
    for (int offset = 0; offset < units; ++offset) {
      int to = unit - offset;
      int from = pending.at(unit) - offset;
      if (to < 0 || from < 0 || !fits(*form, to, from))
        continue;
      if (kind == Flag::IsMove)
        emitMove(variant, to, from, units);
      else
        emitSwap(variant, *form, to, from, units);
      return true;
    }
  }
  return false;
}

void BankCopy::lowerSlots(int spare) {
  if (pending.empty())
    return;
  Location loc = copy.getLoc();
  unsigned registers = target.getBanks()[bank].slotsOf;
  RegType borrowed =
      target.getType(registers, 1, *llvm::min_element(target.getBanks()[registers].order));
  Value saved =
      SpillOp::create(builder, loc, target.getType(bank, 1, spare), builder.undef(borrowed));
  auto transfer = [&](int to, int from) {
    Value loaded = ReloadOp::create(builder, loc, borrowed, gather(from, 1));
    record(SpillOp::create(builder, loc, target.getType(bank, 1, to), loaded));
  };
  while (!pending.empty()) {
    if (ready.empty()) {
      auto &[to, from] = *pending.begin();
      transfer(spare + 1, from);
      ready.push_back(std::exchange(from, spare + 1));
      ++numReaders[from];
    }
    int to = ready.pop_back_val();
    transfer(to, pending.at(to));
    retire(to, pending.at(to));
  }
  ReloadOp::create(builder, loc, borrowed, saved);
}

LogicalResult BankCopy::lowerRegisters() {
  while (!pending.empty()) {
    bool inCycle = ready.empty();
    int unit = inCycle ? pending.begin()->first : ready.pop_back_val();
    if (pending.count(unit) == 0 || emit(inCycle ? Flag::IsSwap : Flag::IsMove, unit))
      continue;
    auto getName = [&](int first) {
      return target.getRegisterName(target.getType(bank, 1, first));
    };
    return emitError(copy.getLoc())
           << "no instruction can " << (inCycle ? "swap " : "copy ") << getName(pending.at(unit))
           << (inCycle ? " and " : " to ") << getName(unit) << " here";
  }
  return success();
}

void BankCopy::replaceResults() {
  for (Value result : copy.getCopies())
    if (RegType type = getRegType(result); target.getBank(type) == bank && !result.use_empty())
      result.replaceAllUsesWith(gather(type.getFirst(), type.getUnits()));
}

/// By bank, one more than the highest unit that the function names.
static std::array<int, kMaxBanks> findEnds(FuncOp func, const TargetInfo &target) {
  std::array<int, kMaxBanks> ends = {};
  walkOps(func.getBody(), [&](Operation *op) {
    for (TypeRange types : {TypeRange(op->getOperandTypes()), TypeRange(op->getResultTypes())})
      for (Type type : types)
        if (auto reg = dyn_cast<RegType>(type)) {
          int &end = ends[target.getBank(reg)];
          end = std::max(end, reg.getFirst() + static_cast<int>(reg.getUnits()));
        }
  });
  return ends;
}

namespace {
struct LowerCopiesPass : lathe::mach::impl::LowerCopiesBase<LowerCopiesPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Allocated)))
      return signalPassFailure();
    InstBuilder builder(func, *target);
    std::optional<std::array<int, kMaxBanks>> ends;
    WalkResult walk = func.walk([&](ParallelCopyOp copy) {
      builder.moveBefore(copy);
      for (auto [bank, info] : llvm::enumerate(target->getBanks())) {
        if (llvm::none_of(copy.getSources(),
                          [&, bank = bank](Value v) { return target->getBank(v) == bank; }))
          continue;
        BankCopy part(builder, copy, bank);
        if (info.holdsSlots() && !ends)
          ends = findEnds(func, *target);
        if (info.holdsSlots())
          part.lowerSlots(ends.value()[bank]);
        else if (failed(part.lowerRegisters()))
          return WalkResult::interrupt();
        part.replaceResults();
      }
      copy.erase();
      return WalkResult::advance();
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
