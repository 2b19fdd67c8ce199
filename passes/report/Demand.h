// The registers that a function asks for, before anything is spilled.

#ifndef LATHE_PASSES_REPORT_DEMAND_H
#define LATHE_PASSES_REPORT_DEMAND_H

#include "passes/analysis/Liveness.h"
#include "passes/report/Definitions.h"

namespace lathe::report {

/// Why the allocator has added an instruction.
struct Cause {
  /// One of the words in docs/report.md.
  llvm::StringRef name;
  std::string explanation;
  /// Where the registers run out, among the steps of Demand.
  std::optional<unsigned> step = std::nullopt;
};

/// It stays valid while the function changes. A *step* is one of FlatCode's.
class Demand {
public:
  struct LiveValue {
    mlir::Location location;
    /// The op that defines it, or `argument`.
    llvm::StringRef op;
    unsigned step, units;
  };
  struct Peak {
    unsigned units = 0, step = 0;
    std::vector<LiveValue> values;
  };

  /// Splits the edges of a function at stage `virtual`, and tags its ops and block arguments.
  Demand(mach::FuncOp func, const mach::TargetInfo &target);

  unsigned getNumSteps() const { return steps.size(); }
  /// For the location of an op or a value.
  std::optional<unsigned> getStep(mlir::Location location) const;
  mlir::Location getLocation(unsigned step) const { return steps[step].location; }
  unsigned getUnits(unsigned step, unsigned bank) const { return steps[step].units[bank]; }
  /// The units that a bank may use, before spill code takes any.
  unsigned getBudget(unsigned bank) const { return budgets[bank]; }
  /// Where the most units are live. Of equal steps, the first of those deepest in loops.
  const Peak &getPeak(unsigned bank) const { return peaks[bank]; }

  /// Whether the spiller may put other ops between this one and its neighbours, but never moves it.
  static bool staysInPlace(mlir::Operation *op);
  /// The first step from this one on whose op stays in place.
  unsigned getAnchor(unsigned step) const { return steps[step].anchor; }

  /// Why a result of Definitions::getOrigin could not stay in one of `budget` units.
  Cause explainEviction(mlir::Value origin, unsigned bank, unsigned budget);

private:
  struct Step {
    mlir::Location location;
    mach::Pressure units = {};
    unsigned anchor = 0;
  };
  /// A tag and a bank. It stands for all the values that are copies of those with that tag.
  using Key = std::pair<unsigned, unsigned>;
  struct Life {
    llvm::SmallVector<mach::Segment, 1> segments;
    /// The parameters that it is passed to.
    llvm::SmallVector<Key, 0> heirs;
    std::optional<Cause> cause;
  };

  void tagSteps(const mach::FlatCode &code);
  void measure(const mach::LiveCode &live, unsigned bank, Definitions &definitions);
  void recordLives(const mach::LiveCode &live, Definitions &definitions);
  Cause explainOwnLife(Key key, unsigned budget) const;
  std::string describePlace(unsigned step) const;

  const mach::TargetInfo &target;
  mlir::Location function;
  std::vector<Step> steps;
  std::vector<unsigned> stepsOfTags, calls;
  mach::Pressure budgets = {};
  std::array<Peak, mach::kMaxBanks> peaks;
  llvm::DenseMap<Key, Life> lives;
};

} // namespace lathe::report

#endif
