#include "support/InlineAsmConstraints.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

InlineAsm::ConstraintInfoVector lathe::parseConstraints(StringRef text) {
  // LLVM trusts `^` and `@N` to be followed by two and by N letters, and reads on if they are not.
  for (StringRef rest : split(text, ',')) {
    while (!rest.empty()) {
      char first = rest.front();
      rest = first == '{' ? rest.split('}').second : rest.drop_front();
      unsigned length = first == '^' ? 2 : 0;
      if (first == '@' && (rest.take_front().getAsInteger(10, length) || length == 0))
        return {};
      if (rest.substr(first == '@' ? 1 : 0).take_while(isAlpha).size() < length)
        return {};
    }
  }
  return InlineAsm::ParseConstraints(text);
}
