#ifndef LATHE_CONVERSIONS_LLVM_TO_NEON_SHAPE_H
#define LATHE_CONVERSIONS_LLVM_TO_NEON_SHAPE_H

#include "dialects/neon/Neon.h"

namespace lathe::neon {

/// The lanes of a value in the vector bank. A floating-point scalar has one.
struct Shape {
  unsigned bits;
  unsigned lanes;
  bool isFloat = false;
  /// For floats of 16 bits: `bf16`, and not `f16`.
  bool isBFloat = false;

  /// Empty unless one register of the bank holds the type.
  static std::optional<Shape> find(mlir::Type type);
  /// For a value whose type is known to have a shape.
  static Shape of(mlir::Value value) { return *find(value.getType()); }
  /// Integer lanes of `bits` that fill `size` bits.
  static Shape filling(unsigned size, unsigned bits) { return {bits, size / bits}; }

  unsigned size() const { return bits * lanes; }
  Shape asInteger() const { return {bits, lanes}; }
  Shape narrowed() const { return {bits / 2, lanes, isFloat}; }
  bool operator==(Shape other) const {
    return bits == other.bits && lanes == other.lanes && isFloat == other.isFloat &&
           isBFloat == other.isBFloat;
  }
  bool operator!=(Shape other) const { return !(*this == other); }

  /// The variant of `opcode` for this shape, or for its size where lanes do not matter.
  mach::FormRef getForm(Opcode opcode) const;
  /// The variant that is named for one of the lanes, such as `i16`.
  mach::FormRef getLaneForm(Opcode opcode) const;
};

/// The variant from `b8` to `b128`.
Variant getSizeVariant(unsigned size);

/// The instruction that defines `value`, if it is `opcode` with this shape.
mach::InstOp matchForm(mlir::Value value, Opcode opcode, Shape shape);
/// The same for an instruction that fills all of its register with lanes of `bits`.
mach::InstOp matchSplatOf(mlir::Value value, Opcode opcode, unsigned bits);

/// The row whose name is that of `stem` followed by `suffix`, as `umlal2_lane` is for `umlal`.
std::optional<Opcode> findRelative(Opcode stem, const llvm::Twine &suffix);

} // namespace lathe::neon

#endif
