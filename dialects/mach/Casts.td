// The ops at the edges of machine code that stands inside ordinary code.

#ifndef LATHE_DIALECTS_MACH_CASTS_TD
#define LATHE_DIALECTS_MACH_CASTS_TD

include "dialects/mach/MachBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Mach_CastOp<string mnemonic>
    : Op<Mach_Dialect, mnemonic, [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Mach_ToRegOp : Mach_CastOp<"to_reg"> {
  let summary = "Puts an ordinary value in registers";
  let description = [{
    The value's bits fill the registers from the lowest up, and any others are undefined. A memref
    gives the address of its first element. No copy is made if the value is in that bank already.

    ```mlir
    %r = mach.to_reg %v : vector<4xf32> to !mach.reg<vgpr x 4>
    ```
  }];
  let arguments = (ins AnyType:$source);
  let results = (outs Mach_RegType:$result);
}

def Mach_FromRegOp : Mach_CastOp<"from_reg"> {
  let summary = "Reads registers as an ordinary value";
  let description = [{
    The reverse of `mach.to_reg`, for any type but a memref.

    ```mlir
    %v = mach.from_reg %r : !mach.reg<vgpr x 4> to vector<4xf32>
    ```
  }];
  let arguments = (ins Mach_RegType:$source);
  let results = (outs AnyType:$result);
}

def Mach_TakenOp : Op<Mach_Dialect, "taken", [MemoryEffects<[MemRead]>]> {
  let summary = "1 if a branch instruction would be taken, and else 0";
  let description = [{
    It stands for a machine branch while the code around it is in the LLVM dialect, and selection
    brings the branch back. `fields` are the instruction's properties.

    ```mlir
    %t = mach.taken "gcn.s_cbranch_scc1" {} (%scc) : !mach.reg<scc x 1>
    ```
  }];
  let arguments = (ins StrAttr:$instruction, DictionaryAttr:$fields,
                       Variadic<Mach_RegOrImm>:$sources);
  let results = (outs I32:$result);
  let assemblyFormat = [{
    $instruction $fields `(` $sources `)` attr-dict (`:` qualified(type($sources))^)?
  }];
}

#endif
