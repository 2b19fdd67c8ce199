#ifndef LATHE_CONVERSIONS_IMPORT_REFUSALS_H
#define LATHE_CONVERSIONS_IMPORT_REFUSALS_H

#include <optional>
#include <string>

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace lathe {

struct Refusal {
  /// An instruction or a symbol.
  const llvm::Value *culprit;
  /// The predicate of a sentence about the symbol, or about the instruction's function.
  std::string cause;
  /// False if no compiler could do it.
  bool isLimit = true;
};

/// The first thing that no target can compile, or whose meaning MLIR's importer would change.
std::optional<Refusal> findRefusal(const llvm::Module &module);

} // namespace lathe

#endif
