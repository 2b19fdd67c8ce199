// Vector memory instructions. Operands are in the assembler's order: address, data, scalar base.
//
// With the variant `saddr`, a global address is a scalar base plus an unsigned 32-bit VGPR, and a
// scratch address is an SGPR. A scratch address is the offset alone with `off`, and a VGPR plus an
// SGPR with `both`. An atomic's variants `rtn` and `saddr_rtn` return the old value.

include "dialects/gcn/tables/MemoryForms.td"

class Addressing<string keyword, dag first, string firstText, dag last, string lastText,
                 int lowest = -4096, list<Trait> kinds = []> {
  string variant = keyword;
  dag before = first;
  dag after = last;
  string beforeText = firstText;
  string afterText = lastText;
  Field offset = Field<"offset", lowest, 4095>;
  list<Trait> traits = kinds;
  list<Feature> needs = [];
}
def FlatAddress : Addressing<"", (ins V64:$address), "$address", (ins), "", 0, [Flat]>;
def GlobalVector : Addressing<"", (ins V64:$address), "$address", (ins), ", off">;
def GlobalScalar : Addressing<"saddr", (ins V32:$index), "$index", (ins S64:$base), ", $base">;
def ScratchVector : Addressing<"", (ins V32:$address), "$address", (ins), ", off">;
def ScratchScalar : Addressing<"saddr", (ins), "off", (ins S32:$address), ", $address">;
let needs = [ArchitectedScratch] in {
  def ScratchOffset : Addressing<"off", (ins), "off", (ins), ", off", 0>;
  def ScratchBoth : Addressing<"both", (ins V32:$index), "$index", (ins S32:$base), ", $base">;
}
defvar GlobalModes = [GlobalVector, GlobalScalar];
defvar ScratchModes = [ScratchVector, ScratchScalar, ScratchOffset, ScratchBoth];

// Before there were scope bits, a load to LDS was the plain load, named `oldName`, with a modifier.
class VmemForm<Addressing mode, MemoryVersion version, Transfer transfer, string oldName>
    : Form<ReturningVariant<mode.variant, transfer>.value, DataOut<version, transfer.result>.value,
           !con(mode.before, DataIn<version, transfer.data>.value, mode.after,
                LastOperands<version, transfer>.value),
           !if(version.scoped, "$name", oldName) # !if(transfer.result, " $dst, ", " ") #
               mode.beforeText # !if(transfer.data, ", $data", "") # mode.afterText #
               "<< offset:$offset>>" # CachePolicy<version, transfer>.text #
               !if(!and(transfer.usesLds, !not(version.scoped)), " lds", "")> {
  let fields = !listconcat([mode.offset], CachePolicy<version, transfer>.fields);
  let ties = !if(transfer.merges, [Tie<"dst", "old">], []<Tie>);
  let flags = transfer.flags;
  let traits = !listconcat([Vmem], mode.traits, transfer.traits);
  let needs = !listconcat(mode.needs, version.needs, transfer.needs);
  let bytes = 8;
  let latency = 80;
}
class VmemForms<list<Addressing> modes, Transfer transfer, string oldName = "$name",
                list<MemoryVersion> versions = VmemVersions> {
  list<Form> value = !listflatten(!foreach(
      mode, modes, !foreach(version, versions, VmemForm<mode, version, transfer, oldName>)));
}

class Access<string spelling, list<Addressing> modes, Transfer transfer>
    : Inst<spelling, VmemForms<modes, transfer>.value>;
class LoadToLds<string space, list<Addressing> modes, string type>
    : Inst<space # "_load_lds_" # type,
           VmemForms<modes, LdsTransfer, space # "_load_" # type>.value>;
class Rmw<string spelling, list<Addressing> modes, int size, int dataSize = size,
          list<Feature> toReturn = [], list<MemoryVersion> returning = VmemVersions>
    : Inst<spelling, !listconcat(VmemForms<modes, Updating<0, dataSize>>.value,
                                 VmemForms<modes, Updating<size, dataSize, toReturn>,
                                           versions = returning>.value)>;

multiclass LoadsAndStores<string space, list<Addressing> modes> {
  foreach type = NarrowLoads in
    def : Access<space # "_load_" # type, modes, Loading<1>>;
  foreach type = HalfLoads in
    def : Access<space # "_load_" # type, modes, LoadingHalf>;
  foreach type = NarrowStores in
    def : Access<space # "_store_" # type, modes, Storing<1>>;
  foreach size = 2...4 in {
    def : Access<space # "_load_dwordx" # size, modes, Loading<size>>;
    def : Access<space # "_store_dwordx" # size, modes, Storing<size>>;
  }
}
multiclass Atomics<string space, list<Addressing> modes, Feature addsF32,
                   list<MemoryVersion> returnsF32 = VmemVersions> {
  foreach op = IntegerAtomics in {
    def : Rmw<space # "_atomic_" # op, modes, 1>;
    def : Rmw<space # "_atomic_" # op # "_x2", modes, 2>;
  }
  // The data is the new value, then the expected one.
  def : Rmw<space # "_atomic_cmpswap", modes, 1, 2>;
  def : Rmw<space # "_atomic_cmpswap_x2", modes, 2, 4>;
  let needs = [addsF32] in
  foreach op = ["add_f32", "pk_add_f16"] in
    def : Rmw<space # "_atomic_" # op, modes, 1, 1, [HasGlobalAtomicFaddRtn], returnsF32>;
  let needs = [HasAtomicBf16] in
  def : Rmw<space # "_atomic_pk_add_bf16", modes, 1>;
  let needs = [HasAtomicF64] in
  foreach op = ["add", "min", "max"] in
    def : Rmw<space # "_atomic_" # op # "_f64", modes, 2>;
}

defm : LoadsAndStores<"global", GlobalModes>;
defm : LoadsAndStores<"flat", [FlatAddress]>;
defm : LoadsAndStores<"scratch", ScratchModes>;
// With scope bits, the assembler refuses to return these sums in an AGPR.
defm : Atomics<"global", GlobalModes, HasGlobalAtomicFadd,
               [MemoryVersion<[ScopeBits], [VGPR], 1>, Unified]>;
defm : Atomics<"flat", [FlatAddress], HasFlatAtomicFadd>;
foreach type = NarrowLoads in {
  def : LoadToLds<"global", GlobalModes, type>;
  def : LoadToLds<"scratch", ScratchModes, type>;
}
let needs = [HasWideLdsDma] in
foreach size = 3...4 in
  def : LoadToLds<"global", GlobalModes, "dwordx" # size>;

class CacheForm<bit scoped, bit hasBits = scoped>
    : Form<"", (outs), (ins),
           "$name" # !if(scoped, BitText<"sc0">.value # BitText<"sc1">.value, "")> {
  let fields = !if(hasBits, [Field<"sc0", 0, scoped>, Field<"sc1", 0, scoped>], []<Field>);
  let flags = [HasSideEffects];
  let traits = [Vmem, CacheControl];
  let needs = !if(scoped, [ScopeBits], []<Feature>);
  let bytes = 8;
}
let needs = [L2Writeback] in
def : Inst<"buffer_wbl2", [CacheForm<1>, CacheForm<0, 1>]>;
def : Inst<"buffer_inv", [CacheForm<1>]>;
let needs = [HasL1Invalidate] in
foreach op = ["wbinvl1", "wbinvl1_vol"] in
  def : Inst<"buffer_" # op, [CacheForm<0>]>;
let needs = [HasL1Invalidate, L2Writeback] in
def : Inst<"buffer_invl2", [CacheForm<0>]>;
