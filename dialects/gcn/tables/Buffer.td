// Vector memory instructions that go through a descriptor in four SGPRs. Operands are in the
// assembler's order: data, address, descriptor, scalar offset.
//
// The address is a byte offset with the variant `offen`, an index with `idxen`, the index and then
// the offset with `bothen`, and otherwise absent. Cache bits are as in Flat.td.

include "dialects/gcn/tables/Operands.td"

class BufferAddressing<string keyword, dag operands> {
  string variant = keyword;
  dag address = operands;
}
defvar BufferModes = [BufferAddressing<"", (ins)>, BufferAddressing<"offen", (ins V32:$address)>,
                      BufferAddressing<"idxen", (ins V32:$address)>,
                      BufferAddressing<"bothen", (ins V64:$address)>];
def Descriptor : SReg<4>;
def ScalarOffset : Operand<[SGPR], 1, Imm<0, 64>>;

class BufferForm<BufferAddressing mode, dag results, dag data, bit scoped>
    : Form<mode.variant, results,
           !con(data, mode.address, (ins Descriptor:$descriptor, ScalarOffset:$soffset)),
           "$name " # !if(!empty(results), "$data, ", "$dst, ") #
               !if(!empty(mode.address), "off", "$address") # ", $descriptor, $soffset" #
               !if(!empty(mode.variant), "",
                   !if(!eq(mode.variant, "bothen"), " idxen offen", " " # mode.variant)) #
               "<< offset:$offset>>" # BitText<"sc0", !if(scoped, "sc0", "glc")>.value #
               BitText<"nt", !if(scoped, "nt", "slc")>.value #
               !if(scoped, BitText<"sc1">.value, "")> {
  let fields = [Field<"offset", 0, 4095>, BitField<"sc0">, Field<"sc1", 0, scoped>, BitField<"nt">,
                Scope];
  let traits = [Vmem];
  let needs = !if(scoped, [ScopeBits], []<Feature>);
  let bytes = 8;
  let latency = 80;
}
class BufferAccess<string spelling, dag results, dag data, Flag access>
    : Inst<"buffer_" # spelling,
           !listflatten(!foreach(mode, BufferModes, [BufferForm<mode, results, data, 1>,
                                                     BufferForm<mode, results, data, 0>]))> {
  let flags = [access];
}
class BufferLoad<string type, int size>
    : BufferAccess<"load_" # type, (outs VReg<size>:$dst), (ins), MayLoad>;
class BufferStore<string type, int size>
    : BufferAccess<"store_" # type, (outs), (ins VReg<size>:$data), MayStore>;

foreach type = ["ubyte", "sbyte", "ushort", "sshort", "dword"] in
  def : BufferLoad<type, 1>;
foreach type = ["byte", "short", "byte_d16_hi", "short_d16_hi", "dword"] in
  def : BufferStore<type, 1>;
foreach size = 2...4 in {
  def : BufferLoad<"dwordx" # size, size>;
  def : BufferStore<"dwordx" # size, size>;
}
