// Reading a file whole, and writing several that appear together or not at all.

#ifndef LATHE_SUPPORT_FILES_H
#define LATHE_SUPPORT_FILES_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lathe {

/// Reads a file, a pipe, or standard input for `-`. The error's message names it.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef path);

struct OutputFile {
  /// `-` is standard output.
  std::string path;
  llvm::SmallString<0> bytes;
};

/// Replaces no file until all have been written. The error's message names the one that failed.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

} // namespace lathe

#endif
