#ifndef LATHE_PASSES_GCN_PREPARE_PASSES_TD
#define LATHE_PASSES_GCN_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

def NormalizeRocdl : Pass<"gcn-normalize-rocdl", "mlir::ModuleOp"> {
  let summary = "Rewrite rocdl ops and kernel attributes as imported LLVM IR has them";
  let description = [{
    Most ops become an `llvm.call_intrinsic`. `rocdl.barrier` becomes `s.barrier` between two
    fences, and the sizes of the workgroup and the grid are read from the hidden arguments.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnAddLoaderKernels : Pass<"gcn-add-loader-kernels", "mlir::ModuleOp"> {
  let summary = "Add the kernels that run constructors and destructors";
  let description = [{
    `amdgcn.device.init` calls each entry of `.init_array`, and `amdgcn.device.fini` each entry of
    `.fini_array` in reverse.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnLowerCalls : Pass<"gcn-lower-calls", "mlir::ModuleOp"> {
  let summary = "Cut arguments and results into registers and stack memory";
  let description = [{
    Rewrites calls and functions, in LLVM's convention, until each argument and result is a scalar
    or a pair of 16-bit lanes that has a register. What has none, `byval` and variable arguments
    become loads and stores. An `alloca` of dynamic size moves the stack pointer.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnResolveAddressSpaces : Pass<"gcn-resolve-address-spaces", "mlir::ModuleOp"> {
  let summary = "Access memory in its own address space where a flat pointer's origin is known";
  let description = [{
    The origin is followed through `getelementptr`, `select` and block arguments. Volatile accesses
    stay flat. `amdgcn.addrspacecast.nonnull` becomes a cast with `lathe.nonnull`, and casts of null
    in initialisers are folded.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnExpandAtomics : Pass<"gcn-expand-atomics", "mlir::ModuleOp"> {
  let summary = "Build the atomic updates for which no instruction is right";
  let description = [{
    They become loops around `cmpxchg`, on the whole word if they are narrower, or plain accesses in
    private memory. A flat pointer is tested first where its memory decides.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnLowerBuffers : Pass<"gcn-lower-buffers", "mlir::ModuleOp"> {
  let summary = "Turn pointers to buffers into descriptors and offsets";
  let description = [{
    Accesses in address space 7 become buffer intrinsics, and those are split until each is one
    instruction.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnFormWaterfalls : Pass<"gcn-form-waterfalls", "mlir::ModuleOp"> {
  let summary = "Loop over the values of a divergent operand that must be in SGPRs";
  let description = [{
    Runs after `gcn-structurize`. It leaves the target of every indirect call uniform, and the
    descriptor and the scalar offset of every buffer intrinsic.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect", "::lathe::simt::SimtDialect"];
}

def GcnExpandIntrinsics : Pass<"gcn-expand-intrinsics", "mlir::ModuleOp"> {
  let summary = "Rewrite the target's intrinsics that are no single instruction";
  let description = [{
    Exchanges between lanes are split into words, reductions over the wave become loops, whole-wave
    mode is computed lane by lane, and the floating-point environment becomes fields of hardware
    registers. Intrinsics for graphics and for other chips are reported.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnLegalizeTypes : Pass<"gcn-legalize-types", "mlir::ModuleOp"> {
  let summary = "Leave only the types and operations that GCN selection takes";
  let description = [{
    Vectors that fill whole registers remain for memory, block arguments and intrinsics, while
    arithmetic is scalar or packed. Integer division, exponentials and logarithms are built on the
    hardware's approximations.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnReduceStrength : Pass<"gcn-reduce-strength", "mlir::ModuleOp"> {
  let summary = "Give the global addresses of a loop pointers of their own";
  let description = [{ Needs legal types, and runs before `gcn-structurize`. }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

#endif
