#include "passes/pipelines/Files.h"
#include "passes/pipelines/Output.h"

using namespace llvm;
using namespace lathe;

Error lathe::writeFile(StringRef path, ArrayRef<char> bytes) {
  return writeFiles(OutputFile{path.str(), {bytes.begin(), bytes.end()}});
}

static thread_local HeldFiles *holder = nullptr;

HeldFiles::HeldFiles() : outer(std::exchange(holder, this)) {}

HeldFiles::~HeldFiles() { holder = outer; }

Error HeldFiles::submit(ArrayRef<OutputFile> files) {
  if (!holder)
    return writeFiles(files);
  append_range(holder->files, files);
  return Error::success();
}
