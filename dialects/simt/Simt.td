include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Simt_Dialect : Dialect {
  let name = "simt";
  let cppNamespace = "::lathe::simt";
  let summary = "Control flow on which the lanes of a wave may disagree";
  let description = [{
    The lanes of a wave part only on entering one of these ops, and meet again
    when it ends. A region takes no arguments and holds a CFG with one
    `simt.yield`. Every ordinary branch, inside or outside, is uniform.
  }];
}

class Simt_Op<string mnemonic, list<Trait> traits = []>
    : Op<Simt_Dialect, mnemonic, traits>;

def Simt_IfOp : Simt_Op<"if", [RecursiveMemoryEffects, NoRegionArguments]> {
  let summary = "Runs each region for the lanes that choose it";
  let description = [{
    An `if` with results has an `else`.

    ```mlir
    %r = simt.if %inside -> (f32) {
      %x = llvm.load %p : !llvm.ptr<1> -> f32
      simt.yield %x : f32
    } else {
      simt.yield %zero : f32
    }
    ```
  }];
  let arguments = (ins I1:$condition);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region AnyRegion:$thenRegion, AnyRegion:$elseRegion);
  let assemblyFormat = [{
    $condition (`->` `(` type($results)^ `)`)? $thenRegion
    (`else` $elseRegion^)? attr-dict
  }];
  let hasRegionVerifier = 1;
}

def Simt_LoopOp : Simt_Op<"loop", [NoRegionArguments]> {
  let summary = "A do-while loop that each lane leaves in its own time";
  let description = [{
    The region has one `simt.repeat`. Each lane's results are what it would
    have yielded in the iteration in which it left.

    ```mlir
    %last = simt.loop -> (i32) {
      llvm.br ^head(%zero : i32)
    ^head(%i: i32):
      %next = llvm.add %i, %one : i32
      %again = llvm.icmp "ult" %next, %limit : i32
      simt.repeat %again, ^head(%next : i32), ^done
    ^done:
      simt.yield %i : i32
    }
    ```
  }];
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "(`->` `(` type($results)^ `)`)? $body attr-dict";
  let hasRegionVerifier = 1;
}

def Simt_RepeatOp : Simt_Op<"repeat", [
    Terminator, HasParent<"LoopOp">,
    DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let summary = "Ends an iteration of a loop";
  let description = [{
    Lanes for which `again` holds go to `head`. The others wait for them at
    `done`, which holds only the loop's `simt.yield`.
  }];
  let arguments = (ins I1:$again, Variadic<AnyType>:$headOperands);
  let successors = (successor AnySuccessor:$head, AnySuccessor:$done);
  let assemblyFormat = [{
    $again `,` $head (`(` $headOperands^ `:` type($headOperands) `)`)? `,` $done
    attr-dict
  }];
}

def Simt_YieldOp : Simt_Op<"yield", [
    Pure, Terminator, ParentOneOf<["IfOp", "LoopOp"]>]> {
  let summary = "Ends a region and gives its lanes' results";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}
