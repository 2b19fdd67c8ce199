// What raised code says of itself, for the time when it no longer stays as it was written.

#ifndef LATHE_PASSES_RAISED_ATTRIBUTES_H
#define LATHE_PASSES_RAISED_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace lathe {

/// On an op: the text to print in its place, which holds only while the code stays as it is.
constexpr llvm::StringLiteral kSpellingAttrName = "lathe.spelling";
/// On a `mach.inline_asm` that reads a constant from its function: a text that works anywhere.
constexpr llvm::StringLiteral kMovableTextAttrName = "lathe.movable_text";
/// On a `mach.inline_asm` that reads its own address, with no label to tell others what that is.
constexpr llvm::StringLiteral kImmovableAttrName = "lathe.immovable";

} // namespace lathe

#endif
