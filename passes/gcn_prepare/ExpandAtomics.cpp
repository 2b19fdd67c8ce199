// Leaves only the atomic updates that are one instruction, and for which that instruction is right.
//
// Leaves: no atomic update that may reach private memory.
//
// Only exchanges and integer additions are sure to work across PCIe, so the others depend on what
// is known of the memory ("User Guide for AMDGPU Backend", LLVM IR Metadata).

#include "passes/prepare/ExpandAtomics.h"

#include "dialects/gcn/Target.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn_prepare/AddressSpaces.h"
#include "passes/gcn_prepare/AtomicInstructions.h"
#include "passes/gcn_prepare/Attributes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "support/Walk.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using LLVM::AtomicBinOp;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNEXPANDATOMICS
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

class GcnAtomicRules final : public prepare::AtomicRules {
public:
  GcnAtomicRules(LLVM::LLVMFuncOp function, const Target &target, prepare::TypeLayout &layout)
      : target(target), layout(layout) {
    StringRef mode =
        function.getDenormalFpMathF32().value_or(function.getDenormalFpMath().value_or(""));
    flushesF32 = llvm::parseDenormalFPAttribute(mode) == llvm::DenormalMode::getPreserveSign();
    trustsFloats = findAttribute(function, "amdgpu-unsafe-fp-atomics") == "true";
  }

  unsigned getLeastExchangeBits() const override { return 32; }

  bool isUnshared(LLVM::LLVMPointerType pointer) const override {
    return pointer.getAddressSpace() == Space::PRIVATE_ADDRESS;
  }

  bool isNative(LLVM::AtomicRMWOp op) const override {
    return isNative(op, getAddressSpace(op.getPtr()));
  }

  bool isNative(LLVM::AtomicRMWOp op, unsigned space) const {
    AtomicBinOp operation = op.getBinOp();
    std::optional<Opcode> opcode =
        findAtomicUpdate(operation, op.getType(), layout.getSizeInBits(op.getType()), space);
    if (!opcode ||
        !target.findForm(op->use_empty() ? *opcode : mach::FormRef(*opcode, Variant::rtn)))
      return false;
    if (space == Space::LOCAL_ADDRESS || operation == AtomicBinOp::xchg ||
        operation == AtomicBinOp::add)
      return true;

    bool isFloat = isa<FloatType>(getElementTypeOrSelf(op.getType()));
    if (isFloat && trustsFloats)
      return true;
    if (operation == AtomicBinOp::fadd && op.getType().isF32() && !flushesF32 &&
        !target.has(Feature::atomic_fadd_denormals) && !op->hasAttr("rocdl.ignore_denormal_mode"))
      return false;
    if (op->hasAttr("rocdl.no_fine_grained_memory"))
      return true;
    bool isLocal = op->hasAttr("rocdl.no_remote_memory");
    if (!target.has(Feature::fine_grained_atomics))
      return isLocal && !isFloat;
    StringRef scope = op.getSyncscope().value_or("");
    return isLocal || !(scope.empty() || scope == "one-as");
  }

private:
  const Target &target;
  prepare::TypeLayout &layout;
  bool flushesF32 = false;
  /// The function's attribute stands for all three kinds of metadata.
  bool trustsFloats = false;
};

/// Whether a flat pointer can point to private memory anywhere in the function.
bool mayExposePrivateMemory(LLVM::LLVMFuncOp function) {
  if (!isKernel(function))
    return true;
  bool hasVariable = false, hasCall = false;
  for (Operation &op : getOps(function.getBody())) {
    hasVariable |= isa<LLVM::AllocaOp>(op);
    hasCall |= isa<LLVM::CallOp>(op);
    if (auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(op)) {
      auto from = llvm::cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(cast.getArg()));
      if (from.getAddressSpace() == Space::PRIVATE_ADDRESS)
        return true;
    }
  }
  return hasVariable && hasCall;
}

/// Reads `!noalias.addrspace`, which lists half-open ranges.
bool excludes(Operation *op, int32_t space) {
  auto bounds = op->getAttrOfType<DenseI32ArrayAttr>("lathe.noalias_addrspace");
  for (int64_t index = 0; bounds && index + 1 < bounds.size(); index += 2)
    if (bounds[index] <= space && space < bounds[index + 1])
      return true;
  return false;
}

void castPointer(Operation *op, unsigned space) {
  OpBuilder builder(op);
  op->setOperand(0, createNonNullCast(builder, op->getLoc(), op->getOperand(0), space));
}

/// Leaves `op` to the lanes whose flat pointer lies outside a segment, and returns the copy that
/// serves the others.
Operation *branchOnSegment(Operation *op, unsigned space) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  llvm::Intrinsic::ID test = space == Space::LOCAL_ADDRESS ? llvm::Intrinsic::amdgcn_is_shared
                                                           : llvm::Intrinsic::amdgcn_is_private;
  Value isInside =
      prepare::createIntrinsic(builder, op->getLoc(), test, builder.getI1Type(), op->getOperand(0))
          ->getResult(0);
  Block *before = op->getBlock();
  Block *outside = before->splitBlock(op);
  Block *after = outside->splitBlock(op->getNextNode());
  Block *inside = builder.createBlock(outside);
  Operation *copy = builder.clone(*op);
  castPointer(copy, space);

  bool isUsed = !op->use_empty();
  if (Value result = op->getResult(0); isUsed)
    result.replaceAllUsesWith(after->addArgument(result.getType(), op->getLoc()));
  for (Operation *version : {copy, op}) {
    builder.setInsertionPointAfter(version);
    LLVM::BrOp::create(builder, version->getResults().take_front(isUsed ? 1 : 0), after);
  }
  builder.setInsertionPointToEnd(before);
  LLVM::CondBrOp::create(builder, isInside, inside, outside);
  return copy;
}

void addNegation(LLVM::AtomicRMWOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value zero = LLVM::ZeroOp::create(builder, op.getType());
  op.getValMutable().assign(LLVM::SubOp::create(builder, zero, op.getVal()));
  op.setBinOp(AtomicBinOp::add);
}

/// No other lane can see a private load or store.
template <typename Op>
void dropOrdering(Op op) {
  if (op && op.getOrdering() != LLVM::AtomicOrdering::not_atomic &&
      getAddressSpace(op.getAddr()) == Space::PRIVATE_ADDRESS) {
    op.setOrdering(LLVM::AtomicOrdering::not_atomic);
    op.setSyncscopeAttr({});
  }
}

class ExpandAtomicsPass : public impl::GcnExpandAtomicsBase<ExpandAtomicsPass> {
  void runOnOperation() override {
    const Target *target = Target::require(getOperation());
    if (!target || failed(prepare::TypeLayout::verify(getOperation())))
      return signalPassFailure();
    prepare::TypeLayout layout(getOperation());
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      SmallVector<Operation *> atomics;
      for (Operation &op : getOps(function.getBody())) {
        if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op))
          atomics.push_back(&op);
        dropOrdering(dyn_cast<LLVM::LoadOp>(op));
        dropOrdering(dyn_cast<LLVM::StoreOp>(op));
      }
      if (atomics.empty())
        continue;
      GcnAtomicRules rules(function, *target, layout);
      bool mayBePrivate = mayExposePrivateMemory(function);
      // Taking the last op first keeps the part of a block that is split off short.
      for (Operation *op : llvm::reverse(atomics))
        expand(op, rules, mayBePrivate, layout);
    }
  }

  static void expand(Operation *op, const GcnAtomicRules &rules, bool mayBePrivate,
                     prepare::TypeLayout &layout) {
    auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
    if (update && update.getBinOp() == AtomicBinOp::sub && !rules.isNative(update))
      addNegation(update);
    if (getAddressSpace(op->getOperand(0)) == Space::FLAT_ADDRESS) {
      if (mayBePrivate && !excludes(op, Space::PRIVATE_ADDRESS))
        prepare::expandAtomic(branchOnSegment(op, Space::PRIVATE_ADDRESS), rules, layout);
      // Some additions have a global instruction and no flat one.
      if (update && !rules.isNative(update) && rules.isNative(update, Space::GLOBAL_ADDRESS)) {
        if (!excludes(op, Space::LOCAL_ADDRESS))
          prepare::expandAtomic(branchOnSegment(op, Space::LOCAL_ADDRESS), rules, layout);
        castPointer(op, Space::GLOBAL_ADDRESS);
      }
    }
    prepare::expandAtomic(op, rules, layout);
  }
};

} // namespace
} // namespace lathe::gcn
