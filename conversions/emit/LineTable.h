#ifndef LATHE_CONVERSIONS_EMIT_LINETABLE_H
#define LATHE_CONVERSIONS_EMIT_LINETABLE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"
#include "llvm/ADT/DenseMap.h"

namespace lathe {

/// Prints DWARF that maps code to its functions and source lines. It covers the functions whose
/// location has a subprogram of LLVM's debug information, and so prints nothing without `-g`.
class LineTable {
public:
  explicit LineTable(llvm::raw_ostream &out) : out(out) {}

  /// Whether the table covers the function at `location`.
  static bool covers(mlir::Location location);

  void startFunction(mlir::Location location, llvm::StringRef symbol);
  /// Says where the next instructions come from.
  void moveTo(mlir::Location location) {
    if (isInFunction && location != previous)
      printPosition(location);
  }
  void endFunction();
  /// Changes the section.
  void finish(unsigned addressBytes);

private:
  struct Function {
    llvm::StringRef name, symbol;
  };

  void printPosition(mlir::Location location);

  llvm::raw_ostream &out;
  llvm::SmallVector<Function> functions;
  bool isInFunction = false;
  mlir::Attribute unit;
  mlir::LocationAttr previous;
  std::tuple<unsigned, unsigned, unsigned> position;
  /// By directory and name.
  llvm::DenseMap<std::pair<llvm::StringRef, llvm::StringRef>, unsigned> files;
};

/// A string literal that the assembler reads as these bytes.
std::string quoteForAssembler(llvm::StringRef text);

} // namespace lathe

#endif
