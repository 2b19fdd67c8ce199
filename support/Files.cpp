#include "support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <climits>
#include <deque>
#include <unistd.h>

using namespace llvm;
using namespace lathe;
namespace fs = llvm::sys::fs;

constexpr uint64_t kMaxInputBytes = uint64_t(1) << 30;

static Error refuseSize() { return createStringError("it is larger than the limit of 1 GiB"); }

/// A device or a pipe might never end.
static Expected<std::unique_ptr<MemoryBuffer>> readStream(fs::file_t file, StringRef name) {
  constexpr size_t kChunkBytes = 1 << 16;
  SmallVector<char, 0> bytes;
  for (size_t size = 0; size <= kMaxInputBytes; size = bytes.size()) {
    bytes.resize_for_overwrite(size + kChunkBytes);
    Expected<size_t> count = fs::readNativeFile(file, {&bytes[size], kChunkBytes});
    if (!count)
      return count.takeError();
    bytes.truncate(size + *count);
    if (*count == 0)
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes), name);
  }
  return refuseSize();
}

static Expected<std::unique_ptr<MemoryBuffer>> readPath(StringRef path) {
  if (path == "-")
    return readStream(fs::getStdinHandle(), "<stdin>");
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  scope_exit close([&] { ::close(*file); });
  fs::file_status status;
  if (fs::status(*file, status) || !is_regular_file(status))
    return readStream(*file, path);
  if (status.getSize() > kMaxInputBytes)
    return refuseSize();
  return errorOrToExpected(MemoryBuffer::getOpenFile(*file, path, status.getSize()));
}

Expected<std::unique_ptr<MemoryBuffer>> lathe::readFile(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> buffer = readPath(path);
  if (!buffer)
    return createStringError("cannot read '" + path + "': " + toString(buffer.takeError()));
  return buffer;
}

/// The file, existing or not, that `path` leads to through links. Empty for a device or a pipe,
/// which renaming would replace, and for a descriptor that is open already, such as /dev/stdout.
static std::string findRegularFile(std::string path) {
  constexpr unsigned kMaxLinks = 40;
  for (unsigned links = 0; links < kMaxLinks; ++links) {
    fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
    if (type != fs::file_type::symlink_file)
      return type == fs::file_type::regular_file || !fs::exists(path) ? path : "";
    StringRef parent = sys::path::parent_path(path);
    SmallString<PATH_MAX> folder;
    std::array<char, PATH_MAX> text;
    ssize_t size = readlink(path.c_str(), text.data(), text.size());
    if (size <= 0 || fs::real_path(parent.empty() ? "." : parent, folder) ||
        folder.starts_with("/proc/"))
      break;
    path = ((text.front() == '/' ? "" : folder + "/") + StringRef(text.data(), size)).str();
  }
  return "";
}

static std::error_code writeAll(raw_fd_ostream &stream, StringRef bytes) {
  (stream << bytes).flush();
  std::error_code error = stream.error();
  // The stream aborts if it is destroyed with an error.
  stream.clear_error();
  return error;
}

namespace {

/// An output that is written beside its destination, unless that is no regular file.
class Draft {
public:
  explicit Draft(const OutputFile &file)
      : file(file), destination(file.path == "-" ? "" : findRegularFile(file.path)) {}
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft() {
    if (!temporary.empty())
      std::ignore = fs::remove(temporary);
  }

  bool isDirect() const { return destination.empty(); }
  Error write() { return describe(isDirect() ? writeDirectly() : writeTemporary()); }
  Error keep() {
    if (std::error_code error = isDirect() ? std::error_code() : fs::rename(temporary, destination))
      return describe(error);
    sys::DontRemoveFileOnSignal(std::exchange(temporary, ""));
    return Error::success();
  }

private:
  std::error_code writeDirectly() {
    std::error_code error;
    raw_fd_ostream stream(file.path, error, fs::CD_OpenAlways, fs::FA_Write, fs::OF_Append);
    return error ? error : writeAll(stream, file.bytes);
  }
  std::error_code writeTemporary();
  Error describe(std::error_code error) const {
    return error ? createStringError("cannot write '" + file.path + "': " + error.message())
                 : Error::success();
  }

  const OutputFile &file;
  std::string destination, temporary;
};

} // namespace

std::error_code Draft::writeTemporary() {
  fs::file_status old;
  std::error_code error = fs::status(destination, old);
  if (!error)
    error = fs::access(destination, fs::AccessMode::Write);
  if (error && error != std::errc::no_such_file_or_directory)
    return error;

  // The destination's name may be too long to extend, and its folder's may hold a `%`.
  SmallString<32> name;
  fs::createUniquePath("lathe-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  SmallString<128> path = sys::path::parent_path(destination);
  sys::path::append(path, name);
  raw_fd_ostream stream(path, error, fs::CD_CreateNew);
  if (error)
    return error;
  temporary = path.str();
  sys::RemoveFileOnSignal(temporary);
  // Some file systems have no permissions to keep.
  if (fs::exists(old))
    std::ignore = fs::setPermissions(temporary, old.permissions() & fs::all_all);
  return writeAll(stream, file.bytes);
}

Error lathe::writeFiles(ArrayRef<OutputFile> files) {
  std::deque<Draft> drafts(files.begin(), files.end());
  // What is written directly cannot be taken back.
  for (bool direct : {false, true})
    for (Draft &draft : drafts)
      if (Error error = draft.isDirect() == direct ? draft.write() : Error::success())
        return error;
  for (Draft &draft : drafts)
    if (Error error = draft.keep())
      return error;
  return Error::success();
}
