// What each register holds after allocation, and the code that the allocator has added.

#ifndef LATHE_PASSES_REPORT_ALLOCATION_H
#define LATHE_PASSES_REPORT_ALLOCATION_H

#include "passes/report/Demand.h"

namespace lathe::report {

/// It stays valid while the function changes. A *point* is an op that is no name, numbered in the
/// order of FlowGraph.
struct Allocation {
  static constexpr unsigned kNone = ~0U;

  struct Point {
    /// The step of Demand at which it stands, and its innermost loop.
    unsigned step = kNone, loop = kNone;
    mach::Pressure units = {};
  };
  struct Loop {
    mlir::Location location;
    unsigned outer, depth;
  };
  /// From `first` to `last`, a unit holds what the point `definition` computed, or else an input.
  struct Span {
    unsigned first, last, definition;
  };
  struct Transfer {
    /// `spill`, `reload`, `repeat` or `copy`.
    llvm::StringRef kind;
    unsigned point;
    /// `from` is null for a constant that is repeated.
    mach::RegType from, to;
    /// Where the contents were computed.
    mlir::Location value;
    Cause cause;
  };

  /// Replaces the tags of a function at stage `allocated` by the numbers of its points. `demand` is
  /// null if the spiller has not been watched.
  Allocation(mach::FuncOp func, const mach::TargetInfo &target, Demand *demand);

  std::vector<Point> points;
  std::vector<Loop> loops;
  std::vector<Transfer> transfers;
  mach::Pressure budgets = {};
  /// By bank and unit, and sorted.
  std::array<std::vector<std::vector<Span>>, mach::kMaxBanks> spans;
};

} // namespace lathe::report

#endif
