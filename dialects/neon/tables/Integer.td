// Integer arithmetic, logic, shifts and comparisons.

def : Neon<"add", "vadd.i", Binary, Int8To64, [], [Commutes]>;
def : Neon<"sub", "vsub.i", Binary, Int8To64>;
def : Neon<"neg", "vneg.s", Unary, Int8To32, Int64>;
def : Neon<"abs", "vabs.s", Unary, Int8To32, Int64>;
def : Neon<"sqneg", "vqneg.s", Unary, Int8To32, Int64>;
def : Neon<"sqabs", "vqabs.s", Unary, Int8To32, Int64>;
def : A64Only<"suqadd", Accumulating<Unary>, Int8To64>;
def : A64Only<"usqadd", Accumulating<Unary>, Int8To64>;
def : Neon<"clz", "vclz.i", Unary, Int8To32>;
def : Neon<"cls", "vcls.s", Unary, Int8To32>;
def : Neon<"cnt", "vcnt.", Unary, Int8>;
def : A64Only<"rbit", Unary, Int8>;
def : Neon<"urecpe", "vrecpe.u", Unary, Int32>;
def : Neon<"ursqrte", "vrsqrte.u", Unary, Int32>;

def : Neon<"and", "vand", Binary, Bits, [], [Commutes]>;
def : Neon<"orr", "vorr", Binary, Bits, [], [Commutes]>;
def : Neon<"eor", "veor", Binary, Bits, [], [Commutes]>;
def : Neon<"bic", "vbic", Binary, Bits>;
def : Neon<"orn", "vorn", Binary, Bits>;
def : Neon<"mvn", "vmvn", Unary, Bits>;
def : Neon<"bsl", "vbsl", Ternary, Bits>;
def : Neon<"bit", "vbit", Ternary, Bits>;
def : Neon<"bif", "vbif", Ternary, Bits>;

def : Neon<"cmeq", "vceq.i", Binary, Int8To32, Int64, [Commutes]>;
def : Neon<"cmge", "vcge.s", Binary, Int8To32, Int64>;
def : Neon<"cmgt", "vcgt.s", Binary, Int8To32, Int64>;
def : Neon<"cmhs", "vcge.u", Binary, Int8To32, Int64>;
def : Neon<"cmhi", "vcgt.u", Binary, Int8To32, Int64>;
def : Neon<"cmtst", "vtst.", Binary, Int8To32, Int64, [Commutes]>;
def : Neon<"cmeq_zero", "vceq.i", AgainstZero, Int8To32, Int64>;
foreach relation = ["ge", "gt", "le", "lt"] in
  def : Neon<"cm" # relation # "_zero", "vc" # relation # ".s", AgainstZero, Int8To32, Int64>;

def : Neon<"mul", "vmul.i", Binary, Int8To32, [], [Commutes]>;
def : Neon<"mla", "vmla.i", Ternary, Int8To32>;
def : Neon<"mls", "vmls.i", Ternary, Int8To32>;
def : Neon<"mul_lane", "vmul.i", With<Binary, Lane>, Int16To32>;
def : Neon<"mla_lane", "vmla.i", With<Ternary, Lane>, Int16To32>;
def : Neon<"mls_lane", "vmls.i", With<Ternary, Lane>, Int16To32>;
def : Neon<"pmul", "vmul.p", Binary, Int8, [], [Commutes]>;

// `b128` is the product of two 64-bit polynomials.
class A64Polynomial<string arrangement, list<Trait> widening = []>
    : OnA64<"b128", (outs V:$d), (ins V:$a, V:$b),
            !subst("T", arrangement, "$name ${d:.1q}, ${a:T}, ${b:T}"), [HasAes]> {
  let traits = widening;
}
def : Inst<"pmull", [
  A64Form<"pmull", Long, i16x8>, A32Form<"vmull.p", Long, i16x8>,
  A64Polynomial<".1d", [WidensA, WidensB]>,
  OnA32<"b128", (outs Q:$d), (ins D:$a, D:$b), "vmull.p64 $d, $a, $b", HasAes>]<Form>>;
def : Inst<"pmull2", [A64Form<"pmull2", FromHigh<Long>, i16x8>, A64Polynomial<".2d">]<Form>>;

foreach suffix = ["", "_lane"] in {
  defvar tail = !if(!empty(suffix), NoTail, Lane);
  def : Neon<"sqdmulh" # suffix, "vqdmulh.s", With<Binary, tail>, Int16To32>;
  def : Neon<"sqrdmulh" # suffix, "vqrdmulh.s", With<Binary, tail>, Int16To32>;
  let needs = [HasRdm] in {
    def : Neon<"sqrdmlah" # suffix, "vqrdmlah.s", With<Ternary, tail>, Int16To32>;
    def : Neon<"sqrdmlsh" # suffix, "vqrdmlsh.s", With<Ternary, tail>, Int16To32>;
  }
  defm : Lengthening<"sqdmull", "vqdmull.s", With<Long, tail>, Wide32To64, suffix>;
  defm : Lengthening<"sqdmlal", "vqdmlal.s", With<LongAcc, tail>, Wide32To64, suffix>;
  defm : Lengthening<"sqdmlsl", "vqdmlsl.s", With<LongAcc, tail>, Wide32To64, suffix>;
}

def : Neon<"shl", "vshl.i", ShiftLeft, Int8To64>;
def : Neon<"sqshlu", "vqshlu.s", ShiftLeft, Int8To64>;
def : Neon<"sli", "vsli.", Accumulating<ShiftLeft>, Int8To64>;
def : Neon<"sri", "vsri.", ShiftRightAcc, Int8To64>;
defm : Lengthening<"shll", "vshll.i", With<Extending, WholeShift>>;

defm : Shortening<"xtn", "vmovn.i", Narrowing>;
defm : Shortening<"sqxtun", "vqmovun.s", Narrowing>;
defm : Shortening<"shrn", "vshrn.i", ShiftNarrowing>;
defm : Shortening<"rshrn", "vrshrn.i", ShiftNarrowing>;
defm : Shortening<"sqshrun", "vqshrun.s", ShiftNarrowing>;
defm : Shortening<"sqrshrun", "vqrshrun.s", ShiftNarrowing>;
defm : Shortening<"addhn", "vaddhn.i", HighNarrowing>;
defm : Shortening<"raddhn", "vraddhn.i", HighNarrowing>;
defm : Shortening<"subhn", "vsubhn.i", HighNarrowing>;
defm : Shortening<"rsubhn", "vrsubhn.i", HighNarrowing>;

def : Neon<"addp", "vpadd.i", Binary, Narrow, !listconcat(NarrowTwice, [i64x2])>;
defvar Reducible = [i8x8, i8x16, i16x4, i16x8, i32x4];
def : AcrossLanes<"addv", Reducible>;
def : AcrossLanes<"addp_across", [i64x2]>;

// Each of these is a signed and an unsigned instruction.
foreach s = ["s", "u"] in {
  def : Neon<s # "qadd", "vqadd." # s, Binary, Int8To64, [], [Commutes]>;
  def : Neon<s # "qsub", "vqsub." # s, Binary, Int8To64>;
  def : Neon<s # "hadd", "vhadd." # s, Binary, Int8To32, [], [Commutes]>;
  def : Neon<s # "rhadd", "vrhadd." # s, Binary, Int8To32, [], [Commutes]>;
  def : Neon<s # "hsub", "vhsub." # s, Binary, Int8To32>;
  def : Neon<s # "max", "vmax." # s, Binary, Int8To32, [], [Commutes]>;
  def : Neon<s # "min", "vmin." # s, Binary, Int8To32, [], [Commutes]>;
  def : Neon<s # "abd", "vabd." # s, Binary, Int8To32, [], [Commutes]>;
  def : Neon<s # "aba", "vaba." # s, Ternary, Int8To32>;

  def : Neon<s # "shl", "vshl." # s, Binary, Int8To64>;
  def : Neon<s # "rshl", "vrshl." # s, Binary, Int8To64>;
  def : Neon<s # "qshl", "vqshl." # s, Binary, Int8To64>;
  def : Neon<s # "qrshl", "vqrshl." # s, Binary, Int8To64>;
  def : Neon<s # "qshl_imm", "vqshl." # s, ShiftLeft, Int8To64>;
  def : Neon<s # "shr", "vshr." # s, ShiftRight, Int8To64>;
  def : Neon<s # "rshr", "vrshr." # s, ShiftRight, Int8To64>;
  def : Neon<s # "sra", "vsra." # s, ShiftRightAcc, Int8To64>;
  def : Neon<s # "rsra", "vrsra." # s, ShiftRightAcc, Int8To64>;

  defm : Lengthening<s # "xtl", "vmovl." # s, Extending>;
  defm : Lengthening<s # "shll", "vshll." # s, With<Extending, WideningShift>>;
  defm : Lengthening<s # "addl", "vaddl." # s, Long>;
  defm : Lengthening<s # "subl", "vsubl." # s, Long>;
  defm : Lengthening<s # "addw", "vaddw." # s, Widening>;
  defm : Lengthening<s # "subw", "vsubw." # s, Widening>;
  defm : Lengthening<s # "abdl", "vabdl." # s, Long>;
  defm : Lengthening<s # "abal", "vabal." # s, LongAcc>;
  defm : Lengthening<s # "mull", "vmull." # s, Long>;
  defm : Lengthening<s # "mlal", "vmlal." # s, LongAcc>;
  defm : Lengthening<s # "mlsl", "vmlsl." # s, LongAcc>;
  defm : Lengthening<s # "mull", "vmull." # s, With<Long, Lane>, Wide32To64, "_lane">;
  defm : Lengthening<s # "mlal", "vmlal." # s, With<LongAcc, Lane>, Wide32To64, "_lane">;
  defm : Lengthening<s # "mlsl", "vmlsl." # s, With<LongAcc, Lane>, Wide32To64, "_lane">;

  defm : Shortening<s # "qxtn", "vqmovn." # s, Narrowing>;
  defm : Shortening<s # "qshrn", "vqshrn." # s, ShiftNarrowing>;
  defm : Shortening<s # "qrshrn", "vqrshrn." # s, ShiftNarrowing>;

  def : Neon<s # "maxp", "vpmax." # s, Binary, Narrow, NarrowTwice>;
  def : Neon<s # "minp", "vpmin." # s, Binary, Narrow, NarrowTwice>;
  def : Neon<s # "addlp", "vpaddl." # s, PairwiseLong, Int16To64>;
  def : Neon<s # "adalp", "vpadal." # s, Accumulating<PairwiseLong>, Int16To64>;
  def : AcrossLanes<s # "maxv", Reducible>;
  def : AcrossLanes<s # "minv", Reducible>;
  def : AcrossLanes<s # "addlv", Reducible, 2>;
}
