#include "conversions/import/KernelNotes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace lathe;

static StringRef getText(const llvm::MDNode *node, unsigned index) {
  auto *text = node && index < node->getNumOperands()
                   ? dyn_cast_if_present<llvm::MDString>(node->getOperand(index))
                   : nullptr;
  return text ? text->getString() : "";
}

KernelNotes::KernelNotes(const llvm::Module &source, MLIRContext &context) {
  static constexpr std::pair<StringLiteral, StringLiteral> kNotes[] = {
      {"kernel_arg_name", "lathe.name"},
      {"kernel_arg_type", "lathe.type_name"},
      {"kernel_arg_base_type", "lathe.base_type_name"},
      {"kernel_arg_access_qual", "lathe.access"},
      {"kernel_arg_type_qual", "lathe.qualifiers"}};
  Builder builder(&context);
  for (const llvm::Function &function : source) {
    if (function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL)
      continue;
    SmallVector<NamedAttrList> &lists = arguments[builder.getStringAttr(function.getName())];
    for (const llvm::Argument &argument : function.args()) {
      NamedAttrList &list = lists.emplace_back();
      if (argument.hasName())
        list.set(kNotes[0].second, builder.getStringAttr(argument.getName()));
      for (auto [metadata, attribute] : kNotes)
        if (StringRef text = getText(function.getMetadata(metadata), argument.getArgNo());
            !text.empty() && text != "none")
          list.set(attribute, builder.getStringAttr(text));
    }
  }

  if (const llvm::NamedMDNode *versions = source.getNamedMetadata("opencl.ocl.version");
      versions && versions->getNumOperands() != 0) {
    SmallVector<int32_t, 2> version;
    for (const llvm::MDOperand &operand : versions->getOperand(0)->operands())
      if (auto *number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
        version.push_back(static_cast<int32_t>(number->getLimitedValue(INT32_MAX)));
    ofModule.set("lathe.opencl_version", builder.getDenseI32ArrayAttr(version));
  }
  if (const llvm::NamedMDNode *formats = source.getNamedMetadata("llvm.printf.fmts"))
    ofModule.set("lathe.printf_formats", builder.getStrArrayAttr(llvm::map_to_vector(
                                             formats->operands(), [](const llvm::MDNode *node) {
                                               return getText(node, 0);
                                             })));
}

void KernelNotes::attach(ModuleOp module) const {
  for (NamedAttribute attribute : ofModule)
    module->setAttr(attribute.getName(), attribute.getValue());
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    auto found = arguments.find(function.getSymNameAttr());
    if (found == arguments.end())
      continue;
    SmallVector<DictionaryAttr> merged;
    for (auto [number, notes] : llvm::enumerate(found->second)) {
      NamedAttrList all(function.getArgAttrDict(number));
      all.append(notes);
      merged.push_back(all.getDictionary(module.getContext()));
    }
    function.setAllArgAttrs(merged);
  }
}
