// The reference of the differential tests: runs `@run(ptr output, ptr input, i32, i64)` on the
// host, and writes the output to standard output. Verdict.h has the exit statuses.

#include "test/fuzz/differential/reference/Interpreter.h"
#include "test/fuzz/differential/reference/Verdict.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace lathe::reference;

int main(int argc, char **argv) {
  cl::opt<std::string> program(cl::Positional, cl::Required, cl::desc("PROGRAM"));
  cl::opt<std::string> inputFile(cl::Positional, cl::Required, cl::desc("INPUT"));
  cl::list<unsigned long long> scalars(cl::Positional, cl::desc("SCALARS"));
  cl::opt<unsigned> numItems("items", cl::init(1), cl::desc("The size of the workgroup"));
  cl::opt<unsigned> outputSize("output-size", cl::Required, cl::desc("In bytes"));
  cl::opt<bool> mayFlush("may-flush-vectors", cl::desc("Denormals in vectors are unspecified"));
  cl::opt<bool> dropsFlags("drop-false-flags",
                           cl::desc("Rewrite PROGRAM without the flags that do not hold"));
  cl::ParseCommandLineOptions(argc, argv);
  ExitOnError orExit("interpret: ");

  LLVMContext context;
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseIRFile(program, diagnostic, context);
  if (!module) {
    diagnostic.print("interpret", errs());
    stop(Verdict::Invalid, "the program cannot be read");
  }
  Function *entry = module->getFunction("run");
  if (verifyModule(*module, &errs()) || !entry || entry->empty() ||
      entry->arg_size() != 2 + scalars.size())
    stop(Verdict::Invalid, "the program has no valid @run");

  Memory memory(module->getDataLayout());
  constexpr Align kBufferAlignment = Align::Constant<64>();
  uint64_t output = memory.allocate(std::string(outputSize, 0), kBufferAlignment);
  uint64_t input = memory.allocate(
      orExit(errorOrToExpected(MemoryBuffer::getFile(inputFile)))->getBuffer(), kBufferAlignment);
  memory.protect(input);
  Interpreter interpreter(*module, memory, {dropsFlags, mayFlush}, numItems);
  SmallVector<Interpreter::Values> arguments;
  for (uint64_t address : {output, input})
    arguments.emplace_back(numItems, interpreter.getPointer(address));
  for (auto [argument, value] : zip(drop_begin(entry->args(), 2), scalars))
    arguments.emplace_back(numItems, ConstantInt::get(argument.getType(), value));
  interpreter.call(*entry, arguments, to_vector(seq(numItems.getValue())));

  outs() << memory.getContents(output);
  outs().flush();
  if (dropsFlags)
    orExit(writeToOutput(program, [&](raw_ostream &stream) {
      stream << *module;
      return Error::success();
    }));
  // Freeing every constant would take as long as making it.
  std::_Exit(0);
}
