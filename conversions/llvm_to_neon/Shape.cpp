#include "conversions/llvm_to_neon/Shape.h"

#include "llvm/ADT/SmallString.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

std::optional<Shape> Shape::find(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = vector ? vector.getElementType() : type;
  bool isFloat = isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element);
  if (!vector)
    return isFloat ? std::optional(Shape{type.getIntOrFloatBitWidth(), 1, true, type.isBF16()})
                   : std::nullopt;
  if (vector.isScalable() || vector.getRank() != 1 || !(isFloat || isa<IntegerType>(element)))
    return std::nullopt;
  unsigned bits = element.getIntOrFloatBitWidth();
  int64_t size = vector.getNumElements() * bits;
  if (bits < 8 || bits > 64 || (size != 64 && size != 128))
    return std::nullopt;
  return Shape{bits, static_cast<unsigned>(vector.getNumElements()), isFloat, element.isBF16()};
}

Variant neon::getSizeVariant(unsigned size) {
  static constexpr Variant kSizes[] = {Variant::b8, Variant::b16, Variant::b32, Variant::b64,
                                       Variant::b128};
  return kSizes[llvm::Log2_32(size / 8)];
}

static std::optional<Variant> findVariant(Shape shape) {
  static constexpr Variant kIntegers[4][2] = {{Variant::i8x8, Variant::i8x16},
                                              {Variant::i16x4, Variant::i16x8},
                                              {Variant::i32x2, Variant::i32x4},
                                              {Variant::i64x1, Variant::i64x2}};
  if (shape.isBFloat)
    return shape.lanes == 1 ? Variant::bf16 : shape.lanes == 4 ? Variant::bf16x4 : Variant::bf16x8;
  if (shape.isFloat && shape.bits == 16)
    return shape.lanes == 1 ? Variant::f16 : shape.lanes == 4 ? Variant::f16x4 : Variant::f16x8;
  if (shape.isFloat && shape.bits == 32)
    return shape.lanes == 1 ? Variant::f32 : shape.lanes == 2 ? Variant::f32x2 : Variant::f32x4;
  if (shape.isFloat && shape.bits == 64)
    return shape.lanes == 1 ? Variant::f64 : Variant::f64x2;
  if (shape.isFloat || shape.bits > 64 || shape.size() < 64)
    return std::nullopt;
  return kIntegers[llvm::Log2_32(shape.bits / 8)][shape.size() == 128 ? 1 : 0];
}

mach::FormRef Shape::getForm(Opcode opcode) const {
  if (std::optional<Variant> variant = findVariant(*this))
    if (mach::FormRef form = {opcode, *variant})
      return form;
  return {opcode, getSizeVariant(size())};
}

mach::FormRef Shape::getLaneForm(Opcode opcode) const {
  static constexpr Variant kLanes[] = {Variant::i8, Variant::i16, Variant::i32, Variant::i64};
  return {opcode, kLanes[llvm::Log2_32(bits / 8)]};
}

mach::InstOp neon::matchForm(Value value, Opcode opcode, Shape shape) {
  mach::InstOp inst = mach::matchInst(value, opcode);
  return inst && &inst.getForm() == shape.getForm(opcode).form ? inst : mach::InstOp();
}

mach::InstOp neon::matchSplatOf(Value value, Opcode opcode, unsigned bits) {
  // Selection fills both halves of an AArch64 register, but machine ops in the source need not.
  bool isDouble = isa<mach::RegType>(value.getType()) && mach::getRegType(value).getUnits() == 2;
  return matchForm(value, opcode, Shape::filling(isDouble ? 64 : 128, bits));
}

std::optional<Opcode> neon::findRelative(Opcode stem, const Twine &suffix) {
  llvm::SmallString<32> name(mach::FormRef(stem).row->name);
  suffix.toVector(name);
  const mach::Row *row =
      llvm::partition_point(table.rows, [&](const mach::Row &r) { return r.name < name.str(); });
  if (row == table.rows.end() || row->name != name)
    return std::nullopt;
  return static_cast<Opcode>(row->opcode);
}
