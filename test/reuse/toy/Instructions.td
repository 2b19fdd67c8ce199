// A small machine with every kind of constraint that the shared passes know.

include "dialects/mach/Instructions.td"

def S : Bank<"s">;   // Scalar. s31 is reserved.
def V : Bank<"v">;   // Per lane.
def CC : Bank<"cc">; // A flag.

def HasDivide : Feature<"divide">;

def Byte : Imm<0, 255>;
def S1 : Operand<[S], 1>;
def V1 : Operand<[V], 1>;
def Any1 : Operand<[V, S], 1, Byte>;
def Flag1 : Operand<[CC], 1>;
def Clobber : Operand<[CC], 1> { let optional = 1; }
class Tuple<Bank file, int size, int step> : Operand<[file], size> { let align = step; }
def Low : Operand<[V], 1> { let limit = 4; }
def First : Operand<[V], 1> { let fixed = 0; }

def Offset : Field<"offset", -8, 8, 4>;
def Cond : KeywordField<"cond", ["eq", "ne"]>;

class Plain<string spelling, dag results, dag operands, list<Flag> effects = []>
    : Inst<spelling, [Form<"", results, operands, "$name">]> {
  let flags = effects;
}

// One variant for each bank and width: s1, v2 and so on.
class Shape<Bank file, int size, int step> {
  string keyword = file.name # size;
  Operand operand = Tuple<file, size, step>;
}
defvar shapes = [Shape<S, 1, 1>, Shape<S, 2, 2>, Shape<S, 4, 4>, Shape<V, 1, 1>, Shape<V, 2, 2>,
                 Shape<V, 3, 1>, Shape<V, 4, 2>];

class Load<Shape s> : Form<s.keyword, (outs s.operand:$dst), (ins), "$name $dst<<, $offset>>"> {
  let fields = [Offset];
}
class Store<Shape s> : Form<s.keyword, (outs), (ins s.operand:$src), "$name $src">;
class Unary<Shape s> : Form<s.keyword, (outs s.operand:$dst), (ins s.operand:$src), "$name">;
class Binary<Shape s>
    : Form<s.keyword, (outs s.operand:$dst), (ins s.operand:$a, s.operand:$b), "$name">;
class Accumulate<Shape s> : Binary<s> { let ties = [Tie<"dst", "a">]; }
class Early<Shape s> : Binary<s> { let earlyClobbers = ["dst"]; }
class Exchange<Shape s> : Form<s.keyword, (outs s.operand:$x, s.operand:$y),
                               (ins s.operand:$a, s.operand:$b), "$name"> {
  let ties = [Tie<"x", "a">, Tie<"y", "b">];
}

def : Inst<"load", !foreach(s, shapes, Load<s>)> { let flags = [MayLoad]; }
def : Inst<"store", !foreach(s, shapes, Store<s>)> { let flags = [MayStore]; }
def : Inst<"mov", !foreach(s, shapes, Unary<s>)> { let flags = [IsMove]; }
def : Inst<"swap", !foreach(s, shapes, Exchange<s>)> { let flags = [IsSwap]; }
def : Inst<"add", !foreach(s, shapes, Binary<s>)>;
def : Inst<"mac", !foreach(s, shapes, Accumulate<s>)>;
def : Inst<"early", !foreach(s, shapes, Early<s>)>;
def : Inst<"zip", !foreach(s, shapes, Exchange<s>)>;

def XorSwap : Form<"", (outs S1:$x, S1:$y, Clobber:$cc), (ins S1:$a, S1:$b), "$name"> {
  let ties = [Tie<"x", "a">, Tie<"y", "b">];
}
def : Inst<"xor_swap", [XorSwap]> { let flags = [IsSwap]; }

def : Plain<"splat", (outs V1:$dst), (ins Any1:$src)>;
def : Plain<"widen", (outs Tuple<V, 4, 2>:$dst), (ins Tuple<V, 2, 2>:$a, V1:$b)>;
def : Plain<"low", (outs V1:$dst), (ins V1:$a, Low:$b)>;
def : Plain<"fixed", (outs First:$dst), (ins V1:$a, First:$b)>;
def : Plain<"ballot", (outs S1:$dst), (ins V1:$src), [ReadsLanes]>;
def : Plain<"broadcast", (outs V1:$dst), (ins S1:$src), [WritesAllLanes]>;
def : Plain<"cmp", (outs Flag1:$cc), (ins S1:$a, S1:$b)>;
def : Plain<"inc", (outs S1:$dst, Clobber:$cc), (ins S1:$src)>;
def : Plain<"test_memory", (outs Flag1:$cc), (ins), [MayLoad]>;
def : Plain<"read_flag", (outs S1:$dst), (ins Flag1:$cc)>;
def : Plain<"write_flag", (outs Flag1:$cc), (ins S1:$src)>;
def : Plain<"div", (outs S1:$dst), (ins S1:$a, S1:$b)> { let needs = [HasDivide]; }
def : Plain<"halt", (outs), (ins), [IsExit]>;

def : Plain<"barrier", (outs), (ins), [HasSideEffects]>;
def : Plain<"splat_cc", (outs V1:$dst, Clobber:$cc), (ins Any1:$src)>;

// Slow accesses of 4 bytes, in two address spaces.
foreach space = ["far", "near"] in {
  let fields = [Offset], latency = 20, flags = [MayLoad] in
  def Get#space : Form<space, (outs V1:$dst), (ins S1:$base), "$name">;
  let fields = [Offset], flags = [MayStore] in
  def Put#space : Form<space, (outs), (ins S1:$base, V1:$data), "$name">;
}
def : Inst<"get", [Getfar, Getnear]>;
def : Inst<"put", [Putfar, Putnear]>;

def Jump : Form<"", (outs), (ins Flag1:$cc), "b$cond $target"> { let fields = [Cond]; }
def : Inst<"branch", [Jump]> { let flags = [IsBranch]; }
