// Lathe's C API, in the manner of MLIR's. docs/c-api.md describes it.

#ifndef LATHE_CAPI_LATHE_H
#define LATHE_CAPI_LATHE_H

#include "mlir-c/Diagnostics.h"
#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*,performance-enum-size,bugprone-reserved-identifier): this is C.

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Mach, mach);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Gcn, gcn);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Neon, neon);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(A32, a32);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(A64, a64);

/// Such as "1.2.3".
MLIR_CAPI_EXPORTED const char *latheGetVersion(void);

/// Adds Lathe's dialects, those of upstream that it compiles, and the interfaces that they need.
MLIR_CAPI_EXPORTED void latheRegisterDialects(MlirDialectRegistry registry);

/// Makes Lathe's passes known to MLIR's pipeline parser. Later calls do nothing.
MLIR_CAPI_EXPORTED void latheRegisterPasses(void);

// C may pass any number. C++ allows that only for an enumeration whose type is given.
#ifdef __cplusplus
typedef enum LatheOutputKind : unsigned {
#else
typedef enum LatheOutputKind {
#endif
  /// Final machine code, as text in Lathe's dialects.
  LatheOutputMlir,
  LatheOutputAssembly,
  /// A relocatable ELF object.
  LatheOutputObject,
  /// An AMDGPU code object, which the `ld.lld` on `PATH` links.
  LatheOutputCodeObject,
} LatheOutputKind;

/// A note follows the diagnostic that it belongs to. What is unknown of the place is empty, or 0.
typedef struct LatheDiagnostic {
  MlirDiagnosticSeverity severity;
  MlirStringRef file;
  unsigned line, column;
  MlirStringRef message;
} LatheDiagnostic;

typedef void (*LatheDiagnosticCallback)(const LatheDiagnostic *diagnostic, void *userData);

/// Compiles MLIR or LLVM IR, as text or in binary. `name` stands for it in diagnostics, and
/// `options` are those of the pass `lathe-compile`, as in "triple=amdgcn-amd-amdhsa cpu=gfx942".
///
/// On success `onOutput` gets the whole result, once. On failure `onDiagnostic` gets at least one
/// error. Either may be null. They run on the calling thread, and what they get lasts until they
/// return.
///
/// Any number of threads may call this at once. A fatal error of LLVM's, or a crash, is a failure
/// like any other, but for the memory that it leaks.
MLIR_CAPI_EXPORTED MlirLogicalResult latheCompile(MlirStringRef name, MlirStringRef source,
                                                  MlirStringRef options, LatheOutputKind kind,
                                                  MlirStringCallback onOutput,
                                                  LatheDiagnosticCallback onDiagnostic,
                                                  void *userData);

/// The same for a module, which does not change.
MLIR_CAPI_EXPORTED MlirLogicalResult latheCompileModule(MlirModule module, MlirStringRef options,
                                                        LatheOutputKind kind,
                                                        MlirStringCallback onOutput,
                                                        LatheDiagnosticCallback onDiagnostic,
                                                        void *userData);

// NOLINTEND(modernize-*,performance-enum-size,bugprone-reserved-identifier)

#ifdef __cplusplus
}
#endif

#endif
