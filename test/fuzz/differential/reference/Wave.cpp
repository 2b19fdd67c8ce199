#include "test/fuzz/differential/reference/Wave.h"

#include "test/fuzz/differential/reference/Arithmetic.h"
#include "test/fuzz/differential/reference/Verdict.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace lathe::reference;

// Of every buffer: beyond any object, so that no access is cut off, and of plain words.
constexpr uint64_t kBufferSize = 1 << 30, kBufferFormat = 0x27000;

/// The lane that `lane` reads under a DPP control, or none.
static std::optional<unsigned> getDppSource(unsigned control, unsigned lane) {
  unsigned row = lane & ~15, place = lane & 15, amount = control & 15;
  auto only = [](bool exists, unsigned source) {
    return exists ? std::optional(source) : std::nullopt;
  };
  if (control < 0x100)
    return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
  switch (control < 0x130 && amount ? control & ~15 : control + 0x1000) {
  case 0x100: // row_shl
    return only(place + amount < 16, lane + amount);
  case 0x110: // row_shr
    return only(place >= amount, lane - amount);
  case 0x120: // row_ror
    return row | ((place - amount) & 15);
  case 0x1130: // wave_shl
    return only(lane + 1 < kWaveSize, lane + 1);
  case 0x1138: // wave_shr
    return only(lane > 0, lane - 1);
  case 0x1140: // row_mirror
    return lane ^ 15;
  case 0x1141: // row_half_mirror
    return lane ^ 7;
  default:
    stop(Verdict::Invalid, "the DPP control is not known");
  }
}

static std::optional<APInt> combine(Intrinsic::ID id, const APInt &a, const APInt &b) {
  switch (id) {
  case Intrinsic::amdgcn_wave_reduce_add:
    return a + b;
  case Intrinsic::amdgcn_wave_reduce_and:
    return a & b;
  case Intrinsic::amdgcn_wave_reduce_or:
    return a | b;
  case Intrinsic::amdgcn_wave_reduce_xor:
    return a ^ b;
  case Intrinsic::amdgcn_wave_reduce_min:
    return APIntOps::smin(a, b);
  case Intrinsic::amdgcn_wave_reduce_max:
    return APIntOps::smax(a, b);
  case Intrinsic::amdgcn_wave_reduce_umin:
    return APIntOps::umin(a, b);
  case Intrinsic::amdgcn_wave_reduce_umax:
    return APIntOps::umax(a, b);
  default:
    return std::nullopt;
  }
}

/// The MFMA of `size` x `size` x 4 signed bytes, with as many blocks as fill the wave. A lane has a
/// row of A and a column of B, and of the result runs of four rows.
static Constant *multiplyMatrices(const Wave &wave, unsigned size, unsigned lane) {
  if (~wave.active)
    stop(Verdict::Invalid, "a lane is off");
  SmallVector<Constant *, 16> sums = getLanes(wave.getOperand(2, lane));
  for (auto [index, sum] : enumerate(sums)) {
    unsigned block = size == 4 ? lane / 4 : index / 4;
    unsigned row = index % 4 + (size == 4 ? 0 : lane / size * 4);
    const APInt &a = getInteger(wave.getOperand(0, block * size + row));
    const APInt &b = getInteger(wave.getOperand(1, block * size + lane % size));
    APInt total = getInteger(sum);
    for (unsigned bit = 0; bit < 32; bit += 8)
      total += a.extractBits(8, bit).sext(32) * b.extractBits(8, bit).sext(32);
    sum = ConstantInt::get(sum->getType(), total);
  }
  return ConstantVector::get(sums);
}

Constant *Wave::evaluate(IntrinsicInst &call, unsigned lane) const {
  Type *type = call.getType();
  unsigned first = countr_zero(active);
  auto isActive = [&](uint64_t other) { return other < kWaveSize && (active >> other & 1); };
  auto lanes = make_filter_range(seq(kWaveSize), isActive);
  auto number = [&](unsigned operand) {
    return getInteger(getOperand(operand, lane)).getZExtValue();
  };
  auto getUniform = [&](unsigned operand) {
    if (getOperand(operand, lane) != getOperand(operand, first))
      stop(Verdict::Invalid, "the lanes disagree on an operand");
    return getOperand(operand, lane);
  };
  auto uniform = [&](unsigned operand) { return getInteger(getUniform(operand)).getZExtValue(); };
  auto readOrZero = [&](unsigned operand, unsigned source) {
    return isActive(source) ? getOperand(operand, source) : Constant::getNullValue(type);
  };
  auto countBelow = [&](uint64_t mask) {
    return ConstantInt::get(type,
                            Lo_32(popcount(mask & maskTrailingOnes<uint64_t>(lane)) + number(1)));
  };

  switch (call.getIntrinsicID()) {
  case Intrinsic::amdgcn_ballot: {
    uint64_t mask = 0;
    for (unsigned other : lanes)
      mask |= getInteger(getOperand(0, other)).getZExtValue() << other;
    return ConstantInt::get(type, mask);
  }
  case Intrinsic::amdgcn_inverse_ballot:
    return ConstantInt::get(type, uniform(0) >> lane & 1);
  case Intrinsic::amdgcn_mbcnt_lo:
    return countBelow(number(0));
  case Intrinsic::amdgcn_mbcnt_hi:
    return countBelow(number(0) << 32);
  case Intrinsic::amdgcn_mfma_i32_4x4x4i8:
    return multiplyMatrices(*this, 4, lane);
  case Intrinsic::amdgcn_mfma_i32_16x16x4i8:
    return multiplyMatrices(*this, 16, lane);
  case Intrinsic::amdgcn_make_buffer_rsrc:
    if (number(1) != 0 || number(2) != kBufferSize || number(3) != kBufferFormat)
      stop(Verdict::Invalid, "the buffer is not a plain one");
    return getOperand(0, lane);
  case Intrinsic::amdgcn_readfirstlane:
    return getOperand(0, first);
  case Intrinsic::amdgcn_readlane:
    return isActive(uniform(1)) ? getOperand(0, uniform(1)) : PoisonValue::get(type);
  case Intrinsic::amdgcn_writelane:
    return uniform(1) % kWaveSize == lane ? getUniform(0) : getOperand(2, lane);
  case Intrinsic::amdgcn_ds_bpermute:
    return readOrZero(1, number(0) / 4 % kWaveSize);
  case Intrinsic::amdgcn_ds_swizzle: {
    uint64_t pattern = number(1);
    if (pattern >= 0x8100)
      stop(Verdict::Invalid, "the swizzle is not known");
    if (pattern >= 0x8000)
      return readOrZero(0, *getDppSource(pattern & 0xff, lane));
    return readOrZero(0, (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31));
  }
  case Intrinsic::amdgcn_update_dpp: {
    std::optional<unsigned> source = getDppSource(number(2), lane);
    bool isEnabled = number(3) >> lane / 16 & number(4) >> lane % 16 / 4 & 1;
    if (isEnabled && source && isActive(*source))
      return getOperand(1, *source);
    return isEnabled && number(5) ? Constant::getNullValue(type) : getOperand(0, lane);
  }
  default:
    break;
  }

  if (!combine(call.getIntrinsicID(), APInt(), APInt()))
    return nullptr;
  APInt total = getInteger(getOperand(0, first));
  for (unsigned other : drop_begin(lanes))
    total = *combine(call.getIntrinsicID(), total, getInteger(getOperand(0, other)));
  return ConstantInt::get(type, total);
}
