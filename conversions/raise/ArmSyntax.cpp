// Reads the operands and modifiers that ArmPrinter writes, in the spelling of LLVM's printer.

#include "conversions/emit/ArmPrinter.h"
#include "conversions/raise/Syntax.h"
#include "dialects/a32/A32.h"
#include "dialects/arm/TargetInfo.h"
#include "dialects/neon/Neon.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;
namespace Bank = arm::Bank;

namespace {

class ArmSyntax final : public Syntax {
public:
  explicit ArmSyntax(const arm::TargetInfo &target)
      : Syntax(target), arm(target), tables{&target.core.table, &neon::table} {}

private:
  std::optional<Operand> readOperand(Cursor &text, const mach::OperandDesc &desc, int index,
                                     StringRef modifier, Match &match) const override;
  bool readField(Cursor &text, int index, StringRef modifier, Match &match) const override;
  ArrayRef<const mach::Table *> getTables() const override { return tables; }
  std::unique_ptr<lathe::AsmPrinter> createPrinter(ModuleOp module,
                                                   raw_ostream &out) const override {
    return createArmPrinter(module, out);
  }
  SmallVector<std::string, 1> respell(StringRef text, const Line &line) const override;
  std::string findEquivalent(StringRef text) const override;
  /// A comparison, and the move of its flags.
  unsigned getSequenceLength(StringRef mnemonic) const override {
    return mnemonic.starts_with("vcmp") ? 2 : 1;
  }
  std::optional<Conditional> splitCondition(const Line &line,
                                            const Listing &listing) const override;
  Transfer getTransfer(StringRef text) const override;
  mach::RegType findRegister(StringRef name) const override;
  bool isHarmless(StringRef name) const override {
    return llvm::is_contained({"FPCR", "FPSCR_RM", "ITSTATE"}, name);
  }

  /// Null unless the units exist.
  mach::RegType getVector(int64_t first, unsigned units) const;
  mach::RegType readCore(Cursor &text, StringRef modifier) const;
  mach::RegType readList(Cursor &text, char letter, unsigned unitsEach,
                         function_ref<bool()> readSuffix) const;
  mach::RegType readA64Vector(Cursor &text, StringRef modifier) const;
  mach::RegType readA32Vector(Cursor &text, StringRef modifier, Match &match) const;
  bool readCoreField(Cursor &text, int index, StringRef modifier, Match &match) const;

  const arm::TargetInfo &arm;
  const mach::Table *tables[2];
};

} // namespace

/// The number in a name such as `d7`, or -1.
static int64_t readNumbered(Cursor &text, StringRef letter) {
  Cursor next = text;
  if (!next.consume(letter) || next.rest.empty() || !llvm::isDigit(next.rest.front()))
    return -1;
  int64_t number = next.readInteger().value_or(-1);
  text = next;
  return number;
}

mach::RegType ArmSyntax::getVector(int64_t first, unsigned units) const {
  if (first < 0 || first + units > target.getBanks()[Bank::vector].numUnits)
    return {};
  return target.getType(Bank::vector, units, static_cast<int>(first));
}

mach::RegType ArmSyntax::readCore(Cursor &text, StringRef modifier) const {
  int64_t number = -1;
  if (!arm.isA64()) {
    number = text.consumeWord("lr") ? arm::kA32LinkRegister : readNumbered(text, "r");
    number = number < 0 && text.consumeWord("sp") ? arm::kA32StackPointer : number;
    return number < 0 || number > arm::kA32LinkRegister ? nullptr
                                                        : arm.getGpr(static_cast<int>(number));
  }
  for (StringRef letter : {"x", "w"}) {
    if (modifier != "extended" && (letter == "w") != (modifier == "w"))
      continue;
    if (text.consumeWord(letter == "w" ? "wsp" : "sp"))
      return arm.getStackPointer();
    if (text.consumeWord((letter + "zr").str()))
      return arm.getGpr(arm::kA64ZeroRegister);
    if (number = readNumbered(text, letter); number >= 0 && number <= arm::kA64LinkRegister)
      return arm.getGpr(static_cast<int>(number));
  }
  return {};
}

/// Consecutive registers in braces.
mach::RegType ArmSyntax::readList(Cursor &text, char letter, unsigned unitsEach,
                                  function_ref<bool()> readSuffix) const {
  int64_t first = -1;
  unsigned count = 0;
  for (; text.consume(count == 0 ? "{" : ","); ++count) {
    int64_t number = readNumbered(text, StringRef(&letter, 1));
    first = count == 0 ? number : first;
    if (number < 0 || number != first + count || !readSuffix())
      return {};
  }
  return count != 0 && text.consume("}") ? getVector(first * unitsEach, count * unitsEach)
                                         : nullptr;
}

mach::RegType ArmSyntax::readA64Vector(Cursor &text, StringRef modifier) const {
  if (modifier.consume_front("list"))
    return readList(text, 'v', 1, [&] { return text.consumeWord(modifier); });
  if (!modifier.starts_with("."))
    return getVector(readNumbered(text, modifier), 1);
  mach::RegType reg = getVector(readNumbered(text, "v"), 1);
  return text.consumeWord(modifier) ? reg : nullptr;
}

mach::RegType ArmSyntax::readA32Vector(Cursor &text, StringRef modifier, Match &match) const {
  auto readLane = [&] {
    std::optional<int64_t> lane = text.consume("[") ? text.readInteger() : std::nullopt;
    return lane && text.consume("]") ? *lane : -1;
  };
  if (modifier == "list" || modifier == "all")
    return readList(text, 'd', 2, [&] { return modifier == "list" || text.consume("[]"); });
  if (modifier == "lanes")
    return readList(text, 'd', 2, [&] { return match.setField(neon::Field::lane, readLane()); });
  if (unsigned bits = 0; modifier.consume_front("lane") && llvm::to_integer(modifier, bits)) {
    int64_t number = readNumbered(text, "d"), lane = readLane(), perUnit = 32 / bits;
    if (number < 0 || lane < 0 || !match.setField(neon::Field::lane, lane % perUnit))
      return {};
    return getVector((2 * number) + (lane / perUnit), 1);
  }
  if (!modifier.empty())
    return {};
  for (auto [letter, units] : {std::pair("s", 1), std::pair("d", 2), std::pair("q", 4)})
    if (int64_t number = readNumbered(text, letter); number >= 0)
      return getVector(number * units, units);
  return {};
}

static std::optional<Operand> readSymbol(Cursor &text) {
  Operand symbol = {nullptr, 0};
  if (text.consume(":")) {
    symbol.relocation = text.readName();
    text.consume(":");
  }
  symbol.symbol = text.readName();
  if (text.consume("+") || text.startsWithNumber())
    symbol.number = text.readInteger();
  return symbol.symbol.empty() || !symbol.number ? std::nullopt : std::optional(symbol);
}

std::optional<Operand> ArmSyntax::readOperand(Cursor &text, const mach::OperandDesc &desc, int,
                                              StringRef modifier, Match &match) const {
  if (modifier == "writeback" && text.consume("!"))
    return desc.imm ? std::optional(Operand{nullptr, desc.imm->min}) : std::nullopt;
  if (modifier == "writeback" && !text.consume(","))
    return std::nullopt;
  if (desc.imm && text.consume("#")) {
    std::optional<int64_t> value = text.readInteger();
    if (value && desc.imm->min == INT32_MIN)
      value = llvm::SignExtend64<32>(*value);
    return value ? std::optional(Operand{nullptr, value}) : std::nullopt;
  }
  if (desc.imm && (modifier == "bare" || text.rest.ltrim().starts_with(":")))
    return readSymbol(text);

  mach::RegType reg;
  if (desc.acceptsBank(Bank::vector)) {
    reg = arm.isA64() ? readA64Vector(text, modifier) : readA32Vector(text, modifier, match);
    // A unit without a name of its own is a lane.
    if (Cursor next = text; reg && desc.units == 1 && reg.getUnits() == 2 && next.consume("[")) {
      reg = getVector(reg.getFirst() + next.readInteger().value_or(-1), 1);
      text = next;
      text.consume("]");
    }
  } else if (reg = readCore(text, modifier); reg && modifier == "pair") {
    mach::RegType second = text.consume(",") ? readCore(text, "") : nullptr;
    reg = second && second.getFirst() == reg.getFirst() + 1
              ? target.getType(Bank::gpr, 2, reg.getFirst())
              : nullptr;
  }
  return reg ? std::optional(Operand{reg}) : std::nullopt;
}

bool ArmSyntax::readCoreField(Cursor &text, int index, StringRef modifier, Match &match) const {
  int64_t value = 0;
  if (modifier == "saved") {
    // The list always starts at d8.
    while ((value == 0 || text.consume(",")) && readNumbered(text, "d") == 8 + value)
      ++value;
    return match.setFieldAt(index, value);
  }
  if (modifier != "list")
    return false;
  for (Cursor next = text; value == 0 || next.consume(","); text = next) {
    mach::RegType reg = readCore(next, "");
    if (!reg)
      break;
    value |= int64_t(1) << reg.getFirst();
  }
  return match.setFieldAt(index, value);
}

/// The constant that NEON makes of a byte and a shift.
static uint64_t expandByte(StringRef modifier, uint64_t byte, unsigned shift) {
  if (modifier != "mask")
    return byte << shift | (modifier == "ones" ? llvm::maskTrailingOnes<uint64_t>(shift) : 0);
  uint64_t mask = 0;
  for (unsigned bit = 0; bit < 8; ++bit)
    mask |= (byte >> bit & 1) * 0xff << bit * 8;
  return mask;
}

bool ArmSyntax::readField(Cursor &text, int index, StringRef modifier, Match &match) const {
  if (match.variant.row->table != &neon::table)
    return readCoreField(text, index, modifier, match);
  if (match.form->fields[index].id == static_cast<unsigned>(neon::Field::align))
    return !text.consume(":") || match.setFieldAt(index, text.readInteger().value_or(0) / 8);
  double real = 0;
  std::optional<int64_t> number;
  if (modifier == "float") {
    if (std::exchange(text.rest, "").getAsDouble(real))
      return false;
  } else if (number = text.readInteger(); !number) {
    return false;
  }
  for (unsigned shift = 0; shift < 32; shift += 8)
    for (unsigned byte = 0; byte < 256; ++byte)
      if (number ? expandByte(modifier, byte, shift) == static_cast<uint64_t>(*number)
                 : neon::expandFloatByte(byte) == real)
        return match.setFieldAt(index, byte) && match.setField(neon::Field::shift, shift);
  return false;
}

SmallVector<std::string, 1> ArmSyntax::respell(StringRef text, const Line &) const {
  auto [mnemonic, operands] = text.split(' ');
  SmallVector<StringRef, 4> parts;
  operands.split(parts, ", ");
  SmallVector<std::string, 1> all;
  auto add = [&](const Twine &spelling) { all.push_back(spelling.str()); };
  if (arm.isA64() && (mnemonic.starts_with("ldur") || mnemonic.starts_with("stur")))
    add(text.take_front(2) + text.drop_front(3));
  if (size_t size = StringRef("bhw").find(mnemonic.back()); arm.isA64() && parts.size() == 2 &&
                                                            mnemonic.drop_back().ends_with("xt") &&
                                                            size != StringRef::npos)
    add(mnemonic.take_front() + "bfx " + parts[0] + ", " + parts[0].take_front() +
        parts[1].drop_front() + ", #0, #" + Twine(8 << size));
  if (mnemonic == "vorr" && parts.size() == 3 && parts[1] == parts[2])
    add("vmov " + parts[0] + ", " + parts[1]);
  if (mnemonic == "vmov" && parts.size() == 2)
    add("vmov.32 " + operands);
  if (mnemonic == "rsb" && parts.size() == 3 && parts[2] == "#0")
    add("neg " + parts[0] + ", " + parts[1]);
  if (mnemonic == "cmp" && parts.size() == 3 && arm.isA64())
    add("subs " + parts[0].take_front() + "zr, " + operands);
  if (unsigned bits = 0, index = 0; mnemonic.starts_with("vext.") && parts.size() == 4 &&
                                    llvm::to_integer(mnemonic.split('.').second, bits) &&
                                    llvm::to_integer(parts[3].drop_front(), index))
    add("vext.8 " + operands.split('#').first + "#" + Twine(index * bits / 8));
  // A constant that is shifted by 12.
  if (int64_t value = 0; parts.size() > 2 && parts.back() == "lsl #12" &&
                         parts.end()[-2].starts_with("#") &&
                         !parts.end()[-2].drop_front().getAsInteger(0, value))
    add(text.take_front(parts.end()[-2].begin() - text.begin()) + "#" + Twine(value << 12));
  return all;
}

/// In little-endian code all loads of whole registers are alike, and so are all such stores.
std::string ArmSyntax::findEquivalent(StringRef text) const {
  auto [mnemonic, operands] = text.split(' ');
  std::string bytewise = mnemonic.take_front(3).str() + "1.8 ";
  if (mnemonic.starts_with("vld1.") || mnemonic.starts_with("vst1."))
    return operands.split('}').first.contains('[') ? "" : bytewise + operands.str();
  auto [base, list] = operands.split(", ");
  if (mnemonic != "vldmia" && mnemonic != "vstmia")
    return {};
  StringRef end = base.consume_back("!") ? "]!" : "]";
  return (bytewise + list + ", [" + base + end).str();
}

std::optional<Syntax::Conditional> ArmSyntax::splitCondition(const Line &line,
                                                             const Listing &listing) const {
  constexpr int64_t kAlways = 14;
  int at = listing.mc.instructions->get(line.inst.getOpcode()).findFirstPredOperandIdx();
  if (arm.isA64() || at < 0 || line.inst.getOperand(at).getImm() >= kAlways)
    return std::nullopt;
  auto test = [&](mach::FormRef variant) {
    Match match = {variant, variant.form, {}, {Operand{target.getType(Bank::nzcv, 1, 0)}}};
    match.setFieldAt(0, line.inst.getOperand(at).getImm());
    return match;
  };
  llvm::MCInst always = line.inst;
  always.getOperand(at).setImm(kAlways);
  return Conditional{test(a32::Opcode::it), test(a32::Opcode::b_cond), listing.spell(always)};
}

Syntax::Transfer ArmSyntax::getTransfer(StringRef text) const {
  using Kind = Transfer::Kind;
  if (text == "ret" || text == "bx lr" || text == "mov pc, lr")
    return {Kind::Return};
  Cursor cursor(text);
  if (cursor.consumeWord("br") || cursor.consumeWord("bx") || cursor.consume("add pc,") ||
      cursor.consume("ldr pc,") || cursor.consume("mov pc,")) {
    cursor.consume("[");
    cursor.consume("pc,");
    return {Kind::Computed, Operand{readCore(cursor, "")}};
  }
  Kind kind = cursor.consumeWord("b") ? Kind::Jump : Kind::Call;
  std::optional<Operand> to;
  if (kind == Kind::Jump || cursor.consumeWord("bl"))
    to = readSymbol(cursor);
  else if (cursor.consumeWord("blr") || cursor.consumeWord("blx"))
    to = Operand{readCore(cursor, "")};
  return to && to->isKnown() && cursor.rest.empty() ? Transfer{kind, *to} : Transfer();
}

mach::RegType ArmSyntax::findRegister(StringRef name) const {
  if (llvm::is_contained({"NZCV", "CPSR", "APSR", "APSR_NZCV"}, name))
    return target.getType(Bank::nzcv, 1, 0);
  if (arm.isA64() && (name == "FP" || name == "LR"))
    return arm.getGpr(arm::kA64LinkRegister - (name == "FP" ? 1 : 0));
  Cursor text(name);
  Match unused;
  mach::RegType reg = readCore(text, "extended");
  if (!reg && arm.isA64() && StringRef("BHSDQ").contains(name.front()))
    reg = readA64Vector(text, name.take_front());
  else if (!reg && !arm.isA64())
    reg = readA32Vector(text, "", unused);
  return text.rest.empty() ? reg : nullptr;
}

std::unique_ptr<Syntax> raise::createArmSyntax(const mach::TargetInfo &target) {
  return std::make_unique<ArmSyntax>(static_cast<const arm::TargetInfo &>(target));
}
