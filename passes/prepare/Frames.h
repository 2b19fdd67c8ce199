// What the rewrites of calls and stack frames need on every target.

#ifndef LATHE_PASSES_PREPARE_FRAMES_H
#define LATHE_PASSES_PREPARE_FRAMES_H

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::prepare {

/// The value of one of LLVM's function attributes. It is empty for one that has none. `function`
/// may be null.
std::optional<llvm::StringRef> findAttribute(mlir::LLVM::LLVMFuncOp function, llvm::StringRef name);

/// The symbol that a call names, directly or by its address. Null for any other call.
mlir::StringAttr findCalleeName(mlir::LLVM::CallOp call);

/// Empty for a type that is no aggregate, and for one with no members.
llvm::SmallVector<mlir::Type> getMembers(mlir::Type type);

/// Whether the variable is made once, with a constant size, and so has a fixed place in the frame.
bool isStatic(mlir::LLVM::AllocaOp variable);
uint64_t getAlignment(mlir::LLVM::AllocaOp variable, TypeLayout &layout);

/// Builds the code that works on the stack, whose pointers are in `addressSpace`.
class FrameBuilder : public mlir::ImplicitLocOpBuilder {
public:
  FrameBuilder(mlir::Location loc, TypeLayout &layout, unsigned addressSpace);

  /// Inserts before `op`, at its location.
  void moveBefore(mlir::Operation *op);
  mlir::Value word(uint64_t value);
  mlir::Value advance(mlir::Value pointer, mlir::Value bytes);
  mlir::Value advance(mlir::Value pointer, uint64_t bytes) { return advance(pointer, word(bytes)); }
  /// Rounds an integer, or a pointer to the stack, up to a power of two.
  mlir::Value alignUp(mlir::Value value, uint64_t alignment);
  /// `result` is null if the intrinsic returns nothing.
  mlir::Value callIntrinsic(llvm::Intrinsic::ID id, mlir::Type result,
                            mlir::ValueRange operands = {});
  /// Calls `memcpy` for a value of `type`.
  void copy(mlir::Value to, mlir::Value from, mlir::Type type);
  /// At the start of the function.
  mlir::Value createVariable(mlir::Type type, uint64_t count, uint64_t alignment);
  /// The size of a variable, as a word.
  mlir::Value countBytes(mlir::LLVM::AllocaOp variable);

  TypeLayout &layout;
  const mlir::Type stackPointer;
  /// An integer as wide as `stackPointer`.
  const mlir::IntegerType wordType;
};

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_FRAMES_H
