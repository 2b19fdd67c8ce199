// Atomic accesses, which order nothing without `dmb`. Variants `b`, `h`, `w` and `pair` are the size
// in memory; a result is zero-extended.

// In `text`, `%` stands for the mnemonic's size.
class AtomicForm<string size, dag results, dag operands, string text, int count, list<string> early>
    : WithFields<size, results, operands, !subst("%", !if(!eq(size, "w"), "", size), text), [], 4> {
  let bytes = !mul(count, 4);
  let earlyClobbers = early;
}
class Atomic<string name, dag results, dag operands, string text, int count = 1,
             list<string> early = [], list<Form> more = []>
    : Inst<name, !foreach(size, ["w", "h", "b"],
                          AtomicForm<size, results, operands, text, count, early>) # more> {
  let flags = [HasSideEffects];
}

// Exclusive accesses, for code that writes its own loop. ldrexd alone reads a pair as one.
def : Atomic<"ldrex", (outs Gpr:$old), (ins Gpr:$base), "ldrex% $old, [$base]">;
def : Atomic<"strex", (outs Gpr:$failed), (ins Gpr:$value, Gpr:$base),
             "strex% $failed, $value, [$base]", 1, ["failed"]>;
let flags = [HasSideEffects] in {
  def : Simple<"ldrexd", (outs GprPair:$old), (ins Gpr:$base), "ldrexd ${old:pair}, [$base]">;
  def : Inst<"strexd", [AtomicForm<"", (outs Gpr:$failed), (ins GprPair:$value, Gpr:$base),
                                   "strexd $failed, ${value:pair}, [$base]", 1, ["failed"]>]>;
  def : Simple<"clrex", (outs), (ins), "clrex">;
}

// Whole loops, since a spill between the load and the store could make the store fail for ever.
defvar LoadOld = "ldrex% $old, [$base]\n";
defvar StoreUnlessLost = "strex% $failed, $new, [$base]\ncmp $failed, #0\nbne ";
foreach name = ["add", "sub", "and", "orr", "eor"] in
  def : Atomic<"atomic_" # name, (outs Gpr:$old, Gpr:$new, Gpr:$failed, Nzcv:$nzcv),
               (ins Gpr:$base, Gpr:$value),
               !strconcat(LoadOld, name, " $new, $old, $value\n", StoreUnlessLost, ".-16"), 5,
               ["old", "new", "failed"]>;
def : Atomic<"atomic_swap", (outs Gpr:$old, Gpr:$failed, Nzcv:$nzcv), (ins Gpr:$base, Gpr:$new),
             !strconcat(LoadOld, StoreUnlessLost, ".-12"), 4, ["old", "failed"]>;

// The flags say `eq` if it stored.
def : Atomic<"atomic_compare_swap", (outs Gpr:$old, Gpr:$failed, Nzcv:$nzcv),
             (ins Gpr:$base, Gpr:$expected, Gpr:$new),
             !strconcat(LoadOld, "cmp $old, $expected\nbne .+16\n", StoreUnlessLost, ".-20"), 6,
             ["old", "failed"], [
  AtomicForm<"pair", (outs GprPair:$old, Gpr:$failed, Nzcv:$nzcv),
             (ins Gpr:$base, Gpr:$expectedLow, Gpr:$expectedHigh, GprPair:$new),
             "ldrexd ${old:pair}, [$base]\ncmp $old, $expectedLow\ncmpeq ${old:high}, $expectedHigh\n"
             # "bne .+16\nstrexd $failed, ${new:pair}, [$base]\ncmp $failed, #0\nbne .-24", 7,
             ["old", "failed"]>]>;
