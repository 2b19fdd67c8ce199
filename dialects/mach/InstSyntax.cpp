#include "dialects/mach/InstSyntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe::mach;

static constexpr llvm::StringLiteral kObject = "object";
static constexpr StringLiteral kImplicitUses = "implicit_uses";
static constexpr StringLiteral kImplicitDefs = "implicit_defs";

static const Form *findVariant(const Row &row, StringRef keyword) {
  const Form *form = llvm::find_if(row.forms, [&](const Form &f) { return f.variant == keyword; });
  return form == row.forms.end() ? nullptr : form;
}

static int findField(const Form &form, StringRef name) {
  const auto *field = llvm::find_if(form.fields, [&](auto &f) { return f.name == name; });
  return field == form.fields.end() ? -1 : static_cast<int>(field - form.fields.begin());
}

static std::optional<Access> findAccess(StringRef keyword) {
  if (keyword == "volatile")
    return Access::Volatile;
  if (keyword == "invariant")
    return Access::Invariant;
  return std::nullopt;
}

static StringRef getKeyword(Access access) {
  return access == Access::Volatile ? "volatile" : "invariant";
}

static std::optional<int32_t> findKeyword(const FieldDesc &field, StringRef keyword) {
  const auto *found = llvm::find(field.keywords, keyword);
  if (found == field.keywords.end())
    return std::nullopt;
  return found - field.keywords.begin();
}

static SmallVector<StringRef> getVariantKeywords(const Row &row) {
  SmallVector<StringRef> keywords;
  for (const Form &form : row.forms)
    if (!form.variant.empty() && !form.hasAlternative)
      keywords.push_back(form.variant);
  return keywords;
}

/// Such an op ends without a type, so its parser must not look at the next op's words.
static bool isBare(const Form &form) { return form.operands.empty() && form.results.empty(); }

static ParseResult parseVariant(OpAsmParser &parser, const Row &row, InstProperties &properties) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<StringRef> keywords = getVariantKeywords(row);
  StringRef keyword;
  (void)parser.parseOptionalKeyword(&keyword, keywords);
  const Form *form = findVariant(row, keyword);
  if (!form)
    return parser.emitError(loc, "needs one of the variants ") << llvm::join(keywords, ", ");
  properties.reset({&row, form});
  return success();
}

static ParseResult parseFieldValue(OpAsmParser &parser, const FieldDesc &field, int32_t &value) {
  if (failed(parser.parseOptionalLParen())) {
    value = 1;
    return field.isBit() ? success() : parser.parseLParen();
  }
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (field.keywords.empty()) {
    int64_t number = 0;
    if (parser.parseInteger(number))
      return failure();
    if (!llvm::isInt<32>(number))
      return parser.emitError(loc) << "'" << field.name << "' is out of range";
    value = static_cast<int32_t>(number);
  } else if (parser.parseKeyword(&keyword)) {
    return failure();
  } else if (std::optional<int32_t> found = findKeyword(field, keyword)) {
    value = *found;
  } else {
    return parser.emitError(loc) << "'" << field.name << "' must be one of "
                                 << llvm::join(field.keywords, ", ");
  }
  return parser.parseRParen();
}

static ParseResult parseFields(OpAsmParser &parser, InstProperties &properties) {
  const Form &form = *properties.variant.form;
  SmallVector<StringRef> allowed = {"volatile", "invariant", kObject};
  for (const FieldDesc &field : form.fields)
    allowed.push_back(field.name);
  StringRef word;
  while (succeeded(parser.parseOptionalKeyword(&word, allowed))) {
    int index = findField(form, word);
    if (index >= 0) {
      if (parseFieldValue(parser, form.fields[index], properties.fields[index]))
        return failure();
    } else if (word != kObject) {
      properties.access = *findAccess(word);
    } else if (parser.parseLParen() || parser.parseInteger(properties.object) ||
               parser.parseRParen()) {
      return failure();
    }
  }
  return success();
}

static ParseResult parseImplicit(OpAsmParser &parser, InstProperties &properties,
                                 SmallVectorImpl<Value> &uses, SmallVectorImpl<Type> &defs) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Type> types;
  if (succeeded(parser.parseOptionalKeyword(kImplicitUses)) &&
      (parser.parseLParen() || parser.parseOperandList(operands) ||
       parser.parseColonTypeList(types) || parser.parseRParen() ||
       parser.resolveOperands(operands, types, loc, uses)))
    return failure();
  if (succeeded(parser.parseOptionalKeyword(kImplicitDefs)) &&
      (parser.parseLParen() || parser.parseTypeList(defs) || parser.parseRParen()))
    return failure();
  if (std::max(uses.size(), defs.size()) > UINT8_MAX)
    return parser.emitError(loc, "has more than 255 implicit operands or results");
  properties.implicitUses = uses.size();
  properties.implicitDefs = defs.size();
  return success();
}

ParseResult lathe::mach::detail::parseInstruction(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<InstProperties>();
  if (parseVariant(parser, getRow(state.name), properties))
    return failure();
  const Form &form = *properties.variant.form;
  SmallVector<OpAsmParser::UnresolvedOperand> sources;
  SmallVector<Value> others;
  SmallVector<Type> implicitDefs;
  if ((!isBare(form) && parser.parseOperandList(sources)) || parseFields(parser, properties) ||
      parseImplicit(parser, properties, others, implicitDefs))
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (StringRef word; !isBare(form) && succeeded(parser.parseOptionalKeyword(&word)))
    return parser.emitError(loc, "has no variant or field named '") << word << "'";

  for (unsigned index = 0; form.has(Flag::IsBranch) && index < 2; ++index) {
    SmallVector<Value> values;
    if ((index == 1 && parser.parseComma()) ||
        parser.parseSuccessorAndUseList(state.successors.emplace_back(), values))
      return failure();
    properties.successorOperands[index] = static_cast<int32_t>(values.size());
    others.append(values);
  }

  if (parser.parseOptionalAttrDict(state.attributes))
    return failure();
  if (!isBare(form)) {
    FunctionType type;
    if (parser.parseColonType(type) ||
        parser.resolveOperands(sources, type.getInputs(), parser.getNameLoc(), state.operands))
      return failure();
    state.addTypes(type.getResults());
  }
  state.addOperands(others);
  state.addTypes(implicitDefs);
  return success();
}

void lathe::mach::detail::printInstruction(InstOp inst, OpAsmPrinter &printer) {
  const Form &form = inst.getForm();
  if (!form.variant.empty())
    printer << ' ' << form.variant;
  if (!form.operands.empty())
    printer << ' ' << inst.getSources();
  for (auto [field, value] : llvm::zip(form.fields, inst.getFields())) {
    if (value == field.defaultValue)
      continue;
    printer << ' ' << field.name;
    if (!field.keywords.empty())
      printer << '(' << field.keywords[value] << ')';
    else if (!field.isBit())
      printer << '(' << value << ')';
  }
  if (inst.getAccess() != Access::Plain)
    printer << ' ' << getKeyword(inst.getAccess());
  if (unsigned object = inst.getObject())
    printer << ' ' << kObject << '(' << object << ')';
  if (OperandRange uses = inst.getImplicitUses(); !uses.empty())
    printer << ' ' << kImplicitUses << '(' << uses << " : " << uses.getTypes() << ')';
  ResultRange defs = inst.getImplicitDefs();
  if (!defs.empty())
    printer << ' ' << kImplicitDefs << '(' << defs.getTypes() << ')';
  for (auto [index, successor] : llvm::enumerate(inst->getSuccessors())) {
    printer << (index == 0 ? " " : ", ");
    auto branch = cast<BranchOpInterface>(*inst);
    printer.printSuccessorAndUseList(successor,
                                     branch.getSuccessorOperands(index).getForwardedOperands());
  }
  printer.printOptionalAttrDict(inst->getDiscardableAttrDictionary().getValue());
  if (!isBare(form)) {
    printer << " : ";
    printer.printFunctionalType(inst.getSources().getTypes(),
                                inst->getResults().drop_back(defs.size()).getTypes());
  }
}

DictionaryAttr lathe::mach::detail::toAttribute(MLIRContext *context,
                                                const InstProperties &properties) {
  Builder builder(context);
  const Form &form = *properties.variant.form;
  NamedAttrList list;
  if (!form.variant.empty())
    list.append("variant", builder.getStringAttr(form.variant));
  for (auto [field, value] : llvm::zip(form.fields, properties.fields)) {
    if (value == field.defaultValue)
      continue;
    if (static_cast<size_t>(value) < field.keywords.size())
      list.append(field.name, builder.getStringAttr(field.keywords[value]));
    else
      list.append(field.name, builder.getI32IntegerAttr(value));
  }
  if (properties.access != Access::Plain)
    list.append("access", builder.getStringAttr(getKeyword(properties.access)));
  if (properties.object != 0)
    list.append(kObject, builder.getI32IntegerAttr(properties.object));
  if (properties.implicitUses != 0)
    list.append(kImplicitUses, builder.getI32IntegerAttr(properties.implicitUses));
  if (properties.implicitDefs != 0)
    list.append(kImplicitDefs, builder.getI32IntegerAttr(properties.implicitDefs));
  if (form.has(Flag::IsBranch))
    list.append(kSuccessorOperands, builder.getDenseI32ArrayAttr(properties.successorOperands));
  return list.getDictionary(context);
}

/// Returns false if the instruction has no such property, or it cannot have this value.
static bool setProperty(InstProperties &properties, StringRef name, Attribute value) {
  auto text = dyn_cast<StringAttr>(value);
  if (name == "variant")
    return text != nullptr;
  if (name == kObject) {
    auto number = dyn_cast<IntegerAttr>(value);
    properties.object = number ? number.getValue().getLimitedValue(UINT8_MAX) : 0;
    return number && number.getValue().isIntN(8);
  }
  if (name == "access") {
    std::optional<Access> access = text ? findAccess(text) : std::nullopt;
    properties.access = access.value_or(Access::Plain);
    return access.has_value();
  }
  if (name == kImplicitUses || name == kImplicitDefs) {
    auto count = dyn_cast<IntegerAttr>(value);
    if (!count || !count.getValue().isIntN(8))
      return false;
    (name == kImplicitUses ? properties.implicitUses : properties.implicitDefs) =
        count.getValue().getZExtValue();
    return true;
  }
  if (name == lathe::mach::detail::kSuccessorOperands) {
    auto counts = dyn_cast<DenseI32ArrayAttr>(value);
    if (!counts || counts.size() != 2 || counts[0] < 0 || counts[1] < 0)
      return false;
    properties.successorOperands = {counts[0], counts[1]};
    return properties.variant.form->has(Flag::IsBranch);
  }
  int index = findField(*properties.variant.form, name);
  if (index < 0)
    return false;
  std::optional<int32_t> number;
  if (text)
    number = findKeyword(properties.variant.form->fields[index], text);
  else if (auto integer = dyn_cast<IntegerAttr>(value);
           integer && integer.getValue().isSignedIntN(32))
    number = integer.getValue().getSExtValue();
  properties.fields[index] = number.value_or(0);
  return number.has_value();
}

LogicalResult lathe::mach::detail::fromAttribute(InstProperties &properties, Attribute attribute,
                                                 function_ref<InFlightDiagnostic()> emitError) {
  auto dictionary = dyn_cast<DictionaryAttr>(attribute);
  if (!dictionary)
    return emitError() << "expected a dictionary";
  const Row &row = *properties.variant.row;
  auto variant = dictionary.getAs<StringAttr>("variant");
  const Form *form = findVariant(row, variant ? variant.getValue() : "");
  if (!form)
    return emitError() << "needs one of the variants " << llvm::join(getVariantKeywords(row), ", ");
  properties = InstProperties();
  properties.reset({&row, form});
  for (NamedAttribute entry : dictionary)
    if (!setProperty(properties, entry.getName(), entry.getValue()))
      return emitError() << "cannot have " << entry.getName() << " = " << entry.getValue();
  return success();
}
