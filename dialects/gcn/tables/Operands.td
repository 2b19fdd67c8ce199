// The traits and operands that the families of instructions share.
//
// Modifiers in assembly text:
//   ${register:lo}, ${register:hi}   one half of a pair
//   ${bit:text}                      the text itself
//   ${mask:list}                     the mask's bits from the lowest, as in [0,1,0]
//   ${control:dpp}                   a DPP lane pattern
//   ${keyword:upper}                 the keyword in capitals
// Bit i of the fields `neg`, `abs` and `sext` applies to operand i.

#ifndef LATHE_DIALECTS_GCN_TABLES_OPERANDS_TD
#define LATHE_DIALECTS_GCN_TABLES_OPERANDS_TD

include "dialects/gcn/tables/Machine.td"

// The unit that runs the instruction. `valu`, `vmem` and `ds` instructions read EXEC.
def Salu : Trait<"salu">;
def Valu : Trait<"valu">;
def Smem : Trait<"smem">;
def Vmem : Trait<"vmem">;
def Ds : Trait<"ds">;
// With `vmem`: the address may lie in LDS, so both counters count the access.
def Flat : Trait<"flat">;
def Atomic : Trait<"atomic">;
// With `vmem`: the data goes straight to LDS, or comes from it.
def LdsDma : Trait<"lds_dma">;
// With `ds`: the access leaves the compute unit.
def Gds : Trait<"gds">;
def Message : Trait<"message">;
def ReadsM0Early : Trait<"reads_m0_early">;
// It reaches registers that it does not name, or changes what later instructions mean. Only code
// whose registers are settled may have one.
def Indirect : Trait<"indirect">;
// A cache write-back or invalidation.
def CacheControl : Trait<"cache_control">;
// The encoding has room for one 32-bit constant.
def TakesLiteral : Trait<"takes_literal">;
def Transcendental : Trait<"transcendental">;
// With some values of its fields, it is padded as a write of part of its result.
def PartialWrite : Trait<"partial_write">;
def Dpp : Trait<"dpp">;
def Sdwa : Trait<"sdwa">;
def Dot : Trait<"dot">;
// The form's latency is its number of passes plus 4.
def Mfma : Trait<"mfma">;
def MfmaF32 : Trait<"mfma_f32">;
def MfmaF64 : Trait<"mfma_f64">;
def FmaF64 : Trait<"fma_f64">;
// Moves a value between one lane and an SGPR.
def LaneAccess : Trait<"lane_access">;
// Operand 1 is a lane's number.
def LaneSelect : Trait<"lane_select">;
// Exchanges rows of lanes between two registers.
def LaneSwap : Trait<"lane_swap">;
// Operand 0 is the amount.
def Shift64 : Trait<"shift64">;
def DivFmas : Trait<"div_fmas">;
def AgprRead : Trait<"agpr_read">;
def AgprWrite : Trait<"agpr_write">;
def HardwareRegister : Trait<"hardware_register">;
def TrapReturn : Trait<"trap_return">;
def Barrier : Trait<"barrier">;
// Harmful, or meaningless, when no lane is active.
def NeedsLanes : Trait<"needs_lanes">;

// The range of a constant gives its width, and so which values are inline. Whether the encoding has
// room for any other is checked from stage `allocated`: see Encoding.h.
def Int16 : Imm<-32768, 0xffff>;
def Float16 : Imm<-32768, 0xffff, 1, "f16">;
def Any32 : Imm<-2147483648, 0xffffffff>;
def Any64 : Imm<!shl(1, 63), 0x7fffffffffffffff>;
def Inline32 : Imm<-2147483648, 0xffffffff, 1, "inline">;
def SymbolOnly : Imm<0, 0, 1, "symbol">;

class SReg<int size> : Operand<[SGPR], size>;
class VReg<int size> : Operand<[VGPR], size>;
class VAReg<int size> : Operand<[VGPR, AGPR], size>;
def S32 : SReg<1>;
def S64 : SReg<2>;
def V32 : VReg<1>;
def V64 : VReg<2>;

def Mask : SReg<2> { let hint = 106; }
def Vcc : SReg<2> { let fixed = 106; }
def Exec : SReg<2> { let fixed = 126; }
def Scc : Operand<[SCC], 1>;
def SccOut : Operand<[SCC], 1> { let optional = 1; }

def M0Reg : Operand<[M0], 1>;
def Descriptor : SReg<4>;
def ScalarOffset : Operand<[SGPR], 1, Imm<0, 64>>;

def SSrc32 : Operand<[SGPR, M0], 1, Any32>;
def SSrc64 : Operand<[SGPR], 2, Any64>;

// Whom an atomic access or a fence synchronises with. The memory model pass reads it.
def Scope : KeywordField<"scope", ["none", "wavefront", "workgroup", "agent", "system"]>;

defvar IntegerAtomics = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor",
                         "inc", "dec"];

class BitText<string flag, string text = flag> {
  string value = "<< ${" # flag # ":" # text # "}>>";
}

#endif
