#ifndef LATHE_CONVERSIONS_RAISE_RAISER_H
#define LATHE_CONVERSIONS_RAISE_RAISER_H

#include "conversions/raise/Syntax.h"

namespace lathe::raise {

/// Builds the ops for the instructions of a listing, in one function.
///
/// A match of text is only a guess. `confirm` prints the ops again, and holds the assembler's bytes
/// for that text against the original ones.
class Raiser {
public:
  Raiser(const Listing &listing, const Syntax &syntax, mach::InstBuilder &builder)
      : listing(listing), syntax(syntax), builder(builder) {}

  /// The first match that `isWanted` for `text`, which is that of `line` or stands for it.
  std::optional<Match> match(llvm::StringRef text, const Line &line,
                             llvm::function_ref<bool(const Match &)> isWanted) const;

  /// Builds the op for the first one or few of `lines`, unless it is a terminator or has no row.
  /// Returns how many it stands for.
  size_t raise(llvm::ArrayRef<Line> lines);

  /// Builds a `mach.inline_asm` that names every register of the instruction.
  mach::InlineAsmOp buildOpaque(const Line &line);

  /// Erases the ops that give other bytes, after `replace` has been called with the builder in
  /// front of each and with its lines.
  void confirm(llvm::function_ref<void(llvm::ArrayRef<Line>)> replace);

  /// Erases all that `raise` has built.
  void discard();

private:
  struct Guess {
    llvm::ArrayRef<Line> lines;
    /// The first may be null.
    mach::InstOp guard, inst;
  };

  bool tryToBuild(llvm::StringRef text, llvm::ArrayRef<Line> lines, const Match *guard);
  static void erase(Guess guess);

  const Listing &listing;
  const Syntax &syntax;
  mach::InstBuilder &builder;
  llvm::SmallVector<Guess> guesses;
};

/// A `mach.inline_asm` for text of a known size that must stay where it is.
mach::InlineAsmOp buildText(mach::InstBuilder &builder, llvm::StringRef text, unsigned bytes);

/// `text` as a `mach.inline_asm` must have it.
std::string escapeText(llvm::StringRef text);

/// The job of reading `text` for the builder's target.
AssemblerJob getJob(llvm::StringRef text, const mach::TargetInfo &target);

} // namespace lathe::raise

#endif
