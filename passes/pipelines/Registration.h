#ifndef LATHE_PASSES_PIPELINES_REGISTRATION_H
#define LATHE_PASSES_PIPELINES_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lathe {

/// Adds Lathe's dialects to `registry`, and those of upstream that it compiles. A context loads
/// only those that it uses.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes Lathe's passes and pipelines known by name.
void registerPasses();

} // namespace lathe

#endif
