#ifndef LATHE_CONVERSIONS_UPSTREAM_PASSES_TD
#define LATHE_CONVERSIONS_UPSTREAM_PASSES_TD

include "mlir/Pass/PassBase.td"

class UpstreamPass<string name> : Pass<name, "::mlir::ModuleOp">;

def ExpandVectors : UpstreamPass<"upstream-expand-vectors"> {
  let summary = "Rewrites vector ops as those that have a form in the LLVM dialect";
  let description = [{
    Contractions become outer products, and transfers become loads and stores of rows.
  }];
}

def ExpandOps : UpstreamPass<"upstream-expand-ops"> {
  let summary = "Rewrites the ops that upstream's lowerings would leave to a run-time library";
  let description = [{
    `memref.copy` becomes loops, `math.ipowi` products, and `mach.to_reg` of a memref takes its
    address. On a GPU a failed
    `cf.assert` traps, subgroup reductions become shuffles, and a `math` op with `afn` that needs a
    library becomes a polynomial. On a CPU, `math` ops that LLVM has no intrinsic for call libm.
  }];
}

def UnrollLoops : UpstreamPass<"upstream-unroll-loops"> {
  let summary = "Replaces short loops with a constant count by copies of their body";
  let description = [{
    An `scf.for` stays if it holds another loop or machine ops, or its `loop_annotation` forbids
    unrolling.
  }];
  let options = [
    Option<"threshold", "threshold", "unsigned", "256",
           "The most operations that the copies may have; one on vectors counts for each 128 bits">,
  ];
}

def RotateLoops : UpstreamPass<"upstream-rotate-loops"> {
  let summary = "Moves the test of each scf.for to its end, which saves a branch in each iteration";
}

def NarrowIndices : UpstreamPass<"upstream-narrow-indices"> {
  let summary = "Computes indices in 32 bits where that gives the same result, for a GPU";
  let description = [{
    These are the indices of static memrefs, and sums and products of work-item and workgroup ids
    that are compared with small constants. An access gets one linear index, which may exceed its
    last dimension, so only conversion to the LLVM dialect should follow.
  }];
}

def UpstreamToLlvm : UpstreamPass<"upstream-to-llvm"> {
  let summary = "Converts to the LLVM dialect, with the index width and data layout of the target";
  let description = [{
    The module needs `llvm.data_layout`. Code in a `gpu.module` goes through `convert-gpu-to-rocdl`.
    A private function gets internal linkage.
  }];
  let options = [
    Option<"barePointers", "bare-pointers", "bool", "false", "Pass a memref as one pointer">,
  ];
}

#endif
