// Scalar loads. The variant `indexed` adds an unsigned 32-bit register to the address.

include "dialects/gcn/tables/Operands.td"

class SmemForm<string keyword, int size, dag operands, string address>
    : Form<keyword, (outs SReg<size>:$dst), operands, "$name $dst, $base, " # address> {
  let fields = [Field<"offset", 0, 0xfffff>];
  // A load that crosses into a faulting page is replayed after part of it has arrived.
  let earlyClobbers = !if(!gt(size, 1), ["dst"], []<string>);
  let flags = [MayLoad];
  let traits = [Smem];
  let bytes = 8;
  let latency = 20;
}
class ScalarLoad<string spelling, int size>
    : Inst<"s_load_" # spelling,
           [SmemForm<"", size, (ins S64:$base), "$offset">,
            SmemForm<"indexed", size, (ins S64:$base, S32:$index), "$index<< offset:$offset>>">]>;

def : ScalarLoad<"dword", 1>;
foreach size = [2, 4, 8, 16] in
  def : ScalarLoad<"dwordx" # size, size>;

def CLOCK : Form<"", (outs S64:$dst), (ins), "$name $dst"> {
  let flags = [HasSideEffects];
  let traits = [Smem];
  let bytes = 8;
}
def : Inst<"s_memtime", [CLOCK]>;
def : Inst<"s_memrealtime", [CLOCK]>;
