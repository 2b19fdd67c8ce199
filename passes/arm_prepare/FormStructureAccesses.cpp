// Turns the wide accesses and strided shuffles that vectorisers write into ld2 to ld4 and st2 to
// st4:
//
//   %w = load <32 x i8>, %p
//   %a = shufflevector %w, [0, 2, 4, ...]     =>     %a, %b = ld2 %p
//   %b = shufflevector %w, [1, 3, 5, ...]
//
// Needs intrinsics normalised, and types not yet legalised.
//
// `llvm.vector.interleave` and `deinterleave` count as such shuffles. Members wider than a register
// take several accesses.

#include "dialects/arm/TargetInfo.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
namespace I = llvm::Intrinsic;

namespace lathe::arm {

#define GEN_PASS_DEF_FORMSTRUCTUREACCESSES
#include "passes/arm_prepare/Passes.h.inc"

namespace {

constexpr int kMinMembers = 2, kMaxMembers = 4;
/// By ISA, and then by the number of members.
constexpr I::ID kLoads[2][3] = {{I::arm_neon_vld2, I::arm_neon_vld3, I::arm_neon_vld4},
                                {I::aarch64_neon_ld2, I::aarch64_neon_ld3, I::aarch64_neon_ld4}};
constexpr I::ID kInterleaves[] = {I::vector_interleave2, I::vector_interleave3,
                                  I::vector_interleave4};
constexpr I::ID kDeinterleaves[] = {I::vector_deinterleave2, I::vector_deinterleave3,
                                    I::vector_deinterleave4};
constexpr I::ID kStores[2][3] = {{I::arm_neon_vst2, I::arm_neon_vst3, I::arm_neon_vst4},
                                 {I::aarch64_neon_st2, I::aarch64_neon_st3, I::aarch64_neon_st4}};

/// `count` accesses, each of `members` registers of type `part`.
struct Layout {
  VectorType part;
  int members, count;

  int getLanes() const { return static_cast<int>(part.getNumElements()); }
};

std::optional<Layout> findLayout(Type type, int members, bool isA64) {
  auto whole = dyn_cast<VectorType>(type);
  if (!whole || whole.isScalable() || members < kMinMembers || members > kMaxMembers ||
      whole.getNumElements() % members != 0)
    return std::nullopt;
  Type lane = whole.getElementType();
  if (!lane.isInteger() && !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(lane))
    return std::nullopt;
  int64_t bits = lane.getIntOrFloatBitWidth();
  int64_t size = whole.getNumElements() / members * bits;
  if ((size != 64 && size % 128 != 0) || !llvm::isPowerOf2_64(bits) || bits < 8 ||
      bits > (isA64 ? 64 : 32) || bits == size)
    return std::nullopt;
  int64_t partSize = std::min<int64_t>(size, 128);
  return Layout{VectorType::get(partSize / bits, lane), members, static_cast<int>(size / partSize)};
}

/// The `start` for which `mask[first + i * stride]` is `start + i * step` wherever it is defined.
std::optional<int> findStart(ArrayRef<int32_t> mask, int first, int stride, int step) {
  std::optional<int> start;
  for (int index = first, distance = 0; index < static_cast<int>(mask.size());
       index += stride, distance += step) {
    if (mask[index] < 0)
      continue;
    if (mask[index] < distance || (start && *start != mask[index] - distance))
      return std::nullopt;
    start = mask[index] - distance;
  }
  return start.value_or(0);
}

Value buildSlice(ImplicitLocOpBuilder &builder, Value a, Value b, int start, int lanes) {
  return LLVM::ShuffleVectorOp::create(builder, a, b,
                                       llvm::to_vector(llvm::seq<int32_t>(start, start + lanes)));
}

/// One member of each of the loaded `records`, joined into a vector of `type`.
Value buildMember(ImplicitLocOpBuilder &builder, Type type, ArrayRef<Value> records, int member) {
  if (records.size() == 1)
    return LLVM::ExtractValueOp::create(builder, records.front(), ArrayRef<int64_t>(member));
  Value whole = LLVM::PoisonOp::create(builder, type);
  for (auto [index, record] : llvm::enumerate(records)) {
    Value part = LLVM::ExtractValueOp::create(builder, record, ArrayRef<int64_t>(member));
    int64_t lanes = cast<VectorType>(part.getType()).getNumElements();
    Value first = LLVM::ConstantOp::create(builder, builder.getI64Type(), index * lanes);
    whole = prepare::createIntrinsic(builder, builder.getLoc(), I::vector_insert, type,
                                     {whole, part, first})
                .getResults();
  }
  return whole;
}

/// Access number `index`: a load, or a store of `operands`.
Operation *buildAccess(ImplicitLocOpBuilder &builder, const Layout &layout, Value pointer,
                       int index, SmallVector<Value> operands, bool isA64) {
  Type result;
  if (operands.empty())
    result = LLVM::LLVMStructType::getLiteral(builder.getContext(),
                                              SmallVector<Type>(layout.members, layout.part));
  if (index != 0)
    pointer = LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                                  ArrayRef<LLVM::GEPArg>{16 * layout.members * index});
  operands.insert(isA64 ? operands.end() : operands.begin(), pointer);
  if (!isA64)
    operands.push_back(LLVM::ConstantOp::create(builder, builder.getI32Type(), /*alignment=*/1));
  I::ID id = (result ? kLoads : kStores)[isA64][layout.members - kMinMembers];
  return prepare::createIntrinsic(builder, builder.getLoc(), id, result, operands);
}

/// Where the processor checks alignment, these instructions need that of a lane.
template <typename Op>
bool mayReplace(Op access, Type type, const TargetInfo &target) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !vector.getElementType().isIntOrFloat() || access.getVolatile_() ||
      access.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return false;
  uint64_t laneBytes = vector.getElementTypeBitWidth() / 8;
  return !target.subtarget.strictAlignment ||
         access.getAlignment().value_or(laneBytes) >= laneBytes;
}

/// An op whose result is one of the `members` interleaved vectors that a load reads.
struct Pick {
  Operation *op;
  int member, members;
};

/// Fails if `use` of a loaded vector does anything but pick members.
LogicalResult findPicks(OpOperand &use, SmallVectorImpl<Pick> &picks) {
  Operation *user = use.getOwner();
  if (llvm::is_contained(kDeinterleaves, prepare::getIntrinsicId(user))) {
    size_t members = cast<LLVM::LLVMStructType>(user->getResult(0).getType()).getBody().size();
    for (Operation *reader : user->getUsers()) {
      auto extract = dyn_cast<LLVM::ExtractValueOp>(reader);
      if (!extract)
        return failure();
      picks.push_back(
          {reader, static_cast<int>(extract.getPosition().front()), static_cast<int>(members)});
    }
    return success();
  }
  auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(user);
  size_t lanes = cast<VectorType>(use.get().getType()).getNumElements();
  if (!shuffle || use.getOperandNumber() != 0 || lanes % shuffle.getMask().size() != 0)
    return failure();
  auto members = static_cast<int>(lanes / shuffle.getMask().size());
  int member = findStart(shuffle.getMask(), 0, 1, members).value_or(members);
  picks.push_back({user, member, members});
  return success(member < members);
}

void formLoad(LLVM::LoadOp load, bool isA64) {
  SmallVector<Pick, kMaxMembers> picks;
  for (OpOperand &use : load->getUses())
    if (failed(findPicks(use, picks)))
      return;
  if (picks.empty() ||
      llvm::any_of(picks, [&](const Pick &pick) { return pick.members != picks[0].members; }))
    return;
  std::optional<Layout> layout = findLayout(load.getType(), picks[0].members, isA64);
  if (!layout)
    return;

  ImplicitLocOpBuilder builder(load.getLoc(), load);
  SmallVector<Value> records;
  for (int index = 0; index < layout->count; ++index)
    records.push_back(
        buildAccess(builder, *layout, load.getAddr(), index, {}, isA64)->getResult(0));
  for (const Pick &pick : picks) {
    Value picked = pick.op->getResult(0);
    picked.replaceAllUsesWith(buildMember(builder, picked.getType(), records, pick.member));
    pick.op->erase();
  }
  for (Operation *user : llvm::make_early_inc_range(load->getUsers()))
    user->erase();
  load.erase();
}

/// A member of a store: the lanes from `start` on, counting through `a` and then `b`.
struct Run {
  Value a, b;
  int start;
};

/// The `members` vectors that `op` interleaves, or fewer if it does not.
SmallVector<Run, kMaxMembers> findRuns(Operation *op, int members) {
  SmallVector<Run, kMaxMembers> runs;
  if (prepare::getIntrinsicId(op) == kInterleaves[members - kMinMembers])
    for (Value member : op->getOperands())
      runs.push_back({member, member, 0});
  auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(op);
  if (!shuffle)
    return runs;
  int64_t available = 2 * cast<VectorType>(shuffle.getV1().getType()).getNumElements();
  int64_t length = static_cast<int64_t>(shuffle.getMask().size()) / members;
  for (int member = 0; member < members; ++member)
    if (std::optional<int> start = findStart(shuffle.getMask(), member, members, 1);
        start && *start + length <= available)
      runs.push_back({shuffle.getV1(), shuffle.getV2(), *start});
  return runs;
}

void formStore(LLVM::StoreOp store, bool isA64) {
  Operation *source = store.getValue().getDefiningOp();
  if (!source || !source->hasOneUse())
    return;
  for (int members = kMinMembers; members <= kMaxMembers; ++members) {
    std::optional<Layout> layout = findLayout(store.getValue().getType(), members, isA64);
    if (!layout)
      continue;
    SmallVector<Run, kMaxMembers> runs = findRuns(source, members);
    if (static_cast<int>(runs.size()) != members)
      continue;

    ImplicitLocOpBuilder builder(store.getLoc(), store);
    for (int index = 0; index < layout->count; ++index) {
      SmallVector<Value> parts;
      for (auto [a, b, start] : runs)
        parts.push_back(
            buildSlice(builder, a, b, start + (index * layout->getLanes()), layout->getLanes()));
      buildAccess(builder, *layout, store.getAddr(), index, parts, isA64);
    }
    store.erase();
    source->erase();
    return;
  }
}

void formAccesses(LLVM::LLVMFuncOp function, const TargetInfo &target) {
  SmallVector<LLVM::LoadOp> loads;
  SmallVector<LLVM::StoreOp> stores;
  for (Operation &op : getOps(function.getBody())) {
    if (auto load = dyn_cast<LLVM::LoadOp>(op); load && mayReplace(load, load.getType(), target))
      loads.push_back(load);
    else if (auto store = dyn_cast<LLVM::StoreOp>(op);
             store && mayReplace(store, store.getValue().getType(), target))
      stores.push_back(store);
  }
  for (LLVM::LoadOp load : loads)
    formLoad(load, target.isA64());
  for (LLVM::StoreOp store : stores)
    formStore(store, target.isA64());
}

class FormStructureAccessesPass
    : public impl::FormStructureAccessesBase<FormStructureAccessesPass> {
  void runOnOperation() override {
    if (!TargetInfo::require(getOperation()))
      return signalPassFailure();
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (const TargetInfo *target = TargetInfo::require(function);
          target && target->has(Feature::neon))
        formAccesses(function, *target);
  }
};

} // namespace
} // namespace lathe::arm
