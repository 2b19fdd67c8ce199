// The operand modifiers of inline assembly on ARMv7 and AArch64.

#include "conversions/emit/ArmModifiers.h"

using namespace mlir;
using namespace lathe;
namespace Bank = arm::Bank;

static std::string getName(const arm::TargetInfo &target, unsigned bank, unsigned units,
                           int first) {
  return target.getRegisterName(target.getType(bank, units, first));
}

static std::string spellA64(const arm::TargetInfo &target, mach::RegType type, char modifier) {
  unsigned bank = target.getBank(type);
  std::string name = getName(target, bank, 1, type.getFirst());
  if (bank == Bank::gpr && modifier == 'w')
    return name == "sp" ? "wsp" : "w" + name.substr(1);
  if (modifier == '\0' || modifier == 'x' || modifier == 'w')
    return name;
  if (bank == Bank::gpr && type.getUnits() == 2 && StringRef("QRH").contains(modifier))
    return getName(target, bank, 1, type.getFirst() + (modifier == 'Q' ? 0 : 1));
  if (bank == Bank::vector && modifier >= 'S' && modifier <= 'V')
    return getName(target, bank, 1, (type.getFirst() + modifier - 'S') % 32);
  if (bank == Bank::vector && StringRef("bhsdq").contains(modifier))
    return modifier + name.substr(1);
  return "";
}

static std::string spellA32Core(const arm::TargetInfo &target, mach::RegType type, char modifier) {
  std::string low = getName(target, Bank::gpr, 1, type.getFirst());
  std::string high = type.getUnits() == 2 ? getName(target, Bank::gpr, 1, type.getFirst() + 1) : "";
  switch (modifier) {
  case '\0':
    return low;
  case 'Q':
    return high.empty() ? "" : low;
  case 'R':
  case 'H':
    return high;
  case 'M':
    return "{" + low + (high.empty() ? "" : ", " + high) + "}";
  default:
    return "";
  }
}

static std::string spellA32Vector(const arm::TargetInfo &target, mach::RegType type,
                                  char modifier) {
  int first = type.getFirst();
  unsigned units = type.getUnits();
  auto getDouble = [&](int index) { return "d" + std::to_string((first / 2) + index); };
  switch (modifier) {
  case '\0':
  case 'P':
  case 'q':
    return target.getRegisterName(type);
  case 'e':
  case 'f':
    return units == 4 ? getDouble(modifier == 'f' ? 1 : 0) : "";
  case 'h':
    return units >= 2 ? "{" + getDouble(0) + "-" + getDouble(static_cast<int>(units / 2) - 1) + "}"
                      : "";
  case 'p':
    return units == 2 && first < 32 ? "s" + std::to_string(first) : "";
  case 'y':
    return units == 1 ? getDouble(0) + "[" + std::to_string(first % 2) + "]" : "";
  case 'M':
    return "{" + target.getRegisterName(type) + "}";
  default:
    return "";
  }
}

bool arm::printAsmRegister(raw_ostream &out, const TargetInfo &target, mach::RegType type,
                           StringRef modifier) {
  if (modifier.size() > 1)
    return false;
  char letter = modifier.empty() ? '\0' : modifier.front();
  bool isCore = target.getBank(type) == Bank::gpr;
  std::string text;
  if (isCore && type.getUnits() == 1 && letter == 'a')
    text = "[" + target.getRegisterName(type) + "]";
  else if (target.isA64())
    text = spellA64(target, type, letter);
  else
    text = isCore ? spellA32Core(target, type, letter) : spellA32Vector(target, type, letter);
  out << text;
  return !text.empty();
}

bool arm::printAsmConstant(raw_ostream &out, const TargetInfo &target, int64_t value,
                           StringRef modifier) {
  if (target.isA64()) {
    if (modifier.size() != 1 || !StringRef(value == 0 ? "wxbhsdqf" : "wxbhsdq").contains(modifier))
      return false;
    if (modifier == "f")
      out << "#0.0";
    else if (value == 0 && (modifier == "w" || modifier == "x"))
      out << modifier << "zr";
    else
      out << value;
  } else if (modifier.empty()) {
    out << '#' << value;
  } else if (modifier == "Q" || modifier == "R") {
    out << '#' << static_cast<int32_t>(modifier == "Q" ? value : value >> 32);
  } else if (modifier == "B") {
    out << ~value;
  } else if (modifier == "L") {
    out << (value & 0xffff);
  } else {
    return false;
  }
  return true;
}
