#include "conversions/import/Globals.h"
#include "conversions/emit/Attributes.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// MLIR's importer makes an attribute or an op of each element, which is slow.
constexpr uint64_t kMinFlattenedBytes = 256, kMaxFlattenedBytes = uint64_t(1) << 30;

/// Extends `bytes` no further than it must. False if `value` is more than numbers.
static bool flatten(const Constant *value, const DataLayout &layout, uint64_t at,
                    std::string &bytes) {
  if (value->isNullValue() || isa<UndefValue>(value))
    return true;
  auto write = [&](StringRef data) {
    if (at + data.size() > kMaxFlattenedBytes)
      return false;
    bytes.resize(at);
    bytes += data;
    return true;
  };
  Type *type = value->getType();
  // The host is little-endian, as every target is.
  if (const auto *data = dyn_cast<ConstantDataSequential>(value))
    return write(data->getRawDataValues());
  if (isa<ConstantInt, ConstantFP>(value) && !type->isVectorTy()) {
    APInt bits = type->isIntegerTy() ? value->getUniqueInteger()
                                     : cast<ConstantFP>(value)->getValue().bitcastToAPInt();
    return write(
        {reinterpret_cast<const char *>(bits.getRawData()), layout.getTypeStoreSize(type)});
  }
  if (!isa<ConstantArray, ConstantStruct>(value))
    return false;
  auto *record = dyn_cast<StructType>(type);
  return all_of(value->operands(), [&](const Use &member) {
    unsigned index = member.getOperandNo();
    uint64_t offset = record ? layout.getStructLayout(record)->getElementOffset(index)
                             : index * layout.getTypeAllocSize(member->getType());
    return flatten(cast<Constant>(member), layout, at + offset, bytes);
  });
}

static void flattenInitializer(GlobalVariable &variable) {
  const DataLayout &layout = variable.getDataLayout();
  if (!variable.hasInitializer() || isa<UndefValue>(variable.getInitializer()) ||
      variable.hasAppendingLinkage())
    return;
  // LLVM's optimiser counts on this alignment.
  variable.setAlignment(variable.getAlign().value_or(layout.getPreferredAlign(&variable)));
  Type *type = variable.getValueType();
  uint64_t size = layout.getTypeAllocSize(type).getKnownMinValue();
  Type *byte = Type::getInt8Ty(variable.getContext());
  std::string bytes;
  if (size < kMinFlattenedBytes || type == ArrayType::get(byte, size) ||
      !flatten(variable.getInitializer(), layout, 0, bytes))
    return;
  SmallVector<Constant *, 2> parts;
  if (!bytes.empty())
    parts.push_back(ConstantDataArray::getRaw(bytes, bytes.size(), byte));
  if (bytes.size() < size)
    parts.push_back(Constant::getNullValue(ArrayType::get(byte, size - bytes.size())));
  variable.replaceInitializer(parts.size() == 1 ? parts.front()
                                                : ConstantStruct::getAnon(parts, /*Packed=*/true));
}

/// A clash gets a number from LLVM's symbol table.
static void rename(GlobalValue &global) {
  std::string name = global.getName().str();
  // This prefix says that the rest is the symbol's exact name.
  if (name.front() == '\1') {
    GlobalValue *twin = global.getParent()->getNamedValue(name.substr(1));
    if (twin && global.isDeclaration()) {
      global.replaceAllUsesWith(twin);
      global.eraseFromParent();
      return;
    }
    if (twin && twin->isDeclaration()) {
      twin->replaceAllUsesWith(&global);
      twin->setName("__unused");
    }
    global.setName(name.substr(1));
  } else if (global.hasPrivateLinkage() && isa<GlobalVariable>(global)) {
    // The assembler leaves such names out of the object.
    global.setName(".L" + name);
  }
}

void lathe::prepareGlobals(Module &module, bool keepsNames) {
  for (GlobalValue *global : to_vector(make_pointer_range(module.global_values()))) {
    // MLIR refers to symbols by name.
    if (!global->hasName())
      global->setName("__unnamed");
    if (!keepsNames)
      rename(*global);
  }
  for (GlobalVariable &variable : module.globals()) {
    constexpr StringLiteral kModels[] = {"", "", "localdynamic", "initialexec", "localexec"};
    if (StringRef model = kModels[variable.getThreadLocalMode()]; !model.empty())
      variable.addAttribute(kTlsModelKey, model);
    flattenInitializer(variable);
  }
}
