// Changes text by whole words and lines. Most changes to single bytes end in the lexer.

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using llvm::StringRef;

constexpr llvm::StringLiteral kNumbers[] = {
    "0",    "1",     "2",     "3",          "4",          "17",
    "32",   "33",    "64",    "-1",         "255",        "256",
    "1024", "32768", "65536", "2147483648", "4294967295", "9223372036854775807"};

static bool isInWord(char c) { return llvm::isAlnum(c) || StringRef("_.$%!#^@-").contains(c); }
static bool isInLine(char c) { return c != '\n'; }
static bool isInItem(char c) { return !StringRef(",()<>[]{}\n").contains(c); }

/// One of the longest runs of such characters, or an empty piece of `text` if it has none.
static StringRef choose(StringRef text, bool (*isIn)(char), std::minstd_rand &random) {
  llvm::SmallVector<StringRef> runs;
  for (StringRef rest = text.drop_until(isIn); !rest.empty();
       rest = rest.drop_while(isIn).drop_until(isIn))
    runs.push_back(rest.take_while(isIn));
  return runs.empty() ? text.take_front(0) : runs[random() % runs.size()];
}

/// Writes `text` with one piece changed, perhaps for one of `donor`. Returns the size, or 0.
static size_t change(StringRef text, StringRef donor, char *out, size_t limit,
                     std::minstd_rand &random) {
  constexpr bool (*kPieces[])(char) = {llvm::isDigit, isInWord, isInWord, isInItem, isInLine};
  auto isIn = kPieces[random() % std::size(kPieces)];
  StringRef old = choose(text, isIn, random);
  std::string piece = choose(donor, isIn, random).str();
  if (isIn == llvm::isDigit)
    piece = kNumbers[random() % std::size(kNumbers)];
  else if (random() % 4 == 0)
    piece = "";
  else if (isIn != isInWord && random() % 2 == 0)
    piece += (isIn == isInLine ? "\n" : ",") + old.str();
  // A list stays one.
  const char *start = old.begin();
  if (isIn == isInItem && piece.empty() && start != text.begin() && start[-1] == ',')
    --start;
  std::string result = std::string(text.begin(), start) + piece;
  result.append(old.end(), text.end());
  if (result.size() > limit)
    return 0;
  llvm::copy(result, out);
  return result.size();
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t limit);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t limit, unsigned seed) {
  std::minstd_rand random(seed);
  return random() % 4 == 0 ? LLVMFuzzerMutate(data, size, limit)
                           : change({data, size}, {data, size}, data, limit, random);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const char *data, size_t size, const char *other,
                                            size_t otherSize, char *out, size_t limit,
                                            unsigned seed) {
  std::minstd_rand random(seed);
  return change({data, size}, {other, otherSize}, out, limit, random);
}

// NOLINTEND(readability-identifier-naming)
