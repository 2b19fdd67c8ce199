// Does the part of the calling convention that needs no register names.
//
// Needs:  the LLVM dialect, with intrinsics normalised.
// Leaves: functions and calls whose vectors fill registers, and whose results fit them; `arm.tail`
//         on the calls that may replace a return; of variable arguments only `va_start`; and only
//         allocas of constant size in the entry block.
//
// The standards say nothing of vectors that fill no register. They go as LLVM passes them.

#include "dialects/arm/Frame.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/arm_prepare/CallingConvention.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/Patterns.h"

#include <numeric>

using namespace mlir;
using LLVM::LLVMDialect;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::arm {

#define GEN_PASS_DEF_ARMLOWERCALLS
#include "passes/arm_prepare/Passes.h.inc"

namespace {

/// Larger values are left for the legaliser to refuse.
constexpr int64_t kMaxMembers = 4096;
/// How many jumps may lie between a tail call and its return.
constexpr unsigned kMaxJumps = 4;

class CallLowering {
public:
  CallLowering(ModuleOp module, const TargetInfo &target, bool siblingCalls)
      : module(module), target(target), siblingCalls(siblingCalls), symbols(module), layout(module),
        builder(module.getLoc(), layout, /*addressSpace=*/0) {}

  LogicalResult run();

private:
  bool hasNeon() const { return ownTarget->has(Feature::neon); }
  Type getPassedType(Type type);
  Type getPassedVector(VectorType type);
  Value convert(Value value, Type type);
  Value convertLanes(Value value, Type type);
  Value resizeVector(Value value, int64_t lanes);
  DictionaryAttr getPassedAttrs(ArrayAttr list, unsigned index, Type type);
  bool returnsInMemory(Type passed, LLVM::CConv kind, bool isVariadic);
  bool isPlain(Type type) {
    return isa<LLVM::LLVMPointerType, LLVM::LLVMVoidType>(type) ||
           (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
  }
  bool keepsType(LLVM::LLVMFunctionType type, TypeRange arguments, bool isInMemory);
  DictionaryAttr getResultPointerAttrs(Type result) {
    return builder.getDictionaryAttr(
        builder.getNamedAttr(LLVMDialect::getStructRetAttrName(), TypeAttr::get(result)));
  }

  LogicalResult lowerBody(LLVM::LLVMFuncOp function);
  LogicalResult checkVectors(LLVM::CallOp call, LLVM::LLVMFuncOp callee);
  LogicalResult markTailCall(LLVM::CallOp call, LLVM::LLVMFuncOp function, LLVM::LLVMFuncOp callee);
  void lowerCall(LLVM::CallOp call, LLVM::LLVMFuncOp callee);
  void lowerFunction(LLVM::LLVMFuncOp function);
  void lowerDynamicVariable(LLVM::AllocaOp variable);
  LogicalResult lowerNextArgument(LLVM::VaArgOp op);
  Value takeFromStack(Value list, Type type, Value unless);
  Value takeFromA64List(Value list, Type type);

  ModuleOp module;
  const TargetInfo &target;
  bool siblingCalls;
  SymbolTable symbols;
  prepare::TypeLayout layout;
  prepare::FrameBuilder builder;
  /// That of the function at hand. Without NEON every vector goes lane by lane.
  const TargetInfo *ownTarget = nullptr;
  std::array<DenseMap<Type, Type>, 2> passedTypes;
  /// For a declaration, the target of the first caller that passes vectors to it.
  DenseMap<Operation *, const TargetInfo *> callersTargets;
  /// The variables for results of tail calls. The caller's own pointer replaces them.
  DenseMap<Operation *, SmallVector<Value>> forwardedResults;
};

} // namespace

/// A vector that fills registers, or else a struct of the lanes.
Type CallLowering::getPassedVector(VectorType type) {
  if (type.isScalable() || type.getNumElements() > kMaxMembers)
    return type;
  int64_t lanes = type.getNumElements();
  Type lane = type.getElementType();
  int64_t bits = static_cast<int64_t>(layout.getSizeInBits(lane));
  if (!lane.isIntOrFloat())
    lane = builder.getIntegerType(bits);
  bool isUsualLane = bits >= 8 && bits <= 64 && llvm::isPowerOf2_64(bits);
  auto fillsRegister = [](int64_t size) { return size == 64 || size == 128; };

  if (hasNeon() && llvm::isPowerOf2_64(lanes)) {
    if (isUsualLane && lanes * bits >= 64)
      return VectorType::get(lanes, lane);
    for (int64_t wider : {8, 16, 32, 64})
      if (lane.isInteger() && lanes > 1 && wider > bits && fillsRegister(lanes * wider))
        return VectorType::get(lanes, builder.getIntegerType(wider));
    if (isUsualLane && (lanes > 1 || target.isA64()))
      return VectorType::get(64 / bits, lane);
  }
  auto rounded = static_cast<int64_t>(llvm::PowerOf2Ceil(lanes));
  if (hasNeon() && isUsualLane && fillsRegister(rounded * bits))
    return VectorType::get(rounded, lane);
  Type member = hasNeon() && lane.isInteger(64) ? VectorType::get(1, lane) : lane;
  return LLVM::LLVMStructType::getLiteral(type.getContext(), SmallVector<Type>(lanes, member));
}

Type CallLowering::getPassedType(Type type) {
  if (!isa<VectorType, LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
    return type;
  if (Type known = passedTypes[unsigned(hasNeon())].lookup(type))
    return known;
  Type passed = type;
  if (auto vector = dyn_cast<VectorType>(type)) {
    passed = getPassedVector(vector);
  } else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    if (array.getNumElements() <= kMaxMembers)
      passed =
          LLVM::LLVMArrayType::get(getPassedType(array.getElementType()), array.getNumElements());
  } else {
    SmallVector<Type> members = prepare::getMembers(type);
    auto changed = llvm::map_to_vector(members, [&](Type member) { return getPassedType(member); });
    if (changed != members)
      passed = LLVM::LLVMStructType::getLiteral(type.getContext(), changed);
  }
  return passedTypes[unsigned(hasNeon())][type] = passed;
}

/// Gives a scalar, or each lane, the type that it has in `type`. New bits are undefined, and for
/// i1 as a comparison leaves them.
Value CallLowering::convertLanes(Value value, Type type) {
  Type from = getElementTypeOrSelf(value.getType()), to = getElementTypeOrSelf(type);
  if (from == to)
    return value.getType() == type ? value : LLVM::BitcastOp::create(builder, type, value);
  if (isa<LLVM::LLVMPointerType>(from))
    return LLVM::PtrToIntOp::create(builder, type, value);
  if (isa<LLVM::LLVMPointerType>(to))
    return LLVM::IntToPtrOp::create(builder, type, value);
  if (from.getIntOrFloatBitWidth() > to.getIntOrFloatBitWidth())
    return LLVM::TruncOp::create(builder, type, value);
  return LLVM::SExtOp::create(builder, type, value);
}

Value CallLowering::resizeVector(Value value, int64_t lanes) {
  int64_t own = cast<VectorType>(value.getType()).getNumElements();
  if (own == lanes)
    return value;
  SmallVector<int32_t> mask(lanes, -1);
  std::iota(mask.begin(), mask.begin() + std::min(own, lanes), 0);
  return LLVM::ShuffleVectorOp::create(builder, value, value, mask);
}

/// From a type to the one in which it is passed, or back.
Value CallLowering::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
  auto from = dyn_cast<VectorType>(value.getType()), to = dyn_cast<VectorType>(type);
  if (from && to)
    return convertLanes(resizeVector(value, to.getNumElements()), type);

  SmallVector<Type> members =
      to ? SmallVector<Type>(to.getNumElements(), to.getElementType()) : prepare::getMembers(type);
  Value whole = LLVM::PoisonOp::create(builder, type);
  for (auto [index, member] : llvm::enumerate(members)) {
    auto position = static_cast<int64_t>(index);
    Value piece = from ? LLVM::ExtractElementOp::create(builder, value, builder.word(index))
                       : LLVM::ExtractValueOp::create(builder, value, position).getResult();
    // A lane of 64 bits may travel as a vector of its own.
    if (to && isa<VectorType>(piece.getType()))
      piece = convertLanes(piece, builder.getI64Type());
    if (from && isa<VectorType>(member))
      piece = convertLanes(piece, builder.getI64Type());
    piece = from || to ? convertLanes(piece, member) : convert(piece, member);
    whole = to ? LLVM::InsertElementOp::create(builder, whole, piece, builder.word(index))
               : LLVM::InsertValueOp::create(builder, whole, piece, position).getResult();
  }
  return whole;
}

/// The attributes of a parameter of `type`, once that is converted.
DictionaryAttr CallLowering::getPassedAttrs(ArrayAttr list, unsigned index, Type type) {
  NamedAttrList attrs(list && index < list.size() ? cast<DictionaryAttr>(list[index]) : nullptr);
  if (Type passed = getPassedType(type); passed != type) {
    std::optional<NamedAttribute> alignment =
        attrs.getNamed(LLVMDialect::getStackAlignmentAttrName());
    attrs.clear();
    if (alignment)
      attrs.push_back(*alignment);
    if (!isa<VectorType>(passed))
      attrs.set(kSourceTypeAttrName, TypeAttr::get(type));
  }
  return attrs.getDictionary(builder.getContext());
}

bool CallLowering::returnsInMemory(Type passed, LLVM::CConv kind, bool isVariadic) {
  if (isPlain(passed))
    return false;
  Signature signature({}, passed, kind);
  signature.isVariadic = isVariadic;
  return Convention::returnsInMemory(signature, *ownTarget, layout);
}

bool CallLowering::keepsType(LLVM::LLVMFunctionType type, TypeRange arguments, bool isInMemory) {
  auto stays = [&](Type own) { return getPassedType(own) == own; };
  return !isInMemory && stays(type.getReturnType()) && llvm::all_of(arguments, stays);
}

/// The return that follows a call with nothing in between, if it returns no other value.
static LLVM::ReturnOp findReturn(LLVM::CallOp call) {
  SmallVector<Value, 2> names(call->getResults());
  Operation *op = call->getNextNode();
  for (unsigned jumps = 0; jumps <= kMaxJumps; ++jumps) {
    while (isa<LLVM::ConstantOp, LLVM::UndefOp, LLVM::PoisonOp>(op))
      op = op->getNextNode();
    if (auto exit = dyn_cast<LLVM::ReturnOp>(op)) {
      Value value = exit.getArg();
      return !value || llvm::is_contained(names, value) || prepare::isUndefined(value) ? exit
                                                                                       : nullptr;
    }
    auto jump = dyn_cast<LLVM::BrOp>(op);
    if (!jump)
      break;
    for (auto [value, argument] : llvm::zip(jump.getDestOperands(), jump.getDest()->getArguments()))
      if (llvm::is_contained(names, value))
        names.push_back(argument);
    op = &jump.getDest()->front();
  }
  return nullptr;
}

LogicalResult CallLowering::markTailCall(LLVM::CallOp call, LLVM::LLVMFuncOp function,
                                         LLVM::LLVMFuncOp callee) {
  bool isRequired = call.getTailCallKind() == LLVM::TailCallKind::MustTail;
  if (!isRequired && (call.getTailCallKind() != LLVM::TailCallKind::Tail || !siblingCalls ||
                      prepare::findAttribute(function, "disable-tail-calls") == "true"))
    return success();
  LLVM::ReturnOp exit = findReturn(call);
  bool fits = exit != nullptr;
  if (exit && exit.getArg() && !prepare::isUndefined(exit.getArg())) {
    Parameter own = Signature(function).results.front();
    Parameter other = Signature(call, callee).results.front();
    for (StringRef name : {LLVMDialect::getSExtAttrName(), LLVMDialect::getZExtAttrName()})
      fits &= !own.find(name) || other.find(name);
  }

  // A result in memory must go straight to where the function's own would.
  auto isInMemory = [&](TypeRange results, LLVM::CConv kind, bool isVariadic) {
    return !results.empty() && returnsInMemory(getPassedType(results.front()), kind, isVariadic);
  };
  bool ownInMemory =
      isInMemory(function.getResultTypes(), function.getCConv(), function.isVarArg());
  bool otherInMemory =
      isInMemory(call->getResultTypes(), callee ? callee.getCConv() : call.getCConv(),
                 call.getVarCalleeType().has_value());
  if (ownInMemory || otherInMemory)
    fits &= ownInMemory && otherInMemory &&
            function.getResultTypes().front() == call.getResult().getType();
  if (fits)
    call->setDiscardableAttr(kTailAttrName, builder.getUnitAttr());
  else if (isRequired)
    return emitError(call.getLoc(), "a 'musttail' call must be followed by a return of its result");
  return success();
}

static bool holdsVector(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return holdsVector(array.getElementType());
  return isa<VectorType>(type) || llvm::any_of(prepare::getMembers(type), holdsVector);
}

LogicalResult CallLowering::checkVectors(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  if (!callee || (llvm::none_of(call->getOperandTypes(), holdsVector) &&
                  llvm::none_of(call->getResultTypes(), holdsVector)))
    return success();
  const TargetInfo *other = callee.isExternal()
                                ? callersTargets.try_emplace(callee, ownTarget).first->second
                                : TargetInfo::require(callee);
  if (other->has(Feature::neon) == hasNeon())
    return success();
  return emitError(call.getLoc()) << "functions with and without NEON disagree on how to pass "
                                  << "vectors to '" << callee.getName() << "'";
}

void CallLowering::lowerCall(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  auto staysPlain = [&](Type type) { return isPlain(type); };
  if (llvm::all_of(call->getOperandTypes(), staysPlain) &&
      llvm::all_of(call->getResultTypes(), staysPlain))
    return;
  LLVM::LLVMFunctionType source = call.getCalleeFunctionType();
  Type result = getPassedType(source.getReturnType());
  bool isInMemory =
      returnsInMemory(result, callee ? callee.getCConv() : call.getCConv(), source.isVarArg());
  if (keepsType(source, call.getArgOperands().getTypes(), isInMemory))
    return;

  builder.moveBefore(call);
  SmallVector<Value> operands(call.getCalleeOperands().take_front(call.getCallee() ? 0 : 1));
  SmallVector<Type> types;
  SmallVector<Attribute> attrs;
  Value place;
  if (isInMemory) {
    // LLVM's callees take the preferred alignment for granted.
    place = builder.createVariable(source.getReturnType(), 1, holdsVector(result) ? 16 : 8);
    if (call->hasAttr(kTailAttrName))
      forwardedResults[call->getParentOp()].push_back(place);
    operands.push_back(place);
    types.push_back(place.getType());
    attrs.push_back(getResultPointerAttrs(source.getReturnType()));
  }
  for (auto [index, argument] : llvm::enumerate(call.getArgOperands())) {
    operands.push_back(convert(argument, getPassedType(argument.getType())));
    attrs.push_back(getPassedAttrs(call.getArgAttrsAttr(), index, argument.getType()));
    if (index < source.getNumParams())
      types.push_back(operands.back().getType());
  }

  auto type = LLVM::LLVMFunctionType::get(
      isInMemory ? builder.getType<LLVM::LLVMVoidType>() : result, types, source.isVarArg());
  LLVM::CallOp lowered = call.getCallee()
                             ? LLVM::CallOp::create(builder, type, call.getCalleeAttr(), operands)
                             : LLVM::CallOp::create(builder, type, operands);
  lowered.setArgAttrsAttr(builder.getArrayAttr(attrs));
  if (!isInMemory && result == source.getReturnType())
    lowered.setResAttrsAttr(call.getResAttrsAttr());
  lowered.setCConv(call.getCConv());
  lowered.setTailCallKind(call.getTailCallKind());
  lowered->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  if (!call->use_empty())
    call.getResult().replaceAllUsesWith(
        isInMemory ? LLVM::LoadOp::create(builder, source.getReturnType(), place)
                   : convert(lowered.getResult(), source.getReturnType()));
  call.erase();
}

void CallLowering::lowerFunction(LLVM::LLVMFuncOp function) {
  ownTarget = callersTargets.lookup_or(function, TargetInfo::require(function));
  LLVM::LLVMFunctionType source = function.getFunctionType();
  Type result = getPassedType(source.getReturnType());
  bool isInMemory = returnsInMemory(result, function.getCConv(), source.isVarArg());
  if (keepsType(source, source.getParams(), isInMemory))
    return;

  SmallVector<Type> types;
  SmallVector<Attribute> attrs;
  if (isInMemory) {
    types.push_back(builder.stackPointer);
    attrs.push_back(getResultPointerAttrs(source.getReturnType()));
  }
  for (auto [index, type] : llvm::enumerate(source.getParams())) {
    types.push_back(getPassedType(type));
    attrs.push_back(getPassedAttrs(function.getArgAttrsAttr(), index, type));
  }
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      isInMemory ? builder.getType<LLVM::LLVMVoidType>() : result, types, source.isVarArg()));
  function.setAllArgAttrs(attrs);
  if (isInMemory || result != source.getReturnType())
    function.removeResAttrsAttr();
  if (function.isExternal())
    return;

  Block &entry = function.front();
  builder.setInsertionPointToStart(&entry);
  builder.setLoc(function.getLoc());
  for (Type type : types)
    entry.addArgument(type, function.getLoc());
  for (auto [old, argument] : llvm::zip(entry.getArguments().take_front(source.getNumParams()),
                                        entry.getArguments().take_back(source.getNumParams())))
    if (!old.use_empty())
      old.replaceAllUsesWith(convert(argument, old.getType()));
  entry.eraseArguments(0, source.getNumParams());
  for (Value place : forwardedResults.lookup(function)) {
    place.replaceAllUsesWith(entry.getArgument(0));
    place.getDefiningOp()->erase();
  }

  for (Block &block : function.getBody()) {
    auto exit = dyn_cast<LLVM::ReturnOp>(block.back());
    if (!exit || !exit.getArg())
      continue;
    builder.moveBefore(exit);
    if (isInMemory) {
      LLVM::StoreOp::create(builder, exit.getArg(), entry.getArgument(0));
      exit.getArgMutable().clear();
    } else {
      exit.getArgMutable().assign(convert(exit.getArg(), result));
    }
  }
}

/// `stacksave` gives the lowest address that is in use, above the arguments of calls.
void CallLowering::lowerDynamicVariable(LLVM::AllocaOp variable) {
  builder.moveBefore(variable);
  uint64_t alignment =
      std::max<uint64_t>(prepare::getAlignment(variable, layout), target.getStackAlignment());
  Value bytes = builder.countBytes(variable);
  Value top = LLVM::PtrToIntOp::create(
      builder, builder.wordType, builder.callIntrinsic(Intrinsic::stacksave, builder.stackPointer));
  top = LLVM::AndOp::create(builder, LLVM::SubOp::create(builder, top, bytes),
                            builder.word(-alignment));
  Value start = LLVM::IntToPtrOp::create(builder, variable.getType(), top);
  builder.callIntrinsic(Intrinsic::stackrestore, nullptr, start);
  variable.replaceAllUsesWith(start);
  variable.erase();
}

/// The address of the next argument in memory. Every `va_list` starts with a pointer to it, which
/// advances `unless` that is true.
Value CallLowering::takeFromStack(Value list, Type type, Value unless) {
  Value old = LLVM::LoadOp::create(builder, builder.stackPointer, list);
  Value place = layout.getAlignment(type) > target.getWordBytes()
                    ? builder.alignUp(old, target.getStackAlignment())
                    : old;
  Value next =
      builder.advance(place, llvm::alignTo(layout.getAllocSize(type), target.getWordBytes()));
  LLVM::StoreOp::create(builder, unless ? LLVM::SelectOp::create(builder, unless, old, next) : next,
                        list);
  return place;
}

/// After that pointer come the ends of the saved core and vector registers, and for each bank the
/// negative offset of its next register (AAPCS64, appendix "Variable argument lists").
Value CallLowering::takeFromA64List(Value list, Type type) {
  bool isCore = !isa<FloatType, VectorType>(type);
  uint64_t bytes = isCore ? llvm::alignTo(layout.getAllocSize(type), 8) : 16;
  Value top =
      LLVM::LoadOp::create(builder, builder.stackPointer, builder.advance(list, isCore ? 8 : 16));
  Value counter = builder.advance(list, isCore ? 24 : 28);
  Value offset = LLVM::SExtOp::create(builder, builder.wordType,
                                      LLVM::LoadOp::create(builder, builder.getI32Type(), counter));
  if (isCore && bytes == 16)
    offset = builder.alignUp(offset, 16);
  Value next = LLVM::AddOp::create(builder, offset, builder.word(bytes));
  Value zero = builder.word(0);
  Value fits = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::sle, next, zero);
  next = LLVM::SelectOp::create(builder, fits, next, zero);
  LLVM::StoreOp::create(builder, LLVM::TruncOp::create(builder, builder.getI32Type(), next),
                        counter);
  Value saved = builder.advance(top, offset);
  return LLVM::SelectOp::create(builder, fits, saved, takeFromStack(list, type, fits));
}

LogicalResult CallLowering::lowerNextArgument(LLVM::VaArgOp op) {
  Type type = getPassedType(op.getType());
  auto vector = dyn_cast<VectorType>(type);
  if (!(isa<LLVM::LLVMPointerType>(type) || type.isIntOrFloat() ||
        (vector && !vector.isScalable())) ||
      layout.getAllocSize(type) > 16)
    return emitError(op.getLoc()) << "'va_arg' takes a scalar or a vector of up to 128 bits, not "
                                  << op.getType();
  builder.moveBefore(op);
  Value place = target.isA64() ? takeFromA64List(op.getArg(), type)
                               : takeFromStack(op.getArg(), type, nullptr);
  Value value = LLVM::LoadOp::create(builder, type, place, target.getWordBytes());
  op.replaceAllUsesWith(convert(value, op.getType()));
  op.erase();
  return success();
}

LogicalResult CallLowering::lowerBody(LLVM::LLVMFuncOp function) {
  ownTarget = TargetInfo::require(function);
  for (Block &block : function.getBody()) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto call = dyn_cast<LLVM::CallOp>(op)) {
        if (!call.getOpBundleSizes().empty())
          return emitError(call.getLoc(), "operand bundles are not supported");
        auto callee = call.getCallee()
                          ? symbols.lookup<LLVM::LLVMFuncOp>(call.getCalleeAttr().getAttr())
                          : nullptr;
        if (failed(checkVectors(call, callee)) || failed(markTailCall(call, function, callee)))
          return failure();
        lowerCall(call, callee);
      } else if (auto variable = dyn_cast<LLVM::AllocaOp>(op)) {
        if (!prepare::isStatic(variable))
          lowerDynamicVariable(variable);
      } else if (auto next = dyn_cast<LLVM::VaArgOp>(op)) {
        if (failed(lowerNextArgument(next)))
          return failure();
      } else if (Intrinsic::ID id = prepare::getIntrinsicId(&op);
                 id == Intrinsic::vacopy || id == Intrinsic::vaend) {
        builder.moveBefore(&op);
        if (id == Intrinsic::vacopy)
          builder.copy(op.getOperand(0), op.getOperand(1),
                       LLVM::LLVMArrayType::get(builder.stackPointer, target.isA64() ? 4 : 1));
        op.erase();
      }
    }
  }
  return success();
}

LogicalResult CallLowering::run() {
  auto functions = module.getOps<LLVM::LLVMFuncOp>();
  // Calls read the attributes of their callees, so those change last.
  for (LLVM::LLVMFuncOp function : functions)
    if (failed(lowerBody(function)))
      return failure();
  for (LLVM::LLVMFuncOp function : functions)
    lowerFunction(function);
  return success();
}

namespace {
struct LowerCallsPass : impl::ArmLowerCallsBase<LowerCallsPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const TargetInfo *target = TargetInfo::require(module);
    if (!target || failed(prepare::TypeLayout::verify(module)) ||
        failed(CallLowering(module, *target, siblingCalls).run()))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::arm
