// First each constraint gets one meaning, without any code being built, so that another alternative
// can be tried. Then the operands are brought into place, and the text is renumbered for them.

#include "conversions/select/InlineAsm.h"
#include "dialects/mach/InlineAsm.h"
#include "support/InlineAsmConstraints.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using Constraint = llvm::InlineAsm::ConstraintInfo;

namespace {

/// A number, or a symbol plus a number.
struct Constant {
  APInt value;
  StringRef symbol;
};

/// A constraint other than a clobber.
struct Operand {
  enum class Kind : uint8_t { Register, Tied, Constant, Memory };

  /// It is one of the op's results.
  bool isResult() const { return isOutput && kind == Kind::Register; }

  const Constraint *constraint;
  bool isOutput;
  /// Null for an output that is returned, else the value or the address.
  Value source;
  /// Null if only an address is known.
  Type type;

  Kind kind = Kind::Register;
  StringRef code = {};
  AsmRules::Registers registers = {};
  Constant constant = {APInt(), ""};
  /// For a tied input, its output among the operands.
  unsigned output = 0;
  /// Among the results, or the operands, of the new op.
  unsigned index = 0;
};

class Statement {
public:
  Statement(AsmRules &rules, LLVM::InlineAsmOp op)
      : rules(rules), selector(rules.selector), target(selector.target), op(op),
        constraints(parseConstraints(op.getConstraints())) {}

  LogicalResult select();

private:
  InFlightDiagnostic refuse() { return emitError(op.getLoc(), "inline assembly "); }
  std::string getName(const AsmRules::Registers &registers) const;
  bool isFlag(mach::RegType type) const {
    return target.getBanks()[target.getBank(type)].kind == mach::BankInfo::Kind::Flag;
  }
  std::optional<Constant> matchConstant(Value source) const;

  LogicalResult collectOperands();
  bool tryConstant(Operand &operand, StringRef code) const;
  bool tryRegister(Operand &operand, StringRef code) const;
  bool choose(Operand &operand, ArrayRef<std::string> codes) const;
  LogicalResult chooseAll();
  LogicalResult checkNamedRegisters();
  void addResult(AsmRules::Registers registers);
  LogicalResult addClobber(StringRef name);
  LogicalResult addInput(Operand &operand);
  FailureOr<std::string> renumberText();
  LogicalResult store(Value source, Value address);

  AsmRules &rules;
  Selector &selector;
  const mach::TargetInfo &target;
  LLVM::InlineAsmOp op;
  std::vector<Constraint> constraints;
  SmallVector<Operand> operands;

  SmallVector<Type> resultTypes;
  SmallVector<Value> inputs;
  SmallVector<mach::Place> places, inputPlaces;
  bool touchesMemory = false;
};

} // namespace

AsmRules::~AsmRules() = default;

LogicalResult AsmRules::select(LLVM::InlineAsmOp op) { return Statement(*this, op).select(); }

static bool overlap(const AsmRules::Registers &a, const AsmRules::Registers &b) {
  return a.place.fixed >= 0 && b.place.fixed >= 0 && a.type.getBank() == b.type.getBank() &&
         a.place.fixed < b.place.fixed + static_cast<int>(b.type.getUnits()) &&
         b.place.fixed < a.place.fixed + static_cast<int>(a.type.getUnits());
}

std::string Statement::getName(const AsmRules::Registers &registers) const {
  return target.getRegisterName(target.getType(target.getBank(registers.type),
                                               registers.type.getUnits(), registers.place.fixed));
}

std::optional<Constant> Statement::matchConstant(Value source) const {
  Operation *definition = source.getDefiningOp();
  if (APInt value; matchPattern(source, m_ConstantInt(&value)) && source.getType().isInteger())
    return Constant{value.sextOrTrunc(source.getType().getIntOrFloatBitWidth()), ""};
  if (APFloat value(0.0);
      matchPattern(source, m_ConstantFloat(&value)) && source.getType().isFloat())
    return Constant{value.bitcastToAPInt(), ""};
  if (isa_and_nonnull<LLVM::ZeroOp>(definition))
    return Constant{APInt(64, 0), ""};
  if (auto address = dyn_cast_or_null<LLVM::AddressOfOp>(definition))
    return Constant{APInt(64, 0), address.getGlobalName()};
  if (isa_and_nonnull<LLVM::IntToPtrOp, LLVM::PtrToIntOp>(definition))
    return matchConstant(definition->getOperand(0));
  auto gep = dyn_cast_or_null<LLVM::GEPOp>(definition);
  if (!gep || isa<VectorType>(gep.getType()))
    return std::nullopt;
  std::optional<Constant> base = matchConstant(gep.getBase());
  if (!base)
    return std::nullopt;
  prepare::Address address = selector.layout.decompose(gep);
  if (!address.terms.empty())
    return std::nullopt;
  return Constant{base->value.sextOrTrunc(64) + address.offset, base->symbol};
}

LogicalResult Statement::collectOperands() {
  auto isReturned = [](const Constraint &constraint) {
    return constraint.Type == llvm::InlineAsm::isOutput && !constraint.isIndirect;
  };
  if (constraints.empty() && !op.getConstraints().empty())
    return refuse() << "has the malformed constraints '" << op.getConstraints() << "'";
  size_t numReturned = llvm::count_if(constraints, isReturned);
  SmallVector<Type> returned(op->getResultTypes());
  if (auto record = returned.empty() ? nullptr : dyn_cast<LLVM::LLVMStructType>(returned.front()))
    returned.assign(record.getBody().begin(), record.getBody().end());
  size_t numArguments = llvm::count_if(constraints, [](const Constraint &c) { return c.hasArg(); });
  if (numReturned != returned.size() || numArguments != op->getNumOperands())
    return refuse() << "has " << returned.size() << " results and " << op->getNumOperands()
                    << " arguments, but constraints for " << numReturned << " and " << numArguments;

  unsigned argument = 0;
  const Type *result = returned.begin();
  ArrayAttr attributes = op.getOperandAttrsAttr();
  bool hasClobbers = false;
  for (const Constraint &constraint : constraints) {
    if (constraint.Type == llvm::InlineAsm::isLabel)
      return refuse() << "cannot jump to a label of the function";
    if (constraint.Type == llvm::InlineAsm::isClobber) {
      hasClobbers = true;
    } else if (hasClobbers) {
      return refuse() << "must list its clobbers last";
    } else if (isReturned(constraint)) {
      operands.push_back({&constraint, true, nullptr, *result++});
    } else {
      Value source = op->getOperand(argument);
      Type type = source.getType();
      if (constraint.isIndirect) {
        if (!isa<LLVM::LLVMPointerType>(type))
          return refuse() << "needs a pointer for the indirect operand $" << operands.size();
        auto own = attributes && argument < attributes.size()
                       ? dyn_cast<DictionaryAttr>(attributes[argument])
                       : nullptr;
        auto element = own ? own.getAs<TypeAttr>(op.getElementTypeAttrName()) : nullptr;
        type = element ? element.getValue() : nullptr;
      }
      operands.push_back({&constraint, constraint.Type == llvm::InlineAsm::isOutput, source, type});
      ++argument;
    }
  }
  return success();
}

bool Statement::tryConstant(Operand &operand, StringRef code) const {
  std::optional<Constant> constant = matchConstant(operand.source);
  if (!constant || constant->value.getSignificantBits() > 64)
    return false;
  bool isSymbol = !constant->symbol.empty();
  bool isNumber = !isSymbol && (code == "n" || code == "E" || code == "F" ||
                                rules.matchConstant(code, constant->value));
  if (code != "i" && code != "X" && !isNumber && !(isSymbol && (code == "s" || code == "S")))
    return false;
  operand.constant = *constant;
  return true;
}

bool Statement::tryRegister(Operand &operand, StringRef code) const {
  if (!operand.type)
    return false;
  if (code.consume_front("{")) {
    mach::RegType named = rules.findRegister(code.drop_back().lower());
    mach::RegType type = named ? rules.fit(named, operand.type) : nullptr;
    if (!type)
      return false;
    operand.registers = {target.getType(target.getBank(type), type.getUnits())};
    operand.registers.place.fixed = type.getFirst();
  } else if (auto registers = rules.matchClass(code == "g" ? "r" : code, operand.type)) {
    operand.registers = *registers;
  } else {
    return false;
  }
  return true;
}

/// A value is best as a constant and next in registers. What is in memory is best left there.
bool Statement::choose(Operand &operand, ArrayRef<std::string> codes) const {
  auto tryEach = [&](Operand::Kind kind, function_ref<bool(StringRef)> matches) {
    const std::string *code = llvm::find_if(codes, matches);
    operand.kind = kind;
    operand.code = code == codes.end() ? StringRef() : StringRef(*code);
    return code != codes.end();
  };
  auto isMemory = [&](StringRef code) { return rules.isMemory(code); };
  auto isRegister = [&](StringRef code) { return tryRegister(operand, code); };
  if (operand.constraint->isIndirect)
    return tryEach(Operand::Kind::Memory, isMemory) ||
           (operand.isOutput && tryEach(Operand::Kind::Register, isRegister));
  if (operand.isOutput)
    return tryEach(Operand::Kind::Register, isRegister);

  auto isTied = [&](StringRef code) {
    if (code.getAsInteger(10, operand.output))
      return false;
    const Operand &output = operands[operand.output];
    if (output.kind == Operand::Kind::Memory)
      return output.type == operand.type;
    return tryRegister(operand, output.code) && operand.registers.type == output.registers.type;
  };
  return tryEach(Operand::Kind::Tied, isTied) ||
         tryEach(Operand::Kind::Constant, [&](StringRef c) { return tryConstant(operand, c); }) ||
         tryEach(Operand::Kind::Register, isRegister);
}

LogicalResult Statement::chooseAll() {
  size_t numAlternatives = 1;
  for (const Constraint &constraint : constraints)
    numAlternatives = std::max(numAlternatives, constraint.multipleAlternatives.size());
  auto getCodes = [](const Operand &operand, size_t alternative) -> ArrayRef<std::string> {
    const auto &all = operand.constraint->multipleAlternatives;
    return alternative < all.size() ? all[alternative].Codes : operand.constraint->Codes;
  };
  const Operand *misfit = nullptr;
  for (size_t alternative = 0; alternative < numAlternatives; ++alternative) {
    misfit = llvm::find_if_not(operands, [&](Operand &operand) {
      return choose(operand, getCodes(operand, alternative));
    });
    if (misfit == operands.end())
      return success();
  }

  InFlightDiagnostic error = refuse() << "cannot meet the constraint '"
                                      << llvm::join(getCodes(*misfit, numAlternatives - 1), "")
                                      << "' of $" << misfit - operands.begin() << " with ";
  std::optional<Constant> constant = misfit->source ? matchConstant(misfit->source) : std::nullopt;
  if (constant && constant->symbol.empty() && misfit->source.getType().isInteger())
    return error << "the constant " << llvm::toString(constant->value, 10, /*Signed=*/true);
  if (misfit->constraint->isIndirect)
    return error << "an operand in memory";
  return error << "a value of type " << misfit->type;
}

LogicalResult Statement::checkNamedRegisters() {
  for (auto [index, operand] : llvm::enumerate(operands)) {
    const AsmRules::Registers &own = operand.registers;
    bool isInRegisters =
        operand.kind == Operand::Kind::Register ||
        (operand.kind == Operand::Kind::Tied && operands[operand.output].isResult());
    if (!isInRegisters)
      operand.registers = {};
    // Several conditions may be read from one set of flags.
    if (own.place.fixed < 0 || (operand.isOutput && isFlag(own.type)))
      continue;
    if (unsigned align = target.getTupleAlignment(target.getBank(own.type), own.type.getUnits());
        own.place.fixed % align != 0)
      return refuse() << "cannot use " << getName(own) << ": it must start at a multiple of "
                      << align;
    for (auto [earlier, other] : llvm::enumerate(ArrayRef(operands).take_front(index))) {
      bool isTied = operand.kind == Operand::Kind::Tied && operand.output == earlier;
      bool mayShare =
          other.isOutput
              ? !operand.isOutput && (isTied || !other.constraint->isEarlyClobber)
              : other.source == operand.source && other.registers.place.fixed == own.place.fixed;
      if (!mayShare && overlap(own, other.registers))
        return refuse() << "needs " << getName(own) << " for both $" << earlier << " and $"
                        << index;
    }
  }
  return success();
}

/// A result in a reserved register has it in its type.
void Statement::addResult(AsmRules::Registers registers) {
  mach::RegType assigned = target.getType(target.getBank(registers.type), registers.type.getUnits(),
                                          registers.place.fixed);
  resultTypes.push_back(target.isReserved(assigned) ? assigned : registers.type);
  places.push_back(registers.place);
}

LogicalResult Statement::addClobber(StringRef name) {
  if (name == "memory") {
    touchesMemory = true;
    return success();
  }
  if (rules.isHarmlessClobber(name))
    return success();
  mach::RegType named = rules.findRegister(name);
  if (!named)
    return refuse() << "clobbers '" << name << "', which is no register of this target";
  unsigned bank = target.getBank(named);
  for (unsigned offset = 0; offset < named.getUnits(); ++offset) {
    AsmRules::Registers unit = {target.getType(bank, 1)};
    unit.place.fixed = named.getFirst() + static_cast<int>(offset);
    if (llvm::any_of(llvm::zip(resultTypes, places), [&](auto result) {
          return overlap(unit, {cast<mach::RegType>(std::get<0>(result)), std::get<1>(result)});
        }))
      continue;
    // An input may be named in a register that is clobbered afterwards.
    unit.place.earlyClobber =
        !isFlag(named) && llvm::none_of(operands, [&](const Operand &operand) {
          return overlap(unit, operand.registers);
        });
    addResult(unit);
  }
  return success();
}

LogicalResult Statement::store(Value source, Value address) {
  OpBuilder builder(op);
  return rules.selectAdded(LLVM::StoreOp::create(builder, op.getLoc(), source, address));
}

LogicalResult Statement::addInput(Operand &operand) {
  mach::InstBuilder &builder = selector.builder;
  operand.index = inputs.size();
  mach::Place place;
  switch (operand.kind) {
  case Operand::Kind::Constant: {
    const APInt &value = operand.constant.value;
    int64_t number = value.getBitWidth() == 1 ? value.getBoolValue() : value.getSExtValue();
    inputs.push_back(operand.constant.symbol.empty()
                         ? builder.imm(number)
                         : builder.symbol(operand.constant.symbol, number));
    break;
  }
  case Operand::Kind::Memory: {
    std::optional<AsmRules::Registers> base = rules.matchClass("r", operand.source.getType());
    if (!base)
      return refuse() << "cannot address memory through " << operand.source.getType();
    inputs.push_back(rules.send(operand.source, base->type));
    touchesMemory = true;
    break;
  }
  case Operand::Kind::Tied: {
    const Operand &output = operands[operand.output];
    if (output.kind == Operand::Kind::Memory) {
      operand.kind = Operand::Kind::Memory;
      operand.index = output.index;
      return store(operand.source, output.source);
    }
    place.tiedTo = static_cast<int>(output.index);
    inputs.push_back(rules.send(operand.source, operand.registers.type));
    break;
  }
  case Operand::Kind::Register:
    place = operand.registers.place;
    inputs.push_back(rules.send(operand.source, operand.registers.type));
  }
  inputPlaces.push_back(place);
  return success(inputs.back() != nullptr);
}

FailureOr<std::string> Statement::renumberText() {
  using Kind = mach::AsmPiece::Kind;
  FailureOr<SmallVector<mach::AsmPiece>> pieces =
      mach::parseAsmText(op.getAsmString(), operands.size(), [&] { return refuse(); });
  if (failed(pieces))
    return failure();
  std::string text;
  for (auto [position, piece] : llvm::enumerate(*pieces)) {
    if (piece.kind == Kind::Text) {
      text += piece.text == "$" ? "$$" : piece.text;
    } else if (piece.kind != Kind::Operand) {
      text += piece.kind == Kind::UniqueId ? "${:uid}" : "${:comment}";
    } else {
      const Operand &operand = operands[piece.operand];
      std::string number =
          std::to_string(operand.index + (operand.isResult() ? 0 : resultTypes.size()));
      // Memory is its base register, printed as an address unless `m` asks for the register.
      StringRef modifier =
          piece.text.empty() ? rules.getDefaultModifier(operand.code, operand.type) : piece.text;
      if (operand.kind == Operand::Kind::Memory && (modifier.empty() || modifier == "A"))
        modifier = "a";
      else if (operand.kind == Operand::Kind::Memory && modifier == "m")
        modifier = "";
      bool digitFollows = position + 1 < pieces->size() && !(*pieces)[position + 1].text.empty() &&
                          llvm::isDigit((*pieces)[position + 1].text.front());
      if (!modifier.empty())
        text += "${" + number + ":" + modifier.str() + "}";
      else
        text += digitFollows ? "${" + number + "}" : "$" + number;
    }
  }
  return rules.enclose(text);
}

LogicalResult Statement::select() {
  if (failed(collectOperands()) || failed(chooseAll()) || failed(checkNamedRegisters()))
    return failure();
  for (Operand &operand : operands) {
    if (!operand.isResult())
      continue;
    mach::RegType type = operand.registers.type;
    operand.index =
        isFlag(type) ? llvm::find(resultTypes, type) - resultTypes.begin() : resultTypes.size();
    operand.registers.place.earlyClobber = operand.constraint->isEarlyClobber;
    if (operand.index == resultTypes.size())
      addResult(operand.registers);
  }
  for (const Constraint &constraint : constraints)
    for (StringRef code : constraint.Codes)
      if (constraint.Type == llvm::InlineAsm::isClobber &&
          failed(addClobber(code.trim("{}").lower())))
        return failure();
  for (Operand &operand : operands)
    if (!operand.isResult() && failed(addInput(operand)))
      return failure();
  FailureOr<std::string> text = renumberText();
  if (failed(text))
    return failure();

  if (mach::getMarkerWords(op.getAsmString()))
    selector.function->setDiscardableAttr(mach::kHasContractsAttrName,
                                          selector.builder.getUnitAttr());
  places.append(inputPlaces);
  auto made = mach::InlineAsmOp::create(selector.builder, op.getLoc(), resultTypes, inputs, *text,
                                        places, op.getHasSideEffects(), touchesMemory);
  SmallVector<Value> returned;
  for (const Operand &operand : operands) {
    if (!operand.isResult())
      continue;
    Value result = made.getResult(operand.index);
    if (mach::getRegType(result).isAssigned())
      result = rules.copy(result);
    SmallVector<Value> parts;
    rules.receive(result, operand.type, operand.code, operand.source ? parts : returned);
    if (!operand.source)
      continue;
    // The store needs a source value to stand for the output.
    OpBuilder builder(op);
    Value standIn =
        UnrealizedConversionCastOp::create(builder, op.getLoc(), operand.type, ValueRange())
            .getResult(0);
    selector.map(standIn, parts);
    if (failed(store(standIn, operand.source)))
      return failure();
  }
  return op.getRes() ? selector.define(op, returned) : success();
}
