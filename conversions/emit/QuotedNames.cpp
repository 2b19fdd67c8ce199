#include "conversions/emit/QuotedNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/MC/MCParser/AsmLexer.h"

using namespace llvm;
using namespace lathe;

constexpr StringLiteral kDirective = ".lathe_names";

static bool startsWithEscape(StringRef text) {
  return text.starts_with("\\\"") || text.starts_with("\\\\");
}

bool QuotedNames::mark(SmallVectorImpl<char> &text) {
  StringRef all(text.data(), text.size());
  SetVector<size_t> marks;
  bool hasNewline = false;
  size_t statement = 0;
  for (size_t end = 0, at = 0; (at = all.find('"', end)) != StringRef::npos; end = at + 1) {
    if (size_t newline = all.slice(end, at).rfind('\n'); newline != StringRef::npos)
      statement = end + newline + 1;
    StringRef head = all.drop_front(statement);
    // Data can be most of the text.
    if (head.starts_with("\t.ascii ")) {
      at = std::min(all.find('\n', at), all.size()) - 1;
      continue;
    }
    for (++at; at < all.size() && all[at] != '"'; ++at) {
      hasNewline |= all[at] == '\n';
      if (!startsWithEscape(all.drop_front(at)))
        continue;
      ++at;
      if (head.starts_with("\t.section ") || head.starts_with("\t.amdhsa_kernel "))
        marks.insert(statement);
    }
  }
  for (size_t start : reverse(marks))
    text.insert(text.begin() + start, kDirective.begin(), kDirective.end());
  return marks.empty() && !hasNewline;
}

void QuotedNames::Initialize(MCAsmParser &parser) {
  MCAsmParserExtension::Initialize(parser);
  parser.addDirectiveHandler(kDirective,
                             {this, HandleDirective<QuotedNames, &QuotedNames::unescapeStatement>});
}

/// In place, since a token's text is also its location.
static AsmToken unescape(StringRef text) {
  char *first = const_cast<char *>(text.data()), *end = first;
  for (; !text.empty(); text = text.drop_front()) {
    if (startsWithEscape(text))
      text = text.drop_front();
    *end++ = text.front();
  }
  return {AsmToken::String, StringRef(first, end - first)};
}

/// Leaves the rest of the line to be parsed as a statement of its own.
bool QuotedNames::unescapeStatement(StringRef, SMLoc) {
  AsmLexer &lexer = getLexer();
  SmallVector<AsmToken> tokens;
  for (; lexer.isNot(AsmToken::EndOfStatement) && lexer.isNot(AsmToken::Eof); lexer.Lex())
    tokens.push_back(lexer.getTok());
  for (AsmToken &token : tokens)
    if (token.is(AsmToken::String))
      token = unescape(token.getString());
  // The parser would look for a bare name where the lexer now is. Its neighbours stand for quotes.
  auto *comma = find_if(tokens, [](const AsmToken &token) { return token.is(AsmToken::Comma); });
  if (comma != tokens.end() && comma - tokens.begin() > 1 && tokens[1].isNot(AsmToken::String)) {
    const char *first = tokens[1].getLoc().getPointer() - 1;
    AsmToken name(AsmToken::String, StringRef(first, comma->getEndLoc().getPointer() - first));
    tokens.insert(tokens.erase(tokens.begin() + 1, comma), name);
  }
  for (const AsmToken &token : reverse(tokens))
    lexer.UnLex(token);
  return false;
}
