include "mlir/Pass/PassBase.td"

def GcnStructurize : Pass<"gcn-structurize", "::mlir::ModuleOp"> {
  let summary = "Turn divergent control flow into simt regions";
  let description = [{
    Runs on the LLVM dialect, after switches are lowered. Every branch on which the lanes of a wave
    may disagree becomes part of a `simt.if` or a `simt.loop`. Uniform branches stay, inside those
    regions and outside. Any CFG is accepted, and no block is duplicated.
  }];
  let dependentDialects = ["::lathe::simt::SimtDialect"];
}
