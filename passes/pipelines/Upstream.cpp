// The order of the passes that take upstream's dialects to the LLVM dialect.

#include "conversions/upstream/Passes.h"
#include "passes/contracts/Passes.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Passes.h"
#include "passes/pipelines/Target.h"
#include "passes/prepare/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToAMDGPU/ArithToAMDGPU.h"
#include "mlir/Conversion/ArmNeon2dToIntr/ArmNeon2dToIntr.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/AMDGPU/Transforms/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

namespace lathe {
#define GEN_PASS_DEF_LOWERUPSTREAMPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;

static void addCanonicalizer(OpPassManager &manager) {
  manager.addPass(createCanonicalizerPass(upstream::getSafeConfig()));
}

/// Upstream calls shuffles and matrix instructions pure, and would merge them across branches. So
/// CSE waits for the LLVM dialect, and hoisting for machine code.
static void addLowering(OpPassManager &manager, mach::TargetAttr target, bool isGpu, bool optimizes,
                        bool barePointers) {
  manager.addPass(mach::createMarkContracts());
  manager.addPass(prepare::createEmbedMachineOps());
  manager.addPass(createLowerAffinePass());
  manager.addPass(createConvertArmNeon2dToIntrPass());
  manager.addPass(upstream::createExpandOps());
  manager.addPass(upstream::createExpandVectors());
  if (isGpu) {
    std::string chip = target.getCpu().str();
    manager.addPass(createArithToAMDGPUConversionPass({chip}));
    manager.addPass(amdgpu::createAmdgpuEmulateAtomicsPass({chip}));
  }
  manager.addPass(memref::createExpandOpsPass());
  manager.addPass(memref::createExpandReallocPass());
  manager.addPass(memref::createFoldMemRefAliasOpsPass());
  manager.addPass(memref::createExpandStridedMetadataPass());
  if (isGpu)
    manager.addPass(amdgpu::createAmdgpuResolveStridedMetadataPass());
  manager.addPass(createLowerAffinePass());
  addCanonicalizer(manager);
  if (optimizes) {
    manager.addPass(upstream::createUnrollLoops());
    addCanonicalizer(manager);
    if (isGpu)
      manager.addPass(upstream::createNarrowIndices());
    manager.addPass(upstream::createRotateLoops());
  }
  manager.addPass(createSCFToControlFlowPass());
  addCanonicalizer(manager);
  // Again, for what the passes since have made.
  manager.addPass(upstream::createExpandVectors());
  manager.addPass(upstream::createUpstreamToLlvm({barePointers}));
  manager.addPass(createReconcileUnrealizedCastsPass());
  manager.addPass(createSetTargetPass());
  if (optimizes)
    manager.addPass(prepare::createInlineCalls());
  addCanonicalizer(manager);
  if (optimizes)
    manager.addPass(createCSEPass());
}

/// Upstream converts for a GPU only inside a gpu.module.
static void wrapInGpuModule(ModuleOp module) {
  OpBuilder builder(module.getContext());
  auto device = gpu::GPUModuleOp::create(builder, module.getLoc(), "device");
  device.getBody()->getOperations().splice(device.getBody()->begin(),
                                           module.getBody()->getOperations());
  module.push_back(device);
}

/// The time of upstream's passes grows with the cube of the depth.
static LogicalResult checkNesting(Operation *op, unsigned depth) {
  constexpr unsigned kMaxDepth = 512;
  if (depth > kMaxDepth)
    return emitError(op->getLoc()) << "regions nest more than " << kMaxDepth << " deep";
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      if (failed(checkNesting(&nested, depth + 1)))
        return failure();
  return success();
}

namespace {

struct LowerUpstreamPass
    : upstream::UpstreamPass<lathe::impl::LowerUpstreamPassBase<LowerUpstreamPass>> {
  using UpstreamPass::UpstreamPass;

  void runOnOperation() final {
    ModuleOp module = getOperation();
    if (!findUpstreamOp(module))
      return;
    if (failed(checkNesting(module, 0)) || failed(setTarget(module, {})))
      return signalPassFailure();
    auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
    bool isGpu = llvm::Triple(target.getTriple()).isAMDGCN();
    auto devices = module.getOps<gpu::GPUModuleOp>();
    if (!isGpu && !devices.empty()) {
      emitError((*devices.begin()).getLoc(), "cannot compile a gpu.module for ")
          << target.getTriple();
      return signalPassFailure();
    }
    if (isGpu && devices.empty())
      wrapInGpuModule(module);

    OpPassManager manager(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    addLowering(manager, target, isGpu, optLevel > 0, barePointers);
    if (failed(runPipeline(manager, module)))
      return signalPassFailure();
    if (Operation *op = findUpstreamOp(module)) {
      emitError(op->getLoc(), "cannot compile '")
          << op->getName() << "': upstream has no lowering of it to the LLVM dialect";
      signalPassFailure();
    }
  }
};

} // namespace
