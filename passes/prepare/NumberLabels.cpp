// Computed `goto`. A label's number stands for its address, so that no edge is one that later
// passes cannot split, and a table of labels needs no relocation.
//
// Needs:  the LLVM dialect.
// Leaves: no address of a block, and an `llvm.switch` for each `llvm.indirectbr`.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/TypeLayout.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_NUMBERLABELS
#include "passes/prepare/Passes.h.inc"

namespace {

/// Zero is the null pointer.
int32_t getNumber(LLVM::BlockTagAttr tag) { return static_cast<int32_t>(tag.getId() + 1); }

LogicalResult replaceAddress(LLVM::BlockAddressOp address, TypeLayout &layout) {
  for (Operation *user : address->getUsers())
    if (isa<LLVM::InlineAsmOp>(user))
      return user->emitError("the address of a label cannot be an operand of inline assembly");
  ImplicitLocOpBuilder builder(address.getLoc(), address);
  unsigned bits = layout.getSizeInBits(address.getType());
  Value number = LLVM::ConstantOp::create(builder, builder.getIntegerType(bits),
                                          getNumber(address.getBlockAddr().getTag()));
  address->replaceAllUsesWith(LLVM::IntToPtrOp::create(builder, address.getType(), number));
  address.erase();
  return success();
}

void replaceBranch(LLVM::IndirectBrOp branch) {
  SmallVector<int32_t> numbers;
  SmallVector<Block *> blocks;
  SmallVector<ValueRange> operands;
  llvm::SmallPtrSet<Block *, 16> seen;
  for (auto [block, passed] : llvm::zip(branch.getSuccessors(), branch.getSuccOperands()))
    if (seen.insert(block).second)
      for (auto tag : block->getOps<LLVM::BlockTagOp>()) {
        numbers.push_back(getNumber(tag.getTag()));
        blocks.push_back(block);
        operands.push_back(passed);
      }

  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  Block *never = builder.createBlock(branch->getParentRegion(), branch->getParentRegion()->end());
  LLVM::UnreachableOp::create(builder);
  builder.setInsertionPoint(branch);
  Value number = LLVM::PtrToIntOp::create(builder, builder.getI32Type(), branch.getAddr());
  LLVM::SwitchOp::create(builder, number, never, ValueRange(), numbers, blocks, operands);
  branch.erase();
}

class NumberLabelsPass : public impl::NumberLabelsBase<NumberLabelsPass> {
  void runOnOperation() override {
    TypeLayout layout(getOperation());
    SmallVector<LLVM::BlockTagOp> tags;
    bool hasFailed = false;
    walkOps(getOperation().getBodyRegion(), [&](Operation *op) {
      if (auto address = dyn_cast<LLVM::BlockAddressOp>(op))
        hasFailed = hasFailed || failed(replaceAddress(address, layout));
      else if (auto branch = dyn_cast<LLVM::IndirectBrOp>(op))
        replaceBranch(branch);
      else if (auto tag = dyn_cast<LLVM::BlockTagOp>(op))
        tags.push_back(tag);
    });
    if (hasFailed)
      return signalPassFailure();
    for (LLVM::BlockTagOp tag : tags)
      tag.erase();
  }
};

} // namespace
} // namespace lathe::prepare
