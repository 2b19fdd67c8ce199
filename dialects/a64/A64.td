// The core instructions of AArch64. Variants `x` and `w` work on 64 and 32 bits; a `w` result has
// zeros in its upper half.

include "dialects/arm/Core.td"

// Register number 31 is the stack pointer (unit 31) in these operands, and the zero register
// (unit 32) in a plain Gpr.
def GprOrSp : Operand<[GprBank], 1> { let limit = 32; }
def AnyGpr : Operand<[GprBank], 1> { let limit = 33; }

// Constants of `w` variants are sign-extended from 32 bits.
class Pattern<string width, string rule>
    : Imm<!if(!eq(width, "x"), !shl(1, 63), -2147483648),
          !if(!eq(width, "x"), 0x7fffffffffffffff, 0x7fffffff), 1, rule # "_" # width>;
def Addend : Operand<[GprBank], 1, Imm<0, 0xfff000, 1, "addend">>;

defvar Widths = ["x", "w"];
class TopBit<string width> { int value = !if(!eq(width, "x"), 63, 31); }

// A form at one width. In `text`, `:?` stands for the width's modifier.
class Sized<string width, string suffix, dag results, dag operands, string text,
            list<Field> encoded = [], int cycles = 1>
    : WithFields<width # suffix, results, operands, !subst(":?", ":" # width, text), encoded,
                 cycles>;
class Simple<string name, dag results, dag operands, string text, list<Field> encoded = [],
             int cycles = 1>
    : Inst<name, !foreach(w, Widths, Sized<w, "", results, operands, text, encoded, cycles>)>;
class Single<string name, dag results, dag operands, string text, list<Field> encoded = [],
             int cycles = 1>
    : Inst<name, [WithFields<"", results, operands, text, encoded, cycles>]>;

def PlainShift : KeywordField<"shift", ["lsl", "lsr", "asr"]>;
def RotatingShift : KeywordField<"shift", ["lsl", "lsr", "asr", "ror"]>;
def ExtendField : KeywordField<"extend", ["uxtb", "uxth", "uxtw", "uxtx",
                                          "sxtb", "sxth", "sxtw", "sxtx"]>;

class Shifted<string width, dag results, dag operands, string text, Field kinds>
    : Sized<width, "_shifted", results, !con(operands, (ins Gpr:$rhs)),
            "$name " # text # ", ${rhs:?}, $shift #$amount",
            [kinds, Field<"amount", 1, TopBit<width>.value>], 2>;

// Addition, with a register, a constant, a shifted register or an extended one.
class Arithmetic<string name, dag results, dag spResults, string text> : Inst<name, !listconcat(
  !foreach(w, Widths, Sized<w, "", spResults, (ins GprOrSp:$lhs, Addend:$rhs),
                            "$name " # text # ", ${rhs:?}">),
  !foreach(w, Widths, Shifted<w, results, (ins Gpr:$lhs), text, PlainShift>),
  !foreach(w, Widths, Sized<w, "_extended", spResults, (ins GprOrSp:$lhs, Gpr:$rhs),
                            "$name " # text # ", ${rhs:" # !if(!eq(w, "x"), "extended", "w")
                                # "}, $extend<< #$amount>>",
                            [ExtendField, Field<"amount", 0, 4>], 2>))>;
defvar DstLhs = "${dst:?}, ${lhs:?}";
defvar WithFlags = (outs Gpr:$dst, Nzcv:$nzcv);
foreach name = ["add", "sub"] in {
  def : Arithmetic<name, (outs Gpr:$dst), (outs GprOrSp:$dst), DstLhs>;
  def : Arithmetic<name # "s", WithFlags, WithFlags, DstLhs>;
}
foreach name = ["cmp", "cmn"] in
  def : Arithmetic<name, (outs Nzcv:$nzcv), (outs Nzcv:$nzcv), "${lhs:?}">;
foreach name = ["adc", "sbc"] in {
  defvar operands = (ins Gpr:$lhs, Gpr:$rhs, Nzcv:$carry);
  def : Simple<name, (outs Gpr:$dst), operands, "$name ${dst:?}, ${lhs:?}, ${rhs:?}">;
  def : Simple<name # "s", WithFlags, operands, "$name ${dst:?}, ${lhs:?}, ${rhs:?}">;
}

// Logic. A constant is a repeated run of ones.
class Logical<string name, dag results, dag operands, string text, bit takesMask>
    : Inst<name, !listconcat(
  !foreach(w, Widths,
           Sized<w, "", results,
                 !con(operands, (ins Operand<[GprBank], 1,
                                             !if(takesMask, Pattern<w, "mask">, NoImm)>:$rhs)),
                 "$name " # text # ", ${rhs:?}">),
  !foreach(w, Widths, Shifted<w, results, operands, text, RotatingShift>))>;
foreach name = ["and", "orr", "eor"] in
  def : Logical<name, (outs Gpr:$dst), (ins Gpr:$lhs), DstLhs, 1>;
foreach name = ["bic", "orn", "eon"] in
  def : Logical<name, (outs Gpr:$dst), (ins Gpr:$lhs), DstLhs, 0>;
def : Logical<"ands", WithFlags, (ins Gpr:$lhs), DstLhs, 1>;
def : Logical<"tst", (outs Nzcv:$nzcv), (ins Gpr:$lhs), "${lhs:?}", 1>;
def : Logical<"mvn", (outs Gpr:$dst), (ins), "${dst:?}", 0>;

// A register gives the amount modulo the width.
foreach name = ["lsl", "lsr", "asr", "ror"] in
  def : Inst<name, !foreach(w, Widths,
      Sized<w, "", (outs Gpr:$dst),
            (ins Gpr:$lhs, Operand<[GprBank], 1, Imm<1, TopBit<w>.value>>:$rhs),
            "$name ${dst:?}, ${lhs:?}, ${rhs:?}">)>;
foreach name = ["neg", "clz", "cls", "rbit", "rev", "rev16"] in
  def : Simple<name, (outs Gpr:$dst), (ins Gpr:$src), "$name ${dst:?}, ${src:?}">;
foreach name = ["ubfx", "sbfx"] in
  def : Inst<name, !foreach(w, Widths,
      Sized<w, "", (outs Gpr:$dst), (ins Gpr:$src), "$name ${dst:?}, ${src:?}, #$lsb, #$width",
            [Field<"lsb", 0, TopBit<w>.value>, Field<"width", 1, !add(TopBit<w>.value, 1)>]>)>;

// Multiplication and division.
defvar TwoSources = (ins Gpr:$lhs, Gpr:$rhs);
defvar ThreeSources = (ins Gpr:$lhs, Gpr:$rhs, Gpr:$sum);
let flags = [Commutes] in {
  def : Simple<"mul", (outs Gpr:$dst), TwoSources, "mul ${dst:?}, ${lhs:?}, ${rhs:?}", [], 3>;
  foreach sign = ["s", "u"] in {
    def : Single<sign # "mull", (outs Gpr:$dst), TwoSources, "$name $dst, ${lhs:w}, ${rhs:w}", [], 3>;
    def : Single<sign # "mulh", (outs Gpr:$dst), TwoSources, "$name $dst, $lhs, $rhs", [], 6>;
  }
}
foreach name = ["madd", "msub"] in
  def : Simple<name, (outs Gpr:$dst), ThreeSources, "$name ${dst:?}, ${lhs:?}, ${rhs:?}, ${sum:?}", [], 3>;
foreach name = ["smaddl", "umaddl"] in
  def : Single<name, (outs Gpr:$dst), ThreeSources, "$name $dst, ${lhs:w}, ${rhs:w}, $sum", [], 3>;
foreach name = ["sdiv", "udiv"] in
  def : Simple<name, (outs Gpr:$dst), TwoSources, "$name ${dst:?}, ${lhs:?}, ${rhs:?}", [], 12>;

// Conditions. ccmp compares if `cond` holds, and else sets the flags to `otherwise`.
foreach name = ["csel", "csinc", "csinv", "csneg"] in
  def : Simple<name, (outs Gpr:$dst), (ins Gpr:$lhs, Gpr:$rhs, Nzcv:$nzcv),
               "$name ${dst:?}, ${lhs:?}, ${rhs:?}, $cond", [CondField]>;
foreach name = ["cset", "csetm"] in
  def : Simple<name, (outs Gpr:$dst), (ins Nzcv:$nzcv), "$name ${dst:?}, $cond", [CondField]>;
def : Simple<"ccmp", (outs Nzcv:$nzcv),
             (ins Gpr:$lhs, Operand<[GprBank], 1, Imm<0, 31>>:$rhs, Nzcv:$old),
             "ccmp ${lhs:?}, ${rhs:?}, #$otherwise, $cond", [Field<"otherwise", 0, 15>, CondField]>;

// Moves and constants.
class Move : Form<"x", (outs GprOrSp:$dst), (ins AnyGpr:$src), "mov $dst, $src"> {
  let flags = [IsMove];
}
class Keep<string width>
    : Sized<width, "", (outs Gpr:$dst), (ins Gpr:$old, ImmOperand<Imm<0, 0xffff>>:$src),
            "movk ${dst:?}, $src<<, lsl #$amount>>",
            [Field<"amount", 0, !sub(TopBit<width>.value, 15), 16>]> {
  let ties = [Tie<"dst", "old">];
}
def : Inst<"mov", !listconcat(
  [Move<>, Sized<"w", "", (outs Gpr:$dst), (ins Gpr:$src), "mov ${dst:?}, ${src:?}">],
  !foreach(w, Widths, Sized<w, "_imm", (outs Gpr:$dst), (ins ImmOperand<Pattern<w, "move">>:$src),
                            "mov ${dst:?}, $src">))>;
def : Inst<"movk", !foreach(w, Widths, Keep<w>)>;
def : Inst<"swap", [Swap<"">]>;
def : Single<"mrs", (outs Gpr:$dst), (ins Nzcv:$nzcv), "mrs $dst, nzcv">;
def : Single<"msr", (outs Nzcv:$nzcv), (ins Gpr:$src), "msr nzcv, $src">;
def : Single<"adrp", (outs Gpr:$dst), (ins Symbolic:$symbol), "adrp $dst, ${symbol:bare}">;
def : Single<"ldr_got", (outs Gpr:$dst), (ins Gpr:$page, Symbolic:$symbol),
             "ldr $dst, [$page, :got_lo12:${symbol:bare}]", [], 4>;

// Thread-local storage: the thread's pointer, and a variable's offset from it, loaded from the
// global offset table or given by a descriptor's function. Linkers rewrite these sequences, and
// count on their registers.
def : Single<"thread_pointer", (outs Gpr:$dst), (ins), "mrs $dst, $holder",
             [KeywordField<"holder", ["tpidr_el0", "tpidr_el1", "tpidr_el2", "tpidr_el3",
                                      "tpidrro_el0"]>]>;
class OffsetLoad : Form<
    "", (outs Gpr:$dst), (ins Symbolic:$symbol),
    "adrp $dst, :gottprel:${symbol:bare}\nldr $dst, [$dst, :gottprel_lo12:${symbol:bare}]"> {
  let bytes = 8;
  let latency = 5;
}
def : Inst<"got_tls_offset", [OffsetLoad<>]>;
class FixedGpr<int unit> : Operand<[GprBank], 1> { let fixed = unit; }
class DescriptorCall : Form<
    "", (outs FixedGpr<0>:$dst, FixedGpr<1>:$callee, FixedGpr<30>:$link, Nzcv:$nzcv),
    (ins Symbolic:$symbol),
    "adrp $dst, :tlsdesc:${symbol:bare}\nldr $callee, [$dst, :tlsdesc_lo12:${symbol:bare}]\n"
    # "add $dst, $dst, :tlsdesc_lo12:${symbol:bare}\n.tlsdesccall ${symbol:bare}\nblr $callee"> {
  let bytes = 16;
  let latency = 12;
}
def : Inst<"tls_descriptor", [DescriptorCall<>]>;

// Loads and stores of 2^log bytes. An index is shifted by 0 or by log.
class Addressing<string width, int log, dag loaded, dag stored, int cycles> {
  defvar size = !shl(1, log);
  defvar base = !con(stored, (ins GprOrSp:$base));
  defvar indexed = !con(base, (ins Gpr:$index));
  defvar amount = Field<"amount", 0, log, !if(!eq(log, 0), 1, log)>;
  list<Form> forms = [
    Sized<width, "", loaded, base, "$name ${value:?}, [$base<<, #$offset>>]",
          [Field<"offset", 0, !mul(4095, size), size>], cycles>,
    // The assembler picks ldur or stur.
    Sized<width, "_unscaled", loaded, base, "$name ${value:?}, [$base<<, #$offset>>]",
          [Field<"offset", -256, 255>], cycles>,
    Sized<width, "_indexed", loaded, indexed, "$name ${value:?}, [$base, $index<<, lsl #$amount>>]",
          [amount], cycles>,
    Sized<width, "_uxtw", loaded, indexed,
          "$name ${value:?}, [$base, ${index:w}, uxtw<< #$amount>>]", [amount], cycles>,
    Sized<width, "_sxtw", loaded, indexed,
          "$name ${value:?}, [$base, ${index:w}, sxtw<< #$amount>>]", [amount], cycles>,
    PostIndexed<width # "_post", loaded, stored, GprOrSp, ImmOperand<Imm<-256, 255>>,
                "$name ${value:" # width # "}, [$base], $step", cycles>];
}
class LoadForms<string width, int log> : Addressing<width, log, (outs Gpr:$value), (ins), 4>;
class StoreForms<string width, int log> : Addressing<width, log, (outs), (ins Gpr:$value), 1>;

class Pair<string width, int size, dag loaded, dag stored, int cycles> {
  defvar text = "$name ${first:" # width # "}, ${second:" # width # "}, ";
  defvar lowest = !mul(-64, size);
  defvar highest = !mul(63, size);
  list<Form> forms = [
    WithFields<width, loaded, !con(stored, (ins GprOrSp:$base)), text # "[$base<<, #$offset>>]",
               [Field<"offset", lowest, highest, size>], cycles>,
    PostIndexed<width # "_post", loaded, stored, GprOrSp, ImmOperand<Imm<lowest, highest, size>>,
                text # "[$base], $step", cycles>,
    PostIndexed<width # "_pre", loaded, stored, GprOrSp, ImmOperand<Imm<lowest, highest, size>>,
                text # "[$base, $step]!", cycles>];
}
class LoadPair<string width, int size, Operand data = Gpr>
    : Pair<width, size, (outs data:$first, data:$second), (ins), 4>;
class StorePair<string width, int size, Operand data = Gpr>
    : Pair<width, size, (outs), (ins data:$first, data:$second), 1>;
// Frames save the low halves of v8 to v15.
def LowHalf : Operand<[VectorBank], 1>;

let flags = [MayLoad] in {
  def : Inst<"ldr", !listconcat(LoadForms<"x", 3>.forms, LoadForms<"w", 2>.forms)>;
  def : Inst<"ldrb", LoadForms<"w", 0>.forms>;
  def : Inst<"ldrh", LoadForms<"w", 1>.forms>;
  def : Inst<"ldrsb", !listconcat(LoadForms<"x", 0>.forms, LoadForms<"w", 0>.forms)>;
  def : Inst<"ldrsh", !listconcat(LoadForms<"x", 1>.forms, LoadForms<"w", 1>.forms)>;
  def : Inst<"ldrsw", LoadForms<"x", 2>.forms>;
  def : Inst<"ldp", !listconcat(LoadPair<"x", 8>.forms, LoadPair<"w", 4>.forms,
                                LoadPair<"d", 8, LowHalf>.forms)>;
}
let flags = [MayStore] in {
  def : Inst<"str", !listconcat(StoreForms<"x", 3>.forms, StoreForms<"w", 2>.forms)>;
  def : Inst<"strb", StoreForms<"w", 0>.forms>;
  def : Inst<"strh", StoreForms<"w", 1>.forms>;
  def : Inst<"stp", !listconcat(StorePair<"x", 8>.forms, StorePair<"w", 4>.forms,
                                StorePair<"d", 8, LowHalf>.forms)>;
}

defm : FramePseudos;
def : Inst<"probe_stack", [ProbeStack<"b.hi">]>;
def : TailCall<"br">;

// Branch protection. These are hints, which older CPUs pass over. xpaclri works only on x30.
class StripSignature
    : Form<"", (outs Gpr:$dst), (ins Gpr:$src), "mov x30, $src\nxpaclri\nmov $dst, x30"> {
  let bytes = 12;
}
def : Inst<"strip_signature", [StripSignature<>]>;
let flags = [HasSideEffects] in {
  def : Inst<"bti", !foreach(kind, ["c", "j"], Form<kind, (outs), (ins), "bti " # kind>)>;
  foreach name = ["paciasp", "pacibsp", "autiasp", "autibsp"] in
    def : Single<name, (outs), (ins), "$name">;
}

let flags = [HasSideEffects] in {
  def : Single<"brk", (outs), (ins), "brk #1">;
}

defm : Barriers<"//">;
include "dialects/a64/Atomics.td"
include "dialects/a64/Acle.td"

// Control flow. A `far` variant skips over an unconditional branch, which reaches 128 MiB.
def Reaches32KiB : Trait<"reaches_32_kib">;
class Far<string keyword, dag operands, string skip, list<Field> encoded>
    : WithFields<keyword, (outs), operands, skip # ".+8\nb $target", encoded> { let bytes = 8; }
class Test<string name, string inverse, bit hasBit> : Inst<name, !listflatten(!foreach(w, Widths, [
  WithFields<w, (outs), (ins Gpr:$src),
             "$name ${src:" # w # "}, " # !if(hasBit, "#$bit, ", "") # "$target",
             !if(hasBit, [Field<"bit", 0, TopBit<w>.value>], []<Field>)>,
  Far<w # "_far", (ins Gpr:$src), inverse # " ${src:" # w # "}, " # !if(hasBit, "#$bit, ", ""),
      !if(hasBit, [Field<"bit", 0, TopBit<w>.value>], []<Field>)>]<Form>))> {
  let partner = inverse;
  let traits = !if(hasBit, [Reaches32KiB], []<Trait>);
}
let flags = [IsBranch] in {
  def : Inst<"b_cond", [WithFields<"", (outs), (ins Nzcv:$nzcv), "b.$cond $target", [CondField]>,
                        Far<"far", (ins Nzcv:$nzcv), "b.${cond:inverse} ", [CondField]>]>;
  def : Test<"cbz", "cbnz", 0>;
  def : Test<"cbnz", "cbz", 0>;
  def : Test<"tbz", "tbnz", 1>;
  def : Test<"tbnz", "tbz", 1>;
}
let flags = [IsExit] in
  def : Single<"unreachable", (outs), (ins), "brk #1">;
