// Checks the wait states that the hardware needs between certain instructions and does not insert
// itself, along the path that each wave really takes.

#ifndef LATHE_TOOLS_LATHE_SIM_HAZARDS_H
#define LATHE_TOOLS_LATHE_SIM_HAZARDS_H

#include "tools/lathe-sim/HazardRules.h"
#include "tools/lathe-sim/Wave.h"

namespace lathe::sim {

class HazardChecker {
public:
  HazardChecker(const CodeObject &object, unsigned numWaves) : object(object), numWaves(numWaves) {}

  void startWorkgroup() { histories.assign(numWaves, {}); }
  /// Fails if `inst` comes too soon; otherwise adds it to the wave's history.
  void check(const Wave &wave, const Instruction &inst);

private:
  /// Indexed by the number of wait states that have passed since; null where there was a no-op.
  using Window = std::array<const Instruction *, maxWaitStates>;

  struct History {
    Window window{};
    /// The instruction that last wrote VCC, if it wrote only half.
    const Instruction *halfVccWrite = nullptr;
  };

  void checkWaitStates(const Wave &wave, const Instruction &inst, History &history);
  void checkReplay(const Wave &wave, const Instruction &inst, const Window &window) const;
  void checkVccz(const Wave &wave, const Instruction &inst, History &history) const;
  std::string describe(const Instruction &inst) const;

  const CodeObject &object;
  unsigned numWaves;
  std::vector<History> histories;
  /// For each instruction, the predecessors that were found harmless: most are the same each time.
  std::vector<Window> cleared;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_HAZARDS_H
