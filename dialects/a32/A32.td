// The core instructions of ARMv7-A in the A32 encoding.

include "dialects/arm/Core.td"

// 8 bits rotated by an even amount, sign-extended from 32.
def Rotated : Imm<-2147483648, 0x7fffffff, 1, "rotated">;
def Flexible : Operand<[GprBank], 1, Rotated>;
def Half : ImmOperand<Imm<0, 0xffff>>;

def RotatingShift : KeywordField<"shift", ["lsl", "lsr", "asr", "ror"]>;
def Amount : Field<"amount", 1, 31>;

// `it` makes the next instruction, which must be Conditional, run only if its condition holds.
def Conditional : Trait<"conditional">;
class Guard : WithFields<"", (outs), (ins Nzcv:$nzcv), "it $cond", [CondField]> { let bytes = 0; }
let flags = [HasSideEffects] in
  def : Inst<"it", [Guard<>]>;
class Plain<string name, list<Form> shapes> : Inst<name, shapes> { let traits = [Conditional]; }

// Data processing. The last operand is a register, a constant or a shifted register.
class Alu<string name, dag results, dag operands, string text, dag carry = (ins)> : Plain<name, [
  Form<"", results, !con(operands, (ins Flexible:$rhs), carry), "$name " # text # ", $rhs">,
  WithFields<"shifted", results, !con(operands, (ins Gpr:$rhs), carry),
             "$name " # text # ", $rhs, $shift #$amount", [RotatingShift, Amount], 2>]>;
class Binary<string name, dag flag = (outs), dag carry = (ins)>
    : Alu<name, !con((outs Gpr:$dst), flag), (ins Gpr:$lhs), "$dst, $lhs", carry>;
class Compare<string name> : Alu<name, (outs Nzcv:$nzcv), (ins Gpr:$lhs), "$lhs">;

foreach name = ["add", "sub", "rsb", "and", "orr", "eor", "bic"] in {
  def : Binary<name>;
  def : Binary<name # "s", (outs Nzcv:$nzcv)>;
}
foreach name = ["adc", "sbc", "rsc"] in {
  def : Binary<name, (outs), (ins Nzcv:$carry)>;
  def : Binary<name # "s", (outs Nzcv:$nzcv), (ins Nzcv:$carry)>;
}
// Like the logical instructions above, tst and teq leave C and V with no meaning.
foreach name = ["cmp", "cmn", "tst", "teq"] in
  def : Compare<name>;
def : Alu<"mvn", (outs Gpr:$dst), (ins), "$dst">;

class Simple<string name, dag results, dag operands, string text, list<Field> encoded = [],
             int cycles = 1>
    : Inst<name, [WithFields<"", results, operands, text, encoded, cycles>]>;
let traits = [Conditional] in {
  class Unary<string name> : Simple<name, (outs Gpr:$dst), (ins Gpr:$src), "$name $dst, $src">;
  class TwoSources<string name, int cycles, Operand second = Gpr>
      : Simple<name, (outs Gpr:$dst), (ins Gpr:$lhs, second:$rhs), "$name $dst, $lhs, $rhs", [],
               cycles>;
  class Accumulate<string name>
      : Simple<name, (outs Gpr:$dst), (ins Gpr:$lhs, Gpr:$rhs, Gpr:$sum),
               "$name $dst, $lhs, $rhs, $sum", [], 3>;
}

// A register gives the amount in its low byte.
def ShiftCount : Operand<[GprBank], 1, Imm<1, 31>>;
foreach name = ["lsl", "lsr", "asr", "ror"] in
  def : TwoSources<name, 1, ShiftCount>;
foreach name = ["neg", "clz", "rbit", "rev", "rev16", "uxtb", "uxth", "sxtb", "sxth"] in
  def : Unary<name>;
foreach name = ["ubfx", "sbfx"] in
  def : Plain<name, [WithFields<"", (outs Gpr:$dst), (ins Gpr:$src),
                                "$name $dst, $src, #$lsb, #$width",
                                [Field<"lsb", 0, 31>, Field<"width", 1, 32>]>]>;

let flags = [Commutes] in
  def : TwoSources<"mul", 3>;
def : Accumulate<"mla">;
def : Accumulate<"mls">;
foreach name = ["umull", "smull"] in
  def : Simple<name, (outs Gpr:$low, Gpr:$high), (ins Gpr:$lhs, Gpr:$rhs),
               "$name $low, $high, $lhs, $rhs", [], 4>;
class AccumulateLong
    : Form<"", (outs Gpr:$low, Gpr:$high), (ins Gpr:$lhs, Gpr:$rhs, Gpr:$oldLow, Gpr:$oldHigh),
           "$name $low, $high, $lhs, $rhs"> {
  let ties = [Tie<"low", "oldLow">, Tie<"high", "oldHigh">];
  let latency = 4;
}
foreach name = ["umlal", "smlal"] in
  def : Inst<name, [AccumulateLong<>]>;
let needs = [HasDivide] in
  foreach name = ["sdiv", "udiv"] in
    def : TwoSources<name, 12>;

// Moves and constants.
class Move : Form<"", (outs Gpr:$dst), (ins Gpr:$src), "mov $dst, $src"> { let flags = [IsMove]; }
class Overwrite<dag operands, string text, list<Field> encoded = []>
    : WithFields<"", (outs Gpr:$dst), operands, text, encoded> {
  let ties = [Tie<"dst", "old">];
}
def : Plain<"mov", [Move<>,
                    Form<"imm", (outs Gpr:$dst), (ins ImmOperand<Rotated>:$src), "mov $dst, $src">]>;
def : Plain<"movw", [Form<"", (outs Gpr:$dst), (ins Half:$src), "movw $dst, $src">]>;
def : Plain<"movt", [Overwrite<(ins Gpr:$old, Half:$src), "movt $dst, $src">]>;
def : Inst<"mov_cond", [Overwrite<(ins Flexible:$src, Gpr:$old, Nzcv:$nzcv), "mov$cond $dst, $src",
                                  [CondField]>]>;
def : Simple<"cmp_cond", (outs Nzcv:$nzcv), (ins Gpr:$lhs, Flexible:$rhs, Nzcv:$old),
             "cmp$cond $lhs, $rhs", [CondField]>;
def : Inst<"swap", [Swap<"">]>;
def : Simple<"mrs", (outs Gpr:$dst), (ins Nzcv:$nzcv), "mrs $dst, apsr">;
def : Simple<"msr", (outs Nzcv:$nzcv), (ins Gpr:$src), "msr apsr_nzcvq, $src">;

// Position-independent addresses. An instruction reads pc as its own address plus 8.
class SymbolAddress<string text, int size>
    : Form<"", (outs Gpr:$dst), (ins Symbolic:$symbol), text> { let bytes = size; }
def : Inst<"relative_address", [SymbolAddress<
    "movw $dst, #:lower16:(${symbol:bare}-(.+16))\nmovt $dst, #:upper16:(${symbol:bare}-(.+12))\n"
    # "add $dst, pc, $dst", 12>]>;
def : Inst<"got_address", [SymbolAddress<
    "ldr $dst, [pc, #4]\nldr $dst, [pc, $dst]\nb .+8\n.long ${symbol:bare}(GOT_PREL)", 16>]>;

// Thread-local storage: the thread's pointer, a variable's offset from it, known or loaded from the
// global offset table, and the argument of __tls_get_addr.
def : Simple<"thread_pointer", (outs Gpr:$dst), (ins), "mrc p15, #0, $dst, c13, c0, #$holder",
             [Field<"holder", 2, 4>]>;
def : Inst<"tls_offset", [SymbolAddress<"ldr $dst, [pc]\nb .+8\n.long ${symbol:bare}(TPOFF)", 12>]>;
def : Inst<"got_tls_offset", [SymbolAddress<
    "ldr $dst, [pc, #4]\nldr $dst, [pc, $dst]\nb .+8\n.long ${symbol:bare}(GOTTPOFF)", 16>]>;
def : Inst<"tls_index", [SymbolAddress<
    "ldr $dst, [pc, #4]\nadd $dst, pc, $dst\nb .+8\n.long ${symbol:bare}(TLSGD)", 16>]>;

// Loads and stores. Words and unsigned bytes have the longer offset and the shifted index.
class Access<string name, dag loaded, dag stored, int reach, int maxShift, int cycles>
    : Plain<name, [
  WithFields<"", loaded, !con(stored, (ins Gpr:$base)), "$name $value, [$base<<, #$offset>>]",
             [Field<"offset", !sub(0, reach), reach>], cycles>,
  WithFields<"indexed", loaded, !con(stored, (ins Gpr:$base, Gpr:$index)),
             "$name $value, [$base, $index<<, lsl #$amount>>]", [Field<"amount", 0, maxShift>],
             cycles>,
  PostIndexed<"post", loaded, stored, Gpr, Operand<[GprBank], 1, Imm<!sub(0, reach), reach>>,
              "$name $value, [$base], $step", cycles>]>;
class Load<string name, int reach, int maxShift>
    : Access<name, (outs Gpr:$value), (ins), reach, maxShift, 4> { let flags = [MayLoad]; }
class Store<string name, int reach, int maxShift>
    : Access<name, (outs), (ins Gpr:$value), reach, maxShift, 1> { let flags = [MayStore]; }

def : Load<"ldr", 4095, 31>;
def : Load<"ldrb", 4095, 31>;
def : Load<"ldrh", 255, 0>;
def : Load<"ldrsb", 255, 0>;
def : Load<"ldrsh", 255, 0>;
def : Store<"str", 4095, 31>;
def : Store<"strb", 4095, 31>;
def : Store<"strh", 255, 0>;

// An even register and the next. The address must be a multiple of 4.
def GprPair : Operand<[GprBank], 2> {
  let align = 2;
  let limit = 12;
}
class PairAccess<string name, dag loaded, dag stored, int cycles>
    : Simple<name, loaded, !con(stored, (ins Gpr:$base)),
             "$name ${value:pair}, [$base<<, #$offset>>]", [Field<"offset", -255, 255>], cycles>;
let flags = [MayLoad] in
  def : PairAccess<"ldrd", (outs GprPair:$value), (ins), 4>;
let flags = [MayStore] in
  def : PairAccess<"strd", (outs), (ins GprPair:$value), 1>;

// The frame. `registers` has a bit for each of r0 to r14; `count` D registers start at d8.
defm : FramePseudos;
def : Inst<"probe_stack", [ProbeStack<"bhi">]>;
def : TailCall<"bx">;
let flags = [HasSideEffects] in {
  foreach name = ["push", "pop"] in {
    def : Simple<name, (outs), (ins), "$name {${registers:list}}", [Field<"registers", 1, 0x7fff>]>;
    let needs = [HasVfp] in
      def : Simple<"v" # name, (outs), (ins), "$name {${count:saved}}", [Field<"count", 1, 8>]>;
  }
}

defm : Barriers<"@">;
include "dialects/a32/Atomics.td"
include "dialects/a32/Acle.td"

// Control flow.
let flags = [IsBranch] in
  def : Simple<"b_cond", (outs), (ins Nzcv:$nzcv), "b$cond $target", [CondField]>;
let flags = [IsExit] in {
  def : Simple<"pop_pc", (outs), (ins), "pop {<<${registers:list}, >>pc}",
               [Field<"registers", 0, 0x1fff>]>;
  def : Simple<"unreachable", (outs), (ins), "udf #0">;
}
let flags = [HasSideEffects] in
  def : Simple<"udf", (outs), (ins), "udf #0">;
