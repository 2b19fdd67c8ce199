// The encodings of vector arithmetic. An instruction's first variant is the 64-bit one, which takes
// any operand anywhere. `e32` has the same operands in 32 bits, and `dpp` adds the result's old
// value as a last operand.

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

def Clamp : BitField<"clamp">;
def Omod : KeywordField<"omod", ["none", "mul2", "mul4", "div2"]>;
class SourceMask<string spelling, int count> : Field<spelling, 0, !sub(!shl(1, count), 1)>;

class Sources<list<Operand> operands> {
  list<string> names = !foreach(i, !range(operands), "src" # i);
  dag inputs = !dag(ins, operands, names);
  string text = !interleave(!foreach(name, names, ", $" # name), "");
}
class AnySources<list<VType> types> : Sources<!foreach(type, types, type.src)>;
// Only the first source of a 32-bit encoding may be other than a VGPR.
class ShortSources<list<VType> types>
    : Sources<!listconcat([types[0].src], !foreach(type, !tail(types), type.reg))>;
class VgprSources<list<VType> types> : Sources<!foreach(type, types, type.reg)>;

// The modifiers that follow from the types. Integer instructions saturate with `clamp` only if
// their row says so.
class Modifiers<VType result, list<VType> types, bit saturates> {
  // Floating-point sources come first.
  int numFloats = !size(!filter(type, types, type.isFloat));
  bit hasClamp = !or(saturates, result.isFloat);
  list<Field> fields = !listconcat(
      !if(numFloats, [SourceMask<"neg", numFloats>, SourceMask<"abs", numFloats>], []<Field>),
      !if(hasClamp, [Clamp], []<Field>), !if(result.isFloat, [Omod], []<Field>));
  string text = !if(hasClamp, BitText<"clamp">.value, "") #
                !if(result.isFloat, "<< ${omod:omod}>>", "");
}

class ValuForm<string keyword, dag results, dag operands, string text>
    : Form<keyword, results, operands, text> {
  let traits = [Valu];
  let bytes = 8;
}
class ShortForm<dag results, dag operands, string text>
    : Form<"e32", results, operands, "${name}_e32 " # text> {
  let traits = [Valu, TakesLiteral];
}

class E64<string suffix, VType result, list<VType> types, bit saturates = 0>
    : ValuForm<"", !dag(outs, [result.reg], ["dst"]), AnySources<types>.inputs,
               "${name}" # suffix # " $dst" # AnySources<types>.text #
                   Modifiers<result, types, saturates>.text> {
  let fields = Modifiers<result, types, saturates>.fields;
}
class E32<VType result, list<VType> types>
    : ShortForm<!dag(outs, [result.reg], ["dst"]), ShortSources<types>.inputs,
                "$dst" # ShortSources<types>.text>;

class LaneMask<string spelling> : Field<spelling, 0, 15> { let default = 15; }
class DppForm<list<VType> types>
    : ValuForm<"dpp", (outs V32:$dst), !con(VgprSources<types>.inputs, (ins V32:$old)),
               "${name}_dpp $dst" # VgprSources<types>.text #
                   " ${control:dpp} row_mask:$row_mask bank_mask:$bank_mask"
                   "<< bound_ctrl:$bound_ctrl>>"> {
  let fields = [Field<"control", 0, 0x143>, LaneMask<"row_mask">, LaneMask<"bank_mask">,
                BitField<"bound_ctrl">];
  let ties = [Tie<"dst", "old">];
  let flags = [ReadsLanes];
  let traits = [Valu, Dpp];
}

class Vop<string spelling, list<Form> shapes, list<Flag> properties = [], string mirror = "">
    : Inst<"v_" # spelling, shapes> {
  let flags = properties;
  let partner = !if(!empty(mirror), "", "v_" # mirror);
}

// VOP1 and VOP2. DPP moves 32 bits at most.
class Vop12<string spelling, VType result, list<VType> types, list<Flag> properties = [],
            string mirror = "", bit saturates = 0>
    : Vop<spelling,
          !listconcat([E64<"_e64", result, types, saturates>, E32<result, types>],
                      !if(!eq(!mul(result.units, types[0].units), 1), [DppForm<types>], []<Form>)),
          properties, mirror>;
class Vop1<string spelling, VType result, VType source = result>
    : Vop12<spelling, result, [source]>;
class Vop2<string spelling, VType type, list<Flag> properties = [], string mirror = "",
           bit saturates = 0>
    : Vop12<spelling, type, [type, type], properties, mirror, saturates>;
class Vop3<string spelling, VType result, list<VType> types, list<Flag> properties = [],
           bit saturates = 0>
    : Vop<spelling, [E64<"", result, types, saturates>], properties>;

#endif
