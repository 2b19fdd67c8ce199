#include "conversions/llvm_to_gcn/SourceInfo.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static StringRef getText(LLVM::LLVMFuncOp kernel, unsigned number, StringRef name) {
  auto text = kernel.getArgAttrOfType<StringAttr>(number, name);
  return text ? text.getValue() : "";
}

std::optional<ArgKind> gcn::getOpaqueKind(LLVM::LLVMFuncOp kernel, unsigned number) {
  if (getText(kernel, number, "lathe.qualifiers").contains("pipe"))
    return ArgKind::pipe;
  StringRef type = getText(kernel, number, "lathe.base_type_name");
  if (type == "sampler_t" || type == "queue_t")
    return type == "queue_t" ? ArgKind::queue : ArgKind::sampler;
  bool isImage = type.ends_with("_t") && (type.starts_with("image1d") ||
                                          type.starts_with("image2d") || type == "image3d_t");
  return isImage ? std::optional(ArgKind::image) : std::nullopt;
}

ArgSourceAttr gcn::getArgSource(LLVM::LLVMFuncOp kernel, unsigned number, ArgKind kind) {
  auto has = [&](StringRef name) { return kernel.getArgAttr(number, name) != nullptr; };
  StringRef actual;
  if (kind == ArgKind::global_buffer && has("llvm.noalias"))
    actual = has("llvm.readonly") || has("llvm.readnone") ? "read_only"
             : has("llvm.writeonly")                      ? "write_only"
                                                          : "";
  StringRef access = getText(kernel, number, "lathe.access");
  if (!llvm::is_contained({"read_only", "write_only", "read_write"}, access))
    access = "";
  StringRef name = getText(kernel, number, "lathe.name");
  StringRef type = getText(kernel, number, "lathe.type_name");
  StringRef qualifiers = getText(kernel, number, "lathe.qualifiers");
  if (name.empty() && type.empty() && access.empty() && actual.empty() && qualifiers.empty())
    return nullptr;
  return ArgSourceAttr::get(kernel.getContext(), name, type, access, actual, qualifiers);
}

std::string gcn::getVectorTypeHint(LLVM::LLVMFuncOp kernel) {
  LLVM::VecTypeHintAttr hint = kernel.getVecTypeHintAttr();
  if (!hint)
    return "";
  Type type = hint.getHint().getValue();
  Type lane = getElementTypeOrSelf(type);
  unsigned bits = lane.isIntOrFloat() ? lane.getIntOrFloatBitWidth() : 0;
  std::string name;
  if (lane.isF16() || lane.isF32() || lane.isF64())
    name = bits == 16 ? "half" : bits == 32 ? "float" : "double";
  else if (lane.isInteger() && bits >= 8 && bits <= 64 && llvm::isPowerOf2_32(bits))
    name = std::string(hint.getIsSigned() ? "" : "u") +
           std::array{"char", "short", "int", "long"}[llvm::Log2_32(bits / 8)];
  else
    return "";
  auto vector = dyn_cast<VectorType>(type);
  return vector ? name + std::to_string(vector.getNumElements()) : name;
}
