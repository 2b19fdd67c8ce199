// Loads and stores. A `_post` variant also gives `next`, which is `base` + `step`.

// `data` is what the instruction loads or stores. A load that fills one lane also reads `acc`.
class Access<string keyword, Feature isa, Feature extension, bit isLoad, dag data, dag address,
             string text, bit post = false, dag kept = (ins)>
    : Form<keyword # !if(post, "_post", ""),
           !con(!if(isLoad, !setdagop(data, outs), (outs)), !if(post, (outs Gpr:$next), (outs))),
           !con(!if(isLoad, kept, data), address), text> {
  let needs = [isa, extension];
  let flags = [!if(isLoad, MayLoad, MayStore)];
  let ties = !listconcat(!if(post, [Tie<"next", "base">], []<Tie>),
                         !if(!and(isLoad, !not(!empty(kept))), [Tie<"v", "acc">], []<Tie>));
  let latency = !if(isLoad, 5, 1);
}

// Whole registers, with an offset or an index.

class A64Register<bit isLoad, string mnemonic, int width, dag address, string text,
                  list<Field> numbers, string suffix = "", bit post = false>
    : Access<"b" # width # suffix, A64, A64, isLoad, (ins V:$v), address,
             mnemonic # " ${v:" # Letter<width>.text # "}, " # text, post> {
  let fields = numbers;
}
class Scaled<int width, int lowest, int highest, int size = !div(width, 8)>
    : Field<"offset", !mul(lowest, size), !mul(highest, size), size>;
class IndexShift<int width, int log = !logtwo(!div(width, 8))>
    : Field<"shift", 0, log, !if(log, log, 1)>;
class Step<int lowest, int highest, int multiple = 1>
    : ImmOperand<Imm<lowest, highest, multiple>>;
defvar WithOffset = "[$base<<, #$offset>>]";
defvar Widths = [8, 16, 32, 64, 128];

// The address must be a multiple of 4.
class A32Register<bit isLoad, string mnemonic, Shape t>
    : Access<"b" # t.size, A32, HasVfp, isLoad, (ins t.a32:$v), (ins Gpr:$base),
             !if(!eq(t.size, 128),
                 !strconcat(mnemonic, " ${v:low}, ", WithOffset, "\n",
                            mnemonic, " ${v:high}, [$base, #${offset:high}]"),
                 !strconcat(mnemonic, " $v, ", WithOffset))> {
  let fields = [Scaled<32, -255, !if(!eq(t.size, 128), 253, 255)>];
  let bytes = !if(!eq(t.size, 128), 8, 4);
}

class A64Pair<bit isLoad, int width, dag address, string text, list<Field> numbers, bit post = false>
    : Access<"b" # width, A64, A64, isLoad, (ins V:$v, V:$w), address,
             !subst("T", Letter<width>.text, "$name ${v:T}, ${w:T}, ") # text, post> {
  let fields = numbers;
}

multiclass RegisterAccess<bit isLoad, string stem> {
  defvar name = stem # "r";
  def : Inst<name, !listconcat(!listflatten(!foreach(width, Widths, [
    A64Register<isLoad, name, width, (ins Gpr:$base), WithOffset, [Scaled<width, 0, 4095>]>,
    A64Register<isLoad, name, width, (ins Gpr:$base, Step<-256, 255>:$step), "[$base], $step",
                [], post = true>,
    A64Register<isLoad, name, width, (ins Gpr:$base, Gpr:$index), "[$base, $index<<, lsl #$shift>>]",
                [IndexShift<width>], "_indexed">,
    A64Register<isLoad, name, width, (ins Gpr:$base, Gpr:$index),
                "[$base, ${index:w}, $extend<< #$shift>>]",
                [KeywordField<"extend", ["uxtw", "sxtw"]>, IndexShift<width>], "_extended">]<Form>)),
    !foreach(t, [f32, f64, b128], !cast<Form>(A32Register<isLoad, "v" # name, t>)))>;
  def : Inst<stem # "ur", !foreach(width, Widths, !cast<Form>(
    A64Register<isLoad, stem # "ur", width, (ins Gpr:$base), WithOffset, [Scaled<8, -256, 255>]>))>;
  def : Inst<stem # "p", !listflatten(!foreach(width, [32, 64, 128], [
    A64Pair<isLoad, width, (ins Gpr:$base), WithOffset, [Scaled<width, -64, 63>]>,
    A64Pair<isLoad, width,
            (ins Gpr:$base, Step<!mul(width, -8), !div(!mul(width, 63), 8), !div(width, 8)>:$step),
            "[$base], $step", [], post = true>]<Form>))>;
}
defm : RegisterAccess<true, "ld">;
defm : RegisterAccess<false, "st">;

// Register lists. The step is the size of the access, or a register.

// The address is a multiple of `align`. ARMv7 encodes the most of that which a form allows, from
// `least` to `most` bytes, and faults if it is untrue. AArch64 makes no use of it.
def AlignField : Field<"align", 1, 32>;
class HintedBase<int least, int most> {
  string text = "[$base" # !if(!lt(most, 2), "", "${align:" # least # "to" # most # "}") # "]";
}
class ListBase<int size>
    : HintedBase<8, !cond(!eq(!and(size, 31), 0): 32, !eq(size, 16): 16, true: 8)>;
// For one element of each register, which is all the bytes or, for four words, half of them.
class ElementBase<int count, int size>
    : HintedBase<!if(!eq(size, 16), 8, size), !if(!eq(count, 3), 0, size)>;

class ListAddress<int size, bit post> {
  dag operands = !if(post, (ins Gpr:$base, Operand<[GprBank], 1, Imm<size, size>>:$step),
                     (ins Gpr:$base));
}
class A64List<bit isLoad, string keyword, string start, int count, int size, bit post,
              list<Field> numbers = []>
    : Access<keyword, A64, A64, isLoad, (ins VList<count>:$v), ListAddress<size, post>.operands,
             start # ", [$base]" # !if(post, ", $step", ""), post,
             !if(!empty(numbers), (ins), (ins VList<count>:$acc))> {
  let fields = !listconcat(numbers, [AlignField]);
}
class A32List<bit isLoad, string keyword, string start, Operand tuple, int size, bit post,
              HintedBase address, list<Field> numbers = []>
    : Access<keyword, A32, HasNeon, isLoad, (ins tuple:$v), ListAddress<size, post>.operands,
             start # ", " # address.text # !if(post, "${step:writeback}", ""), post,
             !if(!empty(numbers), (ins), (ins tuple:$acc))> {
  let fields = !listconcat(numbers, [AlignField]);
}

// Three or four Q registers take two instructions on ARMv7, for the low halves and the high ones.
// The first must advance the base, so there is only a `_post` form.
class A32SplitList<bit isLoad, string mnemonic, Shape t, int count, int size = !mul(count, 16)>
    : Access<t.name, A32, HasNeon, isLoad, (ins List<count, 4>:$v),
             (ins Gpr:$base, Step<size, size>:$step),
             !interleave(!foreach(half, ["lows", "highs"], mnemonic # " ${v:" # half # "}, " #
                                      ListBase<!div(size, 2)>.text # "!"), "\n"), true> {
  let fields = [AlignField];
  let bytes = 8;
}

// `count` registers, whose lanes alternate in memory if `stride` is `count`, and not if it is 1.
class ListForms<bit isLoad, string stem, int stride, int count, Shape t,
                int size = !div(!mul(count, t.size), 8),
                string a32 = "v" # stem # stride # "." # t.width> {
  list<Form> forms = !listconcat(
      !foreach(post, [false, true], !cast<Form>(A64List<isLoad, t.name,
          stem # stride # " ${v:list" # t.arrangement # "}", count, size, post>)),
      !cond(!eq(t.width, 64): []<Form>,
            !le(size, 32): !foreach(post, [false, true], !cast<Form>(
                A32List<isLoad, t.name, a32 # " ${v:list}", List<count, t.units>, size, post,
                        ListBase<size>>)),
            !eq(stride, 1): []<Form>,
            true: [!cast<Form>(A32SplitList<isLoad, a32, t, count>)]));
}

// One lane of each register. On ARMv7 they are D registers. The variant is the lane's type.
class LaneForms<bit isLoad, string stem, int count, int width,
                int size = !div(!mul(count, width), 8)> {
  list<Form> forms = !listconcat(
      !foreach(post, [false, true], !cast<Form>(A64List<isLoad, "i" # width,
          stem # count # " ${v:list." # Letter<width>.text # "}[$lane]", count, size, post,
          [LaneField<128, width>]>)),
      !if(!eq(width, 64), []<Form>, !foreach(post, [false, true], !cast<Form>(
          A32List<isLoad, "i" # width, "v" # stem # count # "." # width # " ${v:lanes}",
                  List<count, 2>, size, post, ElementBase<count, size>, [LaneField<64, width>]>))));
}

// The same on ARMv7 for Q registers, whose shape is the variant. There is none for bytes.
class SpacedLaneForms<bit isLoad, string stem, int count, Shape t,
                      int size = !div(!mul(count, t.width), 8)> {
  list<Form> forms = !if(!eq(count, 1), []<Form>, !foreach(post, [false, true], !cast<Form>(
      A32List<isLoad, t.name, "v" # stem # count # "." # t.width # " ${v:spaced" # t.width # "}",
              List<count, 4>, size, post, ElementBase<count, size>, [LaneField<128, t.width>]>)));
}

// Several Q registers take two instructions on ARMv7, which read the same bytes.
class A32SplitReplicating<string mnemonic, Shape t, int count, int size, bit post,
                          HintedBase address = ElementBase<count, size>>
    : A32List<true, t.name, mnemonic # " ${v:all_lows}, " # address.text # "\n" # mnemonic #
                                " ${v:all_highs}", List<count, 4>, size, post, address> {
  let bytes = 8;
}

// One element into all lanes of each register.
class ReplicatingForms<int count, Shape t, int size = !div(!mul(count, t.width), 8),
                       string a32 = "vld" # count # "." # t.width> {
  list<Form> forms = !listconcat(
      !foreach(post, [false, true], !cast<Form>(A64List<true, t.name,
          "ld" # count # "r ${v:list" # t.arrangement # "}", count, size, post>)),
      !if(!eq(t.width, 64), []<Form>, !foreach(post, [false, true], !cast<Form>(
          !if(!and(!gt(count, 1), !eq(t.size, 128)), A32SplitReplicating<a32, t, count, size, post>,
              A32List<true, t.name, a32 # " ${v:all}", List<count, t.units>, size, post,
                      ElementBase<count, size>>)))));
}

foreach stem = ["ld", "st"] in {
  defvar isLoad = !eq(stem, "ld");
  foreach count = 1...4 in {
    def : Inst<stem # "1" # !if(!eq(count, 1), "", "x" # count),
               !listflatten(!foreach(t, Bits, ListForms<isLoad, stem, 1, count, t>.forms))>;
    def : Inst<stem # count # "_lane", !listflatten(!listconcat(
        !foreach(width, [8, 16, 32, 64], LaneForms<isLoad, stem, count, width>.forms),
        !foreach(t, [i16x8, i32x4], SpacedLaneForms<isLoad, stem, count, t>.forms)))>;
  }
  foreach count = 2...4 in
    def : Inst<stem # count, !listflatten(!foreach(t, !listconcat(Int8To32, [i64x2]),
                                                   ListForms<isLoad, stem, count, count, t>.forms))>;
}
foreach count = 1...4 in
  def : Inst<"ld" # count # "r",
             !listflatten(!foreach(t, Int8To64, ReplicatingForms<count, t>.forms))>;
