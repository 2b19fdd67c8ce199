#include "passes/prepare/Intrinsics.h"

#include <array>
#include <string>

using namespace mlir;

namespace lathe::prepare {

llvm::Intrinsic::ID getIntrinsicId(Operation *op) {
  auto call = dyn_cast_if_present<LLVM::CallIntrinsicOp>(op);
  if (!call)
    return llvm::Intrinsic::not_intrinsic;

  // Searching LLVM's table is slow. An entry holds the text of its name, as an
  // attribute's address may be reused by a later context.
  struct Entry {
    std::string name;
    llvm::Intrinsic::ID id = llvm::Intrinsic::not_intrinsic;
  };
  thread_local std::array<Entry, 64> cache;
  StringAttr name = call.getIntrinAttr();
  Entry &entry = cache[hash_value(name) % cache.size()];
  if (entry.name != name.getValue()) {
    entry.name = name.str();
    entry.id = name.getValue().starts_with("llvm.")
                   ? llvm::Intrinsic::lookupIntrinsicID(name.getValue())
                   : llvm::Intrinsic::not_intrinsic;
  }
  return entry.id;
}

LLVM::CallIntrinsicOp createIntrinsic(OpBuilder &builder, Location loc, llvm::Intrinsic::ID id,
                                      Type resultType, ValueRange arguments) {
  StringAttr name = builder.getStringAttr(llvm::Intrinsic::getBaseName(id));
  if (!resultType)
    return LLVM::CallIntrinsicOp::create(builder, loc, name, arguments);
  return LLVM::CallIntrinsicOp::create(builder, loc, resultType, name, arguments);
}

} // namespace lathe::prepare
