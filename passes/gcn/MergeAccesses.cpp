// Merges loads, or stores, of neighbouring global or private memory into wider ones.
//
// Needs and leaves stage `virtual`.
//
// A load moves up to its neighbour and a store moves down, past accesses that it commutes with.

#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Operands.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNMERGEACCESSES
#include "passes/gcn/Passes.h.inc"

using mach::InstOp;
using O = Opcode;

static constexpr std::array<unsigned, 6> kSizes = {1, 2, 4, 8, 12, 16};
/// The instruction for each size, if there is one that is worth merging.
using Family = std::array<std::optional<Opcode>, kSizes.size()>;
#define LATHE_WORDS(name) O::name##_dword, O::name##_dwordx2, O::name##_dwordx3, O::name##_dwordx4
static constexpr Family kFamilies[] = {
    {O::global_load_ubyte, O::global_load_ushort, LATHE_WORDS(global_load)},
    {O::global_store_byte, O::global_store_short, LATHE_WORDS(global_store)},
    {std::nullopt, std::nullopt, LATHE_WORDS(scratch_load)},
    {std::nullopt, std::nullopt, LATHE_WORDS(scratch_store)},
    {std::nullopt, std::nullopt, O::s_load_dword, O::s_load_dwordx2, std::nullopt,
     O::s_load_dwordx4}};
#undef LATHE_WORDS

static std::optional<Opcode> findOpcode(const Family &family, unsigned bytes) {
  const auto *size = llvm::find(kSizes, bytes);
  return size == kSizes.end() ? std::nullopt : family[size - kSizes.begin()];
}

/// A load that moves up holds its registers for longer, so only this many accesses wait.
static constexpr unsigned kMaxWaiting = 8;

namespace {
struct Access {
  InstOp inst;
  const Family *family = nullptr;
  unsigned bytes = 0;
  /// The operand that a store writes, or -1.
  int data = -1;
  int begin = 0;
  /// Its place among the accesses of the block.
  unsigned position = 0;

  int end() const { return begin + static_cast<int>(bytes); }
};
} // namespace

/// Without a family if the instruction cannot be merged.
static Access describe(const Target &target, InstOp inst) {
  Access access{inst};
  if (!hasFreeRegisters(target, inst))
    return access;
  for (const Family &family : kFamilies)
    if (const auto *found = llvm::find(family, inst.getOpcode<Opcode>()); found != family.end()) {
      access.family = &family;
      access.bytes = kSizes[found - family.begin()];
      access.begin = inst.getField(Field::offset);
    }
  if (access.family && inst.has(mach::Flag::MayStore)) {
    // The data follows the vector part of the address, which these scratch accesses lack.
    auto variant = inst.getVariant<Variant>();
    bool isScratch = findOpcode(*access.family, 4) == O::scratch_store_dword;
    access.data = isScratch && (variant == Variant::saddr || variant == Variant::off) ? 0 : 1;
  }
  return access;
}

/// Whether the two differ in no more than their offsets, sizes and data.
static bool haveSameBase(Access a, Access b) {
  if (!a.family || a.family != b.family || a.inst.getAccess() != b.inst.getAccess() ||
      a.inst.getVariant<Variant>() != b.inst.getVariant<Variant>())
    return false;
  for (auto [index, operand] : llvm::enumerate(a.inst->getOperands()))
    if (static_cast<int>(index) != a.data && operand != b.inst->getOperand(index))
      return false;
  for (auto [desc, x, y] :
       llvm::zip(a.inst.getForm().fields, a.inst.getFields(), b.inst.getFields()))
    if (x != y && desc.id != static_cast<unsigned>(Field::offset))
      return false;
  return true;
}

/// Whether a merge may reach across `later`. A waiting store would move itself, so its bytes are
/// known. For a waiting load it is some neighbour that would move.
static bool mayPass(Access waiting, Access later) {
  InstOp a = waiting.inst, b = later.inst;
  if (a.getAccess() == mach::Access::Invariant || b.getAccess() == mach::Access::Invariant ||
      (!a.has(mach::Flag::MayStore) && !b.has(mach::Flag::MayStore)) ||
      (a.getObject() != 0 && b.getObject() != 0 && a.getObject() != b.getObject()))
    return true;
  return waiting.data >= 0 && haveSameBase(waiting, later) &&
         (waiting.end() <= later.begin || later.end() <= waiting.begin);
}

/// An access like `model`, of another size.
static InstOp resize(mach::InstBuilder &builder, Access model, Opcode opcode, ValueRange operands) {
  SmallVector<mach::FieldValue> fields;
  for (auto [desc, value] : llvm::zip(model.inst.getForm().fields, model.inst.getFields()))
    if (value != desc.defaultValue)
      fields.emplace_back(desc.id, value);
  InstOp inst = builder.inst({opcode, model.inst.getVariant<Variant>()}, operands, fields);
  inst.setAccess(model.inst.getAccess());
  inst.setObject(model.inst.getObject());
  return inst;
}

/// Two values of `bytes` each, or two tuples, side by side.
static Value concatenate(mach::InstBuilder &builder, Value low, Value high, unsigned bytes) {
  constexpr int64_t kLowBytes = 0x0c0c0400;
  if (bytes >= 4)
    return builder.pack({low, high});
  return builder.value(O::v_perm_b32,
                       {high, low, builder.imm(bytes == 1 ? kLowBytes : kLowHalves)});
}

static Value cut(mach::InstBuilder &builder, Value whole, unsigned offset, unsigned bytes) {
  if (bytes >= 4)
    return builder.extract(whole, offset / 4, bytes / 4);
  if (offset != 0)
    return builder.value(O::v_lshrrev_b32, {builder.imm(8 * offset), whole});
  return builder.value(O::v_and_b32, {whole, builder.imm((1 << 8 * bytes) - 1)});
}

/// Null unless the two are neighbours that one instruction covers.
static InstOp tryMerge(mach::InstBuilder &builder, Access first, Access second) {
  if (!haveSameBase(first, second) || first.inst.getObject() != second.inst.getObject())
    return {};
  auto [low, high] =
      first.begin < second.begin ? std::pair(first, second) : std::pair(second, first);
  std::optional<Opcode> opcode = findOpcode(*low.family, low.bytes + high.bytes);
  // A tuple that starts at an odd word would be copied.
  if (low.end() != high.begin || !opcode || (high.bytes > 4 && low.bytes % 8 != 0))
    return {};

  bool stores = low.data >= 0;
  builder.moveBefore((first.position < second.position) == stores ? second.inst : first.inst);
  SmallVector<Value, 3> operands(low.inst->getOperands());
  if (stores)
    operands[low.data] =
        concatenate(builder, operands[low.data], high.inst->getOperand(low.data), low.bytes);
  InstOp merged = resize(builder, low, *opcode, operands);
  if (!stores)
    for (auto [part, offset] : {std::pair(low, 0U), std::pair(high, low.bytes)})
      part.inst->getResult(0).replaceAllUsesWith(
          cut(builder, merged->getResult(0), offset, part.bytes));
  low.inst->erase();
  high.inst->erase();
  return merged;
}

/// Leaves out the last words of a vector load if nothing reads them. They would hold registers, and
/// whatever took those next would wait for the load.
static Access trim(mach::InstBuilder &builder, const Target &target, Access load) {
  if (load.data >= 0 || load.bytes <= 4 || load.inst.getForm().hasTrait(Trait::smem))
    return load;
  unsigned words = 1;
  for (Operation *user : load.inst->getUsers()) {
    auto view = dyn_cast<mach::ExtractOp>(user);
    if (!view)
      return load;
    words = std::max<unsigned>(words, view.getOffset() + view.getType().getUnits());
  }
  if (4 * words == load.bytes)
    return load;
  builder.moveBefore(load.inst);
  InstOp shorter =
      resize(builder, load, *findOpcode(*load.family, 4 * words), load.inst->getOperands());
  load.inst->replaceAllUsesWith(shorter);
  load.inst->erase();
  return describe(target, shorter);
}

static void mergeAccesses(mach::InstBuilder &builder, const Target &target, Block &block) {
  SmallVector<Access, kMaxWaiting> waiting;
  unsigned position = 0;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    auto inst = dyn_cast<InstOp>(op);
    if (inst ? inst.has(mach::Flag::HasSideEffects) || inst.getAccess() == mach::Access::Volatile ||
                   inst.hasImplicitRegisters() || target.getStateWrites(inst) != 0
             : !mach::isName(&op)) {
      waiting.clear();
      continue;
    }
    if (!inst || inst.getForm().hasTrait(Trait::ds) ||
        !(inst.has(mach::Flag::MayLoad) || inst.has(mach::Flag::MayStore)))
      continue;
    Access access = describe(target, inst);
    if (access.family)
      access = trim(builder, target, access);
    access.position = ++position;
    llvm::erase_if(waiting, [&](const Access &other) { return !mayPass(other, access); });
    if (!access.family)
      continue;
    for (size_t index = waiting.size(); index-- != 0;)
      if (InstOp merged = tryMerge(builder, waiting[index], access)) {
        unsigned place =
            access.data >= 0 ? position : std::min(access.position, waiting[index].position);
        access = describe(target, merged);
        access.position = place;
        waiting.erase(waiting.begin() + index);
        index = waiting.size();
      }
    if (waiting.size() == kMaxWaiting)
      waiting.erase(waiting.begin());
    waiting.push_back(access);
  }
}

namespace {
struct MergeAccesses : impl::GcnMergeAccessesBase<MergeAccesses> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    markAnalysesPreserved<mach::ImplicitState>();
    mach::InstBuilder builder(func, *target);
    walkBlocks(func.getBody(), [&](Block *block) { mergeAccesses(builder, *target, *block); });
  }
};
} // namespace

} // namespace lathe::gcn
