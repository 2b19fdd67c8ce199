// Turns the wide accesses and strided shuffles that vectorisers write into ld2 to ld4 and st2 to
// st4:
//
//   %w = load <32 x i8>, %p
//   %a = shufflevector %w, [0, 2, 4, ...]     =>     %a, %b = ld2 %p
//   %b = shufflevector %w, [1, 3, 5, ...]
//
// Members wider than a register take several such accesses.

#include "dialects/arm/Arm.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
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
  if (!lane.isInteger() && !lane.isF32() && !lane.isF64())
    return std::nullopt;
  int64_t bits = lane.getIntOrFloatBitWidth();
  int64_t size = whole.getNumElements() / members * bits;
  if (!llvm::isPowerOf2_64(size) || size < 64 || bits < 8 || bits > (isA64 ? 64 : 32) ||
      bits == size)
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

/// Takes a power of two of parts.
Value buildConcat(ImplicitLocOpBuilder &builder, ArrayRef<Value> parts) {
  if (parts.size() == 1)
    return parts.front();
  Value low = buildConcat(builder, parts.take_front(parts.size() / 2));
  Value high = buildConcat(builder, parts.take_back(parts.size() / 2));
  auto lanes = static_cast<int>(cast<VectorType>(low.getType()).getNumElements());
  return buildSlice(builder, low, high, 0, 2 * lanes);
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

template <typename Op>
bool isPlain(Op access) {
  return !access.getVolatile_() && access.getOrdering() == LLVM::AtomicOrdering::not_atomic;
}

void formLoad(LLVM::LoadOp load, bool isA64) {
  auto whole = cast<VectorType>(load.getType());
  std::optional<Layout> layout;
  SmallVector<std::pair<LLVM::ShuffleVectorOp, int>, 4> picks;
  for (OpOperand &use : load->getUses()) {
    auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(use.getOwner());
    if (!shuffle || use.getOperandNumber() != 0 ||
        whole.getNumElements() % shuffle.getMask().size() != 0)
      return;
    auto members = static_cast<int>(whole.getNumElements() / shuffle.getMask().size());
    if (!layout)
      layout = findLayout(whole, members, isA64);
    std::optional<int> member = findStart(shuffle.getMask(), 0, 1, members);
    if (!layout || layout->members != members || !member || *member >= members)
      return;
    picks.emplace_back(shuffle, *member);
  }
  if (!layout)
    return;

  ImplicitLocOpBuilder builder(load.getLoc(), load);
  SmallVector<Value> records;
  for (int index = 0; index < layout->count; ++index)
    records.push_back(
        buildAccess(builder, *layout, load.getAddr(), index, {}, isA64)->getResult(0));
  for (auto [shuffle, member] : picks) {
    SmallVector<Value> parts;
    for (Value record : records)
      parts.push_back(LLVM::ExtractValueOp::create(builder, record, ArrayRef<int64_t>(member)));
    shuffle.replaceAllUsesWith(buildConcat(builder, parts));
    shuffle.erase();
  }
  load.erase();
}

void formStore(LLVM::StoreOp store, bool isA64) {
  auto shuffle = store.getValue().getDefiningOp<LLVM::ShuffleVectorOp>();
  if (!shuffle || !shuffle->hasOneUse())
    return;
  int64_t available = 2 * cast<VectorType>(shuffle.getV1().getType()).getNumElements();
  for (int members = kMinMembers; members <= kMaxMembers; ++members) {
    std::optional<Layout> layout = findLayout(shuffle.getType(), members, isA64);
    SmallVector<int, kMaxMembers> starts;
    for (int member = 0; layout && member < members; ++member)
      if (std::optional<int> start = findStart(shuffle.getMask(), member, members, 1);
          start && *start + (layout->count * layout->getLanes()) <= available)
        starts.push_back(*start);
    if (static_cast<int>(starts.size()) != members)
      continue;

    ImplicitLocOpBuilder builder(store.getLoc(), store);
    for (int index = 0; index < layout->count; ++index) {
      SmallVector<Value> parts;
      for (int start : starts)
        parts.push_back(buildSlice(builder, shuffle.getV1(), shuffle.getV2(),
                                   start + (index * layout->getLanes()), layout->getLanes()));
      buildAccess(builder, *layout, store.getAddr(), index, parts, isA64);
    }
    store.erase();
    shuffle.erase();
    return;
  }
}

class FormStructureAccessesPass
    : public impl::FormStructureAccessesBase<FormStructureAccessesPass> {
  void runOnOperation() override {
    const mach::TargetInfo *target = mach::TargetInfo::require(getOperation());
    if (!target)
      return signalPassFailure();
    if (!target->has(Feature::neon))
      return;
    SmallVector<LLVM::LoadOp> loads;
    SmallVector<LLVM::StoreOp> stores;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      for (Operation &op : function.getBody().getOps()) {
        if (auto load = dyn_cast<LLVM::LoadOp>(op);
            load && isa<VectorType>(load.getType()) && isPlain(load))
          loads.push_back(load);
        else if (auto store = dyn_cast<LLVM::StoreOp>(op); store && isPlain(store))
          stores.push_back(store);
      }
    }
    for (LLVM::LoadOp load : loads)
      formLoad(load, target->has(Feature::a64));
    for (LLVM::StoreOp store : stores)
      formStore(store, target->has(Feature::a64));
  }
};

} // namespace
} // namespace lathe::arm
