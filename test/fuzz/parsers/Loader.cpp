// Loads a code object into the simulator, decodes its functions, and prepares a launch of each
// kernel. It runs nothing, since a broken rule ends the process.

#include "test/fuzz/parsers/Harness.h"
#include "tools/lathe-sim/Decoder.h"
#include "tools/lathe-sim/EntryState.h"

using namespace llvm;
using namespace lathe;
using namespace lathe::sim;

static Error prepare(StringRef file, StringRef kernel) {
  Memory memory;
  Expected<CodeObject> object = loadCodeObject(file, kernel, memory);
  if (!object)
    return object.takeError();
  LaunchRequest request = {{1, 1, 1}, object->kernel.requiredBlock.value_or(Dim3{1, 1, 1}), 0, {}};
  for (const Parameter &parameter : object->kernel.parameters)
    if (!parameter.isHidden())
      request.arguments.emplace_back(parameter.size == 8 ? "i64:1" : "i32:1");
  Expected<Launch> launch = prepareLaunch(*object, request, memory);
  return launch ? checkDescriptor(*object, *launch) : launch.takeError();
}

void fuzz::testInput(MemoryBufferRef input, mlir::MLIRContext &) {
  Memory memory;
  Expected<CodeObject> object = loadCodeObject(input.getBuffer(), "", memory);
  if (!object)
    return logAllUnhandledErrors(object.takeError(), errs());
  Decoder(*object->chip, memory).listUnsupported(*object);
  for (const auto &[address, function] : object->functions)
    logAllUnhandledErrors(prepare(input.getBuffer(), function.name), errs());
}
