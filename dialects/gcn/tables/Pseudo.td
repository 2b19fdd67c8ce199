// Ops that are not one machine instruction.

include "dialects/gcn/tables/Operands.td"

// Orders memory accesses as LLVM's `fence` does, until the memory model pass expands it. One that
// neither acquires nor releases only waits for earlier accesses.
def FENCE : Form<"", (outs), (ins), "; fence"> {
  let fields = [Scope, KeywordField<"memory", ["all", "global", "lds"]>, BitField<"acquire">,
                BitField<"release">];
  let bytes = 0;
}
let flags = [HasSideEffects] in
def : Inst<"fence", [FENCE]>;

// Hints to the scheduler. Scheduling.cpp gives the bits of a set of classes their meaning.
class Classes<string spelling> : Field<spelling, 0, 0x7ff>;
class HintForm<string text, list<Field> numbers> : Form<"", (outs), (ins), "; " # text> {
  let fields = numbers;
  let flags = [HasSideEffects];
  let bytes = 0;
}
def : Inst<"scheduling_barrier",
           [HintForm<"scheduling barrier<< but for classes $crossing>>", [Classes<"crossing">]>]>;
def : Inst<"scheduling_group",
           [HintForm<"group of $size in classes $classes, pipeline $pipeline",
                     [Classes<"classes">, Field<"size", 0, 0x7fffffff>,
                      Field<"pipeline", 0, 0x7fffffff>]>]>;
def : Inst<"scheduling_interleave",
           [HintForm<"interleave classes $classes and $others",
                     [Classes<"classes">, Classes<"others">]>]>;

// Ends the wave, with its inactive lanes, from any place in a block.
let traits = [NeedsLanes], flags = [HasSideEffects] in
def : Inst<"s_end_wave", [Form<"", (outs), (ins), "s_endpgm">]>;

class XorSwap<string xor> {
  string text = xor # " $a, $a, $b\n" # xor # " $b, $a, $b\n" # xor # " $a, $a, $b";
}
class SwapForm<string keyword, Operand reg, dag flag, string text>
    : Form<keyword, !con((outs reg:$first, reg:$second), flag), (ins reg:$a, reg:$b), text> {
  let ties = [Tie<"first", "a">, Tie<"second", "b">];
  let flags = [IsSwap];
}
let traits = [Salu], bytes = 12 in
class ScalarSwap<Operand reg, string xor>
    : SwapForm<"", reg, (outs SccOut:$scc), XorSwap<xor>.text>;
// With no register to save SCC in, the program counter remembers it.
let traits = [Salu], bytes = 40 in
class SwapKeepingScc<Operand reg, string xor>
    : SwapForm<"keep_scc", reg, (outs),
               "s_cbranch_scc1 5\n" # XorSwap<xor>.text # "\ns_cmp_lg_u32 0, 0\ns_branch 4\n" #
                   XorSwap<xor>.text # "\ns_cmp_eq_u32 0, 0">;
def : Inst<"s_swap_b32", [ScalarSwap<S32, "s_xor_b32">, SwapKeepingScc<S32, "s_xor_b32">]>;
def : Inst<"s_swap_b64", [ScalarSwap<S64, "s_xor_b64">, SwapKeepingScc<S64, "s_xor_b64">]>;

// gcn-lower-frame replaces it. The assembler refuses one that remains.
let traits = [Valu], needs = [HasMfma], bytes = 20 in
def AGPR_SWAP : SwapForm<"", Operand<[AGPR], 1>, (outs), "$name $a, $b">;
def : Inst<"v_accvgpr_swap_b32", [AGPR_SWAP]>;

// The address of a symbol, or of its entry in the global offset table. The relocations count from
// the end of s_getpc_b64, so nothing may come between the three.
class AddressForm<string keyword, string relocation>
    : Form<keyword, (outs S64:$dst, SccOut:$scc), (ins ImmOperand<SymbolOnly>:$symbol),
           "s_getpc_b64 $dst\n"
           "s_add_u32 ${dst:lo}, ${dst:lo}, ${symbol:" # relocation # "@lo}+4\n"
           "s_addc_u32 ${dst:hi}, ${dst:hi}, ${symbol:" # relocation # "@hi}+12"> {
  let traits = [Salu, TakesLiteral];
  let bytes = 20;
}
def : Inst<"s_address_of", [AddressForm<"", "rel32">, AddressForm<"got", "gotpcrel32">]>;

// A jump of up to 4 GiB, which gcn-relax-branches makes. Both successors are its target. It
// overwrites SCC and its operand.
class LongBranchForm<string keyword, string operation, string carry, string distance>
    : Form<keyword, (outs), (ins S64:$pc),
           "s_getpc_b64 $pc\n" #
           operation # " ${pc:lo}, ${pc:lo}, " # distance # "\n" #
           carry # " ${pc:hi}, ${pc:hi}, 0\n"
           "s_setpc_b64 $pc"> {
  let traits = [Salu];
  let bytes = 20;
}
let flags = [IsBranch, HasSideEffects] in
def : Inst<"s_long_branch", [LongBranchForm<"forward", "s_add_u32", "s_addc_u32", "$target-.">,
                             LongBranchForm<"backward", "s_sub_u32", "s_subb_u32", ".-$target">]>;

// The active lanes of a mask. Unlike a plain s_and_b64 with EXEC, it stays in its block.
let traits = [Salu, TakesLiteral] in
def BALLOT : Form<"", (outs S64:$dst, SccOut:$scc), (ins SSrc64:$mask, S64:$exec),
                  "s_and_b64 $dst, $mask, $exec">;
let flags = [ReadsLanes] in
def : Inst<"s_ballot", [BALLOT]>;

// Switches the active lanes off and the others on. The program counter remembers SCC.
def INVERT_EXEC : Form<"", (outs Exec:$new), (ins Exec:$old),
                       "s_cbranch_scc1 3\ns_not_b64 $new, $old\ns_cmp_lg_u32 0, 0\ns_branch 2\n"
                       "s_not_b64 $new, $old\ns_cmp_eq_u32 0, 0"> {
  let traits = [Salu];
  let bytes = 24;
}
def : Inst<"s_invert_exec", [INVERT_EXEC]>;

// What gcn-lower-frame makes of mach.call and mach.return. Arguments and results are implicit. A
// call of a symbol finds its address in VCC, from the program counter or the global offset table.
class CallForm<string keyword, dag temporary, dag callee, string text, int size>
    : Form<keyword, !con((outs S64:$link), temporary), callee, text> {
  let traits = [Salu, NeedsLanes];
  let bytes = size;
}
class SymbolCallForm<string keyword, string relocation, string load, int size>
    : CallForm<keyword, (outs Vcc:$dst), (ins ImmOperand<SymbolOnly>:$symbol),
               AddressForm<"", relocation>.assembly # load # "\ns_swappc_b64 $link, $dst", size>;
let flags = [HasSideEffects] in
def : Inst<"s_call", [
  SymbolCallForm<"", "rel32", "", 24>,
  SymbolCallForm<"got", "gotpcrel32",
                 "\ns_load_dwordx2 $link, $dst, 0\ns_waitcnt lgkmcnt(0)\ns_mov_b64 $dst, $link", 40>,
  CallForm<"indirect", (outs), (ins S64:$callee), "s_swappc_b64 $link, $callee", 4>]>;
let traits = [Salu] in
def RETURN : Form<"", (outs), (ins S64:$link), "s_setpc_b64 $link">;
let flags = [IsExit] in
def : Inst<"s_return", [RETURN]>;

// Reads or writes the stack pointer, and keeps its place among the other such ops and the calls.
let traits = [Salu, NeedsLanes] in
def MOVE_STACK : Form<"", (outs S32:$dst), (ins S32:$src0), "s_mov_b32 $dst, $src0">;
let flags = [HasSideEffects] in
def : Inst<"s_move_stack", [MOVE_STACK]>;
