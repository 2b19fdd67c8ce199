// Makes an access through a flat pointer an access to the memory that the pointer came from.
//
// Needs:  normalised intrinsics.
// Leaves: no `llvm.amdgcn.addrspacecast.nonnull`, and no cast of a null pointer in an initialiser.
//
// Flat instructions are the slowest, and hide from later passes which variable is accessed and
// whether lanes read the same value. A flat argument of a kernel points to global memory, as the
// host has no pointer to LDS or private memory.

#include "passes/gcn_prepare/AddressSpaces.h"
#include "passes/gcn_prepare/Attributes.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNRESOLVEADDRESSSPACES
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

bool isFlat(Value value) {
  return isa<LLVM::LLVMPointerType>(value.getType()) &&
         getAddressSpace(value) == Space::FLAT_ADDRESS;
}

class Resolver {
public:
  explicit Resolver(LLVM::LLVMFuncOp function) : function(function) {}

  void run(ArrayRef<OpOperand *> accesses) {
    findOrigins();
    SmallVector<Value> replaced;
    for (OpOperand *access : accesses) {
      Value pointer = access->get();
      unsigned space = origins.lookup(pointer);
      if (space == Space::FLAT_ADDRESS)
        continue;
      access->set(getTwin(pointer, space));
      replaced.push_back(pointer);
    }
    // A cast that remained would keep a variable from being promoted.
    DenseSet<Value> erased;
    for (Value pointer : replaced)
      while (!erased.contains(pointer) && pointer.use_empty() &&
             isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(pointer.getDefiningOp())) {
        Operation *op = pointer.getDefiningOp();
        erased.insert(pointer);
        pointer = op->getOperand(0);
        op->erase();
      }
  }

private:
  void join(Value pointer, unsigned space) {
    if (!isFlat(pointer))
      return;
    auto [entry, isNew] = origins.try_emplace(pointer, space);
    if (!isNew && (entry->second == space || entry->second == Space::FLAT_ADDRESS))
      return;
    entry->second = isNew ? space : Space::FLAT_ADDRESS;
    pending.push_back(pointer);
  }

  void findOrigins() {
    for (BlockArgument argument : function.getArguments())
      join(argument, isKernel(function) ? Space::GLOBAL_ADDRESS : Space::FLAT_ADDRESS);
    for (Operation &op : getOps(function.getBody())) {
      auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(op);
      if (cast && isFlat(cast)) {
        unsigned from = getAddressSpace(cast.getArg());
        join(cast, isSegment(from) || isGlobal(from) ? from : Space::FLAT_ADDRESS);
      } else if (!isa<LLVM::GEPOp, LLVM::SelectOp, LLVM::PoisonOp, LLVM::UndefOp>(op)) {
        for (Value result : op.getResults())
          join(result, Space::FLAT_ADDRESS);
      }
    }
    while (!pending.empty()) {
      Value pointer = pending.pop_back_val();
      unsigned space = origins.at(pointer);
      for (OpOperand &use : pointer.getUses()) {
        if (isa<LLVM::GEPOp, LLVM::SelectOp>(use.getOwner()))
          join(use.getOwner()->getResult(0), space);
        else if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
          if (auto argument = branch.getSuccessorBlockArgument(use.getOperandNumber()))
            join(*argument, space);
      }
    }
  }

  /// The same address in `space`, computed just after `pointer`.
  Value getTwin(Value pointer, unsigned space) {
    SmallVector<LLVM::GEPOp> steps;
    // Code that cannot be reached may use its own result.
    DenseSet<Value> seen;
    while (!twins.contains(pointer) && pointer.getDefiningOp<LLVM::GEPOp>() &&
           seen.insert(pointer).second) {
      steps.push_back(pointer.getDefiningOp<LLVM::GEPOp>());
      pointer = steps.back().getBase();
    }
    OpBuilder builder(function.getContext());
    Value twin = twins.lookup(pointer);
    if (auto cast = pointer.getDefiningOp<LLVM::AddrSpaceCastOp>()) {
      twin = cast.getArg();
    } else if (!twin) {
      builder.setInsertionPointAfterValue(pointer);
      twin = twins[pointer] = createNonNullCast(builder, pointer.getLoc(), pointer, space);
    }
    for (LLVM::GEPOp step : llvm::reverse(steps)) {
      builder.setInsertionPointAfter(step);
      Operation *copy = builder.clone(*step);
      copy->setOperand(0, twin);
      copy->getResult(0).setType(twin.getType());
      twin = twins[step] = copy->getResult(0);
    }
    return twin;
  }

  LLVM::LLVMFuncOp function;
  /// The flat space stands for an origin that is unknown, or not always the same.
  DenseMap<Value, unsigned> origins;
  SmallVector<Value> pending;
  DenseMap<Value, Value> twins;
};

/// Data is printed without knowledge of address spaces, which differ in their null values.
void foldNullCast(LLVM::AddrSpaceCastOp cast) {
  if (!isa<LLVM::LLVMPointerType>(cast.getType()))
    return;
  Operation *source = cast.getArg().getDefiningOp();
  std::optional<APInt> bits =
      isa<LLVM::IntToPtrOp>(source) ? prepare::matchInteger(source->getOperand(0)) : std::nullopt;
  bool isNull = isSegment(getAddressSpace(cast.getArg()))
                    ? bits && bits->zextOrTrunc(32).isAllOnes()
                    : isa<LLVM::ZeroOp>(source);
  if (!isNull)
    return;
  ImplicitLocOpBuilder builder(cast.getLoc(), cast);
  Value null;
  if (isSegment(getAddressSpace(cast)))
    null = LLVM::IntToPtrOp::create(
        builder, cast.getType(),
        LLVM::ConstantOp::create(builder, builder.getI32Type(), -1).getRes());
  else
    null = LLVM::ZeroOp::create(builder, cast.getType());
  cast.replaceAllUsesWith(null);
  cast.erase();
}

void rewriteNonNullCast(Operation *call) {
  OpBuilder builder(call);
  Value result = call->getResult(0);
  result.replaceAllUsesWith(
      createNonNullCast(builder, call->getLoc(), call->getOperand(0), getAddressSpace(result)));
  call->erase();
}

bool isVolatile(Operation *access) { return access->hasAttr("volatile_"); }

struct ResolveAddressSpacesPass : impl::GcnResolveAddressSpacesBase<ResolveAddressSpacesPass> {
  void runOnOperation() override {
    for (auto global : getOperation().getOps<LLVM::GlobalOp>())
      global.walk(foldNullCast);
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      SmallVector<OpOperand *> accesses;
      for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody()))) {
        OpOperand *pointer = getAccessedPointer(&op);
        if (pointer && isFlat(pointer->get()) && !isVolatile(&op))
          accesses.push_back(pointer);
        else if (prepare::getIntrinsicId(&op) == llvm::Intrinsic::amdgcn_addrspacecast_nonnull)
          rewriteNonNullCast(&op);
      }
      if (!accesses.empty())
        Resolver(function).run(accesses);
    }
  }
};

} // namespace
} // namespace lathe::gcn
