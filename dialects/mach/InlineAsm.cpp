// `mach.inline_asm`: its syntax, and the rules that hold on every target.

#include "dialects/mach/InlineAsm.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe::mach;

static ParseResult parsePlace(AsmParser &parser, Place &place) {
  StringRef word;
  while (
      succeeded(parser.parseOptionalKeyword(&word, {"fixed", "align", "below", "tied", "early"}))) {
    uint16_t number = 0;
    if (word == "early")
      place.earlyClobber = true;
    else if (parser.parseInteger(number))
      return failure();
    else if (word == "fixed" || word == "tied")
      (word == "fixed" ? place.fixed : place.tiedTo) = number;
    else
      (word == "align" ? place.align : place.limit) = number;
  }
  return success();
}

static void printPlace(AsmPrinter &printer, const Place &place, StringRef separator) {
  auto start = [&](StringRef word) -> AsmPrinter & {
    return printer << std::exchange(separator, " ") << word;
  };
  if (place.fixed >= 0)
    start("fixed ") << place.fixed;
  if (place.align != 1)
    start("align ") << place.align;
  if (place.limit != 0)
    start("below ") << place.limit;
  if (place.tiedTo >= 0)
    start("tied ") << place.tiedTo;
  if (place.earlyClobber)
    start("early");
}

Attribute PlaceAttr::parse(AsmParser &parser, Type) {
  Place place;
  if (parser.parseLess() || parsePlace(parser, place) || parser.parseGreater())
    return {};
  return get(parser.getContext(), place);
}

void PlaceAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printPlace(printer, getValue(), "");
  printer << '>';
}

static ArrayAttr makePlaces(Builder &builder, ArrayRef<Place> places) {
  return builder.getArrayAttr(llvm::map_to_vector(places, [&](const Place &place) -> Attribute {
    return PlaceAttr::get(builder.getContext(), place);
  }));
}

void InlineAsmOp::build(OpBuilder &builder, OperationState &state, TypeRange outputs,
                        ValueRange inputs, StringRef text, ArrayRef<Place> places, bool isVolatile,
                        bool touchesMemory) {
  build(builder, state, outputs, inputs, text, makePlaces(builder, places), isVolatile,
        touchesMemory);
}

ParseResult InlineAsmOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  Properties &properties = state.getOrAddProperties<Properties>();
  if (succeeded(parser.parseOptionalKeyword("volatile")))
    properties.is_volatile = builder.getUnitAttr();
  if (succeeded(parser.parseOptionalKeyword("memory")))
    properties.touches_memory = builder.getUnitAttr();
  std::string text;
  if (parser.parseString(&text))
    return failure();
  properties.text = builder.getStringAttr(text);

  SmallVector<Place> operandPlaces;
  SmallVector<Place> places;
  auto parseInput = [&] {
    OpAsmParser::UnresolvedOperand operand;
    Type type;
    return failure(parser.parseOperand(operand) || parser.parseColonType(type) ||
                   parser.resolveOperand(operand, type, state.operands) ||
                   parsePlace(parser, operandPlaces.emplace_back()));
  };
  auto parseOutput = [&] {
    return failure(parser.parseType(state.types.emplace_back()) ||
                   parsePlace(parser, places.emplace_back()));
  };
  auto parseList = [&](StringRef keyword, function_ref<ParseResult()> parseElement) {
    return failed(parser.parseOptionalKeyword(keyword))
               ? ParseResult(success())
               : parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseElement);
  };
  if (parseList("ins", parseInput) || parseList("outs", parseOutput))
    return failure();
  places.append(operandPlaces);
  properties.places = makePlaces(builder, places);
  return parser.parseOptionalAttrDict(state.attributes);
}

void InlineAsmOp::print(OpAsmPrinter &printer) {
  printer << (getIsVolatile() ? " volatile" : "") << (getTouchesMemory() ? " memory " : " ");
  printer.printString(getText());
  if (getNumOperands() != 0) {
    printer << " ins(";
    llvm::interleaveComma((*this)->getOpOperands(), printer, [&](OpOperand &operand) {
      printer << operand.get() << " : " << operand.get().getType();
      printPlace(printer, getOperandPlace(operand.getOperandNumber()), " ");
    });
    printer << ')';
  }
  if (getNumResults() != 0) {
    printer << " outs(";
    llvm::interleaveComma(getResults(), printer, [&](OpResult result) {
      printer << result.getType();
      printPlace(printer, getResultPlace(result.getResultNumber()), " ");
    });
    printer << ')';
  }
  printer.printOptionalAttrDict((*this)->getDiscardableAttrDictionary().getValue());
}

int InlineAsmOp::getTiedOperand(unsigned result) {
  for (unsigned index = 0; index < getNumOperands(); ++index)
    if (getOperandPlace(index).tiedTo == static_cast<int>(result))
      return static_cast<int>(index);
  return -1;
}

void InlineAsmOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  // The text may observe other lanes, so even without effects it is not merged or moved as pure.
  effects.emplace_back(MemoryEffects::Read::get());
  if (isObservable())
    effects.emplace_back(MemoryEffects::Write::get());
  getRegisterEffects(*this, effects);
}

LogicalResult InlineAsmOp::verify() {
  if (getPlaces().size() != getNumResults() + getNumOperands())
    return emitOpError("needs a place for each result and each operand");
  for (unsigned index = 0; index < getPlaces().size(); ++index) {
    Place place = getResultPlace(index);
    auto fail = [&] { return emitOpError("$") << index << " "; };
    bool isResult = index < getNumResults();
    if (!llvm::isPowerOf2_32(place.align) || place.align > 128)
      return fail() << "needs a power of two up to 128 as its alignment";
    if (isResult ? place.tiedTo >= 0 : place.earlyClobber)
      return fail() << (isResult ? "is a result, but only an operand can be 'tied'"
                                 : "is an operand, but only a result can be 'early'");
    if (isResult)
      continue;
    unsigned operand = index - getNumResults();
    Type type = getOperand(operand).getType();
    bool isPlaced = place.fixed >= 0 || place.align != 1 || place.limit != 0;
    if (isPlaced && (place.tiedTo >= 0 || !isa<RegType>(type)))
      return fail() << "is tied or constant, and so has no place of its own";
    if (place.tiedTo < 0)
      continue;
    if (place.tiedTo >= static_cast<int>(getNumResults()) ||
        !haveSameShape(type, getResult(place.tiedTo).getType()))
      return fail() << "must be tied to a result of its own bank and width";
    if (getTiedOperand(place.tiedTo) != static_cast<int>(operand))
      return fail() << "is the second operand that is tied to $" << place.tiedTo;
  }
  return parseAsmText(getText(), getPlaces().size(), [&] { return emitOpError(); });
}

/// Reads what follows a `$` that stands for an operand or a special name.
static std::optional<AsmPiece> consumeReference(StringRef &text) {
  using Kind = AsmPiece::Kind;
  if (text.consume_front("{:uid}"))
    return AsmPiece{Kind::UniqueId, ""};
  if (text.consume_front("{:comment}"))
    return AsmPiece{Kind::Comment, ""};
  if (text.consume_front("{:private}"))
    return AsmPiece{Kind::Text, ".L"};
  AsmPiece piece = {Kind::Operand, ""};
  bool isBraced = text.consume_front("{");
  if (text.consumeInteger(10, piece.operand))
    return std::nullopt;
  if (isBraced && text.consume_front(":")) {
    piece.text = text.take_while(llvm::isAlpha);
    text = text.drop_front(piece.text.size());
  }
  return !isBraced || text.consume_front("}") ? std::optional(piece) : std::nullopt;
}

FailureOr<SmallVector<AsmPiece>>
lathe::mach::parseAsmText(StringRef text, unsigned numOperands,
                          function_ref<InFlightDiagnostic()> emitError) {
  SmallVector<AsmPiece> pieces;
  // Outside `$(` and `$)` it is -1.
  int variant = -1;
  auto add = [&](AsmPiece piece) {
    if (variant <= 0)
      pieces.push_back(piece);
  };
  while (!text.empty()) {
    StringRef plain = text.take_until([](char c) { return c == '$'; });
    StringRef start = text;
    if (!plain.empty()) {
      add({AsmPiece::Kind::Text, plain});
      text = text.drop_front(plain.size());
    } else if (text.consume_front("$$")) {
      add({AsmPiece::Kind::Text, "$"});
    } else if (variant < 0 && text.consume_front("$(")) {
      variant = 0;
    } else if (text.consume_front("$|")) {
      if (variant < 0)
        add({AsmPiece::Kind::Text, "|"});
      else
        ++variant;
    } else if (text.consume_front("$)")) {
      if (std::exchange(variant, -1) < 0)
        add({AsmPiece::Kind::Text, "}"});
    } else {
      text = text.drop_front();
      std::optional<AsmPiece> piece = consumeReference(text);
      if (!piece)
        return emitError() << "has the malformed escape '" << start.take_until(llvm::isSpace)
                           << "'";
      if (piece->kind == AsmPiece::Kind::Operand && piece->operand >= numOperands)
        return emitError() << "refers to $" << piece->operand << ", but has " << numOperands
                           << " operands";
      add(*piece);
    }
  }
  if (variant >= 0)
    return emitError() << "has a '$(' without a '$)'";
  return pieces;
}

static LogicalResult verifyPlace(InlineAsmOp op, unsigned index, RegType type,
                                 const TargetInfo &target, Stage stage) {
  Place place = op.getResultPlace(index);
  unsigned bank = target.getBank(type);
  unsigned units = type.getUnits();
  if (bank == target.getBanks().size())
    return op.emitOpError("$") << index << " is in no bank of the target";
  if (place.fixed >= 0 && place.fixed + units > target.getBanks()[bank].numUnits)
    return op.emitOpError("$") << index << " is fixed beyond the end of its bank";
  // Before allocation an operand's type says where its value is, not where the op reads it.
  bool isHere = type.isAssigned() && (stage != Stage::Virtual || index < op.getNumResults());
  int first = isHere ? type.getFirst() : place.fixed;
  if (first < 0)
    return success();
  auto fail = [&] {
    return op.emitOpError("$") << index << " cannot be in "
                               << target.getRegisterName(target.getType(bank, units, first));
  };
  if (place.fixed >= 0 && first != place.fixed)
    return fail() << ": it is fixed at unit " << place.fixed;
  if (unsigned align = std::max(place.align, target.getTupleAlignment(bank, units));
      first % align != 0)
    return fail() << ": it needs an alignment of " << align;
  if (place.limit != 0 && first + units > place.limit)
    return fail() << ": it must lie below unit " << place.limit;
  return success();
}

LogicalResult lathe::mach::verifyPlaces(InlineAsmOp op, const TargetInfo &target, Stage stage) {
  unsigned numResults = op.getNumResults();
  SmallVector<Type> types(op.getResultTypes());
  llvm::append_range(types, op.getOperandTypes());
  for (auto [index, type] : llvm::enumerate(types))
    if (auto reg = dyn_cast<RegType>(type);
        reg && failed(verifyPlace(op, index, reg, target, stage)))
      return failure();
  if (stage == Stage::Virtual)
    return success();

  for (unsigned result = 0; result < numResults; ++result) {
    bool isEarly = op.getResultPlace(result).earlyClobber;
    auto reg = dyn_cast<RegType>(types[result]);
    for (unsigned other = result + 1; other < types.size(); ++other) {
      bool isTied = op.getResultPlace(other).tiedTo == static_cast<int>(result);
      if (isTied && types[other] != types[result])
        return op.emitOpError("$") << other << " must be in the registers of $" << result;
      if (!isTied && (isEarly || other < numResults) && reg && reg.overlaps(types[other]))
        return op.emitOpError("$") << other << " must not overlap $" << result;
    }
  }
  return success();
}

constexpr StringLiteral kMarkerOpening = "/* lathe: ", kMarkerClosing = " */";

std::string lathe::mach::getMarkerText(const Twine &words) {
  return (kMarkerOpening + words + kMarkerClosing).str();
}

std::optional<StringRef> lathe::mach::getMarkerWords(StringRef text) {
  if (!text.consume_front(kMarkerOpening))
    return std::nullopt;
  text.consume_back(kMarkerClosing);
  return text;
}
