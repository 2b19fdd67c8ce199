#include "conversions/import/Import.h"

#include "mlir/Bytecode/BytecodeReader.h"

using namespace mlir;

bool lathe::isMlir(llvm::MemoryBufferRef input) {
  StringRef name = input.getBufferIdentifier();
  if (name.ends_with(".mlir") || isBytecode(input))
    return true;
  if (name.ends_with(".ll") || name.ends_with(".bc"))
    return false;
  StringRef text = input.getBuffer().ltrim();
  if (text.consume_front("module"))
    return !text.ltrim().starts_with("asm");
  // An alias of a type, or metadata.
  if (text.starts_with("!")) {
    StringRef value = text.split('=').second.ltrim();
    return !value.starts_with("!{") && !value.starts_with("!DI") && !value.starts_with("distinct");
  }
  constexpr StringLiteral openings[] = {"//",   "#",     "\"",      "llvm.",   "mach.",
                                        "gpu.", "func.", "memref.", "builtin."};
  return llvm::any_of(openings, [&](StringRef opening) { return text.starts_with(opening); });
}
