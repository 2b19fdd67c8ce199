// What the scalar intrinsics of arm_acle.h and the compiler's builtins need. A row has the name of
// its LLVM intrinsic, and the same operands in the same order. The Q flag is not tracked.

let needs = [HasCrc], traits = []<Trait> in
  foreach name = ["crc32", "crc32c"] in
    foreach size = ["b", "h", "w"] in
      def : TwoSources<name # size, 2>;

// Saturation.
foreach name = ["qadd", "qsub"] in
  def : TwoSources<name, 2>;
class Saturate<string name, int lowest, int highest>
    : Simple<name, (outs Gpr:$dst), (ins Gpr:$src, ImmOperand<Imm<lowest, highest>>:$width),
             "$name $dst, $width, $src", [], 2>;
def : Saturate<"ssat", 1, 32>;
def : Saturate<"usat", 0, 31>;
def : Saturate<"ssat16", 1, 16>;
def : Saturate<"usat16", 0, 15>;

// Products of halves.
foreach halves = ["bb", "bt", "tb", "tt", "wb", "wt"] in {
  def : TwoSources<"smul" # halves, 3>;
  def : Accumulate<"smla" # halves>;
}
foreach sign = ["a", "s"] in
  foreach crossed = ["", "x"] in {
    def : TwoSources<"smu" # sign # "d" # crossed, 3>;
    def : Accumulate<"sml" # sign # "d" # crossed>;
    defvar name = "sml" # sign # "ld" # crossed;
    def : Inst<name, [AccumulateLong<>]>;
  }

// Lanes in a core register. The plain sums set the GE flags and `sel` reads them, so they keep
// their order.
foreach operation = ["add8", "sub8", "add16", "sub16", "asx", "sax"] in {
  foreach kind = ["q", "uq", "sh", "uh"] in
    def : TwoSources<kind # operation, 2>;
  let flags = [HasSideEffects] in
    foreach kind = ["s", "u"] in
      def : TwoSources<kind # operation, 2>;
}
let flags = [HasSideEffects] in
  def : TwoSources<"sel", 1>;
foreach sign = ["s", "u"] in {
  def : Unary<sign # "xtb16">;
  def : TwoSources<sign # "xtab16", 2>;
}
def : TwoSources<"usad8", 3>;
def : Accumulate<"usada8">;

class Numbered<string name, int highest, string mnemonic = name>
    : Simple<name, (outs), (ins ImmOperand<Imm<0, highest>>:$number), mnemonic # " $number">;
let flags = [HasSideEffects] in {
  def : Numbered<"dsb", 15>;
  def : Numbered<"isb", 15>;
  def : Numbered<"hint", 239>;
  def : Numbered<"dbg", 15>;
  def : Numbered<"undefined", 0xffff, "udf">;
  let needs = [HasVfp] in {
    def : Simple<"get_fpscr", (outs Gpr:$dst), (ins), "vmrs $dst, fpscr">;
    def : Simple<"set_fpscr", (outs), (ins Gpr:$src), "vmsr fpscr, $src">;
  }
  def : Simple<"debugtrap", (outs), (ins), "bkpt #0">;
  foreach name = ["pld", "pli"] in
    def : Simple<name, (outs), (ins Gpr:$base), "$name [$base<<, #$offset>>]",
                 [Field<"offset", -4095, 4095>]>;
}
