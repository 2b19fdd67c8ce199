// The limits of nesting in LLVM IR. Past them, LLVM and MLIR take minutes or overflow the stack.

#ifndef LATHE_CONVERSIONS_IMPORT_LIMITS_H
#define LATHE_CONVERSIONS_IMPORT_LIMITS_H

#include "conversions/import/Refusals.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"

namespace lathe {

/// For a module that has not been verified: the verifier is what such a chain slows.
std::optional<Refusal> findLongAliasChain(const llvm::Module &module);

/// Gives the cause of a Refusal, or null. Loop analyses take time and memory by the depth's square.
const char *checkLoopDepth(const llvm::Function &function);

/// Each check gives the cause of a Refusal, or null. It looks at no type or constant twice.
class NestingLimits {
public:
  const char *check(const llvm::Type *type) {
    return type->getNumContainedTypes() == 0 ? nullptr : checkComposite(type);
  }
  const char *check(const llvm::Value *value) {
    return isComposite(value) ? checkComposite(llvm::cast<llvm::Constant>(value)) : nullptr;
  }

private:
  struct Extent {
    uint64_t depth = 0;
    /// How many types it has when it is written out, which each level can double.
    uint64_t parts = 1;
  };

  static bool isComposite(const llvm::Value *value) {
    return llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value);
  }
  const char *checkComposite(const llvm::Type *type);
  const char *checkComposite(const llvm::Constant *constant);
  Extent measure(const llvm::Type *type, uint64_t level);
  uint64_t measure(const llvm::Constant *constant, uint64_t level);

  llvm::DenseMap<const llvm::Type *, Extent> types;
  llvm::DenseMap<const llvm::Constant *, uint64_t> depths;
};

} // namespace lathe

#endif
