// The order of every target's passes. It is written nowhere else.

#include "passes/pipelines/BackEnds.h"
#include "conversions/emit/ArmPrinter.h"
#include "conversions/emit/GcnPrinter.h"
#include "conversions/llvm_to_arm/Passes.h"
#include "conversions/llvm_to_gcn/Passes.h"
#include "conversions/report/Report.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/gcn/Gcn.h"
#include "dialects/neon/Neon.h"
#include "dialects/simt/Simt.h"
#include "passes/arm/Passes.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/check/Passes.h"
#include "passes/contracts/Passes.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/mach/Passes.h"
#include "passes/pipelines/Passes.h"
#include "passes/pipelines/Pipeline.h"
#include "passes/prepare/Passes.h"
#include "passes/regalloc/Passes.h"
#include "passes/schedule/Passes.h"
#include "passes/spill/Passes.h"

#include "mlir/Dialect/DLTI/DLTI.h"

using namespace mlir;
using namespace lathe;
using mach::Stage;

/// Ends stage `virtual` and begins stage `allocated`.
static void addAllocation(Pipeline &pipeline) {
  bool check = pipeline.getOptions().checkAllocation;
  report::Recorder *recorder = pipeline.getOptions().recorder;
  pipeline.addOptimization(mach::createRepeatConstants());
  pipeline.add(mach::createSpreadPins({/*search=*/false}));
  pipeline.add(mach::createLegalizeFlags());
  pipeline.addOptimization(mach::createSchedule());
  if (recorder)
    pipeline.add(recorder->createDemandProbe());
  pipeline.add(mach::createSpill({check}));
  pipeline.add(mach::createAssignRegisters({check}));

  pipeline.beginStage(Stage::Allocated);
  pipeline.add(mach::createCheckContracts({/*search=*/!pipeline.getOptions().isImported}));
  if (recorder)
    pipeline.add(recorder->createAllocationProbe());
  pipeline.add(mach::createLowerCopies());
  if (check)
    pipeline.add(mach::createCheckAllocation());
}

static void addEmbedding(Pipeline &pipeline) {
  if (!pipeline.getOptions().isImported)
    pipeline.add(prepare::createEmbedMachineOps());
}

static void addFirstPasses(Pipeline &pipeline) {
  if (!pipeline.getOptions().isImported)
    pipeline.add(mach::createMarkContracts());
  addEmbedding(pipeline);
}

static void addGcnPasses(Pipeline &pipeline) {
  // On the LLVM dialect.
  addFirstPasses(pipeline);
  pipeline.add(gcn::createNormalizeRocdl());
  pipeline.add(gcn::createGcnAddLoaderKernels());
  pipeline.add(prepare::createNormalizeIntrinsics());
  pipeline.add(prepare::createNumberLabels());
  // clang gives each OpenCL kernel a twin, for other kernels to call.
  pipeline.add(prepare::createInlineCalls({/*discardablePrefix=*/"__clang_ocl_kern_imp_"}));
  pipeline.add(gcn::createGcnResolveAddressSpaces());
  pipeline.add(prepare::createPromoteAllocas());
  pipeline.add(prepare::createExpandMemoryIntrinsics());
  // Again, for the pointers that were in variables and the accesses that are new.
  pipeline.add(gcn::createGcnResolveAddressSpaces());
  pipeline.add(gcn::createGcnExpandAtomics());
  pipeline.add(gcn::createGcnLowerBuffers());
  pipeline.add(gcn::createGcnLowerCalls());
  // Again, for the copies of arguments.
  pipeline.add(prepare::createExpandMemoryIntrinsics());
  pipeline.add(gcn::createGcnExpandIntrinsics());
  pipeline.add(prepare::createLowerSwitches());
  pipeline.add(prepare::createExpandLongDivision());
  pipeline.addOptimization(prepare::createConvertBranches({/*maxCost=*/6, /*wordBits=*/32}));
  pipeline.add(gcn::createGcnLegalizeTypes());
  pipeline.addOptimization(gcn::createGcnReduceStrength());
  // Again, for the blocks that have been split.
  addEmbedding(pipeline);
  pipeline.add(gcn::createGcnStructurize());
  pipeline.add(gcn::createGcnFormWaterfalls());

  pipeline.add(gcn::createLlvmToGcn());

  pipeline.beginStage(Stage::Virtual);
  pipeline.add(mach::createGatherContracts({/*search=*/!pipeline.getOptions().isImported}));
  pipeline.add(mach::createCleanup());
  pipeline.addOptimization(gcn::createGcnPairLdsAccesses());
  pipeline.addOptimization(gcn::createGcnMergeAccesses());
  pipeline.addOptimization(gcn::createGcnFoldParts());
  pipeline.add(gcn::createGcnLegalizeOperands());
  pipeline.addOptimization(mach::createHoist());
  pipeline.addOptimization(mach::createCleanup());
  pipeline.addOptimization(gcn::createGcnFuseInstructions());
  pipeline.addOptimization(gcn::createGcnFoldDpp());
  pipeline.add(gcn::createGcnPlaceAccumulators());
  pipeline.add(gcn::createGcnSaveMasks());
  addAllocation(pipeline);
  pipeline.add(mach::createLinearize());

  pipeline.beginStage(Stage::Linear);
  pipeline.add(gcn::createGcnWidenCopies());
  pipeline.addOptimization(mach::createHoistCommonCode());
  pipeline.add(gcn::createGcnLowerFrame());
  pipeline.add(gcn::createGcnLowerRegions());
  pipeline.add(mach::createLayoutBlocks());
  pipeline.addOptimization(gcn::createGcnShrinkInstructions());
  pipeline.add(gcn::createGcnMoveShiftAmounts());
  pipeline.add(gcn::createGcnApplyMemoryModel());
  pipeline.addOptimization(gcn::createGcnFillHazards());
  pipeline.add(createGcnRaiseInlineAsmPass());
  pipeline.add(
      gcn::createGcnInsertWaits({/*always=*/false, /*share=*/pipeline.getOptions().optLevel > 0}));
  pipeline.add(gcn::createGcnPadHazards());
  pipeline.add(createMeasureAssemblyPass());
  pipeline.add(gcn::createGcnRelaxBranches());

  pipeline.beginStage(Stage::Final);
}

static void addArmPasses(Pipeline &pipeline, bool isA64) {
  // On the LLVM dialect.
  addFirstPasses(pipeline);
  pipeline.add(arm::createNormalizeNeon());
  if (!isA64)
    pipeline.add(arm::createUpgradeIntrinsics());
  pipeline.add(prepare::createNormalizeIntrinsics({/*keepPrefetches=*/true}));
  pipeline.add(prepare::createNumberLabels());
  pipeline.add(pipeline.getOptions().optLevel > 0 ? prepare::createPromoteAllocas()
                                                  : mach::createPromoteForContracts());
  pipeline.add(arm::createArmLowerCalls({/*siblingCalls=*/pipeline.getOptions().optLevel > 0}));
  pipeline.add(arm::createProtectStacks());
  pipeline.add(prepare::createExpandMemoryIntrinsics({/*libraryCalls=*/true}));
  pipeline.add(arm::createArmExpandAtomics());
  pipeline.add(prepare::createLowerSwitches({/*minTableRanges=*/isA64 ? 7U : 4U}));
  pipeline.add(
      prepare::createExpandLongDivision({/*maxBits=*/isA64 ? 128U : 64U, /*floats=*/false}));
  if (isA64)
    pipeline.addOptimization(prepare::createConvertBranches());
  pipeline.addOptimization(arm::createFormStructureAccesses());
  pipeline.add(arm::createArmLegalizeTypes());
  pipeline.add(arm::createSplitUnalignedAccesses());
  pipeline.addOptimization(arm::createArmReduceStrength());

  pipeline.add(isA64 ? arm::createLlvmToA64() : arm::createLlvmToA32());

  pipeline.beginStage(Stage::Virtual);
  pipeline.add(mach::createGatherContracts({/*search=*/!pipeline.getOptions().isImported}));
  pipeline.add(mach::createCleanup());
  pipeline.addOptimization(mach::createHoist());
  pipeline.addOptimization(mach::createCleanup());
  pipeline.addOptimization(arm::createSinkAddresses());
  if (isA64)
    pipeline.addOptimization(arm::createPairAccesses());
  pipeline.addOptimization(arm::createFormPostIncrements());
  addAllocation(pipeline);
  pipeline.add(mach::createLinearize());

  pipeline.beginStage(Stage::Linear);
  pipeline.addOptimization(mach::createHoistCommonCode());
  pipeline.add(mach::createLayoutBlocks());
  if (!isA64)
    pipeline.addOptimization(arm::createPredicate());
  pipeline.add(arm::createLowerFrame({/*shrink=*/pipeline.getOptions().optLevel > 0}));
  pipeline.add(createMeasureAssemblyPass());
  pipeline.add(arm::createFinalize());

  pipeline.beginStage(Stage::Final);
}

static bool isGcn(const llvm::Triple &triple) {
  return triple.isAMDGCN() &&
         (triple.getOS() == llvm::Triple::AMDHSA || triple.getOS() == llvm::Triple::UnknownOS);
}

static bool isA32(const llvm::Triple &triple) {
  return (triple.isARM() || triple.isThumb()) && triple.isLittleEndian() &&
         triple.isOSBinFormatELF();
}

static bool isA64(const llvm::Triple &triple) {
  return triple.getArch() == llvm::Triple::aarch64 && triple.isOSBinFormatELF() &&
         triple.getEnvironment() != llvm::Triple::GNUILP32;
}

/// The chip decides which instructions there are; only the modes are a function's to choose.
static bool isGcnMode(StringRef feature) {
  return llvm::is_contained({"xnack", "sramecc", "tgsplit", "wavefrontsize32"}, feature);
}

static bool isAnyFeature(StringRef) { return true; }

constexpr BackEnd backEnds[] = {
    {"gcn", isGcn, isGcnMode, true, addGcnPasses, gcn::selectModule, createGcnPrinter},
    {"a32", isA32, isAnyFeature, false, [](Pipeline &p) { addArmPasses(p, false); },
     arm::selectModule, createArmPrinter},
    {"a64", isA64, isAnyFeature, false, [](Pipeline &p) { addArmPasses(p, true); },
     arm::selectModule, createArmPrinter},
};

void lathe::registerMachineDialects(DialectRegistry &registry) {
  registry.insert<a32::A32Dialect, a64::A64Dialect, DLTIDialect, gcn::GcnDialect, LLVM::LLVMDialect,
                  mach::MachDialect, neon::NeonDialect, simt::SimtDialect>();
  arm::registerTiming(registry);
  gcn::registerTiming(registry);
}

Operation *lathe::findUpstreamOp(Operation *op) {
  Operation *found = nullptr;
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    if (isa<mach::FuncOp>(nested))
      return WalkResult::skip();
    if (nested == op || nested->getName().getStringRef() == "gpu.module" ||
        llvm::is_contained(
            {"llvm", "rocdl", "arm_neon", "builtin", "simt", "mach", "gcn", "neon", "a32", "a64"},
            nested->getName().getDialectNamespace()))
      return WalkResult::advance();
    found = nested;
    return WalkResult::interrupt();
  });
  return found;
}

const BackEnd *lathe::findBackEnd(const llvm::Triple &triple) {
  const BackEnd *found =
      llvm::find_if(backEnds, [&](const BackEnd &backEnd) { return backEnd.accepts(triple); });
  return found == std::end(backEnds) ? nullptr : found;
}

const BackEnd &lathe::getBackEnd(ModuleOp module) {
  auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  return *findBackEnd(llvm::Triple(target.getTriple()));
}
