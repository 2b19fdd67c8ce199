#include "passes/gcn/Divergence.h"

#include "dialects/gcn/Gcn.h"
#include "dialects/gcn/Names.h"
#include "support/InlineAsmConstraints.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;

// The first words of the names of `llvm.amdgcn` intrinsics. Any other is divergent, which is always
// safe.
static constexpr StringLiteral kAlwaysUniform =
    "ballot fcmp icmp readfirstlane readlane s.bitreplicate s.getpc s.getreg s.memrealtime "
    "s.memtime s.quadmask s.wqm wave.reduce";
static constexpr StringLiteral kSameInEachLane =
    "alignbyte ashr bitop3 class cos cubeid cubema cubesc cubetc cvt dispatch div exp2 fdiv.fast "
    "fdot2 fdot2c fmad.ftz fmed3 fmul.legacy fract frexp groupstaticsize implicitarg.ptr "
    "is.private is.shared kernarg.segment.ptr lerp log make.buffer.rsrc mqsad msad mul mulhi perm "
    "prng qsad queue.ptr rcp rsq s.buffer.load sad sbfe sdot2 sdot4 sdot8 sffbh sin sqrt "
    "trig.preop ubfe udot2 udot4 udot8 wavefrontsize workgroup.id";

static Divergence classifyIntrinsic(StringRef name) {
  if (!name.consume_front("llvm.amdgcn.")) {
    bool mayReadPrivateMemory = name.starts_with("llvm.masked.") || name.starts_with("llvm.vp.");
    return mayReadPrivateMemory ? Divergence::Always : Divergence::FromOperands;
  }
  if (gcn::isInFamilies(name, kAlwaysUniform))
    return Divergence::Never;
  return gcn::isInFamilies(name, kSameInEachLane) ? Divergence::FromOperands : Divergence::Always;
}

static bool isScalarConstraint(StringRef code) {
  std::optional<gcn::NamedRegister> named = gcn::parseRegisterName(code.trim("{}").lower());
  return named ? named->bank != gcn::Bank::vgpr && named->bank != gcn::Bank::agpr
               : code == "s" || code == "r";
}

/// An output in scalar registers is uniform, unless it is a lane mask.
static Divergence classifyAsmOutput(LLVM::InlineAsmOp op, int64_t position, Type type) {
  for (StringRef text : llvm::split(op.getConstraints(), ',')) {
    if (!text.starts_with("=") || text.starts_with("=*") || position-- != 0)
      continue;
    for (const auto &constraint : parseConstraints(text))
      if (!constraint.Codes.empty() && llvm::all_of(constraint.Codes, isScalarConstraint) &&
          (!type.isInteger(1) || constraint.Codes.front() == "{scc}"))
        return Divergence::Never;
  }
  return Divergence::Always;
}

static Divergence classifyResults(Operation *op) {
  if (auto member = dyn_cast<LLVM::ExtractValueOp>(op))
    if (auto assembly = member.getContainer().getDefiningOp<LLVM::InlineAsmOp>())
      return classifyAsmOutput(assembly, member.getPosition().front(), member.getType());
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op); assembly && assembly.getRes()) {
    Type type = assembly.getRes().getType();
    return isa<LLVM::LLVMStructType>(type) ? Divergence::Always
                                           : classifyAsmOutput(assembly, 0, type);
  }
  if (auto load = dyn_cast<LLVM::LoadOp>(op)) {
    // Each lane has its own private memory at the same address.
    unsigned space = cast<LLVM::LLVMPointerType>(load.getAddr().getType()).getAddressSpace();
    bool mayBePrivate =
        space == llvm::AMDGPUAS::PRIVATE_ADDRESS || space == llvm::AMDGPUAS::FLAT_ADDRESS;
    return mayBePrivate ? Divergence::Always : Divergence::FromOperands;
  }
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return classifyIntrinsic(call.getIntrin());
  if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp, LLVM::CallOp, LLVM::VaArgOp>(op))
    return Divergence::Always;
  if (auto cast = dyn_cast<mach::FromRegOp>(op)) {
    StringRef bank = cast.getSource().getType().getBank();
    bool isMask = bank == "sgpr" && cast.getType().isInteger(1);
    return bank == "vgpr" || bank == "agpr" || isMask ? Divergence::Always : Divergence::Never;
  }
  if (isa<mach::TakenOp>(op))
    return Divergence::Never;
  bool isKnown =
      isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect()) || isa<UnrealizedConversionCastOp>(op);
  return isKnown ? Divergence::FromOperands : Divergence::Always;
}

static bool isDivergentArgument(BlockArgument argument) {
  auto function = cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
  return function.getCConv() != LLVM::CConv::AMDGPU_KERNEL &&
         !function.getArgAttr(argument.getArgNumber(), LLVM::LLVMDialect::getInRegAttrName());
}

bool gcn::isInFamilies(StringRef name, StringRef families) {
  // Only the families with the same first letter are worth cutting out.
  for (size_t at = 0; !name.empty() && (at = families.find(name.front(), at)) != StringRef::npos;
       ++at) {
    StringRef rest = name;
    if ((at == 0 || families[at - 1] == ' ') &&
        rest.consume_front(families.drop_front(at).split(' ').first) &&
        (rest.empty() || rest.front() == '.'))
      return true;
  }
  return false;
}

DivergenceSources gcn::getDivergenceSources() { return {classifyResults, isDivergentArgument}; }
