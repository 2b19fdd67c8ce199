#ifndef LATHE_PASSES_ARM_PREPARE_PASSES_TD
#define LATHE_PASSES_ARM_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

def NormalizeNeon : Pass<"arm-normalize-neon", "mlir::ModuleOp"> {
  let summary = "Rewrite arm_neon ops as llvm.call_intrinsic";
  let description = [{
    MLIR's `arm_neon.intr.*` ops stand for the `llvm.aarch64.neon.*` intrinsics of the same names,
    and on ARMv7 for their counterparts. `arm_neon.2d.sdot` is `sdot` of its flattened operands.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def UpgradeIntrinsics : Pass<"arm-upgrade-intrinsics", "mlir::ModuleOp"> {
  let summary = "Rewrite the NEON intrinsics that LLVM has dropped as generic operations";
  let description = [{
    LLVM's parser leaves a call of `llvm.arm.neon.vshiftn`, `vaddls` and others of their age as it
    is, although they no longer exist.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ArmExpandAtomics : Pass<"arm-expand-atomics", "mlir::ModuleOp"> {
  let summary = "Leave only the atomic operations that Arm selection takes";
  let description = [{
    Floats and vectors are accessed as integers, and an update without an instruction becomes a loop
    around `llvm.cmpxchg`. An access that is misaligned, or wider than two core registers, becomes a
    call to libatomic.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def FormStructureAccesses : Pass<"arm-form-structure-accesses", "mlir::ModuleOp"> {
  let summary = "Turn wide loads and stores with strided shuffles into ld2 to ld4 and st2 to st4";
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ArmLegalizeTypes : Pass<"arm-legalize-types", "mlir::ModuleOp"> {
  let summary = "Leave only the types and operations that Arm selection takes";
  let description = [{
    Only vectors of 64 and 128 bits remain, and vectors of `i1` are lane masks. What the CPU lacks
    is expanded, done lane by lane, or left to libm and the run-time library.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

#endif
