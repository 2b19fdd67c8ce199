// Vector comparisons. A condition's partner is the one that holds with the sources exchanged.
// `v_cmpx` has EXEC as a second result.

include "dialects/gcn/tables/VopForms.td"

class CompareForm<list<VType> types, dag exec, list<Field> modifiers, string text>
    : ValuForm<"", !con((outs Mask:$dst), exec), AnySources<types>.inputs,
               "${name}_e64 $dst, $src0, $src1" # text> {
  let fields = modifiers;
}
class CompareSdwaForm<list<VType> types, dag exec>
    : ValuForm<"sdwa", !con((outs Mask:$dst), exec), RegisterSources<types>.inputs,
               "${name}_sdwa $dst, $src0, $src1" # SourceParts<2>.text> {
  let fields = !listconcat(SourceParts<2>.fields, Modifiers<I32, types, 0>.signs,
                           Modifiers<I32, types, 0>.extensions);
  let traits = [Valu, Sdwa];
}
// On a comparison of floats, `clamp` signals an exception for a NaN.
class CompareForms<list<VType> types, dag exec> {
  defvar modifiers = Modifiers<I32, types, 0>;
  list<Form> value = !listconcat(
      [!if(types[1].isFloat, CompareForm<types, exec, modifiers.fields, modifiers.text>,
           CompareForm<types, exec, modifiers.signs, "">),
       ShortForm<!con((outs Vcc:$dst), exec), ShortSources<types>.inputs, "$dst, $src0, $src1">],
      !if(!eq(types[0].units, 1), [CompareSdwaForm<types, exec>], []<Form>));
}
multiclass Vopc<string condition, list<VType> types, string mirror = ""> {
  def : Vop<"cmp_" # condition, CompareForms<types, (outs)>.value, [],
            !if(!empty(mirror), "", "cmp_" # mirror)>;
  def : Vop<"cmpx_" # condition, CompareForms<types, (outs Exec:$new)>.value, [ReadsLanes],
            !if(!empty(mirror), "", "cmpx_" # mirror)>;
}

defvar Orderings = [["f", "f"], ["eq", "eq"], ["lt", "gt"], ["le", "ge"], ["gt", "lt"],
                    ["ge", "le"]];
multiclass Compares<string suffix, VType type, list<list<string>> others> {
  foreach pair = !listconcat(Orderings, others) in
    defm : Vopc<pair[0] # suffix, [type, type], pair[1] # suffix>;
}
multiclass IntegerCompares<string width, VType type> {
  foreach sign = ["_i", "_u"] in
    defm : Compares<sign # width, type, [["ne", "ne"], ["t", "t"]]>;
}
multiclass FloatCompares<string suffix, VType type> {
  defm : Compares<suffix, type, [["lg", "lg"], ["o", "o"], ["u", "u"], ["neq", "neq"],
                                 ["nlg", "nlg"], ["nlt", "ngt"], ["nle", "nge"], ["ngt", "nlt"],
                                 ["nge", "nle"], ["tru", "tru"]]>;
  defm : Vopc<"class" # suffix, [type, I32]>;
}
defm : IntegerCompares<"16", I16>;
defm : IntegerCompares<"32", I32>;
defm : IntegerCompares<"64", I64>;
defm : FloatCompares<"_f16", F16>;
defm : FloatCompares<"_f32", F32>;
defm : FloatCompares<"_f64", F64>;
