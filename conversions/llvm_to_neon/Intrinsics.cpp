// Intrinsics that compute a vector or a float. Most are one row here and one instruction.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
namespace I = llvm::Intrinsic;

/// An instruction, and the intrinsics that mean it: ARMv7's, AArch64's and the generic one.
struct neon::IntrinsicRow {
  enum Arguments : uint8_t {
    /// The instruction's operands.
    Plain,
    /// The same, for a conversion between floats. Integer lanes may stand for those of 16 bits.
    Resizing,
    /// The instruction's operands, and then a flag that only allows a poison result.
    ThenFlag,
    /// Those, and then the field `shift`: as a number, or as a splat that is negative for a shift
    /// to the right.
    ThenShift,
    /// Those, and then the field `lane`.
    ThenLane,
    /// A value and a vector of shift amounts.
    ShiftVector,
    /// The instruction's operands, with the members of the table one by one.
    Table,
  };

  Opcode opcode;
  I::ID a32, a64, generic = I::not_intrinsic;
  Arguments arguments = Plain;
};

#define A32(name) I::arm_neon_##name
#define A64(name) I::aarch64_neon_##name
#define CRYPTO(name) I::aarch64_crypto_##name
constexpr I::ID kNone = I::not_intrinsic;
using Row = IntrinsicRow;

static constexpr Row kIntegerRows[] = {
    {Opcode::abs, A32(vabs), A64(abs)},
    {Opcode::sqabs, A32(vqabs), A64(sqabs)},
    {Opcode::sqneg, A32(vqneg), A64(sqneg)},
    {Opcode::cls, A32(vcls), A64(cls)},
    {Opcode::clz, kNone, kNone, I::ctlz, Row::ThenFlag},
    {Opcode::cnt, kNone, kNone, I::ctpop},
    {Opcode::rbit, kNone, kNone, I::bitreverse},
    {Opcode::bsl, A32(vbsl), kNone},
    {Opcode::urecpe, A32(vrecpe), A64(urecpe)},
    {Opcode::ursqrte, A32(vrsqrte), A64(ursqrte)},

    {Opcode::sqadd, kNone, A64(sqadd), I::sadd_sat},
    {Opcode::uqadd, kNone, A64(uqadd), I::uadd_sat},
    {Opcode::sqsub, kNone, A64(sqsub), I::ssub_sat},
    {Opcode::uqsub, kNone, A64(uqsub), I::usub_sat},
    {Opcode::suqadd, kNone, A64(suqadd)},
    {Opcode::usqadd, kNone, A64(usqadd)},
    {Opcode::shadd, A32(vhadds), A64(shadd)},
    {Opcode::uhadd, A32(vhaddu), A64(uhadd)},
    {Opcode::srhadd, A32(vrhadds), A64(srhadd)},
    {Opcode::urhadd, A32(vrhaddu), A64(urhadd)},
    {Opcode::shsub, A32(vhsubs), A64(shsub)},
    {Opcode::uhsub, A32(vhsubu), A64(uhsub)},
    {Opcode::sabd, A32(vabds), A64(sabd)},
    {Opcode::uabd, A32(vabdu), A64(uabd)},
    {Opcode::smax, A32(vmaxs), A64(smax), I::smax},
    {Opcode::umax, A32(vmaxu), A64(umax), I::umax},
    {Opcode::smin, A32(vmins), A64(smin), I::smin},
    {Opcode::umin, A32(vminu), A64(umin), I::umin},

    {Opcode::addp, A32(vpadd), A64(addp)},
    {Opcode::smaxp, A32(vpmaxs), A64(smaxp)},
    {Opcode::umaxp, A32(vpmaxu), A64(umaxp)},
    {Opcode::sminp, A32(vpmins), A64(sminp)},
    {Opcode::uminp, A32(vpminu), A64(uminp)},
    {Opcode::saddlp, A32(vpaddls), A64(saddlp)},
    {Opcode::uaddlp, A32(vpaddlu), A64(uaddlp)},
    {Opcode::sadalp, A32(vpadals), kNone},
    {Opcode::uadalp, A32(vpadalu), kNone},

    {Opcode::smull, A32(vmulls), A64(smull)},
    {Opcode::umull, A32(vmullu), A64(umull)},
    {Opcode::pmul, A32(vmulp), A64(pmul)},
    {Opcode::pmull, A32(vmullp), A64(pmull)},
    {Opcode::pmull, kNone, A64(pmull64)},
    {Opcode::sqdmull, A32(vqdmull), A64(sqdmull)},
    {Opcode::sqdmull, kNone, A64(sqdmulls_scalar)},
    {Opcode::sqdmulh, A32(vqdmulh), A64(sqdmulh)},
    {Opcode::sqrdmulh, A32(vqrdmulh), A64(sqrdmulh)},
    {Opcode::sqdmulh_lane, kNone, A64(sqdmulh_lane), kNone, Row::ThenLane},
    {Opcode::sqdmulh_lane, kNone, A64(sqdmulh_laneq), kNone, Row::ThenLane},
    {Opcode::sqrdmulh_lane, kNone, A64(sqrdmulh_lane), kNone, Row::ThenLane},
    {Opcode::sqrdmulh_lane, kNone, A64(sqrdmulh_laneq), kNone, Row::ThenLane},
    {Opcode::sqrdmlah, A32(vqrdmlah), A64(sqrdmlah)},
    {Opcode::sqrdmlsh, A32(vqrdmlsh), A64(sqrdmlsh)},
    {Opcode::sdot, A32(sdot), A64(sdot)},
    {Opcode::udot, A32(udot), A64(udot)},
    {Opcode::usdot, A32(usdot), A64(usdot)},
    {Opcode::smmla, A32(smmla), A64(smmla)},
    {Opcode::ummla, A32(ummla), A64(ummla)},
    {Opcode::usmmla, A32(usmmla), A64(usmmla)},

    {Opcode::sshl, A32(vshifts), A64(sshl), kNone, Row::ShiftVector},
    {Opcode::ushl, A32(vshiftu), A64(ushl), kNone, Row::ShiftVector},
    {Opcode::srshl, A32(vrshifts), A64(srshl), kNone, Row::ShiftVector},
    {Opcode::urshl, A32(vrshiftu), A64(urshl), kNone, Row::ShiftVector},
    {Opcode::sqshl, A32(vqshifts), A64(sqshl), kNone, Row::ShiftVector},
    {Opcode::uqshl, A32(vqshiftu), A64(uqshl), kNone, Row::ShiftVector},
    {Opcode::sqrshl, A32(vqrshifts), A64(sqrshl), kNone, Row::ShiftVector},
    {Opcode::uqrshl, A32(vqrshiftu), A64(uqrshl), kNone, Row::ShiftVector},
    {Opcode::sqshlu, A32(vqshiftsu), A64(sqshlu), kNone, Row::ThenShift},
    {Opcode::sli, A32(vshiftins), A64(vsli), kNone, Row::ThenShift},
    {Opcode::sri, kNone, A64(vsri), kNone, Row::ThenShift},

    {Opcode::sqxtn, A32(vqmovns), A64(sqxtn)},
    {Opcode::uqxtn, A32(vqmovnu), A64(uqxtn)},
    {Opcode::sqxtun, A32(vqmovnsu), A64(sqxtun)},
    {Opcode::sqxtn, kNone, A64(scalar_sqxtn)},
    {Opcode::uqxtn, kNone, A64(scalar_uqxtn)},
    {Opcode::sqxtun, kNone, A64(scalar_sqxtun)},
    {Opcode::addhn, kNone, A64(addhn)},
    {Opcode::subhn, kNone, A64(subhn)},
    {Opcode::raddhn, A32(vraddhn), A64(raddhn)},
    {Opcode::rsubhn, A32(vrsubhn), A64(rsubhn)},
    {Opcode::rshrn, A32(vrshiftn), A64(rshrn), kNone, Row::ThenShift},
    {Opcode::sqshrn, A32(vqshiftns), A64(sqshrn), kNone, Row::ThenShift},
    {Opcode::uqshrn, A32(vqshiftnu), A64(uqshrn), kNone, Row::ThenShift},
    {Opcode::sqshrun, A32(vqshiftnsu), A64(sqshrun), kNone, Row::ThenShift},
    {Opcode::sqrshrn, A32(vqrshiftns), A64(sqrshrn), kNone, Row::ThenShift},
    {Opcode::uqrshrn, A32(vqrshiftnu), A64(uqrshrn), kNone, Row::ThenShift},
    {Opcode::sqrshrun, A32(vqrshiftnsu), A64(sqrshrun), kNone, Row::ThenShift},

    {Opcode::vtbl1, A32(vtbl1), kNone, kNone, Row::Table},
    {Opcode::vtbl2, A32(vtbl2), kNone, kNone, Row::Table},
    {Opcode::vtbl3, A32(vtbl3), kNone, kNone, Row::Table},
    {Opcode::vtbl4, A32(vtbl4), kNone, kNone, Row::Table},
    {Opcode::vtbx1, A32(vtbx1), kNone, kNone, Row::Table},
    {Opcode::vtbx2, A32(vtbx2), kNone, kNone, Row::Table},
    {Opcode::vtbx3, A32(vtbx3), kNone, kNone, Row::Table},
    {Opcode::vtbx4, A32(vtbx4), kNone, kNone, Row::Table},
    {Opcode::tbl1, kNone, A64(tbl1), kNone, Row::Table},
    {Opcode::tbl2, kNone, A64(tbl2), kNone, Row::Table},
    {Opcode::tbl3, kNone, A64(tbl3), kNone, Row::Table},
    {Opcode::tbl4, kNone, A64(tbl4), kNone, Row::Table},
    {Opcode::tbx1, kNone, A64(tbx1), kNone, Row::Table},
    {Opcode::tbx2, kNone, A64(tbx2), kNone, Row::Table},
    {Opcode::tbx3, kNone, A64(tbx3), kNone, Row::Table},
    {Opcode::tbx4, kNone, A64(tbx4), kNone, Row::Table},

    {Opcode::aese, A32(aese), CRYPTO(aese)},
    {Opcode::aesd, A32(aesd), CRYPTO(aesd)},
    {Opcode::aesmc, A32(aesmc), CRYPTO(aesmc)},
    {Opcode::aesimc, A32(aesimc), CRYPTO(aesimc)},
    {Opcode::sha1c, A32(sha1c), CRYPTO(sha1c)},
    {Opcode::sha1m, A32(sha1m), CRYPTO(sha1m)},
    {Opcode::sha1p, A32(sha1p), CRYPTO(sha1p)},
    {Opcode::sha1h, A32(sha1h), CRYPTO(sha1h)},
    {Opcode::sha1su0, A32(sha1su0), CRYPTO(sha1su0)},
    {Opcode::sha1su1, A32(sha1su1), CRYPTO(sha1su1)},
    {Opcode::sha256h, A32(sha256h), CRYPTO(sha256h)},
    {Opcode::sha256h2, A32(sha256h2), CRYPTO(sha256h2)},
    {Opcode::sha256su0, A32(sha256su0), CRYPTO(sha256su0)},
    {Opcode::sha256su1, A32(sha256su1), CRYPTO(sha256su1)},
    {Opcode::sha512h, kNone, CRYPTO(sha512h)},
    {Opcode::sha512h2, kNone, CRYPTO(sha512h2)},
    {Opcode::sha512su0, kNone, CRYPTO(sha512su0)},
    {Opcode::sha512su1, kNone, CRYPTO(sha512su1)},
    {Opcode::rax1, kNone, CRYPTO(rax1)},
    {Opcode::eor3, kNone, CRYPTO(eor3s)},
    {Opcode::eor3, kNone, CRYPTO(eor3u)},
    {Opcode::bcax, kNone, CRYPTO(bcaxs)},
    {Opcode::bcax, kNone, CRYPTO(bcaxu)},
    {Opcode::xar, kNone, CRYPTO(xar), kNone, Row::ThenShift},
    {Opcode::sm3ss1, kNone, CRYPTO(sm3ss1)},
    {Opcode::sm3partw1, kNone, CRYPTO(sm3partw1)},
    {Opcode::sm3partw2, kNone, CRYPTO(sm3partw2)},
    {Opcode::sm4e, kNone, CRYPTO(sm4e)},
    {Opcode::sm4ekey, kNone, CRYPTO(sm4ekey)},
    {Opcode::sm3tt1a, kNone, CRYPTO(sm3tt1a), kNone, Row::ThenLane},
    {Opcode::sm3tt1b, kNone, CRYPTO(sm3tt1b), kNone, Row::ThenLane},
    {Opcode::sm3tt2a, kNone, CRYPTO(sm3tt2a), kNone, Row::ThenLane},
    {Opcode::sm3tt2b, kNone, CRYPTO(sm3tt2b), kNone, Row::ThenLane},
};

/// For intrinsics with a floating-point result or first argument.
static constexpr Row kFloatRows[] = {
    {Opcode::bsl, A32(vbsl), kNone},
    {Opcode::fabs, A32(vabs), kNone, I::fabs},
    {Opcode::fsqrt, kNone, kNone, I::sqrt},
    {Opcode::fabd, A32(vabds), A64(fabd)},
    {Opcode::fabd, kNone, I::aarch64_sisd_fabd},
    {Opcode::fmulx, kNone, A64(fmulx)},
    {Opcode::fmax, A32(vmaxs), A64(fmax), I::maximum},
    {Opcode::fmin, A32(vmins), A64(fmin), I::minimum},
    {Opcode::fmaxnm, A32(vmaxnm), A64(fmaxnm), I::maxnum},
    {Opcode::fminnm, A32(vminnm), A64(fminnm), I::minnum},
    {Opcode::faddp, A32(vpadd), A64(faddp)},
    {Opcode::fmaxp, A32(vpmaxs), A64(fmaxp)},
    {Opcode::fminp, A32(vpmins), A64(fminp)},
    {Opcode::fmaxnmp, kNone, A64(fmaxnmp)},
    {Opcode::fminnmp, kNone, A64(fminnmp)},
    {Opcode::frecpe, A32(vrecpe), A64(frecpe)},
    {Opcode::frecps, A32(vrecps), A64(frecps)},
    {Opcode::frecpx, kNone, A64(frecpx)},
    {Opcode::frsqrte, A32(vrsqrte), A64(frsqrte)},
    {Opcode::frsqrts, A32(vrsqrts), A64(frsqrts)},
    {Opcode::facge, A32(vacge), A64(facge)},
    {Opcode::facgt, A32(vacgt), A64(facgt)},

    {Opcode::frintm, kNone, kNone, I::floor},
    {Opcode::frintp, kNone, kNone, I::ceil},
    {Opcode::frintz, kNone, kNone, I::trunc},
    {Opcode::frintx, kNone, kNone, I::rint},
    {Opcode::frinti, kNone, kNone, I::nearbyint},
    {Opcode::frinta, kNone, kNone, I::round},
    {Opcode::frintn, kNone, kNone, I::roundeven},
    {Opcode::frint32x, kNone, A64(frint32x), I::aarch64_frint32x},
    {Opcode::frint32z, kNone, A64(frint32z), I::aarch64_frint32z},
    {Opcode::frint64x, kNone, A64(frint64x), I::aarch64_frint64x},
    {Opcode::frint64z, kNone, A64(frint64z), I::aarch64_frint64z},

    {Opcode::fcvtas, kNone, A64(fcvtas)},
    {Opcode::fcvtau, kNone, A64(fcvtau)},
    {Opcode::fcvtms, kNone, A64(fcvtms)},
    {Opcode::fcvtmu, kNone, A64(fcvtmu)},
    {Opcode::fcvtns, kNone, A64(fcvtns)},
    {Opcode::fcvtnu, kNone, A64(fcvtnu)},
    {Opcode::fcvtps, kNone, A64(fcvtps)},
    {Opcode::fcvtpu, kNone, A64(fcvtpu)},
    {Opcode::vcvtas, A32(vcvtas), kNone},
    {Opcode::vcvtau, A32(vcvtau), kNone},
    {Opcode::vcvtms, A32(vcvtms), kNone},
    {Opcode::vcvtmu, A32(vcvtmu), kNone},
    {Opcode::vcvtns, A32(vcvtns), kNone},
    {Opcode::vcvtnu, A32(vcvtnu), kNone},
    {Opcode::vcvtps, A32(vcvtps), kNone},
    {Opcode::vcvtpu, A32(vcvtpu), kNone},
    {Opcode::fcvtzs, kNone, A64(fcvtzs)},
    {Opcode::fcvtzu, kNone, A64(fcvtzu)},
    {Opcode::fcvtzs_fixed, A32(vcvtfp2fxs), A64(vcvtfp2fxs), kNone, Row::ThenShift},
    {Opcode::fcvtzu_fixed, A32(vcvtfp2fxu), A64(vcvtfp2fxu), kNone, Row::ThenShift},
    {Opcode::scvtf_fixed, A32(vcvtfxs2fp), A64(vcvtfxs2fp), kNone, Row::ThenShift},
    {Opcode::ucvtf_fixed, A32(vcvtfxu2fp), A64(vcvtfxu2fp), kNone, Row::ThenShift},
    {Opcode::fcvtl, A32(vcvthf2fp), A64(vcvthf2fp), kNone, Row::Resizing},
    {Opcode::fcvtn, A32(vcvtfp2hf), A64(vcvtfp2hf), kNone, Row::Resizing},
    {Opcode::fcvtxn, kNone, A64(fcvtxn), kNone, Row::Resizing},
    {Opcode::fcvtxn, kNone, I::aarch64_sisd_fcvtxn, kNone, Row::Resizing},
    {Opcode::bfcvt, A32(vcvtbfp2bf), kNone, kNone, Row::Resizing},
    {Opcode::vbfcvtn, A32(vcvtfp2bf), kNone, kNone, Row::Resizing},

    {Opcode::fmlal, kNone, A64(fmlal)},
    {Opcode::fmlal2, kNone, A64(fmlal2)},
    {Opcode::fmlsl, kNone, A64(fmlsl)},
    {Opcode::fmlsl2, kNone, A64(fmlsl2)},
    {Opcode::bfdot, A32(bfdot), A64(bfdot)},
    {Opcode::bfmmla, A32(bfmmla), A64(bfmmla)},
    {Opcode::bfmlalb, kNone, A64(bfmlalb)},
    {Opcode::bfmlalt, kNone, A64(bfmlalt)},
    {Opcode::vfmab, A32(bfmlalb), kNone},
    {Opcode::vfmat, A32(bfmlalt), kNone},
    {Opcode::fcadd_rot90, kNone, A64(vcadd_rot90)},
    {Opcode::vcadd_rot90, A32(vcadd_rot90), kNone},
    {Opcode::fcadd_rot270, kNone, A64(vcadd_rot270)},
    {Opcode::vcadd_rot270, A32(vcadd_rot270), kNone},
    {Opcode::fcmla_rot0, kNone, A64(vcmla_rot0)},
    {Opcode::fcmla_rot90, kNone, A64(vcmla_rot90)},
    {Opcode::fcmla_rot180, kNone, A64(vcmla_rot180)},
    {Opcode::fcmla_rot270, kNone, A64(vcmla_rot270)},
};

/// How the names of their intrinsics start, and their features.
static constexpr std::pair<StringLiteral, StringLiteral> kLaterExtensions[] = {
    {"fp8.", "fp8"},
    {"fmmla", "fp8"},
    {"famax", "faminmax"},
    {"famin", "faminmax"},
    {"vluti", "lut"}};

#undef A32
#undef A64
#undef CRYPTO

/// The constant in all defined lanes. clang fills only the first for an intrinsic on one byte.
static std::optional<int64_t> matchAmount(Value amounts) {
  std::optional<int64_t> amount;
  auto agrees = [&](Value part) {
    if (prepare::isUndefined(part))
      return true;
    std::optional<int64_t> own = matchSplat(part);
    amount = amount ? amount : own;
    return own && own == amount;
  };
  for (unsigned lane = 0; lane < 16; ++lane) {
    auto insert = amounts.getDefiningOp<LLVM::InsertElementOp>();
    if (!insert || !agrees(insert.getValue()))
      break;
    amounts = insert.getVector();
  }
  return agrees(amounts) ? amount : std::nullopt;
}

Value VectorSelector::selectShiftByVector(Opcode opcode, Shape shape, Value operand,
                                          Value amounts) {
  static constexpr struct {
    Opcode opcode, left, right;
  } kByConstant[] = {{Opcode::sshl, Opcode::shl, Opcode::sshr},
                     {Opcode::ushl, Opcode::shl, Opcode::ushr},
                     {Opcode::srshl, Opcode::shl, Opcode::srshr},
                     {Opcode::urshl, Opcode::shl, Opcode::urshr},
                     {Opcode::sqshl, Opcode::sqshl_imm, Opcode::sshr},
                     {Opcode::uqshl, Opcode::uqshl_imm, Opcode::ushr},
                     {Opcode::sqrshl, Opcode::sqshl_imm, Opcode::srshr},
                     {Opcode::uqrshl, Opcode::uqshl_imm, Opcode::urshr}};
  std::optional<int64_t> amount = matchAmount(amounts);
  int64_t bits = shape.bits;
  if (amount && *amount >= -bits && *amount < bits)
    for (const auto &row : kByConstant)
      if (row.opcode == opcode)
        return buildShift(*amount < 0 ? row.right : row.left, shape, {getInBank(operand)},
                          std::abs(*amount));
  return build(opcode, shape, {getInBank(operand), getInBank(amounts)});
}

/// The register in which an instruction computes on this type: an integer scalar is the first lane
/// of 64 bits.
static std::optional<Shape> findShape(Type type) {
  if (type.isInteger(16) || type.isInteger(32) || type.isInteger(64))
    return Shape::filling(64, type.getIntOrFloatBitWidth());
  return Shape::find(type);
}

Value VectorSelector::getInBank(Value source) {
  if (!source.getType().isInteger())
    return get(source);
  Shape shape = *findShape(source.getType());
  if (!isA64) {
    Values units = {moveFromCore(selector.getCore(source))};
    units.append(3, buildUndef(32));
    return builder.pack(units);
  }
  if (auto extract = source.getDefiningOp<LLVM::ExtractElementOp>()) {
    Value vector = extract.getVector();
    int64_t lane = matchSplat(extract.getPosition()).value_or(-1);
    if (lane == 0 || lane == shape.lanes)
      return buildHalf(get(vector), /*high=*/lane != 0);
    if (lane > 0)
      return buildDupLane(shape, get(vector), lane);
  }
  if (LLVM::LoadOp load = matchLoad(source))
    return selectLoad(load, shape.bits);
  Value core = selector.getCore(source);
  Variant size = getSizeVariant(std::max(shape.bits, 32U));
  if (mach::InstOp move = mach::matchInst(core, Opcode::fmov_to_gpr);
      move && move.getVariant<Variant>() == size)
    return move->getOperand(0);
  return builder.value({Opcode::fmov_from_gpr, size}, core);
}

Value VectorSelector::selectRow(const IntrinsicRow &row, Shape shape, ValueRange arguments) {
  Opcode opcode = getFloatOpcode(row.opcode, shape);
  mach::FormRef form = shape.getForm(opcode);
  if (!form)
    return refuseTypes();
  size_t count = form.form->operands.size();
  bool hasField = row.arguments == Row::ThenShift || row.arguments == Row::ThenLane;
  size_t members = row.arguments == Row::Table ? form.row->name.back() - '0' : 1;
  ValueRange sources = arguments.drop_back(hasField || row.arguments == Row::ThenFlag ? 1 : 0);
  if (sources.size() != count + members - 1 || !llvm::all_of(sources.getTypes(), findShape))
    return refuseTypes();

  if (row.arguments == Row::ShiftVector)
    return selectShiftByVector(opcode, shape, sources[0], sources[1]);
  bool takesVector = isa<VectorType>(sources[0].getType());
  if (takesVector && opcode == Opcode::abs)
    return selectAbs(sources[0]);
  if (takesVector && (opcode == Opcode::sqadd || opcode == Opcode::sqsub))
    if (Value fused = selectAccumulation(opcode, sources[0], sources[1]))
      return fused;
  Values operands =
      llvm::map_to_vector<4>(sources, [&](Value source) { return getInBank(source); });
  if (members > 1) {
    auto *first = operands.end() - 1 - members;
    *first = builder.pack(ArrayRef(first, members));
    operands.erase(first + 1, operands.end() - 1);
  }
  // Only a duplicated lane of the unsigned factor makes this `sudot`.
  if (mach::InstOp dup = opcode == Opcode::usdot ? matchSplatOf(operands[1], Opcode::dup_lane, 32)
                                                 : mach::InstOp())
    return builder.value(shape.getForm(Opcode::sudot_lane),
                         {operands[0], operands[2], dup->getOperand(0)},
                         {{Field::lane, dup.getField(Field::lane)}});
  if (!hasField)
    return build(opcode, shape, operands);

  std::optional<int64_t> amount = matchAmount(arguments.back());
  if (row.arguments == Row::ThenLane)
    return amount ? builder.value(form, operands, {{Field::lane, *amount}})
                  : refuse("its lane is not a constant");
  if (!amount || *amount < -64 || *amount > 64)
    return refuse("its shift is not a constant within the width of the lanes");
  if (!isA64 && opcode == Opcode::sli && *amount < 0)
    opcode = Opcode::sri;
  bool isNegated = !isA64 && (opcode == Opcode::sri || form.form->hasTrait(Trait::narrows));
  return buildShift(opcode, shape, operands, isNegated ? -*amount : *amount);
}

/// Finds the row's variant, and moves a result that is an integer scalar to a core register.
Value VectorSelector::selectByTypes(const IntrinsicRow &row, LLVM::CallIntrinsicOp op) {
  ValueRange arguments = op.getArgs();
  Type type = op->getResult(0).getType();
  std::optional<Shape> result = findShape(type);
  std::optional<Shape> first = findShape(arguments[0].getType());
  bool hasScalar = type.isInteger() || arguments[0].getType().isInteger();
  if (!result || !first)
    return refuseTypes();
  if (!isA64 && hasScalar && row.opcode != Opcode::sha1h)
    return refuseTypes();
  Shape shape = *result;
  if (row.arguments == Row::Resizing) {
    shape.isFloat = true;
    shape.isBFloat |= row.opcode == Opcode::vbfcvtn;
    if (first->lanes != shape.lanes && !arguments[0].getType().isFloat())
      return refuseTypes();
  } else if (first->isFloat || result->isFloat) {
    // A conversion's variant is its floating-point shape.
    shape = first->isFloat ? *first : *result;
    if (type.isInteger() && result->bits >= 32 && shape.lanes == 1 && !shape.isBFloat &&
        arguments.size() == 1 && findRelative(row.opcode, "_gpr"))
      return buildConversionToCore(row.opcode, shape, get(arguments[0]), result->bits == 64);
    // As in LLVM, an integer that goes with an f16 is computed on in 16 bits, whatever its type.
    bool fits = hasScalar ? shape.lanes == 1 && (first->bits == result->bits || shape.bits == 16)
                          : first->asInteger() == result->asInteger();
    if (!fits)
      return refuseTypes();
  } else if (row.opcode == Opcode::pmull && first->bits != 8) {
    return first->lanes == 1 ? selectRow(row, {64, 2}, arguments) : refuseTypes();
  } else if (hasScalar && !shape.getForm(row.opcode)) {
    shape = Shape::filling(128, shape.bits);
  }
  auto fitsVariant = [&](Type source) {
    std::optional<Shape> own = Shape::find(source);
    return !own || own->size() == shape.size() || own->lanes == shape.lanes;
  };
  if (!hasScalar &&
      !llvm::is_contained({Row::Table, Row::ThenLane, Row::Resizing}, row.arguments) &&
      !llvm::all_of(arguments.getTypes(), fitsVariant))
    return refuseTypes();
  Value value = selectRow(row, shape, arguments);
  return value && type.isInteger() ? buildLaneToCore(result->bits, value, 0).front() : value;
}

Value VectorSelector::selectIntrinsicValue(LLVM::CallIntrinsicOp op, unsigned id) {
  ValueRange arguments = op.getArgs();
  if (arguments.empty() || op->getNumResults() != 1)
    return refuse("no instruction does this in the vector bank");
  Type type = op->getResult(0).getType();
  std::optional<Shape> result = Shape::find(type);
  std::optional<Shape> first = Shape::find(arguments[0].getType());
  auto startsWithResultType = [&](size_t count, size_t total) {
    return result && arguments.size() == total &&
           llvm::all_of(arguments.take_front(count), [&](Value v) { return v.getType() == type; });
  };

  switch (id) {
  case I::fptosi_sat:
  case I::fptoui_sat:
    return first && first->isFloat ? selectToInteger(op, id == I::fptosi_sat) : refuseTypes();
  case I::fma:
  case I::fmuladd:
    if (!startsWithResultType(3, 3))
      return refuseTypes();
    return selectMultiplyAdd(arguments[0], arguments[1], arguments[2], /*subtracts=*/false,
                             /*mustFuse=*/id == I::fma);
  case I::abs:
    return startsWithResultType(1, 2) ? selectAbs(arguments[0]) : refuseTypes();
  case I::bswap:
    if (!startsWithResultType(1, 1) || result->bits == 8)
      return refuseTypes();
    return build(result->bits == 16   ? Opcode::rev16
                 : result->bits == 32 ? Opcode::rev32
                                      : Opcode::rev64,
                 Shape::filling(result->size(), 8), {get(arguments[0])});
  default:
    break;
  }

  bool isFloat = (first && first->isFloat) || (result && result->isFloat);
  for (const Row &row : isFloat ? ArrayRef(kFloatRows) : ArrayRef(kIntegerRows))
    if (row.generic == id || (isA64 ? row.a64 : row.a32) == id)
      return selectByTypes(row, op);
  for (auto [prefix, feature] : kLaterExtensions)
    if (StringRef name = op.getIntrin();
        name.consume_front("llvm.aarch64.neon.") && name.starts_with(prefix))
      return refuse("the feature '" + feature + "' is not supported");
  return refuse("no instruction does this in the vector bank");
}

bool neon::claims(Operation *op) {
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return matchStoredLane(store).has_value();
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  StringRef name = call ? call.getIntrin() : "";
  return name.starts_with("llvm.aarch64.neon.") || name.starts_with("llvm.aarch64.crypto.") ||
         name.starts_with("llvm.arm.neon.");
}

LogicalResult VectorSelector::selectIntrinsic(LLVM::CallIntrinsicOp op) {
  I::ID id = prepare::getIntrinsicId(op);
  if (id == I::not_intrinsic)
    return Selector::refuse(op) << op.getIntrin() << " is not an intrinsic";
  if (std::optional<LogicalResult> done = selectStructure(op, id))
    return *done;
  if (std::optional<LogicalResult> done = selectReduction(op, id))
    return *done;
  Value result = selectIntrinsicValue(op, id);
  return result ? selector.define(op, result) : failure();
}
