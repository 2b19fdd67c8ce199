include "mlir/Pass/PassBase.td"

def LlvmToGcn : Pass<"llvm-to-gcn", "::mlir::ModuleOp"> {
  let summary = "Select GCN instructions";
  let description = [{
    Turns each prepared and structurised kernel into a `mach.func` at stage `virtual`, and gives
    its LDS variables their addresses. What has no rule is an error.
  }];
  let dependentDialects = ["::lathe::gcn::GcnDialect"];
}
