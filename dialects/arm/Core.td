// The forms that the tables of a32 and a64 share.

#ifndef LATHE_DIALECTS_ARM_CORE_TD
#define LATHE_DIALECTS_ARM_CORE_TD

include "dialects/arm/Arm.td"

// For a `mach.symbol` or a `mach.slot`. No number meets the rule.
def Symbolic : ImmOperand<Imm<0, 0, 1, "symbolic">>;

class WithFields<string keyword, dag results, dag operands, string text, list<Field> encoded,
                 int cycles = 1> : Form<keyword, results, operands, text> {
  let fields = encoded;
  let latency = cycles;
}

// Accesses memory at `base`, and then adds `step` to it. The architecture leaves the outcome open
// if the base is also the register that is stored.
class PostIndexed<string keyword, dag loaded, dag stored, Operand pointer, Operand increment,
                  string text, int cycles>
    : Form<keyword, !con(loaded, (outs pointer:$next)),
           !con(stored, (ins pointer:$base, increment:$step)), text> {
  let ties = [Tie<"next", "base">];
  let earlyClobbers = ["next"];
  let latency = cycles;
}

class Swap<string keyword>
    : Form<keyword, (outs Gpr:$newA, Gpr:$newB), (ins Gpr:$a, Gpr:$b),
           "eor $a, $a, $b\neor $b, $a, $b\neor $a, $a, $b"> {
  let ties = [Tie<"newA", "a">, Tie<"newB", "b">];
  let flags = [IsSwap];
  let bytes = 12;
}

// Without an operand, `dmb` orders all accesses. `compiler_barrier` only keeps the passes from
// moving them; `comment` starts one in the assembler.
class Silent<string text> : Form<"", (outs), (ins), text> { let bytes = 0; }
multiclass Barriers<string comment> {
  let flags = [HasSideEffects] in {
    def _dmb : Inst<"dmb", [
      Form<"", (outs), (ins), "dmb ish">,
      Form<"numbered", (outs), (ins ImmOperand<Imm<0, 15>>:$number), "dmb $number">]>;
    def _compiler : Inst<"compiler_barrier", [Silent<comment # " compiler barrier">]>;
  }
}

// arm-lower-frame replaces these, once it knows the frame's size. An argument's offset is from the
// stack pointer on entry.
def ArgumentOffset : Field<"offset", 0, 0xffffff>;
multiclass FramePseudos {
  def _slot : Inst<"slot_address", [Form<"", (outs Gpr:$dst), (ins Symbolic:$slot), "">]>;
  def _address : Inst<"argument_address",
                      [WithFields<"", (outs Gpr:$dst), (ins), "", [ArgumentOffset]>]>;
  def _load : Inst<"load_argument",
                   [WithFields<"", (outs Gpr:$dst), (ins), "", [ArgumentOffset], 4>]>;
}

#endif
