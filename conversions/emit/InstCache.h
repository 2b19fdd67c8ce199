// Builds instructions directly, from earlier ones that differ only in registers or a label.

#ifndef LATHE_CONVERSIONS_EMIT_INSTCACHE_H
#define LATHE_CONVERSIONS_EMIT_INSTCACHE_H

#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"

namespace lathe {

/// Matching an instruction's text is most of the assembler's work, and LLVM installs no headers
/// with its opcodes and operand orders. So the parser gets only the first line of each *pattern*,
/// which is a line without the numbers of its registers. Later lines get a copy of that MCInst with
/// their own registers, and a line that was there before gets its bytes.
///
/// The text must be a printer's own: a user's could redefine mnemonics and registers.
class InstCache : public llvm::MCAsmParserExtension {
public:
  /// `prefixes` are the letters that start the names of numbered registers.
  explicit InstCache(llvm::StringRef prefixes);

  /// Adds the directives that hand the instructions to the cache.
  static void markRuns(llvm::SmallVectorImpl<char> &text);
  /// The emitter that the assembler must use.
  std::unique_ptr<llvm::MCCodeEmitter> wrap(std::unique_ptr<llvm::MCCodeEmitter> emitter);
  void Initialize(llvm::MCAsmParser &parser) override;

private:
  class Emitter;
  /// A bit for each register in a line.
  using Positions = uint32_t;
  /// An operand that may come from any of these registers, or is the pair that starts at one.
  struct Link {
    unsigned operand;
    Positions same, halved;
  };
  struct Model {
    llvm::MCInst inst;
    llvm::SmallVector<unsigned, 4> numbers;
    /// Empty if it is not clear how the operands follow from the numbers.
    llvm::SmallVector<Link, 4> links;
  };

  bool parseRun(llvm::StringRef, llvm::SMLoc);
  bool emitLine(llvm::StringRef line, bool startsRun);
  bool buildOrParse(llvm::StringRef line);
  bool parse(llvm::StringRef line);
  bool findPattern(llvm::StringRef line);
  Model makeModel();
  bool adapt(const Model &model, llvm::MCInst &inst);
  llvm::MCRegister renumber(llvm::MCRegister old, unsigned number);

  std::array<bool, UINT8_MAX + 1> isPrefix = {};
  llvm::StringMap<llvm::SmallVector<Model, 0>, llvm::BumpPtrAllocator> models;
  /// Lines that need no fixup. The keys are parts of the text.
  llvm::DenseMap<llvm::CachedHashStringRef, llvm::StringRef> encodings;
  llvm::BumpPtrAllocator storage;
  llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::MCRegister> renumbered;

  // The current line.
  llvm::SmallString<128> pattern;
  llvm::SmallVector<unsigned, 8> numbers;
  /// The registers that start a list, and the others in it, which the pattern fixes.
  Positions leaders = 0, followers = 0;
  /// What the emitter has seen of it.
  llvm::MCInst lastInst;
  llvm::SmallString<16> lastBytes;
  unsigned numEncoded = 0, numFixups = 0;
};

} // namespace lathe

#endif
