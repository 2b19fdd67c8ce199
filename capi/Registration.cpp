#include "passes/pipelines/Registration.h"
#include "capi/Lathe.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/gcn/Gcn.h"
#include "dialects/neon/Neon.h"
#include "support/Version.h"

#include "mlir/CAPI/Registration.h"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Mach, mach, lathe::mach::MachDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Gcn, gcn, lathe::gcn::GcnDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Neon, neon, lathe::neon::NeonDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(A32, a32, lathe::a32::A32Dialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(A64, a64, lathe::a64::A64Dialect)

const char *latheGetVersion() { return LATHE_VERSION; }

void latheRegisterDialects(MlirDialectRegistry registry) {
  lathe::registerDialects(*unwrap(registry));
}

void latheRegisterPasses() {
  static std::once_flag once;
  std::call_once(once, lathe::registerPasses);
}
