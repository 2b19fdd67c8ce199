#include "passes/arm/ShrinkWrap.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace lathe;

using Blocks = llvm::SetVector<Block *>;

constexpr unsigned kMaxTries = 4, kMaxCopiedOps = 4;

static Blocks findReachable(Block *start) {
  Blocks reached;
  reached.insert(start);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(reached[next]->getSuccessors());
  return reached;
}

/// The exits that paths with and without the frame share. Empty if they share anything else.
static std::optional<SmallVector<Block *>>
findSharedExits(const Blocks &framed, function_ref<bool(Operation &)> needsFrame) {
  auto isFramed = [&](Block *block) { return framed.contains(block); };
  // Unwind tables describe the frame where it is built, so that must come first.
  Block *start = framed.front();
  if (&*llvm::find_if(*start->getParent(), [&](Block &b) { return isFramed(&b); }) != start ||
      llvm::any_of(start->getPredecessors(), isFramed))
    return std::nullopt;
  SmallVector<Block *> shared;
  for (Block *block : llvm::drop_begin(framed)) {
    if (llvm::all_of(block->getPredecessors(), isFramed))
      continue;
    if (block->getNumSuccessors() != 0 || !llvm::hasNItemsOrLess(*block, kMaxCopiedOps) ||
        llvm::any_of(*block, needsFrame))
      return std::nullopt;
    shared.push_back(block);
  }
  return shared;
}

static void copyExit(Block *exit, const Blocks &framed) {
  Region &body = *exit->getParent();
  OpBuilder builder(body.getContext());
  // It goes where it saves a jump and adds none.
  Region::iterator place = body.end();
  for (Block *from : exit->getPredecessors())
    if (Block *next = from->getNextNode(); !framed.contains(from) &&
                                           from->getSuccessors().back() == exit &&
                                           (next == exit || place == body.end()))
      place = std::next(from->getIterator());
  Block *copy = builder.createBlock(&body, place);
  IRMapping values;
  for (Operation &op : *exit)
    builder.clone(op, values);
  for (BlockOperand &edge : llvm::make_early_inc_range(exit->getUses()))
    if (!framed.contains(edge.getOwner()->getBlock()))
      edge.set(copy);
}

Blocks arm::shrinkWrap(mach::FuncOp func, function_ref<bool(Operation &)> needsFrame) {
  Block *entry = &func.front();
  auto isNeedy = [&](Block &block) { return llvm::any_of(block, needsFrame); };
  if (!func.getBody().hasOneBlock() && !isNeedy(*entry)) {
    DominanceInfo dominance;
    auto &tree = dominance.getDomTree(&func.getBody());
    Block *start = nullptr;
    for (Block &block : func.getBody())
      if (tree.isReachableFromEntry(&block) && isNeedy(block))
        start = start ? tree.findNearestCommonDominator(start, &block) : &block;
    for (unsigned tries = 0; start && start != entry && tries < kMaxTries; ++tries) {
      Blocks framed = findReachable(start);
      if (std::optional<SmallVector<Block *>> shared = findSharedExits(framed, needsFrame)) {
        for (Block *exit : *shared)
          copyExit(exit, framed);
        return framed;
      }
      start = tree.getNode(start)->getIDom()->getBlock();
    }
  }
  return {llvm::from_range, llvm::make_pointer_range(func.getBody())};
}
