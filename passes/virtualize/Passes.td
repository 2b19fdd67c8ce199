include "mlir/Pass/PassBase.td"

def Virtualize : Pass<"mach-virtualize", "::mlir::ModuleOp"> {
  let summary = "Turns physical registers back into values, keeping those of the ABI";
  let description = [{
    Takes each function at stage `linear` or `final` to stage `virtual`, and leaves those that are
    there already. An empty signature stands for every register that the C convention can pass. The
    old frame keeps its contents, beside what a new allocation adds.
  }];
}
