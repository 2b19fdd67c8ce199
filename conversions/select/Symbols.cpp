#include "conversions/select/Symbols.h"
#include "conversions/emit/Attributes.h"
#include "dialects/mach/Mach.h"

using namespace mlir;
using namespace lathe;

/// It runs last, and its section has no number.
constexpr uint64_t kDefaultPriority = 65535;

static void initializeWithAddress(Region &initializer, Location loc, StringRef symbol) {
  OpBuilder builder = OpBuilder::atBlockEnd(&initializer.emplaceBlock());
  Value address =
      LLVM::AddressOfOp::create(builder, loc, LLVM::LLVMPointerType::get(loc.getContext()), symbol);
  LLVM::ReturnOp::create(builder, loc, address);
}

LLVM::AliasOp lathe::createAlias(ModuleOp module, Location loc, StringRef name, Type type,
                                 StringRef target) {
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  auto alias = LLVM::AliasOp::create(builder, loc, type, LLVM::Linkage::Private, name);
  initializeWithAddress(alias.getInitializerRegion(), loc, target);
  return alias;
}

static bool isDefinition(Operation *symbol) {
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  auto func = dyn_cast_if_present<LLVM::LLVMFuncOp>(symbol);
  if (!global && !func)
    return symbol != nullptr;
  if ((global ? global.getLinkage() : func.getLinkage()) == LLVM::Linkage::AvailableExternally)
    return false;
  return global ? global.getValueOrNull() || global.getInitializerBlock() : !func.isExternal();
}

/// An entry with data stays or goes with the definition of that symbol.
template <typename List>
static void lowerList(List list, ArrayAttr functions, StringRef array) {
  auto module = cast<ModuleOp>(list->getParentOp());
  SymbolTable symbols(module);
  OpBuilder builder(module.getContext());
  for (auto [index, function, priority, data] :
       llvm::enumerate(functions, list.getPriorities(), list.getData())) {
    auto key = dyn_cast<FlatSymbolRefAttr>(data);
    Operation *owner = key ? symbols.lookup(key.getAttr()) : nullptr;
    if (key && !isDefinition(owner))
      continue;
    auto entry = LLVM::GlobalOp::create(
        builder, list.getLoc(), builder.getType<LLVM::LLVMPointerType>(), /*isConstant=*/false,
        LLVM::Linkage::Private, (".L" + array + Twine(index)).str(), Attribute());
    uint64_t number = cast<IntegerAttr>(priority).getValue().getLimitedValue(kDefaultPriority);
    entry.setSection(
        ("." + array + (number == kDefaultPriority ? "" : "." + std::to_string(number))).str());
    if (owner)
      entry.setComdatAttr(owner->getAttrOfType<SymbolRefAttr>("comdat"));
    initializeWithAddress(entry.getInitializerRegion(), list.getLoc(),
                          cast<FlatSymbolRefAttr>(function).getValue());
    symbols.insert(entry);
  }
  list.erase();
}

static void lowerIndirect(ModuleOp module, LLVM::IFuncOp function) {
  LLVM::AliasOp alias = createAlias(module, function.getLoc(), function.getSymName(),
                                    function.getIFuncType(), function.getResolver());
  alias.setLinkage(function.getLinkage());
  alias.setVisibility_(function.getVisibility_());
  alias->setDiscardableAttr(kIndirectAttrName, UnitAttr::get(module.getContext()));
  function.erase();
}

void lathe::lowerSymbols(ModuleOp module) {
  llvm::DenseSet<StringAttr> functions;
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
      functions.insert(function.getSymNameAttr());
    else if (auto list = dyn_cast<LLVM::GlobalCtorsOp>(op))
      lowerList(list, list.getCtors(), "init_array");
    else if (auto list = dyn_cast<LLVM::GlobalDtorsOp>(op))
      lowerList(list, list.getDtors(), "fini_array");
    else if (auto indirect = dyn_cast<LLVM::IFuncOp>(op))
      lowerIndirect(module, indirect);
  }
  auto restate = [&](Operation *op) {
    FlatSymbolRefAttr name;
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      name = address.getGlobalNameAttr();
    else if (auto equivalent = dyn_cast<LLVM::DSOLocalEquivalentOp>(op))
      name = equivalent.getFunctionNameAttr();
    if (!name || (isa<LLVM::AddressOfOp>(op) && !functions.contains(name.getAttr())))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    Value symbol = mach::SymbolOp::create(builder, mach::ImmType::get(op->getContext()),
                                          name.getValue(), 0, "");
    op->replaceAllUsesWith(
        UnrealizedConversionCastOp::create(builder, op->getResultTypes(), symbol));
    op->erase();
  };
  for (Operation &op : module.getOps())
    if (isa<LLVM::GlobalOp, LLVM::AliasOp>(op))
      op.walk(restate);
}
