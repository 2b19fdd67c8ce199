// Numbers that ride on locations, and the source lines behind them.
//
// A pass gives what it creates the location of the op that it serves. So a *tag* in a location
// tells later which op an instruction stems from, and no pass needs to know of it.

#ifndef LATHE_PASSES_REPORT_LOCATIONS_H
#define LATHE_PASSES_REPORT_LOCATIONS_H

#include "dialects/mach/Mach.h"

namespace lathe::report {

/// Tags nest. The other two functions see the outermost.
mlir::Location addTag(mlir::Location location, unsigned tag);
std::optional<unsigned> getTag(mlir::Location location);
mlir::Location dropTag(mlir::Location location);
/// Drops a tag from each op and block argument that has one.
void dropTags(mach::FuncOp func);

/// The line that stands for a location, or null. Of inlined code, it is the innermost line in the
/// file of `function`, if there is one.
mlir::FileLineColLoc findLine(mlir::Location location, mlir::Location function);

} // namespace lathe::report

#endif
