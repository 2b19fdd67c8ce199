#include "conversions/import/Hints.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Target/LLVMIR/LLVMImportInterface.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"

using namespace mlir;

static Attribute convertPresence(Builder &builder, const llvm::MDNode &) {
  return builder.getUnitAttr();
}

static Attribute convertAccuracy(Builder &builder, const llvm::MDNode &node) {
  const auto *ulps = llvm::mdconst::extract<llvm::ConstantFP>(node.getOperand(0));
  return builder.getF32FloatAttr(ulps->getValueAPF().convertToFloat());
}

/// A list of ranges becomes one range that covers them all.
static Attribute convertRange(Builder &builder, const llvm::MDNode &node) {
  llvm::ConstantRange range = llvm::getConstantRangeFromMetadata(node);
  if (range.isFullSet())
    return nullptr;
  return LLVM::ConstantRangeAttr::get(builder.getContext(), range.getLower(), range.getUpper());
}

/// The bounds of half-open ranges of address spaces.
static Attribute convertSpaces(Builder &builder, const llvm::MDNode &node) {
  return builder.getDenseI32ArrayAttr(
      llvm::map_to_vector(node.operands(), [](const llvm::MDOperand &bound) {
        return static_cast<int32_t>(
            llvm::mdconst::extract<llvm::ConstantInt>(bound)->getSExtValue());
      }));
}

namespace {

struct Hint {
  StringLiteral metadata;
  StringLiteral attribute;
  Attribute (*convert)(Builder &, const llvm::MDNode &);
};

// Where upstream MLIR has a name for a hint, it is used, so that MLIR input reads the same.
constexpr Hint hints[] = {
    {"fpmath", "lathe.fpmath", convertAccuracy},
    {"lathe.strict", "lathe.strict", convertPresence},
    {"range", "lathe.range", convertRange},
    {"noalias.addrspace", "lathe.noalias_addrspace", convertSpaces},
    {"amdgpu.noclobber", "lathe.noclobber", convertPresence},
    {"amdgpu.no.fine.grained.memory", "rocdl.no_fine_grained_memory", convertPresence},
    {"amdgpu.no.remote.memory", "rocdl.no_remote_memory", convertPresence},
    {"amdgpu.ignore.denormal.mode", "rocdl.ignore_denormal_mode", convertPresence},
};

struct HintImport : LLVMImportDialectInterface {
  using LLVMImportDialectInterface::LLVMImportDialectInterface;

  SmallVector<unsigned> getSupportedMetadata(llvm::LLVMContext &context) const final {
    return llvm::map_to_vector(
        hints, [&](const Hint &hint) { return context.getMDKindID(hint.metadata); });
  }

  LogicalResult setMetadataAttrs(OpBuilder &builder, unsigned kind, llvm::MDNode *node,
                                 Operation *op, LLVM::ModuleImport &) const final {
    const Hint *hint = llvm::find_if(hints, [&](const Hint &candidate) {
      return node->getContext().getMDKindID(candidate.metadata) == kind;
    });
    if (Attribute value = hint->convert(builder, *node))
      op->setDiscardableAttr(hint->attribute, value);
    return success();
  }
};

} // namespace

void lathe::registerHintImport(DialectRegistry &registry) {
  // A dialect has one such interface, and the LLVM dialect's is upstream's.
  registry.addExtension(
      +[](MLIRContext *, BuiltinDialect *dialect) { dialect->addInterfaces<HintImport>(); });
}
