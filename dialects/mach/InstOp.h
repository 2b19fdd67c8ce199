// The one C++ class behind the machine instructions of all dialects.

#ifndef LATHE_DIALECTS_MACH_INSTOP_H
#define LATHE_DIALECTS_MACH_INSTOP_H

#include "dialects/mach/Mach.h"
#include "dialects/mach/Table.h"

#include <array>
#include <cstring>

namespace lathe::mach {

/// What is known of the memory that an instruction accesses.
enum class Access : uint8_t {
  Plain,
  /// Never removed, merged or reordered. Atomic accesses are marked so too.
  Volatile,
  /// Nothing writes the memory while the function runs.
  Invariant,
};

/// The storage of an InstOp. Use its accessors.
struct InstProperties {
  FormRef variant;
  std::array<int32_t, kMaxFields> fields{};
  /// For a branch, how many operands go to each successor.
  std::array<int32_t, 2> successorOperands{};
  Access access = Access::Plain;
  uint8_t object = 0;
  /// How many operands and results follow those that the form describes.
  uint8_t implicitUses = 0, implicitDefs = 0;

  /// Selects a variant, with default fields.
  void reset(FormRef to);
  bool operator==(const InstProperties &other) const;
};

/// Any op that comes from an instruction table, terminators included. Each row is a registered op
/// with a name of its own:
///
///   %r = gcn.global_load_dword saddr %offset, %base offset(16) volatile : (...) -> ...
///   a64.b_cond %flags cond(ne) ^loop(%i : ...), ^exit : (...) -> ()
///
/// Match one with `dyn_cast<InstOp>` and `is`, or with `matchInst`. Make one with InstBuilder.
class InstOp : public mlir::Op<InstOp> {
public:
  using Op::Op;
  using Properties = InstProperties;
  /// Only such an op has properties that start with its own TypeID. Passes ask this of every op,
  /// and looking up a trait would take them a twentieth of their time.
  static bool classof(mlir::Operation *op) {
    const void *first = nullptr;
    if (op->getPropertiesStorageSize() == sizeof(InstProperties))
      std::memcpy(static_cast<void *>(&first), op->getPropertiesStorageUnsafe().as<void *>(),
                  sizeof(first));
    return first == op->getName().getTypeID().getAsOpaquePointer();
  }

  const Row &getRow() { return *getProperties().variant.row; }
  FormRef getFormRef() { return getProperties().variant; }
  /// The first form of the op's variant. TargetInfo::getForm gives the one for a chip, whose
  /// registers, ranges, traits and spelling may differ.
  const Form &getForm() { return *getProperties().variant.form; }
  bool has(Flag flag) { return getForm().has(flag); }

  template <typename Opcode>
  bool is(Opcode opcode) {
    return &getRow() == FormRef(opcode).row;
  }
  /// Empty if the op is of another dialect.
  template <typename Opcode>
  std::optional<Opcode> getOpcode() {
    if (getRow().table != &getTable(Opcode()))
      return std::nullopt;
    return static_cast<Opcode>(getRow().opcode);
  }
  template <typename Variant>
  Variant getVariant() {
    return static_cast<Variant>(getForm().variantId);
  }

  /// The values of the form's fields, in its order.
  llvm::MutableArrayRef<int32_t> getFields() {
    return {getProperties().fields.data(), getForm().fields.size()};
  }
  /// 0 if the form has no such field.
  template <typename Field>
  int32_t getField(Field field) {
    int index = getForm().findField(field);
    return index < 0 ? 0 : getFields()[index];
  }
  /// The form must have the field.
  template <typename Field>
  void setField(Field field, int32_t value) {
    setFieldById(static_cast<unsigned>(field), value);
  }
  bool hasDefaultFields() {
    const int32_t *value = getProperties().fields.data();
    return llvm::all_of(getForm().fields,
                        [&](const FieldDesc &desc) { return *value++ == desc.defaultValue; });
  }

  Access getAccess() { return getProperties().access; }
  void setAccess(Access access) { getProperties().access = access; }
  /// Two accesses to different objects may be reordered. 0 stands for any object.
  uint8_t getObject() { return getProperties().object; }
  void setObject(uint8_t object) { getProperties().object = object; }

  /// The operands that the table describes.
  mlir::OperandRange getSources() {
    return (*this)->getOperands().take_front(getForm().operands.size());
  }

  /// Registers that the op reads or writes beyond those of its form, and that its text does not
  /// name. Any bank and width will do. An op that has some is never pure.
  mlir::OperandRange getImplicitUses() {
    return (*this)->getOperands().slice(getForm().operands.size(), getProperties().implicitUses);
  }
  mlir::ResultRange getImplicitDefs() {
    return (*this)->getResults().take_back(getProperties().implicitDefs);
  }
  bool hasImplicitRegisters() {
    return getProperties().implicitUses != 0 || getProperties().implicitDefs != 0;
  }

  /// Whether the op must stay although nothing uses its results.
  bool isObservable() {
    return has(Flag::MayStore) || has(Flag::HasSideEffects) || has(Flag::IsBranch) ||
           has(Flag::IsExit) || getAccess() == Access::Volatile;
  }
  /// Whether the results depend on the operands alone, wherever the op stands. In a function that
  /// writes the lane mask or a mode, ImplicitState must be asked as well.
  bool isPure() {
    return !isObservable() && !has(Flag::ReadsLanes) && !has(Flag::MayLoad) &&
           !hasImplicitRegisters();
  }
  /// Whether the op copies its operand to its first result within one bank.
  bool isMove();

private:
  void setFieldById(unsigned id, int32_t value);
};

/// The op that defines `value`, if it has this opcode.
template <typename Opcode>
InstOp matchInst(mlir::Value value, Opcode opcode) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && inst.is(opcode) ? inst : InstOp();
}

/// Registers an op for each row. A dialect calls it from `initialize`.
void registerInstructions(mlir::Dialect &dialect, const Table &table);

/// Makes the dialects that are loaded from now on register an op only when it is first built, which
/// shortens start-up. The context must have one thread, and cannot parse instructions.
void registerInstructionsOnDemand(mlir::MLIRContext &context);

/// The name of a row's op. Its dialect must be loaded.
mlir::RegisteredOperationName getOperationName(const Row &row, mlir::MLIRContext &context);

} // namespace lathe::mach

MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::mach::InstOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::mach::InstProperties)

#endif
