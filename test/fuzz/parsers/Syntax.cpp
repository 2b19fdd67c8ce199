// Parses and verifies MLIR. What is accepted must print as text that is read as the same again.

#include "test/fuzz/parsers/Harness.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace lathe;

static std::optional<std::string> reprint(StringRef text, MLIRContext &context, bool isGeneric) {
  OwningOpRef<ModuleOp> module;
  if (!fuzz::accepts(context, [&] {
        module = parseSourceString<ModuleOp>(text, &context);
        return static_cast<bool>(module);
      }))
    return std::nullopt;
  std::string printed;
  llvm::raw_string_ostream out(printed);
  module->print(out, OpPrintingFlags().assumeVerified().printGenericOpForm(isGeneric));
  return printed;
}

void fuzz::testInput(llvm::MemoryBufferRef input, MLIRContext &context) {
  if (isBytecode(input))
    return;
  std::optional<std::string> custom = reprint(input.getBuffer(), context, /*isGeneric=*/false);
  if (!custom)
    return;
  std::optional<std::string> again = reprint(*custom, context, /*isGeneric=*/true);
  require(again.has_value(), "the printed form is refused:\n" + *custom);
  require(again == reprint(input.getBuffer(), context, /*isGeneric=*/true),
          "the printed form means something else:\n" + *custom);
}
