// Names the core instructions of either ISA by what they do, so that selection and the late passes
// are written once.

#ifndef LATHE_DIALECTS_ARM_COREFORMS_H
#define LATHE_DIALECTS_ARM_COREFORMS_H

#include "dialects/mach/Table.h"

#include <array>

namespace lathe::arm {

// clang-format off
/// An instruction, by its A64 mnemonic where both ISAs have it. The operands are in one order.
enum class Role : uint8_t {
  add, adds, adc, sub, subs, sbc, sbcs, rsb, neg, cmp, cmn, tst,
  and_, orr, eor, bic, orn, mvn, lsl, lsr, asr, ror, ubfx, sbfx, clz, rbit, rev,
  mul, madd, msub, umull, smull, umaddl, smaddl, umulh, smulh, sdiv, udiv,
  mov, csel, csinc, csinv, csneg, cset, csetm, ccmp, swap, mrs, msr,
  ldr, ldrb, ldrh, ldrsb, ldrsh, ldrsw, str, strb, strh, dmb,
  slot_address, argument_address, load_argument, frame_address,
  get_stack_top, set_stack_top, probe_stack_top, probe_stack, strip_signature, tail_call,
  b_cond, cbz, cbnz, tbz, tbnz, trap, unreachable,
};
// clang-format on

/// The form of an instruction's last operand, or of its address.
enum class Shape : uint8_t { plain, shifted, extended, unscaled, indexed, uxtw, sxtw };

/// The values of the `shift` field.
enum class Shift : uint8_t { lsl, lsr, asr, ror };

/// Members of a table's `Field` enumeration.
struct CoreFields {
  unsigned amount, bit, cond, extend, lsb, offset, otherwise, shift, width;
};

class CoreForms {
public:
  /// A role whose row has another name in this table.
  struct Spelling {
    Role role;
    llvm::StringRef mnemonic;
  };
  CoreForms(const mach::Table &table, llvm::ArrayRef<Spelling> spellings);

  /// False if the ISA has no such instruction. `wide` asks for 64 bits.
  mach::FormRef get(Role role, bool wide, Shape shape = Shape::plain) const {
    return forms[static_cast<unsigned>(role)][static_cast<unsigned>(shape)][wide];
  }

  const mach::Table &table;
  const CoreFields fields;

private:
  static constexpr unsigned kNumRoles = static_cast<unsigned>(Role::unreachable) + 1;
  static constexpr unsigned kNumShapes = static_cast<unsigned>(Shape::sxtw) + 1;
  std::array<std::array<std::array<mach::FormRef, 2>, kNumShapes>, kNumRoles> forms;
};

/// A row by its mnemonic, or null.
const mach::Row *findRow(const mach::Table &table, llvm::StringRef mnemonic);

/// A variant by its keyword. `row` may be null.
mach::FormRef findVariant(const mach::Row *row, llvm::StringRef keyword);

/// The variant that adds `suffix` to the keyword of `variant`, as `x_post` does to `x`.
mach::FormRef findTwin(mach::FormRef variant, llvm::StringRef suffix);

} // namespace lathe::arm

#endif
