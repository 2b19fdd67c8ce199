#ifndef LATHE_PASSES_PIPELINES_PASSES_TD
#define LATHE_PASSES_PIPELINES_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar targetOptions = [
  Option<"triple", "triple", "std::string", "", "The target triple">,
  Option<"cpu", "cpu", "std::string", "", "The chip or core">,
  Option<"features", "features", "std::string", "", "Features to add or remove, as in +neon,-vfp4">,
  Option<"floatAbi", "float-abi", "std::string", "", "soft or hard">,
  Option<"relocationModel", "relocation-model", "std::string", "", "static or pic">,
  ListOption<"maxRegisters", "max-registers", "std::string", "Register budgets, each BANK=N">,
  Option<"branchReach", "branch-reach", "unsigned", "0",
         "For tests: relax the branches that are longer than so many bytes">,
  Option<"functionSections", "function-sections", "bool", "false", "A section for each function">,
  Option<"dataSections", "data-sections", "bool", "false", "A section for each variable">];

def SetTargetPass : Pass<"lathe-set-target", "::mlir::ModuleOp"> {
  let summary = "Records the machine that a module is compiled for";
  let description = [{
    Sets the module's `mach.target`, `mach.max_registers`, `llvm.target_triple` and
    `llvm.data_layout`. What the options leave out comes from the module and from its functions'
    `target_cpu` and `target_features`.
    A module that was made for another architecture or data layout is an error.

    The contents of a lone `gpu.module` move up into the module.
  }];
  let options = targetOptions;
}

def MeasureAssemblyPass : Pass<"lathe-measure-assembly", "::mlir::ModuleOp"> {
  let summary = "Assembles inline assembly, to find its size and its errors";
  let description = [{
    Runs at stage `linear` or `final`, without regions. Gives each `mach.inline_asm` the attribute
    `mach.bytes`, which branch relaxation needs.
  }];
}

def CompilePass : Pass<"lathe-compile", "::mlir::ModuleOp"> {
  let summary = "Compiles a module to final machine code";
  let description = [{
    Runs `lathe-set-target`, then the target's passes from the stage that the module is in: the LLVM
    dialect, or machine code that is `virtual`, `allocated`, `linear` or `final`.
  }];
  let options = !listconcat(targetOptions, [
    Option<"optLevel", "opt-level", "unsigned", "2", "0 leaves out the passes that only optimise">,
    Option<"checkAllocation", "check-allocation", "bool", "false",
           "Check the register allocator's result">]);
}

#endif
