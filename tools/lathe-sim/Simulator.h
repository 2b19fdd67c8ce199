// Runs the workgroups of a launch, one after another.

#ifndef LATHE_TOOLS_LATHE_SIM_SIMULATOR_H
#define LATHE_TOOLS_LATHE_SIM_SIMULATOR_H

#include "tools/lathe-sim/Launch.h"

namespace lathe::sim {

struct RunOptions {
  /// The most instructions that the waves of one workgroup may execute together.
  uint64_t maxSteps = 20'000'000;
  bool allowsLdsRaces = false;
  bool trace = false;
  bool stats = false;
};

/// Returns when every wave has ended. A broken rule ends the process: see `Wave::fail`.
void simulate(const CodeObject &object, const Launch &launch, Memory &memory,
              const RunOptions &options);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SIMULATOR_H
