// Vector arithmetic: VOP1, VOP2, VOPC and VOP3.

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
def : Vop<"mov_b32", [MOV32, MOV32_SHORT, DppForm<[I32]>, MOV32_MERGE]>;
let needs = [HasMovB64] in
def : Vop<"mov_b64", [MOV64, MOV64_SHORT]>;
def : Vop<"swap_b32", [SWAP], [IsSwap]>;

// One source.
foreach op = ["not_b32", "bfrev_b32", "ffbh_u32", "ffbh_i32", "ffbl_b32"] in
  def : Vop1<op, I32>;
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
  def : Vop1<"rcp_iflag_f32", F32>;
}
def : Vop1<"frexp_exp_i16_f16", I16, F16>;
def : Vop1<"frexp_exp_i32_f32", I32, F32>;
def : Vop1<"frexp_exp_i32_f64", I32, F64>;
def : Vop1<"cvt_f16_f32", F16, F32>;
def : Vop1<"cvt_f32_f16", F32, F16>;
def : Vop1<"cvt_f32_f64", F32, F64>;
def : Vop1<"cvt_f64_f32", F64, F32>;
foreach sign = ["i", "u"] in {
  def : Vop1<"cvt_f16_" # sign # "16", F16, I16>;
  def : Vop1<"cvt_f32_" # sign # "32", F32, I32>;
  def : Vop1<"cvt_f64_" # sign # "32", F64, I32>;
  def : Vop1<"cvt_" # sign # "16_f16", I16, F16>;
  def : Vop1<"cvt_" # sign # "32_f32", I32, F32>;
  def : Vop1<"cvt_" # sign # "32_f64", I32, F64>;
}
foreach byte = 0...3 in
  def : Vop1<"cvt_f32_ubyte" # byte, F32, I32>;

// Two sources.
foreach op = ["add", "mul", "min", "max"] in {
  def : Vop2<op # "_f16", F16, [Commutes]>;
  def : Vop2<op # "_f32", F32, [Commutes]>;
  def : Vop3<op # "_f64", F64, [F64, F64], [Commutes]>;
}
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
              "mul_i32_i24", "mul_u32_u24", "mul_hi_i32_i24", "mul_hi_u32_u24"] in
  def : Vop2<op, I32, [Commutes]>;
let needs = [HasXnor] in
def : Vop2<"xnor_b32", I32, [Commutes]>;
foreach op = ["mul_lo_u16", "min_i16", "min_u16", "max_i16", "max_u16"] in
  def : Vop2<op, I16, [Commutes]>;
foreach op = ["lshlrev_b", "lshrrev_b", "ashrrev_i"] in {
  def : Vop2<op # "16", I16>;
  def : Vop2<op # "32", I32>;
  def : Vop3<op # "64", I64, [I32, I64]>;
}
foreach op = ["mul_lo_u32", "mul_hi_u32", "mul_hi_i32"] in
  def : Vop3<op, I32, [I32, I32], [Commutes]>;
foreach op = ["bfm_b32", "bcnt_u32_b32", "mbcnt_lo_u32_b32", "mbcnt_hi_u32_b32", "cvt_pk_u16_u32",
              "cvt_pk_i16_i32"] in
  def : Vop3<op, I32, [I32, I32]>;
def : Vop3<"add_i16", I16, [I16, I16], [Commutes], saturates = 1>;
def : Vop3<"add_i32", I32, [I32, I32], [Commutes], saturates = 1>;
def : Vop3<"sub_i16", I16, [I16, I16], saturates = 1>;
def : Vop3<"sub_i32", I32, [I32, I32], saturates = 1>;
def : Vop12<"ldexp_f16", F16, [F16, I16]>;
def : Vop3<"ldexp_f32", F32, [F32, I32]>;
def : Vop3<"ldexp_f64", F64, [F64, I32]>;
def : Vop3<"trig_preop_f64", F64, [F64, I32]>;
def : Vop3<"cvt_pkrtz_f16_f32", I32, [F32, F32]>;
def : Vop3<"pack_b32_f16", I32, [F16, F16]>;

// Three sources.
foreach op = ["mad_i32_i24", "mad_u32_u24", "add3_u32", "or3_b32", "and_or_b32", "xad_u32",
              "add_lshl_u32", "sad_u8", "sad_u16", "sad_u32"] in
  def : Vop3<op, I32, [I32, I32, I32], [Commutes]>;
foreach op = ["bfe_u32", "bfe_i32", "bfi_b32", "alignbit_b32", "alignbyte_b32", "perm_b32",
              "lshl_add_u32", "lshl_or_b32", "lerp_u8", "msad_u8"] in
  def : Vop3<op, I32, [I32, I32, I32]>;
foreach op = ["min3", "max3", "med3"] in {
  def : Vop3<op # "_i32", I32, [I32, I32, I32]>;
  def : Vop3<op # "_u32", I32, [I32, I32, I32]>;
  def : Vop3<op # "_f32", F32, [F32, F32, F32]>;
}
def : Vop3<"mad_u16", I16, [I16, I16, I16], [Commutes]>;
def : Vop3<"fma_f16", F16, [F16, F16, F16], [Commutes]>;
def : Vop3<"fma_f32", F32, [F32, F32, F32], [Commutes]>;
let traits = [FmaF64] in
def : Vop3<"fma_f64", F64, [F64, F64, F64], [Commutes]>;
def : Vop3<"div_fixup_f16", F16, [F16, F16, F16]>;
def : Vop3<"div_fixup_f32", F32, [F32, F32, F32]>;
def : Vop3<"div_fixup_f64", F64, [F64, F64, F64]>;
let needs = [HasLshlAddU64] in
def : Vop<"lshl_add_u64",
          [ValuForm<"", (outs V64:$dst), Sources<[I64.src, ImmOperand<Imm<0, 4>>, I64.src]>.inputs,
                    "$name $dst, $src0, $src1, $src2">]>;

// Multiply-add in 32 bits: into its addend, or with a constant factor or addend.
class FmacForm<VType type>
    : Form<"e32", !dag(outs, [type.reg], ["dst"]), ShortSources<[type, type, type]>.inputs,
           "${name}_e32 $dst, $src0, $src1"> {
  let ties = [Tie<"dst", "src2">];
  let traits = [Valu, TakesLiteral];
}
class FmaLiteralForm<Operand factor, Operand addend>
    : Form<"", (outs V32:$dst), (ins V32:$src0, factor:$src1, addend:$src2),
           "$name $dst, $src0, $src1, $src2"> {
  let traits = [Valu];
  let bytes = 8;
}
let needs = [HasFmacF32] in
def : Vop<"fmac_f32", [FmacForm<F32>], [Commutes]>;
let needs = [HasFmacF64], traits = [FmaF64] in
def : Vop<"fmac_f64", [FmacForm<F64>], [Commutes]>;
let needs = [HasFmaLiteral] in {
  def : Vop<"fmamk_f32", [FmaLiteralForm<ImmOperand<Any32>, V32>]>;
  def : Vop<"fmaak_f32", [FmaLiteralForm<V32, ImmOperand<Any32>>]>;
}
def MAC : ValuForm<"", (outs V32:$dst), Sources<[F32.src, F32.src, V32]>.inputs,
                   "${name}_e64 $dst, $src0, $src1" # Modifiers<F32, [F32, F32], 0>.text> {
  let fields = Modifiers<F32, [F32, F32], 0>.fields;
  let ties = [Tie<"dst", "src2">];
}
let needs = [HasMadF32] in {
  def : Vop3<"mad_f32", F32, [F32, F32, F32], [Commutes]>;
  def : Vop<"mac_f32", [MAC, FmacForm<F32>], [Commutes]>;
  def : Vop<"madmk_f32", [FmaLiteralForm<ImmOperand<Any32>, V32>]>;
  def : Vop<"madak_f32", [FmaLiteralForm<V32, ImmOperand<Any32>>]>;
}

// Instructions with lane masks.
class CarryOut<string spelling, list<Flag> properties, string mirror = "">
    : Vop<spelling,
          [ValuForm<"", (outs V32:$dst, Mask:$carry), AnySources<[I32, I32]>.inputs,
                    "${name}_e64 $dst, $carry, $src0, $src1">,
           ShortForm<(outs V32:$dst, Vcc:$carry), ShortSources<[I32, I32]>.inputs,
                     "$dst, $carry, $src0, $src1">], properties, mirror>;
class CarryInOut<string spelling, list<Flag> properties, string mirror = "">
    : Vop<spelling,
          [ValuForm<"", (outs V32:$dst, Mask:$carry),
                    !con(AnySources<[I32, I32]>.inputs, (ins Mask:$src2)),
                    "${name}_e64 $dst, $carry, $src0, $src1, $src2">,
           ShortForm<(outs V32:$dst, Vcc:$carry),
                     !con(ShortSources<[I32, I32]>.inputs, (ins Vcc:$src2)),
                     "$dst, $carry, $src0, $src1, $src2">], properties, mirror>;
def : CarryOut<"add_co_u32", [Commutes]>;
def : CarryOut<"sub_co_u32", [], "subrev_co_u32">;
def : CarryOut<"subrev_co_u32", [], "sub_co_u32">;
def : CarryInOut<"addc_co_u32", [Commutes]>;
def : CarryInOut<"subb_co_u32", [], "subbrev_co_u32">;
def : CarryInOut<"subbrev_co_u32", [], "subb_co_u32">;

let fields = [SourceMask<"neg", 2>, SourceMask<"abs", 2>] in
def CNDMASK : ValuForm<"", (outs V32:$dst), !con(AnySources<[I32, I32]>.inputs, (ins Mask:$src2)),
                       "${name}_e64 $dst, $src0, $src1, $src2">;
def CNDMASK_SHORT : ShortForm<(outs V32:$dst),
                              !con(ShortSources<[I32, I32]>.inputs, (ins Vcc:$src2)),
                              "$dst, $src0, $src1, $src2">;
def : Vop<"cndmask_b32", [CNDMASK, CNDMASK_SHORT]>;

class MaskOutForm<VType result, list<VType> types, Operand mask, list<Field> modifiers = []>
    : ValuForm<"", !dag(outs, [result.reg, mask], ["dst", "mask"]), AnySources<types>.inputs,
               "$name $dst, $mask" # AnySources<types>.text> {
  let fields = modifiers;
}
class DivFmasForm<VType type>
    : ValuForm<"", !dag(outs, [type.reg], ["dst"]),
               !con(AnySources<[type, type, type]>.inputs, (ins Vcc:$scale)),
               "$name $dst, $src0, $src1, $src2"> {
  let fields = [SourceMask<"neg", 3>, SourceMask<"abs", 3>];
  let traits = [Valu, DivFmas];
}
def : Vop<"mad_u64_u32", [MaskOutForm<I64, [I32, I32, I64], S64>], [Commutes]>;
def : Vop<"mad_i64_i32", [MaskOutForm<I64, [I32, I32, I64], S64>], [Commutes]>;
def : Vop<"div_scale_f32", [MaskOutForm<F32, [F32, F32, F32], Mask, [SourceMask<"neg", 3>]>]>;
def : Vop<"div_scale_f64", [MaskOutForm<F64, [F64, F64, F64], Mask, [SourceMask<"neg", 3>]>]>;
def : Vop<"div_fmas_f32", [DivFmasForm<F32>]>;
def : Vop<"div_fmas_f64", [DivFmasForm<F64>]>;

// Comparisons. A condition's partner is the one that holds with the sources exchanged.
class CompareForm<list<VType> types>
    : ValuForm<"", (outs Mask:$dst), AnySources<types>.inputs, "${name}_e64 $dst, $src0, $src1"> {
  let fields = Modifiers<I32, types, 0>.fields;
}
class Vopc<string spelling, list<VType> types, string mirror = "">
    : Vop<spelling, [CompareForm<types>, ShortForm<(outs Vcc:$dst), ShortSources<types>.inputs,
                                                   "$dst, $src0, $src1">], [], mirror>;
defvar Orderings = [["eq", "eq"], ["lt", "gt"], ["le", "ge"], ["gt", "lt"], ["ge", "le"]];
multiclass Compares<string suffix, VType type, list<list<string>> others> {
  foreach pair = !listconcat(Orderings, others) in
    def : Vopc<"cmp_" # pair[0] # suffix, [type, type], "cmp_" # pair[1] # suffix>;
}
multiclass FloatCompares<string suffix, VType type> {
  defm : Compares<suffix, type, [["lg", "lg"], ["o", "o"], ["u", "u"], ["neq", "neq"],
                                 ["nlg", "nlg"], ["nlt", "ngt"], ["nle", "nge"], ["ngt", "nlt"],
                                 ["nge", "nle"]]>;
  def : Vopc<"cmp_class" # suffix, [type, I32]>;
}
foreach sign = ["_i", "_u"] in {
  defm : Compares<sign # "16", I16, [["ne", "ne"]]>;
  defm : Compares<sign # "32", I32, [["ne", "ne"]]>;
  defm : Compares<sign # "64", I64, [["ne", "ne"]]>;
}
defm : FloatCompares<"_f16", F16>;
defm : FloatCompares<"_f32", F32>;
defm : FloatCompares<"_f64", F64>;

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
