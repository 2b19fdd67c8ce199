#include "passes/arm_virtualize/Opaque.h"

#include "passes/virtualize/Conventions.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::RegType;

static bool isWordCharacter(char c) { return llvm::isAlnum(c) || StringRef("_.$").contains(c); }

/// The modifier that prints the register as `word` does, if that is one of its names.
static std::optional<StringRef> matchName(StringRef word, RegType reg, const TargetInfo &target) {
  std::string lower = word.lower(), number = std::to_string(reg.getFirst());
  if (lower == target.getRegisterName(reg))
    return "";
  if (!target.isA64()) {
    constexpr StringLiteral kNames[] = {"sb", "sl", "fp", "ip", "sp", "lr"};
    bool isAlias = reg.getFirst() >= 9 && lower == kNames[reg.getFirst() - 9];
    return isAlias || lower == "r" + number ? std::optional<StringRef>("") : std::nullopt;
  }
  if (lower == "w" + number)
    return ":w";
  bool isAlias = (lower == "fp" && number == "29") || (lower == "lr" && number == "30");
  return isAlias ? std::optional<StringRef>("") : std::nullopt;
}

std::optional<int64_t> arm::findOffset(mach::InlineAsmOp op, RegType base,
                                       const TargetInfo &target) {
  auto [mnemonic, operands] = llvm::getToken(op.getText());
  mnemonic.consume_front("v");
  if (!target.isA64() && (mnemonic.consume_front("ldm") || mnemonic.consume_front("stm"))) {
    if (!matchName(operands.split(',').first.trim(), base, target))
      return std::nullopt;
    return mnemonic.starts_with("ib") ? 4 : mnemonic.starts_with("db") ? -4 : 0;
  }
  auto [address, rest] = op.getText().split('[').second.split(']');
  // A lane's number may come first.
  while (!address.empty() && llvm::isDigit(address.front()))
    std::tie(address, rest) = rest.split('[').second.split(']');
  auto [name, addend] = address.split(',');
  addend = addend.trim();
  addend.consume_front("#");
  int64_t offset = 0;
  if (!matchName(name.trim(), base, target) || (!addend.empty() && addend.getAsInteger(0, offset)))
    return std::nullopt;
  return offset;
}

LogicalResult arm::unfixRegister(mach::InlineAsmOp op, RegType reg, const TargetInfo &target) {
  SmallVector<Type> types(op.getResultTypes());
  llvm::append_range(types, op.getOperandTypes());
  SmallVector<Attribute> places(op.getPlaces().getValue());
  int first = -1;
  bool isNamed = false;
  for (auto [index, type] : llvm::enumerate(types)) {
    if (type != reg)
      continue;
    mach::Place place;
    bool isResult = index < op.getNumResults();
    place.earlyClobber = isResult;
    if (first < 0)
      first = static_cast<int>(index);
    else if (!isResult && unsigned(first) < op.getNumResults() && !std::exchange(isNamed, true))
      place.tiedTo = first;
    places[index] = mach::PlaceAttr::get(op.getContext(), place);
  }

  std::string text;
  isNamed = false;
  for (StringRef rest = op.getText(); !rest.empty();) {
    StringRef word =
        isWordCharacter(rest.front()) ? rest.take_while(isWordCharacter) : rest.take_front();
    rest = rest.drop_front(word.size());
    // The order of a list's registers is that of their numbers.
    bool isInList = StringRef(text).count('{') != StringRef(text).count('}');
    std::optional<StringRef> modifier = matchName(word, reg, target);
    if (modifier && isInList)
      return mach::refuseToVirtualize(op) << "it has " << word << " in a list of registers";
    text += modifier ? ("${" + Twine(first) + *modifier + "}").str() : word.str();
    isNamed |= modifier.has_value();
  }
  if (!isNamed)
    return mach::refuseToVirtualize(op)
           << "it uses " << target.getRegisterName(reg) << " without naming it";
  op.setText(text);
  op.setPlacesAttr(ArrayAttr::get(op.getContext(), places));
  return success();
}
