// INLINEASM: a string, a word of flags, and then groups of a description and a register or
// constant.

#include "conversions/mir_to_gcn/FunctionImporter.h"

#include "llvm/IR/InlineAsm.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using llvm::InlineAsm;

namespace {
struct Group {
  InlineAsm::Flag flag;
  const MachineOperand *operand;
  /// Among the op's results and operands, or -1 if it is neither.
  int number = -1;

  bool isResult() const {
    return flag.isRegDefKind() || flag.isRegDefEarlyClobberKind() || flag.isClobberKind();
  }
};
} // namespace

/// In machine IR `$N` counts the groups. Returns nothing if one is not there.
static std::optional<std::string> renumber(StringRef text, ArrayRef<Group> groups) {
  std::string result;
  while (!text.empty()) {
    result += text.front();
    if (!text.consume_front("$")) {
      text = text.drop_front();
      continue;
    }
    bool isEscape = text.starts_with("$");
    if (isEscape || text.starts_with("{")) {
      result += text.front();
      text = text.drop_front();
    }
    unsigned index = 0;
    if (isEscape || text.consumeInteger(10, index))
      continue;
    if (index >= groups.size() || groups[index].number < 0)
      return std::nullopt;
    result += std::to_string(groups[index].number);
  }
  return result;
}

void FunctionImporter::importInlineAsm(const MachineInstr &inst) {
  if (inst.getOpcode() != llvm::TargetOpcode::INLINEASM)
    return refuse("assembly cannot branch out of its text");
  SmallVector<Group> groups;
  for (unsigned index = InlineAsm::MIOp_FirstOperand;
       index + 1 < inst.getNumOperands() && inst.getOperand(index).isImm(); index += 2) {
    InlineAsm::Flag flag(inst.getOperand(index).getImm());
    if (flag.isMemKind() || flag.getNumOperandRegisters() != 1)
      return refuse("each operand must be one register, tuple or constant");
    groups.push_back({flag, &inst.getOperand(index + 1)});
  }

  auto build = [&]() -> Operation * {
    SmallVector<Type> types;
    SmallVector<Value> inputs;
    SmallVector<mach::Place> places;
    auto addPlace = [&](Group &group) -> mach::Place & {
      group.number = static_cast<int>(places.size());
      mach::Place &place = places.emplace_back();
      const MachineOperand &operand = *group.operand;
      if (!getPhysicalName(operand).empty() && !getExecType(operand))
        if (Span span = getSpan(operand); span.bank <= Bank::agpr)
          place.fixed = getPlace(span).getFirst();
      return place;
    };
    for (Group &group : llvm::make_filter_range(groups, std::mem_fn(&Group::isResult))) {
      Type type = getExecType(*group.operand);
      // No value is ever kept in the other special registers.
      if (!type && group.flag.isClobberKind() && !findSpan(group.operand->getReg()))
        continue;
      if (Span span = type ? Span() : getSpan(*group.operand); span.units != 0)
        type = target.getType(span.bank, span.units);
      types.push_back(type);
      addPlace(group).earlyClobber = !group.flag.isRegDefKind();
    }
    for (Group &group : groups) {
      if (group.isResult())
        continue;
      inputs.push_back(read(*group.operand));
      mach::Place &place = addPlace(group);
      if (unsigned tied = 0; group.flag.isUseOperandTiedToDef(tied) && tied < groups.size()) {
        place = {};
        place.tiedTo = groups[tied].number;
      }
    }
    std::optional<std::string> text = renumber(inst.getOperand(0).getSymbolName(), groups);
    if (!text)
      refuse("its text names an operand that it does not have");
    int64_t extra = inst.getOperand(InlineAsm::MIOp_ExtraInfo).getImm();
    auto op = mach::InlineAsmOp::create(
        builder, builder.getLoc(), types, inputs, text.value_or(""), places,
        (extra & InlineAsm::Extra_HasSideEffects) != 0,
        (extra & (InlineAsm::Extra_MayLoad | InlineAsm::Extra_MayStore)) != 0);
    for (const Group &group : groups)
      if (group.isResult() && group.number >= 0)
        write(*group.operand, op.getResult(group.number));
    return op;
  };
  if (llvm::any_of(groups, [&](Group &g) { return g.isResult() && getExecType(*g.operand); }))
    writeExec(build);
  else
    build();
}
