#include "conversions/raise/Matcher.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;

static bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }

bool Cursor::consume(StringRef word) {
  StringRef next = rest.ltrim(' ');
  if (!next.consume_front_insensitive(word))
    return false;
  rest = next;
  return true;
}

bool Cursor::consumeWord(StringRef word) {
  Cursor next = *this;
  if (!next.consume(word) || !next.isBetweenWords())
    return false;
  *this = next;
  return true;
}

bool Cursor::startsWithNumber() {
  StringRef digits = (rest = rest.ltrim(' '));
  digits.consume_front("-");
  return !digits.empty() && llvm::isDigit(digits.front());
}

std::optional<int64_t> Cursor::readInteger() {
  bool isNegative = consume("-");
  rest = rest.ltrim(' ');
  uint64_t value = 0;
  if (rest.consumeInteger(rest.consume_front("0x") ? 16 : 10, value))
    return std::nullopt;
  return static_cast<int64_t>(isNegative ? -value : value);
}

StringRef Cursor::readName() {
  bool isQuoted = consume("\"");
  rest = rest.ltrim(isQuoted ? "" : " ");
  StringRef name = isQuoted ? rest.split('"').first : rest.take_while(isNameCharacter);
  rest = rest.substr(name.size() + (isQuoted ? 1 : 0));
  return name.contains('\\') ? "" : name;
}

bool Cursor::isBetweenWords() const {
  return rest.empty() || rest.begin() == start || !isNameCharacter(rest.front()) ||
         !isNameCharacter(rest.begin()[-1]);
}

void raise::forEachName(StringRef text, function_ref<void(StringRef)> visit) {
  for (Cursor cursor(text); !cursor.rest.empty();) {
    StringRef name = cursor.readName();
    if (name.empty())
      cursor.rest = cursor.rest.substr(1);
    else
      visit(name);
  }
}

bool Match::setFieldAt(int index, int64_t value) {
  if (!form->fields[index].accepts(value) || (fields[index] && *fields[index] != value))
    return false;
  fields[index] = static_cast<int32_t>(value);
  return true;
}

mach::InstOp Match::build(mach::InstBuilder &builder, Block *taken, Block *otherwise) const {
  SmallVector<Value, 4> values;
  for (const Operand &operand : operands) {
    if (operand.reg)
      values.push_back(builder.physReg(operand.reg));
    else if (operand.symbol.empty())
      values.push_back(builder.imm(*operand.number));
    else
      values.push_back(builder.symbol(operand.symbol, *operand.number, operand.relocation));
  }
  SmallVector<mach::FieldValue, 4> given;
  for (auto [desc, value] : llvm::zip(form->fields, fields))
    if (value)
      given.emplace_back(desc.id, *value);
  if (taken)
    return builder.branch(variant, values, taken, otherwise, given);
  auto types = llvm::map_to_vector<2>(results, [](const Operand &x) -> Type { return x.reg; });
  return builder.instWithTypes(variant, types, values, given);
}

namespace {

/// The variants of a table, by how their text starts.
using Index = llvm::StringMap<SmallVector<std::pair<mach::FormRef, const mach::Form *>, 2>>;

class TemplateReader {
public:
  TemplateReader(const mach::TargetInfo &target, const OperandReader &reader)
      : target(target), reader(reader) {}

  /// Reads all of `text` as `pattern`, and then fills in what the text leaves implicit.
  bool read(StringRef pattern, Cursor text, Match &match) const;

private:
  bool readReference(StringRef reference, Cursor &text, Match &match) const;
  bool readOperand(char kind, unsigned index, StringRef modifier, Cursor &text, Match &match) const;
  bool complete(Match &match) const;

  const mach::TargetInfo &target;
  const OperandReader &reader;
};

} // namespace

static const Index &getIndex(const mach::Table &table) {
  static std::mutex mutex;
  static std::map<const mach::Table *, Index> indices;
  std::scoped_lock lock(mutex);
  auto [entry, isNew] = indices.try_emplace(&table);
  for (const mach::Row &row : isNew ? table.rows : ArrayRef<mach::Row>()) {
    for (const mach::Form &form : row.forms) {
      StringRef text = form.assembly;
      std::string stem = text.consume_front("${n0}") ? row.getMnemonic().str() : "";
      stem += text.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
      if (!stem.empty() && form.bytes != 0)
        entry->second[stem].push_back({{&row, row.findVariant(form.variantId)}, &form});
    }
  }
  return entry->second;
}

bool TemplateReader::readOperand(char kind, unsigned index, StringRef modifier, Cursor &text,
                                 Match &match) const {
  bool isResult = kind == 'r';
  const mach::OperandDesc &desc = (isResult ? match.form->results : match.form->operands)[index];
  std::optional<Operand> found =
      reader.readOperand(text, desc, isResult ? -1 : static_cast<int>(index), modifier, match);
  if (!found)
    return false;
  if (found->reg
          ? !desc.acceptsBank(target.getBank(found->reg)) || found->reg.getUnits() != desc.units
          : !desc.imm || (found->symbol.empty() && !target.acceptsImm(desc, *found->number)))
    return false;
  Operand &slot = isResult ? match.results[index] : match.operands[index];
  if (slot.isKnown() && !(slot == *found))
    return false;
  slot = std::move(*found);
  return true;
}

/// `reference` is what stands between `${` and `}`.
bool TemplateReader::readReference(StringRef reference, Cursor &text, Match &match) const {
  int index = reference[1] - '0';
  StringRef modifier = reference.drop_front(2);
  switch (reference.front()) {
  case 'n':
    return text.consume(match.variant.row->getMnemonic());
  case 't':
    return !(match.label = text.readName()).empty();
  case 'f':
    break;
  default:
    return readOperand(reference.front(), index, modifier, text, match);
  }
  if (!modifier.empty())
    return reader.readField(text, index, modifier, match);
  for (auto [value, keyword] : llvm::enumerate(match.form->fields[index].keywords))
    if (text.consumeWord(keyword))
      return match.setFieldAt(index, static_cast<int64_t>(value));
  std::optional<int64_t> value = text.readInteger();
  return value && match.setFieldAt(index, *value);
}

bool TemplateReader::complete(Match &match) const {
  auto fill = [&](Operand &slot, const mach::OperandDesc &desc, ArrayRef<Operand> others) {
    if (!slot.isKnown() && desc.tiedTo >= 0)
      slot = others[desc.tiedTo];
    if (!slot.isKnown() && desc.banks != 0 &&
        (desc.fixed >= 0 || target.getBanks()[desc.defaultBank].kind == mach::BankInfo::Kind::Flag))
      slot.reg = target.getType(desc.defaultBank, desc.units, std::max<int>(desc.fixed, 0));
    if (!slot.isKnown() && desc.imm && desc.imm->min == desc.imm->max)
      slot.number = desc.imm->min;
    return slot.isKnown();
  };
  for (auto [slot, desc] : llvm::zip(match.results, match.form->results))
    if (!fill(slot, desc, match.operands) || !slot.reg)
      return false;
  for (auto [slot, desc] : llvm::zip(match.operands, match.form->operands))
    if (!fill(slot, desc, match.results))
      return false;
  return true;
}

bool TemplateReader::read(StringRef pattern, Cursor text, Match &match) const {
  while (!pattern.empty()) {
    if (pattern.consume_front("<<")) {
      Match with = match;
      if (read(pattern, text, with)) {
        match = std::move(with);
        return true;
      }
      pattern = pattern.split(">>").second;
    } else if (pattern.consume_front("${")) {
      size_t end = pattern.find('}', 2);
      if (!readReference(pattern.take_front(end), text, match))
        return false;
      pattern = pattern.drop_front(end + 1);
    } else if (!pattern.consume_front(">>")) {
      if (pattern.front() == ' ' ? !text.isBetweenWords() : !text.consume(pattern.take_front()))
        return false;
      pattern = pattern.drop_front();
    }
  }
  return text.rest.trim().empty() && complete(match);
}

SmallVector<Match, 1> raise::findMatches(StringRef text, ArrayRef<const mach::Table *> tables,
                                         const mach::TargetInfo &target,
                                         const OperandReader &reader) {
  // Other rows may print the same text and mean more by it, so they come last.
  SmallVector<Match, 1> matches, aliases;
  StringRef mnemonic = text.split(' ').first;
  for (StringRef stem = mnemonic; !stem.empty(); stem = stem.drop_back()) {
    for (const mach::Table *table : tables) {
      for (auto [variant, form] : getIndex(*table).lookup(stem)) {
        if (target.findForm(variant) != form)
          continue;
        Match match = {variant, form};
        match.results.resize(form->results.size());
        match.operands.resize(form->operands.size());
        if (TemplateReader(target, reader).read(form->assembly, Cursor(text), match))
          (mnemonic.starts_with(variant.row->getMnemonic()) ? matches : aliases)
              .push_back(std::move(match));
      }
    }
  }
  llvm::move(aliases, std::back_inserter(matches));
  return matches;
}
