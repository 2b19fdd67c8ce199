// The local data share. An atomic's variant `rtn` returns the old value.

include "dialects/gcn/tables/Operands.td"

class DsForm<dag results, dag operands, string text, string keyword = "">
    : Form<keyword, results, operands, text # "<< offset:$offset>>"> {
  let fields = [Field<"offset", 0, 0xffff>];
  let traits = [Ds];
  let bytes = 8;
  let latency = 20;
}
// Two elements, at offsets counted in elements, or in 64s of them for st64.
class DsPairForm<dag results, dag operands, string text>
    : DsForm<results, operands, text> {
  let assembly = text # "<< offset0:$offset0>><< offset1:$offset1>>";
  let fields = [Field<"offset0", 0, 255>, Field<"offset1", 0, 255>];
}
class DsInst<string spelling, list<Form> shapes, list<Flag> properties>
    : Inst<"ds_" # spelling, shapes> {
  let flags = properties;
}

class DsRead<string type, int size>
    : DsInst<"read_" # type, [DsForm<(outs VReg<size>:$dst), (ins V32:$address),
                                     "$name $dst, $address">], [MayLoad]>;
class DsWrite<string type, int size>
    : DsInst<"write_" # type, [DsForm<(outs), (ins V32:$address, VReg<size>:$data),
                                      "$name $address, $data">], [MayStore]>;
class DsRead2<string type, int size>
    : DsInst<"read2" # type, [DsPairForm<(outs VReg<!mul(size, 2)>:$dst), (ins V32:$address),
                                         "$name $dst, $address">], [MayLoad]>;
class DsWrite2<string type, int size>
    : DsInst<"write2" # type,
             [DsPairForm<(outs), (ins V32:$address, VReg<size>:$data0, VReg<size>:$data1),
                         "$name $address, $data0, $data1">], [MayStore]>;

foreach type = ["u8", "i8", "u16", "i16"] in
  def : DsRead<type, 1>;
foreach type = ["b8", "b16", "b8_d16_hi", "b16_d16_hi"] in
  def : DsWrite<type, 1>;
foreach size = 1...4 in {
  def : DsRead<"b" # !mul(size, 32), size>;
  def : DsWrite<"b" # !mul(size, 32), size>;
}
foreach stride = ["", "st64"] in
  foreach size = 1...2 in {
    def : DsRead2<stride # "_b" # !mul(size, 32), size>;
    def : DsWrite2<stride # "_b" # !mul(size, 32), size>;
  }

class DsAtomicForms<string op, string type, int size, bit compares> {
  dag inputs = !con((ins V32:$address), !if(compares, (ins VReg<size>:$expected), (ins)),
                    (ins VReg<size>:$data));
  string text = "$address, " # !if(compares, "$expected, ", "") # "$data";
  Form plain = DsForm<(outs), inputs, "$name " # text>;
  Form returning = DsForm<(outs VReg<size>:$dst), inputs,
                          "ds_" # op # "_rtn_" # type # " $dst, " # text, "rtn">;
}
let traits = [Atomic] in {
  class DsAtomic<string op, string type, int size, bit compares = 0>
      : DsInst<op # "_" # type, [DsAtomicForms<op, type, size, compares>.plain,
                                 DsAtomicForms<op, type, size, compares>.returning],
               [MayLoad, MayStore]>;
  class DsExchange<string type, int size>
      : DsInst<"wrxchg_" # type, [DsAtomicForms<"wrxchg", type, size, 0>.returning],
               [MayLoad, MayStore]>;
}
foreach size = 1...2 in {
  defvar width = !cast<string>(!mul(size, 32));
  foreach op = ["add", "sub", "inc", "dec", "min", "max"] in
    def : DsAtomic<op, "u" # width, size>;
  foreach op = ["min", "max"] in {
    def : DsAtomic<op, "i" # width, size>;
    def : DsAtomic<op, "f" # width, size>;
  }
  foreach op = ["and", "or", "xor"] in
    def : DsAtomic<op, "b" # width, size>;
  def : DsAtomic<"cmpst", "b" # width, size, compares = 1>;
  def : DsExchange<"b" # width, size>;
}
def : DsAtomic<"add", "f32", 1>;
let needs = [HasAtomicF64] in
def : DsAtomic<"add", "f64", 2>;

// These move values between lanes and touch no memory.
def DS_PERMUTE : DsForm<(outs V32:$dst), (ins V32:$address, V32:$data),
                        "$name $dst, $address, $data">;
def : DsInst<"permute_b32", [DS_PERMUTE], [ReadsLanes]>;
def : DsInst<"bpermute_b32", [DS_PERMUTE], [ReadsLanes]>;
def : DsInst<"swizzle_b32", [DsForm<(outs V32:$dst), (ins V32:$data), "$name $dst, $data">],
             [ReadsLanes]>;
