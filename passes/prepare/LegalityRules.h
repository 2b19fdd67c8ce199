// What a target tells the legaliser. docs/prepare.md describes the result.

#ifndef LATHE_PASSES_PREPARE_LEGALITYRULES_H
#define LATHE_PASSES_PREPARE_LEGALITYRULES_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/prepare/Emitter.h"

namespace lathe::prepare {

/// An operation on legal types, which need not exist yet.
struct Signature {
  Opcode opcode;
  mlir::Type result;
  /// The type of the first operand; for a reduction, of the vector.
  mlir::Type operand;
};

/// Every target keeps `i1`, `i8` to `i64`, pointers and floats of 16 to 64 bits; the basic
/// arithmetic, comparisons and casts of scalar integers; and moves of every legal type.
class LegalityRules {
public:
  virtual ~LegalityRules() = default;

  /// Asked of vectors of `i8` to `i64` and of floats.
  virtual bool isLegalVector(unsigned lanes, unsigned laneBits) const = 0;

  /// Whether the vector operations that it lacks are better built from others than from scalars.
  /// Such a target also keeps vectors of `i1` as lane masks, and shuffles as they are written.
  virtual bool hasVectorUnit() const = 0;

  /// Whether selection takes the operation, for some operands at least.
  virtual bool supports(const Signature &signature) const = 0;

  /// Refuses a supported operation because of its operands or attributes.
  virtual bool accepts(Opcode opcode, mlir::Operation *op) const { return true; }

  /// Whether such a float is better loaded and stored as an integer. The alignment is in bytes.
  virtual bool accessesAsInteger(unsigned bits, uint64_t alignment) const { return false; }

  /// Whether selection takes the high half of a product of two `i64`.
  virtual bool hasMultiplyHigh64() const { return false; }

  /// The intrinsic that adds to each `i32` lane of its first operand the products of four bytes of
  /// the others. It is not asked for a signed operand before an unsigned one.
  virtual llvm::Intrinsic::ID getDotProduct(bool isFirstSigned, bool isSecondSigned) const {
    return llvm::Intrinsic::not_intrinsic;
  }

  /// The type of 128 bits in which an `f128` is kept; null if the target has no such floats.
  virtual mlir::Type getQuadCarrier(mlir::Builder &builder) const { return {}; }

  /// The constraint of inline assembly for a register that holds a legal type. It is empty if
  /// arithmetic on that type does not follow the floating-point environment.
  virtual llvm::StringRef getStrictConstraint(mlir::Type type) const { return {}; }

  /// The most lanes that one part of a legal vector should have as a block argument.
  virtual std::optional<unsigned> getLanesPerArgument(mlir::BlockArgument argument) const {
    return std::nullopt;
  }

  /// Whether an expansion may call a function, and so declare it in the module.
  virtual bool callsLibrary() const { return true; }

  /// The target's own expansion of a scalar operation that it does not support, or null.
  virtual mlir::Value expand(Opcode opcode, mlir::Operation *op, Emitter &emitter) const {
    return {};
  }

  /// Expands an intrinsic that has no opcode, and returns its result, which is null if it has none.
  /// Fails if the intrinsic is to stay.
  virtual mlir::FailureOr<mlir::Value> expandIntrinsic(mlir::LLVM::CallIntrinsicOp call,
                                                       Emitter &emitter) const {
    return mlir::failure();
  }
};

/// Rewrites every function to the types and operations that `rules` keep.
mlir::LogicalResult legalize(mlir::ModuleOp module, const LegalityRules &rules);
/// The same for some of the module's functions.
mlir::LogicalResult legalize(mlir::ModuleOp module, const LegalityRules &rules,
                             llvm::ArrayRef<mlir::LLVM::LLVMFuncOp> functions);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_LEGALITYRULES_H
