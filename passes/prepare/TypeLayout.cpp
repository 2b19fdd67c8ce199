#include "passes/prepare/TypeLayout.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace mlir;

namespace lathe::prepare {

/// More than any target can address, and little enough to count in bits and to add up.
constexpr uint64_t kHugeBytes = uint64_t(1) << 56;

struct TypeLayout::Translator {
  /// LLVM's layout wraps around.
  uint64_t getAllocSize(llvm::Type *type, const llvm::DataLayout &layout);

  DenseMap<llvm::Type *, uint64_t> structSizes;
  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator types{context};
};

uint64_t TypeLayout::Translator::getAllocSize(llvm::Type *type, const llvm::DataLayout &layout) {
  if (auto *array = dyn_cast<llvm::ArrayType>(type))
    return std::min(kHugeBytes,
                    llvm::SaturatingMultiply(array->getNumElements(),
                                             getAllocSize(array->getElementType(), layout)));
  if (!type->isStructTy())
    return layout.getTypeAllocSize(type).getKnownMinValue();
  if (auto known = structSizes.find(type); known != structSizes.end())
    return known->second;
  uint64_t sum = 0;
  for (llvm::Type *member : type->subtypes())
    sum = std::min(kHugeBytes, sum + getAllocSize(member, layout));
  return structSizes[type] =
             sum == kHugeBytes ? sum : layout.getTypeAllocSize(type).getKnownMinValue();
}

/// The result lasts until the thread's next call.
static llvm::Expected<const llvm::DataLayout &> parseLayout(Operation *op) {
  // Most passes ask, and parsing again would take a twentieth of a small kernel's time.
  static thread_local llvm::DataLayout last;
  for (; op; op = op->getParentOp()) {
    auto text = op->getAttrOfType<StringAttr>(LLVM::LLVMDialect::getDataLayoutAttrName());
    if (!text)
      continue;
    if (text.getValue() != last.getStringRepresentation())
      if (llvm::Error error = llvm::DataLayout::parse(text.getValue()).moveInto(last))
        return error;
    return last;
  }
  return llvm::createStringError("the module has no 'llvm.data_layout'");
}

TypeLayout::TypeLayout(Operation *op) {
  if (llvm::Expected<const llvm::DataLayout &> parsed = parseLayout(op))
    layout = *parsed;
  else
    llvm::consumeError(parsed.takeError());
}

TypeLayout::~TypeLayout() = default;

LogicalResult TypeLayout::verify(Operation *op) {
  if (llvm::Error error = parseLayout(op).takeError())
    return emitError(op->getLoc(), llvm::toString(std::move(error)));
  return success();
}

llvm::Type *TypeLayout::translate(Type type) {
  if (!translator)
    translator = std::make_unique<Translator>();
  return translator->types.translateType(type);
}

uint64_t TypeLayout::getSizeInBits(Type type) {
  if (type.isIntOrFloat())
    return type.getIntOrFloatBitWidth();
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return layout.getPointerSizeInBits(pointer.getAddressSpace());
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * getSizeInBits(vector.getElementType());
  return layout.getTypeSizeInBits(translate(type)).getKnownMinValue();
}

uint64_t TypeLayout::getAllocSize(Type type) {
  llvm::Type *translated = translate(type);
  return translator->getAllocSize(translated, layout);
}

uint64_t TypeLayout::getStride(Type type) {
  return layout.getTypeAllocSize(translate(type)).getKnownMinValue();
}

uint64_t TypeLayout::getAlignment(Type type) {
  return layout.getABITypeAlign(translate(type)).value();
}

static Type getMemberType(Type aggregate, uint64_t index) {
  if (auto structure = dyn_cast<LLVM::LLVMStructType>(aggregate))
    return structure.getBody()[index];
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return array.getElementType();
  return cast<VectorType>(aggregate).getElementType();
}

uint64_t TypeLayout::getMemberOffset(Type aggregate, uint64_t index) {
  if (isa<LLVM::LLVMStructType>(aggregate))
    return layout.getStructLayout(cast<llvm::StructType>(translate(aggregate)))
        ->getElementOffset(index);
  Type element = getMemberType(aggregate, index);
  if (isa<VectorType>(aggregate))
    return index * (getSizeInBits(element) / 8);
  return index * getStride(element);
}

Address TypeLayout::decompose(LLVM::GEPOp gep) {
  Address address;
  address.base = gep.getBase();
  uint64_t offset = 0;
  Type type;
  for (auto index : gep.getIndices()) {
    auto variable = dyn_cast<Value>(index);
    std::optional<APInt> constant =
        variable ? matchInteger(variable) : cast<IntegerAttr>(index).getValue();
    if (isa_and_present<LLVM::LLVMStructType>(type)) {
      uint64_t member = constant.value_or(APInt()).getZExtValue();
      offset += getMemberOffset(type, member);
      type = getMemberType(type, member);
      continue;
    }
    uint64_t scale = type ? getMemberOffset(type, 1) : getStride(gep.getElemType());
    type = type ? getMemberType(type, 0) : gep.getElemType();
    if (constant)
      offset += constant->sextOrTrunc(64).getZExtValue() * scale;
    else if (scale != 0)
      address.terms.push_back({variable, static_cast<int64_t>(scale)});
  }
  unsigned width = layout.getIndexSizeInBits(
      cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(address.base)).getAddressSpace());
  address.offset = llvm::SignExtend64(offset, std::min(width, 64U));
  return address;
}

} // namespace lathe::prepare
