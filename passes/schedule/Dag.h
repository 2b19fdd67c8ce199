// One straight run of instructions: what must precede what, and which registers each needs.

#ifndef LATHE_PASSES_SCHEDULE_DAG_H
#define LATHE_PASSES_SCHEDULE_DAG_H

#include "passes/analysis/Lists.h"
#include "passes/schedule/Limits.h"

namespace lathe::mach {

/// Each task once, after all its predecessors.
using Order = std::vector<unsigned>;

/// The ops of a FlowGraph node, less the last. Tasks are numbered in the order of the input.
struct Dag {
  /// An instruction or a `mach.pack`, with the extracts of its results. An instruction that sets a
  /// flag for the next alone makes one task with it.
  struct Task {
    uint8_t instructions = 0;
    uint8_t latency = 0;
    /// See Timing.
    uint8_t pipelineBusy = 0;
    bool isLoad = false;
    /// Those of its instructions.
    ClassSet classes = 0;
  };
  /// Units of one value that the same ops read, so that they live and die together.
  struct Part {
    uint16_t units;
    uint8_t bank;
    bool isLiveIn = false, isLiveOut = false;
    /// It is written while the operands are still needed.
    bool isEarly = false;
  };
  struct Edge {
    unsigned task;
    /// The cycles from the start of the earlier task to that of the later. 0 for a mere order.
    unsigned latency;
  };

  /// A hint that is no barrier. Only its members order it.
  struct Marker {
    SchedulingHint hint;
    unsigned task;
    /// The first task that can be a member: the one after the last barrier that nothing crosses.
    unsigned first;
  };

  unsigned size() const { return tasks.size(); }
  bool isDead(unsigned part) const { return !parts[part].isLiveOut && readers[part].empty(); }
  Order getInputOrder() const;
  /// Moves the ops.
  void apply(const Order &order) const;

  std::vector<Task> tasks;
  std::vector<Part> parts;
  std::vector<Marker> markers;
  /// By task.
  Lists<Edge> predecessors, successors;
  Lists<unsigned> reads, writes;
  /// The reads that a result overwrites. One that lives on has to be copied first.
  Lists<unsigned> ties;
  Lists<mlir::Operation *> ops;
  /// By part.
  Lists<unsigned> readers;
  /// What is live at the start, whether or not a task reads it.
  Pressure entry = {};
  mlir::Operation *last = nullptr;
};

/// One for each node. They stay valid when ops are reordered. With `bindsGroups`, the groups that
/// hints ask for stay as the input has them.
std::vector<Dag> buildDags(FuncOp func, const TargetInfo &target, bool bindsGroups = true);

} // namespace lathe::mach

#endif
