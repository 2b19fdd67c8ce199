#include "conversions/import/ArmAssembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

/// Builds a value of `type` from the first results of a statement, which have the same sizes.
static Value *rebuildResults(IRBuilder<> &builder, CallInst &statement, Type *type) {
  auto *record = dyn_cast<StructType>(type);
  if (!statement.getType()->isStructTy())
    return builder.CreateBitCast(&statement, type);
  if (!record)
    return builder.CreateExtractValue(&statement, 0);
  Value *results = PoisonValue::get(type);
  for (auto [index, member] : enumerate(record->elements()))
    results = builder.CreateInsertValue(
        results, builder.CreateBitCast(builder.CreateExtractValue(&statement, index), member),
        index);
  return results;
}

static SmallVector<Type *> getResultTypes(const CallBase &statement) {
  if (auto *record = dyn_cast<StructType>(statement.getType()))
    return SmallVector<Type *>(record->elements());
  return SmallVector<Type *>(statement.getType()->isVoidTy() ? 0 : 1, statement.getType());
}

static CallInst *createStatement(IRBuilder<> &builder, StringRef text, StringRef constraints,
                                 bool isVolatile, ArrayRef<Type *> results,
                                 ArrayRef<Value *> arguments, AttributeList attributes = {}) {
  LLVMContext &context = builder.getContext();
  Type *returned = results.empty() ? builder.getVoidTy() : results.front();
  if (results.size() > 1)
    returned = StructType::get(context, results);
  auto *type = FunctionType::get(returned, map_to_vector(arguments, std::mem_fn(&Value::getType)),
                                 /*isVarArg=*/false);
  CallInst *call =
      builder.CreateCall(InlineAsm::get(type, text, constraints, isVolatile), arguments);
  call->setAttributes(attributes.removeAttributesAtIndex(context, AttributeList::ReturnIndex));
  return call;
}

static std::string getLabel(size_t number) { return ".Lgoto${:uid}_" + std::to_string(number); }

/// Makes room for a new operand at `inserted`. Labels, which start at `firstLabel`, become local.
static std::string renumber(StringRef text, unsigned inserted, unsigned firstLabel) {
  std::string result;
  while (!text.empty()) {
    StringRef rest = text;
    unsigned number = 0;
    bool isBraced = rest.consume_front("${");
    if ((!isBraced && !rest.consume_front("$")) || rest.consumeInteger(10, number)) {
      size_t count = text.starts_with("$$") ? 2 : 1;
      result += text.take_front(count);
      text = text.drop_front(count);
    } else if (number >= firstLabel) {
      result += getLabel(number - firstLabel + 1);
      text = isBraced ? rest.split('}').second : rest;
    } else {
      result += (isBraced ? "${" : "$") + std::to_string(number + (number >= inserted ? 1 : 0));
      text = rest;
    }
  }
  return result;
}

CallInst &lathe::rewriteAsmGoto(CallBrInst &jump) {
  auto *old = cast<InlineAsm>(jump.getCalledOperand());
  SmallVector<StringRef> constraints;
  StringRef(old->getConstraintString()).split(constraints, ',');
  erase_if(constraints, [](StringRef code) { return code.starts_with("!"); });
  unsigned outputs = count_if(constraints, [](StringRef code) { return code.starts_with("="); });
  unsigned operands = count_if(constraints, [](StringRef code) { return !code.starts_with("~"); });
  constraints.insert(constraints.begin() + outputs, "=r");

  // Label 0 is the end of the text.
  std::string text = renumber(old->getAsmString(), outputs, operands);
  size_t exits = jump.getNumSuccessors();
  for (size_t exit = 0; exit < exits; ++exit) {
    text += formatv("\n{0}:\n\tmov ${1}, #{2}", getLabel(exit), outputs, exit);
    text += exit + 1 < exits ? "\n\tb " + getLabel(exits) : "\n" + getLabel(exits) + ":";
  }

  IRBuilder<> builder(&jump);
  SmallVector<Type *> types = getResultTypes(jump);
  IntegerType *word = builder.getIntPtrTy(jump.getDataLayout());
  types.push_back(word);
  CallInst *call = createStatement(builder, text, join(constraints, ","), /*isVolatile=*/true,
                                   types, SmallVector<Value *>(jump.args()), jump.getAttributes());
  Value *reached = call;
  if (types.size() > 1) {
    jump.replaceAllUsesWith(rebuildResults(builder, *call, jump.getType()));
    reached = builder.CreateExtractValue(call, types.size() - 1);
  }
  SwitchInst *dispatch = builder.CreateSwitch(reached, jump.getDefaultDest());
  for (size_t exit = 1; exit < exits; ++exit)
    dispatch->addCase(ConstantInt::get(word, exit), jump.getSuccessor(exit));
  jump.eraseFromParent();
  return *call;
}

static SmallVector<StringRef> getAllCodes(const InlineAsm::ConstraintInfo &constraint) {
  SmallVector<StringRef> codes(constraint.Codes.begin(), constraint.Codes.end());
  for (const InlineAsm::SubConstraintInfo &alternative : constraint.multipleAlternatives)
    append_range(codes, alternative.Codes);
  return codes;
}

static bool isVectorClass(StringRef code) { return is_contained({"w", "t", "x", "y"}, code); }

static bool needsMemory(ArrayRef<StringRef> codes, uint64_t bits) {
  auto isMemory = [](StringRef code) { return is_contained({"m", "o", "V", "Q"}, code); };
  auto fits = [&](StringRef code) {
    return !isMemory(code) && bits <= (isVectorClass(code) || code == "X" ? 128U : 64U);
  };
  return none_of(codes, fits) && (any_of(codes, isMemory) || is_contained(codes, "X"));
}

/// Selection keeps some types in other registers than the text expects. This one has their bits.
static Type *getCarrier(Type *type, ArrayRef<StringRef> codes) {
  uint64_t bits = type->getPrimitiveSizeInBits();
  if (type->isVectorTy() && is_contained({8U, 16U, 32U}, bits))
    return IntegerType::get(type->getContext(), bits);
  if (type->isVectorTy() || bits != 128)
    return type;
  bool isInVector = any_of(codes, [](StringRef code) {
    return isVectorClass(code) || code.starts_with("{v") || code.starts_with("{q");
  });
  return isInVector
             ? static_cast<Type *>(FixedVectorType::get(Type::getInt64Ty(type->getContext()), 2))
             : IntegerType::get(type->getContext(), bits);
}

void lathe::adaptOperands(CallInst &statement) {
  auto *old = cast<InlineAsm>(statement.getCalledOperand());
  SmallVector<StringRef> spellings;
  StringRef(old->getConstraintString()).split(spellings, ',');
  SmallVector<Value *> arguments(statement.args());
  SmallVector<Type *> results = getResultTypes(statement);
  AttributeList attributes = statement.getAttributes();
  LLVMContext &context = statement.getContext();
  IRBuilder<> builder(&statement);
  InlineAsm::ConstraintInfoVector constraints = old->ParseConstraints();
  unsigned nextArgument = 0;
  Type **result = results.begin();
  for (auto [number, constraint] : enumerate(constraints)) {
    SmallVector<StringRef> codes = getAllCodes(constraint);
    if (constraint.Type == InlineAsm::isOutput && !constraint.isIndirect) {
      *result = getCarrier(*result, codes);
      ++result;
    }
    unsigned index = constraint.hasArg() ? nextArgument++ : 0;
    if (!constraint.hasArg() || constraint.isIndirect || !arguments[index]->getType()->isSized())
      continue;
    Value *&argument = arguments[index];
    Type *type = argument->getType();
    if (!needsMemory(codes, statement.getDataLayout().getTypeSizeInBits(type))) {
      if (unsigned output = 0; !codes.empty() && !codes.front().getAsInteger(10, output))
        codes = getAllCodes(constraints[output]);
      argument = builder.CreateBitCast(argument, getCarrier(type, codes));
      continue;
    }
    BasicBlock &entry = statement.getFunction()->getEntryBlock();
    Value *slot = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
    builder.CreateStore(argument, slot);
    argument = slot;
    spellings[number] = "*m";
    attributes = attributes.removeParamAttributes(context, index)
                     .addParamAttribute(context, index,
                                        Attribute::get(context, Attribute::ElementType, type));
  }
  if (results == getResultTypes(statement) && equal(arguments, statement.args()))
    return;
  CallInst *call = createStatement(builder, old->getAsmString(), join(spellings, ","),
                                   old->hasSideEffects(), results, arguments, attributes);
  if (!results.empty())
    statement.replaceAllUsesWith(rebuildResults(builder, *call, statement.getType()));
  statement.eraseFromParent();
}

static bool isNeverAllocated(const Function &function, StringRef name, bool isA64) {
  StringRef features = function.getFnAttribute("target-features").getValueAsString();
  return name == "sp" || (isA64 ? is_contained({"x18", "x29"}, name) : name == "r13") ||
         is_contained(split(features, ','), ("+reserve-" + name).str());
}

/// In the text `$0` is the value.
static std::string spellA64(StringRef name, bool writes, bool isConstant) {
  SmallVector<StringRef, 6> fields;
  std::string operand = name.str();
  if (Regex("^([0-3]):([0-7]):([0-9]+):([0-9]+):([0-7])$").match(name, &fields))
    operand = formatv("s{0}_{1}_c{2}_c{3}_{4}", 2 | (fields[1].front() - '0'), fields[2], fields[3],
                      fields[4], fields[5]);
  if (!writes)
    return "mrs ${0:x}, " + operand;
  return "msr " + operand + (isConstant ? ", #$0" : ", ${0:x}");
}

static std::string spellA32(StringRef name, bool writes) {
  SmallVector<StringRef, 6> fields;
  if (Regex("^c?(p[0-9]+):([0-7]):(c[0-9]+):(c[0-9]+):([0-7])$").match(name, &fields))
    return formatv("{0} {1}, #{2}, $0, {3}, {4}, #{5}", writes ? "mcr" : "mrc", fields[1],
                   fields[2], fields[3], fields[4], fields[5]);
  if (Regex("^c?(p[0-9]+):([0-9]+):(c[0-9]+)$").match(name, &fields))
    return formatv("{0} {1}, #{2}, {3}, {4}", writes ? "mcrr" : "mrrc", fields[1], fields[2],
                   "${0:Q}, ${0:R}", fields[3]);
  std::string prefix = name.starts_with("fp") || name.starts_with("mvfr") ? "v" : "";
  return prefix + (writes ? "msr " + name.str() + ", $0" : "mrs $0, " + name.str());
}

Value *lathe::accessRegister(IRBuilder<> &builder, CallBase &call, StringRef written, bool isA64) {
  std::string name = written.lower();
  SmallVector<Value *, 1> arguments(drop_begin(call.args()));
  bool writes = !arguments.empty();
  Type *type = writes ? arguments.front()->getType() : call.getType();
  if (!type->isIntegerTy(32) && !type->isIntegerTy(64))
    return nullptr;
  // The fields of PSTATE that an instruction sets from a constant.
  bool isConstant = isA64 && writes && isa<ConstantInt>(arguments.front()) &&
                    is_contained({"daifset", "daifclr", "spsel", "pan", "uao", "dit", "ssbs", "tco",
                                  "allint", "pm"},
                                 name);
  std::string text;
  if (Regex("^([rwx][0-9]+|sp|fp|lr|ip|pc)$").match(name)) {
    if (isA64 && isDigit(name.back()))
      name.front() = 'x';
    if (isA64 && name == "fp")
      name = "x29";
    if (!isNeverAllocated(*call.getFunction(), name, isA64) || (!isA64 && type->isIntegerTy(64)))
      return nullptr;
    text = writes ? "mov " + name + ", $0" : "mov $0, " + name;
  } else if (Regex("^[a-z0-9_:]+$").match(name)) {
    text = isA64 ? spellA64(name, writes, isConstant) : spellA32(name, writes);
  } else {
    return nullptr;
  }
  if (!writes)
    return createStatement(builder, text, "=r", /*isVolatile=*/true, type, {});
  return createStatement(builder, text, isConstant ? "i,~{memory}" : "r,~{cc},~{memory}",
                         /*isVolatile=*/true, {}, arguments);
}
