// The format of an instruction table. lathe-tblgen writes the tables from Instructions.td's
// classes, which document the members.

#ifndef LATHE_DIALECTS_MACH_TABLE_H
#define LATHE_DIALECTS_MACH_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <type_traits>

namespace lathe::mach {

/// What the shared passes know of an instruction.
enum class Flag : uint8_t {
  MayLoad,
  MayStore,
  /// Never removed, merged or moved past another op with effects.
  HasSideEffects,
  /// The result depends on which lanes are active, so the op stays in its block.
  ReadsLanes,
  /// Inactive lanes of the result are written too.
  WritesAllLanes,
  /// The first two operands may be exchanged.
  Commutes,
  /// With default fields and both in one bank, the first result is a copy of the only operand.
  IsMove,
  /// Exchanges two registers: each result is tied to one operand and has the other's value.
  IsSwap,
  /// A terminator that goes to its first successor or else to its second.
  IsBranch,
  /// A terminator that leaves the function.
  IsExit,
};

/// The most fields that a form may have.
constexpr unsigned kMaxFields = 10;

struct ImmDesc {
  int64_t min, max, multiple;
  llvm::StringLiteral rule;

  /// The `rule` is for the target to decide: see TargetInfo::acceptsImm.
  bool isInRange(int64_t value) const {
    return value >= min && value <= max && value % multiple == 0;
  }
};

struct OperandDesc {
  llvm::StringLiteral name;
  const ImmDesc *imm; ///< Null if the operand takes no constant.
  uint8_t banks;      ///< One bit for each bank.
  uint8_t defaultBank;
  uint8_t units;
  uint8_t align;
  int16_t limit, fixed, hint;
  int8_t tiedTo; ///< For a result the operand's index, for an operand the result's, or -1.
  bool optional;
  bool earlyClobber;

  bool acceptsBank(unsigned bank) const { return (banks >> bank & 1) != 0; }
};

struct FieldDesc {
  llvm::StringLiteral name;
  uint16_t id; ///< In the dialect's `Field` enumeration.
  int32_t min, max, multiple, defaultValue;
  llvm::ArrayRef<llvm::StringLiteral> keywords;

  bool accepts(int64_t value) const {
    return value >= min && value <= max && value % multiple == 0;
  }
  bool isBit() const { return min == 0 && max == 1 && defaultValue == 0 && keywords.empty(); }
};

struct Form {
  llvm::StringLiteral variant;
  /// As in Instructions.td, with each reference reduced to `${` + one of `rofnt` (result, operand,
  /// field, name, target) + index + modifier + `}`. The index is one character, from '0' upward.
  llvm::StringLiteral assembly;
  llvm::ArrayRef<OperandDesc> results, operands;
  llvm::ArrayRef<FieldDesc> fields;
  uint64_t traits, needs;
  uint32_t flags;
  uint16_t variantId;  ///< In the dialect's `Variant` enumeration.
  bool hasAlternative; ///< The next form is the same variant for other chips.
  uint8_t bytes, latency;

  bool has(Flag flag) const { return (flags >> static_cast<unsigned>(flag) & 1) != 0; }
  /// Takes a member of the dialect's `Trait` enumeration.
  template <typename Trait>
  bool hasTrait(Trait trait) const {
    return (traits >> static_cast<unsigned>(trait) & 1) != 0;
  }
  /// The position in `fields` of a member of the dialect's `Field` enumeration, or -1.
  template <typename Field>
  int findField(Field field) const {
    for (const FieldDesc &desc : fields)
      if (desc.id == static_cast<unsigned>(field))
        return static_cast<int>(&desc - fields.data());
    return -1;
  }
};

struct Table;

/// One op. A row's address is its op's TypeID.
struct alignas(8) Row {
  llvm::StringLiteral name; ///< With the dialect's prefix.
  const Table *table;
  llvm::ArrayRef<Form> forms;
  uint16_t opcode;
  int16_t partner; ///< An opcode, or -1.

  llvm::StringRef getMnemonic() const { return name.split('.').second; }
  /// The first form of a variant, or null.
  const Form *findVariant(unsigned variantId) const {
    for (const Form &form : forms)
      if (form.variantId == variantId)
        return &form;
    return nullptr;
  }
};

/// The instructions of one dialect.
struct Table {
  llvm::StringLiteral dialect;
  llvm::ArrayRef<Row> rows;
  llvm::ArrayRef<llvm::StringLiteral> banks, features;
};

/// An instruction in one of its variants, as in `{neon::Opcode::add, neon::Variant::i16x8}`. An
/// opcode alone means its first variant. It is false if the instruction has no such variant.
struct FormRef {
  const Row *row = nullptr;
  const Form *form = nullptr; ///< The variant's first form.

  FormRef() = default;
  FormRef(const Row *row, const Form *form) : row(row), form(form) {}
  template <typename Opcode, typename = std::enable_if_t<std::is_enum_v<Opcode>>>
  FormRef(Opcode opcode)
      : row(&getTable(opcode).rows[static_cast<unsigned>(opcode)]), form(row->forms.data()) {}
  template <typename Opcode, typename Variant, typename = std::enable_if_t<std::is_enum_v<Opcode>>>
  FormRef(Opcode opcode, Variant variant) : FormRef(opcode) {
    form = row->findVariant(static_cast<unsigned>(variant));
  }

  explicit operator bool() const { return form != nullptr; }
  /// The same variant of the row's partner.
  FormRef getPartner() const {
    if (row->partner < 0)
      return {};
    const Row &partner = row->table->rows[row->partner];
    return {&partner, partner.findVariant(form->variantId)};
  }
};

} // namespace lathe::mach

#endif
