#include "support/SourceFile.h"
#include "support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

/// A binary file, or text in UTF-16, has a null character this early.
constexpr size_t kSampleBytes = 4096;

Expected<StringRef> lathe::checkSource(MemoryBufferRef source) {
  auto refuse = [&](StringRef cause) {
    return createStringError("cannot read '" + source.getBufferIdentifier() + "': " + cause);
  };
  StringRef bytes = source.getBuffer();
  if (bytes.size() >= sizeof(uint32_t) &&
      (isBitcode(bytes.bytes_begin(), bytes.bytes_end()) || mlir::isBytecode(source)))
    return bytes;
  bytes.consume_front("\xef\xbb\xbf");
  if (bytes.ltrim().empty())
    return refuse("it is empty");
  if (bytes.take_front(kSampleBytes).contains('\0'))
    return refuse("it is not UTF-8 text, LLVM bitcode or MLIR bytecode");
  return bytes;
}

Expected<std::unique_ptr<MemoryBuffer>> lathe::readSourceFile(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(path);
  if (!file)
    return file;
  Expected<StringRef> bytes = checkSource(**file);
  if (!bytes)
    return bytes.takeError();
  if (bytes->size() == (*file)->getBufferSize())
    return file;
  return MemoryBuffer::getMemBufferCopy(*bytes, (*file)->getBufferIdentifier());
}
