// Floating-point arithmetic, comparisons and conversions.

defvar Floats = !listconcat(FloatScalars, FloatVectors);
defvar A32Floats = !listconcat(FloatScalars, Float16To32);

// ARMv7's vector instructions flush denormals to zero and return the default NaN, so they are rows
// of their own. `scalars` are the shapes on which the ISAs agree.
multiclass Flushing<string name, string a32, Profile p, list<Shape> scalars = [],
                    list<Shape> a64Only = Floats, list<Feature> a32Needs = []> {
  def : Neon<name, a32 # ".f", p, scalars, a64Only, [], a32Needs>;
  def : A32Only<a32 # !substr(name, !size(Mnemonic<name>.text)), a32 # ".f", p, Float16To32,
                a32Needs>;
}

defm : Flushing<"fadd", "vadd", Binary, FloatScalars, FloatVectors>;
defm : Flushing<"fsub", "vsub", Binary, FloatScalars, FloatVectors>;
defm : Flushing<"fmul", "vmul", Binary, FloatScalars, FloatVectors>;
defm : Flushing<"fmul_lane", "vmul", With<Binary, Lane>>;
defm : Flushing<"fabd", "vabd", Binary>;
defm : Flushing<"fmax", "vmax", Binary>;
defm : Flushing<"fmin", "vmin", Binary>;
defm : Flushing<"frecpe", "vrecpe", Unary>;
defm : Flushing<"frecps", "vrecps", Binary>;
defm : Flushing<"frsqrte", "vrsqrte", Unary>;
defm : Flushing<"frsqrts", "vrsqrts", Binary>;
defm : Flushing<"fcmeq", "vceq", Binary>;
defm : Flushing<"fcmge", "vcge", Binary>;
defm : Flushing<"fcmgt", "vcgt", Binary>;
defm : Flushing<"facge", "vacge", Binary>;
defm : Flushing<"facgt", "vacgt", Binary>;
foreach relation = ["eq", "ge", "gt", "le", "lt"] in
  defm : Flushing<"fcm" # relation # "_zero", "vc" # relation, AgainstZero>;

def : Neon<"fneg", "vneg.f", Unary, A32Floats, [f64x2]>;
def : Neon<"fabs", "vabs.f", Unary, A32Floats, [f64x2]>;
def : Neon<"fdiv", "vdiv.f", Binary, FloatScalars, FloatVectors>;
def : Neon<"fsqrt", "vsqrt.f", Unary, FloatScalars, FloatVectors>;
def : Neon<"fnmul", "vnmul.f", Binary, FloatScalars>;
def : A64Only<"fmulx", Binary, Floats>;
def : A64Only<"fmulx_lane", With<Binary, Lane>, Floats>;
def : A64Only<"frecpx", Unary, FloatScalars>;
defm : Flushing<"fmaxnm", "vmaxnm", Binary, FloatScalars, FloatVectors, [HasFpArmv8]>;
defm : Flushing<"fminnm", "vminnm", Binary, FloatScalars, FloatVectors, [HasFpArmv8]>;
foreach mode = ["a", "m", "n", "p", "x", "z"] in
  defm : Flushing<"frint" # mode, "vrint" # mode, Unary, FloatScalars, FloatVectors, [HasFpArmv8]>;
def : Neon<"frinti", "vrintr.f", Unary, FloatScalars, FloatVectors, [], [HasFpArmv8]>;

// These round the product before they add it.
def : A32Only<"vmla", "vmla.f", Ternary, A32Floats>;
def : A32Only<"vmls", "vmls.f", Ternary, A32Floats>;
def : A32Only<"vmla_lane", "vmla.f", With<Ternary, Lane>, Float16To32>;
def : A32Only<"vmls_lane", "vmls.f", With<Ternary, Lane>, Float16To32>;

// These round once.
def : A32Only<"vfma", "vfma.f", Ternary, Float16To32, [HasVfp4]>;
def : A32Only<"vfms", "vfms.f", Ternary, Float16To32, [HasVfp4]>;
def : A64Only<"fmla", Ternary, FloatVectors>;
def : A64Only<"fmls", Ternary, FloatVectors>;
def : A64Only<"fmla_lane", With<Ternary, Lane>, Floats>;
def : A64Only<"fmls_lane", With<Ternary, Lane>, Floats>;

class ScalarFused<string name, string a32> : Inst<name, !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs V:$d), (ins V:$acc, V:$a, V:$b),
        !subst("T", t.letter, "$name ${d:T}, ${a:T}, ${b:T}, ${acc:T}"), t.extensions>,
  A32Form<a32, Ternary, t, [HasVfp4]>]<Form>))>;
def : ScalarFused<"fmadd", "vfma.f">;
def : ScalarFused<"fmsub", "vfms.f">;
def : ScalarFused<"fnmadd", "vfnma.f">;
def : ScalarFused<"fnmsub", "vfnms.f">;

foreach operation = ["add", "max", "min"] in
  def : A32Only<"vp" # operation, "vp" # operation # ".f", Binary, [f32x2, f16x4]>;
foreach operation = ["add", "max", "min", "maxnm", "minnm"] in {
  def : A64Only<"f" # operation # "p", Binary, FloatVectors>;
  def : AcrossLanes<"f" # operation # "p_across", [f32x2, f64x2]>;
}
foreach operation = ["max", "min", "maxnm", "minnm"] in
  def : AcrossLanes<"f" # operation # "v", [f32x4, f16x4, f16x8]>;

class A32Compare<Shape t, dag operands, string right>
    : OnA32<t.name, (outs Nzcv:$flags), operands,
            "vcmp.f" # t.width # " $a, " # right # "\nvmrs APSR_nzcv, fpscr"> {
  let needs = !listconcat([A32, HasVfp], t.extensions);
  let bytes = 8;
}
def : Inst<"fcmp", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs Nzcv:$flags), (ins V:$a, V:$b), !subst("T", t.letter, "fcmp ${a:T}, ${b:T}"),
        t.extensions>,
  A32Compare<t, (ins t.a32:$a, t.a32:$b), "$b">]<Form>))>;
def : Inst<"fcmp_zero", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs Nzcv:$flags), (ins V:$a), "fcmp ${a:" # t.letter # "}, #0.0", t.extensions>,
  A32Compare<t, (ins t.a32:$a), "#0">]<Form>))>;

// `a` if the condition holds, and else `b`.
let fields = [CondField] in {
  class A64Select<Shape t> : OnA64<t.name, (outs V:$d), (ins V:$a, V:$b, Nzcv:$flags),
                                   !subst("T", t.letter, "fcsel ${d:T}, ${a:T}, ${b:T}, $cond")>;
  class A32Select<Shape t> : OnA32<t.name, (outs t.a32:$d), (ins t.a32:$a, t.a32:$b, Nzcv:$flags),
                                   "vmov${cond}.f" # t.width # " $d, $a", HasVfp> {
    let ties = [Tie<"d", "b">];
  }
}
def : Inst<"fcsel", [A64Select<f32>, A32Select<f32>, A64Select<f64>, A32Select<f64>]>;

// Between floats and integers of one width. The variant is the floating-point shape. The integers
// cannot tell whether denormals were flushed, so the ISAs agree.
defvar SameWidth = !listconcat([f32], Float16To32);
foreach s = ["s", "u"] in {
  defvar toFloat = "vcvt.fW." # s;
  defvar toInteger = "vcvt." # s # "W.f";
  def : Neon<s # "cvtf", toFloat, Unary, SameWidth, [f16, f64, f64x2]>;
  def : Neon<"fcvtz" # s, toInteger, Unary, SameWidth, [f16, f64, f64x2]>;
  def : Neon<s # "cvtf_fixed", toFloat, ShiftRight, Float16To32, [f16, f32, f64, f64x2]>;
  def : Neon<"fcvtz" # s # "_fixed", toInteger, ShiftRight, Float16To32, [f16, f32, f64, f64x2]>;
  // Rounding up or down can tell.
  foreach mode = ["a", "m", "n", "p"] in {
    def : A64Only<"fcvt" # mode # s, Unary, Floats>;
    def : A32Only<"vcvt" # mode # s, "vcvt" # mode # "." # s # "W.f", Unary, Float16To32,
                  [HasFpArmv8]>;
  }
}

// The variants of the other conversions name the result's type, and then the operand's.
class A32Convert<string to, Operand result, string from, Operand source, Feature extension = HasVfp,
                 string mnemonic = "vcvt">
    : OnA32<to # "_" # from, (outs result:$d), (ins source:$a),
            mnemonic # "." # to # "." # from # " $d, $a", extension>;
class A64Convert<Shape to, Shape from> : OnA64<to.name # "_" # from.name, (outs V:$d), (ins V:$a),
    "fcvt ${d:" # to.letter # "}, ${a:" # from.letter # "}">;

def : Inst<"vcvt", !listflatten(!foreach(integer, ["s32", "u32"], [
  A32Convert<"f64", D, integer, S>, A32Convert<integer, S, "f64", D>,
  A32Convert<"f16", S, integer, S, HasFullFp16>, A32Convert<integer, S, "f16", S, HasFullFp16>]))>;

class FromCore<string name> : Inst<name # "_gpr", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name # "_i32", (outs V:$d), (ins Gpr:$a), name # " ${d:" # t.letter # "}, ${a:w}",
        t.extensions>,
  OnA64<t.name # "_i64", (outs V:$d), (ins Gpr:$a), name # " ${d:" # t.letter # "}, $a",
        t.extensions>]))>;
class ToCore<string name> : Inst<name # "_gpr", !listflatten(!foreach(t, FloatScalars, [
  OnA64<"i32_" # t.name, (outs Gpr:$d), (ins V:$a), name # " ${d:w}, ${a:" # t.letter # "}",
        t.extensions>,
  OnA64<"i64_" # t.name, (outs Gpr:$d), (ins V:$a), name # " $d, ${a:" # t.letter # "}",
        t.extensions>]))>;
foreach s = ["s", "u"] in {
  def : FromCore<s # "cvtf">;
  foreach mode = ["a", "m", "n", "p", "z"] in
    def : ToCore<"fcvt" # mode # s>;
}

// On ARMv7 an f16 is the low half of its unit, and what the high half holds is undefined.
def : Inst<"fcvt", [
  A64Convert<f64, f32>, A32Convert<"f64", D, "f32", S>,
  A64Convert<f32, f64>, A32Convert<"f32", S, "f64", D>,
  A64Convert<f32, f16>, A32Convert<"f32", S, "f16", S, HasFp16, "vcvtb">,
  A64Convert<f16, f32>, A32Convert<"f16", S, "f32", S, HasFp16, "vcvtb">,
  A64Convert<f64, f16>, A32Convert<"f64", D, "f16", S, HasFpArmv8, "vcvtb">,
  A64Convert<f16, f64>, A32Convert<"f16", S, "f64", D, HasFpArmv8, "vcvtb">]<Form>>;

// Vectors of f16 are converted without fullfp16. The ISAs differ only in the payload of a NaN.
let needs = [A32, HasNeon, HasFp16] in
class A32Resize<Shape to, Shape from> : OnA32<to.name, (outs to.a32:$d), (ins from.a32:$a),
    "vcvt.f" # to.width # ".f" # from.width # " $d, $a">;
let needs = [A64] in
class A64Narrow<string mnemonic, Profile p, Shape t> : A64Form<mnemonic, p, t>;
defvar IntoHighHalf = Profile<[DoubleWidthHalf], NoTail, true>;

def : Inst<"fcvtl", [A64Form<"fcvtl", Extending, f64x2>, A64Form<"fcvtl", Extending, f32x4>,
                     A32Resize<f32x4, f16x4>]<Form>>;
def : A64Only<"fcvtl2", FromHigh<Extending>, [f64x2, f32x4]>;
def : Inst<"fcvtn", [A64Narrow<"fcvtn", Narrowing, f32x2>, A64Narrow<"fcvtn", Narrowing, f16x4>,
                     A32Resize<f16x4, f32x4>]<Form>>;
def : Inst<"fcvtn2", [A64Narrow<"fcvtn2", IntoHighHalf, f32x4>,
                      A64Narrow<"fcvtn2", IntoHighHalf, f16x8>]>;

// These round to the neighbour whose last bit is set.
def : Inst<"fcvtxn", [A64Form<"fcvtxn", Narrowing, f32x2>,
                      OnA64<"f32", (outs V:$d), (ins V:$a), "fcvtxn ${d:s}, ${a:d}">]<Form>>;
def : A64Only<"fcvtxn2", IntoHighHalf, [f32x4]>;
