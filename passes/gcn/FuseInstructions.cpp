// Fuses two VALU instructions into one that has three sources, a shift into a store, and the
// packing of a high half into its load.
//
// Needs and leaves stage `virtual`. It runs after hoisting, so that it pulls no work back into a
// loop, and fuses only what needs no further move.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Moves.h"
#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNFUSEINSTRUCTIONS
#include "passes/gcn/Passes.h.inc"

namespace {
/// `outer(inner(a, b), c)` is `fused(a, b, c)`.
struct Fusion {
  Opcode outer, inner, fused;
};
} // namespace

using O = Opcode;
static constexpr Fusion kFusions[] = {
    {O::v_add_u32, O::v_mul_u32_u24, O::v_mad_u32_u24},
    {O::v_add_u32, O::v_mul_i32_i24, O::v_mad_i32_i24},
    {O::v_add_u32, O::v_lshlrev_b32, O::v_lshl_add_u32},
    {O::v_add_u32, O::v_add_u32, O::v_add3_u32},
    {O::v_add_u32, O::v_xor_b32, O::v_xad_u32},
    {O::v_or_b32, O::v_lshlrev_b32, O::v_lshl_or_b32},
    {O::v_or_b32, O::v_and_b32, O::v_and_or_b32},
    {O::v_or_b32, O::v_or_b32, O::v_or3_b32},
    {O::v_lshlrev_b32, O::v_add_u32, O::v_add_lshl_u32},
    {O::v_min_i32, O::v_min_i32, O::v_min3_i32},
    {O::v_min_u32, O::v_min_u32, O::v_min3_u32},
    {O::v_max_i32, O::v_max_i32, O::v_max3_i32},
    {O::v_max_u32, O::v_max_u32, O::v_max3_u32},
    {O::v_min_f32, O::v_min_f32, O::v_min3_f32},
    {O::v_max_f32, O::v_max_f32, O::v_max3_f32},
};

/// Each store, and the one that takes its data from bit 16.
static constexpr std::pair<Opcode, Opcode> kHighStores[] = {
    {O::ds_write_b8, O::ds_write_b8_d16_hi},
    {O::ds_write_b16, O::ds_write_b16_d16_hi},
    {O::flat_store_byte, O::flat_store_byte_d16_hi},
    {O::flat_store_short, O::flat_store_short_d16_hi},
    {O::global_store_byte, O::global_store_byte_d16_hi},
    {O::global_store_short, O::global_store_short_d16_hi},
};

/// Each load, and the one that writes only bits 16 to 31.
static constexpr std::pair<Opcode, Opcode> kHighLoads[] = {
    {O::ds_read_u16, O::ds_read_u16_d16_hi},
    {O::flat_load_ushort, O::flat_load_short_d16_hi},
    {O::global_load_ushort, O::global_load_short_d16_hi},
    {O::buffer_load_ushort, O::buffer_load_short_d16_hi},
};

static bool isPlain(mach::InstOp inst) { return inst.hasDefaultFields() && inst.isPure(); }

/// A shift's amount comes last.
static std::pair<Value, Value> getSources(mach::InstOp inst) {
  unsigned first = inst.is(O::v_lshlrev_b32) ? 1 : 0;
  return {inst->getOperand(first), inst->getOperand(1 - first)};
}

/// A pin may be impossible to meet if its value lives longer.
static bool isPinned(Value value) {
  auto type = dyn_cast<mach::RegType>(value.getType());
  return type && type.isAssigned() && isa<OpResult>(value);
}

static bool tryFuse(mach::InstBuilder &builder, mach::InstOp outer, const Fusion &fusion,
                    Value partial, Value last) {
  mach::InstOp inner = mach::matchInst(partial, fusion.inner);
  if (!inner || !partial.hasOneUse() || inner->getBlock() != outer->getBlock() || !isPlain(inner))
    return false;
  auto [a, b] = getSources(inner);
  SmallVector<Value, 3> operands = {a, b, last};
  const mach::Form *form = builder.getTarget().findForm(fusion.fused);
  if (!form || isPinned(partial) || isPinned(a) || isPinned(b) ||
      !canEncode(builder.getTarget(), *form, operands))
    return false;
  builder.replace(outer, fusion.fused, operands);
  inner->erase();
  return true;
}

static void fuseStore(mach::InstBuilder &builder, mach::InstOp store) {
  const auto *row = llvm::find_if(kHighStores, [&](auto entry) { return store.is(entry.first); });
  if (row == std::end(kHighStores))
    return;
  SmallVector<Value, 3> operands(store.getSources());
  Value &data = operands[1];
  mach::InstOp shift = mach::matchInst(data, O::v_lshrrev_b32);
  if (!shift || !data.hasOneUse() || !isPlain(shift) || mach::matchImm(shift->getOperand(0)) != 16)
    return;
  data = shift->getOperand(1);
  if (isScalar(builder.getTarget(), data) || isPinned(data) || isPinned(shift->getResult(0)))
    return;
  builder.replace(store, {row->second, store.getVariant<Variant>()}, operands);
  shift->erase();
}

/// With SRAM ECC, such a load does not keep the low half.
static void fuseLoad(mach::InstBuilder &builder, mach::InstOp pack) {
  constexpr int64_t kLowHalves = 0x05040100;
  Value high = pack->getOperand(0), low = pack->getOperand(1), pattern = pack->getOperand(2);
  if (mach::InstOp move = mach::matchInst(pattern, O::s_mov_b32))
    pattern = move->getOperand(0);
  auto load = high.getDefiningOp<mach::InstOp>();
  const auto *row =
      llvm::find_if(kHighLoads, [&](auto entry) { return load && load.is(entry.first); });
  if (row == std::end(kHighLoads) || builder.getTarget().has(Feature::sramecc) ||
      mach::matchImm(pattern) != kLowHalves || !high.hasOneUse() ||
      load->getBlock() != pack->getBlock() || isScalar(builder.getTarget(), low) || isPinned(low) ||
      isPinned(high) || isPinned(pack->getResult(0)))
    return;
  // The load must not have to wait for the low half.
  if (Operation *source = low.getDefiningOp(); source && source->getBlock() == load->getBlock()) {
    auto inst = dyn_cast<mach::InstOp>(source);
    if (!inst || inst.has(mach::Flag::MayLoad) || !source->isBeforeInBlock(load))
      return;
  }
  SmallVector<Value, 4> operands(load.getSources());
  operands.push_back(low);
  mach::InstOp fused = builder.replace(load, {row->second, load.getVariant<Variant>()}, operands);
  pack->replaceAllUsesWith(fused);
  pack->erase();
}

namespace {
struct FuseInstructions : impl::GcnFuseInstructionsBase<FuseInstructions> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    // Other lanes do not matter to a fused pair, but the mode between its halves would.
    mach::ImplicitState state(func, *target);
    func.walk([&](mach::InstOp inst) {
      if ((state.getReads(inst) & kModeState) != 0)
        return;
      if (inst.has(mach::Flag::MayStore))
        return fuseStore(builder, inst);
      if (inst.is(O::v_perm_b32))
        return fuseLoad(builder, inst);
      for (const Fusion &fusion : kFusions) {
        if (!inst.is(fusion.outer) || !isPlain(inst))
          continue;
        auto [left, right] = getSources(inst);
        if (tryFuse(builder, inst, fusion, left, right) ||
            (inst.has(mach::Flag::Commutes) && tryFuse(builder, inst, fusion, right, left)))
          return;
      }
    });
  }
};
} // namespace

} // namespace lathe::gcn
