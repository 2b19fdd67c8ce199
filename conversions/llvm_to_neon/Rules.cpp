// Sends each op to its rule, and chooses among the forms of an instruction.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

std::unique_ptr<arm::VectorRules> neon::createRules(arm::Selector &selector) {
  return std::make_unique<VectorSelector>(selector);
}

static bool isMask(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getElementType().isInteger(1);
}

/// Whether the op may have a lane mask as this operand, or as its result if `operand` is null.
static bool takesMask(Operation *op, OpOperand *operand) {
  if (!operand)
    return isa<LLVM::ICmpOp, LLVM::FCmpOp, LLVM::TruncOp>(op);
  return isa<LLVM::SExtOp, LLVM::SelectOp>(op) && operand->getOperandNumber() == 0;
}

/// The first vector or floating-point type of the op that no register holds.
static Type findIllegalType(Operation *op) {
  auto isLegal = [&](Type type, OpOperand *operand) {
    if (isMask(type))
      return takesMask(op, operand);
    return !isa<VectorType, FloatType>(type) || Shape::find(type).has_value();
  };
  for (OpOperand &operand : op->getOpOperands())
    if (!isLegal(operand.get().getType(), &operand))
      return operand.get().getType();
  for (Type type : op->getResultTypes())
    if (!isLegal(type, nullptr))
      return type;
  return {};
}

LogicalResult VectorSelector::select(Operation *op) {
  // Constants are selected in the middle of their users.
  llvm::SaveAndRestore scope(current, op);
  if (Type type = findIllegalType(op))
    return Selector::refuse(op) << "no register holds " << type;
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return selectIntrinsic(call);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return selectStore(store);
  if (auto extract = dyn_cast<LLVM::ExtractElementOp>(op))
    return selectExtract(extract);
  if (isa<LLVM::BitcastOp>(op) && isa<IntegerType>(op->getResult(0).getType())) {
    Value source = op->getOperand(0);
    unsigned size = Shape::of(source).size();
    if (size > 64 || size != op->getResult(0).getType().getIntOrFloatBitWidth())
      return failOnTypes();
    return selector.define(op, buildLaneToCore(std::max(size, 32U), get(source), 0));
  }
  Value result = selectValue(op);
  return result ? selector.define(op, result) : failure();
}

Value VectorSelector::selectValue(Operation *op) {
  if (op->getNumResults() == 1 &&
      isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(op->getResult(0).getType()))
    return refuseTypes();
  auto floating = [&](Opcode opcode) {
    return [this, opcode](Operation *arithmetic) {
      Values operands;
      for (Value source : arithmetic->getOperands())
        operands.push_back(get(source));
      return buildFloat(opcode, Shape::of(arithmetic->getResult(0)), operands);
    };
  };
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<LLVM::ConstantOp, LLVM::ZeroOp>([&](Operation *) { return selectConstant(op); })
      .Case([&](LLVM::LoadOp load) { return selectLoad(load, Shape::of(load).size()); })
      .Case([&](LLVM::BitcastOp) { return selectBitcast(op); })
      .Case([&](LLVM::ShuffleVectorOp shuffle) { return selectShuffle(shuffle); })
      .Case([&](LLVM::InsertElementOp insert) { return selectInsert(insert); })
      .Case([&](LLVM::AddOp) { return selectAddOrSub(op, /*isAdd=*/true); })
      .Case([&](LLVM::SubOp) { return selectAddOrSub(op, /*isAdd=*/false); })
      .Case([&](LLVM::MulOp) { return selectMul(op); })
      .Case([&](LLVM::AndOp) { return selectAnd(op); })
      .Case([&](LLVM::OrOp) { return selectOr(op); })
      .Case([&](LLVM::XOrOp) { return selectXor(op); })
      .Case<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>([&](Operation *) { return selectShift(op); })
      .Case([&](LLVM::ZExtOp) { return selectExtension(op, /*isSigned=*/false); })
      .Case([&](LLVM::SExtOp) { return selectExtension(op, /*isSigned=*/true); })
      .Case([&](LLVM::TruncOp) { return selectTruncation(op); })
      .Case([&](LLVM::FAddOp) { return selectFloatAddOrSub(op, /*isAdd=*/true); })
      .Case([&](LLVM::FSubOp) { return selectFloatAddOrSub(op, /*isAdd=*/false); })
      .Case<LLVM::FMulOp>(floating(Opcode::fmul))
      .Case<LLVM::FDivOp>(floating(Opcode::fdiv))
      .Case<LLVM::FNegOp>(floating(Opcode::fneg))
      .Case<LLVM::FPExtOp, LLVM::FPTruncOp>([&](Operation *) { return selectFloatResize(op); })
      .Case([&](LLVM::SIToFPOp) { return selectToFloat(op, /*isSigned=*/true); })
      .Case([&](LLVM::UIToFPOp) { return selectToFloat(op, /*isSigned=*/false); })
      .Case([&](LLVM::FPToSIOp) { return selectToInteger(op, /*isSigned=*/true); })
      .Case([&](LLVM::FPToUIOp) { return selectToInteger(op, /*isSigned=*/false); })
      .Case([&](LLVM::ICmpOp compare) { return selectIntegerCompare(compare); })
      .Case([&](LLVM::FCmpOp compare) { return selectFloatCompare(compare); })
      .Case([&](LLVM::SelectOp choice) { return selectSelect(choice); })
      .Default([&](Operation *) { return refuse("no instruction does this in the vector bank"); });
}

Value VectorSelector::selectBitcast(Operation *op) {
  Value source = op->getOperand(0);
  unsigned size = Shape::of(op->getResult(0)).size();
  if (std::optional<Shape> from = Shape::find(source.getType()))
    return from->size() == size ? get(source) : refuseTypes();
  if (size > 64 || !source.getType().isInteger(size))
    return refuseTypes();
  if (LLVM::LoadOp load = matchLoad(source); load && selector.target.has(arm::Feature::neon))
    return selectLoad(load, size);
  if (isA64)
    return builder.value({Opcode::fmov_from_gpr, getSizeVariant(std::max(size, 32U))},
                         selector.getCore(source));
  return moveFromCore(selector.getCoreParts(source));
}

LogicalResult VectorSelector::getRegisterTypes(Type type, SmallVectorImpl<Type> &types) {
  std::optional<Shape> shape = Shape::find(type);
  if (!shape)
    return failure();
  types.push_back(selector.target.getType(arm::Bank::vector, getUnits(shape->size())));
  return success();
}

VectorSelector::Values VectorSelector::moveToCore(Value part) {
  unsigned units = mach::getRegType(part).getUnits();
  if (units == 1)
    return {builder.value({Opcode::fmov_to_gpr, Variant::b32}, part)};
  Values words;
  for (unsigned unit = 0; unit < units; unit += 2)
    llvm::append_range(
        words, builder.inst(Opcode::vmov_to_gprs, builder.extract(part, unit, 2))->getResults());
  return words;
}

Value VectorSelector::moveFromCore(ValueRange words) {
  // A word that has only just left the bank need not have.
  if (mach::InstOp move = mach::matchInst(words.front(), Opcode::fmov_to_gpr);
      move && words.size() == 1 && move->getBlock() == builder.getBlock())
    return move->getOperand(0);
  if (words.size() == 1)
    return builder.value({Opcode::fmov_from_gpr, Variant::b32}, words);
  Values halves;
  for (unsigned word = 0; word < words.size(); word += 2)
    halves.push_back(builder.value(Opcode::vmov_from_gprs, words.slice(word, 2)));
  return builder.pack(halves);
}

Value VectorSelector::refuse(const Twine &cause) {
  InFlightDiagnostic error = Selector::refuse(current);
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(current))
    error << call.getIntrin() << ": ";
  error << cause;
  return {};
}

Value VectorSelector::refuseTypes() {
  std::string text;
  llvm::raw_string_ostream(text) << builder.getFunctionType(current->getOperandTypes(),
                                                            current->getResultTypes());
  return refuse("no instruction has the types " + text);
}

Value VectorSelector::buildUndef(unsigned size) {
  return builder.undef(selector.target.getType(arm::Bank::vector, getUnits(size)));
}

bool VectorSelector::isFoldable(Value source) const {
  return source.hasOneUse() && source.getDefiningOp() &&
         source.getParentBlock() == current->getBlock();
}

Value VectorSelector::build(Opcode opcode, Shape shape, Values operands, Fields fields) {
  mach::FormRef form = shape.getForm(opcode);
  if (!form)
    return builder.value(form, operands);
  bool widensA = form.form->hasTrait(Trait::widensA);
  bool widensB = form.form->hasTrait(Trait::widensB);
  size_t count = operands.size();

  // Whatever has a by-lane form is a product, and most factors may be exchanged.
  mach::InstOp dup;
  size_t factors = form.form->hasTrait(Trait::asymmetric) ? 1 : 2;
  for (size_t back = 1; back <= factors && count >= 2 && !dup; ++back) {
    Value factor = operands[count - back];
    std::optional<Opcode> byLane =
        mach::matchInst(factor, Opcode::dup_lane) ? findRelative(opcode, "_lane") : std::nullopt;
    const mach::Form *laneForm =
        byLane ? selector.target.findForm(shape.getForm(*byLane)) : nullptr;
    if (!laneForm)
      continue;
    unsigned laneBits = (isA64 ? 128 : 32) / (laneForm->fields.front().max + 1);
    dup = matchSplatOf(factor, Opcode::dup_lane, laneBits);
    if (!dup)
      continue;
    operands[count - back] = operands.back();
    operands.back() = dup->getOperand(0);
    form = shape.getForm(*byLane);
    widensB = false;
  }

  if (isA64 && (widensA || widensB)) {
    Values wholes = operands;
    for (auto [desc, operand] : llvm::zip(form.form->operands, wholes))
      if ((widensA && desc.name == "a") || (widensB && desc.name == "b"))
        operand = findWhole(operand);
    if (wholes != operands && !llvm::is_contained(wholes, Value())) {
      operands = wholes;
      form = shape.getForm(*findRelative(opcode, dup ? "2_lane" : "2"));
    }
  }
  if (dup)
    return builder.value(form, operands, {{Field::lane, dup.getField(Field::lane)}});
  return builder.value(form, operands, fields);
}

Value VectorSelector::buildFused(Opcode stem, Value acc, mach::InstOp producer) {
  std::optional<Opcode> opcode =
      findRelative(stem, producer.getRow().getMnemonic().drop_while(llvm::isAlpha));
  if (!opcode)
    return {};
  mach::FormRef form(*opcode, producer.getVariant<Variant>());
  if (!has(form))
    return {};
  Values operands = {acc};
  llvm::append_range(operands, producer.getSources());
  return builder.value(form, operands,
                       {{Field::lane, producer.getField(Field::lane)},
                        {Field::shift, producer.getField(Field::shift)}});
}
