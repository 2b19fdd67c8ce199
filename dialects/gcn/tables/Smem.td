// Scalar memory. The variant `indexed` adds an unsigned 32-bit register to the address. An atomic's
// variants `rtn` and `indexed_rtn` return the old value in place of the data.

include "dialects/gcn/tables/Operands.td"

class SmemSpace<string start, dag operand, string words> {
  string prefix = start;
  dag base = operand;
  string text = words;
}
def SmemGlobal : SmemSpace<"s_", (ins S64:$base), "$base">;
def SmemBuffer : SmemSpace<"s_buffer_", (ins Descriptor:$descriptor), "$descriptor">;
def SmemScratch : SmemSpace<"s_scratch_", (ins S64:$scratch), "$scratch">;

class SmemForm<SmemSpace space, bit indexed, string suffix, dag results, dag data, string before,
               string after, list<Field> modifiers>
    : Form<!if(indexed, "indexed" # !if(!empty(suffix), "", "_"), "") # suffix, results,
           !con(data, space.base, !if(indexed, (ins S32:$index), (ins))),
           "$name " # before # space.text #
               !if(indexed, ", $index<< offset:$offset>>", ", $offset") # after> {
  let fields = !listconcat([Field<"offset", 0, 0xfffff>], modifiers);
  let traits = [Smem];
  let bytes = 8;
  let latency = 20;
}
class SmemLoadForm<SmemSpace space, bit indexed, int size>
    : SmemForm<space, indexed, "", (outs SReg<size>:$dst), (ins), "$dst, ", BitText<"glc">.value,
               [BitField<"glc">]> {
  // A load that crosses into a faulting page is replayed after part of it has arrived.
  let earlyClobbers = !if(!gt(size, 1), ["dst"], []<string>);
}
class SmemReturnForm<SmemSpace space, bit indexed, int size>
    : SmemForm<space, indexed, "rtn", (outs SReg<size>:$dst), (ins SReg<size>:$data), "$data, ",
               " glc", []> {
  let ties = [Tie<"dst", "data">];
}
class Dwords<int size> { string name = !if(!eq(size, 1), "dword", "dwordx" # size); }

let flags = [MayLoad] in
class ScalarLoad<SmemSpace space, int size>
    : Inst<space.prefix # "load_" # Dwords<size>.name,
           !foreach(indexed, [0, 1], SmemLoadForm<space, indexed, size>)>;
// What it writes stays in the scalar cache until s_dcache_wb.
let flags = [MayStore], traits = [NeedsLanes] in
class ScalarStore<SmemSpace space, int size>
    : Inst<space.prefix # "store_" # Dwords<size>.name,
           !foreach(indexed, [0, 1], SmemForm<space, indexed, "", (outs), (ins SReg<size>:$data),
                                              "$data, ", BitText<"glc">.value, [BitField<"glc">]>)>;
let flags = [MayLoad, MayStore], traits = [Atomic, NeedsLanes] in
class ScalarAtomic<SmemSpace space, string op, int size>
    : Inst<space.prefix # "atomic_" # op, !listconcat(
          !foreach(indexed, [0, 1], SmemForm<space, indexed, "", (outs), (ins SReg<size>:$data),
                                             "$data, ", "", []>),
          !foreach(indexed, [0, 1], SmemReturnForm<space, indexed, size>))>;

foreach space = [SmemGlobal, SmemBuffer, SmemScratch] in
  foreach size = [1, 2, 4] in {
    def : ScalarLoad<space, size>;
    def : ScalarStore<space, size>;
  }
foreach space = [SmemGlobal, SmemBuffer] in {
  def : ScalarLoad<space, 8>;
  def : ScalarLoad<space, 16>;
  foreach op = IntegerAtomics in {
    def : ScalarAtomic<space, op, 1>;
    def : ScalarAtomic<space, op # "_x2", 2>;
  }
  def : ScalarAtomic<space, "cmpswap", 2>;
  def : ScalarAtomic<space, "cmpswap_x2", 4>;
}

class SmemControlForm<dag results, string text> : Form<"", results, (ins), text> {
  let traits = [Smem];
  let bytes = 8;
}
class SmemHint<string spelling, SmemSpace space, string before = "", list<Field> numbers = []>
    : Inst<spelling, !foreach(indexed, [0, 1],
                              SmemForm<space, indexed, "", (outs), (ins), before, "", numbers>)>;
let flags = [HasSideEffects] in {
  foreach clock = ["memtime", "memrealtime"] in
    def : Inst<"s_" # clock, [SmemControlForm<(outs S64:$dst), "$name $dst">]>;
  foreach op = ["inv", "inv_vol", "wb", "wb_vol"] in
    def : Inst<"s_dcache_" # op, [SmemControlForm<(outs), "$name">]>;
  def : SmemHint<"s_dcache_discard", SmemGlobal>;
  def : SmemHint<"s_dcache_discard_x2", SmemGlobal>;
  def : SmemHint<"s_atc_probe", SmemGlobal, "$probe, ", [Field<"probe", 0, 7>]>;
  def : SmemHint<"s_atc_probe_buffer", SmemBuffer, "$probe, ", [Field<"probe", 0, 7>]>;
}
