#ifndef LATHE_CONVERSIONS_REPORT_SOURCES_H
#define LATHE_CONVERSIONS_REPORT_SOURCES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace lathe::report {

/// JSON is UTF-8, and names and files need not be.
llvm::json::Value toText(llvm::StringRef bytes);

/// Numbers the files that a report refers to.
class Sources {
public:
  /// The number of a file, and a line in it.
  using Line = std::pair<unsigned, unsigned>;

  /// `function` is the location of the function that `location` lies in.
  std::optional<Line> find(mlir::Location location, mlir::Location function);

  /// Writes the array of files, with the text of those that can be read. `input` may be in none.
  void write(llvm::json::OStream &json, llvm::MemoryBufferRef input) const;

private:
  /// The directory that each name is relative to.
  llvm::MapVector<mlir::StringAttr, llvm::StringRef> files;
};

llvm::json::Value toJSON(std::optional<Sources::Line> line);

} // namespace lathe::report

#endif
