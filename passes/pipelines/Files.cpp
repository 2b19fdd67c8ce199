#include "passes/pipelines/Files.h"
#include "passes/pipelines/Output.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace lathe;
namespace fs = llvm::sys::fs;

namespace {

/// A file that can be filled without harm to an existing one, unless that is no regular file.
class Draft {
public:
  explicit Draft(StringRef path) : path(path) {}
  ~Draft() {
    if (temporary)
      consumeError(temporary->discard());
  }

  /// Renaming would replace a device, a pipe or a link, not write to it.
  bool isDirect() const {
    return path == "-" ||
           (fs::get_file_type(path, /*Follow=*/false) != fs::file_type::regular_file &&
            fs::exists(path));
  }
  Error write(ArrayRef<char> bytes);
  Error keep() {
    std::optional<fs::TempFile> file = std::exchange(temporary, std::nullopt);
    return file ? file->keep(path) : Error::success();
  }

private:
  StringRef path;
  std::optional<fs::TempFile> temporary;
};

} // namespace

static Error writeAll(raw_fd_ostream &stream, ArrayRef<char> bytes) {
  stream.write(bytes.data(), bytes.size());
  stream.flush();
  std::error_code error = stream.error();
  // The stream aborts if it is destroyed with an error.
  stream.clear_error();
  return errorCodeToError(error);
}

Error Draft::write(ArrayRef<char> bytes) {
  if (isDirect()) {
    std::error_code error;
    raw_fd_ostream stream(path, error);
    return error ? errorCodeToError(error) : writeAll(stream, bytes);
  }
  Expected<fs::TempFile> file = fs::TempFile::create(path + ".%%%%%%.tmp");
  if (!file)
    return file.takeError();
  raw_fd_ostream stream(temporary.emplace(std::move(*file)).FD, /*shouldClose=*/false);
  return writeAll(stream, bytes);
}

Error lathe::writeFile(StringRef path, ArrayRef<char> bytes) {
  Draft draft(path);
  if (Error error = draft.write(bytes))
    return error;
  return draft.keep();
}

Error lathe::writeFiles(ArrayRef<OutputFile> files) {
  auto name = [](const OutputFile &file, Error error) {
    return createStringError("cannot write '" + file.path + "': " + toString(std::move(error)));
  };
  std::vector<std::unique_ptr<Draft>> drafts;
  for (const OutputFile &file : files)
    drafts.push_back(std::make_unique<Draft>(file.path));
  for (bool direct : {false, true})
    for (auto [file, draft] : zip(files, drafts))
      if (Error error = draft->isDirect() == direct ? draft->write(file.bytes) : Error::success())
        return name(file, std::move(error));
  for (auto [file, draft] : zip(files, drafts))
    if (Error error = draft->keep())
      return name(file, std::move(error));
  return Error::success();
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
