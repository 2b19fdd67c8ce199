// mlir-opt with Lathe's dialects and passes.

#include "passes/pipelines/Registration.h"
#include "tools/lathe-opt/Upstream.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  lathe::registerUpstreamDialects(registry);
  lathe::registerUpstreamPasses();
  lathe::registerDialects(registry);
  lathe::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "Lathe's pass driver\n", registry));
}
