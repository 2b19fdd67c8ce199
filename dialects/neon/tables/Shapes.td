// Register operands, and the element types and lane counts that name variants.

include "dialects/arm/Arm.td"

// On AArch64 every scalar and vector is one unit, and a list has one unit for each member.
class VList<int count> : Operand<[VectorBank], count>;
def V : VList<1>;
def LowV : VList<1> { let limit = 16; }

// On ARMv7 a lane is read from the unit that holds it, so that the rest of its vector may die.
class UnitBelow<int bound> : Operand<[VectorBank], 1> { let limit = bound; }
def Unit : UnitBelow<0>;
def S : UnitBelow<32>;

class List<int count, int memberUnits> : Operand<[VectorBank], !mul(count, memberUnits)> {
  let align = memberUnits;
}
def D : List<1, 2>;
def Q : List<1, 4>;

class Letter<int width> {
  string text = !cond(!eq(width, 8): "b", !eq(width, 16): "h", !eq(width, 32): "s",
                      !eq(width, 64): "d", true: "q");
}

// `kind` is i for integers, f for floating point, and b where the lanes do not matter.
class Shape<string elementKind, int elementBits, int count> {
  string name = NAME;
  string kind = elementKind;
  int width = elementBits;
  int lanes = count;
  int size = !mul(width, lanes);
  int units = !div(size, 32);
  Operand a32 = !cond(!eq(size, 128): Q, !eq(size, 64): D, true: S);
  string letter = Letter<width>.text;
  string arrangement = "." # lanes # letter;
  // AArch64 computes on a single lane with its scalar instructions.
  string syntax = !if(!eq(lanes, 1), letter, arrangement);
  // What arithmetic on these lanes needs.
  list<Feature> extensions = !if(!and(!eq(kind, "f"), !eq(width, 16)), [HasFullFp16],
                                 []<Feature>);
}

foreach width = [8, 16, 32, 64] in
  foreach size = [64, 128] in
    def i # width # x # !div(size, width) : Shape<"i", width, !div(size, width)>;
def f16x4 : Shape<"f", 16, 4>;
def f16x8 : Shape<"f", 16, 8>;
def f32x2 : Shape<"f", 32, 2>;
def f32x4 : Shape<"f", 32, 4>;
def f64x2 : Shape<"f", 64, 2>;
def f16 : Shape<"f", 16, 1>;
def f32 : Shape<"f", 32, 1>;
def f64 : Shape<"f", 64, 1>;
def b64 : Shape<"b", 8, 8>;
def b128 : Shape<"b", 8, 16>;

defvar Bits = [b64, b128];
defvar Int8 = [i8x8, i8x16];
defvar Int16 = [i16x4, i16x8];
defvar Int32 = [i32x2, i32x4];
defvar Int64 = [i64x1, i64x2];
defvar Int16To32 = !listconcat(Int16, Int32);
defvar Int8To32 = !listconcat(Int8, Int16To32);
defvar Int16To64 = !listconcat(Int16To32, Int64);
defvar Int8To64 = !listconcat(Int8, Int16To64);
defvar Wide = [i16x8, i32x4, i64x2];
defvar Wide32To64 = [i32x4, i64x2];
defvar Narrow = [i8x8, i16x4, i32x2];
defvar NarrowTwice = [i8x16, i16x8, i32x4];
defvar Float32 = [f32x2, f32x4];
defvar Float16To32 = [f32x2, f32x4, f16x4, f16x8];
defvar FloatVectors = !listconcat(Float16To32, [f64x2]);
defvar FloatScalars = [f32, f64, f16];
defvar Float32To64 = [f32, f64, f32x2, f32x4, f64x2];
