// Copies, constants, and moves of single lanes and of core registers.

// `b32` moves any unit of ARMv7, also in d16 to d31, which have no S names: the printer then picks
// permutations that leave the neighbouring units as they were.
class UnitMove : OnA32<"b32", (outs Unit:$d), (ins Unit:$a), "${d:move}", HasVfp> { let bytes = 8; }
let flags = [IsMove] in
def : Inst<"mov", [
  OnA64<"b128", (outs V:$d), (ins V:$a), "mov ${d:.16b}, ${a:.16b}">,
  OnA32<"b128", (outs Q:$d), (ins Q:$a), "vmov $d, $a">,
  OnA32<"b64", (outs D:$d), (ins D:$a), "vmov $d, $a">,
  OnA32<"b64", (outs D:$d), (ins D:$a), "vmov.f64 $d, $a", HasVfp>,
  UnitMove<>]>;

let ties = [Tie<"d", "a">, Tie<"e", "b">] in {
  class A32Exchange<string keyword, Operand reg, string text, int size = 4>
      : OnA32<keyword, (outs reg:$d, reg:$e), (ins reg:$a, reg:$b), text> {
    let bytes = size;
  }
  // VFP alone has no exchange, and no logic.
  class StackExchange<string keyword, Operand reg, string move>
      : OnA32<keyword, (outs reg:$d, reg:$e), (ins reg:$a, reg:$b),
              "vpush {$a}\n" # move # " $a, $b\nvpop {$b}", HasVfp> {
    let bytes = 12;
  }
  def A64Swap : OnA64<"b128", (outs V:$d, V:$e), (ins V:$a, V:$b), !interleave(
      !foreach(to, ["a", "b", "a"], "eor ${" # to # ":.16b}, ${a:.16b}, ${b:.16b}"), "\n")> {
    let bytes = 12;
  }
}
let flags = [IsSwap] in
def : Inst<"swap", [
  A64Swap,
  A32Exchange<"b128", Q, "vswp $a, $b">,
  A32Exchange<"b64", D, "vswp $a, $b">,
  StackExchange<"b64", D, "vmov.f64">,
  A32Exchange<"b32", Unit, "${a:swap}", 12>,
  StackExchange<"b32", S, "vmov.f32">]>;

// Each lane is `byte` << `shift`, or its complement. The `_ones` rows shift ones in.
class ByteOperands<Shape t, bit accumulates, bit ones> {
  list<Field> byteFields = [Field<"byte", 0, 255>,
                            !if(ones, Field<"shift", 8, 16, 8>, Field<"shift", 0, !sub(t.width, 8), 8>)];
  list<Tie> byteTies = !if(accumulates, [Tie<"d", "acc">], []<Tie>);
}
class A64Byte<string mnemonic, Shape t, bit accumulates, bit ones>
    : OnA64<t.name, (outs V:$d), !if(accumulates, (ins V:$acc), (ins)),
            mnemonic # " ${d:" # t.arrangement # "}, #$byte" #
                !if(ones, ", msl #$shift", "<<, lsl #$shift>>")>,
      ByteOperands<t, accumulates, ones> {
  let fields = byteFields;
  let ties = byteTies;
}
class A32Byte<string mnemonic, Shape t, bit accumulates, bit ones>
    : OnA32<t.name, (outs t.a32:$d), !if(accumulates, (ins t.a32:$acc), (ins)),
            mnemonic # t.width # " $d, #${byte:" # !if(ones, "ones", "shifted") # "}">,
      ByteOperands<t, accumulates, ones> {
  let fields = byteFields;
  let ties = byteTies;
}
class ShiftedByte<string name, string a32, list<Shape> shapes, bit accumulates = false,
                  bit ones = false>
    : Inst<name, !listflatten(!foreach(t, shapes, [
          A64Byte<Mnemonic<name>.text, t, accumulates, ones>,
          A32Byte<a32, t, accumulates, ones>]<Form>))>;
def : ShiftedByte<"movi", "vmov.i", Int8To32>;
def : ShiftedByte<"mvni", "vmvn.i", Int16To32>;
def : ShiftedByte<"movi_ones", "vmov.i", Int32, ones = true>;
def : ShiftedByte<"mvni_ones", "vmvn.i", Int32, ones = true>;
def : ShiftedByte<"orr_imm", "vorr.i", Int16To32, accumulates = true>;
def : ShiftedByte<"bic_imm", "vbic.i", Int16To32, accumulates = true>;

// Each bit of `byte` fills one byte of a 64-bit lane.
let fields = [Field<"byte", 0, 255>] in {
  class A64Constant<Shape t, string mnemonic, string modifier>
      : OnA64<t.name, (outs V:$d), (ins),
              mnemonic # " ${d:" # t.syntax # "}, #${byte:" # modifier # "}">;
  class A32Constant<Shape t, string mnemonic, string modifier, Feature extension = HasNeon>
      : OnA32<t.name, (outs t.a32:$d), (ins),
              mnemonic # t.width # " $d, #${byte:" # modifier # "}", extension>;
}
def : Inst<"movi_mask", !listflatten(!foreach(t, Int64, [
  A64Constant<t, "movi", "mask">, A32Constant<t, "vmov.i", "mask">]<Form>))>;

// `byte` is a float's sign, three bits of its exponent and four of its fraction.
def : Inst<"fmov_imm", !listconcat(
  !foreach(t, Float32To64, !cast<Form>(A64Constant<t, "fmov", "float">)),
  !foreach(t, [f32, f64], !cast<Form>(A32Constant<t, "vmov.f", "float", HasVfp>)),
  !foreach(t, Float32, !cast<Form>(A32Constant<t, "vmov.f", "float">)))>;

def : Inst<"fmov_from_gpr", [
  OnA64<"b32", (outs V:$d), (ins Gpr:$a), "fmov ${d:s}, ${a:w}">,
  OnA64<"b64", (outs V:$d), (ins Gpr:$a), "fmov ${d:d}, $a">,
  OnA32<"b32", (outs Unit:$d), (ins Gpr:$a), "vmov.32 $d, $a", HasVfp>]>;
def : Inst<"fmov_to_gpr", [
  OnA64<"b32", (outs Gpr:$d), (ins V:$a), "fmov ${d:w}, ${a:s}">,
  OnA64<"b64", (outs Gpr:$d), (ins V:$a), "fmov $d, ${a:d}">,
  OnA32<"b32", (outs Gpr:$d), (ins Unit:$a), "vmov.32 $d, $a", HasVfp>]>;
def : Inst<"vmov_from_gprs", [
  OnA32<"", (outs D:$d), (ins Gpr:$low, Gpr:$high), "vmov $d, $low, $high", HasVfp>]>;
def : Inst<"vmov_to_gprs", [
  OnA32<"", (outs Gpr:$low, Gpr:$high), (ins D:$a), "vmov $low, $high, $a", HasVfp>]>;

// The modifier of a core register that holds a lane.
class Core<int width> { string modifier = !if(!eq(width, 64), "", ":w"); }

def : Inst<"dup", !listconcat(
  !foreach(t, !listconcat(Int8To32, [i64x2]), !cast<Form>(OnA64<t.name, (outs V:$d), (ins Gpr:$a),
      "dup ${d:" # t.arrangement # "}, ${a" # Core<t.width>.modifier # "}">)),
  !foreach(t, Int8To32, !cast<Form>(OnA32<t.name, (outs t.a32:$d), (ins Gpr:$a),
      "vdup." # t.width # " $d, $a">)))>;

class A64LaneRead<string keyword, int width, Operand result, string start>
    : OnA64<keyword, (outs result:$d), (ins V:$a),
            start # ", ${a:." # Letter<width>.text # "}[$lane]"> {
  let fields = [LaneField<128, width>];
}
class A32LaneRead<string keyword, int width, Operand result, string mnemonic>
    : OnA32<keyword, (outs result:$d), (ins Unit:$a),
            mnemonic # width # " $d, ${a:lane" # width # "}"> {
  let fields = [LaneField<32, width>];
}
def : Inst<"dup_lane", !listconcat(
  !foreach(t, Int8To64,
           !cast<Form>(A64LaneRead<t.name, t.width, V, "dup ${d:" # t.syntax # "}">)),
  !foreach(t, Int8To32, !cast<Form>(A32LaneRead<t.name, t.width, t.a32, "vdup.">)))>;

// A lane, extended to 32 bits. The variant is the lane's type.
foreach s = ["s", "u"] in
  def : Inst<s # "mov", !listflatten(!foreach(width, [8, 16], [
    A64LaneRead<"i" # width, width, Gpr, "$name ${d:w}">,
    A32LaneRead<"i" # width, width, Gpr, "vmov." # s>]<Form>))>;
def : Inst<"mov_to_gpr", [A64LaneRead<"i32", 32, Gpr, "mov ${d:w}">,
                          A64LaneRead<"i64", 64, Gpr, "mov $d">]>;

// `acc` with one lane replaced. On ARMv7 it is a D register.
let ties = [Tie<"d", "acc">] in {
  class A64Insert<int width> : OnA64<"i" # width, (outs V:$d), (ins V:$acc, Gpr:$a),
      "mov ${d:." # Letter<width>.text # "}[$lane], ${a" # Core<width>.modifier # "}"> {
    let fields = [LaneField<128, width>];
  }
  class A32Insert<int width> : OnA32<"i" # width, (outs D:$d), (ins D:$acc, Gpr:$a),
      "vmov." # width # " $d[$lane], $a"> {
    let fields = [LaneField<64, width>];
  }
  class A64InsertLane<int width> : OnA64<"i" # width, (outs V:$d), (ins V:$acc, V:$a),
      !subst("T", Letter<width>.text, "mov ${d:.T}[$lane], ${a:.T}[$from]")> {
    let fields = [LaneField<128, width>, Field<"from", 0, !sub(!div(128, width), 1)>];
  }
}
def : Inst<"ins", [A64Insert<8>, A64Insert<16>, A64Insert<32>, A64Insert<64>,
                   A32Insert<8>, A32Insert<16>, A32Insert<32>]>;
def : Inst<"ins_lane", [A64InsertLane<8>, A64InsertLane<16>, A64InsertLane<32>, A64InsertLane<64>]>;
