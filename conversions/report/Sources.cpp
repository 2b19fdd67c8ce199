#include "conversions/report/Sources.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/report/Locations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::report;
namespace json = llvm::json;

constexpr uint64_t kMaxFileBytes = 16 << 20;

json::Value report::toText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

json::Value report::toJSON(std::optional<Sources::Line> line) {
  if (!line)
    return nullptr;
  return json::Object{{"file", line->first}, {"line", line->second}};
}

/// Debug information has the directory in the scope around a line.
static StringRef findDirectory(Location location, StringAttr name) {
  StringRef directory;
  location->walk([&](Location part) {
    if (auto fused = dyn_cast<FusedLoc>(part); fused && fused.getMetadata())
      fused.getMetadata().walk([&](LLVM::DIFileAttr file) {
        if (directory.empty() && file.getName() == name)
          directory = file.getDirectory();
      });
    return WalkResult::advance();
  });
  return directory;
}

std::optional<Sources::Line> Sources::find(Location location, Location function) {
  FileLineColLoc line = findLine(location, function);
  if (!line)
    return std::nullopt;
  auto [file, isNew] = files.try_emplace(line.getFilename());
  if (isNew)
    file->second = findDirectory(location, file->first);
  return Line(file - files.begin(), line.getLine());
}

/// A device or a pipe might never end.
static std::unique_ptr<llvm::MemoryBuffer> read(const Twine &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !is_regular_file(status) ||
      status.getSize() > kMaxFileBytes)
    return nullptr;
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? std::move(*buffer) : nullptr;
}

void Sources::write(json::OStream &json, llvm::MemoryBufferRef input) const {
  json.array([&] {
    for (auto [name, directory] : files) {
      std::unique_ptr<llvm::MemoryBuffer> buffer;
      if (name == input.getBufferIdentifier() && input.getBufferSize() <= kMaxFileBytes)
        buffer = llvm::MemoryBuffer::getMemBuffer(input, /*RequiresNullTerminator=*/false);
      if (!buffer && !directory.empty() && llvm::sys::path::is_relative(name.getValue()))
        buffer = read(directory + "/" + name.getValue());
      if (!buffer)
        buffer = read(name.getValue());
      bool isText = buffer && !buffer->getBuffer().contains('\0');
      json.value(json::Object{{"name", toText(name)},
                              {"text", isText ? toText(buffer->getBuffer()) : nullptr}});
    }
  });
}
