// Conversions between number formats.

include "dialects/gcn/tables/VopForms.td"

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
def : Vop1<"cvt_rpi_i32_f32", I32, F32>;
def : Vop1<"cvt_flr_i32_f32", I32, F32>;
def : Vop1<"cvt_off_f32_i4", F32, I32>;
foreach type = ["i16", "u16"] in {
  def : Vop1<"cvt_norm_" # type # "_f16", I16, F16>;
  def : Vop3<"cvt_pknorm_" # type # "_f32", I32, [F32, F32]>;
  def : VopHalves<"cvt_pknorm_" # type # "_f16", I32, [F16, F16]>;
}
def : Vop3<"cvt_pk_u16_u32", I32, [I32, I32]>;
def : Vop3<"cvt_pk_i16_i32", I32, [I32, I32]>;
def : Vop3<"cvt_pkrtz_f16_f32", Floats, [F32, F32]>;
def : Vop3<"cvt_pk_u8_f32", I32, [F32, I32, I32]>;
let inputs = !con(AnySources<[F32, I32]>.inputs, (ins V32:$old)), ties = [Tie<"dst", "old">] in
def ACCUMULATE_BYTE : E64<"", I32, [F32, I32]>;
def : Vop<"cvt_pkaccum_u8_f32", [ACCUMULATE_BYTE]>;
let needs = [HasBf16Conversions] in {
  def : Vop1<"cvt_f32_bf16", F32, Floats>;
  def : Vop3<"cvt_pk_bf16_f32", Floats, [F32, F32]>;
  def : Vop3<"cvt_pk_f16_f32", Floats, [F32, F32]>;
}

// `op_sel` has the assembler's bits. Those that choose the part of the result to write follow the
// sources', and for a byte they are bits 2 and 3. The rest of the result is the last operand's.
class NarrowForm<VType result, list<VType> types, int selectors, bit merges>
    : SelectingForm<"", result, types, selectors, merges, Modifiers<I32, types, 0>.signs,
                    ListText<["op_sel"]>.value>;
class Narrowing<string spelling, list<VType> types, int selectors>
    : Vop<"cvt_" # spelling, [NarrowForm<I32, types, selectors, 1>]>;
// The low two bits of `op_sel` choose the part of the first source.
class Widening<string spelling, VType result>
    : Vop<"cvt_" # spelling, [NarrowForm<result, [I32, I32], 2, 0>]>;

// Only SDWA can choose the source's byte or half.
class FromFp8SdwaForm<VType result>
    : ValuForm<"sdwa", !dag(outs, [result.reg], ["dst"]), RegisterSources<[I32]>.inputs,
               "${name}_sdwa $dst, $src0" # Modifiers<result, [I32], 0>.text #
                   SourceParts<1>.text> {
  let fields = !listconcat(SourceParts<1>.fields, Modifiers<result, [I32], 0>.fields);
  let traits = [Valu, Sdwa];
}
class FromFp8<string spelling, VType result>
    : Vop<"cvt_" # spelling, [E64<"_e64", result, [I32]>, E32<result, [I32]>,
                              DppForm<result, [I32]>, FromFp8SdwaForm<result>]>;
let needs = [HasFp8] in
foreach type = ["fp8", "bf8"] in {
  def : FromFp8<"f32_" # type, F32>;
  def : FromFp8<"pk_f32_" # type, F32x2>;
  def : Narrowing<"pk_" # type # "_f32", [F32, F32], 3>;
  def : Narrowing<"sr_" # type # "_f32", [F32, I32], 4>;
}

// The last source is a scale, an f32 of which only the exponent counts. Stochastic rounding, `sr`,
// has a seed before it.
class BlockForm<int size, list<VType> types>
    : ValuForm<"", (outs VReg<size>:$dst), AnySources<types>.inputs,
               "$name $dst" # AnySources<types>.text> {
  let earlyClobbers = ["dst"];
}
class Block<string spelling, int size, list<VType> types>
    : Vop<"cvt_scalef32_" # spelling, [BlockForm<size, types>]>;
let earlyClobbers = ["dst"] in
class RoundToFp4Form<VType source> : NarrowForm<I32, [source, I32, I32], 4, 1>;

let needs = [HasScaledConversions] in {
  foreach half = ["f16", "bf16"] in {
    def : Narrowing<"sr_" # half # "_f32", [F32, I32], 3>;
    foreach type = ["fp8", "bf8", "fp4"] in {
      def : Widening<"scalef32_pk_" # half # "_" # type, I32>;
      def : Narrowing<"scalef32_pk_" # type # "_" # half, [Floats, I32],
                      !if(!eq(type, "fp4"), 4, 3)>;
    }
    foreach type = ["fp8", "bf8"] in
      def : Narrowing<"scalef32_sr_" # type # "_" # half, [Floats, I32, I32], 4>;
    def : Vop<"cvt_scalef32_sr_pk_fp4_" # half, [RoundToFp4Form<Floats>]>;
  }
  foreach type = ["fp8", "bf8", "fp4"] in {
    def : Widening<"scalef32_pk_f32_" # type, F32x2>;
    def : Narrowing<"scalef32_pk_" # type # "_f32", [F32, F32, I32], 4>;
  }
  foreach type = ["fp8", "bf8"] in {
    def : Widening<"scalef32_f32_" # type, F32>;
    def : Narrowing<"scalef32_f16_" # type, [I32, I32], 3>;
    def : Narrowing<"scalef32_sr_" # type # "_f32", [F32, I32, I32], 4>;
  }
  def : Vop<"cvt_scalef32_sr_pk_fp4_f32", [RoundToFp4Form<Tuple<2>>]>;

  foreach type = ["fp6", "bf6"] in {
    def : Block<"2xpk16_" # type # "_f32", 6, [Tuple<16>, Tuple<16>, I32]>;
    def : Block<"pk32_f32_" # type, 32, [Tuple<6>, I32]>;
    def : Block<"sr_pk32_" # type # "_f32", 6, [Tuple<32>, I32, I32]>;
    foreach half = ["f16", "bf16"] in {
      def : Block<"pk32_" # half # "_" # type, 16, [Tuple<6>, I32]>;
      def : Block<"pk32_" # type # "_" # half, 6, [Tuple<16>, I32]>;
      def : Block<"sr_pk32_" # type # "_" # half, 6, [Tuple<16>, I32, I32]>;
    }
  }
}
