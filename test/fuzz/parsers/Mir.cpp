// Imports and prints LLVM's machine IR, for gfx942.

#include "conversions/mir_to_gcn/ImportMir.h"
#include "passes/pipelines/Target.h"
#include "test/fuzz/parsers/Harness.h"

using namespace mlir;
using namespace lathe;

void fuzz::testInput(llvm::MemoryBufferRef input, MLIRContext &context) {
  gcn::MirOptions options = {"amdgcn-amd-amdhsa", "gfx942", "", nullptr};
  options.setTarget = [&](ModuleOp module, StringRef triple) {
    return setTarget(module, {triple.str(), options.cpu, "", "", "", {}});
  };
  allowFatalErrors();
  accepts(context, [&] {
    OwningOpRef<ModuleOp> module = gcn::importMir(input, context, options);
    if (module)
      module->print(llvm::nulls());
    return static_cast<bool>(module);
  });
}
