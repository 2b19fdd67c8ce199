#include "passes/pipelines/Registration.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

void lathe::registerDialects(DialectRegistry &registry) {
  registry.insert<DLTIDialect>();
  registry.insert<LLVM::LLVMDialect>();
}

void lathe::registerPasses() {
  // One line for each folder's Passes.td.
}
