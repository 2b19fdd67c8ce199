// Spares the assembler the instructions that differ from earlier ones only in their registers.

#ifndef LATHE_CONVERSIONS_EMIT_KNOWNENCODINGS_H
#define LATHE_CONVERSIONS_EMIT_KNOWNENCODINGS_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"

namespace lathe {

/// Matching an instruction's text is most of the assembler's work. A line without the numbers of
/// its registers is a *pattern*, and each bit of such a number is copied to fixed bits of the
/// encoding. So if a line's numbers are the exclusive or of an odd count of earlier lines' of that
/// pattern, then so is its encoding. Any other line is assembled, and remembered.
///
/// The text must be a printer's own: a user's could redefine mnemonics and registers.
class KnownEncodings : public llvm::MCAsmParserExtension {
public:
  /// `prefixes` are the letters that start the names of numbered registers.
  explicit KnownEncodings(llvm::StringRef prefixes) : prefixes(prefixes) {}

  /// The text that the assembler must get.
  std::string markRuns(llvm::StringRef text) const;
  /// The emitter that the assembler must use.
  std::unique_ptr<llvm::MCCodeEmitter> wrap(std::unique_ptr<llvm::MCCodeEmitter> emitter);
  void Initialize(llvm::MCAsmParser &parser) override;

private:
  class Emitter;
  /// A 1 and then a byte for each number, and the bytes of the encoding.
  struct Example {
    uint64_t numbers = 1, bytes = 0;
  };
  struct Pattern {
    /// What the assembler made of the first line.
    llvm::MCInst inst;
    unsigned size = 0;
    /// Each has a highest bit of `numbers` that the later ones lack.
    llvm::SmallVector<Example, 4> basis;
  };

  bool parseRun(llvm::StringRef, llvm::SMLoc);
  bool emitLine(llvm::StringRef line);
  bool emitBranch(llvm::StringRef line, size_t labelStart);
  std::optional<uint64_t> findPattern(llvm::StringRef line);
  bool assemble(llvm::StringRef line);

  llvm::StringRef prefixes;
  llvm::SmallString<128> key;
  llvm::StringMap<Pattern, llvm::BumpPtrAllocator> patterns;
  /// What the emitter is to write in place of its instruction's encoding.
  llvm::StringRef replacement;
  /// What it has encoded itself for the current line.
  llvm::MCInst lastInst;
  llvm::SmallString<16> lastBytes;
  unsigned numEncoded = 0, numFixups = 0;
};

} // namespace lathe

#endif
