// The optional extensions: sums of products, bf16, complex numbers and cryptography.

// `acc` plus sums of products of narrower lanes, which fill `a` and `b` or, with `halves`, half of
// each. If `laneBits` is not 0, `b` is that many bits, used for every lane of the result.
class Products<Shape t, int width, int laneBits, bit halves> {
  string letter = Letter<width>.text;
  string source = "." # !div(t.size, !if(halves, !mul(width, 2), width)) # letter;
  string group = "." # !if(!gt(laneBits, width), !cast<string>(!div(laneBits, width)), "") # letter;
}
let ties = [Tie<"d", "acc">] in {
  class A64Products<string mnemonic, Shape t, int width, int laneBits, bit halves,
                    Products p = Products<t, width, laneBits, halves>>
      : OnA64<t.name, (outs V:$d), (ins V:$acc, V:$a, !if(!eq(laneBits, 16), LowV, V):$b),
              mnemonic # " ${d:" # t.arrangement # "}, ${a:" # p.source # "}, ${b:" #
                  !if(laneBits, p.group # "}[$lane]", p.source # "}")> {
    let fields = !if(laneBits, [LaneField<128, !if(laneBits, laneBits, 8)>], []<Field>);
  }
  class A32Products<string mnemonic, Shape t, int laneBits>
      : OnA32<t.name, (outs t.a32:$d),
              (ins t.a32:$acc, t.a32:$a, !if(laneBits, UnitBelow<laneBits>, t.a32):$b),
              mnemonic # " $d, $a, " # !if(laneBits, "${b:lane" # laneBits # "}", "$b")> {
    let fields = !if(laneBits, [LaneField<32, !if(laneBits, laneBits, 8)>], []<Field>);
  }
}
// Only AArch64 has the row if `a32` is empty.
class SumOfProducts<string name, string a32, list<Shape> shapes, int width, int laneBits = 0,
                    bit halves = false>
    : Inst<name # !if(laneBits, "_lane", ""), !listconcat(
          !foreach(t, shapes, !cast<Form>(A64Products<name, t, width, laneBits, halves>)),
          !foreach(t, !if(!empty(a32), []<Shape>, shapes),
                   !cast<Form>(A32Products<a32, t, laneBits>)))>;

foreach laneBits = [0, 32] in {
  let needs = [HasDotProd] in {
    def : SumOfProducts<"sdot", "vsdot.s8", Int32, 8, laneBits>;
    def : SumOfProducts<"udot", "vudot.u8", Int32, 8, laneBits>;
  }
  let needs = [HasI8mm], traits = [Asymmetric] in
    def : SumOfProducts<"usdot", "vusdot.s8", Int32, 8, laneBits>;
  let needs = [HasBf16] in
    def : SumOfProducts<"bfdot", "vdot.bf16", Float32, 16, laneBits>;
}
let needs = [HasI8mm] in {
  def : SumOfProducts<"sudot", "vsudot.u8", Int32, 8, 32>;
  def : SumOfProducts<"smmla", "vsmmla.s8", [i32x4], 8>;
  def : SumOfProducts<"ummla", "vummla.u8", [i32x4], 8>;
  def : SumOfProducts<"usmmla", "vusmmla.s8", [i32x4], 8>;
}

foreach laneBits = [0, 16] in {
  let needs = [HasFp16Fml] in
    foreach name = ["fmlal", "fmlal2", "fmlsl", "fmlsl2"] in
      def : SumOfProducts<name, "", Float32, 16, laneBits, halves = true>;
  // Of the even lanes or the odd ones. AArch32's flush denormals.
  let needs = [HasBf16] in
    foreach half = ["b", "t"] in {
      def : SumOfProducts<"bfmlal" # half, "", [f32x4], 16, laneBits>;
      def : Inst<"vfma" # half # !if(laneBits, "_lane", ""),
                 [A32Products<"vfma" # half # ".bf16", f32x4, laneBits>]>;
    }
}

def IntoHighBFloats
    : OnA64<"bf16x8", (outs V:$d), (ins V:$acc, V:$a), "bfcvtn2 ${d:.8h}, ${a:.4s}"> {
  let ties = [Tie<"d", "acc">];
}
let needs = [HasBf16] in {
  def : SumOfProducts<"bfmmla", "vmmla.bf16", [f32x4], 16>;
  def : Inst<"bfcvt", [
    OnA64<"bf16", (outs V:$d), (ins V:$a), "bfcvt ${d:h}, ${a:s}">,
    OnA32<"bf16", (outs S:$d), (ins S:$a), "vcvtb.bf16.f32 $d, $a">]<Form>>;
  def : Inst<"bfcvtn", [OnA64<"bf16x4", (outs V:$d), (ins V:$a), "bfcvtn ${d:.4h}, ${a:.4s}">]>;
  def : Inst<"bfcvtn2", [IntoHighBFloats]>;
  def : Inst<"vbfcvtn", [OnA32<"bf16x4", (outs D:$d), (ins Q:$a), "vcvt.bf16.f32 $d, $a">]>;
}

// To a whole number that a 32-bit or 64-bit integer could hold.
let needs = [HasFrintToInt] in
  foreach name = ["frint32x", "frint32z", "frint64x", "frint64z"] in
    def : A64Only<name, Unary, Float32To64>;

// Each pair of lanes is a complex number, and `b` is rotated in the complex plane.
class ComplexByLane<Shape t, int degrees>
    : OnA64<t.name, (outs V:$d), (ins V:$acc, V:$a, V:$b),
            !subst("T", t.arrangement, "fcmla ${d:T}, ${a:T}, ${b:.") # t.letter # "}[$lane], #" #
                degrees, t.extensions> {
  let fields = [LaneField<128, !mul(t.width, 2)>];
  let ties = [Tie<"d", "acc">];
}
let needs = [HasComplex], traits = [Asymmetric] in {
  foreach degrees = [90, 270] in
    defm : Flushing<"fcadd_rot" # degrees, "vcadd", With<Binary, Rotation<degrees>>, [],
                    FloatVectors>;
  foreach degrees = [0, 90, 180, 270] in {
    def : A64Only<"fcmla_rot" # degrees, With<Ternary, Rotation<degrees>>, FloatVectors>;
    def : Inst<"fcmla_rot" # degrees # "_lane",
               [ComplexByLane<f32x4, degrees>, ComplexByLane<f16x8, degrees>]>;
  }
}

// A step of a cipher or a hash. `syntaxes` has AArch64's modifier for the result and for each of
// `a`, `b` and `c`, where "" is the variant's arrangement. On AArch32 all are Q registers.
class StepOperands<Operand reg, int count, bit accumulates> {
  dag operands = !con(!if(accumulates, (ins reg:$acc), (ins)), (ins reg:$a),
                      !if(!gt(count, 1), (ins reg:$b), (ins)),
                      !if(!gt(count, 2), (ins reg:$c), (ins)));
}
class A64Step<Shape t, list<string> syntaxes, bit accumulates, string end = "",
              list<Field> numbers = []>
    : OnA64<t.name, (outs V:$d), StepOperands<V, !sub(!size(syntaxes), 1), accumulates>.operands,
            "$name " # !interleave(!foreach(at, !range(syntaxes), "${" # !substr("dabc", at, 1) #
                ":" # !if(!empty(syntaxes[at]), t.arrangement, syntaxes[at]) # "}"), ", ") # end> {
  let fields = numbers;
  let ties = !if(accumulates, [Tie<"d", "acc">], []<Tie>);
}
class A32Step<Shape t, int count, bit accumulates>
    : OnA32<t.name, (outs Q:$d), StepOperands<Q, count, accumulates>.operands,
            "$name." # t.width # " $d, $a" # !if(!gt(count, 1), ", $b", "")> {
  let ties = !if(accumulates, [Tie<"d", "acc">], []<Tie>);
}
class SharedStep<string name, Shape t, list<string> syntaxes, bit accumulates = true>
    : Inst<name, [A64Step<t, syntaxes, accumulates>,
                  A32Step<t, !sub(!size(syntaxes), 1), accumulates>]<Form>>;
class A64OnlyStep<string name, Shape t, list<string> syntaxes, bit accumulates = true,
                  string end = "", list<Field> numbers = []>
    : Inst<name, [A64Step<t, syntaxes, accumulates, end, numbers>]>;

let needs = [HasAes] in {
  def : SharedStep<"aese", i8x16, ["", ""]>;
  def : SharedStep<"aesd", i8x16, ["", ""]>;
  def : SharedStep<"aesmc", i8x16, ["", ""], accumulates = false>;
  def : SharedStep<"aesimc", i8x16, ["", ""], accumulates = false>;
}

// Where the syntax is `s`, only the first lane counts.
let needs = [HasSha2] in {
  foreach function = ["c", "m", "p"] in
    def : SharedStep<"sha1" # function, i32x4, ["q", "s", ""]>;
  def : SharedStep<"sha1h", i32x4, ["s", "s"], accumulates = false>;
  def : SharedStep<"sha1su0", i32x4, ["", "", ""]>;
  def : SharedStep<"sha1su1", i32x4, ["", ""]>;
  def : SharedStep<"sha256h", i32x4, ["q", "q", ""]>;
  def : SharedStep<"sha256h2", i32x4, ["q", "q", ""]>;
  def : SharedStep<"sha256su0", i32x4, ["", ""]>;
  def : SharedStep<"sha256su1", i32x4, ["", "", ""]>;
}

let needs = [HasSha3] in {
  def : A64OnlyStep<"sha512h", i64x2, ["q", "q", ""]>;
  def : A64OnlyStep<"sha512h2", i64x2, ["q", "q", ""]>;
  def : A64OnlyStep<"sha512su0", i64x2, ["", ""]>;
  def : A64OnlyStep<"sha512su1", i64x2, ["", "", ""]>;
  def : A64OnlyStep<"eor3", b128, ["", "", "", ""], accumulates = false>;
  def : A64OnlyStep<"bcax", b128, ["", "", "", ""], accumulates = false>;
  def : A64OnlyStep<"rax1", i64x2, ["", "", ""], accumulates = false>;
  def : A64OnlyStep<"xar", i64x2, ["", "", ""], false, ", #$shift", [ShiftField<0, 63>]>;
}

let needs = [HasSm4] in {
  def : A64OnlyStep<"sm3ss1", i32x4, ["", "", "", ""], accumulates = false>;
  foreach round = ["1a", "1b", "2a", "2b"] in
    def : A64OnlyStep<"sm3tt" # round, i32x4, ["", "", ".s"], true, "[$lane]", [LaneField<128, 32>]>;
  def : A64OnlyStep<"sm3partw1", i32x4, ["", "", ""]>;
  def : A64OnlyStep<"sm3partw2", i32x4, ["", "", ""]>;
  def : A64OnlyStep<"sm4e", i32x4, ["", ""]>;
  def : A64OnlyStep<"sm4ekey", i32x4, ["", "", ""], accumulates = false>;
}
