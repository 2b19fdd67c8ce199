include "mlir/Pass/PassBase.td"

class MachPass<string name> : Pass<name, "::lathe::mach::FuncOp">;

def Cleanup : MachPass<"mach-cleanup"> {
  let summary = "Merges equal instructions and removes dead code";
  let description = [{
    Needs stage `virtual`. It also folds extracts of packs, and removes the block arguments that
    are dead or always have one value.
  }];
}

def Hoist : MachPass<"mach-hoist"> {
  let summary = "Moves invariant instructions out of loops while registers are free";
  let description = [{ Needs stage `virtual`. }];
}

def RepeatConstants : MachPass<"mach-repeat-constants"> {
  let summary = "Makes a constant again where it would otherwise be copied";
  let description = [{
    Needs stage `virtual`. Those are the arguments of blocks and calls, results, tied operands, and
    the repeated parts of a tuple.
  }];
}

def LegalizeFlags : MachPass<"mach-legalize-flags"> {
  let summary = "Makes each flag's definition reach its uses";
  let description = [{
    Needs stage `virtual`. A flag that is read in another block, or after another instruction has
    overwritten it, is computed again, or else saved in an ordinary register.
  }];
}

def LowerCopies : MachPass<"mach-lower-copies"> {
  let summary = "Turns parallel copies into moves and swaps";
  let description = [{
    Needs stage `allocated`. It needs no free register, and keeps live flags intact.
  }];
}

def Linearize : MachPass<"mach-linearize"> {
  let summary = "Replaces values by the physical registers that hold them";
  let description = [{ Takes a function from stage `allocated`, with no parallel copies, to `linear`. }];
}

def HoistCommonCode : MachPass<"mach-hoist-common-code"> {
  let summary = "Moves the instructions with which both arms of a choice begin to before it";
  let description = [{ Needs stage `linear`. }];
}

def LayoutBlocks : MachPass<"mach-layout-blocks"> {
  let summary = "Orders blocks so that branches fall through";
  let description = [{
    Needs stage `linear`, with no regions. It removes empty blocks, keeps loops together,
    rotates those that end in a jump, and inverts branches.
  }];
}
