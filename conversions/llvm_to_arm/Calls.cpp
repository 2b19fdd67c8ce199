// Calls and returns, and the moving of values to and from their places.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Frames.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

/// Longer copies, in words, are left to `memcpy`.
constexpr uint64_t kMaxCopiedWords = 24;

Value ScalarSelector::loadCore(Role role, bool wide, Value base, uint64_t offset) {
  Address address =
      foldAddress(base, static_cast<int64_t>(offset), getAddressForms(role, wide), false);
  return emitAccess(role, wide, address)->getResult(0);
}

void ScalarSelector::storeCore(Role role, bool wide, Value part, Value base, uint64_t offset) {
  Address address =
      foldAddress(base, static_cast<int64_t>(offset), getAddressForms(role, wide), false);
  emitAccess(role, wide, address, part);
}

void ScalarSelector::callMemcpy(Value to, Value from, uint64_t bytes) {
  Value operands[] = {to, from, buildConstant(static_cast<int64_t>(bytes), wordBits)};
  mach::CallOp::create(builder, builder.getLoc(), TypeRange(), buildCallee("memcpy"), operands,
                       builder.getFunctionType({arm.getGpr(0), arm.getGpr(1), arm.getGpr(2)}, {}));
}

void ScalarSelector::copyBytes(Value to, uint64_t toOffset, Value from, uint64_t fromOffset,
                               uint64_t bytes) {
  if (bytes > kMaxCopiedWords * arm.getWordBytes()) {
    Value start = buildOffset(to, static_cast<int64_t>(toOffset));
    return callMemcpy(start, buildOffset(from, static_cast<int64_t>(fromOffset)), bytes);
  }
  static constexpr std::pair<Role, Role> kAccesses[] = {
      {Role::ldrb, Role::strb}, {Role::ldrh, Role::strh}, {Role::ldr, Role::str}};
  for (uint64_t done = 0, size = 0; done < bytes; done += size) {
    size = llvm::bit_floor(std::min<uint64_t>(bytes - done, arm.getWordBytes()));
    auto [load, store] = kAccesses[std::min(llvm::Log2_64(size), 2U)];
    storeCore(store, size == 8, loadCore(load, size == 8, from, fromOffset + done), to,
              toOffset + done);
  }
}

/// Whether reading a `byval` argument by words could fault.
static bool forbidsWords(const Transfer &transfer, const TargetInfo &target) {
  return target.subtarget.strictAlignment && transfer.copyAlignment < target.getWordBytes();
}

Value ScalarSelector::copyToStack(Value from, const Transfer &transfer) {
  Value copy = buildStackObject(llvm::alignTo(transfer.bytes, arm.getWordBytes()),
                                std::max<uint64_t>(transfer.copyAlignment, arm.getWordBytes()));
  if (forbidsWords(transfer, arm))
    callMemcpy(copy, from, transfer.bytes);
  else
    copyBytes(copy, 0, from, 0, transfer.bytes);
  return copy;
}

/// Makes the copies of `byval` arguments, which may take calls, before anything else is placed.
void ScalarSelector::sendCopies(MutableArrayRef<Value> parts, ArrayRef<Transfer> transfers,
                                Value stack, bool isTail) {
  for (auto [part, transfer] : llvm::zip_equal(parts, transfers)) {
    // A tail call may overwrite the original. No word may be read from beyond its end.
    if (transfer.isCopied() && (isTail || forbidsWords(transfer, arm) ||
                                transfer.bytes < transfer.places.size() * arm.getWordBytes()))
      part = copyToStack(toRegister(part, isA64()), transfer);
  }
  for (auto [part, transfer] : llvm::zip_equal(parts, transfers)) {
    if (!transfer.isCopied() || transfer.places.back().reg)
      continue;
    uint64_t inRegisters = (transfer.places.size() - 1) * arm.getWordBytes();
    copyBytes(stack, transfer.places.back().offset, toRegister(part, isA64()), inRegisters,
              transfer.bytes - inRegisters);
  }
}

/// Stores what goes on the stack, and returns what goes in registers. A tail call stores where the
/// function's own arguments were.
SmallVector<Value> ScalarSelector::send(ValueRange sources, ArrayRef<Transfer> transfers,
                                        bool isTail) {
  SmallVector<Value> parts;
  for (Value source : sources)
    parts.append(getParts(source));
  Value stack;
  if (llvm::any_of(transfers,
                   [](const Transfer &t) { return !t.places.empty() && !t.places.back().reg; }))
    stack = isTail ? buildArgumentAddress(0) : builder.physReg(arm.getStackPointer());
  sendCopies(parts, transfers, stack, isTail);

  SmallVector<Value> registers;
  for (auto [part, transfer] : llvm::zip_equal(parts, transfers)) {
    if (transfer.extendsFrom != 0)
      part = extend(part, transfer.extendsFrom, transfer.isSigned,
                    isA64() && layout.getSizeInBits(sources[transfer.parameter].getType()) > 32);
    if (isa<mach::ImmType>(part.getType()))
      part = materialize(part, transfer.type);
    SmallVector<Value, 4> pieces = {part};
    if (transfer.asWords)
      pieces = vector->moveToCore(part);
    for (auto [index, place] : llvm::enumerate(transfer.places)) {
      if (transfer.isCopied()) {
        if (place.reg)
          registers.push_back(loadCore(Role::ldr, isA64(), part, index * arm.getWordBytes()));
      } else if (place.reg) {
        registers.push_back(pieces[index]);
      } else if (target.getBank(pieces[index]) == Bank::gpr) {
        storeCore(Role::str, isA64(), pieces[index], stack, place.offset);
      } else {
        vector->buildStore(part, stack, static_cast<int64_t>(place.offset), transfer.bytes);
      }
    }
  }
  return registers;
}

/// Maps `sources` to what arrives in `registers` and, on entry, on the stack.
void ScalarSelector::receive(ValueRange sources, ArrayRef<Transfer> transfers,
                             ValueRange registers) {
  SmallVector<Parts> parts(sources.size());
  for (const Transfer &transfer : transfers) {
    SmallVector<Value, 4> pieces;
    for (const Place &place : transfer.places) {
      if (place.reg) {
        pieces.push_back(registers.front());
        registers = registers.drop_front();
      } else if (!transfer.isCopied()) {
        pieces.push_back(loadArgument(transfer, place.offset));
      }
    }
    Value part;
    if (transfer.isCopied())
      part = receiveCopy(transfer, pieces);
    else if (transfer.asWords)
      part = vector->moveFromCore(pieces);
    else
      part = pieces.empty() ? builder.undef(transfer.type) : pieces.front();
    // AAPCS64 makes no such promise.
    if (transfer.isPromised && !isA64())
      (transfer.isSigned ? signedBits : activeBits)[part] = transfer.extendsFrom;
    parts[transfer.parameter].push_back(part);
  }
  for (auto [source, own] : llvm::zip_equal(sources, parts))
    map(source, own);
}

LogicalResult ScalarSelector::selectReturn(LLVM::ReturnOp op) {
  mach::ReturnOp::create(builder, op.getLoc(), send(op->getOperands(), ownConvention.results));
  return success();
}

/// Why the call cannot take the place of the function's return, or nothing.
StringRef ScalarSelector::findTailObstacle(const Call &call, const Convention &convention) {
  bool preservesMore = frame.preservesMost || frame.preservesVectors;
  if (preservesMore && call.signature.kind != sourceFunction.getCConv())
    return "the callee preserves fewer registers";
  if (convention.stackBytes > ownConvention.stackBytes)
    return "the callee has more arguments on the stack";
  SmallVector<Type> results = Convention::getRegisters(convention.results);
  if (function.getNumResults() != 0 && function.getResultTypes() != ArrayRef(results))
    return "the callee returns its result in other registers";
  bool hasChain = llvm::any_of(call.signature.arguments, [](const Parameter &argument) {
    return argument.find(LLVM::LLVMDialect::getNestAttrName()) != nullptr;
  });
  if (hasChain && (frame.preservesMost || (!isA64() && isa<mach::RegType>(call.callee.getType()))))
    return "the epilogue needs the register of the 'nest' argument";
  return {};
}

LogicalResult ScalarSelector::buildCall(Operation *op, const Call &call) {
  FailureOr<Convention> convention =
      Convention::assign(call.signature, arm, layout, builder.getLoc());
  if (failed(convention))
    return failure();
  bool isTail = call.tail != LLVM::TailCallKind::None;
  if (call.tail == LLVM::TailCallKind::MustTail) {
    if (StringRef obstacle = findTailObstacle(call, *convention); !obstacle.empty())
      return refuse(op) << "'musttail' is impossible: " << obstacle;
  } else if (isTail) {
    isTail = findTailObstacle(call, *convention).empty() &&
             llvm::none_of(convention->arguments, std::mem_fn(&Transfer::isCopied));
  }
  if (!isTail)
    frame.outgoingBytes = std::max(frame.outgoingBytes, convention->stackBytes);

  SmallVector<Value> arguments = send(call.arguments, convention->arguments, isTail);
  SmallVector<Type> inputs = Convention::getRegisters(convention->arguments);
  // A variadic function passes on all that it was given.
  if (call.tail == LLVM::TailCallKind::MustTail)
    for (Value spare : spareArguments)
      if (!llvm::is_contained(inputs, spare.getType())) {
        arguments.push_back(spare);
        inputs.push_back(spare.getType());
      }
  // The arguments may take all of a small budget.
  Value callee = call.callee;
  auto isCore = [&](Type type) { return target.getBank(cast<mach::RegType>(type)) == Bank::gpr; };
  if (isa<mach::RegType>(callee.getType()) && llvm::count_if(inputs, isCore) >= 8)
    callee = builder.instWithTypes(core.get(Role::mov, true), arm.getGpr(16), callee)->getResult(0);
  SmallVector<Type> outputs = Convention::getRegisters(convention->results);
  auto results = llvm::map_to_vector(outputs, [&](Type type) -> Type {
    auto reg = cast<mach::RegType>(type);
    return target.getType(target.getBank(reg), reg.getUnits());
  });
  auto made = mach::CallOp::create(builder, op->getLoc(), results, callee, arguments,
                                   builder.getFunctionType(inputs, outputs));
  if (call.returnsTwice)
    made->setDiscardableAttr(kReturnsTwiceAttrName, builder.getUnitAttr());
  if (call.signature.kind == LLVM::CConv::AArch64_VectorCall)
    made->setDiscardableAttr(kPreservesVectorsAttrName, builder.getUnitAttr());
  if (isTail) {
    made->setDiscardableAttr(kTailAttrName, builder.getUnitAttr());
    emit(Role::unreachable, false, {});
    // What leads up to the return goes in a block that nothing reaches.
    builder.createBlock(&function.getBody(), std::next(builder.getBlock()->getIterator()));
  }
  receive(op->getResults(), convention->results, made.getResults());
  return success();
}

LogicalResult ScalarSelector::selectCall(LLVM::CallOp op) {
  if (!op.getOpBundleSizes().empty())
    return refuse(op) << "operand bundles are not supported";
  StringAttr name = prepare::findCalleeName(op);
  if (name && name.getValue().starts_with("llvm."))
    return refuse(op) << "the intrinsic '" << name.getValue() << "' is not supported";
  auto callee = dyn_cast_or_null<LLVM::LLVMFuncOp>(name ? symbols.lookup(name) : nullptr);
  Call call = {op.getCallee() || callee ? buildCallee(name)
                                        : getCore(op.getCalleeOperands().front()),
               Signature(op, callee), op.getArgOperands()};
  call.returnsTwice = prepare::findAttribute(callee, "returns_twice").has_value();

  bool isRequired = op.getTailCallKind() == LLVM::TailCallKind::MustTail;
  if (isRequired && !op->hasAttr(kTailAttrName))
    return refuse(op) << "'musttail' needs arm-lower-calls to run first";
  // The linker turns a jump to a missing weak function into a step to the next instruction.
  bool isWeak = callee && callee.getLinkage() == LLVM::Linkage::ExternWeak;
  if (isRequired || (op->hasAttr(kTailAttrName) && !isWeak && !call.returnsTwice))
    call.tail = isRequired ? LLVM::TailCallKind::MustTail : LLVM::TailCallKind::Tail;
  return buildCall(op, call);
}

LogicalResult ScalarSelector::selectAsCall(Operation *op, StringRef name, ValueRange arguments) {
  return buildCall(op, {buildCallee(name),
                        Signature(arguments.getTypes(), op->getResultTypes(), LLVM::CConv::C),
                        arguments});
}
