// Lets a tool write the files of passes together with its own output.

#ifndef LATHE_PASSES_PIPELINES_FILES_H
#define LATHE_PASSES_PIPELINES_FILES_H

#include "support/Files.h"

namespace lathe {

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
