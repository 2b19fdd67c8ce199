// Compiles LLVM IR or MLIR with inline assembly to an object.
//
// Only the texts and the constraints of its statements change, so the module around them stays
// readable, and a failing input is a file for lathe-llc.

#include "passes/pipelines/Source.h"
#include "test/fuzz/parsers/Harness.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace mlir;
using namespace lathe;

constexpr size_t kMostGrowth = 32;

/// LLVM's parser of IR reads past the end of a code that starts with `^` or `@` and is cut short.
/// The MLIR inputs take such codes to Lathe.
static bool hasLongCodeInLlvmIr(StringRef module) {
  return !module.contains("llvm.inline_asm") &&
         llvm::any_of(llvm::drop_begin(llvm::split(module, "\", \"")), [](StringRef rest) {
           StringRef constraints = rest.split('"').first;
           return constraints.contains('^') || constraints.count('@') != constraints.count("{@");
         });
}

void fuzz::testInput(llvm::MemoryBufferRef input, MLIRContext &context) {
  if (hasUnboundedDirective(input.getBuffer()) || hasLongCodeInLlvmIr(input.getBuffer()))
    return;
  allowFatalErrors();
  SmallString<0> object;
  accepts(context, [&] {
    return succeeded(
        compileSource(input, "check-allocation=true", OutputKind::Object, context, object));
  });
}

/// One of the strings that follow `asm` on a line, without its quotes. Both languages write a quote
/// within a string as `\22`.
static std::optional<StringRef> chooseString(StringRef module, std::minstd_rand &random) {
  SmallVector<StringRef> strings;
  for (StringRef line : llvm::split(module, '\n')) {
    SmallVector<StringRef> parts;
    line.split("asm ").second.split(parts, '"');
    for (size_t index = 1; index + 1 < parts.size(); index += 2)
      strings.push_back(parts[index]);
  }
  return strings.empty() ? std::nullopt : std::optional(strings[random() % strings.size()]);
}

static std::string unescape(StringRef text) {
  std::string bytes;
  while (!text.empty()) {
    uint8_t byte = text.front();
    if (text.consume_front("\\\\"))
      byte = '\\';
    else if (byte == '\\' && text.size() > 2 && llvm::tryGetHexFromNibbles(text[1], text[2], byte))
      text = text.drop_front(3);
    else
      text = text.drop_front();
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

/// Writes `module` with `bytes` in place of `string`. Returns its size, or 0 if it does not fit.
static size_t rewrite(StringRef module, StringRef string, StringRef bytes,
                      MutableArrayRef<char> to) {
  std::string result(module.begin(), string.begin());
  llvm::raw_string_ostream out(result);
  llvm::printEscapedString(bytes, out);
  result.append(string.end(), module.end());
  if (result.size() > to.size())
    return 0;
  llvm::copy(result, to.begin());
  return result.size();
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t limit);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t limit, unsigned seed) {
  std::minstd_rand random(seed);
  std::optional<StringRef> string = chooseString({data, size}, random);
  if (!string)
    return 0;
  std::string bytes = unescape(*string);
  size_t length = bytes.size();
  bytes.resize(length + kMostGrowth);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), length, bytes.size()));
  return rewrite({data, size}, *string, bytes, {data, limit});
}

/// Replaces a word, or a constraint, with one from the other input.
extern "C" size_t LLVMFuzzerCustomCrossOver(const char *data, size_t size, const char *other,
                                            size_t otherSize, char *out, size_t limit,
                                            unsigned seed) {
  std::minstd_rand random(seed);
  auto chooseWord = [&](StringRef module) -> std::optional<StringRef> {
    SmallVector<StringRef> words;
    llvm::SplitString(chooseString(module, random).value_or(""), words, " ,");
    return words.empty() ? std::nullopt : std::optional(words[random() % words.size()]);
  };
  std::optional<StringRef> own = chooseWord({data, size});
  std::optional<StringRef> borrowed = chooseWord({other, otherSize});
  return own && borrowed ? rewrite({data, size}, *own, unescape(*borrowed), {out, limit}) : 0;
}

// NOLINTEND(readability-identifier-naming)
