// Conversions to and from floats of 8, 6 and 4 bits, and those that round stochastically. Each
// intrinsic is named like its instruction, and ends in constants that choose parts of registers.

#include "conversions/llvm_to_gcn/Intrinsics.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;

/// An `i1` chooses a half, and an `i32` a byte.
static unsigned getSelectorBits(Value selector) { return selector.getType().isInteger(1) ? 1 : 2; }

static Selected selectWithSdwa(GcnSelector &s, Operation *op, mach::FormRef variant) {
  constexpr int64_t kFirstHalf = 4;
  unsigned bits = getSelectorBits(op->getOperand(1));
  FailureOr<int64_t> part = getImmediate(op, 1, (1U << bits) - 1);
  if (failed(part))
    return failure();
  if (*part == 0)
    return selectAs(s, op, variant, op->getOperand(0));
  return selectAs(s, op, {static_cast<Opcode>(variant.row->opcode), Variant::sdwa},
                  op->getOperand(0), {{Field::src0_sel, *part + (bits == 1 ? kFirstHalf : 0)}});
}

Selected gcn::selectNarrowFloats(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  StringRef name = Intrinsic::getBaseName(id);
  if (!name.consume_front("llvm.amdgcn.cvt.") ||
      llvm::none_of(ArrayRef<StringRef>{"fp8", "bf8", "scalef32.", "sr."},
                    [&](StringRef word) { return name.contains(word); }))
    return std::nullopt;
  mach::FormRef variant = findNamesake(id);
  if (!variant || op->getNumOperands() < variant.form->operands.size())
    return std::nullopt;
  const mach::Form &form = *variant.form;
  size_t count = form.operands.size();
  int position = form.findField(Field::op_sel);
  if (position < 0)
    return op->getNumOperands() == count ? selectAs(s, op, variant, op->getOperands())
                                         : selectWithSdwa(s, op, variant);

  // The part of the source is in the lowest bits of `op_sel`, and that of the result in the
  // highest.
  bool merges = form.results.front().tiedTo >= 0;
  int64_t selectors = 0;
  for (unsigned index = count; index < op->getNumOperands(); ++index) {
    unsigned bits = getSelectorBits(op->getOperand(index));
    FailureOr<int64_t> part = getImmediate(op, index, (1U << bits) - 1);
    if (failed(part))
      return failure();
    bool isOfResult = merges && index + 1 == op->getNumOperands();
    selectors |=
        *part << (isOfResult ? llvm::bit_width<uint32_t>(form.fields[position].max) - bits : 0);
  }
  // The instruction takes the result's old value last, as only the oldest intrinsics do.
  SmallVector<Value, 4> sources(op->getOperands().take_front(count));
  if (merges && (name.starts_with("scalef32.") || name.ends_with("f16.f32")))
    std::rotate(sources.begin(), sources.begin() + 1, sources.end());
  return selectAs(s, op, variant, sources, {{Field::op_sel, selectors}});
}
