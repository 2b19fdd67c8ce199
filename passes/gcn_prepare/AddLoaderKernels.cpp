// Adds the kernels that run a code object's constructors and destructors.
//
// The runtime starts each with one work-item. It walks the whole array that the linker has built,
// so the kernels of all objects are alike, and the linker keeps one.

#include "passes/gcn_prepare/Passes.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNADDLOADERKERNELS
#include "passes/gcn_prepare/Passes.h.inc"

/// `kind` is `init` or `fini`.
static void addKernel(ModuleOp module, StringRef kind) {
  constexpr unsigned kSpace = llvm::AMDGPUAS::GLOBAL_ADDRESS;
  std::string name = ("amdgcn.device." + kind).str();
  if (module.lookupSymbol(name))
    return;
  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  Type callee = b.getType<LLVM::LLVMPointerType>();
  Type cursor = b.getType<LLVM::LLVMPointerType>(kSpace);
  auto type = LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), {});
  std::array bounds = {("__" + kind + "_array_start").str(), ("__" + kind + "_array_end").str()};
  for (const std::string &bound : bounds)
    if (!module.lookupSymbol(bound))
      LLVM::GlobalOp::create(b, LLVM::LLVMArrayType::get(callee, 0), /*isConstant=*/true,
                             LLVM::Linkage::External, bound, Attribute(), /*alignment=*/0, kSpace);
  auto kernel = LLVM::LLVMFuncOp::create(b, name, type, LLVM::Linkage::WeakODR, /*dsoLocal=*/false,
                                         LLVM::CConv::AMDGPU_KERNEL);
  kernel.setPassthroughAttr(
      b.getArrayAttr({b.getStrArrayAttr({"amdgpu-flat-work-group-size", "1,1"}),
                      b.getStringAttr("device-" + kind)}));

  Block *entry = kernel.addEntryBlock(b);
  Block *exit = b.createBlock(&kernel.getBody(), kernel.getBody().end());
  LLVM::ReturnOp::create(b, ValueRange());
  Block *test = b.createBlock(exit, cursor, b.getLoc());
  Block *body = b.createBlock(exit);

  // Destructors run in reverse.
  bool isForward = kind == "init";
  b.setInsertionPointToEnd(entry);
  Value first = LLVM::AddressOfOp::create(b, cursor, bounds[isForward ? 0 : 1]);
  Value last = LLVM::AddressOfOp::create(b, cursor, bounds[isForward ? 1 : 0]);
  LLVM::BrOp::create(b, first, test);
  b.setInsertionPointToEnd(test);
  Value at = test->getArgument(0);
  LLVM::CondBrOp::create(b, LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, at, last), exit, body);
  b.setInsertionPointToEnd(body);
  Value next = LLVM::GEPOp::create(b, cursor, callee, at, LLVM::GEPArg(isForward ? 1 : -1));
  Value function = LLVM::LoadOp::create(b, callee, isForward ? at : next, /*alignment=*/8);
  LLVM::CallOp::create(b, type, function);
  LLVM::BrOp::create(b, next, test);
}

namespace {
struct AddLoaderKernelsPass : impl::GcnAddLoaderKernelsBase<AddLoaderKernelsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto hasEntries = [](auto list) { return !list.getPriorities().empty(); };
    if (llvm::any_of(module.getOps<LLVM::GlobalCtorsOp>(), hasEntries))
      addKernel(module, "init");
    if (llvm::any_of(module.getOps<LLVM::GlobalDtorsOp>(), hasEntries))
      addKernel(module, "fini");
  }
};
} // namespace

} // namespace lathe::gcn
