// What mlir-opt looks for in a plugin of dialects, and in one of passes.

#include "passes/pipelines/Registration.h"
#include "support/Version.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Lathe", LATHE_VERSION,
          [](mlir::DialectRegistry *registry) { lathe::registerDialects(*registry); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Lathe", LATHE_VERSION, lathe::registerPasses};
}
