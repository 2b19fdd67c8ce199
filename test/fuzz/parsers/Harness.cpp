#include "test/fuzz/parsers/Harness.h"
#include "passes/pipelines/BackEnds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csetjmp>

using namespace mlir;
using namespace lathe;

/// A context takes longer to make than an input to read, but it frees nothing while it lasts.
constexpr unsigned kInputsPerContext = 1000;

static std::jmp_buf endOfInput;

void fuzz::require(bool holds, const Twine &fault) {
  if (holds)
    return;
  llvm::errs() << "fault: " << fault << '\n';
  std::abort();
}

bool fuzz::accepts(MLIRContext &context, function_ref<bool()> read) {
  bool hasError = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    hasError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
    llvm::errs() << diagnostic << '\n';
  });
  bool isAccepted = read();
  require(isAccepted || hasError, "the input is refused without an error");
  return isAccepted && !hasError;
}

[[noreturn]] static void abandonInput(void *, const char *reason, bool) {
  llvm::errs() << "fatal error: " << reason << '\n';
  // A jump past a guard would leave it in place. Its owner reports another fatal error.
  if (llvm::CrashRecoveryContext *guard = llvm::CrashRecoveryContext::GetCurrent())
    guard->HandleExit(1);
  std::longjmp(endOfInput, 1);
}

void fuzz::allowFatalErrors() {
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(abandonInput);
  llvm::CrashRecoveryContext::Enable();
}

/// Whether each `directive` in `text` has a plain number below `limit` as its first operand.
static bool staysBelow(StringRef text, StringRef directive, unsigned limit) {
  return llvm::all_of(llvm::drop_begin(llvm::split(text, directive)), [&](StringRef rest) {
    unsigned number = 0;
    rest = rest.ltrim(" \t");
    return !rest.consumeInteger(10, number) && number < limit && rest.find_first_of(",\n\\\"") == 0;
  });
}

bool fuzz::hasUnboundedDirective(StringRef text) {
  constexpr std::pair<StringLiteral, unsigned> kLimits[] = {
      {".include", 0}, {".incbin", 0},   {".macro", 0},     {".org", 0},     {".ds", 0},
      {".dcb", 0},     {".rept", 64},    {".rep ", 0},      {".fill", 4096}, {".zero", 4096},
      {".skip", 4096}, {".space", 4096}, {".balign", 4096}, {".align", 17},  {".p2align", 17}};
  std::string lower = text.lower();
  return !llvm::all_of(kLimits, [&](auto row) { return staysBelow(lower, row.first, row.second); });
}

static std::unique_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registerMachineDialects(registry);
  auto context = std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  // Else what an input does would depend on those before it.
  context->loadAllAvailableDialects();
  context->printOpOnDiagnostic(false);
  return context;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static std::unique_ptr<MLIRContext> context;
  static std::unique_ptr<llvm::MemoryBuffer> input;
  static unsigned uses = 0;
  if (uses++ % kInputsPerContext == 0)
    context = createContext();
  input = llvm::MemoryBuffer::getMemBufferCopy({data, size}, "input");
  if (setjmp(endOfInput) == 0)
    fuzz::testInput(*input, *context);
  else
    uses = 0; // The context still has the handlers of the frames that are gone.
  return 0;
}
