// The code that a contract covers, and the words in which a broken one is reported.

#ifndef LATHE_PASSES_CONTRACTS_SCOPES_H
#define LATHE_PASSES_CONTRACTS_SCOPES_H

#include "passes/analysis/Liveness.h"

namespace lathe::mach {

/// A loop with the loops inside it, or a function.
struct Scope {
  bool isLoop() const { return header != FlowGraph::kNone; }
  bool covers(const FlowGraph &graph, unsigned node) const {
    return !isLoop() || graph.isInLoop(node, header);
  }
  /// Begins the error that the scope is not free of `what`. Stream the cause into the result.
  mlir::InFlightDiagnostic refuse(llvm::StringRef what) const;

  unsigned header;
  mlir::Location loc;
  /// It is the function, in place of a loop.
  bool standsIn = false;
};

/// The outermost scopes of the contract `name`. Needs mach-gather-contracts.
llvm::SmallVector<Scope, 0> findScopes(FuncOp func, const FlowGraph &graph, llvm::StringRef name);

/// In the way that budgets count, as in `3 'vgpr' registers`.
std::string describeUnits(const TargetInfo &target, unsigned bank, unsigned units);

/// The first point in the scope with the most live atoms of a bank, less `getRoom` there.
struct Peak {
  Peak(const FlatCode &code, const Liveness &liveness, const Scope &scope, unsigned bank,
       AtomFilter counts = {}, llvm::function_ref<unsigned(unsigned)> getRoom = {});

  unsigned point = 0;
  llvm::SmallVector<Atom, 0> atoms;
};

/// Adds a note for each of the places in the source that hold the most of these atoms.
void noteLargestValues(mlir::InFlightDiagnostic &error, const FlatCode &code,
                       llvm::ArrayRef<Atom> atoms);

} // namespace lathe::mach

#endif
