#include "passes/pipelines/Registration.h"
#include "conversions/import/Import.h"
#include "conversions/llvm_to_arm/Passes.h"
#include "conversions/llvm_to_gcn/Passes.h"
#include "conversions/upstream/Passes.h"
#include "passes/arm/Passes.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/arm_virtualize/Conventions.h"
#include "passes/check/Passes.h"
#include "passes/contracts/Passes.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/gcn_virtualize/Conventions.h"
#include "passes/mach/Passes.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Compile.h"
#include "passes/prepare/Passes.h"
#include "passes/regalloc/Passes.h"
#include "passes/schedule/Passes.h"
#include "passes/spill/Passes.h"
#include "passes/virtualize/Passes.h"

using namespace mlir;

void lathe::registerDialects(DialectRegistry &registry) {
  registerMachineDialects(registry);
  registerUpstreamDialects(registry);
  registerImport(registry);
  registerGpuTarget(registry);
  arm::registerConventions(registry);
  gcn::registerConventions(registry);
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
  mach::registerContractPasses();
  mach::registerMachPasses();
  mach::registerRegallocPasses();
  mach::registerSchedulePasses();
  mach::registerSpillPasses();
  mach::registerVirtualizePasses();
  upstream::registerUpstreamPasses();
  registerPipelinePasses();
}
