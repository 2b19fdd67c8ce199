// Turns text into an object in the way that the compilers do their own:
//
//   assemble TRIPLE CPU < in.s > out.o

#include "conversions/emit/Object.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::opt<std::string> triple(cl::Positional, cl::Required), cpu(cl::Positional, cl::Required);
  cl::ParseCommandLineOptions(argc, argv);
  ExitOnError exitOnError;
  SmallString<0> bytes = exitOnError(errorOrToExpected(MemoryBuffer::getSTDIN()))->getBuffer();
  mlir::MLIRContext context;
  if (failed(lathe::assembleObject(bytes, Triple(Triple::normalize(triple)), cpu, /*features=*/"",
                                   mlir::UnknownLoc::get(&context), /*isOwnText=*/true)))
    return 1;
  outs() << bytes;
  return 0;
}
