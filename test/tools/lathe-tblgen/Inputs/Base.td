include "dialects/mach/Instructions.td"

def R : Bank<"r">;
def Reg : Operand<[R], 1>;
def Maybe : Operand<[R], 1> { let optional = 1; }

class Unary<string keyword = "", string text = "$name $dst, $src">
    : Form<keyword, (outs Reg:$dst), (ins Reg:$src), text>;
class Op<list<Form> shapes> : Inst<"op", shapes>;
