// What a kernel descriptor says about a wave: which registers it owns and what they hold at entry.

#ifndef LATHE_TOOLS_LATHE_SIM_ENTRYSTATE_H
#define LATHE_TOOLS_LATHE_SIM_ENTRYSTATE_H

#include "tools/lathe-sim/Launch.h"
#include "tools/lathe-sim/Wave.h"

namespace lathe::sim {

struct RegisterCounts {
  RegisterCounts(const Chip &chip, const Kernel &kernel);

  /// Fails if `inst` names a register that the wave does not own, or one that another name shares.
  void check(const Wave &wave, const Instruction &inst);

  unsigned sgprs = 0;
  unsigned vgprs = 0;
  unsigned agprs = 0;

private:
  void checkAliases(const Wave &wave, RegisterRange range);

  /// The SGPRs in use so far: by number from the bottom, and by a name from the top.
  unsigned numbered = 0, named = 0;
};

/// Refuses a descriptor with which the hardware could not start the launch.
llvm::Error checkDescriptor(const CodeObject &object, const Launch &launch);

/// Gives a wave the state that the descriptor asks for, and garbage everywhere else.
void startWave(Wave &wave, const Launch &launch, Garbage &garbage);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_ENTRYSTATE_H
