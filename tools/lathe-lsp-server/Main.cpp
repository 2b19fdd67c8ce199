// MLIR's language server, with the dialects that lathe-opt has.

#include "passes/pipelines/Registration.h"
#include "support/CommandLine.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  lathe::describeTool();
  mlir::DialectRegistry registry;
  lathe::registerDialects(registry);
  return failed(mlir::MlirLspServerMain(argc, argv, registry)) ? 1 : 0;
}
