// lld runs as a program: as a library it would bring in LLVM's code generator, for LTO.

#include "conversions/emit/CodeObject.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

static ErrorOr<std::string> findLinker() {
  if (auto versioned = sys::findProgramByName("ld.lld-" + std::to_string(LLVM_VERSION_MAJOR)))
    return versioned;
  return sys::findProgramByName("ld.lld");
}

/// Returns whether the linker's log names any. Only it knows which symbols it defines itself.
static bool reportUndefined(StringRef log, function_ref<mlir::Location(StringRef)> findUse) {
  bool isReported = false;
  for (StringRef line : split(log, '\n')) {
    StringRef name = line.split("error: undefined").second.split("symbol: ").second;
    if (name.empty())
      continue;
    mlir::emitError(findUse(name))
        << "undefined symbol '" << name
        << "': a code object must define it, or link a library that does";
    isReported = true;
  }
  return isReported;
}

mlir::LogicalResult lathe::linkCodeObject(ArrayRef<char> object, mlir::Location location,
                                          function_ref<mlir::Location(StringRef)> findUse,
                                          SmallVectorImpl<char> &codeObject) {
  auto refuse = [&] { return mlir::emitError(location, "cannot link the code object: "); };
  ErrorOr<std::string> linker = findLinker();
  if (!linker)
    return refuse() << "ld.lld is not on PATH";

  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("lathe", folder))
    return refuse() << "no temporary directory: " << error.message();
  scope_exit removeFolder([&] { std::ignore = sys::fs::remove_directories(folder); });
  std::string input = (folder + "/kernel.o").str();
  std::string output = (folder + "/kernel.hsaco").str();
  std::string log = (folder + "/log").str();

  if (Error error = writeToOutput(input, [&](raw_ostream &stream) {
        stream.write(object.data(), object.size());
        return Error::success();
      }))
    return refuse() << toString(std::move(error));

  std::string problem;
  if (sys::ExecuteAndWait(
          *linker, {*linker, "-shared", "--no-undefined", "--no-demangle", input, "-o", output},
          /*Env=*/std::nullopt, {StringRef(), StringRef(), StringRef(log)},
          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem) != 0) {
    auto messages = MemoryBuffer::getFile(log);
    StringRef text = messages ? (*messages)->getBuffer().rtrim() : "";
    if (!reportUndefined(text, findUse))
      refuse() << problem << text;
    return mlir::failure();
  }
  auto linked = MemoryBuffer::getFile(output);
  if (!linked)
    return refuse() << linked.getError().message();
  codeObject.assign((*linked)->getBufferStart(), (*linked)->getBufferEnd());
  return mlir::success();
}
