// Finds the row of an instruction by reading its text against the rows' assembly templates.

#ifndef LATHE_CONVERSIONS_RAISE_MATCHER_H
#define LATHE_CONVERSIONS_RAISE_MATCHER_H

#include "dialects/mach/InstBuilder.h"

namespace lathe::raise {

/// The rest of an instruction's text. Each method passes over spaces first, and on failure may have
/// read anything.
class Cursor {
public:
  explicit Cursor(llvm::StringRef text) : rest(text), start(text.begin()) {}

  /// Ignores case. It reads nothing if it fails.
  bool consume(llvm::StringRef word);
  /// The same for a whole word.
  bool consumeWord(llvm::StringRef word);
  bool startsWithNumber();
  /// In decimal or hexadecimal, with a sign.
  std::optional<int64_t> readInteger();
  /// Letters, digits, `_`, `.` and `$`, or anything in quotes.
  llvm::StringRef readName();
  /// Whether what has been read does not end in the middle of a word.
  bool isBetweenWords() const;

  llvm::StringRef rest;

private:
  const char *start;
};

/// A register, a constant or a symbol with an offset.
struct Operand {
  mach::RegType reg = {};
  std::optional<int64_t> number = {};
  std::string symbol = {}, relocation = {};

  bool isKnown() const { return reg || number; }
  bool operator==(const Operand &other) const {
    return reg == other.reg && number == other.number && symbol == other.symbol &&
           relocation == other.relocation;
  }
};

/// An instruction, as far as it has been read.
struct Match {
  /// These fail if the value does not fit, or contradicts an earlier one.
  bool setFieldAt(int index, int64_t value);
  template <typename Field>
  bool setField(Field field, int64_t value) {
    int index = form->findField(field);
    return index < 0 ? value == 0 : setFieldAt(index, value);
  }

  /// A branch gets `taken` and `otherwise`.
  mach::InstOp build(mach::InstBuilder &builder, mlir::Block *taken = nullptr,
                     mlir::Block *otherwise = nullptr) const;

  mach::FormRef variant;
  /// The variant's form on this chip.
  const mach::Form *form = nullptr;
  llvm::SmallVector<Operand, 2> results = {};
  llvm::SmallVector<Operand, 4> operands = {};
  std::array<std::optional<int32_t>, mach::kMaxFields> fields = {};
  /// Where a branch goes.
  std::string label = {};
};

/// The reverse of a target's printer.
class OperandReader {
public:
  virtual ~OperandReader() = default;

  /// `index` is -1 for a result.
  virtual std::optional<Operand> readOperand(Cursor &text, const mach::OperandDesc &desc, int index,
                                             llvm::StringRef modifier, Match &match) const = 0;
  /// Gets only fields with a modifier.
  virtual bool readField(Cursor &text, int index, llvm::StringRef modifier, Match &match) const = 0;
};

/// Every way to read `text` as a form of these tables that `target` has, the likeliest first. For a
/// form of several instructions, their texts are joined by newlines.
llvm::SmallVector<Match, 1> findMatches(llvm::StringRef text,
                                        llvm::ArrayRef<const mach::Table *> tables,
                                        const mach::TargetInfo &target,
                                        const OperandReader &reader);

/// Visits each word of `text` that could be a symbol's name.
void forEachName(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> visit);

} // namespace lathe::raise

#endif
