// What the instructions that move data between memory and vector registers share.

#ifndef LATHE_DIALECTS_GCN_TABLES_MEMORYFORMS_TD
#define LATHE_DIALECTS_GCN_TABLES_MEMORYFORMS_TD

include "dialects/gcn/tables/Operands.td"

// The chips that spell the cache policy alike and take data in the same banks. All the data of one
// instruction must be in one bank.
class MemoryVersion<list<Feature> features, list<Bank> files, bit hasScopes = 0> {
  list<Feature> needs = features;
  list<Bank> banks = files;
  bit scoped = hasScopes;
  string sc0 = !if(hasScopes, "sc0", "glc");
}
def Scoped : MemoryVersion<[ScopeBits], [VGPR, AGPR], 1>;
def Unified : MemoryVersion<[UnifiedRegisterFile], [VGPR, AGPR]>;
def VgprsOnly : MemoryVersion<[], [VGPR]>;
defvar VmemVersions = [Scoped, Unified, VgprsOnly];

// An operand or a result in the version's banks, or nothing if it has no units.
class DataIn<MemoryVersion version, int size, string name = "data"> {
  dag value = !if(size, !dag(ins, [Operand<version.banks, size>], [name]), (ins));
}
class DataOut<MemoryVersion version, int size> {
  dag value = !if(size, (outs Operand<version.banks, size>:$dst), (outs));
}

// What an access does with its data. A load that `merges` writes half a register, and takes the
// old value as a last operand. With SRAM ECC on, the other half is lost all the same.
class Transfer<list<Flag> properties, int resultUnits, int dataUnits, list<Trait> kinds = []> {
  list<Flag> flags = properties;
  list<Trait> traits = kinds;
  list<Feature> needs = [];
  int result = resultUnits;
  int data = dataUnits;
  bit merges = 0;
  bit isAtomic = 0;
  bit usesLds = 0;
}
class Loading<int size> : Transfer<[MayLoad], size, 0>;
def LoadingHalf : Loading<1> { let merges = 1; }
class Storing<int size> : Transfer<[MayStore], 0, size>;
class Updating<int size, int dataSize, list<Feature> features = []>
    : Transfer<[MayLoad, MayStore], size, dataSize, [Atomic]> {
  let needs = features;
  let isAtomic = 1;
}
// The data goes to or comes from LDS, at M0 plus the offset plus a stride for each lane.
def LdsTransfer : Transfer<[MayLoad, MayStore], 0, 0, [LdsDma, ReadsM0Early]> { let usesLds = 1; }

class LastOperands<MemoryVersion version, Transfer transfer> {
  dag value = !if(transfer.usesLds, (ins M0Reg:$lds),
                  DataIn<version, !if(transfer.merges, 1, 0), "old">.value);
}
class ReturningVariant<string keyword, Transfer transfer> {
  string value = !cond(!not(!and(transfer.isAtomic, !gt(transfer.result, 0))): keyword,
                       !empty(keyword): "rtn", true: keyword # "_rtn");
}

// On chips without scope bits `sc0` is glc and `nt` is slc. An atomic has no field `sc0`, since
// that bit says whether it returns.
class CachePolicy<MemoryVersion version, Transfer transfer> {
  list<Field> fields = !listconcat(!if(transfer.isAtomic, []<Field>, [BitField<"sc0">]),
                                   [Field<"sc1", 0, version.scoped>, BitField<"nt">, Scope]);
  string text = !cond(!not(transfer.isAtomic): BitText<"sc0", version.sc0>.value,
                      !eq(transfer.result, 0): "", true: " " # version.sc0) #
                BitText<"nt", !if(version.scoped, "nt", "slc")>.value #
                !if(version.scoped, BitText<"sc1">.value, "");
}

defvar NarrowLoads = ["ubyte", "sbyte", "ushort", "sshort", "dword"];
defvar HalfLoads = ["ubyte_d16", "ubyte_d16_hi", "sbyte_d16", "sbyte_d16_hi", "short_d16",
                    "short_d16_hi"];
defvar NarrowStores = ["byte", "short", "byte_d16_hi", "short_d16_hi", "dword"];

#endif
