#include "passes/gcn_prepare/Signature.h"

#include "dialects/gcn/Calls.h"
#include "passes/prepare/Frames.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using LLVM::LLVMDialect;
using prepare::getMembers;

static bool isAggregate(Type type) { return isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type); }

/// How many lanes from `first` on share a register.
static unsigned countLanes(VectorType type, unsigned first) {
  Type lane = type.getElementType();
  bool isPacked = lane.isIntOrFloat() && lane.getIntOrFloatBitWidth() == 16;
  return isPacked && first + 1 < type.getNumElements() ? 2 : 1;
}

/// The words that a scalar is cut into, or 0 if it is a part as it is.
static unsigned countWords(const Cutter &cutter, Type type) {
  if (!type.isIntOrFloat() && !isa<LLVM::LLVMPointerType>(type))
    return 0;
  uint64_t bits = cutter.layout->getSizeInBits(type);
  bool isWhole = bits >= 8 && bits <= cutter.maxBits && llvm::isPowerOf2_64(bits) &&
                 (bits >= 32 || cutter.extension == Cutter::Extension::None);
  return isWhole ? 0 : llvm::divideCeil(bits, 32);
}

static Value getIndex(ImplicitLocOpBuilder &builder, unsigned index) {
  return LLVM::ConstantOp::create(builder, builder.getI32Type(), index);
}

void Cutter::appendTypes(Type type, SmallVectorImpl<Type> &parts) const {
  if (isAggregate(type)) {
    for (Type member : getMembers(type))
      appendTypes(member, parts);
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    for (unsigned lane = 0; lane < vector.getNumElements(); lane += countLanes(vector, lane)) {
      if (countLanes(vector, lane) == 2)
        parts.push_back(VectorType::get(2, vector.getElementType()));
      else
        appendTypes(vector.getElementType(), parts);
    }
  } else if (unsigned words = countWords(*this, type)) {
    parts.append(words, IntegerType::get(type.getContext(), 32));
  } else {
    parts.push_back(type);
  }
}

void Cutter::cut(ImplicitLocOpBuilder &builder, Value value, SmallVectorImpl<Value> &parts) const {
  Type type = value.getType();
  if (isAggregate(type)) {
    for (int64_t index : llvm::seq<int64_t>(getMembers(type).size()))
      cut(builder, LLVM::ExtractValueOp::create(builder, value, index), parts);
    return;
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    for (int lane = 0; lane < vector.getNumElements(); lane += countLanes(vector, lane)) {
      if (countLanes(vector, lane) == 2)
        parts.push_back(
            LLVM::ShuffleVectorOp::create(builder, value, value, ArrayRef{lane, lane + 1}));
      else
        cut(builder, LLVM::ExtractElementOp::create(builder, value, getIndex(builder, lane)),
            parts);
    }
    return;
  }
  unsigned words = countWords(*this, type);
  if (words == 0)
    return parts.push_back(value);

  Type bits = builder.getIntegerType(layout->getSizeInBits(type));
  Type wide = builder.getIntegerType(32 * words);
  if (isa<LLVM::LLVMPointerType>(type))
    value = LLVM::PtrToIntOp::create(builder, bits, value);
  else if (type != bits)
    value = LLVM::BitcastOp::create(builder, bits, value);
  if (wide != bits && extension == Extension::Sign)
    value = LLVM::SExtOp::create(builder, wide, value);
  else if (wide != bits)
    value = LLVM::ZExtOp::create(builder, wide, value);
  if (words != 1)
    value = LLVM::BitcastOp::create(builder, VectorType::get(words, builder.getI32Type()), value);
  cut(builder, value, parts);
}

Value Cutter::join(ImplicitLocOpBuilder &builder, Type type, ArrayRef<Value> &parts) const {
  if (isAggregate(type)) {
    Value whole = LLVM::PoisonOp::create(builder, type);
    for (auto [index, member] : llvm::enumerate(getMembers(type)))
      whole = LLVM::InsertValueOp::create(builder, whole, join(builder, member, parts),
                                          static_cast<int64_t>(index));
    return whole;
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    Value whole = LLVM::PoisonOp::create(builder, type);
    for (unsigned lane = 0; lane < vector.getNumElements();) {
      Value pair = countLanes(vector, lane) == 2 ? parts.consume_front() : nullptr;
      for (unsigned half : llvm::seq(pair ? 2 : 1)) {
        Value scalar = pair ? LLVM::ExtractElementOp::create(builder, pair, getIndex(builder, half))
                            : join(builder, vector.getElementType(), parts);
        whole = LLVM::InsertElementOp::create(builder, whole, scalar, getIndex(builder, lane++));
      }
    }
    return whole;
  }
  unsigned words = countWords(*this, type);
  if (words == 0)
    return parts.consume_front();

  Type bits = builder.getIntegerType(layout->getSizeInBits(type));
  Value value = words == 1
                    ? parts.consume_front()
                    : LLVM::BitcastOp::create(
                          builder, builder.getIntegerType(32 * words),
                          join(builder, VectorType::get(words, builder.getI32Type()), parts));
  if (value.getType() != bits)
    value = LLVM::TruncOp::create(builder, bits, value);
  if (isa<LLVM::LLVMPointerType>(type))
    return LLVM::IntToPtrOp::create(builder, type, value);
  return type == bits ? value : LLVM::BitcastOp::create(builder, type, value);
}

static Cutter makeCutter(prepare::TypeLayout &layout, DictionaryAttr attrs) {
  Cutter cutter{&layout};
  if (attrs && attrs.contains(LLVMDialect::getSExtAttrName()))
    cutter.extension = Cutter::Extension::Sign;
  else if (attrs && attrs.contains(LLVMDialect::getZExtAttrName()))
    cutter.extension = Cutter::Extension::Zero;
  return cutter;
}

static unsigned countRegisters(prepare::TypeLayout &layout, TypeRange parts) {
  unsigned count = 0;
  for (Type part : parts)
    count += llvm::divideCeil(layout.getSizeInBits(part), 32);
  return count;
}

Signature::Signature(LLVM::LLVMFunctionType source, prepare::TypeLayout &layout, unsigned sgprs,
                     function_ref<DictionaryAttr(int)> getAttrs)
    : result(makeCutter(layout, getAttrs(-1))) {
  Builder builder(source.getContext());
  Type returned = LLVM::LLVMVoidType::get(source.getContext());
  SmallVector<Type> types;
  if (source.getReturnType() != returned)
    result.appendTypes(source.getReturnType(), types);
  returnsInMemory = countRegisters(layout, types) > kResultVgprs;
  if (!types.empty() && !returnsInMemory)
    returned = types.size() == 1 ? types.front()
                                 : LLVM::LLVMStructType::getLiteral(source.getContext(), types);

  SmallVector<Type> inRegisters;
  unsigned vgprs = kArgumentVgprs;
  NamedAttribute inreg(LLVMDialect::getInRegAttrName(), builder.getUnitAttr());
  auto push = [&](Type part, uint64_t bytes, uint64_t alignment) {
    uint64_t offset = llvm::alignTo(stackBytes, std::max<uint64_t>(alignment, 4));
    arguments.back().parts.push_back({part, false, offset});
    stackBytes = llvm::alignTo(offset + std::max<uint64_t>(bytes, 4), 4);
  };
  auto add = [&](Type whole, DictionaryAttr attrs) {
    Argument &argument = arguments.emplace_back(Argument{makeCutter(layout, attrs)});
    if (auto copied = attrs ? attrs.getAs<TypeAttr>(LLVMDialect::getByValAttrName()) : nullptr) {
      argument.copied = copied.getValue();
      auto alignment = attrs.getAs<IntegerAttr>(LLVMDialect::getAlignAttrName());
      return push(whole, layout.getAllocSize(argument.copied),
                  alignment ? alignment.getInt() : layout.getAlignment(argument.copied));
    }
    bool isScalar = attrs && attrs.contains(inreg.getName());
    types.clear();
    argument.cutter.appendTypes(whole, types);
    // Where one kind of place runs out, the two halves of a value part ways.
    if (countRegisters(layout, types) > (isScalar ? sgprs : vgprs)) {
      argument.cutter.maxBits = 32;
      types.clear();
      argument.cutter.appendTypes(whole, types);
    }
    for (Type part : types) {
      isScalar &= sgprs != 0;
      if (!isScalar && vgprs == 0) {
        push(part, 4, 4);
        continue;
      }
      (isScalar ? sgprs : vgprs) -= countRegisters(layout, part);
      argument.parts.push_back({part, isScalar});
      inRegisters.push_back(part);
      NamedAttrList kept(part == whole ? attrs : nullptr);
      kept.erase(inreg.getName());
      if (isScalar)
        kept.push_back(inreg);
      argumentAttrs.push_back(kept.getDictionary(source.getContext()));
    }
  };
  if (returnsInMemory)
    add(LLVM::LLVMPointerType::get(source.getContext(), llvm::AMDGPUAS::PRIVATE_ADDRESS), nullptr);
  for (auto [index, whole] : llvm::enumerate(source.getParams()))
    add(whole, getAttrs(static_cast<int>(index)));
  if (source.isVarArg())
    add(LLVM::LLVMPointerType::get(source.getContext()), nullptr);
  type = LLVM::LLVMFunctionType::get(returned, inRegisters);
}
