// Runs upstream's conversions to the LLVM dialect with the target's types.
//
// Needs:  `llvm.data_layout`, and branches in place of structured control flow.
// Leaves: the LLVM dialect, with casts still to be reconciled.

#include "conversions/upstream/Passes.h"
#include "dialects/mach/Mach.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;

namespace lathe::upstream {

#define GEN_PASS_DEF_UPSTREAMTOLLVM
#include "conversions/upstream/Passes.h.inc"

namespace {

void setLinkage(func::FuncOp function) {
  constexpr StringLiteral kLinkage = "llvm.linkage";
  Builder builder(function);
  if (function->removeAttr(gpu::GPUDialect::getKernelFuncAttrName()))
    function->setAttr("rocdl.kernel", builder.getUnitAttr());
  if (function.isPrivate() && !function.isExternal() && !function->hasAttr(kLinkage) &&
      !function->hasAttr("rocdl.kernel") &&
      !function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName()))
    function->setAttr(kLinkage, builder.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));
}

/// Conversion leaves an `index` at a cast, with a conversion cast between it and its integer.
void retypeIndexCasts(ModuleOp module, const LLVMTypeConverter &types) {
  auto bridge = [](OpBuilder builder, Value value, Type type) {
    return UnrealizedConversionCastOp::create(builder, value.getLoc(), type, value);
  };
  module.walk([&](mach::ToRegOp cast) {
    Value source = cast.getSource();
    if (Type type = types.convertType(source.getType()); type && type != source.getType())
      cast.getSourceMutable().set(bridge(OpBuilder(cast), source, type).getResult(0));
  });
  module.walk([&](mach::FromRegOp cast) {
    Type own = cast.getType(), type = types.convertType(own);
    if (!type || type == own)
      return;
    cast.getResult().setType(type);
    auto back = bridge(OpBuilder(cast->getNextNode()), cast, own);
    cast.getResult().replaceAllUsesExcept(back.getResult(0), back);
  });
}

/// A memref that names no memory space is in the generic one, where a GPU has no stack.
void makePrivate(LLVM::AllocaOp variable) {
  LLVM::LLVMPointerType generic = variable.getType();
  if (generic.getAddressSpace() != llvm::AMDGPUAS::FLAT_ADDRESS)
    return;
  variable.getResult().setType(
      LLVM::LLVMPointerType::get(variable.getContext(), llvm::AMDGPUAS::PRIVATE_ADDRESS));
  OpBuilder builder(variable->getNextNode());
  auto cast = LLVM::AddrSpaceCastOp::create(builder, variable.getLoc(), generic, variable);
  variable.getResult().replaceAllUsesExcept(cast, cast);
}

struct UpstreamToLlvmPass : UpstreamPass<impl::UpstreamToLlvmBase<UpstreamToLlvmPass>> {
  using UpstreamPass::UpstreamPass;

  void runOnOperation() final {
    ModuleOp module = getOperation();
    auto layout = module->getAttrOfType<StringAttr>(LLVM::LLVMDialect::getDataLayoutAttrName());
    auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
    if (!layout || !target) {
      emitError(module.getLoc(), "the module has no target: run lathe-set-target first");
      return signalPassFailure();
    }
    LowerToLLVMOptions options(&getContext());
    options.dataLayout = llvm::DataLayout(layout.getValue());
    options.overrideIndexBitwidth(options.dataLayout.getIndexSizeInBits(0));
    options.useBarePtrCallConv = barePointers;
    LLVMTypeConverter types(&getContext(), options);
    module.walk(setLinkage);
    retypeIndexCasts(module, types);
    auto devices = module.getOps<gpu::GPUModuleOp>();
    if (devices.empty() ? failed(convertForCpu(types))
                        : failed(convertForGpu(*devices.begin(), target, layout)))
      signalPassFailure();
  }

  LogicalResult convertForCpu(LLVMTypeConverter &types) {
    LLVMConversionTarget target(getContext());
    RewritePatternSet patterns(&getContext());
    populateConversionTargetFromOperation(getOperation(), target, types, patterns);
    // These lower to ops of other dialects, which the input need not have.
    for (StringRef name : {"arith", "cf", "ub"})
      cast<ConvertToLLVMPatternInterface>(getContext().getLoadedDialect(name))
          ->populateConvertToLLVMConversionPatterns(target, types, patterns);
    return applyPartialConversion(getOperation(), target, std::move(patterns));
  }

  LogicalResult convertForGpu(gpu::GPUModuleOp device, mach::TargetAttr target, StringAttr layout) {
    device->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(), layout);
    ConvertGpuOpsToROCDLOpsOptions options;
    options.chipset = target.getCpu();
    options.useBarePtrCallConv = barePointers;
    options.runtime = gpu::amd::Runtime::HIP;
    OpPassManager manager(gpu::GPUModuleOp::getOperationName());
    manager.addPass(createConvertGpuOpsToROCDLOps(options));
    if (failed(runPipeline(manager, device)))
      return failure();
    device.walk(makePrivate);
    return success();
  }
};

} // namespace
} // namespace lathe::upstream
