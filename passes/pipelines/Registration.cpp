#include "passes/pipelines/Registration.h"

#include "dialects/simt/Simt.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

void lathe::registerDialects(DialectRegistry &registry) {
  registry.insert<DLTIDialect>();
  registry.insert<LLVM::LLVMDialect>();
  registry.insert<simt::SimtDialect>();
}

void lathe::registerPasses() {
  // One line for each folder's Passes.td.
  gcn::registerGcnPasses();
}
