// Permutations and table lookups.

def : Neon<"rev16", "vrev16.", Unary, Int8>;
def : Neon<"rev32", "vrev32.", Unary, !listconcat(Int8, Int16)>;
def : Neon<"rev64", "vrev64.", Unary, Int8To32>;

// The bytes of `a` from `index` up, and then the first ones of `b`.
class IndexField<Shape t> : Field<"index", 0, !sub(t.lanes, 1)>;
class A64Extract<Shape t> : OnA64<t.name, (outs V:$d), (ins V:$a, V:$b),
    !subst("T", t.arrangement, "ext ${d:T}, ${a:T}, ${b:T}, #$index")> {
  let fields = [IndexField<t>];
}
class A32Extract<Shape t> : OnA32<t.name, (outs t.a32:$d), (ins t.a32:$a, t.a32:$b),
    "vext.8 $d, $a, $b, #$index"> {
  let fields = [IndexField<t>];
}
def : Inst<"ext", [A64Extract<b64>, A32Extract<b64>, A64Extract<b128>, A32Extract<b128>]>;

// ARMv7 gives both of AArch64's results at once, in place. On i32x2 all three are `vtrn`.
foreach name = ["zip", "uzp", "trn"] in {
  def : A64Only<name # "1", Binary, !listconcat(Int8To32, [i64x2])>;
  def : A64Only<name # "2", Binary, !listconcat(Int8To32, [i64x2])>;
  def : Inst<"v" # name, !foreach(t, !if(!eq(name, "trn"), Int8To32, !listremove(Int8To32, [i32x2])),
      !cast<Form>(A32Exchange<t.name, t.a32, "$name." # t.width # " $a, $b">))>;
}

// An index beyond the table gives zero, or with `tbx` that byte of `acc`. AArch64's tables are made
// of 128-bit registers, and ARMv7's of 64-bit ones.
class A64Lookup<string name, int count, Shape t, bit keeps = !eq(name, "tbx")>
    : OnA64<t.name, (outs V:$d),
            !con(!if(keeps, (ins V:$acc), (ins)), (ins VList<count>:$table, V:$indices)),
            name # !subst("T", t.arrangement, " ${d:T}, ${table:list.16b}, ${indices:T}")> {
  let ties = !if(keeps, [Tie<"d", "acc">], []<Tie>);
}
class A32Lookup<string name, int count, bit keeps = !eq(name, "tbx")>
    : OnA32<"i8x8", (outs D:$d),
            !con(!if(keeps, (ins D:$acc), (ins)), (ins List<count, 2>:$table, D:$indices)),
            "v" # name # ".8 $d, ${table:list}, $indices"> {
  let ties = !if(keeps, [Tie<"d", "acc">], []<Tie>);
}
foreach name = ["tbl", "tbx"] in
  foreach count = 1...4 in {
    def : Inst<name # count, [A64Lookup<name, count, i8x8>, A64Lookup<name, count, i8x16>]>;
    def : Inst<"v" # name # count, [A32Lookup<name, count>]>;
  }
