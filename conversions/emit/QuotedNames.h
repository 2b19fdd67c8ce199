// Gives an object the exact names of sections, groups and kernels.

#ifndef LATHE_CONVERSIONS_EMIT_QUOTEDNAMES_H
#define LATHE_CONVERSIONS_EMIT_QUOTEDNAMES_H

#include "llvm/MC/MCParser/MCAsmParserExtension.h"

namespace lathe {

/// LLVM's assembler reads `\"` and `\\` in a symbol as GNU's does, but keeps the backslash in the
/// operands of `.section` and `.amdhsa_kernel`. This takes it out before they are parsed.
class QuotedNames : public llvm::MCAsmParserExtension {
public:
  /// Adds a directive before each statement that needs it. Returns whether the text can be taken
  /// line by line: it has gained no directive, and no name in it holds a newline.
  static bool mark(llvm::SmallVectorImpl<char> &text);

  /// The parser's text must be writable.
  void Initialize(llvm::MCAsmParser &parser) override;

private:
  bool unescapeStatement(llvm::StringRef, llvm::SMLoc);
};

} // namespace lathe

#endif
