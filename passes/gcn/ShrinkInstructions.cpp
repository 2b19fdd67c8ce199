// Chooses 32-bit encodings, sets two registers to a constant with one instruction, and folds
// constants and negations that have one reader.
//
// Needs: stage `linear`, since the short forms fix masks to VCC and tie an addend to the result.

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Target.h"
#include "passes/analysis/LiveRegisters.h"
#include "passes/gcn/Operands.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

#include <bitset>

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSHRINKINSTRUCTIONS
#include "passes/gcn/Passes.h.inc"

static bool hasRegistersOf(const mach::Form &form, TypeRange results, ValueRange operands) {
  auto isInPlace = [](const mach::OperandDesc &desc, Type type) {
    return desc.fixed < 0 ||
           (isa<mach::RegType>(type) && cast<mach::RegType>(type).getFirst() == desc.fixed);
  };
  for (auto [desc, type] : llvm::zip(form.results, results))
    if (!isInPlace(desc, type) || (desc.tiedTo >= 0 && operands[desc.tiedTo].getType() != type))
      return false;
  for (auto [desc, operand] : llvm::zip(form.operands, operands))
    if (!isInPlace(desc, operand.getType()))
      return false;
  return true;
}

/// Replaces `inst` if `variant` can hold its results and these operands.
static bool tryReplace(mach::InstBuilder &builder, mach::InstOp inst, mach::FormRef variant,
                       ValueRange operands) {
  const mach::Form *form = builder.getTarget().findForm(variant);
  if (!form || !hasRegistersOf(*form, inst->getResultTypes(), operands) ||
      !canEncode(builder.getTarget(), *form, operands))
    return false;
  builder.replace(inst, variant, operands);
  return true;
}

static mach::FormRef getShortVariant(mach::InstOp inst) {
  Opcode opcode = *inst.getOpcode<Opcode>();
  if (opcode == Opcode::v_fma_f32)
    opcode = Opcode::v_fmac_f32;
  else if (opcode == Opcode::v_mad_f32)
    opcode = Opcode::v_mac_f32;
  else if (opcode == Opcode::v_fma_f64)
    opcode = Opcode::v_fmac_f64;
  return {opcode, Variant::e32};
}

static void shrinkVectorInstruction(mach::InstBuilder &builder, mach::InstOp inst) {
  mach::FormRef variant = getShortVariant(inst);
  bool isLong = hasLongForm(inst) && &inst.getForm() != variant.form;
  if (!variant || !isLong || !inst.hasDefaultFields())
    return;
  SmallVector<Value, 4> operands(inst.getSources());
  if (tryReplace(builder, inst, variant, operands))
    return;
  mach::FormRef mirror = inst.has(mach::Flag::Commutes) ? variant : variant.getPartner();
  if (!mirror)
    return;
  std::swap(operands[0], operands[1]);
  tryReplace(builder, inst, mirror, operands);
}

/// Some literals have 16 bits, or are an inline constant with its bits reversed.
static void shrinkMove(mach::InstBuilder &builder, mach::InstOp inst) {
  std::optional<int64_t> value = mach::matchImm(inst->getOperand(0));
  unsigned bank = builder.getTarget().getBank(inst->getResult(0));
  if (!value || isInlineConstant(*value, 32) || bank > Bank::vgpr || inst->getNumOperands() != 1)
    return;
  auto word = static_cast<int32_t>(*value);
  auto reversed = static_cast<int32_t>(llvm::reverseBits(static_cast<uint32_t>(word)));
  if (bank == Bank::sgpr && llvm::isInt<16>(word))
    builder.replace(inst, Opcode::s_movk_i32, builder.imm(word));
  else if (isInlineInteger(reversed))
    builder.replace(inst,
                    bank == Bank::sgpr ? mach::FormRef(Opcode::s_brev_b32)
                                       : mach::FormRef(Opcode::v_bfrev_b32, Variant::e32),
                    builder.imm(reversed));
}

/// Each scalar instruction, and one that has 16 bits for its second source.
#define LATHE_SHORT(order)                                                                         \
  {Opcode::s_cmp_##order##_i32, Opcode::s_cmpk_##order##_i32}, {                                   \
    Opcode::s_cmp_##order##_u32, Opcode::s_cmpk_##order##_u32                                      \
  }
static constexpr std::pair<Opcode, Opcode> kShortConstants[] = {
    LATHE_SHORT(eq),
    LATHE_SHORT(lg),
    LATHE_SHORT(lt),
    LATHE_SHORT(le),
    LATHE_SHORT(gt),
    LATHE_SHORT(ge),
    {Opcode::s_add_i32, Opcode::s_addk_i32},
    {Opcode::s_mul_i32, Opcode::s_mulk_i32}};
#undef LATHE_SHORT

static void shrinkScalarInstruction(mach::InstBuilder &builder, mach::InstOp inst) {
  std::optional<int64_t> value =
      inst.getSources().size() == 2 ? mach::matchImm(inst->getOperand(1)) : std::nullopt;
  if (!value || isInlineConstant(*value, 32))
    return;
  const auto *row = llvm::find_if(kShortConstants, [&](auto pair) { return inst.is(pair.first); });
  if (row == std::end(kShortConstants))
    return;
  SmallVector<Value, 2> operands(inst.getSources());
  if (mach::FormRef(row->second).form->results.front().tiedTo >= 0)
    std::swap(operands[0], operands[1]);
  tryReplace(builder, inst, row->second, operands);
}

namespace {
/// Folds a scalar instruction into the only one that reads its result.
class ScalarFolder {
public:
  explicit ScalarFolder(mach::InstBuilder &builder)
      : builder(builder), target(builder.getTarget()) {}

  void run(Region &body) {
    mach::LiveRegisters<Sgprs> liveness(
        body, [&](Operation &op) { return getReads(&op); },
        [&](Operation &op) { return collect(op.getResultTypes()); });
    for (Block &block : body)
      fold(block, liveness.getLiveOut(&block));
  }

private:
  using Sgprs = std::bitset<kExec>;

  template <typename Types>
  Sgprs collect(const Types &types) const {
    Sgprs set;
    for (Type type : types)
      if (Units units(target, type); units.begin < set.size())
        for (unsigned unit = units.begin; unit < std::min<size_t>(units.end, set.size()); ++unit)
          set[unit] = true;
    return set;
  }

  /// A callee, a caller or inline assembly may read registers that the op does not name.
  Sgprs getReads(Operation *op) const {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (inst ? inst.is(Opcode::s_call) || (inst.has(mach::Flag::HasSideEffects) &&
                                           op->getNumOperands() + op->getNumResults() != 0)
             : !isa<mach::BranchOp>(op))
      return ~Sgprs();
    Sgprs named = collect(op->getOperandTypes());
    return inst && inst.is(Opcode::s_return) ? named | ~Sgprs() << kReturnAddress : named;
  }

  /// `s_mov_b32 s, literal`, where the reader has room for it.
  bool foldLiteral(mach::InstOp move, mach::InstOp reader) {
    if (!move.is(Opcode::s_mov_b32) || !mach::matchImm(move->getOperand(0)) ||
        reader.getVariant<Variant>() != Variant::e32 ||
        reader->getOperand(0).getType() != move->getResult(0).getType())
      return false;
    const mach::Form &form = target.getForm(reader);
    SmallVector<Value, 3> operands(reader.getSources());
    operands[0] = move->getOperand(0);
    if ((collect(ValueRange(operands).getTypes()) & collect(move->getResultTypes())).any() ||
        !canEncode(target, form, operands))
      return false;
    reader->setOperand(0, operands[0]);
    return true;
  }

  /// `s_xor_b64 s, mask, -1`, just before EXEC is narrowed to it.
  bool foldNegation(mach::InstOp negation, mach::InstOp reader) {
    bool saves = reader.is(Opcode::s_and_saveexec_b64);
    if (!negation.is(Opcode::s_xor_b64) || mach::matchImm(negation->getOperand(1)) != -1 ||
        !(saves || reader.is(Opcode::s_and_b64)))
      return false;
    Type mask = negation->getResult(0).getType();
    unsigned index = saves ? 0 : 1;
    SmallVector<Value, 2> operands(reader.getSources());
    if (operands[index].getType() != mask ||
        !(Units(target, operands[1 - index].getType()) == kExecUnits))
      return false;
    operands[index] = negation->getOperand(0);
    builder.replace(reader, saves ? Opcode::s_andn1_saveexec_b64 : Opcode::s_andn2_b64, operands);
    return true;
  }

  /// `live` starts as the SGPRs that are read after the block.
  void fold(Block &block, Sgprs live) {
    // For each SGPR, the reader of its value further down, if there is just one.
    std::array<Operation *, kExec> readers = {};
    Operation *following = nullptr;
    for (Operation *previous = &block.back(); previous;) {
      Operation &op = *std::exchange(previous, previous->getPrevNode());
      if (mach::isName(&op))
        continue;
      auto inst = dyn_cast<mach::InstOp>(op);
      Units result = op.getNumResults() == 1 ? Units(target, op.getResultTypes()[0]) : Units();
      if (inst && !inst.hasImplicitRegisters() && result.end != 0 && result.end <= kExec &&
          !target.isReserved(mach::getRegType(op.getResult(0)))) {
        auto reader = dyn_cast_if_present<mach::InstOp>(readers[result.begin]);
        if (reader && reader == readers[result.end - 1] && !reader.hasImplicitRegisters() &&
            reader->getNumOperands() != 0 &&
            llvm::all_of(op.getUsers(), [&](Operation *user) { return user == reader; }) &&
            (foldLiteral(inst, reader) || (reader == following && foldNegation(inst, reader)))) {
          // What the reader reads now is live, and is not folded again.
          live |= collect(op.getOperandTypes());
          if (!inst.is(Opcode::s_mov_b32))
            readers.fill(nullptr);
          readers[result.begin] = following = nullptr;
          op.erase();
          continue;
        }
      }
      for (Type type : op.getResultTypes())
        for (unsigned unit : Units(target, type).each())
          if (unit < kExec) {
            live.reset(unit);
            readers[unit] = nullptr;
          }
      Sgprs reads = getReads(&op);
      if (reads.all())
        readers.fill(nullptr);
      for (Type type : op.getOperandTypes())
        for (unsigned unit : Units(target, type).each())
          if (unit < kExec)
            readers[unit] = live[unit] || reads.all() ? nullptr : &op;
      live |= reads;
      following = &op;
    }
  }

  mach::InstBuilder &builder;
  const mach::TargetInfo &target;
};

/// Joins the moves of constants to the two halves of a pair, within a run of such moves.
class ConstantPairer {
public:
  explicit ConstantPairer(mach::InstBuilder &builder)
      : builder(builder), target(builder.getTarget()) {}

  void visit(Operation *op) {
    auto inst = dyn_cast<mach::InstOp>(op);
    bool isMove = inst && (inst.is(Opcode::s_mov_b32) || inst.is(Opcode::v_mov_b32)) &&
                  inst->getNumOperands() == 1 && inst.hasDefaultFields() &&
                  !inst.hasImplicitRegisters() && mach::matchImm(inst->getOperand(0));
    if (!isMove)
      return halves.clear();
    mach::RegType type = mach::getRegType(inst->getResult(0));
    unsigned bank = target.getBank(type);
    if (bank > Bank::vgpr || target.isReserved(type))
      return halves.clear();
    halves[{bank, type.getFirst()}] = inst;
    int first = type.getFirst() & ~1;
    mach::InstOp low = halves.lookup({bank, first}), high = halves.lookup({bank, first + 1});
    if (!low || !high)
      return;
    auto value = static_cast<int64_t>(
        llvm::Make_64(*mach::matchImm(high->getOperand(0)), *mach::matchImm(low->getOperand(0))));
    mach::FormRef variant =
        bank == Bank::sgpr ? Opcode::s_mov_b64 : mach::FormRef(Opcode::v_mov_b64, Variant::e32);
    if (!isInlineConstant(value, 64) || !target.findForm(variant))
      return;
    builder.moveBefore(inst);
    builder.instWithTypes(variant, target.getType(bank, 2, first), builder.imm(value));
    for (int unit : {first, first + 1}) {
      halves.lookup({bank, unit}).erase();
      halves.erase({bank, unit});
    }
  }

private:
  mach::InstBuilder &builder;
  const mach::TargetInfo &target;
  llvm::SmallDenseMap<std::pair<unsigned, int>, mach::InstOp> halves;
};

struct ShrinkInstructions : impl::GcnShrinkInstructionsBase<ShrinkInstructions> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    ConstantPairer pairer(builder);
    walkOps(func.getBody(), [&](Operation *op) { pairer.visit(op); });
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      if (inst.getForm().hasTrait(Trait::valu))
        shrinkVectorInstruction(builder, inst);
    });
    if (llvm::all_of(func.getBody().getOps(),
                     [](Operation &op) { return op.getNumRegions() == 0; }))
      ScalarFolder(builder).run(func.getBody());
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      if (inst.is(Opcode::s_mov_b32) || (inst.is(Opcode::v_mov_b32) && inst.isMove()))
        shrinkMove(builder, inst);
      else if (inst.getForm().hasTrait(Trait::salu))
        shrinkScalarInstruction(builder, inst);
    });
  }
};
} // namespace

} // namespace lathe::gcn
