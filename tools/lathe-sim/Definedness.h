// Follows garbage through computation, bit by bit.
//
// No instruction has a rule of its own. One that reads undefined bits is run again with other
// values in those bits, and the bits of its results that change are undefined. So `x & 0`, the side
// that `v_cndmask` does not choose and the half that an f16 addition ignores do no harm. The trials
// can miss a dependence, but within one instruction they never invent one.

#ifndef LATHE_TOOLS_LATHE_SIM_DEFINEDNESS_H
#define LATHE_TOOLS_LATHE_SIM_DEFINEDNESS_H

#include "tools/lathe-sim/Wave.h"

namespace lathe::sim {

/// Runs `inst` and updates `wave.undefined`. Fails if it accesses memory at an undefined address.
void executeAndTrackDefinedness(Wave &wave, const Instruction &inst);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_DEFINEDNESS_H
