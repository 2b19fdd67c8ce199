// A function's entry and returns, and its calls.

#include "conversions/llvm_to_arm/ScalarSelector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

static void addAttributes(MutableArrayRef<Parameter> parameters, ArrayAttr attributes) {
  if (attributes)
    for (auto [parameter, dictionary] : llvm::zip(parameters, attributes))
      parameter.attributes.push_back(cast<DictionaryAttr>(dictionary));
}

template <typename Op>
static void addAttributes(Signature &signature, Op op) {
  addAttributes(signature.arguments, op.getArgAttrsAttr());
  addAttributes(signature.results, op.getResAttrsAttr());
}

static Signature makeSignature(TypeRange arguments, TypeRange results, LLVM::CConv kind) {
  Signature signature;
  for (Type type : arguments)
    signature.arguments.push_back({type});
  for (Type type : results)
    signature.results.push_back({type});
  signature.kind = kind;
  return signature;
}

FailureOr<Convention> ScalarSelector::assign(const Signature &signature) {
  auto getTypes = [&](Type type, SmallVectorImpl<Type> &types) {
    return getRegisterTypes(type, nullptr, types);
  };
  return Convention::assign(signature, arm, layout, getTypes, builder.getLoc());
}

/// Stores what goes on the stack, and returns what goes in registers.
SmallVector<Value> ScalarSelector::send(ValueRange sources, ArrayRef<Transfer> transfers) {
  SmallVector<Value> parts;
  for (Value source : sources)
    parts.append(getParts(source));
  SmallVector<Value> registers;
  for (auto [part, transfer] : llvm::zip_equal(parts, transfers)) {
    if (transfer.extendsFrom != 0)
      part = extend(part, transfer.extendsFrom, transfer.isSigned, /*wide=*/false);
    if (isa<mach::ImmType>(part.getType()))
      part = materialize(part, transfer.type);
    SmallVector<Value, 4> pieces = {part};
    if (transfer.asWords)
      pieces = vector->moveToCore(part);
    for (auto [piece, place] : llvm::zip_equal(pieces, transfer.places)) {
      if (place.reg) {
        registers.push_back(piece);
        continue;
      }
      Value stack = builder.physReg(arm.getStackPointer());
      auto offset = static_cast<int64_t>(place.offset);
      if (target.getBank(piece) == Bank::gpr)
        emitAccess(Role::str, isA64(),
                   foldAddress(stack, offset, getAddressForms(Role::str, isA64()), false), piece);
      else
        vector->buildStore(piece, stack, offset, transfer.bytes);
    }
  }
  return registers;
}

/// Maps `sources` to what arrives in `registers` and, on entry, on the stack.
void ScalarSelector::receive(ValueRange sources, ArrayRef<Transfer> transfers,
                             ValueRange registers) {
  SmallVector<Parts> parts(sources.size());
  auto next = registers.begin();
  for (const Transfer &transfer : transfers) {
    bool isCore = transfer.asWords || target.getBank(transfer.type) == Bank::gpr;
    SmallVector<Value, 4> pieces;
    for (const Place &place : transfer.places) {
      auto offset = static_cast<int64_t>(place.offset);
      if (place.reg)
        pieces.push_back(*next++);
      else if (isCore)
        pieces.push_back(
            emitValue(Role::load_argument, isA64(), {}, {{core.fields.offset, offset}}));
      else
        pieces.push_back(vector->buildLoad(emitValue(Role::argument_address, isA64(), {}), offset,
                                           transfer.bytes));
    }
    Value part = transfer.asWords ? vector->moveFromCore(pieces) : pieces.front();
    // AAPCS64 makes no such promise.
    if (transfer.isPromised && !isA64())
      (transfer.isSigned ? signedBits : activeBits)[part] = transfer.extendsFrom;
    parts[transfer.parameter].push_back(part);
  }
  for (auto [source, own] : llvm::zip_equal(sources, parts))
    map(source, own);
}

static SmallVector<Type> makeVirtual(TypeRange registers, const mach::TargetInfo &target) {
  return llvm::map_to_vector(registers, [&](Type type) -> Type {
    auto reg = cast<mach::RegType>(type);
    return target.getType(target.getBank(reg), reg.getUnits());
  });
}

/// An attribute that asks for code which Lathe does not write, or nothing.
static StringRef findUnsupportedAttribute(LLVM::LLVMFuncOp func) {
  if (func.getArmStreaming() || func.getArmLocallyStreaming() || func.getArmNewZa())
    return "SME state";
  if (func.getGarbageCollector())
    return "gc";
  if (ArrayAttr attributes = func.getPassthroughAttr())
    for (Attribute attribute : attributes) {
      auto pair = dyn_cast<ArrayAttr>(attribute);
      auto name = dyn_cast<StringAttr>(pair && !pair.empty() ? pair[0] : attribute);
      if (name &&
          llvm::is_contained({"naked", "interrupt", "alignstack", "stackrealign"}, name.getValue()))
        return name.getValue();
    }
  return {};
}

LogicalResult ScalarSelector::selectEntry() {
  if (StringRef name = findUnsupportedAttribute(sourceFunction); !name.empty())
    return refuse(sourceFunction) << "'" << name << "' is not supported";
  Signature signature = makeSignature(sourceFunction.getArgumentTypes(),
                                      sourceFunction.getResultTypes(), sourceFunction.getCConv());
  signature.isVariadic = sourceFunction.isVarArg();
  addAttributes(signature, sourceFunction);
  FailureOr<Convention> convention = assign(signature);
  if (failed(convention))
    return failure();
  ownConvention = std::move(*convention);

  FunctionType registers = ownConvention.getRegisters(builder.getContext());
  function.setFunctionType(registers);
  for (Type type : registers.getInputs())
    function.front().addArgument(type, builder.getLoc());
  receive(sourceFunction.getArguments(), ownConvention.arguments, function.getArguments());
  return success();
}

LogicalResult ScalarSelector::finish() {
  if (outgoingBytes != 0)
    function->setDiscardableAttr(kOutgoingBytesAttrName,
                                 builder.getI64IntegerAttr(static_cast<int64_t>(outgoingBytes)));
  return failure(failedComparison);
}

LogicalResult ScalarSelector::selectReturn(LLVM::ReturnOp op) {
  mach::ReturnOp::create(builder, op.getLoc(), send(op->getOperands(), ownConvention.results));
  return success();
}

LogicalResult ScalarSelector::buildCall(Operation *op, const Call &call) {
  FailureOr<Convention> convention = assign(call.signature);
  if (failed(convention))
    return failure();
  outgoingBytes = std::max(outgoingBytes, convention->stackBytes);
  SmallVector<Value> arguments = send(call.arguments, convention->arguments);
  FunctionType registers = convention->getRegisters(builder.getContext());
  auto made =
      mach::CallOp::create(builder, op->getLoc(), makeVirtual(registers.getResults(), target),
                           call.callee, arguments, registers);
  receive(op->getResults(), convention->results, made.getResults());
  return success();
}

LogicalResult ScalarSelector::selectCall(LLVM::CallOp op) {
  if (op.getTailCallKind() == LLVM::TailCallKind::MustTail)
    return refuse(op) << "'musttail' is not supported";
  if (!op.getOpBundleSizes().empty())
    return refuse(op) << "operand bundles are not supported";
  Call call = {nullptr,
               makeSignature(op.getArgOperands().getTypes(), op->getResultTypes(), op.getCConv()),
               op.getArgOperands()};
  call.signature.isVariadic = op.getVarCalleeType().has_value();
  addAttributes(call.signature, op);
  if (std::optional<StringRef> name = op.getCallee()) {
    if (name->starts_with("llvm."))
      return refuse(op) << "the intrinsic '" << *name << "' is not supported";
    if (auto callee = dyn_cast_or_null<LLVM::LLVMFuncOp>(symbols.lookup(*name)))
      addAttributes(call.signature, callee);
    call.callee = builder.symbol(*name);
  } else {
    call.callee = getCore(op.getCalleeOperands().front());
  }
  return buildCall(op, call);
}

LogicalResult ScalarSelector::selectAsCall(Operation *op, StringRef name, ValueRange arguments) {
  LLVM::CConv kind = name.starts_with("__aeabi_") ? LLVM::CConv::ARM_AAPCS : LLVM::CConv::C;
  return buildCall(op,
                   {builder.symbol(name),
                    makeSignature(arguments.getTypes(), op->getResultTypes(), kind), arguments});
}
