// The encodings of vector arithmetic. An instruction's first variant is the 64-bit one, which takes
// any operand anywhere. `e32` has the same operands in 32 bits, `dpp` reads the first source from
// another lane, and `sdwa` reads and writes bytes and halves. `dpp`, `merge` and `sdwa_merge` take
// the result's old value as a last operand.

#ifndef LATHE_DIALECTS_GCN_TABLES_VOPFORMS_TD
#define LATHE_DIALECTS_GCN_TABLES_VOPFORMS_TD

include "dialects/gcn/tables/Operands.td"

class VType<int size, Imm constants, bit floating = 0> {
  Operand reg = VReg<size>;
  Operand src = Operand<[VGPR, SGPR], size, constants>;
  int units = size;
  bit isFloat = floating;
}
def I16 : VType<1, Int16>;
def I32 : VType<1, Any32>;
def I64 : VType<2, Any64>;
def F16 : VType<1, Float16, 1>;
def F32 : VType<1, Any32, 1>;
def F64 : VType<2, Any64, 1>;
def F32x2 : VType<2, Any32, 1>;
// Chips and assemblers disagree on what a constant means as one of these, so they take none.
def Ints : VType<1, NoImm>;
def Floats : VType<1, NoImm, 1>;
class Tuple<int size> : VType<size, NoImm> { let src = VReg<size>; }

def Clamp : BitField<"clamp">;
def Omod : KeywordField<"omod", ["none", "mul2", "mul4", "div2"]>;
class SourceMask<string spelling, int count> : Field<spelling, 0, !sub(!shl(1, count), 1)>;

class ListText<list<string> names> {
  string value = !interleave(!foreach(n, names, "<< " # n # ":${" # n # ":list}>>"), "");
}

class Sources<list<Operand> operands> {
  list<string> names = !foreach(i, !range(operands), "src" # i);
  dag inputs = !dag(ins, operands, names);
  string text = !interleave(!foreach(name, names, ", $" # name), "");
}
class AnySources<list<VType> types> : Sources<!foreach(type, types, type.src)>;
// Only the first source of a 32-bit encoding may be other than a VGPR.
class ShortSources<list<VType> types>
    : Sources<!listconcat([types[0].src], !foreach(type, !tail(types), type.reg))>;
class RegisterSources<list<VType> types>
    : Sources<!foreach(type, types, Operand<[VGPR, SGPR], type.units>)>;
class VgprSources<list<VType> types> : Sources<!foreach(type, types, type.reg)>;

// The modifiers that follow from the types. Integer instructions saturate with `clamp` only if
// their row says so.
class Modifiers<VType result, list<VType> types, bit saturates> {
  // Floating-point sources come first.
  int numFloats = !size(!filter(type, types, type.isFloat));
  bit hasClamp = !or(saturates, result.isFloat, !gt(numFloats, 0));
  list<Field> signs =
      !if(numFloats, [SourceMask<"neg", numFloats>, SourceMask<"abs", numFloats>], []<Field>);
  list<Field> extensions =
      !if(!eq(numFloats, !size(types)), []<Field>,
          [Field<"sext", 0, !sub(!shl(1, !size(types)), !shl(1, numFloats)), !shl(1, numFloats)>]);
  list<Field> fields = !listconcat(
      signs, !if(hasClamp, [Clamp], []<Field>), !if(result.isFloat, [Omod], []<Field>));
  string text = !if(hasClamp, BitText<"clamp">.value, "") #
                !if(result.isFloat, "<< ${omod:omod}>>", "");
}

class ValuForm<string keyword, dag results, dag operands, string text>
    : Form<keyword, results, operands, text> {
  let traits = [Valu];
  let bytes = 8;
}
class ShortForm<dag results, dag operands, string text, list<Feature> features = []>
    : Form<"e32", results, operands, "${name}_e32 " # text> {
  let traits = [Valu, TakesLiteral];
  let needs = features;
}

class E64<string suffix, VType result, list<VType> types, bit saturates = 0>
    : ValuForm<"", !dag(outs, [result.reg], ["dst"]), AnySources<types>.inputs,
               "${name}" # suffix # " $dst" # AnySources<types>.text #
                   Modifiers<result, types, saturates>.text> {
  let fields = Modifiers<result, types, saturates>.fields;
}
class E32<VType result, list<VType> types, list<Feature> features = []>
    : ShortForm<!dag(outs, [result.reg], ["dst"]), ShortSources<types>.inputs,
                "$dst" # ShortSources<types>.text, features>;

class LaneMask<string spelling> : Field<spelling, 0, 15> { let default = 15; }
// Only row_newbcast moves 64 bits.
class DppBase<dag results, dag operands, string text, string tied, list<Field> signs = [],
              bit isWide = 0, list<Feature> features = []>
    : ValuForm<"dpp", results, operands,
               "${name}_dpp " # text # " ${control:dpp} row_mask:$row_mask bank_mask:$bank_mask"
                   "<< bound_ctrl:$bound_ctrl>>"> {
  let fields = !listconcat([Field<"control", !if(isWide, 0x150, 0), 0x15f>, LaneMask<"row_mask">,
                            LaneMask<"bank_mask">, BitField<"bound_ctrl">], signs);
  let ties = [Tie<"dst", tied>];
  let flags = [ReadsLanes];
  let traits = [Valu, Dpp];
  let needs = !listconcat(features, !if(isWide, [HasRowBroadcast], []<Feature>));
}
class DppForm<VType result, list<VType> types, list<Feature> features = []>
    : DppBase<!dag(outs, [result.reg], ["dst"]),
              !con(VgprSources<types>.inputs, !dag(ins, [result.reg], ["old"])),
              "$dst" # VgprSources<types>.text, "old", Modifiers<result, types, 0>.signs,
              !gt(!mul(result.units, types[0].units), 1), features>;

class Part<string spelling>
    : KeywordField<spelling,
                   ["byte_0", "byte_1", "byte_2", "byte_3", "word_0", "word_1", "dword"]> {
  let default = 6;
}
class SourceParts<int count> {
  list<string> names = !foreach(i, !range(count), "src" # i # "_sel");
  list<Field> fields = !foreach(n, names, Part<n>);
  string text = !interleave(!foreach(n, names, " " # n # ":${" # n # ":upper}"), "");
}
// The bits outside `dst_sel` are zeros or copies of its sign, or with `merges` those of `old`.
class SdwaBase<dag results, dag operands, string text, int count, list<Field> modifiers, bit merges,
               list<Feature> features = []>
    : ValuForm<!if(merges, "sdwa_merge", "sdwa"), results,
               !con(operands, !if(merges, (ins V32:$old), (ins))),
               "${name}_sdwa " # text # " dst_sel:${dst_sel:upper} dst_unused:UNUSED_" #
                   !if(merges, "PRESERVE", "${dst_unused:upper}") # SourceParts<count>.text> {
  let fields = !listconcat(
      [Part<"dst_sel">], !if(merges, []<Field>, [KeywordField<"dst_unused", ["pad", "sext"]>]),
      SourceParts<count>.fields, modifiers);
  let ties = !if(merges, [Tie<"dst", "old">], []<Tie>);
  let traits = [Valu, Sdwa, PartialWrite];
  let needs = features;
}
class SdwaForms<VType result, list<VType> types, list<Feature> features = []> {
  defvar modifiers = Modifiers<result, types, 1>;
  list<Form> value = !foreach(
      merges, [0, 1],
      SdwaBase<(outs V32:$dst), RegisterSources<types>.inputs,
               "$dst" # AnySources<types>.text # modifiers.text, !size(types),
               !listconcat(modifiers.fields, modifiers.extensions), merges, features>);
}

// Bit i of `op_sel` reads the high half of source i. `selectors` says how many bits there are;
// those after the sources' say where the result goes.
class SelectingForm<string keyword, VType result, list<VType> types, int selectors, bit merges,
                    list<Field> modifiers, string text>
    : ValuForm<keyword, !dag(outs, [result.reg], ["dst"]),
               !con(AnySources<types>.inputs, !if(merges, (ins V32:$old), (ins))),
               "$name $dst" # AnySources<types>.text # text> {
  let fields = !listconcat(modifiers, [SourceMask<"op_sel", selectors>]);
  let ties = !if(merges, [Tie<"dst", "old">], []<Tie>);
  let traits = !if(merges, [Valu, PartialWrite], [Valu]);
}
class HalvesForm<VType result, list<VType> types, bit saturates, bit merges>
    : SelectingForm<!if(merges, "merge", ""), result, types, !add(!size(types), merges), merges,
                    Modifiers<result, types, saturates>.fields,
                    ListText<["op_sel"]>.value # Modifiers<result, types, saturates>.text>;

class Vop<string spelling, list<Form> shapes, list<Flag> properties = [], string mirror = "">
    : Inst<"v_" # spelling, shapes> {
  let flags = properties;
  let partner = !if(!empty(mirror), "", "v_" # mirror);
}

// VOP1 and VOP2. SDWA is for 32 bits at most. `short` is what the encodings but the first need.
class Vop12<string spelling, VType result, list<VType> types, list<Flag> properties = [],
            string mirror = "", bit saturates = 0, list<Feature> short = []>
    : Vop<spelling,
          !listconcat([E64<"_e64", result, types, saturates>, E32<result, types, short>,
                       DppForm<result, types, short>],
                      !if(!eq(!mul(result.units, types[0].units), 1),
                          SdwaForms<result, types, short>.value, []<Form>)),
          properties, mirror>;
class Vop1<string spelling, VType result, VType source = result>
    : Vop12<spelling, result, [source]>;
class Vop2<string spelling, VType type, list<Flag> properties = [], string mirror = "",
           bit saturates = 0>
    : Vop12<spelling, type, [type, type], properties, mirror, saturates>;
class Vop3<string spelling, VType result, list<VType> types, list<Flag> properties = [],
           bit saturates = 0>
    : Vop<spelling, [E64<"", result, types, saturates>], properties>;
// VOP3 on halves of registers. `Vop16` writes one half, and only `merge` says what the other is.
class VopHalves<string spelling, VType result, list<VType> types, list<Flag> properties = [],
                bit saturates = 0>
    : Vop<spelling, [HalvesForm<result, types, saturates, 0>], properties>;
class Vop16<string spelling, VType type, int count, list<Flag> properties = []>
    : Vop<spelling, !foreach(merges, [0, 1], HalvesForm<type, !listsplat(type, count), 1, merges>),
          properties>;

// VOP2 that adds a product to its result, which is the third operand.
class AccumulateForm<VType type, VType factor, bit saturates>
    : ValuForm<"", !dag(outs, [type.reg], ["dst"]),
               Sources<[factor.src, factor.src, type.reg]>.inputs,
               "${name}_e64 $dst, $src0, $src1" #
                   Modifiers<type, [factor, factor], saturates>.text> {
  let fields = Modifiers<type, [factor, factor], saturates>.fields;
  let ties = [Tie<"dst", "src2">];
}
class ShortAccumulateForm<VType type, VType factor>
    : ShortForm<!dag(outs, [type.reg], ["dst"]), ShortSources<[factor, factor, type]>.inputs,
                "$dst, $src0, $src1"> {
  let ties = [Tie<"dst", "src2">];
}
class Accumulate<string spelling, VType type, VType factor = type, bit saturates = 0>
    : Vop<spelling,
          [AccumulateForm<type, factor, saturates>, ShortAccumulateForm<type, factor>,
           DppBase<!dag(outs, [type.reg], ["dst"]), VgprSources<[factor, factor, type]>.inputs,
                   "$dst, $src0, $src1", "src2", Modifiers<type, [factor, factor], 0>.signs,
                   !gt(type.units, 1)>], [Commutes]>;

#endif
