// The two halves of gcn-check-hazards, and what they report.

#ifndef LATHE_PASSES_GCN_FINDINGS_H
#define LATHE_PASSES_GCN_FINDINGS_H

#include "dialects/gcn/Target.h"
#include "mlir/IR/Diagnostics.h"

namespace lathe::gcn {

/// Holds diagnostics back, so that they come out in the order of the code.
class Findings {
public:
  mlir::Diagnostic &add(mlir::Operation *op, mlir::DiagnosticSeverity severity) {
    return byOp[op].emplace_back(op->getLoc(), severity);
  }
  /// Fails if any of those in the function is an error.
  mlir::LogicalResult report(mach::FuncOp func);

private:
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Diagnostic, 0>> byOp;
};

inline bool isCall(mach::InstOp inst) {
  return inst.is(Opcode::s_call) || inst.is(Opcode::s_swappc_b64) || inst.is(Opcode::s_call_b64);
}

/// Whether the function returns, or jumps to another that may.
bool isCallable(mach::FuncOp func);

/// Finds the waits that are missing, and those that are stronger than needed.
void checkWaits(mach::FuncOp func, const Target &target, Findings &findings);
/// Finds the wait states that are missing, within the functions and across their calls.
void checkWaitStates(llvm::ArrayRef<mach::FuncOp> functions, Findings &findings);

} // namespace lathe::gcn

#endif
