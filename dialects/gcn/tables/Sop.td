// Scalar arithmetic.

#ifndef LATHE_DIALECTS_GCN_TABLES_SOP_TD
#define LATHE_DIALECTS_GCN_TABLES_SOP_TD

include "dialects/gcn/tables/Operands.td"

class SaluForm<dag results, dag operands, string text, string keyword = "">
    : Form<keyword, results, operands, text> {
  let traits = [Salu, TakesLiteral];
}

// Profiles are named result_sources. Those that end in _SCC write SCC.
class Sop1Form<Operand d, Operand a, dag flag = (outs)>
    : SaluForm<!con((outs d:$dst), flag), (ins a:$src0), "$name $dst, $src0">;
class Sop2Form<Operand d, Operand a, Operand b, dag flag = (outs), dag carry = (ins)>
    : SaluForm<!con((outs d:$dst), flag), !con((ins a:$src0, b:$src1), carry),
               "$name $dst, $src0, $src1">;
class SopcForm<Operand a, Operand b>
    : SaluForm<(outs Scc:$scc), (ins a:$src0, b:$src1), "$name $src0, $src1">;

defvar WritesScc = (outs SccOut:$scc);
defvar ReadsScc = (ins Scc:$condition);

def Signed16 : ImmOperand<Imm<-32768, 0x7fff>>;
def Unsigned16 : ImmOperand<Imm<0, 0xffff>>;
// The result starts as `old`.
class SopUpdateForm<Operand d, Operand a, dag flag = (outs), dag carry = (ins)>
    : SaluForm<!con((outs d:$dst), flag), !con((ins a:$src0, d:$old), carry), "$name $dst, $src0"> {
  let ties = [Tie<"dst", "old">];
}

def S32_S32 : Sop1Form<S32, SSrc32>;
def S32_S64 : Sop1Form<S32, SSrc64>;
def S64_S64 : Sop1Form<S64, SSrc64>;
def S32_S32_SCC : Sop1Form<S32, SSrc32, WritesScc>;
def S32_S64_SCC : Sop1Form<S32, SSrc64, WritesScc>;
def S64_S64_SCC : Sop1Form<S64, SSrc64, WritesScc>;
def S32_S32_S32 : Sop2Form<S32, SSrc32, SSrc32>;
def S64_S32_S32 : Sop2Form<S64, SSrc32, SSrc32>;
def S32_S32_S32_SCC : Sop2Form<S32, SSrc32, SSrc32, WritesScc>;
def S64_S64_S64_SCC : Sop2Form<S64, SSrc64, SSrc64, WritesScc>;
def S64_S64_S32_SCC : Sop2Form<S64, SSrc64, SSrc32, WritesScc>;
def S32_CARRY : Sop2Form<S32, SSrc32, SSrc32, WritesScc, ReadsScc>;
def S32_SELECT : Sop2Form<S32, SSrc32, SSrc32, (outs), ReadsScc>;
def S64_SELECT : Sop2Form<S64, SSrc64, SSrc64, (outs), ReadsScc>;
def SCC_S32_S32 : SopcForm<SSrc32, SSrc32>;
def SCC_S64_S64 : SopcForm<SSrc64, SSrc64>;
def SCC_S64_S32 : SopcForm<SSrc64, SSrc32>;

class Sop<string spelling, Form form, list<Flag> properties = [], string mirror = "">
    : Inst<spelling, [form]> {
  let flags = properties;
  let partner = mirror;
}

// The flat address of LDS or scratch is in the high half.
class ApertureForm<string keyword> : SaluForm<(outs S64:$dst), (ins), "$name $dst, src_" # keyword,
                                              keyword>;
let flags = [IsMove] in
def S64_MOVE : Sop1Form<S64, SSrc64>;

def : Sop<"s_mov_b32", Sop1Form<Operand<[SGPR, M0], 1>, SSrc32>, [IsMove]>;
def : Inst<"s_mov_b64", [S64_MOVE, ApertureForm<"shared_base">, ApertureForm<"private_base">,
                         ApertureForm<"shared_limit">, ApertureForm<"private_limit">]>;
def : Sop<"s_movk_i32", Sop1Form<S32, Signed16>>;
def : Sop<"s_not_b32", S32_S32_SCC>;
def : Sop<"s_not_b64", S64_S64_SCC>;
def : Sop<"s_abs_i32", S32_S32_SCC>;
def : Sop<"s_brev_b32", S32_S32>;
def : Sop<"s_brev_b64", S64_S64>;
foreach bit_ = ["0", "1"] in {
  def : Sop<"s_bcnt" # bit_ # "_i32_b32", S32_S32_SCC>;
  def : Sop<"s_bcnt" # bit_ # "_i32_b64", S32_S64_SCC>;
  def : Sop<"s_ff" # bit_ # "_i32_b32", S32_S32>;
  def : Sop<"s_ff" # bit_ # "_i32_b64", S32_S64>;
  def : Sop<"s_bitset" # bit_ # "_b32", SopUpdateForm<S32, SSrc32>>;
  def : Sop<"s_bitset" # bit_ # "_b64", SopUpdateForm<S64, SSrc32>>;
}
foreach op = ["wqm", "quadmask"] in {
  def : Sop<"s_" # op # "_b32", S32_S32_SCC>;
  def : Sop<"s_" # op # "_b64", S64_S64_SCC>;
}
def : Sop<"s_bitreplicate_b64_b32", Sop1Form<S64, SSrc32>>;
def : Sop<"s_cmov_b32", SopUpdateForm<S32, SSrc32, (outs), ReadsScc>>;
def : Sop<"s_cmov_b64", SopUpdateForm<S64, SSrc64, (outs), ReadsScc>>;
def : Sop<"s_cmovk_i32", SopUpdateForm<S32, Signed16, (outs), ReadsScc>>;
def : Sop<"s_addk_i32", SopUpdateForm<S32, Signed16, WritesScc>>;
def : Sop<"s_mulk_i32", SopUpdateForm<S32, Signed16>>;
def : Sop<"s_flbit_i32_i64", S32_S64>;
def : Sop<"s_flbit_i32_b32", S32_S32>;
def : Sop<"s_flbit_i32_b64", S32_S64>;
def : Sop<"s_flbit_i32", S32_S32>;
def : Sop<"s_sext_i32_i8", S32_S32>;
def : Sop<"s_sext_i32_i16", S32_S32>;

def : Sop<"s_add_u32", S32_S32_S32_SCC, [Commutes]>;
def : Sop<"s_add_i32", S32_S32_S32_SCC, [Commutes]>;
def : Sop<"s_sub_u32", S32_S32_S32_SCC>;
def : Sop<"s_sub_i32", S32_S32_S32_SCC>;
def : Sop<"s_addc_u32", S32_CARRY, [Commutes]>;
def : Sop<"s_subb_u32", S32_CARRY>;
def : Sop<"s_mul_i32", S32_S32_S32, [Commutes]>;
def : Sop<"s_mul_hi_u32", S32_S32_S32, [Commutes]>;
def : Sop<"s_mul_hi_i32", S32_S32_S32, [Commutes]>;
def : Sop<"s_absdiff_i32", S32_S32_S32_SCC, [Commutes]>;
def : Sop<"s_cselect_b32", S32_SELECT>;
def : Sop<"s_cselect_b64", S64_SELECT>;
def : Sop<"s_bfm_b32", S32_S32_S32>;
def : Sop<"s_bfm_b64", S64_S32_S32>;
foreach op = ["min_i32", "min_u32", "max_i32", "max_u32", "lshl_b32", "lshr_b32", "ashr_i32",
              "bfe_u32", "bfe_i32", "lshl1_add_u32", "lshl2_add_u32", "lshl3_add_u32",
              "lshl4_add_u32"] in
  def : Sop<"s_" # op, S32_S32_S32_SCC>;
foreach op = ["lshl_b64", "lshr_b64", "ashr_i64", "bfe_u64", "bfe_i64"] in
  def : Sop<"s_" # op, S64_S64_S32_SCC>;
foreach halves = ["ll", "lh", "hh"] in
  def : Sop<"s_pack_" # halves # "_b32_b16", S32_S32_S32>;
foreach op = ["and", "or", "xor", "nand", "nor", "xnor"] in {
  def : Sop<"s_" # op # "_b32", S32_S32_S32_SCC, [Commutes]>;
  def : Sop<"s_" # op # "_b64", S64_S64_S64_SCC, [Commutes]>;
}
foreach op = ["andn2", "orn2"] in {
  def : Sop<"s_" # op # "_b32", S32_S32_S32_SCC>;
  def : Sop<"s_" # op # "_b64", S64_S64_S64_SCC>;
}

foreach type = ["i32", "u32"] in
  foreach pair = [["eq", "eq"], ["lg", "lg"], ["lt", "gt"], ["le", "ge"], ["gt", "lt"],
                  ["ge", "le"]] in
    def : Sop<"s_cmp_" # pair[0] # "_" # type, SCC_S32_S32, [], "s_cmp_" # pair[1] # "_" # type>;
foreach order = ["eq", "lg", "lt", "le", "gt", "ge"] in {
  def : Sop<"s_cmpk_" # order # "_i32", SopcForm<S32, Signed16>>;
  def : Sop<"s_cmpk_" # order # "_u32", SopcForm<S32, Unsigned16>>;
}
def : Sop<"s_cmp_eq_u64", SCC_S64_S64, [Commutes]>;
def : Sop<"s_cmp_lg_u64", SCC_S64_S64, [Commutes]>;
foreach bit_ = ["0", "1"] in {
  def : Sop<"s_bitcmp" # bit_ # "_b32", SCC_S32_S32>;
  def : Sop<"s_bitcmp" # bit_ # "_b64", SCC_S64_S32>;
}

def SAVEEXEC : SaluForm<(outs S64:$dst, Exec:$new, SccOut:$scc), (ins SSrc64:$src0, Exec:$old),
                        "$name $dst, $src0">;
foreach op = ["and", "or", "xor", "nand", "nor", "xnor", "andn1", "orn1", "andn2", "orn2"] in
  def : Sop<"s_" # op # "_saveexec_b64", SAVEEXEC>;
foreach op = ["andn1", "andn2"] in
  def : Sop<"s_" # op # "_wrexec_b64", SAVEEXEC>;

#endif
