#ifndef LATHE_PASSES_SPILL_REWRITER_H
#define LATHE_PASSES_SPILL_REWRITER_H

#include "passes/spill/Stores.h"

namespace lathe::mach {

/// Writes a script into the function, which leaves its FlatCode and FlowGraph out of date. No spill
/// or reload is wider than `maxUnits`.
void applyScript(const Script &script, const Stores &stores, unsigned maxUnits);

} // namespace lathe::mach

#endif
