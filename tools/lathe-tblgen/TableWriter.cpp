#include "tools/lathe-tblgen/TableWriter.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace lathe;

using Records = std::vector<const Record *>;

static StringRef getName(const Record *record) { return record->getValueAsString("name"); }

[[noreturn]] static void fail(const Record *inst, const Twine &message) {
  PrintFatalError(inst, "'" + getName(inst) + "' " + message);
}

static std::string quote(StringRef text) {
  std::string result = "\"";
  raw_string_ostream(result).write_escaped(text) << '"';
  return result;
}

static std::string toIdentifier(StringRef name) {
  if (name.empty())
    return "plain";
  std::string result = name.str();
  std::replace_if(result.begin(), result.end(), [](char c) { return !isAlnum(c); }, '_');
  if (is_contained({"and", "or", "xor", "not", "short", "long", "signed", "unsigned", "float",
                    "double", "default", "return", "register", "inline", "break"},
                   name))
    result += '_';
  return result;
}

static std::vector<StringRef> getNamesInDefinitionOrder(Records records) {
  sort(records, LessRecordByID());
  std::vector<StringRef> names;
  transform(records, std::back_inserter(names), getName);
  return names;
}

static void sortAndUnique(std::vector<StringRef> &names) {
  sort(names);
  names.erase(unique(names), names.end());
}

static size_t indexOf(ArrayRef<StringRef> names, StringRef name) {
  return find(names, name) - names.begin();
}

/// The union of the list `member` of an instruction and of its form.
static Records getCombined(const Record *inst, const Record *form, StringRef member) {
  Records records = inst->getValueAsListOfDefs(member);
  append_range(records, form->getValueAsListOfDefs(member));
  return records;
}

static uint64_t getMask(ArrayRef<StringRef> names, const Records &records) {
  uint64_t mask = 0;
  for (const Record *record : records)
    mask |= uint64_t(1) << indexOf(names, getName(record));
  return mask;
}

static std::vector<StringRef> getFieldNames(const Record *form) {
  std::vector<StringRef> names;
  transform(form->getValueAsListOfDefs("fields"), std::back_inserter(names), getName);
  return names;
}

static void writeEnum(raw_ostream &out, StringRef head, ArrayRef<StringRef> names) {
  out << "enum " << head << " {\n";
  for (StringRef name : names)
    out << "  " << toIdentifier(name) << ",\n";
  out << "};\n";
}

/// Resolves the names in a form's assembly text: see mach::Form::assembly.
static std::string compileAssembly(const Record *inst, const Record *form) {
  std::vector<StringRef> fieldNames = getFieldNames(form);
  auto resolve = [&](StringRef name) -> std::pair<char, size_t> {
    if (std::optional<unsigned> index = form->getValueAsDag("outputs")->getArgNo(name))
      return {'r', *index};
    if (std::optional<unsigned> index = form->getValueAsDag("inputs")->getArgNo(name))
      return {'o', *index};
    if (is_contained(fieldNames, name))
      return {'f', indexOf(fieldNames, name)};
    if (name == "name" || name == "target")
      return {name.front(), 0};
    fail(inst, "has no operand, result or field named '" + name + "'");
  };

  std::string result;
  StringRef text = form->getValueAsString("assembly");
  if (text.count("<<") != text.count(">>"))
    fail(inst, "has an unclosed '<<'");
  for (size_t at = 0; (at = text.find('$')) != StringRef::npos;) {
    result += text.take_front(at);
    text = text.drop_front(at + 1);
    StringRef name;
    StringRef modifier;
    if (text.consume_front("{")) {
      std::tie(name, text) = text.split('}');
      std::tie(name, modifier) = name.split(':');
    } else {
      name = text.take_while([](char c) { return isAlnum(c) || c == '_'; });
      text = text.drop_front(name.size());
    }
    auto [kind, index] = resolve(name);
    result += ("${" + Twine(kind) + Twine(static_cast<char>('0' + index)) + modifier + "}").str();
  }
  return result + text.str();
}

TableWriter::TableWriter(const RecordKeeper &records, StringRef dialect)
    : dialect(dialect), insts(records.getAllDerivedDefinitions("Inst")),
      banks(getNamesInDefinitionOrder(records.getAllDerivedDefinitions("Bank"))),
      features(getNamesInDefinitionOrder(records.getAllDerivedDefinitions("Feature"))) {
  sort(insts, [](const Record *a, const Record *b) { return getName(a) < getName(b); });
  for (const Record *inst : insts) {
    if (!opcodes.empty() && opcodes.back() == getName(inst))
      fail(inst, "is defined twice");
    opcodes.push_back(getName(inst));
    for (const Record *form : inst->getValueAsListOfDefs("forms")) {
      variants.push_back(form->getValueAsString("variant"));
      append_range(fields, getFieldNames(form));
    }
  }
  transform(records.getAllDerivedDefinitions("Trait"), std::back_inserter(traits), getName);
  for (Names *names : {&variants, &fields, &traits})
    sortAndUnique(*names);
  if (banks.size() > 8 || features.size() > 64 || traits.size() > 64)
    PrintFatalError("a table may have 8 banks, 64 features and 64 traits");
}

void TableWriter::writeMachineEnums(raw_ostream &out) const {
  out << "namespace Bank {\n";
  writeEnum(out, ": unsigned", banks);
  out << "}\n";
  writeEnum(out, "class Feature : uint8_t", features);
}

void TableWriter::writeOpcodes(raw_ostream &out) const {
  writeEnum(out, "class Opcode : uint16_t", opcodes);
  writeEnum(out, "class Variant : uint16_t", variants);
  writeEnum(out, "class Field : uint16_t", fields);
  writeEnum(out, "class Trait : uint8_t", traits);
  out << "extern const ::lathe::mach::Table table;\n"
         "inline const ::lathe::mach::Table &getTable(Opcode) { return table; }\n";
}

std::string TableWriter::defineArray(StringRef type, ArrayRef<std::string> elements) {
  if (elements.empty())
    return "{}";
  std::string contents = join(elements, ",\n  ");
  std::string &name = arrayNames[(type + contents).str()];
  if (name.empty()) {
    name = "kArray" + utostr(arrayNames.size());
    arrays += formatv("static constexpr {0} {1}[] = {{\n  {2}};\n", type, name, contents);
  }
  return name;
}

std::string TableWriter::getOperands(const Record *inst, const Record *form, bool results) {
  const DagInit *own = form->getValueAsDag(results ? "outputs" : "inputs");
  const DagInit *other = form->getValueAsDag(results ? "inputs" : "outputs");
  std::vector<std::string> elements;
  for (unsigned index = 0; index < own->getNumArgs(); ++index) {
    const auto *init = dyn_cast<DefInit>(own->getArg(index));
    StringRef name = own->getArgNameStr(index);
    if (!init || !init->getDef()->isSubClassOf("Operand") || name.empty())
      fail(inst, "needs an Operand and a name for each operand and result");
    const Record *operand = init->getDef();
    bool optional = operand->getValueAsBit("optional");
    if (optional && (!results || index + 1 != own->getNumArgs()))
      fail(inst, "may have only its last result optional");

    int tiedTo = -1;
    for (const Record *tie : form->getValueAsListOfDefs("ties")) {
      std::optional<unsigned> partner =
          other->getArgNo(tie->getValueAsString(results ? "operand" : "result"));
      if (!partner)
        fail(inst, "ties a name that it does not have");
      if (tie->getValueAsString(results ? "result" : "operand") == name)
        tiedTo = static_cast<int>(*partner);
    }

    std::string imm = "nullptr";
    if (const Record *range = operand->getValueAsDef("imm"); range->getName() != "NoImm")
      imm = defineArray("::lathe::mach::ImmDesc",
                        formatv("{{int64_t({0:x}ULL), {1}, {2}, {3}}",
                                static_cast<uint64_t>(range->getValueAsInt("min")),
                                range->getValueAsInt("max"), range->getValueAsInt("multiple"),
                                quote(range->getValueAsString("rule")))
                            .str());
    Records files = operand->getValueAsListOfDefs("banks");
    elements.push_back(
        formatv("{{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}, {11}}", quote(name), imm,
                getMask(banks, files), files.empty() ? 0 : indexOf(banks, getName(files.front())),
                operand->getValueAsInt("units"), operand->getValueAsInt("align"),
                operand->getValueAsInt("limit"), operand->getValueAsInt("fixed"),
                operand->getValueAsInt("hint"), tiedTo, optional,
                results && is_contained(form->getValueAsListOfStrings("earlyClobbers"), name)));
  }
  return defineArray("::lathe::mach::OperandDesc", elements);
}

std::string TableWriter::getFields(const Record *inst, const Record *form) {
  std::vector<std::string> elements;
  for (const Record *field : form->getValueAsListOfDefs("fields")) {
    // An instruction's syntax and its generic form use these for themselves.
    if (is_contained({"variant", "access", "volatile", "invariant", "object", "implicit_uses",
                      "implicit_defs", "successor_operands"},
                     getName(field)))
      fail(inst, "has a field with the reserved name '" + getName(field) + "'");
    std::vector<std::string> keywords;
    transform(field->getValueAsListOfStrings("keywords"), std::back_inserter(keywords), quote);
    elements.push_back(formatv("{{{0}, {1}, {2}, {3}, {4}, {5}, {6}}", quote(getName(field)),
                               indexOf(fields, getName(field)), field->getValueAsInt("min"),
                               field->getValueAsInt("max"), field->getValueAsInt("multiple"),
                               field->getValueAsInt("default"),
                               defineArray("::llvm::StringLiteral", keywords)));
  }
  std::string name = defineArray("::lathe::mach::FieldDesc", elements);
  if (elements.size() > 4)
    arrays += formatv("static_assert(std::size({0}) <= ::lathe::mach::kMaxFields);\n", name);
  return name;
}

std::string TableWriter::getForm(const Record *inst, const Record *form, bool hasAlternative) {
  for (StringRef name : form->getValueAsListOfStrings("earlyClobbers"))
    if (!form->getValueAsDag("outputs")->getArgNo(name))
      fail(inst, "has no result named '" + name + "'");
  std::string flags = "0";
  for (const Record *flag : getCombined(inst, form, "flags"))
    flags += formatv(" | 1U << unsigned(::lathe::mach::Flag::{0})", flag->getName());
  StringRef variant = form->getValueAsString("variant");
  // In sequence, so that the arrays are numbered alike by every compiler.
  std::string results = getOperands(inst, form, /*results=*/true);
  std::string operands = getOperands(inst, form, /*results=*/false);
  return formatv("{{{0}, {1}, {2}, {3}, {4}, {5:x}, {6:x}, {7}, {8}, {9}, {10}, {11}}",
                 quote(variant), quote(compileAssembly(inst, form)), results, operands,
                 getFields(inst, form), getMask(traits, getCombined(inst, form, "traits")),
                 getMask(features, getCombined(inst, form, "needs")), flags,
                 indexOf(variants, variant), hasAlternative, form->getValueAsInt("bytes"),
                 form->getValueAsInt("latency"));
}

std::string TableWriter::getRow(const Record *inst) {
  MapVector<StringRef, Records> byVariant;
  for (const Record *form : inst->getValueAsListOfDefs("forms"))
    byVariant[form->getValueAsString("variant")].push_back(form);
  if (byVariant.empty())
    fail(inst, "has no forms");

  auto getShape = [](const Record *form) {
    return std::tuple(form->getValueAsDag("outputs")->getNumArgs(),
                      form->getValueAsDag("inputs")->getNumArgs(), getFieldNames(form));
  };
  std::vector<std::string> forms;
  for (const auto &[variant, alternatives] : byVariant) {
    if (variant.empty() && !forms.empty())
      fail(inst, "may leave only its first variant without a keyword");
    for (auto [index, form] : enumerate(alternatives)) {
      if (getShape(form) != getShape(alternatives.front()))
        fail(inst, "has forms of variant '" + variant + "' whose operands or fields differ");
      forms.push_back(getForm(inst, form, index + 1 != alternatives.size()));
    }
  }

  auto getOpcode = [&](StringRef name) { return lower_bound(opcodes, name) - opcodes.begin(); };
  StringRef partner = inst->getValueAsString("partner");
  if (!partner.empty() && !binary_search(opcodes, partner))
    fail(inst, "has the unknown partner '" + partner + "'");
  return formatv("{{{0}, &table, {1}, {2}, {3}}", quote((dialect + "." + getName(inst)).str()),
                 defineArray("::lathe::mach::Form", forms), getOpcode(getName(inst)),
                 partner.empty() ? -1 : getOpcode(partner));
}

void TableWriter::writeTable(raw_ostream &out) {
  auto defineNames = [&](const Names &names) {
    return defineArray("::llvm::StringLiteral", map_to_vector(names, quote));
  };
  std::string rows = defineArray(
      "::lathe::mach::Row", map_to_vector(insts, [&](const Record *inst) { return getRow(inst); }));
  std::string bankNames = defineNames(banks);
  std::string featureNames = defineNames(features);
  out << arrays
      << formatv("constexpr ::lathe::mach::Table table = {{{0}, {1}, {2}, {3}};\n", quote(dialect),
                 rows, bankNames, featureNames);
}
