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
// stack pointer on entry. The top of the stack is its lowest address above the arguments of calls.
def ArgumentOffset : Field<"offset", -16, 0x7fffffff>;
multiclass FramePseudos {
  def _slot : Inst<"slot_address", [Form<"", (outs Gpr:$dst), (ins Symbolic:$slot), "">]>;
  def _address : Inst<"argument_address",
                      [WithFields<"", (outs Gpr:$dst), (ins), "", [ArgumentOffset]>]>;
  def _load : Inst<"load_argument",
                   [WithFields<"", (outs Gpr:$dst), (ins), "", [ArgumentOffset], 4>]>;
  def _frame : Inst<"frame_address", [Form<"", (outs Gpr:$dst), (ins), "">]>;
  let flags = [HasSideEffects] in {
    def _get : Inst<"get_stack_top", [Form<"", (outs Gpr:$dst), (ins), "">]>;
    def _set : Inst<"set_stack_top", [Form<"", (outs), (ins Gpr:$top), "">]>;
    def _probe : Inst<"probe_stack_top",
                      [Form<"", (outs Gpr:$limit, Gpr:$scratch, Nzcv:$nzcv), (ins Gpr:$top), "">]>;
  }
}

// Moves the stack pointer to `limit`, and on its way down reads a word at every `step`.
class ProbeStack<string branch> : WithFields<"", (outs Gpr:$scratch, Nzcv:$nzcv), (ins Gpr:$limit),
    "ldr $scratch, [sp]\nsub sp, sp, #$step\ncmp sp, $limit\n" # branch # " .-12\n"
    # "mov sp, $limit\nldr $scratch, [sp]", [Field<"step", 16, 4096, 16>]> {
  let earlyClobbers = ["scratch"];
  let flags = [HasSideEffects];
  let bytes = 24;
}

// Jumps to another function, once the frame is gone.
class TailCall<string indirect> : Inst<"tail_call", [
  Form<"", (outs), (ins Symbolic:$callee), "b ${callee:bare}">,
  Form<"indirect", (outs), (ins Gpr:$callee), indirect # " $callee">]> {
  let flags = [IsExit];
}

#endif
