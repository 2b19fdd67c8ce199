// Every value first takes its type from BufferTypes, which is enough for the ops that only move
// pointers. The others are then rebuilt on resources and offsets. These two are kept apart through
// selections and block arguments, so that a resource stays uniform when its offset is not.

#include "passes/gcn_prepare/BufferPointers.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/gcn_prepare/AddressSpaces.h"
#include "passes/gcn_prepare/BufferIntrinsics.h"
#include "passes/gcn_prepare/BufferTypes.h"
#include "passes/prepare/Emitter.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using LLVM::AtomicOrdering;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::gcn {
namespace {

using prepare::getLaneBits;
using prepare::withLaneBits;
using prepare::withLaneType;

/// The low bits of a descriptor are the buffer's address.
constexpr unsigned kBaseBits = 48;

bool isFat(Type type) { return pointsTo(type, Space::BUFFER_FAT_POINTER); }
bool isScalarFat(Type type) { return isFat(type) && !isa<VectorType>(type); }

/// Repeats a load or a store of an aggregate for each member, whose offset the new types would
/// change and which no intrinsic could take.
void splitAggregateAccess(Operation *op, prepare::TypeLayout &layout) {
  auto store = dyn_cast<LLVM::StoreOp>(op);
  Type type = (store ? store.getValue() : op->getResult(0)).getType();
  auto declared = op->getAttrOfType<IntegerAttr>("alignment");
  uint64_t alignment =
      declared && declared.getInt() != 0 ? declared.getInt() : layout.getAlignment(type);
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  op->setAttr("alignment", builder.getI64IntegerAttr(static_cast<int64_t>(alignment)));
  if (!isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
    return;

  Value pointer = getAccessedPointer(op)->get();
  Value whole = store ? store.getValue() : LLVM::PoisonOp::create(builder, type);
  for (auto [index, member] : llvm::enumerate(prepare::getMembers(type))) {
    uint64_t offset = layout.getMemberOffset(type, index);
    Value address = LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                                        ArrayRef<LLVM::GEPArg>(static_cast<int32_t>(offset)),
                                        LLVM::GEPNoWrapFlags::nuw);
    auto position = static_cast<int64_t>(index);
    Value stored = store ? LLVM::ExtractValueOp::create(builder, whole, position) : Value();
    Operation *piece = builder.clone(*op);
    getAccessedPointer(piece)->set(address);
    piece->setAttr("alignment", builder.getI64IntegerAttr(
                                    static_cast<int64_t>(llvm::MinAlign(alignment, offset))));
    if (store) {
      piece->setOperand(0, stored);
    } else {
      piece->getResult(0).setType(member);
      whole = LLVM::InsertValueOp::create(builder, whole, piece->getResult(0), ArrayRef(position));
    }
    splitAggregateAccess(piece, layout);
  }
  if (!store)
    op->getResult(0).replaceAllUsesWith(whole);
  op->erase();
}

/// The value that `op` reads, if it is in sight. MLIR keeps the pointers of a memref in a struct.
Value findInserted(LLVM::ExtractValueOp op) {
  auto insert = op.getContainer().getDefiningOp<LLVM::InsertValueOp>();
  while (insert && insert.getPosition().front() != op.getPosition().front())
    insert = insert.getContainer().getDefiningOp<LLVM::InsertValueOp>();
  return insert && insert.getPosition() == op.getPosition() ? insert.getValue() : nullptr;
}

class PointerLowering {
public:
  PointerLowering(LLVM::LLVMFuncOp function, BufferTypes &types, prepare::TypeLayout &layout)
      : function(function), builder(function.getLoc(), function.getContext()), types(types),
        layout(layout) {}

  LogicalResult run() {
    Region &body = function.getBody();
    if (llvm::none_of(body.getOps(), [&](Operation &op) { return isAffected(&op); }) &&
        llvm::none_of(body, [&](Block &block) { return holdPointers(block.getArgumentTypes()); }))
      return success();
    IRRewriter rewriter(function.getContext());
    (void)eraseUnreachableBlocks(rewriter, body);
    for (Operation &op : llvm::make_early_inc_range(body.getOps()))
      if (isa<LLVM::LoadOp, LLVM::StoreOp>(op) && isAffected(&op))
        splitAggregateAccess(&op, layout);

    SmallVector<std::pair<Operation *, FunctionType>> affected;
    for (Block *block : llvm::ReversePostOrderTraversal<Block *>(&body.front()))
      for (Operation &op : *block)
        if (isAffected(&op))
          affected.emplace_back(&op,
                                builder.getFunctionType(op.getOperandTypes(), op.getResultTypes()));
    for (auto [op, signature] : affected)
      for (Value result : op->getResults())
        result.setType(types.getInner(result.getType()));
    for (Block &block : body)
      convertArguments(block);
    for (auto [op, signature] : affected) {
      builder.setLoc(op->getLoc());
      builder.setInsertionPoint(op);
      if (failed(rewrite(op, signature)))
        return failure();
    }
    while (removeConstantResources())
      ;
    return success();
  }

private:
  struct Parts {
    Value resource, offset;
  };

  bool holdPointers(TypeRange all) {
    return llvm::any_of(all, [&](Type type) { return types.holdsPointer(type); });
  }
  bool isAffected(Operation *op) {
    return holdPointers(op->getOperandTypes()) || holdPointers(op->getResultTypes());
  }

  Value constant(Type type, int64_t value) {
    APInt bits = APInt(64, value).zextOrTrunc(getLaneBits(type));
    if (auto vector = dyn_cast<VectorType>(type))
      return LLVM::ConstantOp::create(builder, type, DenseElementsAttr::get(vector, bits));
    return LLVM::ConstantOp::create(builder, type, bits);
  }
  Value word(int64_t value) { return constant(builder.getI32Type(), value); }

  Value resize(Value value, unsigned bits) {
    Type type = withLaneBits(value.getType(), bits);
    if (getLaneBits(value.getType()) > bits)
      return LLVM::TruncOp::create(builder, type, value);
    return type == value.getType() ? value : LLVM::ZExtOp::create(builder, type, value);
  }

  /// `high` above the bits of `low`.
  Value concatenate(Value low, Value high) {
    unsigned skipped = getLaneBits(low.getType()), bits = skipped + getLaneBits(high.getType());
    high = resize(high, bits);
    high = LLVM::ShlOp::create(builder, high, constant(high.getType(), skipped));
    return LLVM::OrOp::create(builder, resize(low, bits), high);
  }

  Value join(Parts both) {
    Value whole = concatenate(both.offset, both.resource);
    parts[whole] = both;
    return whole;
  }

  /// A resource is taken for a fat pointer to its start.
  Parts split(Value whole) {
    if (auto known = parts.find(whole); known != parts.end())
      return known->second;
    if (getLaneBits(whole.getType()) == kResourceBits)
      return {whole, constant(withLaneBits(whole.getType(), kOffsetBits), 0)};
    Value high = LLVM::LShrOp::create(builder, whole, constant(whole.getType(), kOffsetBits));
    return {resize(high, kResourceBits), resize(whole, kOffsetBits)};
  }

  Value toDescriptor(Value resource) {
    return LLVM::BitcastOp::create(
        builder, VectorType::get(kResourceBits / 32, builder.getI32Type()), resource);
  }

  /// Converts between the two forms of a value of the `original` type.
  Value convert(Value value, Type original, bool toPassed) {
    Type type = toPassed ? types.getPassed(original) : types.getInner(original);
    if (value.getType() == type)
      return value;
    if (pointsTo(original, Space::BUFFER_RESOURCE))
      return LLVM::BitcastOp::create(builder, type, value);
    auto getMember = [&](size_t index) -> Value {
      return LLVM::ExtractValueOp::create(builder, value, static_cast<int64_t>(index));
    };
    SmallVector<Value> members;
    if (isFat(original) && !toPassed) {
      Type bits = builder.getIntegerType(kResourceBits);
      return join({LLVM::BitcastOp::create(builder, bits, getMember(0)), getMember(1)});
    }
    if (isFat(original)) {
      Parts both = split(value);
      members = {toDescriptor(both.resource), both.offset};
    }
    for (auto [index, member] : llvm::enumerate(prepare::getMembers(original)))
      members.push_back(convert(getMember(index), member, toPassed));
    Value whole = LLVM::PoisonOp::create(builder, type);
    for (auto [index, member] : llvm::enumerate(members))
      whole = LLVM::InsertValueOp::create(builder, whole, member,
                                          ArrayRef(static_cast<int64_t>(index)));
    return whole;
  }

  /// Gives `value` a new type, and its present users what `makeInner` builds from it.
  void retype(Value value, Type type, function_ref<Value()> makeInner) {
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    value.setType(type);
    builder.setLoc(value.getLoc());
    builder.setInsertionPointAfterValue(value);
    Value inner = makeInner();
    for (OpOperand *use : uses)
      use->set(inner);
  }

  void receive(Value value, Type original) {
    retype(value, types.getPassed(original),
           [&] { return convert(value, original, /*toPassed=*/false); });
  }

  /// A fat pointer becomes its offset, and its resource goes at the end.
  void convertArguments(Block &block) {
    for (BlockArgument argument : llvm::to_vector(block.getArguments())) {
      Type original = argument.getType();
      if (block.isEntryBlock()) {
        receive(argument, original);
      } else if (!isScalarFat(original)) {
        argument.setType(types.getInner(original));
      } else {
        offsetArguments[&block].push_back(argument.getArgNumber());
        resourceArguments.push_back(
            block.addArgument(builder.getIntegerType(kResourceBits), argument.getLoc()));
        retype(argument, builder.getI32Type(),
               [&] { return join({resourceArguments.back(), argument}); });
      }
    }
  }

  void splitSuccessorOperands(BranchOpInterface branch) {
    for (auto [index, successor] : llvm::enumerate(branch->getSuccessors()))
      for (unsigned position : offsetArguments.lookup(successor)) {
        SuccessorOperands operands = branch.getSuccessorOperands(index);
        Parts both = split(operands[position]);
        operands.getMutableForwardedOperands()[position].set(both.offset);
        operands.append(both.resource);
      }
  }

  /// Removes the resource arguments that always get the same value. Returns whether there were any.
  bool removeConstantResources() {
    size_t count = resourceArguments.size();
    llvm::erase_if(resourceArguments, [](BlockArgument argument) {
      auto getOperands = [](BlockOperand &edge) {
        return cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber());
      };
      Block *block = argument.getOwner();
      unsigned position = argument.getArgNumber();
      llvm::SmallDenseSet<Value, 2> passed;
      for (BlockOperand &edge : block->getUses())
        passed.insert(getOperands(edge)[position]);
      passed.erase(argument);
      if (passed.size() != 1)
        return false;
      argument.replaceAllUsesWith(*passed.begin());
      for (BlockOperand &edge : block->getUses())
        getOperands(edge).erase(position);
      block->eraseArgument(position);
      return true;
    });
    return resourceArguments.size() != count;
  }

  LogicalResult replace(Operation *op, Value value) {
    if (op->getNumResults() != 0)
      op->getResult(0).replaceAllUsesWith(value);
    op->erase();
    return success();
  }

  Value advance(LLVM::GEPOp gep) {
    Parts both = split(gep->getOperand(0));
    Type type = gep->getResult(0).getType();
    // The offset moves as a 32-bit pointer would.
    Type pointer = builder.getType<LLVM::LLVMPointerType>(Space::CONSTANT_ADDRESS_32BIT);
    Value start = LLVM::IntToPtrOp::create(builder, withLaneType(both.offset.getType(), pointer),
                                           both.offset);
    auto narrow = cast<LLVM::GEPOp>(builder.clone(*gep));
    narrow->setOperand(0, start);
    narrow->getResult(0).setType(withLaneType(type, pointer));
    Value offset = LLVM::PtrToIntOp::create(builder, withLaneBits(type, kOffsetBits), narrow);

    if (auto vector = dyn_cast<VectorType>(type)) {
      if (!isa<VectorType>(both.resource.getType())) {
        Value none = LLVM::PoisonOp::create(builder, withLaneBits(type, kResourceBits));
        Value first = LLVM::InsertElementOp::create(builder, none, both.resource, word(0));
        both.resource = LLVM::ShuffleVectorOp::create(
            builder, first, none, SmallVector<int32_t>(vector.getNumElements(), 0));
      }
    } else if (prepare::Address step = layout.decompose(narrow); step.terms.empty()) {
      // Selection folds a constant into the instruction if adding it does not wrap.
      using Flags = LLVM::GEPNoWrapFlags;
      bool fits = bitEnumContainsAll(gep.getNoWrapFlags(), Flags::nuw) ||
                  (bitEnumContainsAll(gep.getNoWrapFlags(), Flags::nusw) && step.offset >= 0);
      offset = LLVM::AddOp::create(builder, both.offset, word(step.offset),
                                   fits ? LLVM::IntegerOverflowFlags::nuw
                                        : LLVM::IntegerOverflowFlags::none);
    }
    return join({both.resource, offset});
  }

  LogicalResult rewriteCast(Operation *op, Type from, Type to) {
    Value source = op->getOperand(0);
    Type type = op->getResult(0).getType();
    if (!types.holdsPointer(from)) {
      Operation *definition = source.getDefiningOp();
      if (isa_and_present<LLVM::ZeroOp, LLVM::PoisonOp, LLVM::UndefOp>(definition))
        return replace(op, constant(type, 0));
      return op->emitError("a pointer to a buffer needs a size and flags: use "
                           "'llvm.amdgcn.make.buffer.rsrc' in place of this cast");
    }
    Parts both = split(source);
    if (types.holdsPointer(to))
      return replace(op, isFat(to) ? join(both) : both.resource);
    Value base = resize(resize(both.resource, kBaseBits), 64);
    Value address = LLVM::AddOp::create(builder, base, resize(both.offset, 64));
    return replace(op, LLVM::IntToPtrOp::create(builder, type, address));
  }

  LLVM::CallIntrinsicOp callBuffer(const Twine &name, TypeRange results, ValueRange operands) {
    return LLVM::CallIntrinsicOp::create(
        builder, results, builder.getStringAttr("llvm.amdgcn.raw.buffer." + name), operands,
        builder.getAttr<LLVM::FastmathFlagsAttr>(LLVM::FastmathFlags::none));
  }

  /// Builds the intrinsic for an access through a fat pointer, and returns its result.
  template <typename Op>
  Value access(Op op, const Twine &name, TypeRange results, ValueRange data,
               AtomicOrdering ordering, bool isNontemporal = false) {
    Parts both = split(getAccessedPointer(op)->get());
    bool isAtomic = ordering != AtomicOrdering::not_atomic;
    uint32_t policy = op.getVolatile_() ? kPolicyVolatile : isNontemporal ? kPolicyNt : 0U;
    SmallVector<Value> operands(data);
    llvm::append_values(operands, toDescriptor(both.resource), both.offset, word(0),
                        word(isAtomic ? 0 : policy));
    Operation *call = callBuffer(name, results, operands);
    if (isAtomic) {
      call->setAttr(kSyncScopeAttrName, builder.getStringAttr(op.getSyncscope().value_or("")));
      call->setAttr(kOrderingAttrName, builder.getStringAttr(stringifyAtomicOrdering(ordering)));
    }
    return results.empty() ? nullptr : call->getResult(0);
  }

  LogicalResult rewriteAccess(Operation *op) {
    if (auto load = dyn_cast<LLVM::LoadOp>(op))
      return replace(
          op, access(load, "load", load.getType(), {}, load.getOrdering(), load.getNontemporal()));
    if (auto store = dyn_cast<LLVM::StoreOp>(op))
      return replace(op, access(store, "store", {}, op->getOperand(0), store.getOrdering(),
                                store.getNontemporal()));
    Type type = op->getOperand(1).getType();
    if (auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
        alignment && alignment.getInt() != 0 &&
        uint64_t(alignment.getInt()) * 8 < layout.getSizeInBits(type))
      return op->emitError("an atomic access must be aligned");
    if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op)) {
      StringRef name = getBufferAtomicName(update.getBinOp());
      if (name.empty())
        return op->emitError("a buffer has no instruction for this update");
      return replace(
          op, access(update, "atomic." + name, type, op->getOperand(1), update.getOrdering()));
    }
    auto exchange = cast<LLVM::AtomicCmpXchgOp>(op);
    Value expected = op->getOperand(1);
    Value old = access(exchange, "atomic.cmpswap", type, {op->getOperand(2), expected},
                       prepare::getMergedOrdering(exchange));
    if (op->use_empty())
      return replace(op, {});
    Value isEqual = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, old, expected);
    Value pair = LLVM::PoisonOp::create(builder, op->getResult(0).getType());
    pair = LLVM::InsertValueOp::create(builder, pair, old, ArrayRef<int64_t>{0});
    return replace(op, LLVM::InsertValueOp::create(builder, pair, isEqual, ArrayRef<int64_t>{1}));
  }

  /// The operands are the address, the stride, the size and the flags.
  Value makeResource(ValueRange operands) {
    Value base = LLVM::PtrToIntOp::create(builder, builder.getI64Type(), operands[0]);
    Value high =
        resize(LLVM::LShrOp::create(builder, base, constant(base.getType(), 32)), kBaseBits - 32);
    Value words = LLVM::PoisonOp::create(builder, VectorType::get(4, builder.getI32Type()));
    const Value fields[] = {resize(base, 32), concatenate(high, operands[1]),
                            resize(operands[2], 32), operands[3]};
    for (auto [index, field] : llvm::enumerate(fields))
      words =
          LLVM::InsertElementOp::create(builder, words, field, word(static_cast<int64_t>(index)));
    return LLVM::BitcastOp::create(builder, builder.getIntegerType(kResourceBits), words);
  }

  LogicalResult rewriteIntrinsic(LLVM::CallIntrinsicOp call, FunctionType signature) {
    ValueRange operands = call.getArgs();
    if (std::optional<BufferIntrinsic> known = BufferIntrinsic::match(call)) {
      auto [before, after] = call.getIntrin().split(".ptr.");
      if (!after.empty()) {
        known->descriptor->set(toDescriptor(known->descriptor->get()));
        call.setIntrinAttr(builder.getStringAttr(before + "." + after));
      }
      return success();
    }
    Intrinsic::ID id = prepare::getIntrinsicId(call);
    if (id == Intrinsic::amdgcn_make_buffer_rsrc && !holdPointers(signature.getInputs())) {
      Value resource = makeResource(operands);
      return replace(call, isFat(signature.getResult(0)) ? join({resource, word(0)}) : resource);
    }
    if (signature.getNumInputs() == 0 || !isFat(signature.getInput(0)))
      return passValues(call, signature);
    Parts both = split(operands[0]);
    if (id == Intrinsic::ptrmask)
      return replace(call,
                     join({both.resource, LLVM::AndOp::create(builder, both.offset, operands[1])}));
    if (id == Intrinsic::amdgcn_load_to_lds) {
      callBuffer("load.lds", {},
                 {toDescriptor(both.resource), operands[1], operands[2], both.offset, word(0),
                  operands[3], operands[4]});
      return replace(call, {});
    }
    if (id != Intrinsic::amdgcn_readfirstlane)
      return call.emitError() << "'" << call.getIntrin() << "' cannot take a buffer fat pointer";
    auto read = [&](Value value) {
      return prepare::createIntrinsic(builder, call.getLoc(), id, value.getType(), value)
          ->getResult(0);
    };
    Value resource = LLVM::BitcastOp::create(builder, both.resource.getType(),
                                             read(toDescriptor(both.resource)));
    return replace(call, join({resource, read(both.offset)}));
  }

  LogicalResult passValues(Operation *op, FunctionType signature) {
    for (auto [operand, original] : llvm::zip(op->getOpOperands(), signature.getInputs()))
      operand.set(convert(operand.get(), original, /*toPassed=*/true));
    for (auto [result, original] : llvm::zip(op->getResults(), signature.getResults()))
      receive(result, original);
    if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getVarCalleeType())
      call.setVarCalleeType(
          cast<LLVM::LLVMFunctionType>(types.getPassed(*call.getVarCalleeType())));
    return success();
  }

  /// `signature` has the types that the op had at first.
  LogicalResult rewrite(Operation *op, FunctionType signature) {
    if (OpOperand *pointer = getAccessedPointer(op)) {
      Type type = signature.getInput(pointer->getOperandNumber());
      if (pointsTo(type, Space::BUFFER_RESOURCE))
        return op->emitError("a buffer resource is no address: cast it to address space 7");
      return isFat(type) ? rewriteAccess(op) : success();
    }
    if (auto gep = dyn_cast<LLVM::GEPOp>(op))
      return isFat(signature.getResult(0))
                 ? replace(op, advance(gep))
                 : op->emitError("a buffer resource has no offset: cast it to address space 7");
    if (isa<LLVM::AddrSpaceCastOp>(op))
      return rewriteCast(op, signature.getInput(0), signature.getResult(0));
    if (isa<LLVM::PtrToIntOp, LLVM::IntToPtrOp>(op)) {
      unsigned bits = getLaneBits(op->getResult(0).getType());
      bool isOffset = isFat(signature.getInput(0)) && bits <= kOffsetBits;
      return replace(op,
                     resize(isOffset ? split(op->getOperand(0)).offset : op->getOperand(0), bits));
    }
    if (isa<LLVM::SelectOp>(op) && isScalarFat(signature.getResult(0))) {
      auto choose = [&](Value a, Value b) -> Value {
        return a == b ? a : LLVM::SelectOp::create(builder, op->getOperand(0), a, b);
      };
      Parts a = split(op->getOperand(1)), b = split(op->getOperand(2));
      return replace(op, join({choose(a.resource, b.resource), choose(a.offset, b.offset)}));
    }
    if (auto member = dyn_cast<LLVM::ExtractValueOp>(op))
      if (Value inserted = findInserted(member))
        return replace(op, inserted);
    if (isa<LLVM::FreezeOp>(op) && parts.contains(op->getOperand(0)))
      return replace(op, op->getOperand(0));
    if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
      return rewriteIntrinsic(call, signature);
    if (isa<LLVM::CallOp, LLVM::ReturnOp, LLVM::InlineAsmOp, LLVM::VaArgOp>(op))
      return passValues(op, signature);
    if (isa<LLVM::AddressOfOp, LLVM::AllocaOp>(op))
      return op->emitError("no variable can be in the address space of a buffer");
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      splitSuccessorOperands(branch);
    return success();
  }

  LLVM::LLVMFuncOp function;
  ImplicitLocOpBuilder builder;
  BufferTypes &types;
  prepare::TypeLayout &layout;
  /// Of the fat pointers that `join` has made.
  DenseMap<Value, Parts> parts;
  DenseMap<Block *, SmallVector<unsigned, 2>> offsetArguments;
  SmallVector<BlockArgument> resourceArguments;
};

/// Of a pointer's attributes, only the choice of registers applies to what stands for it.
void convertSignature(LLVM::LLVMFuncOp function, BufferTypes &types) {
  auto keepInReg = [](ArrayRef<NamedAttribute> attributes) {
    return llvm::filter_to_vector(attributes, [](NamedAttribute attribute) {
      return attribute.getName() == LLVM::LLVMDialect::getInRegAttrName();
    });
  };
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (types.holdsPointer(type))
      function.setArgAttrs(index, keepInReg(function_interface_impl::getArgAttrs(function, index)));
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (types.holdsPointer(type))
      function.setResultAttrs(index, keepInReg(function.getResultAttrs(index)));
  function.setFunctionType(
      cast<LLVM::LLVMFunctionType>(types.getPassed(function.getFunctionType())));
}

} // namespace

LogicalResult lowerBufferPointers(ModuleOp module, prepare::TypeLayout &layout) {
  BufferTypes types;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    convertSignature(function, types);
    if (failed(PointerLowering(function, types, layout).run()))
      return failure();
  }
  return success();
}

} // namespace lathe::gcn
