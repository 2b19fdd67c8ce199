#include "test/fuzz/differential/reference/Memory.h"

#include "test/fuzz/differential/reference/Verdict.h"

using namespace llvm;
using namespace lathe::reference;

static unsigned getWidth(Type *type) {
  unsigned width = type->getPrimitiveSizeInBits();
  if (!width)
    stop(Verdict::Invalid, "a pointer has no bits here");
  return width;
}

static void writeScalar(Bits &bits, Constant *scalar, unsigned offset) {
  if (auto *integer = dyn_cast<ConstantInt>(scalar))
    return bits.value.insertBits(integer->getValue(), offset);
  auto *number = dyn_cast<ConstantFP>(scalar);
  if (!number)
    return bits.poison.setBits(offset, offset + getWidth(scalar->getType()));
  if (number->isNaN())
    stop(Verdict::Unspecified, "the bits of a NaN are used");
  bits.value.insertBits(number->getValue().bitcastToAPInt(), offset);
}

Bits Bits::of(Constant *constant) {
  Bits bits(getWidth(constant->getType()));
  auto *vector = dyn_cast<FixedVectorType>(constant->getType());
  if (!vector)
    writeScalar(bits, constant, 0);
  for (unsigned lane = 0; vector && lane < vector->getNumElements(); ++lane)
    writeScalar(bits, constant->getAggregateElement(lane), lane * vector->getScalarSizeInBits());
  return bits;
}

Constant *Bits::read(Type *type, unsigned offset) const {
  if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    SmallVector<Constant *, 16> lanes;
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
      lanes.push_back(read(type->getScalarType(), offset + lane * type->getScalarSizeInBits()));
    return ConstantVector::get(lanes);
  }
  unsigned width = getWidth(type);
  if (!poison.extractBits(width, offset).isZero())
    return PoisonValue::get(type);
  if (type->isIntegerTy())
    return ConstantInt::get(type, value.extractBits(width, offset));
  APFloat number(type->getFltSemantics(), value.extractBits(width, offset));
  return ConstantFP::get(type, number);
}

uint64_t Memory::allocate(uint64_t size, Align alignment) {
  if (size > 1 << 24)
    stop(Verdict::Invalid, "the object is too large");
  objects.push_back({std::vector<Byte>(size), alignment});
  return uint64_t(objects.size()) << 32;
}

uint64_t Memory::allocate(StringRef bytes, Align alignment) {
  uint64_t address = allocate(bytes.size(), alignment);
  for (auto [byte, value] : zip(objects.back().bytes, bytes))
    byte = {static_cast<uint8_t>(value), 0};
  return address;
}

Memory::Object &Memory::getObject(uint64_t address) {
  if (Hi_32(address) - 1 >= objects.size())
    stop(Verdict::Invalid, "the pointer is to no object");
  return objects[Hi_32(address) - 1];
}

bool Memory::isInBounds(uint64_t address) {
  return Hi_32(address) - 1 < objects.size() && Lo_32(address) <= getObject(address).bytes.size();
}

MutableArrayRef<Memory::Byte> Memory::touch(Access access, uint64_t size, bool isWrite) {
  Object &object = getObject(access.address);
  uint64_t offset = Lo_32(access.address);
  if (size > object.bytes.size() || offset > object.bytes.size() - size)
    stop(Verdict::Invalid, "the access is out of bounds");
  if (commonAlignment(object.alignment, offset) < access.alignment)
    stop(Verdict::Invalid, "the access is less aligned than it says");
  if (isWrite && object.isReadOnly)
    stop(Verdict::Invalid, "the object is read-only");
  auto bytes = MutableArrayRef(object.bytes).slice(offset, size);
  auto user = static_cast<int16_t>(access.item);
  auto isOther = [&](int16_t last) { return last != kNobody && last != user; };
  for (Byte &byte : bytes) {
    if (std::exchange(byte.epoch, epoch) != epoch)
      byte.reader = byte.writer = kNobody;
    if (!access.isAtomic && (isOther(byte.writer) || (isWrite && isOther(byte.reader))))
      stop(Verdict::Invalid, "two work-items race");
    int16_t &last = isWrite ? byte.writer : byte.reader;
    last = isOther(last) ? kSeveral : user;
  }
  return bytes;
}

static unsigned countMembers(Type *type) {
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}

static Type *getMemberType(Type *type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

Access Memory::getMember(Access access, Type *aggregate, unsigned index) const {
  uint64_t offset = index * layout.getTypeAllocSize(getMemberType(aggregate, index));
  if (auto *structure = dyn_cast<StructType>(aggregate))
    offset = layout.getStructLayout(structure)->getElementOffset(index);
  return {access.address + offset, commonAlignment(access.alignment, offset), access.item};
}

Constant *Memory::load(Type *type, Access access) {
  if (type->isAggregateType()) {
    SmallVector<Constant *> members;
    for (unsigned index = 0; index < countMembers(type); ++index)
      members.push_back(load(getMemberType(type, index), getMember(access, type, index)));
    return type->isStructTy() ? ConstantStruct::get(cast<StructType>(type), members)
                              : ConstantArray::get(cast<ArrayType>(type), members);
  }
  if (type->isPointerTy()) {
    ArrayRef<Byte> bytes = touch(access, layout.getTypeStoreSize(type), /*isWrite=*/false);
    uint32_t number = bytes.front().pointer;
    if (!number || pointers[number - 1].second != type ||
        any_of(bytes, [&](const Byte &byte) { return byte.pointer != number; }))
      stop(Verdict::Invalid, "no such pointer was stored");
    return pointers[number - 1].first;
  }
  unsigned width = getWidth(type);
  ArrayRef<Byte> bytes = touch(access, divideCeil(width, 8), /*isWrite=*/false);
  Bits bits(bytes.size() * 8);
  for (auto [index, byte] : enumerate(bytes)) {
    bits.value.insertBits(byte.value, index * 8, 8);
    bits.poison.insertBits(byte.poison, index * 8, 8);
  }
  // Only a store of the same type leaves the padding poison.
  if (width % 8 && bits.poison.countl_one() < 8 - width % 8)
    stop(Verdict::Invalid, "a type with padding is loaded from what another type stored");
  return bits.read(type);
}

void Memory::store(Constant *value, Access access) {
  Type *type = value->getType();
  if (type->isAggregateType()) {
    for (unsigned index = 0; index < countMembers(type); ++index)
      store(value->getAggregateElement(index), getMember(access, type, index));
    return;
  }
  Bits bits = Bits::of(value);
  unsigned width = bits.value.getBitWidth();
  MutableArrayRef<Byte> bytes = touch(access, divideCeil(width, 8), /*isWrite=*/true);
  for (auto [index, byte] : enumerate(bytes)) {
    unsigned count = std::min<unsigned>(8, width - index * 8);
    byte.value = bits.value.extractBitsAsZExtValue(count, index * 8);
    byte.poison = bits.poison.extractBitsAsZExtValue(count, index * 8) | 0xff << count;
    byte.pointer = 0;
  }
}

void Memory::storePointer(Constant *value, Type *type, Access access) {
  pointers.emplace_back(value, type);
  for (Byte &byte : touch(access, layout.getTypeStoreSize(type), /*isWrite=*/true)) {
    byte.poison = 0xff;
    byte.pointer = pointers.size();
  }
}

void Memory::copy(Access to, Access from, uint64_t size, bool mayOverlap) {
  uint64_t distance = AbsoluteDifference(to.address, from.address);
  if (!mayOverlap && distance && distance < size)
    stop(Verdict::Invalid, "the source and the destination overlap");
  SmallVector<Byte, 64> source(touch(from, size, /*isWrite=*/false));
  for (auto [byte, old] : zip(touch(to, size, /*isWrite=*/true), source))
    std::tie(byte.value, byte.poison, byte.pointer) = std::tie(old.value, old.poison, old.pointer);
}

std::string Memory::getContents(uint64_t address) {
  std::string contents;
  for (const Byte &byte : getObject(address).bytes) {
    if (byte.poison)
      stop(Verdict::Invalid, "the output has poison at " + Twine(contents.size()));
    contents.push_back(static_cast<char>(byte.value));
  }
  return contents;
}
