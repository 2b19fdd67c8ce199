// Vector arithmetic: VOP1, VOP2 and VOP3.

include "dialects/gcn/tables/VopForms.td"

let flags = [IsMove] in {
  def MOV32 : E64<"_e64", I32, [I32]>;
  def MOV32_SHORT : E32<I32, [I32]>;
  def MOV64 : E64<"_e64", I64, [I64]>;
  def MOV64_SHORT : E32<I64, [I64]>;
}
// The inactive lanes of the result are those of `old`.
def MOV32_MERGE : Form<"merge", (outs V32:$dst), (ins I32.src:$src0, V32:$old),
                       "${name}_e32 $dst, $src0"> {
  let ties = [Tie<"dst", "old">];
  let flags = [ReadsLanes];
  let traits = [Valu, TakesLiteral];
}
def SWAP : Form<"", (outs V32:$first, V32:$second), (ins V32:$a, V32:$b), "$name $a, $b"> {
  let ties = [Tie<"first", "a">, Tie<"second", "b">];
  let traits = [Valu];
}
def : Vop<"mov_b32", !listconcat([MOV32, MOV32_SHORT, DppForm<I32, [I32]>, MOV32_MERGE],
                                 SdwaForms<I32, [I32]>.value)>;
let needs = [HasMovB64] in
def : Vop<"mov_b64", [MOV64, MOV64_SHORT, DppForm<I64, [I64]>]>;
def : Vop<"swap_b32", [SWAP], [IsSwap]>;
let traits = [Valu] in
def NOTHING : Form<"", (outs), (ins), "$name">;
foreach op = ["nop", "clrexcp"] in
  def : Vop<op, [NOTHING], [HasSideEffects]>;

// One source.
foreach op = ["not_b32", "bfrev_b32", "ffbh_u32", "ffbh_i32", "ffbl_b32", "sat_pk_u8_i16",
              "screen_partition_4se_b32"] in
  def : Vop1<op, I32>;
let needs = [HasPrng] in
def : Vop1<"prng_b32", I32>;
foreach op = ["fract", "trunc", "ceil", "rndne", "floor", "frexp_mant"] in {
  def : Vop1<op # "_f16", F16>;
  def : Vop1<op # "_f32", F32>;
  def : Vop1<op # "_f64", F64>;
}
let traits = [Transcendental] in {
  foreach op = ["rcp", "rsq", "sqrt", "exp", "log", "sin", "cos"] in {
    def : Vop1<op # "_f16", F16>;
    def : Vop1<op # "_f32", F32>;
  }
  foreach op = ["rcp", "rsq", "sqrt"] in
    def : Vop1<op # "_f64", F64>;
  foreach op = ["rcp_iflag", "exp_legacy", "log_legacy"] in
    def : Vop1<op # "_f32", F32>;
}
def : Vop1<"frexp_exp_i16_f16", I16, F16>;
def : Vop1<"frexp_exp_i32_f32", I32, F32>;
def : Vop1<"frexp_exp_i32_f64", I32, F64>;

// Two sources.
foreach op = ["add", "mul", "min", "max"] in {
  def : Vop2<op # "_f16", F16, [Commutes]>;
  def : Vop2<op # "_f32", F32, [Commutes]>;
  def : Vop3<op # "_f64", F64, [F64, F64], [Commutes]>;
}
def : Vop12<"mul_legacy_f32", F32, [F32, F32], [Commutes], short = [ShortMulLegacy]>;
def : Vop2<"sub_f16", F16, [], "subrev_f16">;
def : Vop2<"sub_f32", F32, [], "subrev_f32">;
def : Vop2<"subrev_f16", F16, [], "sub_f16">;
def : Vop2<"subrev_f32", F32, [], "sub_f32">;
def : Vop2<"add_u16", I16, [Commutes], saturates = 1>;
def : Vop2<"add_u32", I32, [Commutes], saturates = 1>;
def : Vop2<"sub_u16", I16, [], "subrev_u16", saturates = 1>;
def : Vop2<"sub_u32", I32, [], "subrev_u32", saturates = 1>;
def : Vop2<"subrev_u16", I16, [], "sub_u16", saturates = 1>;
def : Vop2<"subrev_u32", I32, [], "sub_u32", saturates = 1>;
foreach op = ["and_b32", "or_b32", "xor_b32", "min_i32", "min_u32", "max_i32", "max_u32",
              "mul_hi_i32_i24", "mul_hi_u32_u24"] in
  def : Vop2<op, I32, [Commutes]>;
foreach op = ["mul_i32_i24", "mul_u32_u24"] in
  def : Vop2<op, I32, [Commutes], saturates = 1>;
let needs = [HasXnor] in
def : Vop2<"xnor_b32", I32, [Commutes]>;
foreach op = ["mul_lo_u16", "min_i16", "min_u16", "max_i16", "max_u16"] in
  def : Vop2<op, I16, [Commutes]>;
foreach op = ["lshlrev_b", "lshrrev_b", "ashrrev_i"] in {
  def : Vop2<op # "16", I16>;
  def : Vop2<op # "32", I32>;
  let traits = [Shift64] in
  def : Vop3<op # "64", I64, [I32, I64]>;
}
foreach op = ["mul_lo_u32", "mul_hi_u32", "mul_hi_i32"] in
  def : Vop3<op, I32, [I32, I32], [Commutes]>;
foreach op = ["bfm_b32", "bcnt_u32_b32", "mbcnt_lo_u32_b32", "mbcnt_hi_u32_b32"] in
  def : Vop3<op, I32, [I32, I32]>;
def : Vop16<"add_i16", I16, 2, [Commutes]>;
def : Vop3<"add_i32", I32, [I32, I32], [Commutes], saturates = 1>;
def : Vop16<"sub_i16", I16, 2>;
def : Vop3<"sub_i32", I32, [I32, I32], saturates = 1>;
def : Vop12<"ldexp_f16", F16, [F16, I16]>;
def : Vop3<"ldexp_f32", F32, [F32, I32]>;
def : Vop3<"ldexp_f64", F64, [F64, I32]>;
def : Vop3<"trig_preop_f64", F64, [F64, I32]>;
def : VopHalves<"pack_b32_f16", I32, [F16, F16]>;

// Three sources.
foreach op = ["add3_u32", "or3_b32", "and_or_b32", "xad_u32", "add_lshl_u32"] in
  def : Vop3<op, I32, [I32, I32, I32], [Commutes]>;
foreach op = ["mad_i32_i24", "mad_u32_u24", "sad_u8", "sad_hi_u8", "sad_u16", "sad_u32"] in
  def : Vop3<op, I32, [I32, I32, I32], [Commutes], saturates = 1>;
foreach op = ["bfe_u32", "bfe_i32", "bfi_b32", "perm_b32", "lshl_add_u32", "lshl_or_b32",
              "lerp_u8"] in
  def : Vop3<op, I32, [I32, I32, I32]>;
foreach op = ["alignbit_b32", "alignbyte_b32"] in
  def : VopHalves<op, I32, [I32, I32, I32]>;
def : Vop3<"msad_u8", I32, [I32, I32, I32], saturates = 1>;
let earlyClobbers = ["dst"] in
class QuadSadForm<VType sums> : E64<"", sums, [I64, I32, sums], 1>;
def : Vop<"qsad_pk_u16_u8", [QuadSadForm<I64>]>;
def : Vop<"mqsad_pk_u16_u8", [QuadSadForm<I64>]>;
def : Vop<"mqsad_u32_u8", [QuadSadForm<Tuple<4>>]>;
foreach op = ["min3", "max3", "med3"] in {
  def : Vop3<op # "_i32", I32, [I32, I32, I32]>;
  def : Vop3<op # "_u32", I32, [I32, I32, I32]>;
  def : Vop3<op # "_f32", F32, [F32, F32, F32]>;
  def : Vop16<op # "_i16", I16, 3>;
  def : Vop16<op # "_u16", I16, 3>;
  def : Vop16<op # "_f16", F16, 3>;
}
let needs = [HasMinimum3] in
foreach op = ["minimum3", "maximum3"] in
  def : Vop3<op # "_f32", F32, [F32, F32, F32], [Commutes]>;
foreach op = ["cubeid", "cubesc", "cubetc", "cubema"] in
  def : Vop3<op # "_f32", F32, [F32, F32, F32]>;
// The `legacy` forms of 16-bit instructions clear the high half.
foreach sign = ["i", "u"] in {
  def : Vop16<"mad_" # sign # "16", I16, 3, [Commutes]>;
  def : Vop3<"mad_legacy_" # sign # "16", I16, [I16, I16, I16], [Commutes], saturates = 1>;
  def : VopHalves<"mad_" # sign # "32_" # sign # "16", I32, [I16, I16, I32], [Commutes], 1>;
}
foreach op = ["mad", "fma"] in {
  def : Vop16<op # "_f16", F16, 3, [Commutes]>;
  def : Vop3<op # "_legacy_f16", F16, [F16, F16, F16], [Commutes]>;
}
def : Vop3<"fma_f32", F32, [F32, F32, F32], [Commutes]>;
let traits = [FmaF64] in
def : Vop3<"fma_f64", F64, [F64, F64, F64], [Commutes]>;
def : Vop16<"div_fixup_f16", F16, 3>;
def : Vop3<"div_fixup_legacy_f16", F16, [F16, F16, F16]>;
def : Vop3<"div_fixup_f32", F32, [F32, F32, F32]>;
def : Vop3<"div_fixup_f64", F64, [F64, F64, F64]>;
let needs = [HasLshlAddU64] in
def : Vop<"lshl_add_u64",
          [ValuForm<"", (outs V64:$dst), Sources<[I64.src, ImmOperand<Imm<0, 4>>, I64.src]>.inputs,
                    "$name $dst, $src0, $src1, $src2">]>;
// Bit 4a + 2b + c of `bitop3` is the result for source bits a, b and c.
def TruthTable : Field<"bitop3", 0, 255>;
let fields = [TruthTable] in
def BITOP32 : ValuForm<"", (outs V32:$dst), AnySources<[I32, I32, I32]>.inputs,
                       "$name $dst, $src0, $src1, $src2 bitop3:$bitop3">;
class UnclampedForms<VType type, list<Field> modifiers = [], string text = ""> {
  list<Form> value = !foreach(
      merges, [0, 1],
      SelectingForm<!if(merges, "merge", ""), I16, [type, type, type], !add(3, merges), merges,
                    modifiers, text # ListText<["op_sel"]>.value>);
}
let needs = [HasBitop3] in {
  def : Vop<"bitop3_b32", [BITOP32]>;
  def : Vop<"bitop3_b16", UnclampedForms<I16, [TruthTable], " bitop3:$bitop3">.value>;
}
let needs = [HasAshrPack] in
foreach type = ["i8", "u8"] in
  def : Vop<"ashr_pk_" # type # "_i32", UnclampedForms<I32>.value>;

// Multiply-add in 32 bits: into its addend, or with a constant factor or addend.
class FmaLiteralForm<Operand factor, Operand addend>
    : Form<"", (outs V32:$dst), (ins V32:$src0, factor:$src1, addend:$src2),
           "$name $dst, $src0, $src1, $src2"> {
  let traits = [Valu];
  let bytes = 8;
}
let needs = [HasFmacF32] in
def : Accumulate<"fmac_f32", F32>;
let needs = [HasFmacF64], traits = [FmaF64] in
def : Accumulate<"fmac_f64", F64>;
let needs = [HasFmaLiteral] in {
  def : Vop<"fmamk_f32", [FmaLiteralForm<ImmOperand<Any32>, V32>]>;
  def : Vop<"fmaak_f32", [FmaLiteralForm<V32, ImmOperand<Any32>>]>;
}
def : Accumulate<"mac_f16", F16>;
def : Vop<"madmk_f16", [FmaLiteralForm<ImmOperand<Float16>, V32>]>;
def : Vop<"madak_f16", [FmaLiteralForm<V32, ImmOperand<Float16>>]>;
let needs = [HasPackedFmac] in
def : Vop<"pk_fmac_f16", [ShortAccumulateForm<Floats, Floats>,
                          DppBase<(outs V32:$dst), VgprSources<[Floats, Floats, Floats]>.inputs,
                                  "$dst, $src0, $src1", "src2">], [Commutes]>;
let needs = [HasMadF32] in {
  def : Vop3<"mad_f32", F32, [F32, F32, F32], [Commutes]>;
  def : Vop3<"mad_legacy_f32", F32, [F32, F32, F32], [Commutes]>;
  def : Accumulate<"mac_f32", F32>;
  def : Vop<"madmk_f32", [FmaLiteralForm<ImmOperand<Any32>, V32>]>;
  def : Vop<"madak_f32", [FmaLiteralForm<V32, ImmOperand<Any32>>]>;
}

// Instructions with lane masks.
let fields = [Clamp] in
class ClampedForm<dag results, dag operands, string text>
    : ValuForm<"", results, operands, text # BitText<"clamp">.value>;
// `mask` and `vcc` are the third source, if any, in the 64-bit encoding and in the others.
class CarryForms<dag mask, dag vcc> {
  defvar types = [I32, I32];
  defvar text = "$dst, $carry, $src0, $src1" # !if(!empty(mask), "", ", $src2");
  defvar results = (outs V32:$dst, Vcc:$carry);
  list<Form> value = !listconcat(
      [ClampedForm<(outs V32:$dst, Mask:$carry), !con(AnySources<types>.inputs, mask),
                   "${name}_e64 " # text>,
       ShortForm<results, !con(ShortSources<types>.inputs, vcc), text>,
       DppBase<results, !con(VgprSources<types>.inputs, vcc, (ins V32:$old)), text, "old">],
      !foreach(merges, [0, 1],
               SdwaBase<results, !con(RegisterSources<types>.inputs, vcc),
                        text # BitText<"clamp">.value, 2, [Clamp, SourceMask<"sext", 2>], merges>));
}
class CarryOut<string spelling, list<Flag> properties, string mirror = "">
    : Vop<spelling, CarryForms<(ins), (ins)>.value, properties, mirror>;
class CarryInOut<string spelling, list<Flag> properties, string mirror = "">
    : Vop<spelling, CarryForms<(ins Mask:$src2), (ins Vcc:$src2)>.value, properties, mirror>;
def : CarryOut<"add_co_u32", [Commutes]>;
def : CarryOut<"sub_co_u32", [], "subrev_co_u32">;
def : CarryOut<"subrev_co_u32", [], "sub_co_u32">;
def : CarryInOut<"addc_co_u32", [Commutes]>;
def : CarryInOut<"subb_co_u32", [], "subbrev_co_u32">;
def : CarryInOut<"subbrev_co_u32", [], "subb_co_u32">;

defvar TwoSigns = [SourceMask<"neg", 2>, SourceMask<"abs", 2>];
defvar SelectText = "$dst, $src0, $src1, $src2";
let fields = TwoSigns in
def CNDMASK : ValuForm<"", (outs V32:$dst), !con(AnySources<[I32, I32]>.inputs, (ins Mask:$src2)),
                       !strconcat("${name}_e64 ", SelectText)>;
def : Vop<"cndmask_b32", !listconcat(
    [CNDMASK,
     ShortForm<(outs V32:$dst), !con(ShortSources<[I32, I32]>.inputs, (ins Vcc:$src2)), SelectText>,
     DppBase<(outs V32:$dst), (ins V32:$src0, V32:$src1, Vcc:$src2, V32:$old), SelectText, "old",
             TwoSigns>],
    !foreach(merges, [0, 1],
             SdwaBase<(outs V32:$dst), !con(RegisterSources<[I32, I32]>.inputs, (ins Vcc:$src2)),
                      SelectText, 2, TwoSigns, merges>))>;

// The mask takes the place of `abs` in the encoding.
class MaskOutForm<VType result, list<VType> types, Operand mask>
    : ValuForm<"", !dag(outs, [result.reg, mask], ["dst", "mask"]), AnySources<types>.inputs,
               "$name $dst, $mask" # AnySources<types>.text # Modifiers<result, types, 1>.text> {
  let fields = !filter(f, Modifiers<result, types, 1>.fields, !ne(f.name, "abs"));
}
class DivFmasForm<VType type>
    : ValuForm<"", !dag(outs, [type.reg], ["dst"]),
               !con(AnySources<[type, type, type]>.inputs, (ins Vcc:$scale)),
               "$name $dst, $src0, $src1, $src2" # Modifiers<type, [type, type, type], 0>.text> {
  let fields = Modifiers<type, [type, type, type], 0>.fields;
  let traits = [Valu, DivFmas];
}
def : Vop<"mad_u64_u32", [MaskOutForm<I64, [I32, I32, I64], S64>], [Commutes]>;
def : Vop<"mad_i64_i32", [MaskOutForm<I64, [I32, I32, I64], S64>], [Commutes]>;
def : Vop<"div_scale_f32", [MaskOutForm<F32, [F32, F32, F32], Mask>]>;
def : Vop<"div_scale_f64", [MaskOutForm<F64, [F64, F64, F64], Mask>]>;
def : Vop<"div_fmas_f32", [DivFmasForm<F32>]>;
def : Vop<"div_fmas_f64", [DivFmasForm<F64>]>;

// Single lanes.
def Lane : Operand<[SGPR, M0], 1, Imm<0, 63>>;
def READFIRSTLANE : Form<"", (outs S32:$dst), (ins V32:$src0), "$name $dst, $src0"> {
  let traits = [Valu, LaneAccess, NeedsLanes];
}
let traits = [Valu, LaneAccess, LaneSelect, NeedsLanes] in {
  def READLANE : ValuForm<"", (outs S32:$dst), (ins V32:$src0, Lane:$lane),
                          "$name $dst, $src0, $lane">;
  let ties = [Tie<"dst", "old">] in
  def WRITELANE : ValuForm<"", (outs V32:$dst), (ins SSrc32:$src0, Lane:$lane, V32:$old),
                           "$name $dst, $src0, $lane">;
}
def : Vop<"readfirstlane_b32", [READFIRSTLANE], [ReadsLanes]>;
def : Vop<"readlane_b32", [READLANE], [ReadsLanes]>;
def : Vop<"writelane_b32", [WRITELANE], [ReadsLanes, WritesAllLanes]>;

// Exchanges the odd rows, or the high half, of the first register with the even rows, or the low
// half, of the second. With `fi`, inactive lanes are read too.
class LaneSwapForm<string keyword, string text, int size, list<Field> modifiers = []>
    : Form<keyword, (outs V32:$first, V32:$second), (ins V32:$a, V32:$b), text> {
  let fields = modifiers;
  let ties = [Tie<"first", "a">, Tie<"second", "b">];
  let traits = [Valu, LaneSwap];
  let bytes = size;
}
let needs = [HasPermlaneSwap] in
foreach lanes = ["16", "32"] in
  def : Vop<"permlane" # lanes # "_swap_b32",
            [LaneSwapForm<"", "${name}_e64 $a, $b<< bound_ctrl:$bound_ctrl>><< fi:$fi>>", 8,
                          [BitField<"bound_ctrl">, BitField<"fi">]>,
             LaneSwapForm<"e32", "${name}_e32 $a, $b", 4>], [ReadsLanes]>;
