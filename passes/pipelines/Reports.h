#ifndef LATHE_PASSES_PIPELINES_REPORTS_H
#define LATHE_PASSES_PIPELINES_REPORTS_H

#include "conversions/report/Report.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Files.h"

namespace lathe {

/// Adds a file for each of `paths`, which report::getFormat accepts, once the pipeline has run.
inline mlir::LogicalResult addReports(mlir::ModuleOp module, report::Recorder &recorder,
                                      llvm::ArrayRef<std::string> paths,
                                      llvm::MemoryBufferRef input, std::vector<OutputFile> &files) {
  std::optional<std::string> json =
      recorder.finish(module, getBackEnd(module).createPrinter, input);
  for (const std::string &path : paths)
    if (std::optional<report::Format> format = report::getFormat(path); format && json)
      files.push_back({path, llvm::StringRef(report::render(*json, *format))});
  return mlir::success(json.has_value());
}

} // namespace lathe

#endif
