#include "passes/pipelines/Registration.h"
#include "conversions/llvm_to_arm/Passes.h"
#include "conversions/llvm_to_gcn/Passes.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/gcn/Gcn.h"
#include "dialects/mach/Mach.h"
#include "dialects/neon/Neon.h"
#include "dialects/simt/Simt.h"
#include "passes/arm/Passes.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/check/Passes.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/mach/Passes.h"
#include "passes/pipelines/Passes.h"
#include "passes/prepare/Passes.h"
#include "passes/regalloc/Passes.h"
#include "passes/schedule/Passes.h"
#include "passes/spill/Passes.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

void lathe::registerDialects(DialectRegistry &registry) {
  registry.insert<a32::A32Dialect, a64::A64Dialect, neon::NeonDialect>();
  registry.insert<DLTIDialect>();
  registry.insert<LLVM::LLVMDialect>();
  registry.insert<mach::MachDialect>();
  registry.insert<simt::SimtDialect>();
  registry.insert<gcn::GcnDialect>();
  arm::registerTiming(registry);
  gcn::registerTiming(registry);
}

void lathe::registerPasses() {
  arm::registerArmPasses();
  arm::registerSelectionPasses();
  prepare::registerPreparePasses();
  arm::registerArmPreparePasses();
  gcn::registerGcnPreparePasses();
  gcn::registerGcnPasses();
  gcn::registerGcnSelectionPasses();
  mach::registerCheckPasses();
  mach::registerMachPasses();
  mach::registerRegallocPasses();
  mach::registerSchedulePasses();
  mach::registerSpillPasses();
  registerPipelinePasses();
}
