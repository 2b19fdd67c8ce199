#include "passes/gcn_prepare/AtomicInstructions.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Space = llvm::AMDGPUAS;
using LLVM::AtomicBinOp;
using O = Opcode;

namespace {
struct BySpace {
  std::optional<Opcode> global, flat, buffer, lds;
};

struct AtomicRow {
  AtomicBinOp operation;
  BySpace word, pair;
};
} // namespace

#define LATHE_ATOMIC(vmem, ds)                                                                     \
  {O::global_atomic_##vmem, O::flat_atomic_##vmem, O::buffer_atomic_##vmem, O::ds_##ds}
#define LATHE_ATOMICS(vmem, ds) LATHE_ATOMIC(vmem, ds##32), LATHE_ATOMIC(vmem##_x2, ds##64)
static constexpr AtomicRow kUpdates[] = {
    {AtomicBinOp::xchg, LATHE_ATOMICS(swap, wrxchg_b)},
    {AtomicBinOp::add, LATHE_ATOMICS(add, add_u)},
    {AtomicBinOp::sub, LATHE_ATOMICS(sub, sub_u)},
    {AtomicBinOp::_and, LATHE_ATOMICS(and, and_b)},
    {AtomicBinOp::_or, LATHE_ATOMICS(or, or_b)},
    {AtomicBinOp::_xor, LATHE_ATOMICS(xor, xor_b)},
    {AtomicBinOp::max, LATHE_ATOMICS(smax, max_i)},
    {AtomicBinOp::min, LATHE_ATOMICS(smin, min_i)},
    {AtomicBinOp::umax, LATHE_ATOMICS(umax, max_u)},
    {AtomicBinOp::umin, LATHE_ATOMICS(umin, min_u)},
    {AtomicBinOp::uinc_wrap, LATHE_ATOMICS(inc, inc_u)},
    {AtomicBinOp::udec_wrap, LATHE_ATOMICS(dec, dec_u)},
    {AtomicBinOp::fadd, LATHE_ATOMIC(add_f32, add_f32), LATHE_ATOMIC(add_f64, add_f64)},
    {AtomicBinOp::fmax, {{}, {}, {}, O::ds_max_f32}, LATHE_ATOMIC(max_f64, max_f64)},
    {AtomicBinOp::fmin, {{}, {}, {}, O::ds_min_f32}, LATHE_ATOMIC(min_f64, min_f64)},
};
static constexpr AtomicRow kExchange = {AtomicBinOp::xchg, LATHE_ATOMICS(cmpswap, cmpst_b)};
static constexpr BySpace kAddF16Pair = LATHE_ATOMIC(pk_add_f16, pk_add_f16);
static constexpr BySpace kAddBf16Pair = LATHE_ATOMIC(pk_add_bf16, pk_add_bf16);
#undef LATHE_ATOMICS
#undef LATHE_ATOMIC

static std::optional<Opcode> choose(const BySpace &opcodes, unsigned space) {
  switch (space) {
  case Space::FLAT_ADDRESS:
    return opcodes.flat;
  case Space::LOCAL_ADDRESS:
    return opcodes.lds;
  case Space::BUFFER_FAT_POINTER:
  case Space::BUFFER_RESOURCE:
  case Space::BUFFER_STRIDED_POINTER:
    return opcodes.buffer;
  case Space::PRIVATE_ADDRESS:
  case Space::REGION_ADDRESS:
    return std::nullopt;
  default:
    return opcodes.global;
  }
}

static std::optional<Opcode> choose(const AtomicRow &row, unsigned bits, unsigned space) {
  if (bits != 32 && bits != 64)
    return std::nullopt;
  return choose(bits == 32 ? row.word : row.pair, space);
}

std::optional<Opcode> gcn::findAtomicUpdate(AtomicBinOp operation, Type type, unsigned bits,
                                            unsigned space) {
  if (auto vector = dyn_cast<VectorType>(type); vector && operation != AtomicBinOp::xchg) {
    Type lane = vector.getElementType();
    if (operation != AtomicBinOp::fadd || bits != 32 || !(lane.isF16() || lane.isBF16()))
      return std::nullopt;
    return choose(lane.isF16() ? kAddF16Pair : kAddBf16Pair, space);
  }
  for (const AtomicRow &row : kUpdates)
    if (row.operation == operation)
      return choose(row, bits, space);
  return std::nullopt;
}

std::optional<Opcode> gcn::findAtomicExchange(unsigned bits, unsigned space) {
  return choose(kExchange, bits, space);
}
