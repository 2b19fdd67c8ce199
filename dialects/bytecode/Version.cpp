#include "dialects/bytecode/Version.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/Encoding.h"

using namespace mlir;

constexpr uint64_t kFormatVersion = 1;

/// Older bytecode has no room for an instruction's variant and fields, or for a constant's value,
/// and MLIR's writer drops them without a word.
static LogicalResult requireProperties(DialectBytecodeReader &reader) {
  if (reader.getBytecodeVersion() >= bytecode::kNativePropertiesEncoding)
    return success();
  return reader.emitError("Lathe's dialects need version ")
         << int(bytecode::kNativePropertiesEncoding)
         << " or later of MLIR's bytecode; write the file without --emit-bytecode-version";
}

template <typename Entry>
static LogicalResult writeText(Entry entry, DialectBytecodeWriter &writer) {
  std::string text;
  llvm::raw_string_ostream(text) << entry;
  // The writer does not copy the string, and the context outlives it.
  writer.writeOwnedString(StringAttr::get(entry.getContext(), text));
  return success();
}

static LogicalResult readText(DialectBytecodeReader &reader, StringRef &text) {
  return failed(requireProperties(reader)) ? failure() : reader.readString(text);
}

namespace {

struct FormatVersion final : DialectVersion {
  explicit FormatVersion(uint64_t number) : number(number) {}

  uint64_t number;
};

/// Types and attributes are stored as their text. MLIR would do that by itself, but would then not
/// look at the version of a dialect that has no op in the file.
struct VersionInterface final : BytecodeDialectInterface {
  explicit VersionInterface(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kFormatVersion);
  }

  std::unique_ptr<DialectVersion> readVersion(DialectBytecodeReader &reader) const override {
    uint64_t number = 0;
    if (failed(requireProperties(reader)) || failed(reader.readVarInt(number)))
      return nullptr;
    if (number <= kFormatVersion)
      return std::make_unique<FormatVersion>(number);
    reader.emitError("this file needs a later release of Lathe: it has format version ")
        << number << " of the '" << getDialect()->getNamespace()
        << "' dialect, and this release reads up to version " << kFormatVersion;
    return nullptr;
  }

  LogicalResult writeType(Type type, DialectBytecodeWriter &writer) const override {
    return writeText(type, writer);
  }

  Type readType(DialectBytecodeReader &reader) const override {
    StringRef text;
    return failed(readText(reader, text)) ? Type() : parseType(text, getContext());
  }

  LogicalResult writeAttribute(Attribute attribute, DialectBytecodeWriter &writer) const override {
    return writeText(attribute, writer);
  }

  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    StringRef text;
    return failed(readText(reader, text)) ? Attribute() : parseAttribute(text, getContext());
  }
};

} // namespace

void lathe::addBytecodeVersion(Dialect &dialect) { dialect.addInterfaces<VersionInterface>(); }
