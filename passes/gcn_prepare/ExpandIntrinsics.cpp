// Rewrites the target's intrinsics that are no single instruction, and reports those that have no
// place in a compute kernel for these chips.
//
// Needs:  normalised intrinsics.
// Leaves: exchanges between lanes on scalars of 8 to 64 bits only.

#include "dialects/gcn/Target.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn/Divergence.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/gcn_prepare/WholeWave.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"
#include "support/Walk.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNEXPANDINTRINSICS
#include "passes/gcn_prepare/Passes.h.inc"

static constexpr StringLiteral kGraphics =
    "call.whole.wave cs.chain ds.add.gs ds.bvh ds.sub.gs exp image init interp kill lds.direct "
    "lds.param live.mask pops ps.live reloc s.wait.event set.inactive.chain softwqm strict.wqm wqm";
static constexpr StringLiteral kInternal = "else end.cf if loop";
static constexpr StringLiteral kOfOtherChips =
    "add.max add.min cluster cooperative cvt.f16 cvt.f32.fp8.e5m3 cvt.pk.bf8.f16 cvt.pk.f16 "
    "cvt.pk.fp8.f16 cvt.pk.fp8.f32.e5m3 cvt.scale cvt.scalef32.pk16 cvt.scalef32.pk8 "
    "cvt.scalef32.sr.pk16 cvt.scalef32.sr.pk8 cvt.sr.bf8.f16 cvt.sr.fp8.f16 cvt.sr.fp8.f32.e5m3 "
    "cvt.sr.pk dot4 ds.bpermute.fi fdot2.bf16.bf16 fdot2.f16.f16 fma.legacy log.clamp mov.dpp8 "
    "perm.pk16 permlane permlane16.var permlane64 permlanex16 pk rcp.legacy rsq.legacy "
    "s.barrier.init s.barrier.join s.barrier.leave s.barrier.signal s.barrier.wait s.cluster s.get "
    "s.monitor s.sendmsg.rtn s.setprio.inc s.sleep.var s.ttracedata.imm s.wait s.wakeup sat "
    "sudot4 sudot8 swmmac tanh tensor wave.id wmma";

static LogicalResult checkAvailable(Operation *op, Intrinsic::ID id, const Target &target) {
  StringRef name = Intrinsic::getBaseName(id);
  StringRef rest = name;
  if (!rest.consume_front("llvm.amdgcn."))
    return success();
  auto refuse = [&] { return emitError(op->getLoc()) << "'" << name << "' "; };
  if (isInFamilies(rest, kGraphics))
    return refuse() << "is for graphics, and only compute kernels are supported";
  if (isInFamilies(rest, kInternal))
    return refuse() << "is internal to LLVM's code generator";
  if (isInFamilies(rest, kOfOtherChips) || id == Intrinsic::amdgcn_permlane16)
    return refuse() << "is not available on " << target.getChip().name;
  return success();
}

namespace {

class Expander {
public:
  Expander(LLVM::CallIntrinsicOp op, Intrinsic::ID id, prepare::TypeLayout &layout)
      : op(op), id(id), builder(op.getLoc(), op), layout(layout), i32(builder.getI32Type()),
        i64(builder.getI64Type()) {}
  void run();

private:
  template <typename Op, typename... Arguments>
  Value make(const Arguments &...arguments) {
    return Op::create(builder, arguments...);
  }
  Value number(Type type, int64_t value) {
    return make<LLVM::ConstantOp>(type, builder.getIntegerAttr(type, value));
  }
  Value real(Type type, const APFloat &value) {
    return make<LLVM::ConstantOp>(type, builder.getFloatAttr(type, value));
  }
  Value call(Intrinsic::ID callee, Type type, ArrayRef<Value> arguments) {
    Operation *made = prepare::createIntrinsic(builder, op.getLoc(), callee, type, arguments);
    return type ? made->getResult(0) : Value();
  }
  Value resize(Value value, Type type);
  Value joinWords(Value low, Value high);

  Value toWords(Value value);
  Value fromWords(Value words, Type type);
  Value exchangeWord(ArrayRef<Value> operands);
  Value exchange(ArrayRef<Value> operands, ArrayRef<unsigned> data);
  Value expandExchange(ArrayRef<unsigned> data);
  Value expandComparison();
  Value combine(Value total, Value next);
  Value getIdentity(Type type);
  Value expandReduction();

  Value readRegister(unsigned field) {
    return call(Intrinsic::amdgcn_s_getreg, i32, number(i32, field));
  }
  void writeRegister(unsigned field, Value value) {
    call(Intrinsic::amdgcn_s_setreg, {}, {number(i32, field), value});
  }
  Value lookUp(uint64_t nibbles, Value index);
  Value readEnvironment();
  bool writeEnvironment();
  Value expandArithmetic();
  Value expandValue();

  LLVM::CallIntrinsicOp op;
  Intrinsic::ID id;
  ImplicitLocOpBuilder builder;
  prepare::TypeLayout &layout;
  Type i32, i64;
};

} // namespace

Value Expander::resize(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth()
             ? make<LLVM::ZExtOp>(type, value)
             : make<LLVM::TruncOp>(type, value);
}

Value Expander::joinWords(Value low, Value high) {
  Value shifted = make<LLVM::ShlOp>(resize(high, i64), number(i64, 32));
  return make<LLVM::OrOp>(shifted, resize(low, i64));
}

/// The type with integers in place of pointers.
static Type getIntegerForm(Type type, prepare::TypeLayout &layout) {
  Type lane = getElementTypeOrSelf(type);
  if (isa<LLVM::LLVMPointerType>(lane))
    lane = IntegerType::get(type.getContext(), layout.getSizeInBits(lane));
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(lane) : lane;
}

Value Expander::toWords(Value value) {
  unsigned bits = layout.getSizeInBits(value.getType());
  if (Type integers = getIntegerForm(value.getType(), layout); integers != value.getType())
    value = make<LLVM::PtrToIntOp>(integers, value);
  if (bits % 32 != 0)
    value = resize(make<LLVM::BitcastOp>(builder.getIntegerType(bits), value),
                   builder.getIntegerType(llvm::alignTo(bits, 32)));
  return make<LLVM::BitcastOp>(VectorType::get(llvm::divideCeil(bits, 32), i32), value);
}

Value Expander::fromWords(Value words, Type type) {
  unsigned bits = layout.getSizeInBits(type);
  if (bits % 32 != 0)
    words = resize(make<LLVM::BitcastOp>(builder.getIntegerType(llvm::alignTo(bits, 32)), words),
                   builder.getIntegerType(bits));
  Value value = make<LLVM::BitcastOp>(getIntegerForm(type, layout), words);
  return value.getType() == type ? value : make<LLVM::IntToPtrOp>(type, value);
}

Value Expander::exchangeWord(ArrayRef<Value> operands) {
  if (id != Intrinsic::amdgcn_wave_shuffle)
    return call(id, i32, operands);
  return call(Intrinsic::amdgcn_ds_bpermute, i32,
              {make<LLVM::ShlOp>(operands[1], number(i32, 2)), operands[0]});
}

/// `data` are the operands that have the result's type.
Value Expander::exchange(ArrayRef<Value> operands, ArrayRef<unsigned> data) {
  Type type = operands.front().getType();
  SmallVector<Value, 6> wholes(operands), pieces(operands);
  if (isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type)) {
    auto record = dyn_cast<LLVM::LLVMStructType>(type);
    size_t count =
        record ? record.getBody().size() : cast<LLVM::LLVMArrayType>(type).getNumElements();
    Value result = make<LLVM::PoisonOp>(type);
    for (int64_t member : llvm::seq<int64_t>(count)) {
      for (unsigned index : data)
        pieces[index] = make<LLVM::ExtractValueOp>(wholes[index], member);
      result = make<LLVM::InsertValueOp>(result, exchange(pieces, data), member);
    }
    return result;
  }
  for (unsigned index : data)
    wholes[index] = toWords(wholes[index]);
  auto words = cast<VectorType>(wholes.front().getType());
  Value result = make<LLVM::PoisonOp>(words);
  for (int64_t word = 0; word < words.getNumElements(); ++word) {
    Value position = number(i32, word);
    for (unsigned index : data)
      pieces[index] = make<LLVM::ExtractElementOp>(wholes[index], position);
    result = make<LLVM::InsertElementOp>(result, exchangeWord(pieces), position);
  }
  return fromWords(result, type);
}

Value Expander::expandExchange(ArrayRef<unsigned> data) {
  Type type = op.getType(0);
  bool isScalar = type.isIntOrFloat() || isa<LLVM::LLVMPointerType>(type);
  if (isScalar && id != Intrinsic::amdgcn_wave_shuffle &&
      llvm::is_contained({8U, 16U, 32U, 64U}, layout.getSizeInBits(type)))
    return {};
  return exchange(llvm::to_vector(op.getArgs()), data);
}

Value Expander::expandComparison() {
  auto code = static_cast<llvm::CmpInst::Predicate>(
      prepare::matchInteger(op.getOperand(2))->getLimitedValue(llvm::CmpInst::BAD_ICMP_PREDICATE));
  StringRef name = llvm::CmpInst::getPredicateName(code);
  Value a = op.getOperand(0);
  Value b = op.getOperand(1);
  Value holds;
  if (isa<VectorType>(a.getType()) || !op.getType(0).isInteger())
    return {};
  if (id == Intrinsic::amdgcn_icmp && llvm::CmpInst::isIntPredicate(code))
    holds = make<LLVM::ICmpOp>(*LLVM::symbolizeICmpPredicate(name), a, b);
  else if (id == Intrinsic::amdgcn_icmp || !llvm::CmpInst::isFPPredicate(code))
    return make<LLVM::PoisonOp>(op.getType(0));
  else if (std::optional<LLVM::FCmpPredicate> predicate = LLVM::symbolizeFCmpPredicate(name))
    holds = make<LLVM::FCmpOp>(*predicate, a, b);
  else
    holds = number(builder.getI1Type(), code == llvm::CmpInst::FCMP_TRUE ? -1 : 0);
  return resize(call(Intrinsic::amdgcn_ballot, i64, holds), op.getType(0));
}

Value Expander::combine(Value total, Value next) {
  auto apply = [&](Intrinsic::ID callee) { return call(callee, total.getType(), {total, next}); };
  switch (id) {
  case Intrinsic::amdgcn_wave_reduce_add:
    return make<LLVM::AddOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_sub:
    return make<LLVM::SubOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_and:
    return make<LLVM::AndOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_or:
    return make<LLVM::OrOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_xor:
    return make<LLVM::XOrOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_fadd:
    return make<LLVM::FAddOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_fsub:
    return make<LLVM::FSubOp>(total, next);
  case Intrinsic::amdgcn_wave_reduce_min:
    return apply(Intrinsic::smin);
  case Intrinsic::amdgcn_wave_reduce_max:
    return apply(Intrinsic::smax);
  case Intrinsic::amdgcn_wave_reduce_umin:
    return apply(Intrinsic::umin);
  case Intrinsic::amdgcn_wave_reduce_umax:
    return apply(Intrinsic::umax);
  default:
    return apply(id == Intrinsic::amdgcn_wave_reduce_fmin ? Intrinsic::minnum : Intrinsic::maxnum);
  }
}

Value Expander::getIdentity(Type type) {
  if (auto floating = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = floating.getFloatSemantics();
    bool isSum = id == Intrinsic::amdgcn_wave_reduce_fadd;
    return real(type, isSum || id == Intrinsic::amdgcn_wave_reduce_fsub
                          ? APFloat::getZero(format, /*Negative=*/isSum)
                          : APFloat::getQNaN(format));
  }
  APInt value(type.getIntOrFloatBitWidth(), 0);
  if (id == Intrinsic::amdgcn_wave_reduce_min || id == Intrinsic::amdgcn_wave_reduce_max)
    value.setSignBit();
  if (id == Intrinsic::amdgcn_wave_reduce_min || id == Intrinsic::amdgcn_wave_reduce_umin ||
      id == Intrinsic::amdgcn_wave_reduce_and)
    value.flipAllBits();
  return make<LLVM::ConstantOp>(type, value);
}

/// A uniform loop over the active lanes, from the lowest.
Value Expander::expandReduction() {
  Type type = op.getType(0);
  bool wantsFloats = Intrinsic::getBaseName(id).contains("reduce.f");
  if (wantsFloats ? !isa<FloatType>(type) : !type.isInteger() || type.isInteger(1))
    return {};
  Value yes = number(builder.getI1Type(), -1);
  SmallVector<Value, 2> first = {call(Intrinsic::amdgcn_ballot, i64, yes), getIdentity(type)};
  Block *before = op->getBlock();
  Block *after = before->splitBlock(op);
  Block *loop = builder.createBlock(after, {i64, type}, {op.getLoc(), op.getLoc()});
  Value lanes = loop->getArgument(0);
  Value lane = resize(call(Intrinsic::cttz, i64, {lanes, yes}), i32);
  auto read = prepare::createIntrinsic(builder, op.getLoc(), Intrinsic::amdgcn_readlane, type,
                                       {op.getOperand(0), lane});
  Value total = combine(loop->getArgument(1), read.getResult(0));
  Value rest = make<LLVM::AndOp>(lanes, make<LLVM::AddOp>(lanes, number(i64, -1)));
  Value again = make<LLVM::ICmpOp>(LLVM::ICmpPredicate::ne, rest, number(i64, 0));
  LLVM::CondBrOp::create(builder, again, loop, ValueRange{rest, total}, after, ValueRange());
  builder.setInsertionPointToEnd(before);
  LLVM::BrOp::create(builder, first, loop);
  Expander(read, Intrinsic::amdgcn_readlane, layout).run();
  return total;
}

/// The lowest `size` bits of a hardware register, as `s.getreg` names them.
static constexpr unsigned getLowBits(unsigned number, unsigned size) {
  return number | (size - 1) << 11;
}
static constexpr unsigned kMode = 1, kTrapStatus = 3;
static constexpr unsigned kRounding = getLowBits(kMode, 4), kEnvironment = getLowBits(kMode, 23),
                          kExceptions = getLowBits(kTrapStatus, 5);
/// The bits of MODE that are about floats: rounding, denormals, clamps and enabled exceptions.
static constexpr unsigned kFloatModeMask = 0x87f3ff;
/// LLVM numbers the four roundings from 0, and from 8 the twelve pairs in which that of f32 differs
/// from that of the other types. A table has no room for this gap.
static constexpr unsigned kFirstPair = 4, kGap = 4;

/// A nibble for each value of MODE's rounding bits, with LLVM's number; or the reverse.
static constexpr uint64_t getRoundingTable(bool toHardware) {
  uint64_t nibbles = 0;
  for (uint64_t bits = 0; bits < 16; ++bits) {
    uint64_t single = bits & 3;
    uint64_t other = bits >> 2;
    uint64_t number = single == other
                          ? (single + 1) % 4
                          : kFirstPair + (3 * single) + other - (other > single ? 1 : 0);
    nibbles |= toHardware ? bits << (4 * number) : number << (4 * bits);
  }
  return nibbles;
}

Value Expander::lookUp(uint64_t nibbles, Value index) {
  Value shift = resize(make<LLVM::ShlOp>(index, number(i32, 2)), i64);
  Value shifted = make<LLVM::LShrOp>(number(i64, static_cast<int64_t>(nibbles)), shift);
  return make<LLVM::AndOp>(resize(shifted, i32), number(i32, 0xf));
}

Value Expander::readEnvironment() {
  if (!op.getType(0).isInteger())
    return {};
  Value value;
  if (id == Intrinsic::get_rounding) {
    value = lookUp(getRoundingTable(/*toHardware=*/false), readRegister(kRounding));
    Value isPair = make<LLVM::ICmpOp>(LLVM::ICmpPredicate::uge, value, number(i32, kFirstPair));
    value = make<LLVM::SelectOp>(isPair, make<LLVM::AddOp>(value, number(i32, kGap)), value);
  } else if (id == Intrinsic::get_fpmode) {
    value = make<LLVM::AndOp>(readRegister(getLowBits(kMode, 24)), number(i32, kFloatModeMask));
  } else {
    value = readRegister(kEnvironment);
    value = joinWords(value, readRegister(kExceptions));
  }
  return resize(value, op.getType(0));
}

bool Expander::writeEnvironment() {
  if (op.getNumOperands() != 1 || !op.getOperand(0).getType().isInteger())
    return false;
  Value value = op.getOperand(0);
  if (id == Intrinsic::set_rounding) {
    value = call(Intrinsic::umin, i32, {value, make<LLVM::SubOp>(value, number(i32, kGap))});
    writeRegister(kRounding, lookUp(getRoundingTable(/*toHardware=*/true), value));
  } else if (id == Intrinsic::set_fpmode) {
    unsigned field = getLowBits(kMode, 24);
    Value kept = make<LLVM::AndOp>(readRegister(field), number(i32, ~int64_t(kFloatModeMask)));
    value = make<LLVM::AndOp>(resize(value, i32), number(i32, kFloatModeMask));
    writeRegister(field, make<LLVM::OrOp>(kept, value));
  } else if (id == Intrinsic::set_fpenv) {
    writeRegister(kEnvironment, resize(value, i32));
    writeRegister(kExceptions,
                  resize(make<LLVM::LShrOp>(resize(value, i64), number(i64, 32)), i32));
  } else {
    return false;
  }
  return true;
}

Value Expander::expandArithmetic() {
  Type type = op.getType(0);
  auto operands = llvm::to_vector<2>(op.getArgs());
  if (id == Intrinsic::amdgcn_mul_u24 || id == Intrinsic::amdgcn_mul_i24) {
    if (type != i64)
      return {};
    Value low = call(id, i32, operands);
    return joinWords(low, call(id == Intrinsic::amdgcn_mul_u24 ? Intrinsic::amdgcn_mulhi_u24
                                                               : Intrinsic::amdgcn_mulhi_i24,
                               i32, operands));
  }
  auto floating = dyn_cast<FloatType>(type);
  if (!floating)
    return {};
  if (id == Intrinsic::amdgcn_rsq_clamp) {
    APFloat largest = APFloat::getLargest(floating.getFloatSemantics());
    Value root = call(Intrinsic::amdgcn_rsq, type, operands);
    root = call(Intrinsic::minnum, type, {root, real(type, largest)});
    return call(Intrinsic::maxnum, type, {root, real(type, -largest)});
  }
  // The reciprocal of a huge divisor would be flushed.
  Value size = call(Intrinsic::fabs, type, operands[1]);
  Value isHuge = make<LLVM::FCmpOp>(LLVM::FCmpPredicate::ogt, size, real(type, APFloat(0x1p96F)));
  Value small = real(type, APFloat(0x1p-32F));
  Value scale = make<LLVM::SelectOp>(isHuge, small, real(type, APFloat(1.0F)));
  Value inverse = call(Intrinsic::amdgcn_rcp, type, make<LLVM::FMulOp>(operands[1], scale));
  return make<LLVM::FMulOp>(scale, make<LLVM::FMulOp>(operands[0], inverse));
}

/// Null if the op stays.
Value Expander::expandValue() {
  switch (id) {
  case Intrinsic::amdgcn_mov_dpp:
  case Intrinsic::amdgcn_readfirstlane:
  case Intrinsic::amdgcn_readlane:
  case Intrinsic::amdgcn_wave_shuffle:
    return expandExchange({0});
  case Intrinsic::amdgcn_update_dpp:
    return expandExchange({0, 1});
  case Intrinsic::amdgcn_writelane:
    return expandExchange({0, 2});
  case Intrinsic::amdgcn_icmp:
  case Intrinsic::amdgcn_fcmp:
    return expandComparison();
  case Intrinsic::amdgcn_dead:
    return make<LLVM::PoisonOp>(op.getType(0));
  case Intrinsic::get_fpenv:
  case Intrinsic::get_fpmode:
  case Intrinsic::get_rounding:
    return readEnvironment();
  case Intrinsic::amdgcn_fdiv_fast:
  case Intrinsic::amdgcn_mul_i24:
  case Intrinsic::amdgcn_mul_u24:
  case Intrinsic::amdgcn_rsq_clamp:
    return expandArithmetic();
  default:
    return Intrinsic::getBaseName(id).starts_with("llvm.amdgcn.wave.reduce.") ? expandReduction()
                                                                              : Value();
  }
}

void Expander::run() {
  if (op.getNumResults() == 0) {
    if (writeEnvironment())
      op.erase();
  } else if (Value value = expandValue()) {
    op.getResult(0).replaceAllUsesWith(value);
    op.erase();
  }
}

namespace {
struct ExpandIntrinsics : impl::GcnExpandIntrinsicsBase<ExpandIntrinsics> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto calls = findOps<LLVM::CallIntrinsicOp>(module.getBodyRegion());
    if (calls.empty())
      return;
    if (llvm::any_of(calls, isAboutWholeWave)) {
      if (failed(expandWholeWave(calls)))
        return signalPassFailure();
      calls = findOps<LLVM::CallIntrinsicOp>(module.getBodyRegion());
    }
    const Target *target = Target::require(module);
    if (!target || failed(prepare::TypeLayout::verify(module)))
      return signalPassFailure();
    prepare::TypeLayout layout(module);
    llvm::DenseSet<Intrinsic::ID> checked;
    for (LLVM::CallIntrinsicOp call : calls) {
      Intrinsic::ID id = prepare::getIntrinsicId(call);
      if (id == Intrinsic::not_intrinsic)
        continue;
      if (checked.insert(id).second && failed(checkAvailable(call, id, *target)))
        signalPassFailure();
      else
        Expander(call, id, layout).run();
    }
  }
};
} // namespace

} // namespace lathe::gcn
