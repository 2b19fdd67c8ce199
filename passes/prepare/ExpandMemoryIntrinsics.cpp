// Expands the intrinsics that copy, fill or conditionally access memory.
//
// Needs:  intrinsics as `llvm.call_intrinsic`.
// Leaves: loads, stores, loops and library calls, on types that may not be legal yet.

#include "mlir/IR/Matchers.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/LibraryCalls.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"
#include "support/Walk.h"

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::prepare {

#define GEN_PASS_DEF_EXPANDMEMORYINTRINSICS
#include "passes/prepare/Passes.h.inc"

namespace {

constexpr uint64_t kChunkBytes = 16;
constexpr uint64_t kMaxUnrolledBytes = 128;

uint64_t getArgumentAlignment(LLVM::CallIntrinsicOp call, unsigned index) {
  ArrayAttr attributes = call.getArgAttrsAttr();
  if (!attributes || index >= attributes.size())
    return 1;
  auto alignment = cast<DictionaryAttr>(attributes[index])
                       .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName());
  return alignment ? std::max<uint64_t>(alignment.getInt(), 1) : 1;
}

unsigned getIndexBits(Value pointer, TypeLayout &layout) {
  return layout.getDataLayout().getIndexSizeInBits(
      cast<LLVM::LLVMPointerType>(pointer.getType()).getAddressSpace());
}

/// Builds code and control flow in front of one call.
class CallExpander {
protected:
  explicit CallExpander(LLVM::CallIntrinsicOp call) : call(call), builder(call.getLoc(), call) {}

  Value constant(Type type, uint64_t value) {
    return LLVM::ConstantOp::create(builder, type,
                                    APInt(64, value).zextOrTrunc(type.getIntOrFloatBitWidth()));
  }

  Value advance(Value pointer, LLVM::GEPArg bytes) {
    return LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                               ArrayRef(bytes));
  }

  /// Ends the current block before the call, and returns it with a new block that follows it.
  std::pair<Block *, Block *> splitBeforeCall() {
    Block *before = call->getBlock();
    Block *after = before->splitBlock(call);
    return {before, builder.createBlock(after)};
  }

  LLVM::CallIntrinsicOp call;
  ImplicitLocOpBuilder builder;
};

/// `memcpy`, `memmove` and `memset`.
class BlockExpander : CallExpander {
public:
  BlockExpander(LLVM::CallIntrinsicOp call, Intrinsic::ID id, TypeLayout &layout)
      : CallExpander(call), id(id), destination(call.getArgs()[0]), source(call.getArgs()[1]),
        length(call.getArgs()[2]), isVolatile(matchInteger(call.getArgs()[3]) != APInt(1, 0)),
        sizeType(builder.getIntegerType(std::max(getIndexBits(destination, layout),
                                                 isFill() ? 0 : getIndexBits(source, layout)))) {}

  LogicalResult run(LibraryCalls *library) {
    std::optional<APInt> known = matchInteger(length);
    if (known && known->ule(kMaxUnrolledBytes)) {
      unroll(destination, source, known->getZExtValue());
      return success();
    }
    length = known ? constant(sizeType, known->getLimitedValue()) : resize(length, sizeType);
    if (library && id != Intrinsic::memcpy_inline && id != Intrinsic::memset_inline)
      return callLibrary(*library);
    if (id == Intrinsic::memmove)
      moveBytes();
    else
      loopOverChunks(known);
    return success();
  }

private:
  bool isFill() const { return id == Intrinsic::memset || id == Intrinsic::memset_inline; }

  Value resize(Value value, Type type) {
    if (value.getType() == type)
      return value;
    if (value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
      return LLVM::ZExtOp::create(builder, type, value);
    return LLVM::TruncOp::create(builder, type, value);
  }

  LogicalResult callLibrary(LibraryCalls &library) {
    StringRef name = isFill() ? "memset" : id == Intrinsic::memmove ? "memmove" : "memcpy";
    Value second = isFill() ? resize(source, builder.getI32Type()) : source;
    return success(library.create(builder, call.getLoc(), name, destination.getType(),
                                  {destination, second, length}) != nullptr);
  }

  Type getChunkType(uint64_t bytes) {
    if (bytes <= 4)
      return builder.getIntegerType(bytes * 8);
    return VectorType::get(static_cast<int64_t>(bytes / 4), builder.getI32Type());
  }

  /// The byte to store, repeated to fill `type`.
  Value repeatByte(Type type) {
    auto vector = dyn_cast<VectorType>(type);
    Type word = vector ? vector.getElementType() : type;
    if (std::optional<APInt> byte = matchInteger(source)) {
      APInt bits = APInt::getSplat(word.getIntOrFloatBitWidth(), *byte);
      if (!vector)
        return LLVM::ConstantOp::create(builder, type, bits);
      return LLVM::ConstantOp::create(builder, type, DenseElementsAttr::get(vector, bits));
    }
    if (word == source.getType())
      return source;
    Value bits = LLVM::MulOp::create(builder, resize(source, word), constant(word, 0x01010101));
    if (!vector)
      return bits;
    Value poison = LLVM::PoisonOp::create(builder, type);
    Value first =
        LLVM::InsertElementOp::create(builder, poison, bits, constant(builder.getI32Type(), 0));
    return LLVM::ShuffleVectorOp::create(builder, first, poison,
                                         SmallVector<int32_t>(vector.getNumElements(), 0));
  }

  /// `multiple` divides the distance of `pointer` from the start of the source.
  Value load(Value pointer, Type type, uint64_t multiple) {
    return LLVM::LoadOp::create(builder, type, pointer,
                                llvm::MinAlign(getArgumentAlignment(call, 1), multiple),
                                isVolatile);
  }

  void store(Value value, Value pointer, uint64_t multiple) {
    LLVM::StoreOp::create(builder, value, pointer,
                          llvm::MinAlign(getArgumentAlignment(call, 0), multiple), isVolatile);
  }

  /// Loads everything before it stores anything, as the two ranges may overlap.
  void unroll(Value to, Value from, uint64_t bytes) {
    auto at = [&](Value pointer, uint64_t offset) {
      return offset == 0 ? pointer : advance(pointer, static_cast<int32_t>(offset));
    };
    SmallVector<std::pair<uint64_t, Value>> chunks;
    for (uint64_t offset = 0, size = 0; offset < bytes; offset += size) {
      size = std::min(kChunkBytes, llvm::bit_floor(bytes - offset));
      Type type = getChunkType(size);
      if (!isFill())
        chunks.emplace_back(offset, load(at(from, offset), type, offset | kChunkBytes));
      else if (!chunks.empty() && chunks.back().second.getType() == type)
        chunks.emplace_back(offset, Value(chunks.back().second));
      else
        chunks.emplace_back(offset, repeatByte(type));
    }
    for (auto [offset, value] : chunks)
      store(value, at(to, offset), offset | kChunkBytes);
  }

  /// Transfers `step` bytes at each offset from `begin` up to `end`.
  void loop(Value begin, Value end, uint64_t step, function_ref<Value(Value)> getOffset = {}) {
    Type type = getChunkType(step);
    Value fill = isFill() ? repeatByte(type) : nullptr;
    Value isEmpty = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, begin, end);
    auto [before, body] = splitBeforeCall();
    Value counter = body->addArgument(sizeType, call.getLoc());
    Value offset = getOffset ? getOffset(counter) : counter;
    store(fill ? fill : load(advance(source, offset), type, step), advance(destination, offset),
          step);
    Value next = LLVM::AddOp::create(builder, counter, constant(sizeType, step));
    Value isDone = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, next, end);
    LLVM::CondBrOp::create(builder, isDone, call->getBlock(), ValueRange(), body, next);
    builder.setInsertionPointToEnd(before);
    LLVM::CondBrOp::create(builder, isEmpty, call->getBlock(), ValueRange(), body, begin);
    builder.setInsertionPoint(call);
  }

  void loopOverChunks(const std::optional<APInt> &known) {
    Value whole = known ? constant(sizeType, known->getLimitedValue() & -kChunkBytes)
                        : LLVM::AndOp::create(builder, length, constant(sizeType, -kChunkBytes));
    loop(constant(sizeType, 0), whole, kChunkBytes);
    if (!known)
      return loop(whole, length, 1);
    unroll(advance(destination, whole), isFill() ? source : advance(source, whole),
           known->getLimitedValue() % kChunkBytes);
  }

  /// Copies from the end if the destination lies above the source.
  void moveBytes() {
    auto comparable = [&](Value pointer) -> Value {
      auto generic = builder.getType<LLVM::LLVMPointerType>();
      if (destination.getType() == source.getType() || pointer.getType() == generic)
        return pointer;
      return LLVM::AddrSpaceCastOp::create(builder, generic, pointer);
    };
    Value to = comparable(destination);
    Value isBackward =
        LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ugt, to, comparable(source));
    Value last = LLVM::SubOp::create(builder, length, constant(sizeType, 1));
    loop(constant(sizeType, 0), length, 1, [&](Value counter) -> Value {
      Value mirrored = LLVM::SubOp::create(builder, last, counter);
      return LLVM::SelectOp::create(builder, isBackward, mirrored, counter);
    });
  }

  Intrinsic::ID id;
  Value destination;
  /// The byte, for a fill.
  Value source;
  Value length;
  bool isVolatile;
  Type sizeType;
};

/// `masked.load`, `store`, `gather`, `scatter`, `expandload` and `compressstore`.
class MaskedExpander : CallExpander {
public:
  explicit MaskedExpander(LLVM::CallIntrinsicOp call) : CallExpander(call) {}

  LogicalResult run(TypeLayout &layout) {
    bool isLoad = call->getNumResults() == 1;
    unsigned addressIndex = isLoad ? 0 : 1;
    Value address = call.getArgs()[addressIndex];
    Value mask = call.getArgs()[addressIndex + 1];
    Value data = call.getArgs()[isLoad ? 2 : 0];
    auto type = cast<VectorType>(data.getType());
    Type element = type.getElementType();
    uint64_t bits = layout.getSizeInBits(element);
    if (type.isScalable() || bits % 8 != 0)
      return call.emitError() << "a masked access of " << type << " is not supported";

    bool isContiguous = !isa<VectorType>(address.getType());
    Intrinsic::ID id = getIntrinsicId(call);
    bool isPacked = id == Intrinsic::masked_expandload || id == Intrinsic::masked_compressstore;
    DenseIntElementsAttr known;
    matchPattern(mask, m_Constant(&known));
    for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
      if (known && !known.getValues<bool>()[lane])
        continue;
      Value index = constant(builder.getI32Type(), lane);
      Value isActive = LLVM::ExtractElementOp::create(builder, mask, index);
      auto [before, active] = known ? std::pair<Block *, Block *>() : splitBeforeCall();
      uint64_t offset = isContiguous && !isPacked ? lane * bits / 8 : 0;
      uint64_t alignment =
          llvm::MinAlign(getArgumentAlignment(call, addressIndex), isPacked ? bits / 8 : offset);
      Value pointer = isContiguous ? advance(address, static_cast<int32_t>(offset))
                                   : LLVM::ExtractElementOp::create(builder, address, index);
      SmallVector<Value, 1> loaded, skipped;
      if (isLoad)
        loaded.push_back(LLVM::LoadOp::create(builder, element, pointer, alignment));
      else
        LLVM::StoreOp::create(builder, LLVM::ExtractElementOp::create(builder, data, index),
                              pointer, alignment);
      if (!known) {
        Block *after = call->getBlock();
        LLVM::BrOp::create(builder, loaded, after);
        builder.setInsertionPointToEnd(before);
        if (isLoad) {
          skipped.push_back(LLVM::ExtractElementOp::create(builder, data, index));
          loaded = {after->addArgument(element, call.getLoc())};
        }
        LLVM::CondBrOp::create(builder, isActive, active, ValueRange(), after, skipped);
        builder.setInsertionPoint(call);
      }
      if (isLoad)
        data = LLVM::InsertElementOp::create(builder, data, loaded.front(), index);
      if (isPacked)
        address = advance(address, LLVM::SelectOp::create(builder, isActive,
                                                          constant(index.getType(), bits / 8),
                                                          constant(index.getType(), 0))
                                       .getRes());
    }
    if (isLoad)
      call->getResult(0).replaceAllUsesWith(data);
    return success();
  }
};

/// `experimental.memset.pattern`, whose length counts copies of the pattern.
class PatternExpander : CallExpander {
public:
  explicit PatternExpander(LLVM::CallIntrinsicOp call) : CallExpander(call) {}

  LogicalResult run(TypeLayout &layout) {
    Value start = call.getArgs()[0], pattern = call.getArgs()[1], count = call.getArgs()[2];
    Value zero = constant(count.getType(), 0);
    Value isEmpty = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, count, zero);
    auto [before, body] = splitBeforeCall();
    Value pointer = body->addArgument(start.getType(), call.getLoc());
    Value remaining = body->addArgument(count.getType(), call.getLoc());
    uint64_t size = layout.getAllocSize(pattern.getType());
    LLVM::StoreOp::create(builder, pattern, pointer,
                          llvm::MinAlign(getArgumentAlignment(call, 0), size),
                          matchInteger(call.getArgs()[3]) != APInt(1, 0));
    Value next[] = {advance(pointer, static_cast<int32_t>(size)),
                    LLVM::SubOp::create(builder, remaining, constant(count.getType(), 1))};
    Value isDone = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, next[1], zero);
    LLVM::CondBrOp::create(builder, isDone, call->getBlock(), ValueRange(), body, next);
    builder.setInsertionPointToEnd(before);
    LLVM::CondBrOp::create(builder, isEmpty, call->getBlock(), ValueRange(), body,
                           ValueRange{start, count});
    return success();
  }
};

bool isMasked(Intrinsic::ID id) {
  return id == Intrinsic::masked_load || id == Intrinsic::masked_store ||
         id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter ||
         id == Intrinsic::masked_expandload || id == Intrinsic::masked_compressstore;
}

bool isBlockOperation(Intrinsic::ID id) {
  return id == Intrinsic::memcpy || id == Intrinsic::memcpy_inline || id == Intrinsic::memmove ||
         id == Intrinsic::memset || id == Intrinsic::memset_inline ||
         id == Intrinsic::experimental_memset_pattern;
}

class ExpandMemoryIntrinsicsPass
    : public impl::ExpandMemoryIntrinsicsBase<ExpandMemoryIntrinsicsPass> {
public:
  using Base::Base;

private:
  void runOnOperation() override {
    SmallVector<LLVM::CallIntrinsicOp> calls;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (auto call : findOps<LLVM::CallIntrinsicOp>(function.getBody()))
        if (Intrinsic::ID id = getIntrinsicId(call); isMasked(id) || isBlockOperation(id))
          calls.push_back(call);
    if (calls.empty())
      return;
    if (failed(TypeLayout::verify(getOperation())))
      return signalPassFailure();

    TypeLayout layout(getOperation());
    LibraryCalls library(getOperation());
    // Taking the last call first keeps the part of a block that is split off short.
    for (LLVM::CallIntrinsicOp call : llvm::reverse(calls)) {
      Intrinsic::ID id = getIntrinsicId(call);
      if (failed(isMasked(id) ? MaskedExpander(call).run(layout)
                 : id == Intrinsic::experimental_memset_pattern
                     ? PatternExpander(call).run(layout)
                     : BlockExpander(call, id, layout).run(libraryCalls ? &library : nullptr)))
        return signalPassFailure();
      call.erase();
    }
  }
};

} // namespace
} // namespace lathe::prepare
