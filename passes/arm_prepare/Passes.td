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

def ArmLowerCalls : Pass<"arm-lower-calls", "mlir::ModuleOp"> {
  let summary = "Do the part of the calling convention that needs no register names";
  let description = [{
    Vectors that fill no register get the types in which they are passed, and large results go
    through a pointer. `va_arg`, `va_copy` and allocas of dynamic size become plain code. A call
    that may replace its function's return gets `arm.tail`.
  }];
  let options = [
    Option<"siblingCalls", "sibling-calls", "bool", /*default=*/"true",
           "Mark `tail` calls as well as `musttail` ones">
  ];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ProtectStacks : Pass<"arm-protect-stacks", "mlir::ModuleOp"> {
  let summary = "Add the stack protectors that ssp, sspstrong and sspreq ask for";
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def FormStructureAccesses : Pass<"arm-form-structure-accesses", "mlir::ModuleOp"> {
  let summary = "Turn wide loads and stores with strided shuffles into ld2 to ld4 and st2 to st4";
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def SplitUnalignedAccesses : Pass<"arm-split-unaligned-accesses", "mlir::ModuleOp"> {
  let summary = "Access memory in aligned pieces, where the target has `strict-align`";
  let description = [{ Runs after `arm-legalize-types`, and leaves legal types. }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def ArmReduceStrength : Pass<"arm-reduce-strength", "mlir::ModuleOp"> {
  let summary = "Give the addresses of loops pointers of their own, and let loops count down";
  let description = [{ Needs legal types. }];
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
