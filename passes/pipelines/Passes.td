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

    The contents of a lone `gpu.module` move up into the module, once they are in the LLVM dialect.
  }];
  let options = targetOptions;
}

defvar loweringOptions = [
  Option<"optLevel", "opt-level", "unsigned", "2", "0 leaves out the passes that only optimise">,
  Option<"barePointers", "bare-pointers", "bool", "false",
         "Pass a memref, whose shape must be static, as one pointer">];

def LowerUpstreamPass : Pass<"lathe-lower-upstream", "::mlir::ModuleOp"> {
  let summary = "Lowers upstream's dialects to the LLVM dialect";
  let description = [{
    Runs after `lathe-set-target`. Does nothing to a module that has no op to lower.
  }];
  let options = loweringOptions;
}

defvar linkOption = ListOption<"link", "link", "std::string", "Libraries of LLVM bitcode or IR">;

def LinkPass : Pass<"lathe-link", "::mlir::ModuleOp"> {
  let summary = "Adds the functions and variables that a module needs from libraries";
  let description = [{
    Runs after `lathe-set-target`, on the LLVM dialect. What it adds has internal linkage. Calls of
    ROCm's `__ocml_*` functions that stay undefined become intrinsics, where those are accurate.
  }];
  let options = [linkOption];
}

def CompilePass : Pass<"lathe-compile", "::mlir::ModuleOp"> {
  let summary = "Compiles a module to final machine code";
  let description = [{
    Runs `lathe-set-target`, `lathe-lower-upstream` and `lathe-link`, then the target's passes from
    the stage that the module is in: the LLVM dialect, or machine code that is `virtual`,
    `allocated`, `linear` or `final`.
  }];
  let options = !listconcat(targetOptions, loweringOptions, [
    linkOption,
    Option<"checkAllocation", "check-allocation", "bool", "false",
           "Check the register allocator's result">,
    ListOption<"reports", "report", "std::string",
               "Files, .html or .json, for a report on the registers">]);
}

def MeasureAssemblyPass : Pass<"lathe-measure-assembly", "::mlir::ModuleOp"> {
  let summary = "Assembles inline assembly, to find its size and its errors";
  let description = [{
    Runs at stage `linear` or `final`, without regions. Gives each `mach.inline_asm` the attribute
    `mach.bytes`, which branch relaxation needs.
  }];
}

def GcnRaiseInlineAsmPass : Pass<"gcn-raise-inline-asm", "::lathe::mach::FuncOp"> {
  let summary = "Replaces inline assembly that is plain instructions with their ops";
  let description = [{
    Runs at stage `linear`, without regions, just before waits and padding. Text with a label, a
    branch, a symbol or a directive stays as it is. A wait from the text gets `lathe.verbatim`, which
    keeps others from being merged into it.
  }];
}

def GcnAttachTargetPass : Pass<"gcn-attach-target"> {
  let summary = "Attaches a #gcn.target to gpu.module ops, for gpu-module-to-binary";
  let description = [{ It takes the place and the options of `rocdl-attach-target`. }];
  let options = [
    Option<"moduleMatcher", "module", "std::string", "", "A regular expression for their names">,
    Option<"triple", "triple", "std::string", [{"amdgcn-amd-amdhsa"}], "The target triple">,
    Option<"chip", "chip", "std::string", [{"gfx900"}], "The chip">,
    Option<"features", "features", "std::string", "", "Features to add or remove">,
    Option<"abiVersion", "abi", "std::string", [{"600"}], "The code object version: 500 or 600">,
    Option<"optLevel", "O", "unsigned", "2", "0 leaves out the passes that only optimise">,
    Option<"wave64", "wave64", "bool", "true", "Waves of 64 lanes, the only size so far">,
    Option<"fast", "fast", "bool", "false", "All of daz, finite-only, unsafe-math and a fast sqrt">,
    Option<"daz", "daz", "bool", "false", "Device libraries may flush denormal numbers">,
    Option<"finiteOnly", "finite-only", "bool", "false", "They may assume finite numbers">,
    Option<"unsafeMath", "unsafe-math", "bool", "false", "They may trade accuracy for speed">,
    Option<"correctSqrt", "correct-sqrt", "bool", "true", "Their sqrt is correctly rounded">,
    ListOption<"link", "l", "std::string", "Libraries of LLVM bitcode">];
}

#endif
