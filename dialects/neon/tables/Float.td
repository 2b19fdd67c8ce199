// Floating-point arithmetic, comparisons and conversions.

defvar Floats = !listconcat(FloatScalars, FloatVectors);

// ARMv7's vector instructions flush denormals to zero and return the default NaN, so they are rows
// of their own. `scalars` are the shapes on which the ISAs agree.
multiclass Flushing<string name, string a32, Profile p, list<Shape> scalars = [],
                    list<Shape> a64Only = Floats> {
  def : Neon<name, a32 # ".f", p, scalars, a64Only>;
  def : A32Only<a32 # !substr(name, !size(Mnemonic<name>.text)), a32 # ".f", p, Float32>;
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

def : Neon<"fneg", "vneg.f", Unary, !listconcat(FloatScalars, Float32), [f64x2]>;
def : Neon<"fabs", "vabs.f", Unary, !listconcat(FloatScalars, Float32), [f64x2]>;
def : Neon<"fdiv", "vdiv.f", Binary, FloatScalars, FloatVectors>;
def : Neon<"fsqrt", "vsqrt.f", Unary, FloatScalars, FloatVectors>;
def : Neon<"fnmul", "vnmul.f", Binary, FloatScalars>;
def : A64Only<"fmulx", Binary, Floats>;
def : A64Only<"fmaxnm", Binary, Floats>;
def : A64Only<"fminnm", Binary, Floats>;
foreach mode = ["a", "i", "m", "n", "p", "x", "z"] in
  def : A64Only<"frint" # mode, Unary, Floats>;

// These round the product before they add it.
def : A32Only<"vmla", "vmla.f", Ternary, !listconcat(FloatScalars, Float32)>;
def : A32Only<"vmls", "vmls.f", Ternary, !listconcat(FloatScalars, Float32)>;
def : A32Only<"vmla_lane", "vmla.f", With<Ternary, Lane>, Float32>;
def : A32Only<"vmls_lane", "vmls.f", With<Ternary, Lane>, Float32>;

// These round once.
def : A32Only<"vfma", "vfma.f", Ternary, Float32, [HasVfp4]>;
def : A32Only<"vfms", "vfms.f", Ternary, Float32, [HasVfp4]>;
def : A64Only<"fmla", Ternary, FloatVectors>;
def : A64Only<"fmls", Ternary, FloatVectors>;
def : A64Only<"fmla_lane", With<Ternary, Lane>, Floats>;
def : A64Only<"fmls_lane", With<Ternary, Lane>, Floats>;

class ScalarFused<string name, string a32> : Inst<name, !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs V:$d), (ins V:$acc, V:$a, V:$b),
        !subst("T", t.letter, "$name ${d:T}, ${a:T}, ${b:T}, ${acc:T}")>,
  A32Form<a32, Ternary, t, [HasVfp4]>]<Form>))>;
def : ScalarFused<"fmadd", "vfma.f">;
def : ScalarFused<"fmsub", "vfms.f">;
def : ScalarFused<"fnmadd", "vfnma.f">;
def : ScalarFused<"fnmsub", "vfnms.f">;

foreach operation = ["add", "max", "min"] in
  def : A32Only<"vp" # operation, "vp" # operation # ".f", Binary, [f32x2]>;
foreach operation = ["add", "max", "min", "maxnm", "minnm"] in {
  def : A64Only<"f" # operation # "p", Binary, FloatVectors>;
  def : AcrossLanes<"f" # operation # "p_across", [f32x2, f64x2]>;
}
foreach operation = ["max", "min", "maxnm", "minnm"] in
  def : AcrossLanes<"f" # operation # "v", [f32x4]>;

class A32Compare<Shape t, dag operands, string right>
    : OnA32<t.name, (outs Nzcv:$flags), operands,
            "vcmp.f" # t.width # " $a, " # right # "\nvmrs APSR_nzcv, fpscr", HasVfp> {
  let bytes = 8;
}
def : Inst<"fcmp", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs Nzcv:$flags), (ins V:$a, V:$b), !subst("T", t.letter, "fcmp ${a:T}, ${b:T}")>,
  A32Compare<t, (ins t.a32:$a, t.a32:$b), "$b">]<Form>))>;
def : Inst<"fcmp_zero", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name, (outs Nzcv:$flags), (ins V:$a), "fcmp ${a:" # t.letter # "}, #0.0">,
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
defvar SameWidth = !listconcat([f32], Float32);
foreach s = ["s", "u"] in {
  def : Neon<s # "cvtf", "vcvt.f32." # s, Unary, SameWidth, [f64, f64x2]>;
  def : Neon<"fcvtz" # s, "vcvt." # s # "32.f", Unary, SameWidth, [f64, f64x2]>;
  def : Neon<s # "cvtf_fixed", "vcvt.f32." # s, ShiftRight, Float32, [f32, f64, f64x2]>;
  def : Neon<"fcvtz" # s # "_fixed", "vcvt." # s # "32.f", ShiftRight, Float32, [f32, f64, f64x2]>;
  foreach mode = ["a", "m", "n", "p"] in
    def : A64Only<"fcvt" # mode # s, Unary, Floats>;
}

// The variants of the other conversions name the result's type, and then the operand's.
def : Inst<"vcvt", !listflatten(!foreach(integer, ["s32", "u32"], [
  OnA32<"f64_" # integer, (outs D:$d), (ins S:$a), "vcvt.f64." # integer # " $d, $a", HasVfp>,
  OnA32<integer # "_f64", (outs S:$d), (ins D:$a), "vcvt." # integer # ".f64 $d, $a", HasVfp>]))>;

class FromCore<string name> : Inst<name # "_gpr", !listflatten(!foreach(t, FloatScalars, [
  OnA64<t.name # "_i32", (outs V:$d), (ins Gpr:$a), name # " ${d:" # t.letter # "}, ${a:w}">,
  OnA64<t.name # "_i64", (outs V:$d), (ins Gpr:$a), name # " ${d:" # t.letter # "}, $a">]))>;
class ToCore<string name> : Inst<name # "_gpr", !listflatten(!foreach(t, FloatScalars, [
  OnA64<"i32_" # t.name, (outs Gpr:$d), (ins V:$a), name # " ${d:w}, ${a:" # t.letter # "}">,
  OnA64<"i64_" # t.name, (outs Gpr:$d), (ins V:$a), name # " $d, ${a:" # t.letter # "}">]))>;
def : FromCore<"scvtf">;
def : FromCore<"ucvtf">;
def : ToCore<"fcvtzs">;
def : ToCore<"fcvtzu">;

// On ARMv7 an f16 is the low half of its unit, and what the high half holds is undefined.
def : Inst<"fcvt", [
  OnA64<"f64_f32", (outs V:$d), (ins V:$a), "fcvt ${d:d}, ${a:s}">,
  OnA64<"f32_f64", (outs V:$d), (ins V:$a), "fcvt ${d:s}, ${a:d}">,
  OnA64<"f32_f16", (outs V:$d), (ins V:$a), "fcvt ${d:s}, ${a:h}">,
  OnA64<"f16_f32", (outs V:$d), (ins V:$a), "fcvt ${d:h}, ${a:s}">,
  OnA32<"f64_f32", (outs D:$d), (ins S:$a), "vcvt.f64.f32 $d, $a", HasVfp>,
  OnA32<"f32_f64", (outs S:$d), (ins D:$a), "vcvt.f32.f64 $d, $a", HasVfp>,
  OnA32<"f32_f16", (outs S:$d), (ins S:$a), "vcvtb.f32.f16 $d, $a", HasFp16>,
  OnA32<"f16_f32", (outs S:$d), (ins S:$a), "vcvtb.f16.f32 $d, $a", HasFp16>]>;

def : A64Only<"fcvtl", Extending, [f64x2]>;
def : A64Only<"fcvtl2", FromHigh<Extending>, [f64x2]>;
def : A64Only<"fcvtn", Narrowing, [f32x2]>;
def : A64Only<"fcvtn2", Profile<[DoubleWidthHalf], NoTail, true>, [f32x4]>;
