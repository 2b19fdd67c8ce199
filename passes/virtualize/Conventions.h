// What mach-virtualize must be told of a target's calls and stack.

#ifndef LATHE_PASSES_VIRTUALIZE_CONVENTIONS_H
#define LATHE_PASSES_VIRTUALIZE_CONVENTIONS_H

#include "passes/virtualize/Variables.h"

namespace lathe::mach {

/// The conventions that one function's registers follow.
class Conventions {
public:
  virtual ~Conventions() = default;

  /// Takes out what the passes after allocation will add again, while registers are still physical.
  /// Calls and returns become `mach.call` and `mach.return`, whose operands need not be listed.
  /// New ops may pass virtual values to each other within a block, and from the entry block.
  virtual mlir::LogicalResult prepare() = 0;

  /// Every register that may hold an argument or a result.
  virtual mlir::FunctionType getWidestSignature() const = 0;
  /// Whether the function's signature holds even if it is empty.
  virtual bool hasExactSignature() const { return false; }
  /// Whether an assigned operand or result keeps its register, as the stack pointer does.
  virtual bool staysPhysical(mlir::Value value) const = 0;
  virtual const LaneModel *getLanes() const { return nullptr; }

  /// Runs at stage `virtual`. Dead code is removed before and after.
  virtual void finish() {}
};

/// Added to the dialect that `#mach.target` names.
class ConventionsInterface : public mlir::DialectInterface::Base<ConventionsInterface> {
public:
  using Base::Base;

  virtual std::unique_ptr<Conventions> getConventions(FuncOp func) const = 0;
};

/// Starts the error for code whose meaning depends on its registers.
inline mlir::InFlightDiagnostic refuseToVirtualize(mlir::Operation *op) {
  return mlir::emitError(op->getLoc(), "cannot virtualize this: ");
}

/// Replaces `op` by a call whose registers mach-virtualize finds, unless `signature` names some.
inline CallOp replaceByCall(InstBuilder &builder, mlir::Operation *op, mlir::Value callee,
                            mlir::FunctionType signature) {
  builder.moveBefore(op);
  auto call = CallOp::create(builder, op->getLoc(), {}, callee, {}, signature);
  call->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->erase();
  builder.moveAfter(call);
  return call;
}

} // namespace lathe::mach

#endif
