// Reductions of a vector to a scalar: one instruction where AArch64 has it, and else pairwise
// steps.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
namespace I = llvm::Intrinsic;

namespace {
struct Reduction {
  I::ID generic, a64;
  /// Over all lanes; over the two lanes of a vector that has no more; over neighbouring lanes; and
  /// between two vectors.
  Opcode across, acrossTwo, pairwise, lanewise;
  bool isSigned = false;
  bool widens = false;
};
} // namespace

static constexpr Reduction kReductions[] = {
    {I::vector_reduce_add, I::aarch64_neon_uaddv, Opcode::addv, Opcode::addp_across, Opcode::addp,
     Opcode::add},
    {I::not_intrinsic, I::aarch64_neon_saddv, Opcode::addv, Opcode::addp_across, Opcode::addp,
     Opcode::add, true},
    {I::vector_reduce_umax, I::aarch64_neon_umaxv, Opcode::umaxv, Opcode::umaxv, Opcode::umaxp,
     Opcode::umax},
    {I::vector_reduce_umin, I::aarch64_neon_uminv, Opcode::uminv, Opcode::uminv, Opcode::uminp,
     Opcode::umin},
    {I::vector_reduce_smax, I::aarch64_neon_smaxv, Opcode::smaxv, Opcode::smaxv, Opcode::smaxp,
     Opcode::smax, true},
    {I::vector_reduce_smin, I::aarch64_neon_sminv, Opcode::sminv, Opcode::sminv, Opcode::sminp,
     Opcode::smin, true},
    {I::not_intrinsic, I::aarch64_neon_uaddlv, Opcode::uaddlv, Opcode::uaddlv, Opcode::uaddlp,
     Opcode::add, false, true},
    {I::not_intrinsic, I::aarch64_neon_saddlv, Opcode::saddlv, Opcode::saddlv, Opcode::saddlp,
     Opcode::add, true, true},
    {I::not_intrinsic, I::aarch64_neon_faddv, Opcode::faddp_across, Opcode::faddp_across,
     Opcode::faddp, Opcode::fadd},
    {I::vector_reduce_fmaximum, I::aarch64_neon_fmaxv, Opcode::fmaxv, Opcode::fmaxp_across,
     Opcode::fmaxp, Opcode::fmax},
    {I::vector_reduce_fminimum, I::aarch64_neon_fminv, Opcode::fminv, Opcode::fminp_across,
     Opcode::fminp, Opcode::fmin},
    {I::vector_reduce_fmax, I::aarch64_neon_fmaxnmv, Opcode::fmaxnmv, Opcode::fmaxnmp_across,
     Opcode::fmaxnmp, Opcode::fmaxnm},
    {I::vector_reduce_fmin, I::aarch64_neon_fminnmv, Opcode::fminnmv, Opcode::fminnmp_across,
     Opcode::fminnmp, Opcode::fminnm},
};

std::optional<LogicalResult> VectorSelector::selectReduction(Operation *op, unsigned id) {
  const Reduction *row = llvm::find_if(
      kReductions, [&](const Reduction &r) { return r.generic == id || (isA64 && r.a64 == id); });
  if (row == std::end(kReductions))
    return std::nullopt;
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
      !isa<VectorType>(op->getOperand(0).getType()) || !op->getResult(0).getType().isIntOrFloat())
    return failOnTypes();
  Shape shape = Shape::of(op->getOperand(0));
  unsigned bits = row->widens ? shape.bits * 2 : shape.bits;
  Type result = op->getResult(0).getType();
  if (isa<FloatType>(result) != shape.isFloat ||
      !llvm::is_contained({bits, std::max(bits, 32U)}, result.getIntOrFloatBitWidth()))
    return failOnTypes();

  Value value = get(op->getOperand(0));
  if (Opcode across = shape.lanes == 2 ? row->acrossTwo : row->across; has(across, shape)) {
    value = build(across, shape, {value});
  } else if (row->widens) {
    value = build(row->pairwise, Shape::filling(shape.size(), bits), {value});
  } else {
    unsigned left = shape.lanes;
    if (!isA64 && shape.size() == 128) {
      left = shape.lanes /= 2;
      value = buildFloat(row->lanewise, shape, {buildHalf(value, false), buildHalf(value, true)});
    }
    for (; left > 1; left /= 2)
      value = buildFloat(row->pairwise, shape, {value, value});
  }
  if (shape.isFloat)
    return selector.define(op, locateLane(value, bits, 0).first);
  return selector.define(op, buildLaneToCore(bits, value, 0, row->isSigned));
}
