// Turns stack slots into values, which matters after inlining and for unoptimised input.
//
// Needs and leaves the LLVM dialect. A function that calls `setjmp` or its like keeps its slots.
//
// A slot is cut into the pieces that are accessed, and upstream's mem2reg promotes those.
// Upstream's SROA would drop the address space of a piece that then stays in memory.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/Mem2Reg.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/TypeLayout.h"

#include <map>

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_PROMOTEALLOCAS
#include "passes/prepare/Passes.h.inc"

namespace {

struct Access {
  OpOperand *address;
  Type type;
};

/// The accesses that start at one offset of a slot.
using Piece = SmallVector<Access>;

class Splitter {
public:
  explicit Splitter(ModuleOp module) : layout(module), upstreamLayout(module) {}

  /// Adds what mem2reg can promote to `slots`: the pieces of `slot`, the slot itself or nothing.
  void split(LLVM::AllocaOp slot, SmallVectorImpl<PromotableAllocationOpInterface> &slots);

  const DataLayout &getUpstreamLayout() const { return upstreamLayout; }

private:
  bool findAccesses(LLVM::AllocaOp slot);
  bool canReinterpret(Type type);
  Type getType(const Piece &piece);

  TypeLayout layout;
  DataLayout upstreamLayout;
  std::map<int64_t, Piece> pieces;
  /// The slot and the addresses in it, each before its users, with their offsets.
  SmallVector<std::pair<Operation *, int64_t>> addresses;
};

/// The type that is loaded or stored at `use`, or null if it is no address of a plain access.
Type getAccessedType(OpOperand &use) {
  if (auto load = dyn_cast<LLVM::LoadOp>(use.getOwner()); load && !load.getVolatile_())
    return load.getType();
  auto store = dyn_cast<LLVM::StoreOp>(use.getOwner());
  return store && !store.getVolatile_() && &use == &store.getAddrMutable()
             ? store.getValue().getType()
             : Type();
}

/// Fails if the slot escapes, or is indexed by a variable.
bool Splitter::findAccesses(LLVM::AllocaOp slot) {
  pieces.clear();
  addresses.assign({{slot, 0}});
  for (size_t index = 0; index < addresses.size(); ++index) {
    auto [address, offset] = addresses[index];
    for (OpOperand &use : address->getUses()) {
      Operation *user = use.getOwner();
      if (Type type = getAccessedType(use)) {
        pieces[offset].push_back({&use, type});
      } else if (auto step = dyn_cast<LLVM::GEPOp>(user); step && !step.use_empty()) {
        Address sum = layout.decompose(step);
        if (!sum.terms.empty() || !llvm::isInt<32>(sum.offset) || isa<VectorType>(step.getType()))
          return false;
        addresses.emplace_back(user, offset + sum.offset);
      } else if (isa<LLVM::GEPOp, LLVM::BitcastOp, LLVM::AddrSpaceCastOp>(user)) {
        addresses.emplace_back(user, offset);
      } else {
        return false;
      }
    }
  }
  return true;
}

/// Whether mem2reg is right about the bits of `type`, which it turns into an integer.
bool Splitter::canReinterpret(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!(vector ? vector.getElementType() : type).isIntOrFloat() &&
      !isa<LLVM::LLVMPointerType>(type))
    return false;
  uint64_t bits = layout.getSizeInBits(type);
  return bits % 8 == 0 && bits == upstreamLayout.getTypeSizeInBits(type) &&
         (bits <= 64 || !isa<LLVM::LLVMPointerType>(type));
}

/// The widest type of the piece's accesses, or null if it cannot stand for the others.
Type Splitter::getType(const Piece &piece) {
  SetVector<Type> types;
  for (const Access &access : piece)
    types.insert(access.type);
  if (types.size() == 1)
    return types.front();
  // Between two kinds of pointer, mem2reg would convert the address rather than keep its bits.
  if (llvm::count_if(types, llvm::IsaPred<LLVM::LLVMPointerType>) > 1 ||
      !llvm::all_of(types, [&](Type type) { return canReinterpret(type); }))
    return {};
  return *llvm::max_element(
      types, [&](Type a, Type b) { return layout.getSizeInBits(a) < layout.getSizeInBits(b); });
}

void Splitter::split(LLVM::AllocaOp slot, SmallVectorImpl<PromotableAllocationOpInterface> &slots) {
  auto isWhole = [&](OpOperand &use) { return getAccessedType(use) == slot.getElemType(); };
  if (llvm::all_of(slot->getUses(), isWhole))
    return slots.push_back(slot);
  if (!findAccesses(slot))
    return;
  SmallVector<Type> types;
  int64_t end = 0;
  for (auto &[offset, piece] : pieces) {
    Type type = types.emplace_back(getType(piece));
    if (!type || offset < end)
      return;
    end = offset + llvm::divideCeil(layout.getSizeInBits(type), 8);
  }

  OpBuilder builder(slot);
  for (auto [piece, type] : llvm::zip(llvm::make_second_range(pieces), types)) {
    auto own = LLVM::AllocaOp::create(builder, slot.getLoc(), slot.getType(), type,
                                      slot.getArraySize(), slot.getAlignment().value_or(0));
    for (const Access &access : piece) {
      access.address->set(own);
      // A narrow store keeps the other bits, but mem2reg brings a value into a block only for a
      // load.
      if (Operation *user = access.address->getOwner();
          access.type != type && isa<LLVM::StoreOp>(user)) {
        OpBuilder before(user);
        LLVM::LoadOp::create(before, user->getLoc(), type, own);
      }
    }
    slots.push_back(own);
  }
  for (Operation *address : llvm::reverse(llvm::make_first_range(addresses)))
    address->erase();
}

class PromoteAllocasPass : public impl::PromoteAllocasBase<PromoteAllocasPass> {
  void runOnOperation() override {
    // After `longjmp` a variable in memory has its last value, which unoptimised C counts on.
    llvm::DenseSet<StringAttr> returningTwice;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (findAttribute(function, "returns_twice"))
        returningTwice.insert(function.getSymNameAttr());
    auto returnsTwice = [&](LLVM::CallOp call) {
      return returningTwice.contains(findCalleeName(call));
    };

    std::optional<Splitter> splitter;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      Region &body = function.getBody();
      if (body.empty() || body.front().getOps<LLVM::AllocaOp>().empty())
        continue;
      if (!returningTwice.empty() && llvm::any_of(body.getOps<LLVM::CallOp>(), returnsTwice))
        continue;
      if (!splitter)
        splitter.emplace(getOperation());
      IRRewriter rewriter(&getContext());
      (void)eraseUnreachableBlocks(rewriter, body);

      DominanceInfo dominance(function);
      // Promoting a pointer may end the escape of the slot that it points to.
      SmallVector<PromotableAllocationOpInterface> slots;
      do {
        slots.clear();
        for (LLVM::AllocaOp slot : llvm::to_vector(body.front().getOps<LLVM::AllocaOp>()))
          splitter->split(slot, slots);
        rewriter.setInsertionPointToStart(&body.front());
      } while (succeeded(
          tryToPromoteMemorySlots(slots, rewriter, splitter->getUpstreamLayout(), dominance)));
    }
  }
};

} // namespace
} // namespace lathe::prepare
