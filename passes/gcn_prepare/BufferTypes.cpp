#include "passes/gcn_prepare/BufferTypes.h"

#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn_prepare/AddressSpaces.h"

using namespace mlir;
using namespace lathe;

bool gcn::pointsTo(Type type, unsigned space) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(type));
  return pointer && pointer.getAddressSpace() == space;
}

Type gcn::BufferTypes::convert(Type type, bool isPassed) {
  if (type.isIntOrFloat())
    return type;
  if (Type converted = known[isPassed].lookup(type))
    return converted;
  Type converted = convertAnew(type, isPassed);
  return known[isPassed][type] = converted;
}

Type gcn::BufferTypes::convertAnew(Type type, bool isPassed) {
  Builder builder(type.getContext());
  auto convertAll = [&](ArrayRef<Type> types) {
    return llvm::map_to_vector(types, [&](Type member) { return convert(member, isPassed); });
  };
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return LLVM::LLVMArrayType::get(convert(array.getElementType(), isPassed),
                                    array.getNumElements());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    SmallVector<Type> members = convertAll(record.getBody());
    if (ArrayRef(members) == record.getBody())
      return type;
    return LLVM::LLVMStructType::getLiteral(type.getContext(), members, record.isPacked());
  }
  if (auto function = dyn_cast<LLVM::LLVMFunctionType>(type))
    return LLVM::LLVMFunctionType::get(convert(function.getReturnType(), isPassed),
                                       convertAll(function.getParams()), function.isVarArg());

  bool isFat = pointsTo(type, Space::BUFFER_FAT_POINTER);
  if (!isFat && !pointsTo(type, Space::BUFFER_RESOURCE))
    return type;
  Type bits = builder.getIntegerType(kResourceBits + (isFat ? kOffsetBits : 0));
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(bits);
  if (!isPassed)
    return bits;
  Type word = builder.getI32Type();
  Type descriptor = VectorType::get(kResourceBits / 32, word);
  return isFat ? LLVM::LLVMStructType::getLiteral(type.getContext(), {descriptor, word})
               : descriptor;
}
