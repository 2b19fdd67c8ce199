#ifndef LATHE_DIALECTS_MACH_MACHOPS_TD
#define LATHE_DIALECTS_MACH_MACHOPS_TD

include "dialects/mach/Casts.td"
include "dialects/mach/InlineAsm.td"
include "dialects/mach/MachBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Mach_Op<string mnemonic, list<Trait> traits = []> : Op<Mach_Dialect, mnemonic, traits>;

def Mach_FuncOp : Mach_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "A function of machine code";
  let description = [{
    The signature's registers say where arguments arrive and results leave. They are fixed at
    those points only: in between, the values may move.

    ```mlir
    mach.func allocated local @f(%x: !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0> {
      mach.return %x : !mach.reg<gpr x 1 at 0>
    }
    ```
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    TypeAttrOf<FunctionType>:$function_type,
    DefaultValuedAttr<Mach_Stage, "Stage::Virtual">:$stage,
    DefaultValuedAttr<Mach_Binding, "Binding::Global">:$binding,
    DefaultValuedAttr<Mach_Exposure, "Exposure::Default">:$exposure,
    OptionalAttr<StrAttr>:$section,
    OptionalAttr<I64Attr>:$alignment,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region MinSizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::FunctionType":$type)>];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
}

def Mach_ReturnOp : Mach_Op<"return", [Terminator, HasParent<"FuncOp">]> {
  let summary = "Returns its operands in the registers of the function's signature";
  let arguments = (ins Variadic<Mach_RegType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` qualified(type($values)))?";
  let hasVerifier = 1;
}

def Mach_CallOp : Mach_Op<"call"> {
  let summary = "Calls a symbol, or the address in a register";
  let description = [{
    `signature` names the registers of the arguments and results. The call overwrites the
    registers that `TargetInfo::isPreservedByCall` denies.
  }];
  let arguments = (ins
    Mach_RegOrImm:$callee,
    Variadic<Mach_RegType>:$arguments,
    TypeAttrOf<FunctionType>:$signature);
  let results = (outs Variadic<Mach_RegType>:$values);
  let assemblyFormat = [{
    $callee `(` $arguments `)` `in` $signature attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def Mach_BranchOp : Mach_Op<"br", [
    Pure, Terminator, DeclareOpInterfaceMethods<BranchOpInterface, ["areTypesCompatible"]>]> {
  let summary = "Goes to a block";
  let arguments = (ins Variadic<Mach_RegType>:$destOperands);
  let successors = (successor AnySuccessor:$dest);
  let assemblyFormat = [{
    $dest (`(` $destOperands^ `:` qualified(type($destOperands)) `)`)? attr-dict
  }];
}

def Mach_TableBranchOp : Mach_Op<"br_table", [
    Terminator, DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let summary = "Goes to one of many blocks, through a table that follows it in the code";
  let description = [{
    Each of `entries` is the number of a successor. No values are passed.

    Without `table`, `selector` is the index of an entry. With it, that symbol names the table, whose
    32-bit entries are the distances from it to the blocks, and `selector` is a block's address.

    ```mlir
    mach.br_table %index [0, 1, 1, 2] ^a, ^b, ^c : !mach.reg<gpr x 1>
    ```
  }];
  let arguments = (ins Mach_RegType:$selector, DenseI32ArrayAttr:$entries,
                       OptionalAttr<StrAttr>:$table);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let assemblyFormat = [{
    $selector (`table` $table^)? $entries $targets attr-dict `:` qualified(type($selector))
  }];
  let hasVerifier = 1;
}

def Mach_YieldOp : Mach_Op<"yield", [Pure, Terminator, AttrSizedOperandSegments]> {
  let summary = "Ends a region that runs under a lane mask";
  let description = [{
    `values` become the results of the enclosing op. `restore` is the lane mask that it saved.
  }];
  let arguments = (ins Variadic<Mach_RegType>:$values, Optional<Mach_RegType>:$restore);
  let builders = [OpBuilder<(ins CArg<"::mlir::ValueRange", "{}">:$values), [{
    build($_builder, $_state, values, ::mlir::Value());
  }]>];
  let assemblyFormat = [{
    ($values^ `:` qualified(type($values)))?
    (`restore` $restore^ `:` qualified(type($restore)))? attr-dict
  }];
  let hasVerifier = 1;
}

def Mach_ImmOp : Mach_Op<"imm", [
    Pure, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A constant operand";
  let description = [{ A floating-point constant is given by its bits. }];
  let arguments = (ins I64Prop:$value);
  let results = (outs Mach_ImmType:$result);
  let assemblyFormat = "$value attr-dict";
}

def Mach_SymbolOp : Mach_Op<"symbol", [Pure]> {
  let summary = "An operand that the assembler or linker computes from a symbol";
  let description = [{ `relocation` selects a part of the address, in the target's words. }];
  let arguments = (ins
    FlatSymbolRefAttr:$symbol,
    DefaultValuedAttr<I64Attr, "0">:$offset,
    DefaultValuedStrAttr<StrAttr, "">:$relocation);
  let results = (outs Mach_ImmType:$result);
  let assemblyFormat = "$symbol (`offset` $offset^)? (`as` $relocation^)? attr-dict";
}

def Mach_SlotOp : Mach_Op<"slot"> {
  let summary = "The offset of an object in the function's stack frame";
  let description = [{ The target's frame pass replaces it by a number. Sizes are in bytes. }];
  let arguments = (ins
    ConfinedAttr<I64Attr, [IntNonNegative]>:$size,
    ConfinedAttr<I64Attr, [IntPowerOf2]>:$alignment);
  let results = (outs Res<Mach_ImmType, "", [MemAlloc]>:$result);
  let assemblyFormat = "$size `align` $alignment attr-dict";
}

def Mach_UndefOp : Mach_Op<"undef", [Pure]> {
  let summary = "A register whose contents do not matter";
  let description = [{ It has no live range, and is never copied. }];
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Mach_PhysRegOp : Mach_Op<"physreg", [
    Pure, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "Names a physical register";
  let description = [{
    An instruction that uses the result reads whatever the register holds when it runs. Before
    stage `linear` only reserved registers, such as the stack pointer, can be named.
  }];
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Mach_PackOp : Mach_Op<"pack", [Pure]> {
  let summary = "Joins registers into a tuple";
  let description = [{
    The allocator tries to define the parts where the tuple needs them, and copies those that it
    cannot. After allocation the parts are in place, and the op emits nothing.
  }];
  let arguments = (ins Variadic<Mach_RegType>:$parts);
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = [{
    $parts attr-dict `:` qualified(type($parts)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Mach_ExtractOp : Mach_Op<"extract", [Pure]> {
  let summary = "A view of some units of a tuple";
  let description = [{ It is no copy, and keeps only the units that it covers alive. }];
  let arguments = (ins Mach_RegType:$source, I32Prop:$offset);
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = [{
    $source `[` $offset `]` attr-dict `:` qualified(type($source)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Mach_ParallelCopyOp : Mach_Op<"parallel_copy", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Copies registers within their banks, reading all before it writes any";
  let arguments = (ins Variadic<Mach_RegType>:$sources);
  let results = (outs Variadic<Mach_RegType>:$copies);
  let assemblyFormat = "$sources attr-dict `:` functional-type($sources, $copies)";
  let hasVerifier = 1;
}

def Mach_SpillOp : Mach_Op<"spill", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Copies registers to slots";
  let description = [{
    Slots are allocated like registers, in a bank of their own. Neither side needs any alignment.
    At stage `linear` the target decides where the slots are, and replaces the op.
  }];
  let arguments = (ins Mach_RegType:$source);
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Mach_ReloadOp : Mach_Op<"reload", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Copies slots to registers";
  let arguments = (ins Mach_RegType:$source);
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Mach_MovedOp : Mach_Op<"moved", [Pure]> {
  let summary = "Names a value in the registers to which earlier copies have brought it";
  let description = [{
    The allocator uses it where no single copy's result can stand for the value, as after a join.
    It emits nothing, and the allocation checker verifies the claim.
  }];
  let arguments = (ins Mach_RegType:$source);
  let results = (outs Mach_RegType:$result);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

#endif
