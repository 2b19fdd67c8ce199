#include "conversions/llvm_to_arm/ModuleSymbols.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe::arm;

ModuleSymbols::ModuleSymbols(ModuleOp module) : module(module), table(module) {
  for (auto func : module.getOps<LLVM::LLVMFuncOp>())
    if (func.getLinkage() == LLVM::Linkage::ExternWeak)
      weakFunctions.emplace_back(func.getSymNameAttr(), func.getLoc());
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

void ModuleSymbols::redeclareWeakFunctions() {
  if (weakFunctions.empty())
    return;
  SymbolTable remaining(module);
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  for (auto [name, loc] : weakFunctions)
    if (!remaining.lookup(name))
      LLVM::GlobalOp::create(builder, loc, builder.getI8Type(), /*isConstant=*/true,
                             LLVM::Linkage::ExternWeak, name.getValue(), Attribute());
}
