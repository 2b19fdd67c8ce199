// The walk over a function, and the choice of what to do with each op.

#include "passes/prepare/Legalizer.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/Threading.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/prepare/Attributes.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Expansions.h"
#include "passes/prepare/Intrinsics.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace lathe::prepare {

/// Limits on one value, which bound the code that one op can become.
constexpr unsigned kMaxIntegerBits = 4096;
constexpr uint64_t kMaxScalars = 4096;
constexpr size_t kFunctionsPerTask = 64;

unsigned getMemberCount(Type aggregate) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return std::min<uint64_t>(array.getNumElements(), UINT_MAX);
  return cast<LLVM::LLVMStructType>(aggregate).getBody().size();
}

Type getMemberType(Type aggregate, unsigned index) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return array.getElementType();
  return cast<LLVM::LLVMStructType>(aggregate).getBody()[index];
}

/// Stops counting once there are too many.
static uint64_t countScalars(Type type) {
  if (!isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
    return getLaneCount(type);
  uint64_t count = 0;
  for (unsigned index = 0; index < getMemberCount(type) && count <= kMaxScalars; ++index)
    count += std::max<uint64_t>(countScalars(getMemberType(type, index)), 1);
  return count;
}

Legalizer::Form Legalizer::getForm(Type type) {
  if (auto known = forms.find(type); known != forms.end())
    return known->second;
  Form form = classify(type);
  forms[type] = form;
  return form;
}

Legalizer::Form Legalizer::classify(Type type) {
  if (isa<LLVM::LLVMPointerType, Float16Type, BFloat16Type, Float32Type, Float64Type>(type))
    return Form::Legal;
  if (isa<mach::RegType, mach::ImmType>(type) || getCarried(type))
    return Form::Legal;
  if (type.isF128())
    return rules.getQuadCarrier(builder) ? Form::Quad : Form::Unsupported;
  if (auto integer = dyn_cast<IntegerType>(type)) {
    if (llvm::is_contained({1U, 8U, 16U, 32U, 64U}, integer.getWidth()))
      return Form::Legal;
    return integer.getWidth() - 1 < kMaxIntegerBits ? Form::Words : Form::Unsupported;
  }
  if (countScalars(type) > kMaxScalars)
    return Form::Unsupported;
  if (auto vector = dyn_cast<VectorType>(type)) {
    Type lane = vector.getElementType();
    if (vector.isScalable() || getForm(lane) == Form::Unsupported)
      return Form::Unsupported;
    if (lane.isInteger(1))
      return rules.hasVectorUnit() ? Form::Mask : Form::Scattered;
    if (isa<LLVM::LLVMPointerType>(lane) && rules.hasVectorUnit())
      return Form::Addresses;
    bool fits = lane.isIntOrFloat() && isLegal(lane) &&
                rules.isLegalVector(vector.getNumElements(), getLaneBits(lane));
    return fits ? Form::Legal : Form::Scattered;
  }
  if (!isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
    return Form::Unsupported;
  for (unsigned index = 0; index < getMemberCount(type); ++index)
    if (getForm(getMemberType(type, index)) == Form::Unsupported)
      return Form::Unsupported;
  return Form::Members;
}

LogicalResult Legalizer::checkTypes(ValueRange values) {
  for (Value value : values) {
    if (getForm(value.getType()) != Form::Unsupported)
      continue;
    Operation *op = value.getDefiningOp();
    Operation *culprit = op ? op : value.getParentBlock()->getParentOp();
    // An imported constant has no location of its own.
    if (op && op->getNumOperands() == 0 && !value.use_empty())
      culprit = *value.user_begin();
    return culprit->emitError() << "values of type " << value.getType() << " are not supported";
  }
  return success();
}

LogicalResult Legalizer::run(LLVM::LLVMFuncOp function) {
  Region &body = function.getBody();
  entry = &body.front();
  SmallVector<Block *> order = llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(entry));
  if (order.size() != body.getBlocks().size()) {
    IRRewriter rewriter(builder.getContext());
    (void)eraseUnreachableBlocks(rewriter, body);
  }

  // New code may go in front of these, and must not be visited again.
  SmallVector<Operation *> firstOps;
  for (Block *block : order) {
    if (failed(checkTypes(block->getArguments())))
      return failure();
    firstOps.push_back(&block->front());
  }
  for (Block *block : order) {
    builder.setLoc(block->front().getLoc());
    builder.setInsertionPointToStart(block);
    if (block != entry)
      splitArguments(*block);
    else
      llvm::for_each(block->getArguments(), [&](Value argument) { importValue(argument); });
  }

  for (Operation *op : firstOps) {
    while (op) {
      Operation *next = op->getNextNode();
      if (failed(checkTypes(op->getResults())))
        return failure();
      builder.setLoc(op->getLoc());
      visit(op);
      if (hasFailed)
        return failure();
      op = next;
    }
  }
  removeLeftovers();
  return success();
}

void Legalizer::removeLeftovers() {
  for (Record &record : recordStorage)
    record.standIn.getDefiningOp()->erase();
  for (Operation *op : llvm::reverse(newOps))
    if (op->use_empty())
      op->erase();
  recordStorage.clear();
  records.clear();
  constants.clear();
  splitBlocks.clear();
  origins.clear();
  scratchSlots.clear();
  newOps.clear();
}

Legalizer::Record &Legalizer::addRecord(Value standIn) {
  Record &record = recordStorage.emplace_back();
  record.standIn = standIn;
  records[standIn] = &record;
  return record;
}

Legalizer::Record &Legalizer::createStandIn(Type type) {
  return addRecord(UnrealizedConversionCastOp::create(builder, type, ValueRange()).getResult(0));
}

Value Legalizer::join(Type type, ArrayRef<Value> values) {
  Record &record = createStandIn(type);
  record.values.assign(values.begin(), values.end());
  return record.standIn;
}

/// A null attribute gives poison.
Value Legalizer::constant(Type type, Attribute value) {
  if (Value known = constants.lookup({type, value}))
    return known;
  // Like the importer's constants, these go at the entry, outside every loop.
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(entry);
  Operation *op = value ? LLVM::ConstantOp::create(builder, type, value).getOperation()
                        : LLVM::PoisonOp::create(builder, type).getOperation();
  Value result = isLegal(type) ? keep(op) : visit(op);
  constants[{type, value}] = result;
  return result;
}

Value Legalizer::finish(Operation *op) {
  bool hasEffects = op->getNumResults() == 0 || isa<LLVM::CallOp, LLVM::InlineAsmOp>(op) ||
                    (isa<LLVM::LoadOp>(op) && cast<LLVM::LoadOp>(op).getVolatile_());
  Value result = op->getNumResults() == 0 ? nullptr : op->getResult(0);
  Value replacement = visit(op);
  if (replacement == result && !hasEffects)
    newOps.push_back(op);
  return replacement;
}

Value Legalizer::keep(Operation *op) {
  newOps.push_back(op);
  return op->getResult(0);
}

Value Legalizer::visit(Operation *op) {
  // Callers build in front of an older op, so erasing `op` leaves their place valid.
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(op);
  if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    lowerStore(store);
    return {};
  }
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op)) {
    if (FailureOr<Value> expanded = rules.expandIntrinsic(call, *this); succeeded(expanded)) {
      if (*expanded)
        op->getResult(0).replaceAllUsesWith(*expanded);
      op->erase();
      return *expanded;
    }
  }
  Value replacement = lower(op);
  if (!replacement)
    return lowerBoundary(op);
  if (replacement != op->getResult(0)) {
    op->getResult(0).replaceAllUsesWith(replacement);
    op->erase();
  }
  return replacement;
}

/// Returns null for an op that must stay as it is.
Value Legalizer::lower(Operation *op) {
  if (std::optional<Opcode> opcode = getOpcode(op))
    return op->getDiscardableAttr(kStrictAttrName) ? lowerStrictly(*opcode, op)
                                                   : lowerAndNoteOrigin(*opcode, op);
  if (isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op))
    return lowerConstant(op);
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return lowerLoad(load);
  if (auto extract = dyn_cast<LLVM::ExtractElementOp>(op))
    return lowerExtractElement(extract);
  if (auto insert = dyn_cast<LLVM::InsertElementOp>(op))
    return lowerInsertElement(insert);
  if (auto permute = dyn_cast<LLVM::ShuffleVectorOp>(op))
    return lowerShuffle(permute);
  if (auto cast = dyn_cast<LLVM::BitcastOp>(op)) {
    if (isLegal(cast.getType()) && isLegal(cast.getArg().getType()))
      return retain(op);
    return lowerBitcast(cast.getArg(), cast.getType());
  }
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op)) {
    Value member = extract.getContainer();
    for (int64_t index : extract.getPosition())
      member = findRecord(member)->values[index];
    return member;
  }
  if (auto insert = dyn_cast<LLVM::InsertValueOp>(op))
    return insertMember(insert.getContainer(), insert.getPosition(), insert.getValue());
  if (auto freeze = dyn_cast<LLVM::FreezeOp>(op))
    return lowerFreeze(freeze.getVal());
  if (auto slot = dyn_cast<LLVM::AllocaOp>(op); slot && !isLegal(slot.getArraySize().getType()))
    slot.getArraySizeMutable().assign(resize(slot.getArraySize(), 64));
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    splitSuccessorOperands(branch);
  return {};
}

/// Keeps an op whose types are legal.
Value Legalizer::retain(Operation *op) {
  if (!records.empty())
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = operand.get(); findRecord(value))
        operand.set(getSlice(value, 0, getLaneCount(value.getType())));
  return op->getNumResults() == 1 ? op->getResult(0) : nullptr;
}

Value Legalizer::refuse(Operation *op) {
  if (!hasFailed) {
    auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
    op->emitError() << "'" << (call ? call.getIntrin() : op->getName().getStringRef())
                    << "' is not supported with the types "
                    << builder.getFunctionType(op->getOperandTypes(), op->getResultTypes());
  }
  hasFailed = true;
  return op->getNumResults() == 1 ? poison(op->getResult(0).getType()) : nullptr;
}

static Signature getSignature(Opcode opcode, Operation *op) {
  Type result = op->getResult(0).getType();
  if (op->getNumOperands() == 0)
    return {opcode, result, result};
  bool hasStart = opcode == Opcode::ReduceFAdd || opcode == Opcode::ReduceFMul;
  return {opcode, result, op->getOperand(hasStart ? 1 : 0).getType()};
}

/// A signature does not show the type of an exponent, which rules take to be `i32`.
static bool hasUsualExponent(Opcode opcode, Operation *op) {
  return (opcode != Opcode::Ldexp && opcode != Opcode::PowI) ||
         getLaneBits(op->getOperand(1).getType()) == 32;
}

bool Legalizer::isSupported(const Signature &signature) {
  if (isa<VectorType>(signature.result) || isa<VectorType>(signature.operand))
    return rules.supports(signature);
  switch (signature.opcode) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
  case Opcode::ICmp:
    return !signature.operand.isInteger(1);
  case Opcode::And:
  case Opcode::Or:
  case Opcode::XOr:
  case Opcode::Select:
  case Opcode::Trunc:
  case Opcode::ZExt:
  case Opcode::SExt:
  case Opcode::GEP:
  case Opcode::AddrSpaceCast:
    return true;
  case Opcode::PtrToInt:
  case Opcode::IntToPtr:
    return layout.getSizeInBits(signature.result) == layout.getSizeInBits(signature.operand);
  default:
    return rules.supports(signature);
  }
}

Value Legalizer::lowerAndNoteOrigin(Opcode opcode, Operation *op) {
  auto hasPlainLanes = [&](Type type) {
    Type lane = getElementTypeOrSelf(type);
    return isa<IntegerType>(lane) && !lane.isInteger(1) && isLegal(lane);
  };
  if (op->getNumOperands() == 0 || !isa<VectorType>(op->getOperand(0).getType()) ||
      !rules.hasVectorUnit() || !hasPlainLanes(op->getOperand(0).getType()) ||
      !hasPlainLanes(op->getResult(0).getType()))
    return lowerComputation(opcode, op);
  if (Value narrowed = narrowVectors(opcode, op, *this))
    return narrowed;
  Origin origin = {opcode, op->getOperand(0),
                   op->getNumOperands() > 1 ? op->getOperand(1) : nullptr};
  Value result = lowerComputation(opcode, op);
  if (llvm::is_contained({Opcode::ZExt, Opcode::SExt, Opcode::Sub, Opcode::Mul, Opcode::And,
                          Opcode::LShr, Opcode::AShr},
                         opcode) &&
      !matchInteger(result))
    origins.try_emplace(result, origin);
  return result;
}

std::optional<Emitter::Origin> Legalizer::findOrigin(Value vector) const {
  auto found = origins.find(vector);
  return found == origins.end() ? std::nullopt : std::optional(found->second);
}

Value Legalizer::lowerComputation(Opcode opcode, Operation *op) {
  // A target may find the remainder on its way to the quotient.
  if (opcode == Opcode::URem && isa<IntegerType>(op->getResult(0).getType()) &&
      !matchInteger(op->getOperand(1)))
    if (Value remainder = rules.expand(opcode, op, *this))
      return remainder;
  if (Value simpler = simplifyDivision(opcode, op, *this))
    return simpler;
  if (auto gep = dyn_cast<LLVM::GEPOp>(op); gep && !isa<VectorType>(gep.getType()))
    for (OpOperand &index : gep.getDynamicIndicesMutable())
      if (Type type = index.get().getType(); !isLegal(type) || type.isInteger(1))
        index.set(resize(index.get(), getLaneBits(type) <= 32 ? 32 : 64, /*isSigned=*/true));

  Signature signature = getSignature(opcode, op);
  bool hasLegalTypes =
      isLegal(signature.result) &&
      llvm::all_of(op->getOperandTypes(), [&](Type type) { return isLegal(type); });
  bool isVector = isLanewise(opcode) && isa<VectorType>(signature.result);
  if (hasLegalTypes && isSupported(signature)) {
    Value result = retain(op);
    if (hasUsualExponent(opcode, op) && rules.accepts(opcode, op))
      return result;
    if (Value expanded = expand(opcode, op))
      return expanded;
    return isVector ? scalarize(op) : refuse(op);
  }

  if (Value result = lowerOnCarriers(opcode, op))
    return result;
  if (isVector) {
    Value result = lowerOnAddresses(opcode, op);
    return result ? result : lowerLanewise(opcode, op);
  }
  if (Value result = hasLegalTypes ? nullptr : lowerOnWords(opcode, op))
    return result;
  if (Value result = hasUsualExponent(opcode, op) ? rules.expand(opcode, op, *this) : nullptr)
    return result;
  if (Value result = expand(opcode, op))
    return result;
  return refuse(op);
}

Value Legalizer::expand(Opcode opcode, Operation *op) {
  for (auto *expansion : {expandInteger, expandBits, expandDivision, expandConversion,
                          expandAcrossLanes, expandFloat, expandFixedPoint})
    if (Value result = expansion(opcode, op, *this))
      return result;
  return {};
}

Value Legalizer::callFunction(const Twine &name, Type result, ArrayRef<Value> operands) {
  if (LLVM::CallOp call = library.create(builder, builder.getLoc(), name.str(), result, operands))
    return finish(call);
  hasFailed = true;
  return poison(result);
}

/// Passes a value through empty volatile assembly, which no later pass moves, repeats, removes or
/// sees through.
Value Legalizer::pin(Value value) {
  if (value.getType().isInteger(1))
    return resize(pin(resize(value, 32)), 1);
  Values parts;
  appendParts(value, kMaxLegalLanes, parts);
  for (Value &part : parts) {
    NamedAttrList attributes;
    attributes.append("asm_string", builder.getStringAttr(""));
    attributes.append("constraints", builder.getStringAttr(
                                         "=" + rules.getStrictConstraint(part.getType()) + ",0"));
    attributes.append("has_side_effects", builder.getUnitAttr());
    part = finish(LLVM::InlineAsmOp::create(builder, part.getType(), part, attributes.getAttrs()));
  }
  ArrayRef<Value> rest = parts;
  return takeParts(value.getType(), kMaxLegalLanes, rest);
}

/// Between its pinned operands and result, an operation runs once, and in its place among the calls
/// that change the rounding mode or read the exceptions.
Value Legalizer::lowerStrictly(Opcode opcode, Operation *op) {
  Signature signature = getSignature(opcode, op);
  if (rules.getStrictConstraint(builder.getF32Type()).empty()) {
    op->emitError("constrained floating point is not supported on this target");
    hasFailed = true;
    return poison(signature.result);
  }
  // Padding lanes, and the steps of an expansion, could raise exceptions of their own.
  if (isa<VectorType>(signature.result) &&
      !(isLegal(signature.result) && isLegal(signature.operand) && isSupported(signature) &&
        !rules.getStrictConstraint(signature.result).empty()))
    return scalarize(op);
  Values operands = llvm::map_to_vector<4>(op->getOperands(), [&](Value v) { return pin(v); });
  Operation *plain = cloneOnto(op, signature.result, operands);
  plain->removeDiscardableAttr(kStrictAttrName);
  return pin(finish(plain));
}

LogicalResult legalize(ModuleOp module, const LegalityRules &rules) {
  return legalize(module, rules, llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>()));
}

LogicalResult legalize(ModuleOp module, const LegalityRules &rules,
                       ArrayRef<LLVM::LLVMFuncOp> functions) {
  if (failed(TypeLayout::verify(module)))
    return failure();
  // Each thread takes many functions at a time, since a legaliser learns about types as it goes.
  bool isParallel = module.getContext()->isMultithreadingEnabled() && !rules.callsLibrary();
  size_t share = isParallel ? kFunctionsPerTask : std::max<size_t>(functions.size(), 1);
  auto runTask = [&](size_t task) {
    TypeLayout layout(module);
    Legalizer legalizer(module, rules, layout);
    for (LLVM::LLVMFuncOp function : functions.drop_front(task * share).take_front(share))
      if (!function.isExternal() && failed(legalizer.run(function)))
        return failure();
    return success();
  };
  return failableParallelForEachN(module.getContext(), 0, llvm::divideCeil(functions.size(), share),
                                  runTask);
}

} // namespace lathe::prepare
