#ifndef LATHE_PASSES_GCN_ASMSUMMARY_H
#define LATHE_PASSES_GCN_ASMSUMMARY_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// The worst that the text of inline assembly may do, as far as waits and hazards go. Only the
/// first word of each line is read, and a line that starts with no known mnemonic may be any
/// instruction.
struct AsmSummary {
  AsmSummary(mach::InlineAsmOp op, const mach::TargetInfo &target);

  bool mayHave(Trait trait) const {
    return llvm::any_of(forms, [&](const mach::Form *form) { return form->hasTrait(trait); });
  }

  /// A form for each kind of instruction that may run. Their operands say nothing of the text's.
  llvm::SmallVector<const mach::Form *> forms;
  /// At least one instruction runs, and exactly one.
  bool hasInstruction = false, isOneInstruction = false;
  bool mayWriteExec = false, mayWriteM0 = false, mayWriteSkip = false;
  /// Whether `vccz` or `execz` may be the source of a vector instruction.
  bool mayReadZeroFlags = false;
};

} // namespace lathe::gcn

#endif
