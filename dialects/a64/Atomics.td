// Atomic accesses. Variants `b`, `h`, `w` and `x` are the size in memory; a result is zero-extended.

defvar Acquire = BitField<"acquire">;
defvar Release = BitField<"release">;

// In `text`, `:?` stands for the registers' modifier, `%` for the mnemonic's size, and `(a)` and
// `(l)` for the letters that the fields above add.
class AtomicForm<string size, dag results, dag operands, string text, list<Field> encoded,
                 int count = 1, list<string> early = [], list<Tie> tied = []>
    : WithFields<size, results, operands,
                 !subst("%", !if(!or(!eq(size, "b"), !eq(size, "h")), size, ""),
                 !subst(":?", !if(!eq(size, "x"), ":x", ":w"),
                 !subst("(a)", "<<a${acquire:silent}>>",
                 !subst("(l)", "<<l${release:silent}>>", text)))), encoded, 4> {
  let bytes = !mul(count, 4);
  let earlyClobbers = early;
  let ties = tied;
}
class Atomic<string name, dag results, dag operands, string text, list<Field> encoded = [],
             int count = 1, list<string> early = [], list<Tie> tied = [], list<Form> more = []>
    : Inst<name, !foreach(size, ["x", "w", "h", "b"],
                          AtomicForm<size, results, operands, text, encoded, count, early,
                                     tied>) # more> {
  let flags = [HasSideEffects];
}

defvar Base = (ins GprOrSp:$base);
defvar BaseValue = (ins GprOrSp:$base, Gpr:$value);
def : Atomic<"ldar", (outs Gpr:$old), Base, "ldar% ${old:?}, [$base]">;
def : Atomic<"stlr", (outs), BaseValue, "stlr% ${value:?}, [$base]">;

// Exclusive accesses, for code that writes its own loop.
foreach name = ["ldxr", "ldaxr"] in
  def : Atomic<name, (outs Gpr:$old), Base, name # "% ${old:?}, [$base]">;
foreach name = ["stxr", "stlxr"] in
  def : Atomic<name, (outs Gpr:$failed), (ins Gpr:$value, GprOrSp:$base),
               name # "% ${failed:w}, ${value:?}, [$base]", [], 1, ["failed"]>;
let flags = [HasSideEffects] in {
  foreach name = ["ldxp", "ldaxp"] in
    def : Single<name, (outs Gpr:$low, Gpr:$high), Base, "$name $low, $high, [$base]">;
  foreach name = ["stxp", "stlxp"] in
    def : Inst<name, [AtomicForm<"x", (outs Gpr:$failed), (ins Gpr:$low, Gpr:$high, GprOrSp:$base),
                                 "$name ${failed:w}, $low, $high, [$base]", [], 1, ["failed"]>]>;
  def : Single<"clrex", (outs), (ins), "clrex">;
}

// Whole loops, since a spill between the load and the store could make the store fail for ever.
defvar LoadOld = "ld(a)xr% ${old:?}, [$base]\n";
defvar StoreUnlessLost = "st(l)xr% ${failed:w}, ${new:?}, [$base]\ncbnz ${failed:w}, ";
foreach name = ["add", "sub", "and", "orr", "eor"] in
  def : Atomic<"atomic_" # name, (outs Gpr:$old, Gpr:$new, Gpr:$failed), BaseValue,
               !strconcat(LoadOld, name, " ${new:?}, ${old:?}, ${value:?}\n", StoreUnlessLost, ".-12"),
               [Acquire, Release], 4, ["old", "new", "failed"]>;
def : Atomic<"atomic_swap", (outs Gpr:$old, Gpr:$failed), (ins GprOrSp:$base, Gpr:$new),
             !strconcat(LoadOld, StoreUnlessLost, ".-8"), [Acquire, Release], 3, ["old", "failed"]>;

// The flags say `eq` if it stored. A pair is read as one only if a store of it succeeds.
def : Atomic<"atomic_compare_swap", (outs Gpr:$old, Gpr:$failed, Nzcv:$nzcv),
             (ins GprOrSp:$base, Gpr:$expected, Gpr:$new),
             !strconcat(LoadOld, "cmp ${old:?}, ${expected:?}\nb.ne .+12\n", StoreUnlessLost, ".-16"),
             [Acquire, Release], 5, ["old", "failed"], [], [
  AtomicForm<"pair", (outs Gpr:$low, Gpr:$high, Gpr:$failed, Nzcv:$nzcv),
             (ins GprOrSp:$base, Gpr:$expectedLow, Gpr:$expectedHigh, Gpr:$newLow, Gpr:$newHigh),
             "ld(a)xp $low, $high, [$base]\ncmp $low, $expectedLow\n"
             # "ccmp $high, $expectedHigh, #0, eq\nb.ne .+12\n"
             # "st(l)xp ${failed:w}, $newLow, $newHigh, [$base]\nb .+8\n"
             # "st(l)xp ${failed:w}, $low, $high, [$base]\ncbnz ${failed:w}, .-28",
             [Acquire, Release], 8, ["low", "high", "failed"]>]>;

let needs = [HasLse] in {
  foreach name = ["swp", "ldadd", "ldclr", "ldeor", "ldset", "ldsmax", "ldsmin", "ldumax", "ldumin"] in
    def : Atomic<name, (outs Gpr:$old), BaseValue,
                 name # "(a)(l)% ${value:?}, ${old:?}, [$base]", [Acquire, Release]>;
  def : Atomic<"cas", (outs Gpr:$old), (ins GprOrSp:$base, Gpr:$expected, Gpr:$new),
               "cas(a)(l)% ${old:?}, ${new:?}, [$base]", [Acquire, Release], 1,
               [], [Tie<"old", "expected">]>;
}
