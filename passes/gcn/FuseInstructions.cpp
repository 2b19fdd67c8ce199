// Fuses two instructions into one that has three sources or a modifier, a shift into a store, and
// the packing of a high half into its load.
//
// Needs and leaves stage `virtual`. It runs after hoisting, so that it pulls no work back into a
// loop, and fuses only what needs no further move.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Moves.h"
#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Operands.h"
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
    {O::v_add_u32, O::s_lshl_b32, O::v_lshl_add_u32},
    {O::v_add_u32, O::s_add_i32, O::v_add3_u32},
    {O::v_add_u32, O::v_add_u32, O::v_add3_u32},
    {O::v_add_u32, O::v_xor_b32, O::v_xad_u32},
    {O::v_or_b32, O::v_lshlrev_b32, O::v_lshl_or_b32},
    {O::v_or_b32, O::s_lshl_b32, O::v_lshl_or_b32},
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

static bool isPlain(mach::InstOp inst) {
  return inst.hasDefaultFields() && inst.isPure() &&
         (hasLongForm(inst) || inst.getVariant<Variant>() == Variant::e32);
}

/// A shift's amount comes last.
static std::pair<Value, Value> getSources(mach::InstOp inst) {
  unsigned first = inst.is(O::v_lshlrev_b32) ? 1 : 0;
  return {inst->getOperand(first), inst->getOperand(1 - first)};
}

/// The plain instruction of the user's block that makes `value` for it alone, or null.
static mach::InstOp matchOwn(Value value, Opcode opcode) {
  mach::InstOp inst = mach::matchInst(value, opcode);
  bool isOwn = inst && value.hasOneUse() && inst->getBlock() == value.user_begin()->getBlock() &&
               isPlain(inst) && !isPinned(value) && llvm::none_of(inst->getOperands(), isPinned);
  return isOwn ? inst : mach::InstOp();
}

static bool fits(const mach::TargetInfo &target, Opcode opcode, ValueRange operands) {
  const mach::Form *form = target.findForm(opcode);
  return form && canEncode(target, *form, operands);
}

/// The fusion of a use with the instruction that makes it, and the operands of the result.
static const Fusion *findFusion(const mach::TargetInfo &target, OpOperand &use,
                                SmallVectorImpl<Value> &operands) {
  auto outer = dyn_cast<mach::InstOp>(use.getOwner());
  auto inner = use.get().getDefiningOp<mach::InstOp>();
  if (!outer || !inner || inner->getBlock() != outer->getBlock() || inner->getNumResults() != 1)
    return nullptr;
  const Fusion *fusion = llvm::find_if(
      kFusions, [&](const Fusion &row) { return outer.is(row.outer) && inner.is(row.inner); });
  if (fusion == std::end(kFusions) || !isPlain(outer) || !isPlain(inner))
    return nullptr;
  auto [left, right] = getSources(outer);
  auto [a, b] = getSources(inner);
  if (left == right || (left != use.get() && !outer.has(mach::Flag::Commutes)))
    return nullptr;
  operands.assign({a, b, left == use.get() ? right : left});
  bool isFree = !isPinned(use.get()) && !isPinned(a) && !isPinned(b);
  return isFree && fits(target, fusion->fused, operands) ? fusion : nullptr;
}

static bool fuseByTable(mach::InstBuilder &builder, mach::InstOp outer) {
  constexpr unsigned kMaxUses = 4;
  const mach::TargetInfo &target = builder.getTarget();
  for (OpOperand &use : outer->getOpOperands()) {
    SmallVector<Value, 3> operands, others;
    const Fusion *fusion = findFusion(target, use, operands);
    if (!fusion)
      continue;
    // Several users may each repeat the work, if that keeps no more VGPRs alive.
    Operation *inner = use.get().getDefiningOp();
    if (!inner->hasOneUse() && (llvm::hasNItemsOrMore(inner->getUses(), kMaxUses + 1) ||
                                !(isScalar(target, operands[0]) || isScalar(target, operands[1])) ||
                                !llvm::all_of(inner->getUses(), [&](OpOperand &other) {
                                  return findFusion(target, other, others);
                                })))
      continue;
    builder.replace(outer, fusion->fused, operands);
    if (inner->use_empty())
      inner->erase();
    return true;
  }
  return false;
}

/// Calls `rule` with the two sources of `inst` in either order, until it succeeds.
static bool eitherWay(mach::InstOp inst, function_ref<bool(Value, Value)> rule) {
  Value a = inst->getOperand(0), b = inst->getOperand(1);
  return rule(a, b) || rule(b, a);
}

/// Replaces `outer` by the first word of a new instruction, if that can be encoded.
static bool replacePair(mach::InstBuilder &builder, mach::InstOp outer, mach::InstOp inner,
                        Opcode opcode, ValueRange operands, mach::InstBuilder::Fields fields = {}) {
  if (isPinned(outer->getResult(0)) || !fits(builder.getTarget(), opcode, operands))
    return false;
  builder.moveBefore(outer);
  outer->getResult(0).replaceAllUsesWith(
      builder.extract(builder.value(opcode, operands, fields), 0, 1));
  outer->erase();
  inner->erase();
  return true;
}

/// `x + (mask ? 1 : 0)` and `mask ? x + 1 : x` take the mask as a carry.
static bool fuseCarry(mach::InstBuilder &builder, mach::InstOp outer) {
  if (outer.is(O::v_cndmask_b32)) {
    Value x = outer->getOperand(0);
    mach::InstOp sum = matchOwn(outer->getOperand(1), O::v_add_u32);
    return sum && sum->getOperand(0) == x && mach::matchImm(sum->getOperand(1)) == 1 &&
           replacePair(builder, outer, sum, O::v_addc_co_u32,
                       {builder.imm(0), x, outer->getOperand(2)});
  }
  return eitherWay(outer, [&](Value bit, Value x) {
    mach::InstOp choice = matchOwn(bit, O::v_cndmask_b32);
    return choice && mach::matchImm(choice->getOperand(0)) == 0 &&
           mach::matchImm(choice->getOperand(1)) == 1 &&
           replacePair(builder, outer, choice, O::v_addc_co_u32,
                       {builder.imm(0), x, choice->getOperand(2)});
  });
}

/// The only 32-bit multiply-add has a 64-bit addend, whose high word does not matter here.
static bool fuseProduct(mach::InstBuilder &builder, mach::InstOp sum) {
  const mach::TargetInfo &target = builder.getTarget();
  return eitherWay(sum, [&](Value term, Value addend) {
    mach::InstOp product = matchOwn(term, O::v_mul_lo_u32);
    if (!product || isPinned(sum->getResult(0)))
      return false;
    SmallVector<Value, 3> operands = {product->getOperand(0), product->getOperand(1), addend};
    if (std::optional<int64_t> constant = mach::matchImm(addend))
      return isInlineInteger(*constant) &&
             replacePair(builder, sum, product, O::v_mad_u64_u32, operands);
    // Any other addend might have to be copied into its pair.
    auto source = addend.getDefiningOp<mach::InstOp>();
    if (!source || !addend.hasOneUse() || source->getBlock() != sum->getBlock() ||
        isPinned(addend) || isScalar(target, addend) || !fits(target, O::v_add3_u32, operands))
      return false;
    builder.moveBefore(sum);
    operands[2] = builder.pack({addend, builder.undef(target.getType(Bank::vgpr, 1))});
    return replacePair(builder, sum, product, O::v_mad_u64_u32, operands);
  });
}

static bool fusePackedProduct(mach::InstBuilder &builder, mach::InstOp sum) {
  for (unsigned index : {0, 1}) {
    Value term = sum->getOperand(index);
    mach::InstOp product = mach::matchInst(term, O::v_pk_mul_lo_u16);
    if (!product || !term.hasOneUse() || product->getBlock() != sum->getBlock() ||
        !product.isPure() || isPinned(term) || llvm::any_of(product->getOperands(), isPinned) ||
        (sum.getField(Field::clamp) | product.getField(Field::clamp)) != 0 ||
        (sum.getField(Field::op_sel) >> index & 1) != 0 ||
        (sum.getField(Field::op_sel_hi) >> index & 1) == 0)
      continue;
    auto merge = [&](Field field) -> mach::FieldValue {
      return {field, product.getField(field) | (sum.getField(field) >> (1 - index) & 1) << 2};
    };
    if (replacePair(builder, sum, product, O::v_pk_mad_u16,
                    {product->getOperand(0), product->getOperand(1), sum->getOperand(1 - index)},
                    {merge(Field::op_sel), merge(Field::op_sel_hi)}))
      return true;
  }
  return false;
}

/// `((a ^ b) & mask) ^ b` and `~mask & b` choose bits.
static bool fuseBitSelect(mach::InstBuilder &builder, mach::InstOp outer) {
  return eitherWay(outer, [&](Value value, Value b) {
    if (outer.is(O::v_and_b32)) {
      mach::InstOp inverse = matchOwn(value, O::v_xor_b32);
      return inverse && mach::matchImm(inverse->getOperand(1)) == -1 &&
             replacePair(builder, outer, inverse, O::v_bfi_b32,
                         {inverse->getOperand(0), builder.imm(0), b});
    }
    mach::InstOp masked = matchOwn(value, O::v_and_b32);
    return masked && eitherWay(masked, [&](Value changed, Value mask) {
             mach::InstOp difference = matchOwn(changed, O::v_xor_b32);
             if (!difference || !eitherWay(difference, [&](Value a, Value other) {
                   return other == b &&
                          replacePair(builder, outer, masked, O::v_bfi_b32, {mask, a, b});
                 }))
               return false;
             difference->erase();
             return true;
           });
  });
}

/// Any two of `and`, `or` and `xor` have a truth table.
static bool fuseLogic(mach::InstBuilder &builder, mach::InstOp outer) {
  auto apply = [](mach::InstOp inst, int a, int b) {
    return inst.is(O::v_and_b32) ? a & b : inst.is(O::v_or_b32) ? a | b : a ^ b;
  };
  return builder.getTarget().has(Feature::bitop3) && eitherWay(outer, [&](Value value, Value c) {
           for (Opcode opcode : {O::v_and_b32, O::v_or_b32, O::v_xor_b32})
             if (mach::InstOp inner = matchOwn(value, opcode))
               return replacePair(builder, outer, inner, O::v_bitop3_b32,
                                  {inner->getOperand(0), inner->getOperand(1), c},
                                  {{Field::bitop3, apply(outer, apply(inner, 0xf0, 0xcc), 0xaa)}});
           return false;
         });
}

/// The median of a result, 0 and 1 is its `clamp`, if that makes 0 of a NaN.
static bool fuseClamp(mach::FuncOp func, mach::InstOp median) {
  constexpr int64_t kOne = 0x3f800000;
  Value x = median->getOperand(0);
  auto source = x.getDefiningOp<mach::InstOp>();
  KernelAttr kernel = getKernel(func);
  if (!kernel || !kernel.getDx10Clamp() || mach::matchImm(median->getOperand(1)) != 0 ||
      mach::matchImm(median->getOperand(2)) != kOne || !source || !x.hasOneUse() ||
      !hasLongForm(source) || isPinned(x) || isPinned(median->getResult(0)) ||
      !llvm::is_contained({O::v_add_f32, O::v_sub_f32, O::v_mul_f32, O::v_fma_f32},
                          source.getOpcode<Opcode>()))
    return false;
  source.setField(Field::clamp, 1);
  median->getResult(0).replaceAllUsesWith(x);
  median->erase();
  return true;
}

/// A scalar result that is only moved to a VGPR is computed there.
static bool fuseMove(mach::InstBuilder &builder, mach::InstOp move) {
  static constexpr std::pair<Opcode, Opcode> kCounterparts[] = {{O::s_add_i32, O::v_add_u32},
                                                                {O::s_and_b32, O::v_and_b32},
                                                                {O::s_lshl_b32, O::v_lshlrev_b32},
                                                                {O::s_lshr_b32, O::v_lshrrev_b32}};
  for (auto [scalar, vector] : kCounterparts)
    if (mach::InstOp source = matchOwn(move->getOperand(0), scalar))
      // The shifts take their amount first, and the others commute.
      return source->getNumResults() == 1 &&
             replacePair(builder, move, source, vector,
                         {source->getOperand(1), source->getOperand(0)});
  return false;
}

static bool fuseArithmetic(mach::InstBuilder &builder, mach::InstOp inst) {
  if (inst.is(O::v_pk_add_u16))
    return inst.isPure() && fusePackedProduct(builder, inst);
  if (!inst.getForm().hasTrait(Trait::valu) || !isPlain(inst))
    return false;
  if (fuseByTable(builder, inst))
    return true;
  switch (*inst.getOpcode<Opcode>()) {
  case O::v_mov_b32:
    return fuseMove(builder, inst);
  case O::v_add_u32:
    return fuseCarry(builder, inst) || fuseProduct(builder, inst);
  case O::v_cndmask_b32:
    return fuseCarry(builder, inst);
  case O::v_and_b32:
  case O::v_xor_b32:
    return fuseBitSelect(builder, inst) || fuseLogic(builder, inst);
  case O::v_or_b32:
    return fuseLogic(builder, inst);
  case O::v_med3_f32:
    return fuseClamp(builder.getFunction(), inst);
  default:
    return false;
  }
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

/// With SRAM ECC, such a load does not keep the low half (CDNA2 9.1.6).
static void fuseLoad(mach::InstBuilder &builder, mach::InstOp pack) {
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
    const auto &state = getAnalysis<mach::ImplicitState>();
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      if ((state.getReads(inst) & kModeState) != 0)
        return;
      if (inst.has(mach::Flag::MayStore))
        return fuseStore(builder, inst);
      if (inst.is(O::v_perm_b32))
        return fuseLoad(builder, inst);
      fuseArithmetic(builder, inst);
    });
  }
};
} // namespace

} // namespace lathe::gcn
