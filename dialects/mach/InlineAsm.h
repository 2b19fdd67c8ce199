// What passes and printers need to know of `mach.inline_asm`, beyond the op itself.

#ifndef LATHE_DIALECTS_MACH_INLINEASM_H
#define LATHE_DIALECTS_MACH_INLINEASM_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// A piece of an inline assembly's text.
struct AsmPiece {
  enum class Kind : uint8_t { Text, Operand, UniqueId, Comment };

  Kind kind;
  /// What goes to the assembler as it is, or an operand's modifier.
  llvm::StringRef text;
  unsigned operand = 0;
};

/// Resolves the escapes of `text`, which may refer to `numOperands` operands. Of the variants in
/// `$(a$|b$)` it keeps the first.
mlir::FailureOr<llvm::SmallVector<AsmPiece>>
parseAsmText(llvm::StringRef text, unsigned numOperands,
             llvm::function_ref<mlir::InFlightDiagnostic()> emitError);

/// A marker is a contract as a statement: inline assembly whose text is `/* lathe: WORDS */`.
std::string getMarkerText(const llvm::Twine &words);
/// Nothing if the text is no marker's.
std::optional<llvm::StringRef> getMarkerWords(llvm::StringRef text);

/// Checks the op's places against the target and, where they are assigned, against its registers.
mlir::LogicalResult verifyPlaces(InlineAsmOp op, const TargetInfo &target, Stage stage);

} // namespace lathe::mach

#endif
