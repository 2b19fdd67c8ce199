// The local data share. An atomic's variant `rtn` returns the old value. The variants `gds` and
// `gds_rtn` go to the global data share, whose base and size are in M0.

include "dialects/gcn/tables/MemoryForms.td"

class DsOffsets<list<Field> numbers, string words> {
  list<Field> fields = numbers;
  string text = words;
}
def OneOffset : DsOffsets<[Field<"offset", 0, 0xffff>], "<< offset:$offset>>">;
// Two elements, at offsets counted in elements, or in 64s of them for st64.
def TwoOffsets : DsOffsets<[Field<"offset0", 0, 255>, Field<"offset1", 0, 255>],
                           "<< offset0:$offset0>><< offset1:$offset1>>">;

// The operands are the address, then `data`, each of `size` units.
class DsShape<int resultUnits, int size = 0, list<string> data = [], DsOffsets numbers = OneOffset,
              list<string> address = ["address"], bit merges = 0, bit readsM0 = 0> {
  int result = resultUnits;
  int units = size;
  list<string> addresses = address;
  list<string> sources = data;
  DsOffsets offsets = numbers;
  bit takesOld = merges;
  bit takesM0 = readsM0;
  string text = !interleave(!listconcat(!if(resultUnits, [" $dst"], []<string>),
                                        !foreach(n, !listconcat(address, data), " $" # n)), ",") #
                numbers.text;
}
class DsForm<string keyword, MemoryVersion version, DsShape shape, string mnemonic, bit isGds = 0>
    : Form<keyword, DataOut<version, shape.result>.value,
           !con(!dag(ins, !listsplat(V32, !size(shape.addresses)), shape.addresses),
                !dag(ins, !listsplat(Operand<version.banks, shape.units>, !size(shape.sources)),
                     shape.sources),
                DataIn<version, !if(shape.takesOld, 1, 0), "old">.value,
                !if(!or(shape.takesM0, isGds), (ins M0Reg:$m0), (ins))),
           mnemonic # shape.text # !if(isGds, " gds", "")> {
  let fields = shape.offsets.fields;
  let ties = !if(shape.takesOld, [Tie<"dst", "old">], []<Tie>);
  let traits = !listconcat([Ds], !if(!or(shape.takesM0, isGds), [ReadsM0Early], []<Trait>),
                           !if(isGds, [Gds], []<Trait>));
  let needs = !listconcat(version.needs, !if(isGds, [HasGds], []<Feature>));
  let bytes = 8;
  let latency = 20;
}
class DsForms<DsShape shape, string keyword = "", string mnemonic = "$name"> {
  list<Form> local = !foreach(v, [Unified, VgprsOnly], DsForm<keyword, v, shape, mnemonic>);
  list<Form> both = !listconcat(local, [DsForm<!if(!empty(keyword), "gds", "gds_" # keyword),
                                               VgprsOnly, shape, mnemonic, 1>]);
}
class DsInst<string spelling, list<Form> shapes, list<Flag> properties>
    : Inst<"ds_" # spelling, shapes> {
  let flags = properties;
}

class DsRead<string spelling, DsShape shape> : DsInst<spelling, DsForms<shape>.both, [MayLoad]>;
class DsWrite<string spelling, DsShape shape> : DsInst<spelling, DsForms<shape>.both, [MayStore]>;

foreach type = ["u8", "i8", "u16", "i16"] in
  def : DsRead<"read_" # type, DsShape<1>>;
foreach type = ["u8", "i8", "u16"] in
  foreach half = ["_d16", "_d16_hi"] in
    def : DsRead<"read_" # type # half, DsShape<1, merges = 1>>;
foreach type = ["b8", "b16", "b8_d16_hi", "b16_d16_hi"] in
  def : DsWrite<"write_" # type, DsShape<0, 1, ["data"]>>;
foreach size = 1...4 in {
  def : DsRead<"read_b" # !mul(size, 32), DsShape<size>>;
  def : DsWrite<"write_b" # !mul(size, 32), DsShape<0, size, ["data"]>>;
}
foreach stride = ["", "st64"] in
  foreach size = 1...2 in {
    defvar type = stride # "_b" # !mul(size, 32);
    def : DsRead<"read2" # type, DsShape<!mul(size, 2), numbers = TwoOffsets>>;
    def : DsWrite<"write2" # type, DsShape<0, size, ["data0", "data1"], TwoOffsets>>;
  }
// The address is M0 plus four times the lane's number.
def : DsInst<"read_addtid_b32", DsForms<DsShape<1, address = [], readsM0 = 1>>.local, [MayLoad]>;
def : DsInst<"write_addtid_b32", DsForms<DsShape<0, 1, ["data"], address = [], readsM0 = 1>>.local,
             [MayStore]>;
// The lanes receive a transposition of what they read.
let needs = [HasTransposeLoads] in {
  foreach type = ["b4", "b8", "b16"] in
    def : DsInst<"read_b64_tr_" # type, DsForms<DsShape<2>>.local, [MayLoad, ReadsLanes]>;
  def : DsInst<"read_b96_tr_b6", DsForms<DsShape<3>>.local, [MayLoad, ReadsLanes]>;
}

class DsReturning<string op, string type, DsShape shape>
    : DsForms<shape, "rtn", "ds_" # op # "_rtn_" # type>;
let traits = [Atomic] in {
  class DsAtomic<string op, string type, int size, list<string> data = ["data"]>
      : DsInst<op # "_" # type, !listconcat(DsForms<DsShape<0, size, data>>.both,
                                            DsReturning<op, type, DsShape<size, size, data>>.both),
               [MayLoad, MayStore]>;
  // These exist only with a result.
  class DsExchange<string op, string type, DsShape shape>
      : DsInst<op # "_" # type, DsReturning<op, type, shape>.both, [MayLoad, MayStore]>;
  // The data is in LDS too, at a distance that the address or the offset holds.
  let needs = [HasDsSrc2] in
  class DsInPlace<string op, string type>
      : DsInst<op # "_src2_" # type, DsForms<DsShape<0, address = ["addresses"]>>.both,
               [MayLoad, MayStore]>;
}
multiclass DsUpdate<string op, string type, int size> {
  def : DsAtomic<op, type, size>;
  def : DsInPlace<op, type>;
}
foreach size = 1...2 in {
  defvar width = !cast<string>(!mul(size, 32));
  foreach op = ["add", "sub", "rsub", "inc", "dec", "min", "max"] in
    defm : DsUpdate<op, "u" # width, size>;
  foreach op = ["min", "max"] in {
    defm : DsUpdate<op, "i" # width, size>;
    defm : DsUpdate<op, "f" # width, size>;
  }
  foreach op = ["and", "or", "xor"] in
    defm : DsUpdate<op, "b" # width, size>;
  def : DsInPlace<"write", "b" # width>;
  def : DsAtomic<"cmpst", "b" # width, size, ["expected", "data"]>;
  def : DsAtomic<"cmpst", "f" # width, size, ["expected", "data"]>;
  def : DsAtomic<"mskor", "b" # width, size, ["mask", "data"]>;
  def : DsExchange<"wrxchg", "b" # width, DsShape<size, size, ["data"]>>;
  foreach op = ["wrxchg2", "wrxchg2st64"] in
    def : DsExchange<op, "b" # width, DsShape<!mul(size, 2), size, ["data0", "data1"], TwoOffsets>>;
}
def : DsExchange<"wrap", "b32", DsShape<1, 1, ["data0", "data1"]>>;
def : DsExchange<"condxchg32", "b64", DsShape<2, 2, ["data"]>>;
defm : DsUpdate<"add", "f32", 1>;
let needs = [HasAtomicF64] in
def : DsAtomic<"add", "f64", 2>;
let needs = [HasAtomicBf16] in
foreach type = ["f16", "bf16"] in
  def : DsAtomic<"pk_add", type, 1>;
// The counter at M0 changes by the number of active lanes.
let traits = [Atomic] in
foreach op = ["append", "consume"] in
  def : DsInst<op, DsForms<DsShape<1, address = [], readsM0 = 1>>.both,
               [MayLoad, MayStore, ReadsLanes]>;

// These move values between lanes and touch no memory.
foreach op = ["permute_b32", "bpermute_b32"] in
  def : DsInst<op, DsForms<DsShape<1, 1, ["data"]>>.local, [ReadsLanes]>;
def : DsInst<"swizzle_b32", DsForms<DsShape<1, address = ["data"]>>.local, [ReadsLanes]>;
def : DsInst<"nop", [DsForm<"", VgprsOnly, DsShape<0, address = [], numbers = DsOffsets<[], "">>,
                            "$name">], [HasSideEffects]>;

// Synchronisation among all waves. M0 names the resource. A value must be in an even register
// where tuples must.
class GwsForm<dag value, list<Feature> features = []>
    : Form<"", (outs), !con(value, (ins M0Reg:$m0)),
           "$name" # !if(!empty(value), "", " $value") # "<< offset:$offset>> gds"> {
  let fields = OneOffset.fields;
  let traits = [Ds, Gds, ReadsM0Early, NeedsLanes];
  let needs = features;
  let bytes = 8;
}
def EvenData : VAReg<1> { let align = 2; }
foreach op = ["init", "barrier", "sema_br"] in
  def : DsInst<"gws_" # op, [GwsForm<(ins EvenData:$value), [AlignedVgprTuples]>,
                             GwsForm<(ins V32:$value)>], [HasSideEffects]>;
foreach op = ["v", "p", "release_all"] in
  def : DsInst<"gws_sema_" # op, [GwsForm<(ins)>], [HasSideEffects]>;
let traits = [NeedsLanes] in
def : DsInst<"ordered_count", [DsForm<"", VgprsOnly, DsShape<1, address = ["value"]>, "$name", 1>],
             [HasSideEffects]>;
