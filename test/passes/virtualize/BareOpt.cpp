// mach-virtualize on a target whose conventions nobody has registered.

#include "dialects/a64/A64.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/virtualize/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<lathe::mach::MachDialect, lathe::a64::A64Dialect>();
  lathe::mach::registerVirtualizePasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "No conventions\n", registry));
}
