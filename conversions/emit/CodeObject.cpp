// lld runs as a program: as a library it would bring in LLVM's code generator, for LTO.

#include "conversions/emit/CodeObject.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

static ErrorOr<std::string> findLinker() {
  if (auto versioned = sys::findProgramByName("ld.lld-" + std::to_string(LLVM_VERSION_MAJOR)))
    return versioned;
  return sys::findProgramByName("ld.lld");
}

SmallVector<StringRef> lathe::findUndefinedSymbols(ArrayRef<char> bytes) {
  using object::SymbolRef;
  auto file = cantFail(
      object::ObjectFile::createObjectFile({StringRef(bytes.data(), bytes.size()), "object"}));
  SmallVector<StringRef> names;
  for (SymbolRef symbol : file->symbols())
    if ((cantFail(symbol.getFlags()) & (SymbolRef::SF_Undefined | SymbolRef::SF_Weak)) ==
        SymbolRef::SF_Undefined)
      names.push_back(cantFail(symbol.getName()));
  return names;
}

mlir::LogicalResult lathe::linkCodeObject(ArrayRef<char> object, mlir::Location location,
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
  if (sys::ExecuteAndWait(*linker, {*linker, "-shared", "--no-undefined", input, "-o", output},
                          /*Env=*/std::nullopt, {StringRef(), StringRef(), StringRef(log)},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem) != 0) {
    auto messages = MemoryBuffer::getFile(log);
    return refuse() << problem << (messages ? (*messages)->getBuffer().rtrim().str() : "");
  }
  auto linked = MemoryBuffer::getFile(output);
  if (!linked)
    return refuse() << linked.getError().message();
  codeObject.assign((*linked)->getBufferStart(), (*linked)->getBufferEnd());
  return mlir::success();
}
