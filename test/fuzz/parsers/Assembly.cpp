// Imports and prints assembly. Its first line is a comment that names the target: `# TRIPLE CPU`.

#include "conversions/raise/ImportAsm.h"
#include "passes/pipelines/Target.h"
#include "test/fuzz/parsers/Harness.h"

using namespace mlir;
using namespace lathe;

static LogicalResult giveTarget(ModuleOp module, const AsmTarget &target) {
  return setTarget(module, {target.triple, target.cpu, target.features, "", "", {}});
}

void fuzz::testInput(llvm::MemoryBufferRef input, MLIRContext &context) {
  StringRef line = input.getBuffer().split('\n').first;
  if (!line.consume_front("# ") || hasUnboundedDirective(input.getBuffer()))
    return;
  auto [triple, cpu] = line.split(' ');
  AsmTarget flags = {triple.str(), cpu.str(), ""};
  allowFatalErrors();
  accepts(context, [&] {
    OwningOpRef<ModuleOp> module = importAsm(input, context, flags, giveTarget);
    if (module)
      module->print(llvm::nulls());
    return static_cast<bool>(module);
  });
}
