#ifndef LATHE_CONVERSIONS_IMPORT_HINTS_H
#define LATHE_CONVERSIONS_IMPORT_HINTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lathe {

/// Makes MLIR's importer keep, as attributes, the metadata that selection can use.
void registerHintImport(mlir::DialectRegistry &registry);

} // namespace lathe

#endif
