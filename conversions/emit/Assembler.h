#ifndef LATHE_CONVERSIONS_EMIT_ASSEMBLER_H
#define LATHE_CONVERSIONS_EMIT_ASSEMBLER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class MCAsmParser;
class MCAssembler;
class Target;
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
  /// Whether QuotedNames::mark may have changed it.
  bool hasQuotedNames = false;
};

/// Null if there is none.
const llvm::Target *findAssembler(const llvm::Triple &triple);

/// All that LLVM's parser needs for one job but a streamer.
struct AssemblerContext {
  explicit AssemblerContext(const AssemblerJob &job);

  /// Returns the subtarget as the text's directives have left it, or null after an error. `extend`
  /// sees the parser first.
  const llvm::MCSubtargetInfo *parse(llvm::MCStreamer &streamer,
                                     llvm::function_ref<void(llvm::MCAsmParser &)> extend = {});

  const llvm::Target &target;
  llvm::MCTargetOptions options;
  llvm::SourceMgr sources;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCObjectFileInfo> sections;
};

llvm::LogicalResult runAssembler(const AssemblerJob &job, llvm::raw_pwrite_stream &object);

} // namespace lathe

#endif
