#include "conversions/upstream/Dialects.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ArmNeon/ArmNeonDialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/InlinerInterfaceImpl.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace {

template <typename... Dialects>
struct DialectList {
  static void insert(DialectRegistry &registry) { registry.insert<Dialects...>(); }
  static void load(MLIRContext &context) { context.loadDialect<Dialects...>(); }
};

using Inputs =
    DialectList<affine::AffineDialect, amdgpu::AMDGPUDialect, arith::ArithDialect,
                arm_neon::ArmNeonDialect, cf::ControlFlowDialect, DLTIDialect, func::FuncDialect,
                gpu::GPUDialect, index::IndexDialect, LLVM::LLVMDialect, math::MathDialect,
                memref::MemRefDialect, ROCDL::ROCDLDialect, scf::SCFDialect, ub::UBDialect,
                vector::VectorDialect>;

} // namespace

void lathe::loadUpstreamDialects(MLIRContext &context) { Inputs::load(context); }

void lathe::registerUpstreamDialects(DialectRegistry &registry) {
  Inputs::insert(registry);

  // convert-to-llvm and convert-gpu-to-rocdl find their patterns through these.
  arith::registerConvertArithToLLVMInterface(registry);
  cf::registerConvertControlFlowToLLVMInterface(registry);
  index::registerConvertIndexToLLVMInterface(registry);
  registerConvertFuncToLLVMInterface(registry);
  registerConvertMathToLLVMInterface(registry);
  registerConvertMemRefToLLVMInterface(registry);
  ub::registerConvertUBToLLVMInterface(registry);
  vector::registerConvertVectorToLLVMInterface(registry);
  // memref loads this dialect, and a build with assertions insists on its interface.
  registerConvertComplexToLLVMInterface(registry);

  func::registerInlinerExtension(registry);
  LLVM::registerInlinerInterface(registry);
}
