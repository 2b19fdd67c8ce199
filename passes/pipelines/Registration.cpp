#include "passes/pipelines/Registration.h"
#include "dialects/mach/Mach.h"
#include "dialects/simt/Simt.h"
#include "passes/check/Passes.h"
#include "passes/gcn/Passes.h"
#include "passes/mach/Passes.h"
#include "passes/pipelines/Passes.h"
#include "passes/regalloc/Passes.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

void lathe::registerDialects(DialectRegistry &registry) {
  registry.insert<DLTIDialect>();
  registry.insert<LLVM::LLVMDialect>();
  registry.insert<mach::MachDialect>();
  registry.insert<simt::SimtDialect>();
}

void lathe::registerPasses() {
  gcn::registerGcnPasses();
  mach::registerCheckPasses();
  mach::registerMachPasses();
  mach::registerRegallocPasses();
  registerPipelinePasses();
}
