// What every tool does to its input before a parser sees it.

#ifndef LATHE_SUPPORT_SOURCEFILE_H
#define LATHE_SUPPORT_SOURCEFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lathe {

/// Returns the bytes without a byte order mark. It is an error if they are blank, or neither text
/// nor LLVM's bitcode nor MLIR's bytecode: the parsers would take some of those for an empty
/// module.
llvm::Expected<llvm::StringRef> checkSource(llvm::MemoryBufferRef source);

/// readFile, then checkSource.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readSourceFile(llvm::StringRef path);

} // namespace lathe

#endif
