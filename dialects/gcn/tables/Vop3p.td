// Packed arithmetic, dot products and matrix instructions.

include "dialects/gcn/tables/VopForms.td"

// Bit i of `op_sel` gives the low result the high half of source i; `op_sel_hi` does the same for
// the high result. A constant is in the low half.
class HighSelect<int count, int initial> : SourceMask<"op_sel_hi", count> { let default = initial; }
class ListText<list<string> names> {
  string value = !interleave(!foreach(n, names, "<< " # n # ":${" # n # ":list}>>"), "");
}

class PackedForm<VType type, int count>
    : ValuForm<"", !dag(outs, [type.reg], ["dst"]), AnySources<!listsplat(type, count)>.inputs,
               "$name $dst" # AnySources<!listsplat(type, count)>.text #
                   ListText<!listconcat(["op_sel", "op_sel_hi"],
                                        !if(type.isFloat, ["neg_lo", "neg_hi"], []<string>))>.value #
                   BitText<"clamp">.value> {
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
let needs = [HasPackedF32] in {
  def : Packed<"add_f32", F32x2>;
  def : Packed<"mul_f32", F32x2>;
  def : Packed<"fma_f32", F32x2, 3>;
}

// Bit i of `op_sel_hi` makes source i an f16, from the half that `op_sel` names.
def FMA_MIX : ValuForm<"", (outs V32:$dst), Sources<!listsplat(Operand<[VGPR, SGPR], 1>, 3)>.inputs,
                       "$name $dst, $src0, $src1, $src2" # ListText<["op_sel", "op_sel_hi"]>.value> {
  let fields = [SourceMask<"neg", 3>, SourceMask<"abs", 3>, SourceMask<"op_sel", 3>,
                HighSelect<3, 0>];
}
let needs = [HasFmaMix] in
def : Vop<"fma_mix_f32", [FMA_MIX]>;

def Factors : Operand<[VGPR, SGPR], 1>;
def DOT : ValuForm<"", (outs V32:$dst), Sources<[Factors, Factors, I32.src]>.inputs,
                   "$name $dst, $src0, $src1, $src2" # BitText<"clamp">.value> {
  let fields = [Clamp];
  let traits = [Valu, Dot];
}
let needs = [HasDot] in
foreach op = ["dot2_f32_f16", "dot2_i32_i16", "dot2_u32_u16", "dot4_i32_i8", "dot4_u32_u8",
              "dot8_i32_i4", "dot8_u32_u4"] in
  def : Vop<op, [DOT], [Commutes]>;

def A32 : Operand<[AGPR], 1>;
class AgprForm<Operand result, Operand source, int size = 8>
    : ValuForm<"", (outs result:$dst), (ins source:$src0), "$name $dst, $src0"> {
  let bytes = size;
}
let needs = [HasMfma], traits = [AgprRead] in
def : Vop<"accvgpr_read_b32", [AgprForm<V32, A32>]>;
let needs = [HasMfma], traits = [AgprWrite] in
def : Vop<"accvgpr_write_b32", [AgprForm<A32, Operand<[VGPR], 1, Inline32>>]>;
let needs = [UnifiedRegisterFile] in
def : Vop<"accvgpr_mov_b32", [AgprForm<A32, A32, 4>], [IsMove]>;

// A result of more than four units must be its accumulator or lie apart from it. The variant
// `constant` starts from an inline constant in every element.
class MfmaForm<string keyword, int result, int factor, Operand accumulator, int passes>
    : ValuForm<keyword, (outs VAReg<result>:$dst),
               (ins VAReg<factor>:$src0, VAReg<factor>:$src1, accumulator:$src2),
               "$name $dst, $src0, $src1, $src2<< cbsz:$cbsz>><< abid:$abid>><< blgp:$blgp>>"> {
  let fields = [Field<"cbsz", 0, 4>, Field<"abid", 0, 15>, Field<"blgp", 0, 7>];
  let ties = !if(!and(!gt(result, 4), !empty(keyword)), [Tie<"dst", "src2">], []<Tie>);
  let earlyClobbers = !if(!gt(result, 4), ["dst"], []<string>);
  let traits = [Valu, Mfma];
  let latency = !add(passes, 4);
}
let fields = []<Field>, assembly = "$name $dst, $src0, $src1, $src2" in
class MfmaF64Form<string keyword, int result, Operand accumulator, int passes>
    : MfmaForm<keyword, result, 2, accumulator, passes>;

class Matrix<string spelling, int result, int factor, int passes>
    : Vop<"mfma_" # spelling,
          [MfmaForm<"", result, factor, VAReg<result>, passes>,
           MfmaForm<"constant", result, factor, ImmOperand<Inline32>, passes>],
          [ReadsLanes, WritesAllLanes]>;
class MatrixF64<string spelling, int result, int passes>
    : Vop<"mfma_f64_" # spelling,
          [MfmaF64Form<"", result, VAReg<result>, passes>,
           MfmaF64Form<"constant", result, ImmOperand<Imm<0, 0>>, passes>],
          [ReadsLanes, WritesAllLanes]> {
  let traits = [MfmaF64];
}

// The result's units, each factor's units, and the passes.
let needs = [HasMfmaCdna3] in {
  let traits = [MfmaF32] in {
    def : Matrix<"f32_4x4x1_16b_f32", 4, 1, 2>;
    def : Matrix<"f32_16x16x1_4b_f32", 16, 1, 8>;
    def : Matrix<"f32_16x16x4_f32", 4, 1, 8>;
    def : Matrix<"f32_32x32x1_2b_f32", 32, 1, 16>;
    def : Matrix<"f32_32x32x2_f32", 16, 1, 16>;
  }
  foreach type = ["f16", "bf16"] in {
    def : Matrix<"f32_4x4x4_16b_" # type, 4, 2, 2>;
    def : Matrix<"f32_16x16x4_4b_" # type, 16, 2, 8>;
    def : Matrix<"f32_16x16x16_" # type, 4, 2, 4>;
    def : Matrix<"f32_32x32x4_2b_" # type, 32, 2, 16>;
    def : Matrix<"f32_32x32x8_" # type, 16, 2, 8>;
  }
  def : Matrix<"i32_16x16x32_i8", 4, 2, 4>;
  def : Matrix<"i32_32x32x16_i8", 16, 2, 8>;
  def : MatrixF64<"4x4x4_4b_f64", 2, 4>;
  def : MatrixF64<"16x16x4_f64", 8, 8>;
}
