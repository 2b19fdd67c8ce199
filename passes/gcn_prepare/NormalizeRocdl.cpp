// Rewrites MLIR's `rocdl` ops and kernel attributes as imported LLVM IR has them.
//
// Needs:  the LLVM and `rocdl` dialects.
// Leaves: no `rocdl` op. A graphics shader is an error.
//
// Ops are known by name: the dialect's header is slow to compile, and nothing else in it is needed.

#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/IntrinsicOps.h"
#include "passes/prepare/Intrinsics.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_NORMALIZEROCDL
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

/// Where an op has several immediate arguments, they are in this order.
constexpr StringRef kImmediateOrder[] = {
    "dppCtrl", "rowMask", "bankMask", "boundCtrl",    "mask",        "size",      "groupId",
    "offset",  "aux",     "fi",       "boundControl", "srcSelIndex", "dstLoHiSel"};

/// Byte offsets of the hidden kernel arguments for x, which y and z follow (code object version 5).
constexpr int32_t kBlockCountOffset = 0, kGroupSizeOffset = 12, kRemainderOffset = 18;

/// The first value given for a key stands.
void addPassthrough(LLVM::LLVMFuncOp function, StringRef key, StringRef value) {
  if (prepare::findAttribute(function, key))
    return;
  Builder builder(function);
  SmallVector<Attribute> all;
  if (ArrayAttr present = function.getPassthroughAttr())
    llvm::append_range(all, present);
  all.push_back(builder.getStrArrayAttr({key, value}));
  function.setPassthroughAttr(builder.getArrayAttr(all));
}

void rewriteAttributes(LLVM::LLVMFuncOp function) {
  auto take = [&](StringRef name) { return function->removeDiscardableAttr(name); };
  constexpr StringRef flatSize = "amdgpu-flat-work-group-size";
  constexpr StringRef isUniform = "uniform-work-group-size";
  if (auto sizes = dyn_cast_if_present<DenseI32ArrayAttr>(take("rocdl.reqd_work_group_size")))
    function.setReqdWorkGroupSizeAttr(sizes);
  if (auto range = dyn_cast_if_present<StringAttr>(take("rocdl.flat_work_group_size")))
    addPassthrough(function, flatSize, range);
  if (auto most = dyn_cast_if_present<IntegerAttr>(take("rocdl.max_flat_work_group_size")))
    addPassthrough(function, flatSize, "1," + std::to_string(most.getValue().getZExtValue()));
  if (auto waves = dyn_cast_if_present<IntegerAttr>(take("rocdl.waves_per_eu")))
    addPassthrough(function, "amdgpu-waves-per-eu",
                   std::to_string(waves.getValue().getZExtValue()));
  if (auto flag = dyn_cast_if_present<BoolAttr>(take("rocdl.uniform_work_group_size")))
    addPassthrough(function, isUniform, flag.getValue() ? "true" : "false");
  if (auto flag = dyn_cast_if_present<BoolAttr>(take("rocdl.unsafe_fp_atomics")))
    addPassthrough(function, "amdgpu-unsafe-fp-atomics", flag.getValue() ? "true" : "false");
  if (take("rocdl.kernel")) {
    // The defaults of MLIR's own translation.
    function.setCConv(LLVM::CConv::AMDGPU_KERNEL);
    addPassthrough(function, flatSize, "1,256");
    addPassthrough(function, isUniform, "true");
  }
}

/// `rocdl.workgroup.dim.*` and `rocdl.grid.dim.*`. The last workgroup of an axis may be a partial
/// one, which the hidden count leaves out.
Value readDimension(Operation *op, bool isGrid, int32_t axis) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type word = builder.getI32Type();
  auto pointer = builder.getType<LLVM::LLVMPointerType>(llvm::AMDGPUAS::CONSTANT_ADDRESS);
  Value hidden = prepare::createIntrinsic(builder, op->getLoc(),
                                          llvm::Intrinsic::amdgcn_implicitarg_ptr, pointer, {})
                     ->getResult(0);
  auto read = [&](int32_t offset, int32_t bytes) -> Value {
    Value address = LLVM::GEPOp::create(builder, pointer, builder.getI8Type(), hidden,
                                        ArrayRef<LLVM::GEPArg>(offset + axis * bytes));
    auto load = LLVM::LoadOp::create(builder, builder.getIntegerType(8 * bytes), address, bytes);
    load.setInvariant(true);
    return bytes == 4 ? load.getResult() : LLVM::ZExtOp::create(builder, word, load).getResult();
  };

  Value value = isGrid ? read(kBlockCountOffset, 4) : read(kGroupSizeOffset, 2);
  if (prepare::findAttribute(op->getParentOfType<LLVM::LLVMFuncOp>(), "uniform-work-group-size") ==
      "true")
    return value;
  Value remainder = read(kRemainderOffset, 2);
  if (isGrid) {
    Value hasPartial = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, remainder,
                                            LLVM::ZeroOp::create(builder, word));
    return LLVM::AddOp::create(builder, value, LLVM::ZExtOp::create(builder, word, hasPartial));
  }
  constexpr llvm::Intrinsic::ID ids[] = {llvm::Intrinsic::amdgcn_workgroup_id_x,
                                         llvm::Intrinsic::amdgcn_workgroup_id_y,
                                         llvm::Intrinsic::amdgcn_workgroup_id_z};
  Value id = prepare::createIntrinsic(builder, op->getLoc(), ids[axis], word, {})->getResult(0);
  Value isWhole =
      LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ult, id, read(kBlockCountOffset, 4));
  return LLVM::SelectOp::create(builder, isWhole, value, remainder);
}

LogicalResult rewriteOp(Operation *op, StringRef name) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (name == "barrier") {
    LLVM::FenceOp::create(builder, LLVM::AtomicOrdering::release, "workgroup");
    prepare::createIntrinsic(builder, op->getLoc(), llvm::Intrinsic::amdgcn_s_barrier, {}, {});
    LLVM::FenceOp::create(builder, LLVM::AtomicOrdering::acquire, "workgroup");
    op->erase();
    return success();
  }
  if (bool isGrid = name.starts_with("grid.dim."); isGrid || name.starts_with("workgroup.dim.")) {
    Type type = op->getResult(0).getType();
    if (!type.isInteger(32) && !type.isInteger(64))
      return op->emitOpError("must give an i32 or an i64");
    Value value = readDimension(op, isGrid, name.back() - 'x');
    if (type != value.getType())
      value = LLVM::ZExtOp::create(builder, type, value);
    op->getResult(0).replaceAllUsesWith(value);
    op->erase();
    return success();
  }
  if (name.contains("buffer.atomic.") && op->getNumResults() == 0) {
    // These ops leave out the old value, which the intrinsics return.
    Operation *whole = builder.insert(Operation::create(
        op->getLoc(), op->getName(), op->getOperand(0).getType(), op->getOperands(),
        op->getDiscardableAttrDictionary(), /*properties=*/nullptr));
    op->erase();
    op = whole;
  }
  // The op is the exponential, but the intrinsic of its name is an export.
  std::string intrinsic = name == "exp" ? "llvm.exp" : ("llvm.amdgcn." + name).str();
  llvm::replace(intrinsic, '_', '.');
  return prepare::replaceWithIntrinsic(op, intrinsic, kImmediateOrder);
}

bool isShader(LLVM::CConv convention) {
  return stringifyCConv(convention).starts_with("amdgpu_") &&
         convention != LLVM::CConv::AMDGPU_KERNEL;
}

class NormalizeRocdlPass : public impl::NormalizeRocdlBase<NormalizeRocdlPass> {
  void runOnOperation() override {
    bool mayHaveOps = getContext().getLoadedDialect("rocdl") != nullptr;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      if (isShader(function.getCConv())) {
        emitError(function.getLoc())
            << "'" << function.getName()
            << "' is a graphics shader, and only compute kernels are supported";
        return signalPassFailure();
      }
      rewriteAttributes(function);
      if (!mayHaveOps)
        continue;
      for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody())))
        if (StringRef name = op.getName().getStringRef();
            name.consume_front("rocdl.") && failed(rewriteOp(&op, name)))
          return signalPassFailure();
    }
  }
};

} // namespace
} // namespace lathe::gcn
