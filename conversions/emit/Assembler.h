#ifndef LATHE_CONVERSIONS_EMIT_ASSEMBLER_H
#define LATHE_CONVERSIONS_EMIT_ASSEMBLER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class MCAssembler;
class MCContext;
class SMDiagnostic;
} // namespace llvm

namespace lathe {

/// One run of LLVM's assembler.
struct AssemblerJob {
  /// A null character must follow it.
  llvm::StringRef text;
  llvm::Triple triple;
  llvm::StringRef cpu, features;
  llvm::function_ref<void(const llvm::SMDiagnostic &, llvm::MCContext &)> report;
  /// If not null, it sees the code after a run without errors.
  llvm::function_ref<llvm::LogicalResult(llvm::MCAssembler &)> inspect;
  /// Whether the text has been through InstCache::markRuns.
  bool isMarked = false;
};

llvm::LogicalResult runAssembler(const AssemblerJob &job, llvm::raw_pwrite_stream &object);

} // namespace lathe

#endif
