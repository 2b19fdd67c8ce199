#include "dialects/gcn/Encoding.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {
struct FloatConstant {
  StringLiteral spelling;
  uint16_t f16;
  uint32_t f32;
  uint64_t f64;
};
} // namespace

static constexpr FloatConstant kFloatConstants[] = {
    {"0.5", 0x3800, 0x3f000000, 0x3fe0000000000000},
    {"-0.5", 0xb800, 0xbf000000, 0xbfe0000000000000},
    {"1.0", 0x3c00, 0x3f800000, 0x3ff0000000000000},
    {"-1.0", 0xbc00, 0xbf800000, 0xbff0000000000000},
    {"2.0", 0x4000, 0x40000000, 0x4000000000000000},
    {"-2.0", 0xc000, 0xc0000000, 0xc000000000000000},
    {"4.0", 0x4400, 0x40800000, 0x4010000000000000},
    {"-4.0", 0xc400, 0xc0800000, 0xc010000000000000},
    {"0.15915494309189532", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
};

static StringRef findFloatConstant(int64_t value, unsigned width) {
  uint64_t bits = value & llvm::maskTrailingOnes<uint64_t>(width);
  for (const FloatConstant &constant : kFloatConstants)
    if (bits == (width == 16 ? constant.f16 : width == 32 ? constant.f32 : constant.f64))
      return constant.spelling;
  return {};
}

unsigned gcn::getConstantWidth(const mach::OperandDesc &desc) {
  return desc.imm->max > UINT32_MAX ? 64 : desc.imm->max == UINT16_MAX ? 16 : 32;
}

StringRef gcn::getFloatSpelling(const mach::OperandDesc &desc, int64_t value) {
  unsigned width = getConstantWidth(desc);
  // A 16-bit integer operand would get the low half of the f32 constant.
  if (width == 16 && desc.imm->rule.empty())
    return {};
  return findFloatConstant(value, width);
}

bool gcn::isInlineConstant(int64_t value, unsigned width) {
  return isInlineInteger(llvm::SignExtend64(value, width)) ||
         !findFloatConstant(value, width).empty();
}

bool gcn::isInlineConstant(const mach::OperandDesc &desc, int64_t value) {
  return isInlineInteger(llvm::SignExtend64(value, getConstantWidth(desc))) ||
         !getFloatSpelling(desc, value).empty();
}

std::string gcn::getDppSpelling(unsigned control) {
  if (control <= 0xff)
    return llvm::formatv("quad_perm:[{0},{1},{2},{3}]", control & 3, control >> 2 & 3,
                         control >> 4 & 3, control >> 6);
  static constexpr const char *kRowShifts[] = {"row_shl", "row_shr", "row_ror"};
  if (control < 0x130)
    return control % 16 == 0
               ? ""
               : llvm::formatv("{0}:{1}", kRowShifts[control / 16 - 16], control % 16).str();
  if (control >= kDppRowBroadcast && control < kDppRowBroadcast + 16)
    return llvm::formatv("row_newbcast:{0}", control % 16);
  static constexpr std::pair<unsigned, const char *> kOthers[] = {
      {0x130, "wave_shl:1"},   {0x134, "wave_rol:1"},  {0x138, "wave_shr:1"},
      {0x13c, "wave_ror:1"},   {0x140, "row_mirror"},  {0x141, "row_half_mirror"},
      {0x142, "row_bcast:15"}, {0x143, "row_bcast:31"}};
  for (auto [code, spelling] : kOthers)
    if (code == control)
      return spelling;
  return "";
}

bool OperandCost::fits(const mach::Form &form) const {
  if (hasWideLiteral || literals > (form.hasTrait(Trait::takes_literal) ? 1 : 0))
    return false;
  return !form.hasTrait(Trait::valu) || literals + scalars <= 1;
}

OperandCost gcn::getOperandCost(const mach::TargetInfo &target, const mach::Form &form,
                                ValueRange operands) {
  OperandCost cost;
  // A register's identity is its assignment once it has one.
  SmallVector<const void *, 4> seen;
  auto isNew = [&](const void *identity) {
    if (llvm::is_contained(seen, identity))
      return false;
    seen.push_back(identity);
    return true;
  };
  for (auto [desc, operand] : llvm::zip(form.operands, operands)) {
    if (auto type = dyn_cast<mach::RegType>(operand.getType())) {
      unsigned bank = target.getBank(type);
      // M0 has its own path to the lane select.
      bool usesBus = bank == Bank::sgpr || (bank == Bank::m0 && &desc == form.operands.data());
      if (usesBus &&
          isNew(type.isAssigned() ? type.getAsOpaquePointer() : operand.getAsOpaquePointer()))
        ++cost.scalars;
      continue;
    }
    std::optional<int64_t> value = mach::matchImm(operand);
    // An operand that is only ever a constant has a place of its own in the encoding.
    if (desc.banks == 0 || (value && isInlineConstant(desc, *value)))
      continue;
    if (isNew(operand.getAsOpaquePointer()))
      ++cost.literals;
    // Instructions differ in how they extend a literal: an f64 one puts it in the high half.
    if (getConstantWidth(desc) == 64)
      cost.hasWideLiteral |= form.hasTrait(Trait::valu) || !value || !llvm::isUInt<31>(*value);
  }
  return cost;
}

bool gcn::canEncode(const mach::TargetInfo &target, const mach::Form &form, ValueRange operands) {
  for (auto [desc, operand] : llvm::zip_equal(form.operands, operands)) {
    if (auto type = dyn_cast<mach::RegType>(operand.getType())) {
      if (!desc.acceptsBank(target.getBank(type)))
        return false;
    } else if (std::optional<int64_t> value = mach::matchImm(operand);
               !desc.imm || (value && !target.acceptsImm(desc, *value))) {
      return false;
    }
  }
  return getOperandCost(target, form, operands).fits(form);
}

unsigned gcn::getSizeInBytes(const mach::TargetInfo &target, mach::InstOp inst) {
  const mach::Form &form = target.getForm(inst);
  if (!form.hasTrait(Trait::takes_literal))
    return form.bytes;
  return form.bytes + 4 * getOperandCost(target, form, inst.getSources()).literals;
}
