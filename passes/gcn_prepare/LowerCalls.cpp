// Does all of the calling convention that needs no register names.
//
// Needs:  the LLVM dialect, with intrinsics normalised and no pointers to buffers.
// Leaves: calls and functions whose arguments and results all fit their registers, and only
//         allocas of constant size in the entry block. There may be new calls of `memcpy`.
//
// The caller stores the other arguments from the stack pointer upward, and the callee's frame
// starts with them.

#include "dialects/gcn/Target.h"
#include "passes/gcn_prepare/Attributes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/gcn_prepare/Signature.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNLOWERCALLS
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

/// Variable arguments lie one after another, each at a multiple of this.
constexpr unsigned kVariadicAlignment = 4;

class CallLowering {
public:
  CallLowering(ModuleOp module, const Target &target)
      : module(module), target(target), symbols(module), layout(module),
        builder(module.getLoc(), layout, llvm::AMDGPUAS::PRIVATE_ADDRESS) {}

  LogicalResult run();

private:
  LogicalResult checkSignature(Operation *op, LLVM::LLVMFunctionType type, LLVM::CConv kind);
  LogicalResult lowerCall(LLVM::CallOp call);
  Value packVariadic(LLVM::CallOp call, unsigned first, function_ref<DictionaryAttr(int)> getAttrs);
  void lowerFunction(LLVM::LLVMFuncOp function);
  void lowerKernel(LLVM::LLVMFuncOp kernel);
  void lowerVariadicOp(Operation *op, Value variadic);
  void lowerDynamicVariable(LLVM::AllocaOp variable);

  ModuleOp module;
  const Target &target;
  SymbolTable symbols;
  prepare::TypeLayout layout;
  prepare::FrameBuilder builder;
};

} // namespace

static DictionaryAttr getEntry(ArrayAttr list, int index) {
  return list && static_cast<size_t>(index) < list.size() ? cast<DictionaryAttr>(list[index])
                                                          : nullptr;
}

/// Of an argument, or for -1 of the result.
template <typename Op>
static DictionaryAttr getAttrsOf(Op op, int index) {
  return index < 0 ? getEntry(op.getResAttrsAttr(), 0) : getEntry(op.getArgAttrsAttr(), index);
}

LogicalResult CallLowering::checkSignature(Operation *op, LLVM::LLVMFunctionType type,
                                           LLVM::CConv kind) {
  if (kind == LLVM::CConv::PreserveMost || kind == LLVM::CConv::AArch64_VectorCall)
    return emitError(op->getLoc()) << "the calling convention '"
                                   << LLVM::cconv::stringifyCConv(kind) << "' is not supported";
  for (Type value : llvm::concat<const Type>(type.getParams(), type.getReturnTypes()))
    if (!isa<LLVM::LLVMVoidType>(value) &&
        (!LLVM::isLoadableType(value) || layout.getAllocSize(value) > kMaxFrameSize))
      return emitError(op->getLoc()) << "cannot pass or return a value of type " << value;
  return success();
}

Value CallLowering::packVariadic(LLVM::CallOp call, unsigned first,
                                 function_ref<DictionaryAttr(int)> getAttrs) {
  auto getCopied = [&](unsigned index) -> Type {
    DictionaryAttr attrs = getAttrs(static_cast<int>(index));
    auto copied = attrs ? attrs.getAs<TypeAttr>(LLVM::LLVMDialect::getByValAttrName()) : nullptr;
    return copied ? copied.getValue() : nullptr;
  };
  OperandRange values = call.getArgOperands();
  SmallVector<uint64_t> offsets = {0};
  for (unsigned index : llvm::seq<unsigned>(first, values.size())) {
    Type type = getCopied(index) ? getCopied(index) : values[index].getType();
    offsets.push_back(offsets.back() +
                      llvm::alignTo(layout.getAllocSize(type), kVariadicAlignment));
  }
  Value buffer = builder.createVariable(builder.getI8Type(), offsets.back(), kVariadicAlignment);
  for (unsigned index : llvm::seq<unsigned>(first, values.size())) {
    Value place = builder.advance(buffer, offsets[index - first]);
    if (Type copied = getCopied(index))
      builder.copy(place, values[index], copied);
    else
      LLVM::StoreOp::create(builder, values[index], place, kVariadicAlignment);
  }
  return LLVM::AddrSpaceCastOp::create(builder, LLVM::LLVMPointerType::get(module.getContext()),
                                       buffer);
}

LogicalResult CallLowering::lowerCall(LLVM::CallOp call) {
  LLVM::LLVMFunctionType source = call.getCalleeFunctionType();
  LLVM::LLVMFuncOp callee = findCallee(call, symbols);
  if (callee && isKernel(callee))
    return emitError(call.getLoc())
           << "'" << callee.getName() << "' is a kernel, and cannot be called";
  if (failed(checkSignature(call, source, call.getCConv())))
    return failure();
  auto getAttrs = [&](int index) {
    NamedAttrList attrs(getAttrsOf(call, index));
    if (DictionaryAttr declared = call.getCallee() ? getAttrsOf(callee, index) : nullptr)
      for (NamedAttribute attr : declared)
        attrs.set(attr.getName(), attr.getValue());
    return attrs.getDictionary(call.getContext());
  };
  Signature signature(source, layout, getArgumentSgprs(target, callee).size(), getAttrs);
  if (signature.stackBytes > kMaxFrameSize)
    return emitError(call.getLoc()) << "the arguments need " << signature.stackBytes
                                    << " bytes of scratch memory, but can have " << kMaxFrameSize;

  builder.moveBefore(call);
  SmallVector<Value> values;
  Type returned = source.getReturnType();
  if (signature.returnsInMemory)
    values.push_back(builder.createVariable(returned, 1, kStackAlignment));
  llvm::append_range(values, call.getArgOperands().take_front(source.getNumParams()));
  if (source.isVarArg())
    values.push_back(packVariadic(call, source.getNumParams(), getAttrs));

  SmallVector<Value> operands;
  if (!call.getCallee())
    operands.push_back(call->getOperand(0));
  Value top = signature.stackBytes != 0
                  ? builder.callIntrinsic(Intrinsic::stacksave, builder.stackPointer)
                  : nullptr;
  for (auto [argument, value] : llvm::zip_equal(signature.arguments, values)) {
    if (argument.copied) {
      builder.copy(builder.advance(top, *argument.parts.front().offset), value, argument.copied);
      continue;
    }
    SmallVector<Value> parts;
    argument.cutter.cut(builder, value, parts);
    for (auto [part, piece] : llvm::zip_equal(argument.parts, parts)) {
      if (part.offset)
        LLVM::StoreOp::create(builder, piece, builder.advance(top, *part.offset), 4);
      else
        operands.push_back(piece);
    }
  }

  LLVM::CallOp lowered = call.getCallee() ? LLVM::CallOp::create(builder, signature.type,
                                                                 call.getCalleeAttr(), operands)
                                          : LLVM::CallOp::create(builder, signature.type, operands);
  lowered.setArgAttrsAttr(builder.getArrayAttr(signature.argumentAttrs));
  lowered.setCConv(call.getCConv());
  if (!call->use_empty() && signature.returnsInMemory) {
    call.getResult().replaceAllUsesWith(
        LLVM::LoadOp::create(builder, returned, values.front(), kStackAlignment));
  } else if (!call->use_empty()) {
    SmallVector<Value> parts;
    if (lowered.getResult())
      signature.result.cut(builder, lowered.getResult(), parts);
    ArrayRef<Value> rest = parts;
    call.getResult().replaceAllUsesWith(signature.result.join(builder, returned, rest));
  }
  call.erase();
  return success();
}

/// A `va_list` is a flat pointer to the next argument.
void CallLowering::lowerVariadicOp(Operation *op, Value variadic) {
  Intrinsic::ID id = prepare::getIntrinsicId(op);
  auto next = dyn_cast<LLVM::VaArgOp>(op);
  if (!next && id != Intrinsic::vaend && id != Intrinsic::vacopy &&
      (id != Intrinsic::vastart || !variadic))
    return;
  builder.moveBefore(op);
  Type pointer = LLVM::LLVMPointerType::get(module.getContext());
  Value list = op->getOperand(0);
  if (next) {
    Value place = LLVM::LoadOp::create(builder, pointer, list);
    uint64_t size = llvm::alignTo(layout.getAllocSize(next.getType()), kVariadicAlignment);
    LLVM::StoreOp::create(builder, builder.advance(place, size), list);
    next.replaceAllUsesWith(
        LLVM::LoadOp::create(builder, next.getType(), place, kVariadicAlignment).getResult());
  } else if (id != Intrinsic::vaend) {
    Value place = id == Intrinsic::vastart
                      ? variadic
                      : LLVM::LoadOp::create(builder, pointer, op->getOperand(1));
    LLVM::StoreOp::create(builder, place, list);
  }
  op->erase();
}

void CallLowering::lowerFunction(LLVM::LLVMFuncOp function) {
  LLVM::LLVMFunctionType source = function.getFunctionType();
  Signature signature(source, layout, getArgumentSgprs(target, function).size(),
                      [&](int index) { return getAttrsOf(function, index); });
  function.setFunctionType(signature.type);
  function.setAllArgAttrs(signature.argumentAttrs);
  if (signature.type.getReturnType() != source.getReturnType())
    function.removeResAttrsAttr();
  if (function.isExternal())
    return;

  Block &entry = function.front();
  builder.setInsertionPointToStart(&entry);
  builder.setLoc(function.getLoc());
  Value frame;
  if (signature.stackBytes != 0) {
    frame = builder.callIntrinsic(Intrinsic::sponentry, builder.stackPointer);
    function->setAttr(kStackArgumentsAttrName,
                      builder.getI64IntegerAttr(static_cast<int64_t>(signature.stackBytes)));
    // Its body now reads its own frame.
    function.setAlwaysInline(false);
    function.setNoInline(true);
  }
  unsigned oldCount = entry.getNumArguments();
  unsigned nextOld = 0;
  Value resultPlace;
  Value variadic;
  for (auto [index, argument] : llvm::enumerate(signature.arguments)) {
    SmallVector<Value> parts;
    for (const Signature::Part &part : argument.parts) {
      Value place = part.offset ? builder.advance(frame, *part.offset) : nullptr;
      if (!place)
        parts.push_back(entry.addArgument(part.type, function.getLoc()));
      else
        parts.push_back(argument.copied ? place
                                        : LLVM::LoadOp::create(builder, part.type, place, 4));
    }
    ArrayRef<Value> rest = parts;
    if (index == 0 && signature.returnsInMemory) {
      resultPlace = parts.front();
    } else if (nextOld == oldCount) {
      variadic =
          argument.cutter.join(builder, LLVM::LLVMPointerType::get(module.getContext()), rest);
    } else {
      BlockArgument old = entry.getArgument(nextOld++);
      old.replaceAllUsesWith(argument.copied ? parts.front()
                                             : argument.cutter.join(builder, old.getType(), rest));
    }
  }
  entry.eraseArguments(0, oldCount);

  for (Block &block : function.getBody()) {
    if (variadic)
      for (Operation &op : llvm::make_early_inc_range(block))
        lowerVariadicOp(&op, variadic);
    auto exit = dyn_cast<LLVM::ReturnOp>(block.back());
    if (!exit || !exit.getArg() || signature.type.getReturnType() == source.getReturnType())
      continue;
    builder.moveBefore(exit);
    SmallVector<Value> parts;
    if (resultPlace)
      LLVM::StoreOp::create(builder, exit.getArg(), resultPlace, 4);
    else
      signature.result.cut(builder, exit.getArg(), parts);
    if (ArrayRef<Value> rest = parts; rest.empty())
      exit.getArgMutable().clear();
    else
      exit.getArgMutable().assign(
          signature.result.join(builder, signature.type.getReturnType(), rest));
  }
}

static bool hasOddLanes(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::any_of(record.getBody(), hasOddLanes);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return hasOddLanes(array.getElementType());
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getElementType().isInteger() &&
         !llvm::is_contained({8U, 16U, 32U, 64U}, vector.getElementTypeBitWidth());
}

/// Lanes of odd widths are packed in memory, so an argument with them is passed by reference.
void CallLowering::lowerKernel(LLVM::LLVMFuncOp kernel) {
  Type pointer = LLVM::LLVMPointerType::get(module.getContext(), llvm::AMDGPUAS::CONSTANT_ADDRESS);
  for (BlockArgument argument : kernel.getArguments()) {
    Type type = argument.getType();
    if (!hasOddLanes(type))
      continue;
    builder.setInsertionPointToStart(&kernel.front());
    builder.setLoc(kernel.getLoc());
    argument.setType(pointer);
    auto load = LLVM::LoadOp::create(builder, type, argument, layout.getAlignment(type));
    argument.replaceAllUsesExcept(load, load);
    kernel.setArgAttr(argument.getArgNumber(), LLVM::LLVMDialect::getByRefAttrName(),
                      TypeAttr::get(type));
    kernel.setFunctionType(
        LLVM::LLVMFunctionType::get(kernel.getFunctionType().getReturnType(),
                                    llvm::to_vector(kernel.front().getArgumentTypes())));
  }
}

/// Every lane gets as much as the one that asks for most.
void CallLowering::lowerDynamicVariable(LLVM::AllocaOp variable) {
  builder.moveBefore(variable);
  Value size = builder.countBytes(variable);
  if (!prepare::matchInteger(variable.getArraySize()))
    size = builder.callIntrinsic(Intrinsic::amdgcn_wave_reduce_umax, builder.wordType,
                                 {size, builder.word(0)});

  Value start = builder.callIntrinsic(Intrinsic::stacksave, builder.stackPointer);
  if (uint64_t alignment = prepare::getAlignment(variable, layout); alignment > kStackAlignment)
    start = builder.alignUp(start, alignment);
  builder.callIntrinsic(Intrinsic::stackrestore, nullptr,
                        builder.advance(start, builder.alignUp(size, kStackAlignment)));
  variable.replaceAllUsesWith(start);
  variable.erase();
}

LogicalResult CallLowering::run() {
  auto functions = module.getOps<LLVM::LLVMFuncOp>();
  // Calls read the attributes of their callees, so those change last.
  for (LLVM::LLVMFuncOp function : functions) {
    for (Block &block : function.getBody()) {
      for (Operation &op : llvm::make_early_inc_range(block)) {
        if (auto call = dyn_cast<LLVM::CallOp>(op)) {
          if (failed(lowerCall(call)))
            return failure();
        } else if (auto variable = dyn_cast<LLVM::AllocaOp>(op)) {
          if (variable.getType() == builder.stackPointer && !prepare::isStatic(variable))
            lowerDynamicVariable(variable);
        } else if (op.getNumResults() == 0 || isa<LLVM::VaArgOp>(op)) {
          lowerVariadicOp(&op, nullptr);
        }
      }
    }
  }
  for (LLVM::LLVMFuncOp function : functions) {
    if (isKernel(function) && !function.isExternal())
      lowerKernel(function);
    if (isKernel(function) || function.getName().starts_with("llvm."))
      continue;
    if (failed(checkSignature(function, function.getFunctionType(), function.getCConv())))
      return failure();
    lowerFunction(function);
  }
  return success();
}

namespace {
struct LowerCallsPass : impl::GcnLowerCallsBase<LowerCallsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    const Target *target = Target::require(module);
    if (!target || failed(prepare::TypeLayout::verify(module)) ||
        failed(CallLowering(module, *target).run()))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
