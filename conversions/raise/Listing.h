#ifndef LATHE_CONVERSIONS_RAISE_LISTING_H
#define LATHE_CONVERSIONS_RAISE_LISTING_H

#include "conversions/emit/Assembler.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"

#include <vector>

namespace lathe::raise {

/// A label, a directive or an instruction, as LLVM prints it, without comments.
struct Line {
  enum class Kind : uint8_t { Label, Directive, Instruction };

  /// The first word, and the rest.
  llvm::StringRef getHead() const { return llvm::StringRef(text).split(' ').first; }
  llvm::StringRef getTail() const { return llvm::StringRef(text).split(' ').second; }
  bool isInstruction() const { return kind == Kind::Instruction; }

  Kind kind;
  /// Of a label, its name.
  std::string text;
  /// In the source, from 1. What is no instruction has the place of the next one, or of the last.
  unsigned line = 0, column = 0;
  llvm::MCInst inst = {};
  /// With zeros where a relocation or a branch's distance goes.
  llvm::SmallString<8> bytes = {};
};

/// What LLVM's parser makes of assembly: macros are expanded, constants are folded, and each
/// instruction has its one canonical spelling.
class Listing {
public:
  /// Goes on after an error, which `job.report` hears of.
  explicit Listing(const AssemblerJob &job);

  /// The spelling of an instruction that has been changed.
  std::string spell(const llvm::MCInst &inst) const;

  AssemblerContext mc;
  std::vector<Line> lines;
  /// With the features that directives have turned on. Null after an error.
  const llvm::MCSubtargetInfo *subtarget = nullptr;

private:
  void addLines(llvm::StringRef text, llvm::MutableArrayRef<Line> instructions);

  std::unique_ptr<llvm::MCInstPrinter> printer;
};

} // namespace lathe::raise

#endif
