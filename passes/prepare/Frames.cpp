#include "passes/prepare/Frames.h"

#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

std::optional<StringRef> findAttribute(LLVM::LLVMFuncOp function, StringRef name) {
  if (!function || !function.getPassthroughAttr())
    return std::nullopt;
  for (Attribute entry : function.getPassthroughAttr()) {
    auto pair = dyn_cast<ArrayAttr>(entry);
    auto key = dyn_cast<StringAttr>(pair && pair.size() == 2 ? pair[0] : entry);
    if (!key || key != name)
      continue;
    auto value = pair ? dyn_cast<StringAttr>(pair[1]) : nullptr;
    return value ? value.getValue() : "";
  }
  return std::nullopt;
}

StringAttr findCalleeName(LLVM::CallOp call) {
  if (FlatSymbolRefAttr name = call.getCalleeAttr())
    return name.getAttr();
  auto address = call->getOperand(0).getDefiningOp<LLVM::AddressOfOp>();
  return address ? address.getGlobalNameAttr().getAttr() : nullptr;
}

SmallVector<Type> getMembers(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::to_vector(record.getBody());
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return SmallVector<Type>(array.getNumElements(), array.getElementType());
  return {};
}

bool isStatic(LLVM::AllocaOp variable) {
  return variable->getBlock()->isEntryBlock() && matchInteger(variable.getArraySize());
}

uint64_t getAlignment(LLVM::AllocaOp variable, TypeLayout &layout) {
  return std::max(variable.getAlignment().value_or(1), layout.getAlignment(variable.getElemType()));
}

FrameBuilder::FrameBuilder(Location loc, TypeLayout &layout, unsigned addressSpace)
    : ImplicitLocOpBuilder(loc, loc.getContext()), layout(layout),
      stackPointer(LLVM::LLVMPointerType::get(loc.getContext(), addressSpace)),
      wordType(getIntegerType(layout.getDataLayout().getPointerSizeInBits(addressSpace))) {}

void FrameBuilder::moveBefore(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
}

Value FrameBuilder::word(uint64_t value) {
  return LLVM::ConstantOp::create(*this, wordType, llvm::SignExtend64(value, wordType.getWidth()));
}

Value FrameBuilder::advance(Value pointer, Value bytes) {
  return LLVM::GEPOp::create(*this, pointer.getType(), getI8Type(), pointer, bytes);
}

Value FrameBuilder::alignUp(Value value, uint64_t alignment) {
  if (value.getType() == stackPointer)
    return LLVM::IntToPtrOp::create(
        *this, stackPointer, alignUp(LLVM::PtrToIntOp::create(*this, wordType, value), alignment));
  Value sum = LLVM::AddOp::create(*this, value, word(alignment - 1));
  return LLVM::AndOp::create(*this, sum, word(-alignment));
}

Value FrameBuilder::callIntrinsic(llvm::Intrinsic::ID id, Type result, ValueRange operands) {
  return createIntrinsic(*this, getLoc(), id, result, operands).getResults();
}

void FrameBuilder::copy(Value to, Value from, Type type) {
  callIntrinsic(
      llvm::Intrinsic::memcpy, nullptr,
      {to, from, word(layout.getAllocSize(type)), LLVM::ConstantOp::create(*this, getI1Type(), 0)});
}

Value FrameBuilder::createVariable(Type type, uint64_t count, uint64_t alignment) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&getBlock()->getParent()->front());
  return LLVM::AllocaOp::create(*this, stackPointer, type, word(count), alignment);
}

Value FrameBuilder::countBytes(LLVM::AllocaOp variable) {
  Value count = variable.getArraySize();
  if (count.getType().getIntOrFloatBitWidth() < wordType.getWidth())
    count = LLVM::ZExtOp::create(*this, wordType, count);
  else if (count.getType() != wordType)
    count = LLVM::TruncOp::create(*this, wordType, count);
  return LLVM::MulOp::create(*this, count, word(layout.getAllocSize(variable.getElemType())));
}

} // namespace lathe::prepare
