// `mach.inline_asm`: its syntax, and the rules that hold on every target.

#include "dialects/mach/Mach.h"

#include "mlir/IR/DialectImplementation.h"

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
  return success();
}
