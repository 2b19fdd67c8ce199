#ifndef LATHE_PASSES_GCN_VIRTUALIZE_INACTIVELANES_H
#define LATHE_PASSES_GCN_VIRTUALIZE_INACTIVELANES_H

#include "passes/virtualize/Variables.h"

namespace lathe::gcn {

/// For code that writes EXEC itself.
const mach::LaneModel &getLaneModel();

} // namespace lathe::gcn

#endif
