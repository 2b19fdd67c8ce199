include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Dsp_Dialect : Dialect {
  let name = "dsp";
  let cppNamespace = "::dsp";
  let summary = "Arithmetic on unsigned words: one for each lane of a GPU, or four in a vector";
}

def Dsp_Words : AnyTypeOf<[I32, FixedVectorOfLengthAndType<[4], [I32]>]>;

class Dsp_Op<string mnemonic> : Op<Dsp_Dialect, mnemonic, [Pure, SameOperandsAndResultType]> {
  let results = (outs Dsp_Words:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

def Dsp_AddOp : Dsp_Op<"add"> {
  let summary = "The sum, which wraps";
  let arguments = (ins Dsp_Words:$lhs, Dsp_Words:$rhs);
}

def Dsp_AbsDiffOp : Dsp_Op<"abs_diff"> {
  let summary = "The larger less the smaller";
  let arguments = (ins Dsp_Words:$lhs, Dsp_Words:$rhs);
}

def Dsp_DotOp : Dsp_Op<"dot"> {
  let summary = "Adds the products of the four bytes of two words to a third";
  let arguments = (ins Dsp_Words:$lhs, Dsp_Words:$rhs, Dsp_Words:$sum);
}

def Dsp_RoundShiftOp : Dsp_Op<"round_shift"> {
  let summary = "Divides by a power of two, and rounds halves up";
  let arguments = (ins Dsp_Words:$source,
                       ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<31>]>:$amount);
  let assemblyFormat = "$source `by` $amount attr-dict `:` type($result)";
}
