// Which constants and scalar registers fit into one instruction.

#ifndef LATHE_DIALECTS_GCN_ENCODING_H
#define LATHE_DIALECTS_GCN_ENCODING_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// The width in bits, 16, 32 or 64, of the constants that an operand takes.
unsigned getConstantWidth(const mach::OperandDesc &desc);

inline bool isInlineInteger(int64_t value) { return value >= -16 && value <= 64; }

/// Whether the constant costs neither a literal nor the constant bus.
bool isInlineConstant(const mach::OperandDesc &desc, int64_t value);
/// The same for a 32-bit or 64-bit operand, or an f16 one.
bool isInlineConstant(int64_t value, unsigned width);
/// The assembler's spelling of an inline floating-point constant, such as `0.5`, or nothing.
llvm::StringRef getFloatSpelling(const mach::OperandDesc &desc, int64_t value);

/// The first of the 16 DPP controls that give a row one lane's value. They need `row_broadcast`.
constexpr int kDppRowBroadcast = 0x150;
/// The assembler's spelling of a DPP control, such as `row_shr:1`, or nothing if it has none.
std::string getDppSpelling(unsigned control);

/// The counts in the 16-bit operand of `s_waitcnt`.
struct WaitImmediate {
  int64_t vmcnt, expcnt, lgkmcnt;
  static WaitImmediate decode(int64_t bits) {
    return {(bits & 0xf) | (bits >> 10 & 0x30), bits >> 4 & 0x7, bits >> 8 & 0xf};
  }
};

/// The part of a hardware register that the 16-bit operand of `s_getreg_b32` names.
struct HardwareBits {
  int64_t id, offset, size;
  static HardwareBits decode(int64_t bits) {
    return {bits & 0x3f, bits >> 6 & 0x1f, (bits >> 11 & 0x1f) + 1};
  }
};

/// What the operands of an instruction need beyond its VGPR fields.
struct OperandCost {
  /// Distinct constants that are not inline, and symbols.
  unsigned literals = 0;
  /// Distinct scalar registers.
  unsigned scalars = 0;
  /// A literal cannot stand for its operand's value, which needs more than 31 bits.
  bool hasWideLiteral = false;

  /// Whether the form has room for the literals and, on the VALU, the constant bus for everything.
  bool fits(const mach::Form &form) const;
};
OperandCost getOperandCost(const mach::TargetInfo &target, const mach::Form &form,
                           mlir::ValueRange operands);

/// Whether the form takes these banks and constants as they are. Fixed registers are not checked.
bool canEncode(const mach::TargetInfo &target, const mach::Form &form, mlir::ValueRange operands);

/// The operands and results of a memory instruction that hold data and may be AGPRs. One bit of the
/// encoding gives the bank of them all.
inline bool isBankedData(const mach::Form &form, const mach::OperandDesc &desc) {
  return !form.hasTrait(Trait::valu) && desc.acceptsBank(Bank::agpr);
}

/// A branch's offset is 16 bits of words, from its own end.
constexpr int64_t kBranchReach = int64_t(4) << 15;
/// `distance` is from the branch's start.
inline bool isWithinReach(int64_t distance, int64_t reach) {
  return distance - 4 >= -reach && distance - 4 < reach;
}

/// The size of the instruction's machine code, with its literal.
unsigned getSizeInBytes(const mach::TargetInfo &target, mach::InstOp inst);

} // namespace lathe::gcn

#endif
