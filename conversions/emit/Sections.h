// Chooses the ELF section of each function and variable.

#ifndef LATHE_CONVERSIONS_EMIT_SECTIONS_H
#define LATHE_CONVERSIONS_EMIT_SECTIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace lathe {

enum class SectionKind : uint8_t { Code, Constant, Relocated, Data, Zero, ThreadData, ThreadZero };

/// What a symbol asks of its section.
struct Placement {
  llvm::StringRef symbol;
  SectionKind kind;
  /// Empty unless the input names the section.
  llvm::StringRef name;
  /// Null, or an `llvm.comdat_selector`.
  mlir::SymbolRefAttr comdat;
  uint64_t alignment = 1;
  /// If not 0, the linker may merge equal constants of this size, or equal strings of such units.
  unsigned mergedBytes = 0;
  bool isString = false;
};

class Sections {
public:
  Sections(mlir::ModuleOp module, llvm::raw_ostream &out);

  /// Constants that share a named section with a variable must know so before they enter it.
  void markWritable(llvm::StringRef name) { writable.insert(name); }
  /// Prints the directives for the section and the alignment.
  mlir::LogicalResult enter(const Placement &placement, mlir::Location loc);

  /// Whether a section of this name has no contents in the file.
  static bool holdsOnlyZeros(llvm::StringRef name);

  /// Fails if the assembler would take the symbol for a section, or for the current address.
  mlir::LogicalResult checkName(llvm::StringRef symbol, mlir::Location loc) const;

private:
  /// The assembler wants a number on each further section of a name that has other flags.
  unsigned getNumber(const std::string &name, const std::string &details);

  llvm::raw_ostream &out;
  bool splitsCode, splitsData;
  llvm::DenseMap<mlir::StringAttr, mlir::Operation *> comdats;
  llvm::StringSet<> retained, writable;
  llvm::StringMap<std::map<std::string, unsigned>> numbers;
};

/// The symbol whose address `op` gives in an initialiser, or an empty string.
llvm::StringRef getNamedSymbol(mlir::Operation *op);

} // namespace lathe

#endif
