// The wait states that instructions need between them.

#ifndef LATHE_TOOLS_LATHE_SIM_HAZARDRULES_H
#define LATHE_TOOLS_LATHE_SIM_HAZARDRULES_H

#include "tools/lathe-sim/Instruction.h"

#include <optional>

namespace lathe::sim {

/// No rule needs more.
constexpr unsigned maxWaitStates = 20;

struct Hazard {
  llvm::StringRef rule;
  unsigned waitStates;
};

/// Returns a rule by which `second` needs more than `passed` wait states after `first`.
std::optional<Hazard> findHazard(Generation generation, const Instruction &first,
                                 const Instruction &second, unsigned passed);

/// Returns a rule that three adjacent instructions break, of which the last accesses memory.
std::optional<Hazard> findHazard(Generation generation, const Instruction &first,
                                 const Instruction &between, const Instruction &last);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_HAZARDRULES_H
