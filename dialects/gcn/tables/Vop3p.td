// Packed arithmetic and dot products.

include "dialects/gcn/tables/VopForms.td"

// Bit i of `op_sel` gives the low result the high half of source i; `op_sel_hi` does the same for
// the high result. A constant is in the low half.
class HighSelect<int count, int initial> : SourceMask<"op_sel_hi", count> { let default = initial; }

class PackedForm<VType type, int count>
    : ValuForm<"", !dag(outs, [type.reg], ["dst"]), AnySources<!listsplat(type, count)>.inputs,
               "$name $dst" # AnySources<!listsplat(type, count)>.text #
                   ListText<!listconcat(["op_sel", "op_sel_hi"],
                                        !if(type.isFloat, ["neg_lo", "neg_hi"], []<string>))
                            >.value # BitText<"clamp">.value> {
  let fields = !listconcat(
      [SourceMask<"op_sel", count>, HighSelect<count, !sub(!shl(1, count), 1)>],
      !if(type.isFloat, [SourceMask<"neg_lo", count>, SourceMask<"neg_hi", count>], []<Field>),
      [Clamp]);
  let traits = [Valu, PartialWrite];
}
class Packed<string spelling, VType type, int count = 2>
    : Vop<"pk_" # spelling, [PackedForm<type, count>]>;

foreach op = ["add_u16", "add_i16", "sub_u16", "sub_i16", "mul_lo_u16", "min_u16", "min_i16",
              "max_u16", "max_i16", "lshlrev_b16", "lshrrev_b16", "ashrrev_i16"] in
  def : Packed<op, I16>;
def : Packed<"mad_u16", I16, 3>;
def : Packed<"mad_i16", I16, 3>;
foreach op = ["add", "mul", "min", "max"] in
  def : Packed<op # "_f16", F16>;
def : Packed<"fma_f16", F16, 3>;
let needs = [HasMinimum3] in
foreach op = ["minimum3", "maximum3"] in
  def : Packed<op # "_f16", F16, 3>;
let needs = [HasPackedF32] in {
  // The result is one word of each source, which `op_sel` chooses.
  def : Packed<"mov_b32", VType<2, Any32>>;
  def : Packed<"add_f32", F32x2>;
  def : Packed<"mul_f32", F32x2>;
  def : Packed<"fma_f32", F32x2, 3>;
}

// Bit i of `op_sel_hi` makes source i an f16, from the half that `op_sel` names. `mixlo` and
// `mixhi` write one half of the result, and take the other from a last operand.
class MixForm<bit merges>
    : ValuForm<"", (outs V32:$dst),
               !con(AnySources<[Floats, Floats, Floats]>.inputs,
                    !if(merges, (ins V32:$old), (ins))),
               "$name $dst, $src0, $src1, $src2" # ListText<["op_sel", "op_sel_hi"]>.value #
                   BitText<"clamp">.value> {
  let fields = [SourceMask<"neg", 3>, SourceMask<"abs", 3>, SourceMask<"op_sel", 3>,
                HighSelect<3, 0>, Clamp];
  let ties = !if(merges, [Tie<"dst", "old">], []<Tie>);
  let traits = [Valu, PartialWrite];
}
multiclass Mixes<string op> {
  def : Vop<op # "_mix_f32", [MixForm<0>]>;
  def : Vop<op # "_mixlo_f16", [MixForm<1>]>;
  def : Vop<op # "_mixhi_f16", [MixForm<1>]>;
}
let needs = [HasFmaMix] in
defm : Mixes<"fma">;
let needs = [HasMadMix] in
defm : Mixes<"mad">;

class DotForm<list<Field> modifiers = [], list<Feature> features = []>
    : ValuForm<"", (outs V32:$dst), AnySources<[Ints, Ints, I32]>.inputs,
               "$name $dst, $src0, $src1, $src2" #
                   ListText<!foreach(f, modifiers, f.name)>.value # BitText<"clamp">.value> {
  let fields = !listconcat([Clamp], modifiers);
  let needs = features;
}
// From CDNA3 a dot product cannot choose its halves.
class PairDot<string type, list<Field> signs = []>
    : Vop<"dot2_" # type,
          [DotForm<!listconcat([Field<"op_sel", 0, 0>, Field<"op_sel_hi", 7, 7>], signs),
                   [ForwardingHazards]>,
           DotForm<!listconcat([SourceMask<"op_sel", 3>, HighSelect<3, 7>], signs)>], [Commutes]>;
defvar PairSigns = [SourceMask<"neg_lo", 3>, SourceMask<"neg_hi", 3>];
let traits = [Dot] in {
  let needs = [HasDot] in {
    def : PairDot<"f32_f16", PairSigns>;
    def : PairDot<"i32_i16">;
    def : PairDot<"u32_u16">;
    foreach op = ["dot4_i32_i8", "dot4_u32_u8", "dot8_i32_i4", "dot8_u32_u4"] in
      def : Vop<op, [DotForm<>], [Commutes]>;
    def : Accumulate<"dot2c_f32_f16", F32, Floats>;
    foreach op = ["dot2c_i32_i16", "dot4c_i32_i8", "dot8c_i32_i4"] in
      def : Accumulate<op, I32, Ints, saturates = 1>;
  }
  let needs = [HasDotBf16] in {
    def : PairDot<"f32_bf16", PairSigns>;
    def : Accumulate<"dot2c_f32_bf16", F32, Floats>;
  }
}
