// Ops that are not one machine instruction.

include "dialects/gcn/tables/Operands.td"

// Orders memory accesses as LLVM's `fence` does, until the memory model pass expands it.
def FENCE : Form<"", (outs), (ins), "; fence"> {
  let fields = [Scope, BitField<"acquire">, BitField<"release">];
  let bytes = 0;
}
let flags = [HasSideEffects] in
def : Inst<"fence", [FENCE]>;

// No instruction is moved across it.
let bytes = 0 in
def SCHEDULING_BARRIER : Form<"", (outs), (ins), "; scheduling barrier">;
let flags = [HasSideEffects] in
def : Inst<"scheduling_barrier", [SCHEDULING_BARRIER]>;

class SwapForm<Operand reg, string xor>
    : Form<"", (outs reg:$first, reg:$second, SccOut:$scc), (ins reg:$a, reg:$b),
           xor # " $a, $a, $b\n" # xor # " $b, $a, $b\n" # xor # " $a, $a, $b"> {
  let ties = [Tie<"first", "a">, Tie<"second", "b">];
  let flags = [IsSwap];
  let traits = [Salu];
  let bytes = 12;
}
def : Inst<"s_swap_b32", [SwapForm<S32, "s_xor_b32">]>;
def : Inst<"s_swap_b64", [SwapForm<S64, "s_xor_b64">]>;

// The address of a symbol, or of its entry in the global offset table. The relocations count from
// the end of s_getpc_b64, so nothing may come between the three.
class AddressForm<string keyword, string relocation>
    : Form<keyword, (outs S64:$dst, SccOut:$scc), (ins ImmOperand<Any32>:$symbol),
           "s_getpc_b64 $dst\n"
           "s_add_u32 ${dst:lo}, ${dst:lo}, $symbol@" # relocation # "@lo+4\n"
           "s_addc_u32 ${dst:hi}, ${dst:hi}, $symbol@" # relocation # "@hi+12"> {
  let traits = [Salu, TakesLiteral];
  let bytes = 20;
}
def : Inst<"s_address_of", [AddressForm<"", "rel32">, AddressForm<"got", "gotpcrel32">]>;

// The active lanes of a mask. Unlike a plain s_and_b64 with EXEC, it stays in its block.
let traits = [Salu, TakesLiteral] in
def BALLOT : Form<"", (outs S64:$dst, SccOut:$scc), (ins SSrc64:$mask, S64:$exec),
                  "s_and_b64 $dst, $mask, $exec">;
let flags = [ReadsLanes] in
def : Inst<"s_ballot", [BALLOT]>;
