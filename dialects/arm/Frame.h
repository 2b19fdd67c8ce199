// The attributes through which selection, arm-lower-frame and the printer speak of a frame.

#ifndef LATHE_DIALECTS_ARM_FRAME_H
#define LATHE_DIALECTS_ARM_FRAME_H

#include "dialects/mach/Mach.h"

namespace lathe::arm {

/// Units of the `gpr` bank.
constexpr unsigned kA32FramePointer = 11, kA64FramePointer = 29;

/// On a call that may take the place of its function's return. A `mach.call` that has it is
/// followed by `unreachable`, and becomes an epilogue and a jump.
constexpr llvm::StringLiteral kTailAttrName = "arm.tail";
/// On a `mach.call` of `setjmp` or its like.
constexpr llvm::StringLiteral kReturnsTwiceAttrName = "arm.returns_twice";
/// On a function that follows `aarch64_vector_pcs`, and on a call of one.
constexpr llvm::StringLiteral kPreservesVectorsAttrName = "arm.preserves_vectors";
/// On a stack object: 0 for the stack protector's guard, and more for those further below it.
/// Objects without it lie below them all.
constexpr llvm::StringLiteral kGuardDistanceAttrName = "arm.guard_distance";

/// What a function asks of its frame. Each member is an attribute of the function.
struct FrameInfo {
  /// Above the stack pointer, for the arguments of calls.
  uint64_t outgoingBytes = 0;
  /// Just below the incoming arguments, for registers that continue them in memory.
  uint64_t pushedBytes = 0;
  /// If not 0, the stack grows by at most so many bytes between two accesses. A power of two.
  uint64_t probeBytes = 0;
  /// The frame pointer is not allocated; it also points at a frame record.
  bool reservesPointer = false, hasRecord = false;
  /// The return address is signed if it is saved; even if it is not; with the second key.
  bool signsReturn = false, signsInLeaf = false, usesKeyB = false;
  /// Indirect branches land on `bti`.
  bool hasLandingPads = false;
  /// x9 to x15 are saved too; the whole of v8 to v23 are.
  bool preservesMost = false, preservesVectors = false;
  /// There is no prologue or epilogue.
  bool isNaked = false;
  /// The program itself may unwind through the function.
  bool hasUnwindTable = false;

  static FrameInfo get(mach::FuncOp func);
  void attachTo(mach::FuncOp func) const;
};

/// What an instruction changes for an unwinder. Registers have their DWARF numbers, and the CFA is
/// the stack pointer on entry.
struct UnwindNote {
  /// The core registers' numbers are their units.
  static constexpr int64_t kA32FirstDouble = 256, kA64FirstVector = 64;

  /// The stack pointer moves down by this.
  int64_t grows = 0;
  /// Empty, or the register from which the CFA is found from now on, and what to add to it.
  llvm::SmallVector<int64_t, 2> base = {};
  /// Registers, each followed by the offset of its copy from the CFA.
  llvm::SmallVector<int64_t, 4> saves = {};
  /// Registers that have the caller's values again.
  llvm::SmallVector<int64_t, 2> restores = {};
  /// The return address gains or loses its signature.
  bool togglesSignature = false;
  /// What holds now holds at every call, and at the start of every other block.
  bool endsPrologue = false;

  static std::optional<UnwindNote> get(mlir::Operation *op);
  void attachTo(mlir::Operation *op) const;
};

} // namespace lathe::arm

#endif
