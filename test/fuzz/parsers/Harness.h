// What the fuzzers share. docs/sanitizers.md describes them.

#ifndef LATHE_TEST_FUZZ_PARSERS_HARNESS_H
#define LATHE_TEST_FUZZ_PARSERS_HARNESS_H

#include "mlir/IR/MLIRContext.h"
#include "mlir/Support/LLVM.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace lathe::fuzz {

/// Each fuzzer defines this. A null character follows the input.
void testInput(llvm::MemoryBufferRef input, mlir::MLIRContext &context);

/// Reports a fault of Lathe's to libFuzzer unless `holds`.
void require(bool holds, const llvm::Twine &fault);

/// Returns whether `read` succeeds. If it fails, it must have reported an error.
bool accepts(mlir::MLIRContext &context, llvm::function_ref<bool()> read);

/// From now on a fatal error of LLVM's ends only the input. The tools make an error message of it.
void allowFatalErrors();

/// Whether LLVM's assembler would read another file for this text, or take as much time or memory
/// as a number or a macro in it asks for.
bool hasUnboundedDirective(llvm::StringRef text);

} // namespace lathe::fuzz

#endif
