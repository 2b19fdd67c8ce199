#ifndef LATHE_CONVERSIONS_IMPORT_IMPORT_H
#define LATHE_CONVERSIONS_IMPORT_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>
#include <string>

namespace lathe {

struct ImportOptions {
  /// Given the triple that the input names, which may be empty, returns the one to compile for. An
  /// input without a data layout gets that triple's, which decides the alignments left out.
  std::function<std::string(llvm::StringRef triple)> getTriple;

  /// Gives each op a location: its line in the source if the input has debug information, else its
  /// line in the input. This is slow, and has no effect on the code.
  bool locations = false;

  /// For a caller that goes on to look symbols up by the names that the input gives them.
  bool keepsNames = false;
};

/// Tells MLIR from LLVM IR by the file's suffix, or else by the first words.
bool isMlir(llvm::MemoryBufferRef input);

/// Reads LLVM IR, as text or bitcode, into a verified module in the LLVM dialect. Returns null
/// after reporting an error. Text must be followed by a null character, as in a MemoryBuffer.
mlir::OwningOpRef<mlir::ModuleOp> importLlvmIr(llvm::MemoryBufferRef input,
                                               mlir::MLIRContext &context,
                                               const ImportOptions &options = {});

/// Adds the dialects and interfaces that import uses. Only a caller inside a pass needs it.
void registerImport(mlir::DialectRegistry &registry);

/// The function that a location made by importLlvmIr lies in, or an empty string.
llvm::StringRef getImportedFunctionName(mlir::Location location);

} // namespace lathe

#endif
