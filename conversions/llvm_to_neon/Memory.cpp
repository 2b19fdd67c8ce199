// Loads and stores: of whole registers, of single lanes, and of structures.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
namespace I = llvm::Intrinsic;

/// How many ops a load may be moved past. It bounds the search for stores between.
constexpr unsigned kMaxLoadDistance = 24;

static Variant getIndexedVariant(unsigned size, bool extends) {
  static constexpr Variant kVariants[5][2] = {{Variant::b8_indexed, Variant::b8_extended},
                                              {Variant::b16_indexed, Variant::b16_extended},
                                              {Variant::b32_indexed, Variant::b32_extended},
                                              {Variant::b64_indexed, Variant::b64_extended},
                                              {Variant::b128_indexed, Variant::b128_extended}};
  return kVariants[llvm::Log2_32(size / 8)][extends];
}

static bool encodesOffset(const mach::Form &form, int64_t offset) {
  return form.fields[form.findField(Field::offset)].accepts(offset);
}

/// A load, or a store if `stored` is not null.
mach::InstOp VectorSelector::buildRegisterAccess(const arm::Address &address, unsigned size,
                                                 Value stored) {
  Values operands = {address.base};
  if (stored)
    operands.insert(operands.begin(), stored);
  Opcode opcode = stored ? Opcode::str : Opcode::ldr;
  if (address.index) {
    operands.push_back(address.index);
    return builder.inst({opcode, getIndexedVariant(size, address.extend != arm::Extend::uxtx)},
                        operands,
                        {{Field::shift, address.shift},
                         {Field::extend, address.extend == arm::Extend::sxtw ? 1 : 0}});
  }
  if (isA64 && (address.offset < 0 || address.offset % (size / 8) != 0))
    opcode = stored ? Opcode::stur : Opcode::ldur;
  return builder.inst({opcode, getSizeVariant(size)}, operands, {{Field::offset, address.offset}});
}

Value VectorSelector::getPointer(Value pointer, int64_t offset) {
  return selector.matchAddress(pointer, {}, offset).base;
}

mach::FieldValue VectorSelector::getAlignField(uint64_t alignment) const {
  return {Field::align, static_cast<int64_t>(isA64 ? 1 : llvm::MinAlign(alignment, 32))};
}

/// That of the data layouts of both ISAs, if the op states none.
template <typename Access>
static uint64_t getAlignment(Access op, unsigned size) {
  return op.getAlignment().value_or(std::min(size / 8, 8U));
}

mach::InstOp VectorSelector::selectAccess(Value pointer, unsigned size, uint64_t alignment,
                                          Value stored) {
  int64_t bytes = size / 8;
  if (isA64) {
    arm::AddressForms forms = {0,
                               4095 * bytes,
                               bytes,
                               /*unscaled=*/true,
                               /*indexShifts=*/1U | size / 8,
                               /*extendsIndex=*/true};
    return buildRegisterAccess(selector.matchAddress(pointer, forms), size, stored);
  }
  if ((size == 32 || size == 64) && alignment >= 4)
    return buildRegisterAccess(selector.matchAddress(pointer, {-1020, 1020, 4}), size, stored);

  // The element accesses take any alignment. A narrow load's result is the first lane of a D.
  Value base = getPointer(pointer);
  Shape shape = {size, 1};
  if (size >= 64 && stored)
    return builder.inst({Opcode::st1, getSizeVariant(size)}, {stored, base},
                        getAlignField(alignment));
  if (size >= 64)
    return builder.inst({Opcode::ld1, getSizeVariant(size)}, base, getAlignField(alignment));
  if (stored)
    return builder.inst(shape.getLaneForm(Opcode::st1_lane),
                        {builder.pack({stored, buildUndef(32)}), base});
  return builder.inst(shape.getLaneForm(Opcode::ld1_lane), {buildUndef(64), base});
}

mach::InstOp VectorSelector::buildFrameAccess(Value base, int64_t offset, unsigned size,
                                              Value stored) {
  // ARMv7 keeps an f16 in a whole word.
  size = isA64 ? size : std::max(size, 32U);
  const mach::Form *form = selector.target.findForm({Opcode::ldr, getSizeVariant(size)});
  if (form && encodesOffset(*form, offset))
    return buildRegisterAccess({base, offset}, size, stored);
  return buildRegisterAccess({selector.buildOffset(base, offset)}, size, stored);
}

Value VectorSelector::buildLoad(Value base, int64_t offset, unsigned bytes) {
  return buildFrameAccess(base, offset, bytes * 8, {})->getResult(0);
}

void VectorSelector::buildStore(Value part, Value base, int64_t offset, unsigned bytes) {
  buildFrameAccess(base, offset, bytes * 8, part);
}

Value VectorSelector::selectLoad(LLVM::LoadOp op, unsigned size) {
  if (op.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return refuse("the vector bank has no atomic loads");
  mach::InstOp load = selectAccess(op.getAddr(), size, getAlignment(op, size), {});
  if (op.getVolatile_())
    load.setAccess(mach::Access::Volatile);
  return builder.extract(load->getResult(0), 0, getUnits(size));
}

std::optional<std::pair<Value, unsigned>> neon::matchStoredLane(LLVM::StoreOp store) {
  auto extract = store.getValue().getDefiningOp<LLVM::ExtractElementOp>();
  if (!extract || !extract->hasOneUse() || extract->getBlock() != store->getBlock() ||
      store.getOrdering() != LLVM::AtomicOrdering::not_atomic || store.getVolatile_())
    return std::nullopt;
  std::optional<Shape> shape = Shape::find(extract.getVector().getType());
  int64_t lane = matchSplat(extract.getPosition()).value_or(-1);
  if (!shape || lane < 0 || lane >= shape->lanes)
    return std::nullopt;
  return std::pair<Value, unsigned>(extract.getVector(), lane);
}

void VectorSelector::selectLaneStore(LLVM::StoreOp op, Value source, unsigned lane) {
  Shape shape = Shape::of(source);
  Value vector = get(source);
  uint64_t alignment = getAlignment(op, shape.bits);
  // A lane that is a register of its own can be stored with an offset.
  if (isA64 ? lane == 0 : shape.bits == 64 || (shape.isFloat && shape.bits == 32)) {
    selectAccess(op.getAddr(), shape.bits, alignment, locateLane(vector, shape.bits, lane).first);
    return;
  }
  if (unsigned perHalf = 64 / shape.bits; !isA64) {
    vector = buildHalf(vector, /*high=*/lane >= perHalf);
    lane %= perHalf;
  }
  builder.inst(shape.getLaneForm(Opcode::st1_lane), {vector, getPointer(op.getAddr())},
               {{Field::lane, lane}, getAlignField(alignment)});
}

LogicalResult VectorSelector::selectStore(LLVM::StoreOp op) {
  if (op.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return Selector::refuse(op) << "the vector bank has no atomic stores";
  if (std::optional<std::pair<Value, unsigned>> lane = matchStoredLane(op)) {
    selectLaneStore(op, lane->first, lane->second);
    return success();
  }
  std::optional<Shape> shape = Shape::find(op.getValue().getType());
  if (!shape)
    return failOnTypes();
  mach::InstOp store = selectAccess(op.getAddr(), shape->size(), getAlignment(op, shape->size()),
                                    get(op.getValue()));
  if (op.getVolatile_())
    store.setAccess(mach::Access::Volatile);
  return success();
}

LLVM::LoadOp VectorSelector::matchLoad(Value source) const {
  auto load = matchFoldable<LLVM::LoadOp>(source);
  if (!load || load.getVolatile_() || load.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return {};
  Operation *op = load->getNextNode();
  for (unsigned distance = 0; op != current; op = op->getNextNode(), ++distance) {
    if (!op || distance == kMaxLoadDistance)
      return {};
    auto other = dyn_cast<LLVM::LoadOp>(op);
    if (other ? other.getOrdering() != LLVM::AtomicOrdering::not_atomic : !isMemoryEffectFree(op))
      return {};
  }
  return load;
}

/// Whether the op can read a splat of floats from one lane, with no instruction to spread it.
static bool multipliesByLane(Operation *op, bool isA64) {
  I::ID id = prepare::getIntrinsicId(op);
  return isa<LLVM::FMulOp>(op) || (isA64 && (id == I::fma || id == I::fmuladd));
}

/// Loads straight into the lane, or into all lanes for a splat. Null if the scalar load is better.
Value VectorSelector::selectLaneLoad(LLVM::InsertElementOp op, LLVM::LoadOp load, unsigned lane) {
  Shape shape = Shape::of(op.getVector());
  if (!isA64 && shape.bits == 64)
    return buildUnitInsert(get(op.getVector()), selectLoad(load, 64), lane * 2);

  mach::FieldValue alignment = getAlignField(getAlignment(load, shape.bits));
  if (prepare::isUndefined(op.getVector())) {
    auto needsSplat = [&](Operation *user) {
      auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(user);
      if (!shuffle || llvm::count(shuffle.getMask(), lane) < 2)
        return false;
      return !shape.isFloat || !llvm::all_of(user->getUsers(), [&](Operation *consumer) {
        return multipliesByLane(consumer, isA64);
      });
    };
    if (llvm::any_of(op->getUsers(), needsSplat))
      return build(Opcode::ld1r, Shape::filling(isA64 ? 128 : shape.size(), shape.bits),
                   {getPointer(load.getAddr())}, alignment);
    if (lane == 0 && shape.isFloat)
      return {};
    if (lane == 0 && isA64)
      return selectLoad(load, shape.bits);
  }
  Value vector = get(op.getVector());
  return updateLane(shape, vector, lane, [&](Value part, unsigned field) {
    return builder.value(shape.getLaneForm(Opcode::ld1_lane), {part, getPointer(load.getAddr())},
                         {{Field::lane, field}, alignment});
  });
}

/// The intrinsics of both ISAs for a load or store of `count` registers.
struct neon::StructureRow {
  enum Layout : uint8_t { Consecutive, Interleaved, OneLane, Replicated };

  I::ID a32, a64;
  Opcode opcode;
  unsigned count;
  Layout layout;

  bool isLoad() const { return mach::FormRef(opcode).form->has(mach::Flag::MayLoad); }
};

static constexpr StructureRow kStructures[] = {
    {I::arm_neon_vld1, I::not_intrinsic, Opcode::ld1, 1, StructureRow::Consecutive},
    {I::arm_neon_vld1x2, I::aarch64_neon_ld1x2, Opcode::ld1x2, 2, StructureRow::Consecutive},
    {I::arm_neon_vld1x3, I::aarch64_neon_ld1x3, Opcode::ld1x3, 3, StructureRow::Consecutive},
    {I::arm_neon_vld1x4, I::aarch64_neon_ld1x4, Opcode::ld1x4, 4, StructureRow::Consecutive},
    {I::arm_neon_vld2, I::aarch64_neon_ld2, Opcode::ld2, 2, StructureRow::Interleaved},
    {I::arm_neon_vld3, I::aarch64_neon_ld3, Opcode::ld3, 3, StructureRow::Interleaved},
    {I::arm_neon_vld4, I::aarch64_neon_ld4, Opcode::ld4, 4, StructureRow::Interleaved},
    {I::arm_neon_vld2lane, I::aarch64_neon_ld2lane, Opcode::ld2_lane, 2, StructureRow::OneLane},
    {I::arm_neon_vld3lane, I::aarch64_neon_ld3lane, Opcode::ld3_lane, 3, StructureRow::OneLane},
    {I::arm_neon_vld4lane, I::aarch64_neon_ld4lane, Opcode::ld4_lane, 4, StructureRow::OneLane},
    {I::arm_neon_vld2dup, I::aarch64_neon_ld2r, Opcode::ld2r, 2, StructureRow::Replicated},
    {I::arm_neon_vld3dup, I::aarch64_neon_ld3r, Opcode::ld3r, 3, StructureRow::Replicated},
    {I::arm_neon_vld4dup, I::aarch64_neon_ld4r, Opcode::ld4r, 4, StructureRow::Replicated},
    {I::arm_neon_vst1, I::not_intrinsic, Opcode::st1, 1, StructureRow::Consecutive},
    {I::arm_neon_vst1x2, I::aarch64_neon_st1x2, Opcode::st1x2, 2, StructureRow::Consecutive},
    {I::arm_neon_vst1x3, I::aarch64_neon_st1x3, Opcode::st1x3, 3, StructureRow::Consecutive},
    {I::arm_neon_vst1x4, I::aarch64_neon_st1x4, Opcode::st1x4, 4, StructureRow::Consecutive},
    {I::arm_neon_vst2, I::aarch64_neon_st2, Opcode::st2, 2, StructureRow::Interleaved},
    {I::arm_neon_vst3, I::aarch64_neon_st3, Opcode::st3, 3, StructureRow::Interleaved},
    {I::arm_neon_vst4, I::aarch64_neon_st4, Opcode::st4, 4, StructureRow::Interleaved},
    {I::arm_neon_vst2lane, I::aarch64_neon_st2lane, Opcode::st2_lane, 2, StructureRow::OneLane},
    {I::arm_neon_vst3lane, I::aarch64_neon_st3lane, Opcode::st3_lane, 3, StructureRow::OneLane},
    {I::arm_neon_vst4lane, I::aarch64_neon_st4lane, Opcode::st4_lane, 4, StructureRow::OneLane},
};

static Opcode getConsecutiveOpcode(bool isLoad, unsigned count) {
  static constexpr Opcode kOpcodes[2][4] = {
      {Opcode::st1, Opcode::st1x2, Opcode::st1x3, Opcode::st1x4},
      {Opcode::ld1, Opcode::ld1x2, Opcode::ld1x3, Opcode::ld1x4}};
  return kOpcodes[isLoad][count - 1];
}

VectorSelector::Values VectorSelector::splitList(Value list, unsigned count) {
  unsigned units = mach::getRegType(list).getUnits() / count;
  Values members;
  for (unsigned member = 0; member < count; ++member)
    members.push_back(builder.extract(list, member * units, units));
  return members;
}

/// Stores `stored`, or if that is empty loads and returns `count` registers.
VectorSelector::Values VectorSelector::buildListAccess(mach::FormRef form, AlignedPointer pointer,
                                                       int64_t offset, unsigned count,
                                                       ArrayRef<Value> stored) {
  Values operands = {getPointer(pointer.value, offset)};
  if (!stored.empty())
    operands.insert(operands.begin(), builder.pack(stored));
  if (form && form.form->operands.back().imm)
    operands.push_back(builder.imm(form.form->operands.back().imm->min));
  mach::InstOp access =
      builder.inst(form, operands, getAlignField(llvm::MinAlign(pointer.alignment, offset)));
  return stored.empty() ? splitList(access->getResult(0), count) : Values();
}

VectorSelector::Values VectorSelector::buildLaneAccess(const StructureRow &row, Shape shape,
                                                       AlignedPointer pointer, Values vectors,
                                                       unsigned lane) {
  // ARMv7 can skip every other D register, unless the lanes are bytes.
  bool isSpaced = has(row.opcode, shape);
  bool takesHalves = !isA64 && shape.size() == 128 && !isSpaced;
  unsigned perRegister = takesHalves ? shape.lanes / 2 : shape.lanes;
  bool high = lane >= perRegister;
  Values members = vectors;
  if (takesHalves)
    for (Value &member : members)
      member = buildHalf(member, high);
  mach::InstOp access =
      builder.inst(isSpaced ? shape.getForm(row.opcode) : shape.getLaneForm(row.opcode),
                   {builder.pack(members), getPointer(pointer.value)},
                   {{Field::lane, lane % perRegister}, getAlignField(pointer.alignment)});
  if (!row.isLoad())
    return {};
  members = splitList(access->getResult(0), row.count);
  if (takesHalves)
    for (auto [member, vector] : llvm::zip(members, vectors))
      member = buildUnitInsert(vector, member, high ? 2 : 0);
  return members;
}

VectorSelector::Values VectorSelector::buildStructureAccess(const StructureRow &row, Shape shape,
                                                            AlignedPointer pointer,
                                                            const Values &vectors) {
  if (!isA64 && row.layout == StructureRow::Replicated && shape == Shape{64, 2})
    return llvm::map_to_vector<4>(buildStructureAccess(row, {64, 1}, pointer, {}),
                                  [&](Value half) { return buildConcat(half, half); });
  if (row.layout == StructureRow::Consecutive || shape.lanes == 1) {
    // An ARMv7 list has at most four D registers.
    unsigned most = isA64 ? 4 : 256 / shape.size();
    Values loaded;
    for (unsigned first = 0; first < row.count; first += most) {
      unsigned count = std::min(most, row.count - first);
      loaded.append(buildListAccess(shape.getForm(getConsecutiveOpcode(row.isLoad(), count)),
                                    pointer, first * shape.size() / 8, count,
                                    row.isLoad() ? ArrayRef<Value>()
                                                 : ArrayRef(vectors).slice(first, count)));
    }
    return loaded;
  }

  mach::FormRef form = shape.getForm(row.opcode);
  if (has(form) || shape.bits == 64 || row.layout == StructureRow::Replicated)
    return buildListAccess(form, pointer, 0, row.count, vectors);
  static constexpr Variant kPost[] = {Variant::i8x16_post, Variant::i16x8_post,
                                      Variant::i32x4_post};
  return buildListAccess({row.opcode, kPost[llvm::Log2_32(shape.bits / 8)]}, pointer, 0, row.count,
                         vectors);
}

std::optional<LogicalResult> VectorSelector::selectStructure(Operation *op, unsigned id) {
  const StructureRow *row = llvm::find_if(
      kStructures, [&](const StructureRow &r) { return (isA64 ? r.a64 : r.a32) == id; });
  if (row == std::end(kStructures))
    return std::nullopt;

  // The ISAs order the arguments differently, but in both the first integer is the lane.
  Value pointer;
  Values sources;
  SmallVector<Value, 2> integers;
  for (Value argument : op->getOperands()) {
    if (isa<LLVM::LLVMPointerType>(argument.getType()))
      pointer = argument;
    else if (isa<VectorType>(argument.getType()))
      sources.push_back(argument);
    else
      integers.push_back(argument);
  }
  SmallVector<Type, 8> types(op->getResultTypes());
  if (auto record = types.empty() ? nullptr : dyn_cast<LLVM::LLVMStructType>(types.front()))
    types.assign(record.getBody().begin(), record.getBody().end());
  bool isOneLane = row->layout == StructureRow::OneLane;
  bool hasCounts = types.size() == (row->isLoad() ? row->count : 0) &&
                   sources.size() == (!row->isLoad() || isOneLane ? row->count : 0);
  llvm::append_range(types, ValueRange(sources).getTypes());
  if (!pointer || !hasCounts || !llvm::all_equal(types) || !isa<VectorType>(types.front()) ||
      !Shape::find(types.front()))
    return failOnTypes();
  Shape shape = Shape::find(types.front())->asInteger();
  int64_t lane = isOneLane && !integers.empty() ? matchSplat(integers.front()).value_or(-1) : -1;
  if (isOneLane && (lane < 0 || lane >= shape.lanes))
    return Selector::refuse(op) << "its lane is not a constant within the vectors";

  // Most of ARMv7's end with the alignment.
  int64_t stated =
      integers.size() > (isOneLane ? 1 : 0) ? matchSplat(integers.back()).value_or(1) : 1;
  AlignedPointer address = {pointer, static_cast<uint64_t>(std::max<int64_t>(stated, 1))};
  Values vectors = llvm::map_to_vector<4>(sources, [&](Value source) { return get(source); });
  Values loaded = isOneLane ? buildLaneAccess(*row, shape, address, vectors, lane)
                            : buildStructureAccess(*row, shape, address, vectors);
  return row->isLoad() ? selector.define(op, loaded) : success();
}
