// Prints the name of every op in the dialects that Lathe registers.

#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OperationSupport.h"
#include "passes/pipelines/Registration.h"

int main() {
  mlir::DialectRegistry registry;
  lathe::registerDialects(registry);
  mlir::MLIRContext context(registry);
  context.loadAllAvailableDialects();
  for (mlir::RegisteredOperationName name : context.getRegisteredOperations())
    llvm::outs() << name << '\n';
  return 0;
}
