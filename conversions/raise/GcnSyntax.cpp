// Reads the operands and modifiers that GcnPrinter writes, in the spelling of LLVM's printer.

#include "conversions/emit/GcnPrinter.h"
#include "conversions/raise/Syntax.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using namespace lathe::raise;

namespace {

class GcnSyntax final : public Syntax {
public:
  explicit GcnSyntax(const mach::TargetInfo &target) : Syntax(target) {}

private:
  std::optional<Operand> readOperand(Cursor &text, const mach::OperandDesc &desc, int index,
                                     StringRef modifier, Match &match) const override;
  bool readField(Cursor &text, int index, StringRef modifier, Match &match) const override;
  ArrayRef<const mach::Table *> getTables() const override { return tables; }
  std::unique_ptr<lathe::AsmPrinter> createPrinter(ModuleOp module,
                                                   raw_ostream &out) const override {
    return createGcnPrinter(module, out);
  }
  SmallVector<std::string, 1> respell(StringRef text, const Line &line) const override;
  unsigned getSequenceLength(StringRef mnemonic) const override {
    return mnemonic == "s_getpc_b64" ? 3 : 1;
  }
  bool accepts(const Match &match) const override;
  Transfer getTransfer(StringRef text) const override;
  std::optional<int64_t> getDistance(const Line &line) const override;
  mach::RegType findRegister(StringRef name) const override;
  bool isHarmless(StringRef name) const override { return name == "MODE"; }

  mach::RegType readRegister(Cursor &text) const;
  std::optional<Operand> readPlain(Cursor &text, const mach::OperandDesc &desc,
                                   StringRef modifier) const;

  const mach::Table *tables[1] = {&gcn::table};
};

} // namespace

mach::RegType GcnSyntax::readRegister(Cursor &text) const {
  Cursor next = text;
  StringRef name = next.readName();
  if (name.size() == 1 && next.consume("[")) {
    next.rest = next.rest.split(']').second;
    name = StringRef(name.begin(), next.rest.empty() ? text.rest.end() - name.begin()
                                                     : next.rest.begin() - name.begin());
  }
  std::optional<NamedRegister> named = parseRegisterName(name);
  if (name.consume_front("flat_scratch"))
    named = {Bank::sgpr, kFlatScratch + (name == "_hi" ? 1 : 0), name.empty() ? 2U : 1U};
  if (!named || named->first + named->units > target.getBanks()[named->bank].numUnits)
    return {};
  text = next;
  return target.getType(named->bank, named->units, static_cast<int>(named->first));
}

static std::optional<int64_t> readConstant(Cursor &text, const mach::OperandDesc &desc) {
  unsigned width = getConstantWidth(desc);
  StringRef token =
      text.rest.take_while([](char c) { return llvm::isAlnum(c) || c == '-' || c == '.'; });
  if (!token.contains('.')) {
    std::optional<int64_t> value = text.readInteger();
    return value && desc.imm->min < 0 ? llvm::SignExtend64(*value, width) : value;
  }
  APFloat real(width == 16 ? APFloat::IEEEhalf()
                           : (width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble()));
  if (llvm::errorToBool(real.convertFromString(token, APFloat::rmNearestTiesToEven).takeError()))
    return std::nullopt;
  text.rest = text.rest.drop_front(token.size());
  return real.bitcastToAPInt().getSExtValue();
}

/// With a modifier, that is the relocation, and the template itself has the last addend.
static std::optional<Operand> readSymbol(Cursor &text, StringRef modifier) {
  Operand symbol = {nullptr, 0, text.readName().str()};
  while (text.consume("@"))
    symbol.relocation += (symbol.relocation.empty() ? "" : "@") + text.readName().str();
  if (symbol.symbol.empty() ||
      (!modifier.empty() && std::exchange(symbol.relocation, "") != modifier))
    return std::nullopt;
  Cursor next = text;
  if (next.consume("+") || next.startsWithNumber()) {
    std::optional<int64_t> offset = next.readInteger();
    if (modifier.empty() || next.rest.starts_with("+")) {
      symbol.number = offset;
      text = next;
    }
  }
  return symbol.number ? std::optional(symbol) : std::nullopt;
}

std::optional<Operand> GcnSyntax::readPlain(Cursor &text, const mach::OperandDesc &desc,
                                            StringRef modifier) const {
  if (mach::RegType reg = readRegister(text)) {
    if (modifier.empty())
      return Operand{reg};
    int first = reg.getFirst() - (modifier == "hi" ? 1 : 0);
    if (first < 0 || reg.getUnits() != 1)
      return std::nullopt;
    return Operand{target.getType(target.getBank(reg), 2, first)};
  }
  if (!desc.imm)
    return std::nullopt;
  // Any other name without a relocation is a register that Lathe has no type for.
  if (!text.startsWithNumber()) {
    std::optional<Operand> symbol = readSymbol(text, modifier);
    return symbol && (desc.banks == 0 || !symbol->relocation.empty()) ? symbol : std::nullopt;
  }
  std::optional<int64_t> value = readConstant(text, desc);
  return value ? std::optional(Operand{nullptr, value}) : std::nullopt;
}

std::optional<Operand> GcnSyntax::readOperand(Cursor &text, const mach::OperandDesc &desc,
                                              int index, StringRef modifier, Match &match) const {
  bool isExtended = text.consume("sext(");
  bool isWrapped = text.consume("neg(");
  bool isNegated = isWrapped || (!text.startsWithNumber() && text.consume("-"));
  bool isAbsolute = text.consume("|");
  std::optional<Operand> operand = readPlain(text, desc, modifier);
  if ((isAbsolute && !text.consume("|")) || ((isExtended || isWrapped) && !text.consume(")")))
    return std::nullopt;
  for (auto [isSet, field] : {std::pair(isExtended, Field::sext), std::pair(isNegated, Field::neg),
                              std::pair(isAbsolute, Field::abs)}) {
    if (!isSet)
      continue;
    int position = match.form->findField(field);
    if (position < 0 || index < 0 ||
        !match.setFieldAt(
            position, std::exchange(match.fields[position], std::nullopt).value_or(0) | 1 << index))
      return std::nullopt;
  }
  return operand;
}

bool GcnSyntax::readField(Cursor &text, int index, StringRef modifier, Match &match) const {
  const mach::FieldDesc &field = match.form->fields[index];
  if (modifier == "list") {
    int64_t mask = 0;
    for (unsigned bit = 0; bit < 8 && text.consume(bit == 0 ? "[" : ","); ++bit)
      mask |= int64_t(text.readInteger() == 1) << bit;
    return text.consume("]") && match.setFieldAt(index, mask);
  }
  auto spell = [&](int32_t value) -> std::string {
    if (modifier == "dpp")
      return getDppSpelling(value);
    if (modifier == "upper")
      return field.keywords[value].str();
    if (modifier == "omod" && value != 0)
      return (field.keywords[value].drop_back() + ":" + field.keywords[value].take_back()).str();
    return value == field.defaultValue ? "" : modifier.str();
  };
  for (int32_t value = field.min; value <= field.max; ++value)
    if (std::string spelling = spell(value); !spelling.empty() && text.consumeWord(spelling))
      return match.setFieldAt(index, value);
  return false;
}

SmallVector<std::string, 1> GcnSyntax::respell(StringRef text, const Line &line) const {
  // LLVM has names for some numbers, which the encoding has in its first word.
  uint32_t word = llvm::support::endian::read32le(line.bytes.data());
  std::string low = std::to_string(word & 0xffff), result = text.str();
  auto replace = [&](StringRef start, char last, const Twine &by) {
    size_t at = result.find(start);
    if (at != std::string::npos)
      result.replace(at, result.find(last, at) + 1 - at, by.str());
  };
  replace("swizzle(", ')', low);
  replace("sendmsg(", ')', low);
  replace("gpr_idx(", ')',
          Twine(text.starts_with("s_set_gpr_idx_on") ? word >> 8 & 15 : word & 15));
  auto [id, offset, size] = HardwareBits::decode(word);
  replace("hwreg(", ')', "hwreg(" + Twine(id) + ", " + Twine(offset) + ", " + Twine(size) + ")");
  replace("format:[", ']', "format:" + Twine(word >> 19 & 127));

  // These rows spell every field, and LLVM leaves out those that are 0.
  if (text.split(' ').first.ends_with("_f8f6f4")) {
    auto supply = [&](StringRef field, StringRef next) {
      if (!StringRef(result).contains(field.split(':').first.str() + ":"))
        result.insert(std::min(result.find(next), result.size()), field);
    };
    supply(" blgp:0", "\n");
    supply(" cbsz:0", " blgp:");
    if (text.contains("_scale_"))
      supply(" op_sel:[0,0]", " op_sel_hi:");
  }

  // An address's offset is folded into the addends that count from s_getpc_b64.
  for (auto [half, addend] : {std::pair("rel32@lo", 4), std::pair("rel32@hi", 12)}) {
    size_t at = result.find(half);
    if (at == std::string::npos || !text.contains('\n'))
      continue;
    Cursor number(StringRef(result).drop_front(at + strlen(half)));
    number.consume("+");
    if (std::optional<int64_t> sum = number.readInteger(); sum && *sum != addend)
      result = result.substr(0, at) + half + (*sum > addend ? "+" : "") +
               std::to_string(*sum - addend) + "+" + std::to_string(addend) + number.rest.str();
  }
  SmallVector<std::string, 1> all = {result};
  // LLVM names the encoding of some instructions that have only one, and not of some that have two.
  auto [mnemonic, operands] = StringRef(result).split(' ');
  if (mnemonic.ends_with("_e32") || mnemonic.ends_with("_e64"))
    all.push_back((mnemonic.drop_back(4) + " " + operands).str());
  else if (mnemonic.starts_with("v_"))
    all.push_back((mnemonic + (line.bytes.size() == 4 ? "_e32 " : "_e64 ") + operands).str());
  return all;
}

/// The pseudo-instructions promise more than their text does.
bool GcnSyntax::accepts(const Match &match) const {
  auto is = [&](Opcode opcode) { return match.variant.row == mach::FormRef(opcode).row; };
  bool isReturn =
      !match.operands.empty() && match.operands[0].reg == target.getType(Bank::sgpr, 2, 30);
  if (is(Opcode::s_return) || is(Opcode::s_setpc_b64))
    return isReturn == is(Opcode::s_return);
  return !is(Opcode::s_end_wave) && !is(Opcode::s_ballot) && !is(Opcode::s_move_stack) &&
         !is(Opcode::s_call);
}

Syntax::Transfer GcnSyntax::getTransfer(StringRef text) const {
  Cursor cursor(text);
  if (cursor.consumeWord("s_setpc_b64") && !text.ends_with("s[30:31]"))
    return {Transfer::Kind::Computed, Operand{readRegister(cursor)}};
  if (!cursor.consumeWord("s_branch"))
    return {};
  Operand label = {nullptr, 0, cursor.readName().str()};
  return cursor.rest.empty() ? Transfer{Transfer::Kind::Jump, label} : Transfer();
}

std::optional<int64_t> GcnSyntax::getDistance(const Line &line) const {
  if ((line.getHead() != "s_branch" && !line.getHead().starts_with("s_cbranch_")) ||
      line.inst.size() != 1 || !line.inst.getOperand(0).isImm())
    return std::nullopt;
  return 4 + (4 * int64_t(static_cast<int16_t>(line.inst.getOperand(0).getImm())));
}

mach::RegType GcnSyntax::findRegister(StringRef name) const {
  std::string lower = name.lower();
  // As in VGPR7, VCC_LO, M0_gfxpre11 and FLAT_SCR_LO_vi.
  if (name.drop_front().starts_with("GPR"))
    lower.erase(1, 3);
  else if (name.starts_with("M0") && !name.contains("16"))
    lower = "m0";
  else if (name.starts_with("FLAT_SCR_LO") || name.starts_with("FLAT_SCR_HI"))
    lower = "flat_scratch" + lower.substr(strlen("flat_scr"), 3);
  Cursor text(lower);
  mach::RegType reg = readRegister(text);
  return text.rest.empty() ? reg : nullptr;
}

std::unique_ptr<Syntax> raise::createGcnSyntax(const mach::TargetInfo &target) {
  return std::make_unique<GcnSyntax>(target);
}
