#ifndef LATHE_CONVERSIONS_REPORT_FUNCTIONREPORT_H
#define LATHE_CONVERSIONS_REPORT_FUNCTIONREPORT_H

#include "conversions/emit/Summary.h"
#include "conversions/report/Sources.h"
#include "passes/report/Allocation.h"

namespace lathe::report {

/// All that has been seen of one function. Input at a later stage lacks the first members.
struct FunctionRecord {
  /// A line of the assembly.
  struct Instruction {
    mlir::Operation *op;
    std::string label, text;
  };

  std::optional<Demand> demand;
  std::optional<Allocation> allocation;
  std::vector<Instruction> instructions;
  Summary summary;
};

/// Writes the object that docs/report.md describes. The function still has its tags.
void writeFunction(llvm::json::OStream &json, mach::FuncOp func, const FunctionRecord &record,
                   Sources &sources);

} // namespace lathe::report

#endif
