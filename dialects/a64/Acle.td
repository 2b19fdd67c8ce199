// What the scalar intrinsics of arm_acle.h and the compiler's builtins need. A row has the name of
// its LLVM intrinsic, and the same operands in the same order.

let needs = [HasCrc] in
  foreach name = ["crc32", "crc32c"] in
    foreach size = ["b", "h", "w", "x"] in
      def : Single<name # size, (outs Gpr:$dst), (ins Gpr:$sum, Gpr:$data),
                   "$name ${dst:w}, ${sum:w}, ${data:" # !if(!eq(size, "x"), "x}", "w}"), [], 2>;

class Numbered<string name, int highest, string mnemonic = name>
    : Single<name, (outs), (ins ImmOperand<Imm<0, highest>>:$number), mnemonic # " $number">;
let flags = [HasSideEffects] in {
  def : Numbered<"dsb", 15>;
  def : Numbered<"isb", 15>;
  def : Numbered<"hint", 127>;
  def : Numbered<"hlt", 0xffff>;
  def : Numbered<"break", 0xffff, "brk">;
  foreach register = ["fpcr", "fpsr"] in {
    def : Single<"get_" # register, (outs Gpr:$dst), (ins), "mrs $dst, " # register>;
    def : Single<"set_" # register, (outs), (ins Gpr:$src), "msr " # register # ", $src">;
  }
  def : Single<"debugtrap", (outs), (ins), "brk #0xf000">;
  def : Single<"readcyclecounter", (outs Gpr:$dst), (ins), "mrs $dst, cntvct_el0">;
  def : Single<"prfm", (outs), (ins GprOrSp:$base), "prfm #$kind, [$base<<, #$offset>>]",
               [Field<"offset", 0, 32760, 8>, Field<"kind", 0, 31>]>;
}
