#ifndef LATHE_PASSES_PREPARE_PASSES_TD
#define LATHE_PASSES_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

class PreparePass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def NormalizeIntrinsics : PreparePass<"prepare-normalize-intrinsics"> {
  let summary = "Spell every intrinsic as llvm.call_intrinsic, and drop hints";
  let description = [{
    `llvm.intr.*` ops and calls to functions named `llvm.*` become `llvm.call_intrinsic`, with
    LLVM's arguments in LLVM's order. Intrinsics that only inform an optimiser (`assume`, `expect`,
    `lifetime.start`, debug values) are removed. A call whose types or immediate arguments do not
    fit its intrinsic is an error, so later passes may trust them. Inline assembly loses a `void`
    result, and gets `has_side_effects` if it touches memory.
  }];
  let options = [
    Option<"keepPrefetches", "keep-prefetches", "bool", /*default=*/"false",
           "Do not drop llvm.prefetch">,
  ];
}

def EmbedMachineOps : PreparePass<"prepare-embed-machine-ops"> {
  let summary = "Check the machine ops inside ordinary functions, and fit them to the LLVM dialect";
  let description = [{
    Afterwards a register type joins only machine ops of one block. Elsewhere its value has a type
    such as `!llvm.target<"mach.vgpr", 4>`, with casts at both ends. A machine branch becomes
    `mach.taken` and `llvm.cond_br`. Selection undoes both, at no cost.
  }];
}

def InlineCalls : PreparePass<"prepare-inline-calls"> {
  let summary = "Inline the calls that must be, and those that add little code";
  let description = [{
    Inlines a callee that is `always_inline`, that is small, or that has no other use. A callee that
    is `no_inline`, variadic, recursive or replaceable by the linker stays, as does one that moves
    the stack pointer. Functions that nothing refers to afterwards are removed, if their linkage
    allows it.
  }];
  let options = [
    Option<"discardablePrefix", "discardable-prefix", "std::string", /*default=*/"",
           "Also remove the unused functions whose names start with this">,
    Option<"threshold", "threshold", "unsigned", /*default=*/"100",
           "The most operations that a small callee has, with its own calls inlined">,
  ];
}

def PromoteAllocas : PreparePass<"prepare-promote-allocas"> {
  let summary = "Turn stack slots into values";
  let description = [{
    Splits each alloca that is only accessed at constant offsets, and runs MLIR's promotion on the pieces.
  }];
}

def ExpandMemoryIntrinsics : PreparePass<"prepare-expand-memory-intrinsics"> {
  let summary = "Expand memcpy, memmove, memset and masked accesses";
  let description = [{
    A short constant length gives loads and stores; any other gives a loop, or a call to the C
    library. Masked loads, stores, gathers and scatters become a branch for each lane.
  }];
  let options = [
    Option<"libraryCalls", "library-calls", "bool", /*default=*/"false",
           "Call the C library instead of making a loop">,
  ];
}

def ExpandLongDivision : PreparePass<"prepare-expand-long-division"> {
  let summary = "Turn divisions of wide integers, and frem, into loops";
  let description = [{
    A division of at most 64 bits stays, as does one by a power of two, or of at most 256 bits by any
    constant. `frem` is exact, unless it has the flag `afn`.
  }];
  let options = [
    Option<"maxBits", "max-bits", "unsigned", /*default=*/"64",
           "The widest integers that the target divides">,
    Option<"floats", "floats", "bool", /*default=*/"true", "Expand frem too">,
  ];
}

def LowerSwitches : PreparePass<"prepare-lower-switches"> {
  let summary = "Turn llvm.switch into a tree of comparisons, and tables";
  let description = [{
    Neighbouring cases with one destination are tested as a range. The tree is balanced. A *table*
    is an `llvm.switch` on an `i32` whose cases count from 0 and whose default is unreachable.
  }];
  let options = [
    Option<"minTableRanges", "min-table-ranges", "unsigned", /*default=*/"0",
           "Make a table of so many ranges or more that lie close together; 0 makes none">,
  ];
}

def ConvertBranches : PreparePass<"prepare-convert-branches"> {
  let summary = "Replace a branch round a little arithmetic by selects";
  let description = [{
    Both arms then always run, so they may hold only scalar operations that cannot fail. Each of
    those, and each select, costs one for a word.
  }];
  let options = [
    Option<"maxCost", "max-cost", "unsigned", /*default=*/"4",
           "What the code that replaces one branch may cost">,
    Option<"wordBits", "word-bits", "unsigned", /*default=*/"64", "The size of a word">,
  ];
}

def NumberLabels : PreparePass<"prepare-number-labels"> {
  let summary = "Turn the addresses of blocks into numbers, and llvm.indirectbr into llvm.switch";
  let description = [{
    The IR gives such an address no meaning but as the operand of `llvm.indirectbr`, and that it is
    not null. As an operand of inline assembly it is an error.
  }];
}

#endif
