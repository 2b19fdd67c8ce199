#include "conversions/llvm_to_arm/ModuleSymbols.h"
#include "conversions/emit/Attributes.h"
#include "conversions/select/Symbols.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

ModuleSymbols::ModuleSymbols(ModuleOp module, bool isPositionIndependent)
    : module(module), table(module),
      isForSharedLibrary(isPositionIndependent &&
                         findModuleFlag(module, "PIE Level").value_or(0) == 0) {}

template <typename Op>
Reference ModuleSymbols::getReference(Op symbol, bool isDefinition, bool isThreadLocal) {
  using LLVM::Linkage;
  Linkage linkage = symbol.getLinkage();
  bool isHidden = linkage == Linkage::Private || linkage == Linkage::Internal ||
                  symbol.getVisibility_() != LLVM::Visibility::Default;
  Reference reference = {symbol.getSymName(),
                         linkage != Linkage::ExternWeak && (isHidden || symbol.getDsoLocal())};
  if (isThreadLocal) {
    reference.tls = reference.isLocal ? TlsModel::LocalExec : TlsModel::InitialExec;
    if (isForSharedLibrary)
      reference.tls = TlsModel::Dynamic;
  } else if (isForSharedLibrary && reference.isLocal && !isHidden && isDefinition &&
             linkage == Linkage::External && !symbol->getAttr("comdat")) {
    // The linker knows nothing of `dso_local`, and would let another library's symbol win.
    StringRef &name = privateNames[symbol];
    if (name.empty())
      name = table.insert(createAlias(module, symbol.getLoc(),
                                      (".L" + reference.name + ".local").str(),
                                      IntegerType::get(module.getContext(), 8), reference.name));
    reference.name = name;
  }
  return reference;
}

Reference ModuleSymbols::getReference(StringRef name) {
  Operation *symbol = table.lookup(name);
  if (auto func = dyn_cast_if_present<LLVM::LLVMFuncOp>(symbol))
    return getReference(func, !func.isExternal(), /*isThreadLocal=*/false);
  if (auto alias = dyn_cast_if_present<LLVM::AliasOp>(symbol))
    return getReference(alias, /*isDefinition=*/true, alias.getThreadLocal_());
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  if (!global)
    return {name};
  Reference reference = getReference(
      global, global.getValueOrNull() || global.getInitializerBlock(), global.getThreadLocal_());
  if (reference.tls != TlsModel::None)
    reference.tls = std::max(reference.tls,
                             llvm::StringSwitch<TlsModel>(findGlobalAttribute(global, kTlsModelKey))
                                 .Case("initialexec", TlsModel::InitialExec)
                                 .Case("localexec", TlsModel::LocalExec)
                                 .Default(TlsModel::Dynamic));
  return reference;
}

StringRef ModuleSymbols::getConstant(Location loc, ArrayRef<uint8_t> bytes, uint64_t alignment) {
  OpBuilder builder(module.getContext());
  StringAttr contents = builder.getStringAttr(llvm::toStringRef(bytes));
  Operation *&entry = constants[contents];
  if (!entry) {
    entry = LLVM::GlobalOp::create(
        builder, loc, LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
        /*isConstant=*/true, LLVM::Linkage::Private,
        (".Lconstant" + Twine(constants.size() - 1)).str(), contents, alignment);
    table.insert(entry);
  }
  auto global = cast<LLVM::GlobalOp>(entry);
  global.setAlignment(std::max(alignment, global.getAlignment().value_or(1)));
  return global.getSymName();
}
