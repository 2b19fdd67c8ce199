// What an order costs in registers, spills and time.

#ifndef LATHE_PASSES_SCHEDULE_COST_H
#define LATHE_PASSES_SCHEDULE_COST_H

#include "passes/schedule/Dag.h"

namespace lathe::mach {

/// Follows the live units while tasks are taken one by one.
class PressureTracker {
public:
  /// Amounts to add to the live units of each bank.
  struct Change {
    std::array<int, kMaxBanks> during = {}, after = {};
  };

  explicit PressureTracker(const Dag &dag);

  const Pressure &getLive() const { return live; }
  /// The tasks that have yet to read a part, and one more if it is live out.
  unsigned getPendingReads(unsigned part) const { return pendingReads[part]; }
  /// What taking the task next would do.
  Change getChange(unsigned task) const;
  /// Returns the pressure while the task runs.
  Pressure take(unsigned task);
  /// Takes the task, and raises `peak` to that pressure. It must be no less than `getLive`.
  void take(unsigned task, Pressure &peak);

private:
  const Dag &dag;
  Pressure live;
  std::vector<unsigned> pendingReads;
};

Pressure getPeak(const Dag &dag, const Order &order);

/// The units that are stored and reloaded when the part that is needed latest is evicted, with
/// per-lane units counting more. What only passes through the node is taken to be spilled outside.
/// `peak` is that of the order.
uint64_t countSpills(const Dag &dag, const Order &order, const Pressure &peak,
                     const Limits &limits);

/// On a machine that starts one instruction in each cycle, in order.
uint64_t countCycles(const Dag &dag, const Order &order);

} // namespace lathe::mach

#endif
