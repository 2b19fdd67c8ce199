// Several output files that appear together or not at all.

#ifndef LATHE_PASSES_PIPELINES_FILES_H
#define LATHE_PASSES_PIPELINES_FILES_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace lathe {

struct OutputFile {
  /// `-` is standard output.
  std::string path;
  llvm::SmallString<0> bytes;
};

/// Replaces no file until all have been written. The error's message names the one that failed.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

/// While one exists, the passes on its thread leave their files to it.
class HeldFiles {
public:
  HeldFiles();
  ~HeldFiles();
  HeldFiles(const HeldFiles &) = delete;
  HeldFiles &operator=(const HeldFiles &) = delete;

  /// Writes the files unless they are held.
  static llvm::Error submit(llvm::ArrayRef<OutputFile> files);

  std::vector<OutputFile> files;

private:
  HeldFiles *outer;
};

} // namespace lathe

#endif
