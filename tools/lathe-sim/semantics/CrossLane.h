// Instructions and modifiers that move data between lanes.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_CROSSLANE_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_CROSSLANE_H

#include "tools/lathe-sim/Instruction.h"

namespace lathe::sim {

/// Applies the modifier `name:value` to `dpp`. Returns false if it is no DPP modifier.
bool applyDppModifier(llvm::StringRef name, unsigned value, LanePermutation &dpp);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_CROSSLANE_H
