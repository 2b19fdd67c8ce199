// Operand profiles, and the classes that make a row's forms for each ISA from one.

include "dialects/neon/tables/Shapes.td"

class OnA32<string keyword, dag results, dag operands, string text, Feature extension = HasNeon>
    : Form<keyword, results, operands, text> {
  let needs = [A32, extension];
  let latency = 3;
}
class OnA64<string keyword, dag results, dag operands, string text, list<Feature> extensions = []>
    : Form<keyword, results, operands, text> {
  let needs = !listconcat([A64], extensions);
  let latency = 3;
}

// The shape of a source, relative to the variant: the factors of its lanes' width and number, in
// halves.
class Role<int factor, int count> {
  int width = factor;
  int lanes = count;
}
def Same : Role<2, 2>;
def HalfWidth : Role<1, 2>;
def HalfWidthTwice : Role<1, 4>;
def DoubleWidth : Role<4, 2>;
def DoubleWidthHalf : Role<4, 1>;

class ShapeOf<Role role, Shape t> {
  Shape shape = !cast<Shape>(!if(!eq(role, Same), t.name,
      t.kind # !div(!mul(t.width, role.width), 2) # "x" # !div(!mul(t.lanes, role.lanes), 2)));
}

// Operand `a` or `b` is a 64-bit vector that the instruction widens. The row named with a further 2
// reads the high half of a 128-bit vector instead.
def WidensA : Trait<"widensA">;
def WidensB : Trait<"widensB">;
// The result has 64 bits. The row named with a further 2 puts it into the high half of `acc`.
def Narrows : Trait<"narrows">;
// The row named with a further _lane cannot take `a` for its lane, by exchanging `a` and `b`.
def Asymmetric : Trait<"asymmetric">;

// What follows the register operands.
class Tail<string fixed = ""> { string text = fixed; }
def NoTail : Tail;
def LeftShift : Tail;     // From 0 to the width, less one.
def WideningShift : Tail; // From 1 to the source's width, less one.
def WholeShift : Tail;    // By the source's width.
def RightShift : Tail;    // From 1 to the result's width.
def Zero : Tail<", #0">;
def Lane : Tail;          // The last source is one lane, used for all.
class Rotation<int degrees> : Tail<", #" # degrees>;

// The result has the variant's shape. The operands are `acc`, which is tied to it, if the profile
// accumulates; then `a`, and perhaps `b`.
class Profile<list<Role> roles, Tail end = NoTail, bit accumulating = false> {
  list<Role> sources = roles;
  Tail tail = end;
  bit accumulates = accumulating;
}
class Accumulating<Profile p> : Profile<p.sources, p.tail, true>;
class With<Profile p, Tail end> : Profile<p.sources, end, p.accumulates>;
// The `2` form, which reads the high halves of its narrow sources.
class FromHigh<Profile p>
    : Profile<!foreach(r, p.sources, !if(!eq(r, HalfWidth), HalfWidthTwice, r)), p.tail,
              p.accumulates>;

def Unary : Profile<[Same]>;
def Binary : Profile<[Same, Same]>;
def Ternary : Accumulating<Binary>;
def Extending : Profile<[HalfWidth]>;
def Long : Profile<[HalfWidth, HalfWidth]>;
def LongAcc : Accumulating<Long>;
def Widening : Profile<[Same, HalfWidth]>;
def PairwiseLong : Profile<[HalfWidthTwice]>;
def Narrowing : Profile<[DoubleWidth]>;
def HighNarrowing : Profile<[DoubleWidth, DoubleWidth]>;
def ShiftLeft : With<Unary, LeftShift>;
def ShiftRight : With<Unary, RightShift>;
def ShiftRightAcc : Accumulating<ShiftRight>;
def ShiftNarrowing : With<Narrowing, RightShift>;
def AgainstZero : With<Unary, Zero>;

// The default is 0 even where that is out of range, so that the amount is never left unwritten.
class ShiftField<int lowest, int highest> : Field<"shift", lowest, highest> { let default = 0; }
class LaneField<int registerBits, int laneBits>
    : Field<"lane", 0, !sub(!div(registerBits, laneBits), 1)>;

// What the forms of both ISAs have in common.
class Signature<Profile p, Shape t> {
  list<Shape> sources = !foreach(role, p.sources, ShapeOf<role, t>.shape);
  bit isBinary = !eq(!size(sources), 2);
  Shape first = !head(sources);
  Shape last = sources[!sub(!size(sources), 1)];
  bit byLane = !eq(p.tail, Lane);
  list<Field> fields = !cond(
      !eq(p.tail, LeftShift): [ShiftField<0, !sub(t.width, 1)>],
      !eq(p.tail, WideningShift): [ShiftField<1, !sub(last.width, 1)>],
      !eq(p.tail, RightShift): [ShiftField<1, t.width>],
      true: []<Field>);
  string tail = !cond(!not(!empty(fields)): ", #$shift",
                      !eq(p.tail, WholeShift): ", #" # last.width,
                      true: p.tail.text);
  list<Tie> ties = !if(p.accumulates, [Tie<"d", "acc">], []<Tie>);
}

// The mnemonic is completed by the width of the last source's lanes, unless they do not matter.
// A W in it is that width too.
class A32Form<string mnemonic, Profile p, Shape t, list<Feature> extras = [],
              Signature s = Signature<p, t>>
    : OnA32<t.name, (outs t.a32:$d),
            !con(!if(p.accumulates, (ins t.a32:$acc), (ins)), (ins s.first.a32:$a),
                 !cond(s.byLane: (ins UnitBelow<s.last.width>:$b),
                       s.isBinary: (ins s.last.a32:$b), true: (ins))),
            !subst("W", !cast<string>(s.last.width), mnemonic #
                   !if(!and(!eq(t.kind, "b"), !lt(!find(mnemonic, "."), 0)), "", "W")) #
                " $d, $a" #
                !cond(s.byLane: ", ${b:lane" # s.last.width # "}", s.isBinary: ", $b", true: "") #
                s.tail> {
  let needs = !listconcat([A32, !if(!and(!eq(t.kind, "f"), !eq(t.lanes, 1)), HasVfp, HasNeon)],
                          !if(!empty(t.extensions), extras, t.extensions));
  let fields = !if(s.byLane, [LaneField<32, s.last.width>], s.fields);
  let ties = s.ties;
}

class A64Form<string mnemonic, Profile p, Shape t, Signature s = Signature<p, t>>
    : OnA64<t.name, (outs V:$d),
            !con(!if(p.accumulates, (ins V:$acc), (ins)), (ins V:$a),
                 !cond(!and(s.byLane, !eq(s.last.width, 16)): (ins LowV:$b),
                       s.isBinary: (ins V:$b), true: (ins))),
            mnemonic # " ${d:" # !if(!eq(s.first, t), t.syntax, t.arrangement) # "}, ${a:" #
                s.first.syntax # "}" #
                !cond(s.byLane: ", ${b:." # s.last.letter # "}[$lane]",
                      s.isBinary: ", ${b:" # s.last.syntax # "}", true: "") #
                s.tail # !if(!and(!eq(p.tail, Zero), !eq(t.kind, "f")), ".0", ""),
            t.extensions> {
  let fields = !if(s.byLane, [LaneField<128, s.last.width>], s.fields);
  let traits = !listconcat(
      !if(!eq(!head(p.sources), HalfWidth), [WidensA], []<Trait>),
      !if(!and(s.isBinary, !not(s.byLane), !lt(s.last.width, t.width), !eq(s.last.size, 64)),
          [WidensB], []<Trait>));
  let ties = s.ties;
}

// A row's AArch64 mnemonic is its name, up to the first underscore.
class Mnemonic<string name> { string text = !substr(name, 0, !find(name # "_", "_")); }

// A row of both ISAs for `shared`, and of AArch64 alone for `a64Only`.
class Neon<string name, string a32, Profile p, list<Shape> shared, list<Shape> a64Only = [],
           list<Flag> properties = [], list<Feature> a32Needs = []>
    : Inst<name, !listconcat(
          !foreach(t, !listconcat(shared, a64Only), !cast<Form>(A64Form<Mnemonic<name>.text, p, t>)),
          !foreach(t, shared, !cast<Form>(A32Form<a32, p, t, a32Needs>)))> {
  let flags = properties;
}
class A64Only<string name, Profile p, list<Shape> shapes, list<Flag> properties = []>
    : Neon<name, "", p, [], shapes, properties>;
class A32Only<string name, string mnemonic, Profile p, list<Shape> shapes,
              list<Feature> extras = []>
    : Inst<name, !foreach(t, shapes, !cast<Form>(A32Form<mnemonic, p, t, extras>))>;

// A widening row, and AArch64's `2` form of it.
multiclass Lengthening<string stem, string a32, Profile p, list<Shape> shapes = Wide,
                       string suffix = ""> {
  def : Neon<stem # suffix, a32, p, shapes>;
  def : A64Only<stem # "2" # suffix, FromHigh<p>, shapes>;
}

// A narrowing row, and AArch64's `2` form, which keeps the low half of `acc`.
multiclass Shortening<string name, string a32, Profile p> {
  let traits = [Narrows] in def : Neon<name, a32, p, Narrow>;
  def : A64Only<name # "2", Profile<!listsplat(DoubleWidthHalf, !size(p.sources)), p.tail, true>,
                NarrowTwice>;
}

// One lane of the result from all lanes of a vector, whose shape is the variant.
class AcrossLanes<string name, list<Shape> shapes, int widening = 1>
    : Inst<name, !foreach(t, shapes, !cast<Form>(OnA64<t.name, (outs V:$d), (ins V:$a),
          Mnemonic<name>.text # " ${d:" # Letter<!mul(t.width, widening)>.text # "}, ${a:" #
              t.arrangement # "}", t.extensions>))>;
