// Matrix instructions, and the moves of AGPRs. The accumulator is always the third operand.

include "dialects/gcn/tables/VopForms.td"

def A32 : Operand<[AGPR], 1>;
class AgprForm<Operand result, Operand source, int size = 8>
    : ValuForm<"", (outs result:$dst), (ins source:$src0), "$name $dst, $src0"> {
  let bytes = size;
}
let needs = [HasMfma], traits = [AgprRead] in
def : Vop<"accvgpr_read_b32", [AgprForm<V32, A32>]>;
let ties = [Tie<"dst", "old">], flags = [ReadsLanes] in
def AGPR_MERGE : ValuForm<"merge", (outs A32:$dst), (ins V32:$src0, A32:$old),
                          "$name $dst, $src0">;
let needs = [UnifiedRegisterFile] in
def AGPR_WRITE : AgprForm<A32, Operand<[VGPR, SGPR], 1, Inline32>>;
let needs = [HasMfma], traits = [AgprWrite] in
def : Vop<"accvgpr_write_b32", [AGPR_WRITE, AgprForm<A32, Operand<[VGPR], 1, Inline32>>, AGPR_MERGE]>;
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
  bit negates = !empty(!filter(f, features, !eq(f, HasMfmaCdna1)));
}
class OnCdna1<string spelling, int passes>
    : MatrixVersion<spelling, passes, [HasMfmaCdna1], [AGPR]>;
class OnCdna2<string spelling, int passes>
    : MatrixVersion<spelling, passes, [HasMfmaCdna1, UnifiedRegisterFile]>;
class OnCdna3<string spelling, int passes> : MatrixVersion<spelling, passes, [HasMfmaCdna3]>;
class OnCdna4<string spelling, int passes> : MatrixVersion<spelling, passes, [HasMfmaCdna4]>;
defvar AllLanes = [ReadsLanes, WritesAllLanes];

// A result of more than four units must be its accumulator or lie apart from it. The variant
// `constant` starts from an inline constant in every element, which CDNA1 gets wrong. From CDNA3,
// bit i of an f64 instruction's `blgp` negates operand i.
class MfmaForm<MatrixVersion version, int result, int factor, bit isConstant, bit isF64>
    : ValuForm<!if(isConstant, "constant", ""), (outs Operand<version.accumulators, result>:$dst),
               !con((ins VAReg<factor>:$src0, VAReg<factor>:$src1),
                    !if(isConstant, (ins ImmOperand<!if(isF64, Imm<0, 0>, Inline32)>:$src2),
                        (ins Operand<version.accumulators, result>:$src2))),
               version.mnemonic # " $dst, $src0, $src1, $src2" #
                   !if(isF64, "<< neg:${blgp:list}>>",
                       "<< cbsz:$cbsz>><< abid:$abid>><< blgp:$blgp>>")> {
  let fields = !if(isF64, [Field<"blgp", 0, !if(version.negates, 7, 0)>],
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
  let flags = AllLanes;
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
def : Matrix<8, 2, [OnCdna4<"f64_16x16x4_f64", 16>,
                    OnCdna3<"f64_16x16x4_f64", 8>, OnCdna2<"f64_16x16x4f64", 8>], isF64 = 1>;

let needs = [HasMfmaXf32] in {
  def : Matrix<4, 2, [OnCdna3<"f32_16x16x8_xf32", 4>]>;
  def : Matrix<16, 2, [OnCdna3<"f32_32x32x4_xf32", 8>]>;
}
defvar Fp8Pairs = ["fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8"];
foreach types = Fp8Pairs in {
  def : Matrix<4, 2, [OnCdna3<"f32_16x16x32_" # types, 4>]>;
  def : Matrix<16, 2, [OnCdna3<"f32_32x32x16_" # types, 8>]>;
}
foreach type = ["f16", "bf16"] in {
  def : Matrix<4, 4, [OnCdna4<"f32_16x16x32_" # type, 4>]>;
  def : Matrix<16, 4, [OnCdna4<"f32_32x32x16_" # type, 8>]>;
}
def : Matrix<4, 4, [OnCdna4<"i32_16x16x64_i8", 4>]>;
def : Matrix<16, 4, [OnCdna4<"i32_32x32x32_i8", 8>]>;

// The first factor has two elements of every four, and `index` says which.
class SparseForm<int result, int factor, int passes>
    : ValuForm<"", (outs VAReg<result>:$dst),
               (ins VAReg<factor>:$src0, VAReg<!mul(factor, 2)>:$src1, VAReg<result>:$src2,
                    V32:$index),
               "$name $dst, $src0, $src1, $index<< cbsz:$cbsz>><< abid:$abid>>"> {
  let fields = [Field<"cbsz", 0, 7>, Field<"abid", 0, 15>];
  let ties = [Tie<"dst", "src2">];
  let earlyClobbers = !if(!gt(result, 4), ["dst"], []<string>);
  let traits = [Valu, Mfma];
  let latency = !add(passes, 4);
}
// `depth` is K of the 16x16 shape, and twice that of the 32x32 one.
multiclass Sparse<string sum, string types, int depth, int factor> {
  def : Vop<"smfmac_" # sum # "_16x16x" # depth # "_" # types, [SparseForm<4, factor, 4>],
            AllLanes>;
  def : Vop<"smfmac_" # sum # "_32x32x" # !div(depth, 2) # "_" # types, [SparseForm<16, factor, 8>],
            AllLanes>;
}
multiclass SparseGeneration<int factor> {
  foreach type = ["f16", "bf16"] in
    defm : Sparse<"f32", type, !mul(factor, 16), factor>;
  foreach types = Fp8Pairs in
    defm : Sparse<"f32", types, !mul(factor, 32), factor>;
  defm : Sparse<"i32", "i8", !mul(factor, 32), factor>;
}
let needs = [HasMfmaCdna3] in
defm : SparseGeneration<2>;
let needs = [HasMfmaCdna4] in
defm : SparseGeneration<4>;

// A variant such as `f8_f4` or `f8_f4_constant` gives the bits of each factor's elements, which are
// also its units. `cbsz` and `blgp` give their formats: fp8, bf8, fp6, bf6 and fp4 are 0 to 4.
class FactorFormat<int size, int first, int last> {
  int units = size;
  int lowest = first;
  int highest = last;
}
defvar FactorFormats = [FactorFormat<8, 0, 1>, FactorFormat<6, 2, 3>, FactorFormat<4, 4, 4>];
// Bit i of `op_sel_hi` and of `op_sel` are the number of the byte that holds scale i.
class MixedForm<int result, int passes, FactorFormat a, FactorFormat b, bit isConstant,
                bit isScaled>
    : ValuForm<"f" # a.units # "_f" # b.units # !if(isConstant, "_constant", ""),
               (outs VAReg<result>:$dst),
               !con((ins VAReg<a.units>:$src0, VAReg<b.units>:$src1),
                    !if(isConstant, (ins ImmOperand<Inline32>:$src2), (ins VAReg<result>:$src2)),
                    !if(isScaled, (ins V32:$scale0, V32:$scale1), (ins))),
               "$name $dst, $src0, $src1, $src2" #
                   !if(isScaled, ", $scale0, $scale1 op_sel:${op_sel:list} "
                                 "op_sel_hi:${op_sel_hi:list}", "") # " cbsz:$cbsz blgp:$blgp"> {
  let fields = !listconcat(
      [Field<"cbsz", a.lowest, a.highest>, Field<"blgp", b.lowest, b.highest>],
      !if(isScaled, [SourceMask<"op_sel", 2>, SourceMask<"op_sel_hi", 2>], []<Field>));
  let ties = !if(!and(!gt(result, 4), !not(isConstant)), [Tie<"dst", "src2">], []<Tie>);
  let earlyClobbers = !if(!gt(result, 4), ["dst"], []<string>);
  let traits = [Valu, Mfma];
  let bytes = !if(isScaled, 16, 8);
  // A factor of 8-bit elements doubles the passes.
  let latency = !add(!if(!or(!eq(a.units, 8), !eq(b.units, 8)), !mul(passes, 2), passes), 4);
}
class MixedMatrix<string shape, int result, int passes, bit isScaled>
    : Vop<"mfma_" # !if(isScaled, "scale_", "") # "f32_" # shape # "_f8f6f4",
          !listflatten(!foreach(a, FactorFormats, !listflatten(!foreach(b, FactorFormats,
              !foreach(isConstant, [0, 1],
                       MixedForm<result, passes, a, b, isConstant, isScaled>))))),
          AllLanes>;
let needs = [HasMfmaCdna4] in
foreach isScaled = [0, 1] in {
  def : MixedMatrix<"16x16x128", 4, 4, isScaled>;
  def : MixedMatrix<"32x32x64", 16, 8, isScaled>;
}
