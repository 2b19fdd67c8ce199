include "dialects/gcn/GcnBase.td"
include "dialects/mach/MachBase.td"
include "dialects/mach/MachInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"

def Gcn_IfOp : Op<Gcn_Dialect, "if", [
    NoRegionArguments, DeclareOpInterfaceMethods<Mach_MaskedRegionOpInterface>]> {
  let summary = "Runs the first region for the active lanes in a mask, and the second for the rest";
  let description = [{
    Each region is a CFG with one `mach.yield`. Results are VGPRs or AGPRs, and an `if` that has any
    needs an `else`. `gcn-save-masks` adds `save`, and the yields' `restore`. SCC is overwritten.

    ```mlir
    %r = gcn.if %inside : !mach.reg<sgpr x 2> -> (!mach.reg<vgpr x 1>) {
      %x = gcn.ds_read_b32 %address : (!mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
      mach.yield %x : !mach.reg<vgpr x 1>
    } else {
      mach.yield %zero : !mach.reg<vgpr x 1>
    }
    ```
  }];
  let arguments = (ins Mach_RegType:$mask, Optional<Mach_RegType>:$saved);
  let results = (outs Variadic<Mach_RegType>:$values);
  let regions = (region AnyRegion:$thenRegion, AnyRegion:$elseRegion);
  let assemblyFormat = [{
    $mask `:` qualified(type($mask)) (`save` $saved^ `:` qualified(type($saved)))?
    (`->` `(` qualified(type($values))^ `)`)? $thenRegion (`else` $elseRegion^)? attr-dict
  }];
  let hasRegionVerifier = 1;
}

def Gcn_LoopOp : Op<Gcn_Dialect, "loop", [
    NoRegionArguments, DeclareOpInterfaceMethods<Mach_MaskedRegionOpInterface>]> {
  let summary = "A do-while loop that each lane leaves in its own time";
  let description = [{
    The region is a CFG with one `gcn.repeat`, which alone leads to its `mach.yield`. Values that go
    round the loop may be SGPRs, but results are VGPRs or AGPRs. SCC is overwritten.

    ```mlir
    %last = gcn.loop -> (!v) {
      mach.br ^head(%first : !v)
    ^head(%i: !v):
      %next = gcn.v_add_u32 %i, %step : (!v, !v) -> !v
      %again = gcn.v_cmp_lt_u32 %next, %limit : (!v, !v) -> !mask
      gcn.repeat %again : !mask, ^head(%next : !v), ^done
    ^done:
      mach.yield %next : !v
    }
    ```
  }];
  let results = (outs Variadic<Mach_RegType>:$values);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "(`->` `(` qualified(type($values))^ `)`)? $body attr-dict";
  let hasRegionVerifier = 1;
}

def Gcn_RepeatOp : Op<Gcn_Dialect, "repeat", [
    Terminator, AttrSizedOperandSegments, HasParent<"LoopOp">,
    DeclareOpInterfaceMethods<BranchOpInterface, ["areTypesCompatible"]>]> {
  let summary = "Ends an iteration of a loop";
  let description = [{
    Switches off the lanes that are not in `again`, and goes to `head` if any remains. Otherwise it
    switches on the lanes that entered the loop, and goes to `done`. `gcn-save-masks` adds
    `restore`, which holds those lanes. SCC is overwritten.
  }];
  let arguments = (ins
    Mach_RegType:$again,
    Optional<Mach_RegType>:$restore,
    Variadic<Mach_RegType>:$headOperands);
  let successors = (successor AnySuccessor:$head, AnySuccessor:$done);
  let assemblyFormat = [{
    $again `:` qualified(type($again)) (`restore` $restore^ `:` qualified(type($restore)))? `,`
    $head (`(` $headOperands^ `:` qualified(type($headOperands)) `)`)? `,` $done attr-dict
  }];
  let hasVerifier = 1;
}
