// Vector memory instructions that go through a descriptor in four SGPRs. Operands are in the
// assembler's order: data, address, descriptor, scalar offset.
//
// The address is a byte offset with the variant `offen`, an index with `idxen`, the index and then
// the offset with `bothen`, and otherwise absent. An atomic's variants `rtn`, `offen_rtn` and so on
// return the old value in place of the data, and so in the low half for `cmpswap`.

include "dialects/gcn/tables/MemoryForms.td"

class BufferAddressing<string keyword, dag operands, string words = " " # keyword> {
  string variant = keyword;
  dag address = operands;
  string text = words;
}
defvar BufferModes = [BufferAddressing<"", (ins), "">,
                      BufferAddressing<"offen", (ins V32:$address)>,
                      BufferAddressing<"idxen", (ins V32:$address)>,
                      BufferAddressing<"bothen", (ins V64:$address), " idxen offen">];

// A typed access has the data format in the low four bits of `format`, and the number format above.
class BufferForm<BufferAddressing mode, MemoryVersion version, Transfer transfer, string mnemonic,
                 bit typed>
    : Form<ReturningVariant<mode.variant, transfer>.value, DataOut<version, transfer.result>.value,
           !con(DataIn<version, transfer.data>.value, mode.address,
                (ins Descriptor:$descriptor, ScalarOffset:$soffset),
                LastOperands<version, transfer>.value),
           mnemonic # !cond(transfer.data: " $data, ", transfer.result: " $dst, ", true: " ") #
               !if(!empty(mode.address), "off", "$address") # ", $descriptor, $soffset" #
               !if(typed, " format:$format", "") # mode.text # "<< offset:$offset>>" #
               CachePolicy<version, transfer>.text # !if(transfer.usesLds, " lds", "")> {
  let fields = !listconcat([Field<"offset", 0, 4095>], CachePolicy<version, transfer>.fields,
                           !if(typed, [Field<"format", 0, 127>], []<Field>));
  let ties = !cond(transfer.merges: [Tie<"dst", "old">],
                   !and(transfer.isAtomic, !gt(transfer.result, 0)): [Tie<"dst", "data">],
                   true: []<Tie>);
  let flags = transfer.flags;
  let traits = !listconcat([Vmem], transfer.traits);
  let needs = !listconcat(version.needs, transfer.needs);
  let bytes = 8;
  let latency = 80;
}
class BufferForms<Transfer transfer, string mnemonic = "$name", bit typed = 0> {
  list<Form> value = !listflatten(!foreach(
      mode, BufferModes,
      !foreach(version, VmemVersions, BufferForm<mode, version, transfer, mnemonic, typed>)));
}
class BufferAccess<string spelling, Transfer transfer>
    : Inst<"buffer_" # spelling, BufferForms<transfer>.value>;
class TypedAccess<string spelling, Transfer transfer>
    : Inst<"tbuffer_" # spelling, BufferForms<transfer, typed = 1>.value>;
class BufferLoadToLds<string type>
    : Inst<"buffer_load_lds_" # type, BufferForms<LdsTransfer, "buffer_load_" # type>.value>;
class BufferAtomic<string op, int size, list<Feature> toReturn = []>
    : Inst<"buffer_atomic_" # op, !listconcat(BufferForms<Updating<0, size>>.value,
                                              BufferForms<Updating<size, size, toReturn>>.value)>;

foreach type = NarrowLoads in {
  def : BufferAccess<"load_" # type, Loading<1>>;
  def : BufferLoadToLds<type>;
}
foreach type = !listconcat(HalfLoads, ["format_d16_hi_x"]) in
  def : BufferAccess<"load_" # type, LoadingHalf>;
foreach type = !listconcat(NarrowStores, ["format_d16_hi_x"]) in
  def : BufferAccess<"store_" # type, Storing<1>>;
foreach size = 2...4 in {
  def : BufferAccess<"load_dwordx" # size, Loading<size>>;
  def : BufferAccess<"store_dwordx" # size, Storing<size>>;
}
def : BufferLoadToLds<"format_x">;
let needs = [HasWideLdsDma] in
foreach size = 3...4 in
  def : BufferLoadToLds<"dwordx" # size>;

multiclass Formatted<string channels, int size> {
  def : BufferAccess<"load_format_" # channels, Loading<size>>;
  def : BufferAccess<"store_format_" # channels, Storing<size>>;
  def : TypedAccess<"load_format_" # channels, Loading<size>>;
  def : TypedAccess<"store_format_" # channels, Storing<size>>;
}
foreach count = 1...4 in {
  defm : Formatted<!substr("xyzw", 0, count), count>;
  defm : Formatted<"d16_" # !substr("xyzw", 0, count), !div(!add(count, 1), 2)>;
}

foreach op = IntegerAtomics in {
  def : BufferAtomic<op, 1>;
  def : BufferAtomic<op # "_x2", 2>;
}
// The data is the new value, then the expected one.
def : BufferAtomic<"cmpswap", 2>;
def : BufferAtomic<"cmpswap_x2", 4>;
let needs = [HasGlobalAtomicFadd] in
foreach op = ["add_f32", "pk_add_f16"] in
  def : BufferAtomic<op, 1, toReturn = [HasGlobalAtomicFaddRtn]>;
let needs = [HasAtomicF64] in
foreach op = ["add", "min", "max"] in
  def : BufferAtomic<op # "_f64", 2>;
let needs = [HasBufferAtomicBf16] in
def : BufferAtomic<"pk_add_bf16", 1>;

let assembly = "$name $descriptor, $soffset<< offset:$offset>> lds" #
               CachePolicy<VgprsOnly, LdsTransfer>.text in
def STORE_FROM_LDS : BufferForm<BufferModes[0], VgprsOnly, LdsTransfer, "", 0>;
let needs = [HasStoreFromLds] in
def : Inst<"buffer_store_lds_dword", [STORE_FROM_LDS]>;
