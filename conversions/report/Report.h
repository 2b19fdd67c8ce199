#ifndef LATHE_CONVERSIONS_REPORT_REPORT_H
#define LATHE_CONVERSIONS_REPORT_REPORT_H

#include "conversions/emit/AsmPrinter.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace lathe::report {

struct FunctionRecord;

enum class Format : uint8_t { Html, Json };

/// By the suffix of a file's name.
std::optional<Format> getFormat(llvm::StringRef path);

/// Makes a page, or a file, of what Recorder::finish has returned.
std::string render(llvm::StringRef json, Format format);

/// Watches one module through the pipeline. Its passes change nothing but locations.
class Recorder {
public:
  Recorder();
  ~Recorder();

  /// To run just before `mach-spill`.
  std::unique_ptr<mlir::Pass> createDemandProbe();
  /// To run first at stage `allocated`.
  std::unique_ptr<mlir::Pass> createAllocationProbe();

  /// Returns the JSON for a module of final code, and gives the ops their own locations again.
  /// `input` is for text that is in no file.
  mlir::FailureOr<std::string> finish(mlir::ModuleOp module, PrinterFactory createPrinter,
                                      llvm::MemoryBufferRef input = {});

  /// Threads may call it at once.
  FunctionRecord &getRecord(mach::FuncOp func);

private:
  std::mutex mutex;
  llvm::DenseMap<mlir::StringAttr, std::unique_ptr<FunctionRecord>> records;
};

} // namespace lathe::report

#endif
