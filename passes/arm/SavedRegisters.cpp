// Which registers a callee keeps, and the frame record, are from "Machine Registers" and "The Frame
// Pointer" in AAPCS32 and AAPCS64. The sets of the other conventions are from llc.

#include "passes/arm/SavedRegisters.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/neon/Neon.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::RegType;

void arm::growStack(mach::InstBuilder &builder, const TargetInfo &target, int64_t bytes) {
  Value stack = builder.physReg(target.getStackPointer());
  for (uint64_t left = llvm::AbsoluteValue(bytes); left != 0;) {
    uint64_t piece = target.getAddendPiece(left);
    target.buildSum(builder, bytes > 0 ? Role::sub : Role::add, stack.getType(), stack, piece);
    annotateLast(builder, {(bytes > 0 ? 1 : -1) * static_cast<int64_t>(piece)});
    left -= piece;
  }
}

/// The units from `first` to `last`.
static constexpr uint64_t getRange(unsigned first, unsigned last) {
  return (uint64_t(2) << last) - (uint64_t(1) << first);
}

static SmallVector<int> listUnits(uint64_t set) {
  SmallVector<int> units;
  for (; set != 0; set &= set - 1)
    units.push_back(llvm::countr_zero(set));
  return units;
}

/// The same change, undone.
static UnwindNote reverse(const UnwindNote &note) {
  UnwindNote reversed = {-note.grows};
  for (size_t index = 0; index < note.saves.size(); index += 2)
    reversed.restores.push_back(note.saves[index]);
  return reversed;
}

namespace {
/// From the top: argument registers, core registers, and d8 upward.
class A32Registers final : public SavedRegisters {
public:
  A32Registers(mach::InstBuilder &builder, const TargetInfo &target, const FrameInfo &info,
               UnitSets written, bool makesCalls)
      : SavedRegisters(target), builder(builder),
        pushedBytes(static_cast<int64_t>(info.pushedBytes)) {
    uint64_t own = getRange(4, 11) & ~uint64_t(target.subtarget.reservedGprs);
    core = written[Bank::gpr] & (own | kRecord);
    if (info.hasRecord)
      core |= kRecord;
    // lr goes along with any other, so that the pop can return.
    if (core != 0 || makesCalls)
      core |= kLink;
    // One more register keeps the stack aligned with no further instruction.
    if (uint64_t spare = own & ~core; core != 0 && getCoreBytes() % 8 != 0)
      core |= spare & -spare;
    doubles = (llvm::bit_width(written[Bank::vector] >> 16 & 0xffff) + 1) / 2;
  }

  uint64_t getBytes() const override { return getCoreBytes() + (8 * doubles); }
  UnitSets getUnits() const override {
    return {core, llvm::maskTrailingOnes<uint64_t>(2 * doubles) << 16};
  }

  void buildSaves() override {
    growStack(builder, target, pushedBytes);
    if (core != 0)
      describeCore().attachTo(buildList(a32::Opcode::push, core));
    if (doubles != 0)
      describeDoubles().attachTo(
          builder.inst(a32::Opcode::vpush, {}, {{a32::Field::count, doubles}}));
  }

  void buildLink() override { pointAt(static_cast<int64_t>(getBytes()) - pushedBytes - 8); }

  bool buildRestores(bool mayReturn) override {
    if (doubles != 0)
      reverse(describeDoubles())
          .attachTo(builder.inst(a32::Opcode::vpop, {}, {{a32::Field::count, doubles}}));
    if (core != 0 && mayReturn && pushedBytes == 0) {
      buildList(a32::Opcode::pop_pc, core & ~kLink);
      return true;
    }
    if (core != 0)
      reverse(describeCore()).attachTo(buildList(a32::Opcode::pop, core));
    growStack(builder, target, -pushedBytes);
    return false;
  }

  void buildRecord() override {
    UnwindNote{8}.attachTo(buildList(a32::Opcode::push, kRecord));
    pointAt(0);
  }

private:
  static constexpr uint64_t kLink = 1 << kA32LinkRegister, kRecord = kLink | 1 << kA32FramePointer;

  int64_t getCoreBytes() const { return pushedBytes + (int64_t(4) * llvm::popcount(core)); }
  /// Without a table gdb reads the prologue, and there it knows an addition but no move.
  void pointAt(int64_t offset) {
    builder.instWithTypes(a32::Opcode::add, target.getGpr(kA32FramePointer),
                          {builder.physReg(target.getStackPointer()), builder.imm(offset)});
  }
  mach::InstOp buildList(a32::Opcode opcode, uint64_t set) {
    return builder.inst(opcode, {}, {{a32::Field::registers, static_cast<int64_t>(set)}});
  }
  UnwindNote describeCore() const {
    UnwindNote note = {getCoreBytes() - pushedBytes};
    for (auto [index, unit] : llvm::enumerate(listUnits(core)))
      note.saves.append({unit, (4 * static_cast<int64_t>(index)) - getCoreBytes()});
    return note;
  }
  UnwindNote describeDoubles() const {
    UnwindNote note = {8 * doubles};
    for (int64_t index = 0; index < doubles; ++index)
      note.saves.append(
          {UnwindNote::kA32FirstDouble + 8 + index, (8 * (index - doubles)) - getCoreBytes()});
    return note;
  }

  mach::InstBuilder &builder;
  int64_t pushedBytes;
  uint64_t core = 0;
  int64_t doubles = 0;
};

/// From the bottom, in pairs: the frame record, core registers and vector registers.
class A64Registers final : public SavedRegisters {
public:
  A64Registers(mach::InstBuilder &builder, const TargetInfo &target, const FrameInfo &info,
               UnitSets written, bool makesCalls)
      : SavedRegisters(target), builder(builder), stack(builder.physReg(target.getStackPointer())),
        pushedBytes(
            static_cast<int64_t>(llvm::alignTo(info.pushedBytes, target.getStackAlignment()))) {
    if (makesCalls)
      written = {written[Bank::gpr] | getRange(0, 17) | kRecord,
                 written[Bank::vector] | (info.preservesVectors ? getRange(0, 31) : 0)};
    uint64_t ownCore = getRange(19, 28) | (info.preservesMost ? getRange(9, 15) : 0);
    uint64_t ownVectors = getRange(8, info.preservesVectors ? 23 : 15);
    core = written[Bank::gpr] & ownCore & ~uint64_t(target.subtarget.reservedGprs);
    vectors = written[Bank::vector] & ownVectors;
    if (uint64_t spare = ownVectors & ~vectors; llvm::popcount(vectors) % 2 != 0)
      vectors |= spare & -spare;

    // The first pair moves the stack pointer, which a pair of Q registers cannot do here.
    bool areWhole = info.preservesVectors && vectors != 0;
    hasRecord = info.hasRecord || (written[Bank::gpr] & kRecord) != 0 || areWhole;
    addPairs(Bank::gpr, hasRecord ? kRecord : 0, 16);
    addPairs(Bank::gpr, core | uint64_t(llvm::popcount(core) % 2) << kA64ZeroRegister, 16);
    addPairs(Bank::vector, vectors, areWhole ? 32 : 16);
    core |= hasRecord ? kRecord : 0;
  }

  uint64_t getBytes() const override { return pushedBytes + bytes; }
  UnitSets getUnits() const override { return {core, vectors}; }

  void buildSaves() override {
    growStack(builder, target, pushedBytes);
    for (const Pair &pair : pairs)
      describe(pair).attachTo(buildStore(pair, bytes));
  }

  void buildLink() override {
    builder.instWithTypes(a64::Opcode::mov, target.getGpr(kA64FramePointer), stack);
  }

  bool buildRestores(bool) override {
    for (const Pair &pair : llvm::reverse(pairs)) {
      mach::FormRef form = getForm(pair, a64::Opcode::ldp, neon::Opcode::ldp);
      reverse(describe(pair))
          .attachTo(pair.offset == 0
                        ? builder.instWithTypes(findTwin(form, "post"),
                                                {pair.first, pair.second, stack.getType()},
                                                {stack, builder.imm(bytes)})
                        : builder.instWithTypes(form, {pair.first, pair.second}, stack,
                                                {{form.form->fields.front().id, pair.offset}}));
    }
    growStack(builder, target, -pushedBytes);
    return false;
  }

  void buildRecord() override {
    UnwindNote{16}.attachTo(buildStore(pairs.front(), 16));
    buildLink();
  }

private:
  static constexpr uint64_t kRecord = getRange(kA64FramePointer, kA64LinkRegister);

  struct Pair {
    RegType first, second;
    int64_t offset, size;
  };

  void addPairs(unsigned bank, uint64_t set, int64_t size) {
    SmallVector<int> units = listUnits(set);
    for (size_t index = 0; index < units.size(); index += 2, bytes += size)
      pairs.push_back({target.getType(bank, 1, units[index]),
                       target.getType(bank, 1, units[index + 1]), bytes, size});
  }
  bool isCore(const Pair &pair) const { return target.getBank(pair.first) == Bank::gpr; }
  mach::FormRef getForm(const Pair &pair, a64::Opcode narrow, neon::Opcode whole) const {
    return pair.size == 32
               ? mach::FormRef(whole, neon::Variant::b128)
               : mach::FormRef(narrow, isCore(pair) ? a64::Variant::x : a64::Variant::d);
  }
  /// The pair at offset 0 first makes room for `room` bytes.
  mach::InstOp buildStore(const Pair &pair, int64_t room) {
    mach::FormRef form = getForm(pair, a64::Opcode::stp, neon::Opcode::stp);
    Value first = builder.physReg(pair.first), second = builder.physReg(pair.second);
    if (pair.offset == 0)
      return builder.instWithTypes(findTwin(form, "pre"), stack.getType(),
                                   {first, second, stack, builder.imm(-room)});
    return builder.inst(form, {first, second, stack},
                        {{form.form->fields.front().id, pair.offset}});
  }
  UnwindNote describe(const Pair &pair) const {
    UnwindNote note = {pair.offset == 0 ? bytes : 0};
    int64_t number = isCore(pair) ? 0 : UnwindNote::kA64FirstVector;
    int64_t offset = pair.offset - bytes - pushedBytes;
    note.saves.append({number + pair.first.getFirst(), offset});
    if (pair.second != target.getGpr(kA64ZeroRegister))
      note.saves.append({number + pair.second.getFirst(), offset + (pair.size / 2)});
    return note;
  }

  mach::InstBuilder &builder;
  Value stack;
  int64_t pushedBytes;
  SmallVector<Pair> pairs;
  uint64_t core = 0, vectors = 0;
  int64_t bytes = 0;
  bool hasRecord = false;
};
} // namespace

bool SavedRegisters::overlaps(RegType reg) const {
  unsigned bank = target.getBank(reg);
  return bank != Bank::nzcv && (getUnits()[bank] >> reg.getFirst() &
                                llvm::maskTrailingOnes<uint64_t>(reg.getUnits())) != 0;
}

std::unique_ptr<SavedRegisters> SavedRegisters::create(mach::InstBuilder &builder,
                                                       const TargetInfo &target,
                                                       const FrameInfo &info, UnitSets written,
                                                       bool makesCalls) {
  if (target.isA64())
    return std::make_unique<A64Registers>(builder, target, info, written, makesCalls);
  return std::make_unique<A32Registers>(builder, target, info, written, makesCalls);
}
