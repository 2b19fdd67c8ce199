#ifndef LATHE_DIALECTS_MACH_INLINEASM_TD
#define LATHE_DIALECTS_MACH_INLINEASM_TD

include "dialects/mach/MachBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Mach_PlaceAttr : AttrDef<Mach_Dialect, "Place"> {
  let mnemonic = "place";
  let summary = "Where inline assembly needs one of its results or operands";
  let description = [{
    | Word | Meaning |
    |---|---|
    | `fixed N` | It starts at unit N, at this op only |
    | `align N` | Its first unit is a multiple of N, besides what the target asks of every tuple |
    | `below N` | All its units are below N |
    | `tied N` | This operand is in the registers of result N |
    | `early` | This result is written before the operands are read, so it overlaps none but one that is tied to it |
  }];
  let parameters = (ins "int":$fixed, "unsigned":$align, "unsigned":$limit, "int":$tiedTo,
                        "bool":$earlyClobber);
  let builders = [AttrBuilder<(ins "const ::lathe::mach::Place &":$place), [{
    return $_get($_ctxt, place.fixed, place.align, place.limit, place.tiedTo, place.earlyClobber);
  }]>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    Place getValue() const {
      return {getFixed(), getAlign(), getLimit(), getTiedTo(), getEarlyClobber()};
    }
  }];
}

def Mach_InlineAsmOp : Op<Mach_Dialect, "inline_asm", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Text for the assembler, with operands that the allocator places";
  let description = [{
    In the text, `$N` or `${N:modifier}` counts the results and then the operands. A register that
    the text overwrites is a result that nothing uses, `fixed` and `early`; for a flag, a result of
    its bank is enough. A reserved register is named as everywhere else: by `mach.physreg`, or by
    the type of a result.

    `volatile` keeps the op, and its order among ops with effects. `memory` says that it may read
    and write any memory. With neither it goes when its results are unused. It is never merged or
    repeated, and stays in its block.

    ```mlir
    %sum, %scc = mach.inline_asm volatile "s_add_u32 $0, $0, $3"
        ins(%a : !mach.reg<sgpr x 1> tied 0, %b : !mach.reg<sgpr x 1> fixed 7)
        outs(!mach.reg<sgpr x 1>, !mach.reg<scc x 1>)
    ```
  }];
  let arguments = (ins
    Variadic<Mach_RegOrImm>:$inputs,
    StrAttr:$text,
    TypedArrayAttrBase<Mach_PlaceAttr, "places of the results, then of the operands">:$places,
    UnitAttr:$is_volatile,
    UnitAttr:$touches_memory);
  let results = (outs Variadic<Mach_RegType>:$outputs);
  let builders = [OpBuilder<(ins
    "::mlir::TypeRange":$outputs, "::mlir::ValueRange":$inputs, "::llvm::StringRef":$text,
    "::llvm::ArrayRef<::lathe::mach::Place>":$places, "bool":$isVolatile, "bool":$touchesMemory)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    Place getResultPlace(unsigned index) {
      return ::mlir::cast<PlaceAttr>(getPlaces()[index]).getValue();
    }
    Place getOperandPlace(unsigned index) { return getResultPlace(getNumResults() + index); }
    /// The operand that is tied to a result, or -1.
    int getTiedOperand(unsigned result);
    /// Whether the op must stay although nothing uses its results.
    bool isObservable() { return getIsVolatile() || getTouchesMemory(); }
  }];
}

#endif
