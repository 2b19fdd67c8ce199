// Lets instructions read and write parts of registers themselves, in place of the shifts and masks
// around them: through SDWA, `op_sel`, v_perm_b32, v_fma_mix_f32 and dot products.
//
// Needs and leaves stage `virtual`. It runs before gcn-legalize-operands, which finds room for the
// constants that it makes.
//
// Each block is visited backwards, so that a user sees an extraction before that is rewritten.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Moves.h"
#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Operands.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNFOLDPARTS
#include "passes/gcn/Passes.h.inc"

using mach::InstOp;
using mach::matchImm;
using O = Opcode;

/// Values of the SDWA fields.
static constexpr unsigned kWord0 = 4, kWord1 = 5;
/// The selector of v_perm_b32 for a byte of zeros.
static constexpr unsigned kZeroByte = 0x0c;

namespace {
/// `width` bits of `source` from bit `offset`, extended to 32.
struct Part {
  Value source;
  unsigned offset = 0, width = 32;
  bool isSigned = false;

  explicit operator bool() const { return source != nullptr; }
  bool is(unsigned bits) const { return source && width == bits && offset % bits == 0; }
};

/// A byte of a register, or zero if `source` is null.
struct Byte {
  Value source;
  unsigned index = 0;
};

class PartFolder {
public:
  PartFolder(mach::FuncOp func, const Target &target) : target(target), builder(func, target) {}
  void run(Block &block);

private:
  bool isFreeVgpr(Value value) const {
    return !isScalar(target, value) && target.getBank(value) == Bank::vgpr && !isPinned(value);
  }
  InstOp getProducer(Value value) const;
  Part matchExtraction(Value value) const;
  Part findPart(Value value, unsigned demanded = 32) const;
  Byte trace(Byte byte, unsigned depth) const;
  const mach::Form *findSdwa(InstOp inst, Variant variant) const;
  bool takesPart(OpOperand &use) const;

  void visit(InstOp inst);
  bool mergeExtractions(InstOp inst);
  bool gatherBytes(InstOp root, unsigned depth);
  bool writeHighHalf(InstOp pack);
  bool formDotProducts(InstOp root);
  bool mixPrecisions(InstOp fma);
  InstOp readParts(InstOp inst);
  void replace(InstOp old, Value value);

  const Target &target;
  mach::InstBuilder builder;
  Block *current = nullptr;
};
} // namespace

/// The instruction of this block that makes `value` with no modifier, or null.
InstOp PartFolder::getProducer(Value value) const {
  auto inst = value.getDefiningOp<InstOp>();
  bool isPlain = inst && inst->getBlock() == current && inst.isPure() && hasLongForm(inst) &&
                 inst.hasDefaultFields() && !isPinned(value);
  return isPlain ? inst : InstOp();
}

Part PartFolder::matchExtraction(Value value) const {
  InstOp inst = getProducer(value);
  if (!inst)
    return {};
  auto constant = [&](unsigned index) {
    return static_cast<uint32_t>(matchImm(inst->getOperand(index)).value_or(-1));
  };
  Part part;
  if (inst.is(O::v_and_b32) && llvm::isMask_32(constant(1)))
    part = {inst->getOperand(0), 0, unsigned(llvm::popcount(constant(1)))};
  else if (inst.is(O::v_lshrrev_b32) || inst.is(O::v_ashrrev_i32))
    part = {inst->getOperand(1), constant(0), 32 - constant(0), inst.is(O::v_ashrrev_i32)};
  else if (inst.is(O::v_bfe_u32) || inst.is(O::v_bfe_i32))
    part = {inst->getOperand(0), constant(1), constant(2), inst.is(O::v_bfe_i32)};
  bool isValid = part && part.offset < 32 && part.width != 0 && part.width < 32 &&
                 part.offset + part.width <= 32 && isFreeVgpr(part.source);
  return isValid ? part : Part();
}

/// A part that agrees with `value` in its lowest `demanded` bits, or null.
Part PartFolder::findPart(Value value, unsigned demanded) const {
  Part part = matchExtraction(value);
  if (!part)
    return {};
  if (part.width >= demanded)
    part = {part.source, part.offset, demanded};
  Part inner = matchExtraction(part.source);
  if (inner && part.offset + part.width <= inner.width)
    return {inner.source, inner.offset + part.offset, part.width, part.isSigned};
  return part;
}

/// Where a byte comes from, up to `depth` instructions back.
Byte PartFolder::trace(Byte byte, unsigned depth) const {
  if (std::optional<int64_t> constant = matchImm(byte.source))
    return (*constant >> 8 * byte.index & 0xff) == 0 ? Byte() : byte;
  InstOp inst = depth == 0 ? InstOp() : getProducer(byte.source);
  if (!inst)
    return byte;
  auto follow = [&](Value source, unsigned index) {
    return isFreeVgpr(source) ? trace({source, index}, depth - 1) : byte;
  };
  unsigned bit = 8 * byte.index;
  if (Part part = matchExtraction(byte.source)) {
    if (bit >= part.width && !part.isSigned)
      return {};
    bool isWhole = bit + 8 <= part.width && part.offset % 8 == 0;
    return isWhole ? follow(part.source, byte.index + part.offset / 8) : byte;
  }
  if (inst.is(O::v_or_b32)) {
    Byte left = follow(inst->getOperand(0), byte.index);
    Byte right = follow(inst->getOperand(1), byte.index);
    return !left.source ? right : !right.source ? left : byte;
  }
  if (inst.is(O::v_lshlrev_b32)) {
    int64_t count = matchImm(inst->getOperand(0)).value_or(1) & 31;
    if (count % 8 == 0)
      return bit < count ? Byte() : follow(inst->getOperand(1), byte.index - count / 8);
  } else if (inst.is(O::v_and_b32) || inst.is(O::v_perm_b32)) {
    std::optional<int64_t> constant = matchImm(inst.getSources().back());
    if (!constant)
      return byte;
    unsigned choice = *constant >> bit & 0xff;
    if (inst.is(O::v_and_b32))
      return choice == 0 ? Byte() : choice == 0xff ? follow(inst->getOperand(0), byte.index) : byte;
    if (choice == kZeroByte)
      return {};
    if (choice < 8)
      return follow(inst->getOperand(choice < 4 ? 1 : 0), choice % 4);
  }
  return byte;
}

void PartFolder::replace(InstOp old, Value value) {
  old->getResult(0).replaceAllUsesWith(value);
  old->erase();
}

/// Makes one instruction of a shift and a mask, or of two shifts.
bool PartFolder::mergeExtractions(InstOp inst) {
  Part outer = matchExtraction(inst->getResult(0));
  if (!outer)
    return false;
  Part part = findPart(inst->getResult(0));
  if (part.source == outer.source)
    return false;
  builder.replace(inst, part.isSigned ? O::v_bfe_i32 : O::v_bfe_u32,
                  {part.source, builder.imm(part.offset), builder.imm(part.width)});
  return true;
}

/// Makes one v_perm_b32 of a value whose bytes come from two registers at most.
bool PartFolder::gatherBytes(InstOp root, unsigned depth) {
  Value result = root->getResult(0);
  SmallVector<Value, 4> sources;
  uint32_t pattern = 0;
  for (unsigned index = 0; index < 4; ++index) {
    Byte byte = trace({result, index}, depth);
    if (byte.source && !llvm::is_contained(sources, byte.source))
      sources.push_back(byte.source);
    if (byte.source == result || sources.size() > 2)
      return false;
    pattern |= (byte.source ? byte.index + (byte.source == sources[0] ? 0 : 4) : kZeroByte)
               << 8 * index;
  }
  if (sources.empty())
    return false;
  if (pattern == 0x03020100 && !mach::getRegType(sources[0]).isAssigned()) {
    replace(root, sources[0]);
    return true;
  }
  // An `or` fuses with one of its operands anyway, and needs no pattern.
  auto vanishes = [&](Value value) { return value.hasOneUse() && !is_contained(sources, value); };
  if (root.is(O::v_or_b32) && !llvm::all_of(root.getSources(), vanishes))
    return false;
  InstOp pack = builder.replace(root, O::v_perm_b32,
                                {sources.back(), sources[0], builder.imm(int32_t(pattern))});
  if (pattern == kLowHalves)
    writeHighHalf(pack);
  return true;
}

/// The form, if it has all the modifiers of `inst` and fixes no register.
const mach::Form *PartFolder::findSdwa(InstOp inst, Variant variant) const {
  const mach::Form *form = target.findForm({*inst.getOpcode<Opcode>(), variant});
  if (!form || !inst.isPure() || inst.has(mach::Flag::IsMove) || form->results.size() != 1 ||
      form->findField(Field::src0_sel) < 0 || form->results[0].fixed >= 0 ||
      llvm::any_of(form->operands, [](const mach::OperandDesc &desc) { return desc.fixed >= 0; }))
    return nullptr;
  // A conversion from fp8 gives the selection another meaning.
  if (form->findField(Field::dst_sel) < 0 && form->operands.size() == 1)
    return nullptr;
  for (auto [desc, value] : llvm::zip(inst.getForm().fields, inst.getFields()))
    if (value != desc.defaultValue && form->findField(desc.id) < 0)
      return nullptr;
  return form;
}

/// Has the instruction that makes the high half write it next to the low one.
bool PartFolder::writeHighHalf(InstOp pack) {
  Value high = pack->getOperand(0), low = pack->getOperand(1);
  auto producer = high.getDefiningOp<InstOp>();
  auto isOwn = [&](Value value) {
    return value.hasOneUse() && isFreeVgpr(value) && value.getDefiningOp<InstOp>() &&
           value.getParentBlock() == current;
  };
  if (!isOwn(high) || !isOwn(low) || !hasLongForm(producer) ||
      !llvm::all_of(producer->getOperands(), [&](Value value) { return isFreeVgpr(value); }) ||
      !findSdwa(producer, Variant::sdwa_merge))
    return false;
  producer->moveBefore(pack);
  producer = readParts(producer);
  if (!findSdwa(producer, Variant::sdwa_merge))
    return false;
  SmallVector<Value, 3> operands(producer.getSources());
  operands.push_back(low);
  producer =
      builder.replace(producer, {*producer.getOpcode<Opcode>(), Variant::sdwa_merge}, operands);
  producer.setField(Field::dst_sel, kWord1);
  replace(pack, producer->getResult(0));
  return true;
}

/// Finds, among the terms of a sum, the products of all four bytes of two registers.
bool PartFolder::formDotProducts(InstOp root) {
  constexpr unsigned kMaxTerms = 40;
  auto isInnerSum = [&](Value value) {
    InstOp sum = getProducer(value);
    return sum && sum.is(O::v_add_u32) && value.hasOneUse();
  };
  Value result = root->getResult(0);
  if (auto user = result.hasOneUse() ? dyn_cast<InstOp>(*result.user_begin()) : InstOp();
      !target.has(Feature::dot) || (user && user.is(O::v_add_u32)))
    return false;
  SmallVector<Value> terms, pending(root.getSources());
  while (!pending.empty()) {
    Value term = pending.pop_back_val();
    if (terms.size() + pending.size() < kMaxTerms && isInnerSum(term))
      llvm::append_range(pending, term.getDefiningOp()->getOperands());
    else
      terms.push_back(term);
  }
  if (terms.size() < 4 || llvm::any_of(terms, isPinned))
    return false;

  struct Dot {
    Value a, b;
    bool isSigned;
    std::array<Value *, 4> products = {};
  };
  SmallVector<Dot, 2> dots;
  for (Value &term : terms) {
    InstOp product = getProducer(term);
    if (!product || !(product.is(O::v_mul_u32_u24) || product.is(O::v_mul_i32_i24)))
      continue;
    Part a = findPart(product->getOperand(0)), b = findPart(product->getOperand(1));
    if (!a.is(8) || !b.is(8) || a.offset != b.offset || a.isSigned != b.isSigned ||
        (a.isSigned && product.is(O::v_mul_u32_u24)))
      continue;
    Dot *dot = llvm::find_if(dots, [&](const Dot &d) {
      return d.isSigned == a.isSigned &&
             ((d.a == a.source && d.b == b.source) || (d.a == b.source && d.b == a.source));
    });
    if (dot == dots.end())
      dot = &dots.emplace_back(Dot{a.source, b.source, a.isSigned});
    dot->products[a.offset / 8] = &term;
  }
  llvm::erase_if(dots, [](const Dot &dot) { return llvm::is_contained(dot.products, nullptr); });
  if (dots.empty())
    return false;

  for (const Dot &dot : dots)
    for (Value *product : dot.products)
      *product = nullptr;
  builder.moveBefore(root);
  Value sum;
  for (Value term : terms)
    if (term)
      sum = sum ? builder.value(O::v_add_u32, {sum, term}) : term;
  for (const Dot &dot : dots)
    sum = builder.value(dot.isSigned ? O::v_dot4_i32_i8 : O::v_dot4_u32_u8,
                        {dot.a, dot.b, sum ? sum : builder.imm(0)});
  replace(root, sum);
  return true;
}

/// Folds conversions from f16 into an f32 multiply-add.
bool PartFolder::mixPrecisions(InstOp fma) {
  SmallVector<Value, 3> operands(fma.getSources());
  if (!target.has(Feature::fma_mix) || fma.getField(Field::omod) != 0 ||
      !llvm::all_of(ValueRange(operands).getTypes(), llvm::IsaPred<mach::RegType>))
    return false;
  int halves = 0, highs = 0;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    InstOp conversion = getProducer(operand);
    if (!conversion || !conversion.is(O::v_cvt_f32_f16) || !conversion->hasOneUse() ||
        !isFreeVgpr(conversion->getOperand(0)))
      continue;
    operand = conversion->getOperand(0);
    halves |= 1 << index;
    if (Part part = findPart(operand, 16); part.is(16)) {
      operand = part.source;
      highs |= int(part.offset / 16) << index;
    }
  }
  if (halves == 0)
    return false;
  InstOp mix = builder.replace(fma, O::v_fma_mix_f32, operands);
  mix.setField(Field::op_sel_hi, halves);
  mix.setField(Field::op_sel, highs);
  return true;
}

/// How many low bits of an operand the instruction reads.
static unsigned getDemandedBits(InstOp inst, unsigned index) {
  const mach::Form &form = inst.getForm();
  if (inst.is(O::v_mul_u32_u24) || inst.is(O::v_mul_i32_i24))
    return 24;
  bool isHalf = form.operands[index].imm && getConstantWidth(form.operands[index]) == 16 &&
                form.findField(Field::op_sel_hi) < 0 && inst.getField(Field::op_sel) == 0;
  return isHalf ? 16 : 32;
}

/// Whether SDWA can do the extraction that makes this operand.
bool PartFolder::takesPart(OpOperand &use) const {
  auto inst = dyn_cast<InstOp>(use.getOwner());
  if (!inst || inst->getBlock() != current || !inst.getOpcode<Opcode>() || !hasLongForm(inst))
    return false;
  const mach::Form *form = findSdwa(inst, Variant::sdwa);
  unsigned index = use.getOperandNumber();
  if (!form)
    return false;
  unsigned demanded = getDemandedBits(inst, index);
  Part part = findPart(use.get(), demanded);
  int sext = form->findField(Field::sext);
  bool isInteger = sext >= 0 && (form->fields[sext].max >> index & 1) != 0;
  return isInteger ? part.is(8) || part.is(16) : demanded == 16 && part.is(16);
}

/// Returns what stands for `inst` afterwards.
InstOp PartFolder::readParts(InstOp inst) {
  SmallVector<Value, 3> operands(inst.getSources());
  SmallVector<Part, 3> parts(operands.size());
  int highs = 0;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    unsigned demanded = getDemandedBits(inst, index);
    Part part = findPart(operand, demanded);
    if (!part)
      continue;
    if (part.offset == 0 && part.width == demanded) {
      inst->setOperand(index, operand = part.source);
    } else if (inst.is(O::v_fma_f16) && demanded == 16 && part.is(16)) {
      inst->setOperand(index, operand = part.source);
      highs |= 1 << index;
    } else if ((inst.is(O::v_cvt_f32_u32) || inst.is(O::v_cvt_f32_i32)) && part.is(8) &&
               !part.isSigned) {
      constexpr Opcode kBytes[] = {O::v_cvt_f32_ubyte0, O::v_cvt_f32_ubyte1, O::v_cvt_f32_ubyte2,
                                   O::v_cvt_f32_ubyte3};
      return builder.replace(inst, kBytes[part.offset / 8], part.source);
    } else if (!llvm::hasNItemsOrMore(operand.getUses(), 4) &&
               llvm::all_of(operand.getUses(), [&](OpOperand &use) { return takesPart(use); })) {
      // SDWA is the longer encoding, so it pays only if the extraction goes.
      parts[index] = part;
    }
  }
  if (highs != 0)
    inst.setField(Field::op_sel, highs);
  if (llvm::none_of(parts, [](const Part &part) { return bool(part); }))
    return inst;

  builder.moveBefore(inst);
  for (auto [operand, part] : llvm::zip(operands, parts))
    if (part)
      operand = part.source;
    else if (!isa<mach::RegType>(operand.getType()))
      operand = moveTo(builder, operand, Bank::sgpr, 1);
  inst = builder.replace(inst, {*inst.getOpcode<Opcode>(), Variant::sdwa}, operands);
  for (auto [index, part] : llvm::enumerate(parts)) {
    if (!part)
      continue;
    inst.setField(index == 0 ? Field::src0_sel : Field::src1_sel,
                  int(part.width == 8 ? part.offset / 8 : kWord0 + part.offset / 16));
    if (part.isSigned)
      inst.setField(Field::sext, inst.getField(Field::sext) | 1 << index);
  }
  return inst;
}

void PartFolder::visit(InstOp inst) {
  if (getProducer(inst->getResult(0))) {
    if (inst.is(O::v_perm_b32) || inst.is(O::v_or_b32))
      for (unsigned depth : {5, 2, 1})
        if (gatherBytes(inst, depth))
          return;
    if (mergeExtractions(inst) || (inst.is(O::v_add_u32) && formDotProducts(inst)))
      return;
  }
  if (!inst.is(O::v_fma_f32) || !mixPrecisions(inst))
    readParts(inst);
}

void PartFolder::run(Block &block) {
  current = &block;
  // A rewrite may replace any op before the one at hand, but none after it.
  for (Operation *next = &block.back(); next->getPrevNode();) {
    Operation *op = next->getPrevNode();
    auto inst = dyn_cast<InstOp>(op);
    if (inst && inst.isPure() && inst->getNumResults() == 1 &&
        inst.getForm().hasTrait(Trait::valu)) {
      if (op->use_empty() && !isPinned(op->getResult(0))) {
        op->erase();
        continue;
      }
      if (hasLongForm(inst))
        visit(inst);
    }
    next = next->getPrevNode() ? next->getPrevNode() : next;
  }
}

namespace {
struct FoldParts : impl::GcnFoldPartsBase<FoldParts> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    markAnalysesPreserved<mach::ImplicitState>();
    if (getAnalysis<mach::ImplicitState>().getWritten() != 0)
      return;
    PartFolder folder(func, *target);
    walkBlocks(func.getBody(), [&](Block *block) { folder.run(*block); });
  }
};
} // namespace

} // namespace lathe::gcn
