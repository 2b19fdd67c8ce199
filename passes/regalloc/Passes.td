include "mlir/Pass/PassBase.td"

def AssignRegisters : Pass<"mach-assign-registers", "::lathe::mach::FuncOp"> {
  let summary = "Gives every value its registers";
  let description = [{
    Takes a function from stage `virtual`, with its flags legalised, to stage `allocated`. Where
    values must move, it inserts `mach.parallel_copy`. It fails if more units are live than the
    budget holds, or if two pins collide.
  }];
  let options = [
    Option<"check", "check", "bool", "false",
           "Check the result against the code as it was before">,
  ];
}
