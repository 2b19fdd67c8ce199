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
let ties = [Tie<"dst", "old">], flags = [ReadsLanes] in
def AGPR_MERGE : ValuForm<"merge", (outs A32:$dst), (ins V32:$src0, A32:$old), "$name $dst, $src0">;
let needs = [HasMfma], traits = [AgprWrite] in
def : Vop<"accvgpr_write_b32", [AgprForm<A32, Operand<[VGPR], 1, Inline32>>, AGPR_MERGE]>;
// The second form is no instruction: gcn-lower-frame sends the value through a VGPR.
let needs = [UnifiedRegisterFile] in
def AGPR_MOVE : AgprForm<A32, A32, 4>;
let needs = [HasMfma] in
def AGPR_MOVE_BY_VGPR : AgprForm<A32, A32, 16>;
def : Vop<"accvgpr_mov_b32", [AGPR_MOVE, AGPR_MOVE_BY_VGPR], [IsMove]>;

// One generation's version of a matrix instruction.
class MatrixVersion<string spelling, int cycles, list<Feature> features,
                    list<Bank> banks = [VGPR, AGPR]> {
  string mnemonic = "v_mfma_" # spelling;
  int passes = cycles;
  list<Feature> needs = features;
  list<Bank> accumulators = banks;
}
class OnCdna1<string spelling, int passes> : MatrixVersion<spelling, passes, [HasMfmaCdna1], [AGPR]>;
class OnCdna2<string spelling, int passes>
    : MatrixVersion<spelling, passes, [HasMfmaCdna1, UnifiedRegisterFile]>;
class OnCdna3<string spelling, int passes> : MatrixVersion<spelling, passes, [HasMfmaCdna3]>;

// A result of more than four units must be its accumulator or lie apart from it. The variant
// `constant` starts from an inline constant in every element, which CDNA1 gets wrong.
class MfmaForm<MatrixVersion version, int result, int factor, bit isConstant, bit isF64>
    : ValuForm<!if(isConstant, "constant", ""), (outs Operand<version.accumulators, result>:$dst),
               !con((ins VAReg<factor>:$src0, VAReg<factor>:$src1),
                    !if(isConstant, (ins ImmOperand<!if(isF64, Imm<0, 0>, Inline32)>:$src2),
                        (ins Operand<version.accumulators, result>:$src2))),
               version.mnemonic # " $dst, $src0, $src1, $src2" #
                   !if(isF64, "", "<< cbsz:$cbsz>><< abid:$abid>><< blgp:$blgp>>")> {
  let fields = !if(isF64, []<Field>,
                   [Field<"cbsz", 0, 4>, Field<"abid", 0, 15>, Field<"blgp", 0, 7>]);
  let ties = !if(!and(!gt(result, 4), !not(isConstant)), [Tie<"dst", "src2">], []<Tie>);
  let earlyClobbers = !if(!gt(result, 4), ["dst"], []<string>);
  let traits = !listconcat([Valu, Mfma], !if(isF64, [MfmaF64], []<Trait>));
  let needs = version.needs;
  let latency = !add(version.passes, 4);
}
// The op has the first version's name.
class Matrix<int result, int factor, list<MatrixVersion> versions, bit isF64 = 0>
    : Inst<versions[0].mnemonic, !listconcat(
          !foreach(v, versions, MfmaForm<v, result, factor, 0, isF64>),
          !foreach(v, !filter(v, versions, !gt(!size(v.accumulators), 1)),
                   MfmaForm<v, result, factor, 1, isF64>))> {
  let flags = [ReadsLanes, WritesAllLanes];
}
// The numbers are the result's units, each factor's units, and the passes.
class EveryMatrix<string spelling, string old, int result, int factor, int passes,
                  int oldPasses = passes>
    : Matrix<result, factor,
             [OnCdna3<spelling, passes>, OnCdna2<old, oldPasses>, OnCdna1<old, oldPasses>]>;
class Bf16Matrix<string spelling, string old, int result, int passes, int oldPasses = passes>
    : Matrix<result, 2, [OnCdna3<spelling, passes>, OnCdna2<old # "bf16_1k", oldPasses>]>;
class OldMatrix<string spelling, int result, int passes>
    : Matrix<result, 1, [OnCdna2<spelling, passes>, OnCdna1<spelling, passes>]>;

let traits = [MfmaF32] in {
  def : EveryMatrix<"f32_4x4x1_16b_f32", "f32_4x4x1f32", 4, 1, 2>;
  def : EveryMatrix<"f32_16x16x1_4b_f32", "f32_16x16x1f32", 16, 1, 8>;
  def : EveryMatrix<"f32_16x16x4_f32", "f32_16x16x4f32", 4, 1, 8>;
  def : EveryMatrix<"f32_32x32x1_2b_f32", "f32_32x32x1f32", 32, 1, 16>;
  def : EveryMatrix<"f32_32x32x2_f32", "f32_32x32x2f32", 16, 1, 16>;
}
def : EveryMatrix<"f32_4x4x4_16b_f16", "f32_4x4x4f16", 4, 2, 2>;
def : EveryMatrix<"f32_16x16x4_4b_f16", "f32_16x16x4f16", 16, 2, 8>;
def : EveryMatrix<"f32_16x16x16_f16", "f32_16x16x16f16", 4, 2, 4, 8>;
def : EveryMatrix<"f32_32x32x4_2b_f16", "f32_32x32x4f16", 32, 2, 16>;
def : EveryMatrix<"f32_32x32x8_f16", "f32_32x32x8f16", 16, 2, 8, 16>;
def : EveryMatrix<"i32_4x4x4_16b_i8", "i32_4x4x4i8", 4, 1, 2>;
def : EveryMatrix<"i32_16x16x4_4b_i8", "i32_16x16x4i8", 16, 1, 8>;
def : EveryMatrix<"i32_32x32x4_2b_i8", "i32_32x32x4i8", 32, 1, 16>;
def : Bf16Matrix<"f32_4x4x4_16b_bf16", "f32_4x4x4", 4, 2>;
def : Bf16Matrix<"f32_16x16x4_4b_bf16", "f32_16x16x4", 16, 8>;
def : Bf16Matrix<"f32_16x16x16_bf16", "f32_16x16x16", 4, 4, 8>;
def : Bf16Matrix<"f32_32x32x4_2b_bf16", "f32_32x32x4", 32, 16>;
def : Bf16Matrix<"f32_32x32x8_bf16", "f32_32x32x8", 16, 8, 16>;
def : OldMatrix<"f32_4x4x2bf16", 4, 2>;
def : OldMatrix<"f32_16x16x2bf16", 16, 8>;
def : OldMatrix<"f32_16x16x8bf16", 4, 8>;
def : OldMatrix<"f32_32x32x2bf16", 32, 16>;
def : OldMatrix<"f32_32x32x4bf16", 16, 16>;
def : OldMatrix<"i32_16x16x16i8", 4, 8>;
def : OldMatrix<"i32_32x32x8i8", 16, 16>;
def : Matrix<4, 2, [OnCdna3<"i32_16x16x32_i8", 4>]>;
def : Matrix<16, 2, [OnCdna3<"i32_32x32x16_i8", 8>]>;
def : Matrix<2, 2, [OnCdna3<"f64_4x4x4_4b_f64", 4>, OnCdna2<"f64_4x4x4f64", 4>], isF64 = 1>;
def : Matrix<8, 2, [MatrixVersion<"f64_16x16x4_f64", 16, [HasMfmaCdna4]>,
                    OnCdna3<"f64_16x16x4_f64", 8>, OnCdna2<"f64_16x16x4f64", 8>], isF64 = 1>;
