#include "passes/prepare/LibraryCalls.h"

using namespace mlir;

namespace lathe::prepare {

LLVM::CallOp LibraryCalls::create(OpBuilder &builder, Location loc, StringRef name, Type result,
                                  ValueRange arguments) {
  if (!symbols)
    symbols.emplace(module);
  auto type = LLVM::LLVMFunctionType::get(result, llvm::to_vector(arguments.getTypes()));
  Operation *symbol = symbols->lookup(name);
  if (!symbol) {
    OpBuilder detached(module.getContext());
    symbol = LLVM::LLVMFuncOp::create(detached, module.getLoc(), name, type);
    symbols->insert(symbol);
  }
  if (!isa<LLVM::LLVMFuncOp, LLVM::AliasOp>(symbol)) {
    emitError(loc) << "this needs the library function '" << name
                   << "', but the module gives that name to something else";
    return nullptr;
  }
  auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol);
  if (function && function.getFunctionType() == type)
    return LLVM::CallOp::create(builder, loc, function, arguments);

  // A direct call must have the type that the module declares.
  SmallVector<Value> operands = {
      LLVM::AddressOfOp::create(builder, loc, builder.getType<LLVM::LLVMPointerType>(), name)};
  llvm::append_range(operands, arguments);
  return LLVM::CallOp::create(builder, loc, type, operands);
}

} // namespace lathe::prepare
