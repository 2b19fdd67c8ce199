#include "passes/gcn/Divergence.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;

// Prefixes of the names of `llvm.amdgcn` intrinsics. Any other is divergent, which is always safe.
static constexpr StringLiteral alwaysUniform[] = {"ballot",        "fcmp",     "icmp",
                                                  "readfirstlane", "readlane", "s.getpc",
                                                  "s.getreg",      "s.mem",    "wave.reduce."};
static constexpr StringLiteral sameInEachLane[] = {"alignbyte",
                                                   "class",
                                                   "cos",
                                                   "cube",
                                                   "cvt.",
                                                   "dispatch.",
                                                   "div.",
                                                   "exp2",
                                                   "fdiv.fast",
                                                   "fdot2",
                                                   "fma.legacy",
                                                   "fmad.ftz",
                                                   "fmed3",
                                                   "fmul.legacy",
                                                   "fract",
                                                   "frexp.",
                                                   "groupstaticsize",
                                                   "implicitarg.ptr",
                                                   "is.private",
                                                   "is.shared",
                                                   "kernarg.segment.ptr",
                                                   "lerp",
                                                   "log",
                                                   "make.buffer.rsrc",
                                                   "msad.",
                                                   "mul.",
                                                   "mulhi.",
                                                   "queue.ptr",
                                                   "rcp",
                                                   "rsq",
                                                   "s.buffer.load",
                                                   "sad.",
                                                   "sbfe",
                                                   "sdot",
                                                   "sffbh",
                                                   "sin",
                                                   "sqrt",
                                                   "trig.preop",
                                                   "ubfe",
                                                   "udot",
                                                   "wavefrontsize",
                                                   "workgroup.id."};

static bool startsWithAny(StringRef name, ArrayRef<StringLiteral> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

static Divergence classifyIntrinsic(StringRef name) {
  if (!name.consume_front("llvm.amdgcn.")) {
    bool mayReadPrivateMemory = name.starts_with("llvm.masked.") || name.starts_with("llvm.vp.");
    return mayReadPrivateMemory ? Divergence::Always : Divergence::FromOperands;
  }
  if (startsWithAny(name, alwaysUniform))
    return Divergence::Never;
  return startsWithAny(name, sameInEachLane) ? Divergence::FromOperands : Divergence::Always;
}

static Divergence classifyResults(Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op)) {
    // Each lane has its own private memory at the same address.
    unsigned space = cast<LLVM::LLVMPointerType>(load.getAddr().getType()).getAddressSpace();
    bool mayBePrivate =
        space == llvm::AMDGPUAS::PRIVATE_ADDRESS || space == llvm::AMDGPUAS::FLAT_ADDRESS;
    return mayBePrivate ? Divergence::Always : Divergence::FromOperands;
  }
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return classifyIntrinsic(call.getIntrin());
  if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp, LLVM::CallOp, LLVM::InlineAsmOp, LLVM::VaArgOp>(
          op))
    return Divergence::Always;
  bool isKnown =
      isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect()) || isa<UnrealizedConversionCastOp>(op);
  return isKnown ? Divergence::FromOperands : Divergence::Always;
}

static bool isDivergentArgument(BlockArgument argument) {
  auto function = cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
  return function.getCConv() != LLVM::CConv::AMDGPU_KERNEL &&
         !function.getArgAttr(argument.getArgNumber(), LLVM::LLVMDialect::getInRegAttrName());
}

DivergenceSources gcn::getDivergenceSources() { return {classifyResults, isDivergentArgument}; }
