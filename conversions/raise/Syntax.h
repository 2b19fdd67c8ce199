#ifndef LATHE_CONVERSIONS_RAISE_SYNTAX_H
#define LATHE_CONVERSIONS_RAISE_SYNTAX_H

#include "conversions/emit/AsmPrinter.h"
#include "conversions/raise/Listing.h"
#include "conversions/raise/Matcher.h"

namespace lathe::raise {

/// What the table-driven reading of assembly cannot know of a target.
class Syntax : public OperandReader {
public:
  /// Null if the target's assembly cannot be read.
  static std::unique_ptr<Syntax> create(const mach::TargetInfo &target);

  /// An instruction that runs only under a condition, taken apart.
  struct Conditional {
    /// Makes the next op conditional, and branches if the condition holds.
    Match guard, branch;
    /// The instruction without its condition.
    std::string text;
  };

  /// How an instruction without a row of its own leaves its place.
  struct Transfer {
    enum class Kind : uint8_t { None, Jump, Computed, Call, Return };
    Kind kind = Kind::None;
    Operand to = {};
  };

  virtual llvm::ArrayRef<const mach::Table *> getTables() const = 0;
  virtual std::unique_ptr<AsmPrinter> createPrinter(mlir::ModuleOp module,
                                                    llvm::raw_ostream &out) const = 0;
  /// Other ways in which the rows may write what LLVM prints as `text`. `line` has its encoding.
  virtual llvm::SmallVector<std::string, 1> respell(llvm::StringRef text,
                                                    const Line &line) const = 0;
  /// Another instruction that does what `text` does, or nothing.
  virtual std::string findEquivalent(llvm::StringRef text) const { return {}; }
  /// How many instructions, from one that starts with `mnemonic`, may make one op.
  virtual unsigned getSequenceLength(llvm::StringRef mnemonic) const = 0;
  /// Whether a match is better than the plain one with the same text, or else must be passed over.
  virtual bool accepts(const Match &match) const { return true; }
  virtual std::optional<Conditional> splitCondition(const Line &line,
                                                    const Listing &listing) const {
    return std::nullopt;
  }
  virtual Transfer getTransfer(llvm::StringRef text) const = 0;
  /// For a branch that gives its distance as a number: the bytes from its start to its target.
  virtual std::optional<int64_t> getDistance(const Line &line) const { return std::nullopt; }

  /// The units of the register that LLVM calls `name`, or null for a tuple or for other state.
  virtual mach::RegType findRegister(llvm::StringRef name) const = 0;
  /// Whether an instruction that names such other state may still be moved or removed.
  virtual bool isHarmless(llvm::StringRef name) const = 0;

protected:
  explicit Syntax(const mach::TargetInfo &target) : target(target) {}

  const mach::TargetInfo &target;
};

std::unique_ptr<Syntax> createGcnSyntax(const mach::TargetInfo &target);
std::unique_ptr<Syntax> createArmSyntax(const mach::TargetInfo &target);

} // namespace lathe::raise

#endif
