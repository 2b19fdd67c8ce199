// Vector memory instructions. Operands are in the assembler's order: address, data, scalar base.
//
// With the variant `saddr`, a global address is a scalar base plus an unsigned 32-bit VGPR, and a
// scratch address is an SGPR. With `off`, a scratch address is the offset alone. An atomic's
// variants `rtn` and `saddr_rtn` return the old value.
//
// On chips without scope bits `sc0` is glc and `nt` is slc.

include "dialects/gcn/tables/Operands.td"

class Addressing<string keyword, dag first, string firstText, dag last, string lastText,
                 int lowest = -4096, list<Trait> kinds = []> {
  string variant = keyword;
  dag before = first;
  dag after = last;
  string beforeText = firstText;
  string afterText = lastText;
  Field offset = Field<"offset", lowest, 4095>;
  list<Trait> traits = kinds;
}
def FlatAddress : Addressing<"", (ins V64:$address), "$address", (ins), "", 0, [Flat]>;
def GlobalVector : Addressing<"", (ins V64:$address), "$address", (ins), ", off">;
def GlobalScalar : Addressing<"saddr", (ins V32:$index), "$index", (ins S64:$base), ", $base">;
def ScratchVector : Addressing<"", (ins V32:$address), "$address", (ins), ", off">;
def ScratchScalar : Addressing<"saddr", (ins), "off", (ins S32:$address), ", $address">;
def ScratchOffset : Addressing<"off", (ins), "off", (ins), ", off", 0>;

class VmemForm<Addressing mode, dag results, dag data, bit atomic, bit scoped,
               list<Feature> features>
    : Form<!if(!and(atomic, !not(!empty(results))),
               !if(!empty(mode.variant), "rtn", mode.variant # "_rtn"), mode.variant),
           results, !con(mode.before, data, mode.after),
           "$name " # !if(!empty(results), "", "$dst, ") # mode.beforeText #
               !if(!empty(data), "", ", $data") # mode.afterText # "<< offset:$offset>>" #
               !cond(!not(atomic): BitText<"sc0", !if(scoped, "sc0", "glc")>.value,
                     !empty(results): "", true: !if(scoped, " sc0", " glc")) #
               BitText<"nt", !if(scoped, "nt", "slc")>.value #
               !if(scoped, BitText<"sc1">.value, "")> {
  let fields = !listconcat([mode.offset], !if(atomic, []<Field>, [BitField<"sc0">]),
                           [Field<"sc1", 0, scoped>, BitField<"nt">, Scope]);
  let traits = !listconcat([Vmem], mode.traits, !if(atomic, [Atomic], []<Trait>));
  let needs = !listconcat(features, !if(scoped, [ScopeBits], []<Feature>));
  let bytes = 8;
  let latency = 80;
}
class VmemForms<list<Addressing> modes, dag results, dag data, bit atomic = 0,
                list<Feature> features = []> {
  list<Form> value =
      !listconcat(!foreach(mode, modes, VmemForm<mode, results, data, atomic, 1, features>),
                  !foreach(mode, modes, VmemForm<mode, results, data, atomic, 0, features>));
}

let flags = [MayLoad] in
class Load<string spelling, list<Addressing> modes, list<Bank> files, int size>
    : Inst<spelling, VmemForms<modes, (outs Operand<files, size>:$dst), (ins)>.value>;
let flags = [MayStore] in
class Store<string spelling, list<Addressing> modes, list<Bank> files, int size>
    : Inst<spelling, VmemForms<modes, (outs), (ins Operand<files, size>:$data)>.value>;
let flags = [MayLoad, MayStore] in
class Rmw<string spelling, list<Addressing> modes, int size, int dataSize = size,
          list<Feature> toReturn = []>
    : Inst<spelling, !listconcat(
          VmemForms<modes, (outs), (ins VReg<dataSize>:$data), 1>.value,
          VmemForms<modes, (outs VReg<size>:$dst), (ins VReg<dataSize>:$data), 1, toReturn>.value)>;

multiclass LoadsAndStores<string space, list<Addressing> modes, list<Bank> files = [VGPR]> {
  foreach type = ["ubyte", "sbyte", "ushort", "sshort", "dword"] in
    def : Load<space # "_load_" # type, modes, files, 1>;
  foreach type = ["byte", "short", "byte_d16_hi", "short_d16_hi", "dword"] in
    def : Store<space # "_store_" # type, modes, files, 1>;
  foreach size = 2...4 in {
    def : Load<space # "_load_dwordx" # size, modes, files, size>;
    def : Store<space # "_store_dwordx" # size, modes, files, size>;
  }
}
multiclass Atomics<string space, list<Addressing> modes, Feature addsF32> {
  foreach op = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc",
                "dec"] in {
    def : Rmw<space # "_atomic_" # op, modes, 1>;
    def : Rmw<space # "_atomic_" # op # "_x2", modes, 2>;
  }
  // The data is the new value, then the expected one.
  def : Rmw<space # "_atomic_cmpswap", modes, 1, 2>;
  def : Rmw<space # "_atomic_cmpswap_x2", modes, 2, 4>;
  let needs = [addsF32] in {
    def : Rmw<space # "_atomic_add_f32", modes, 1, toReturn = [HasGlobalAtomicFaddRtn]>;
    def : Rmw<space # "_atomic_pk_add_f16", modes, 1, toReturn = [HasGlobalAtomicFaddRtn]>;
  }
  let needs = [HasAtomicF64] in
  foreach op = ["add", "min", "max"] in
    def : Rmw<space # "_atomic_" # op # "_f64", modes, 2>;
}

defm : LoadsAndStores<"global", [GlobalVector, GlobalScalar]>;
defm : LoadsAndStores<"flat", [FlatAddress]>;
let needs = [ArchitectedScratch] in
defm : LoadsAndStores<"scratch", [ScratchVector, ScratchScalar, ScratchOffset], [VGPR, AGPR]>;
defm : Atomics<"global", [GlobalVector, GlobalScalar], HasGlobalAtomicFadd>;
defm : Atomics<"flat", [FlatAddress], HasFlatAtomicFadd>;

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
def : Inst<"buffer_wbinvl1_vol", [CacheForm<0>]>;
let needs = [HasL1Invalidate, L2Writeback] in
def : Inst<"buffer_invl2", [CacheForm<0>]>;
