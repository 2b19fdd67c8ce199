// Each compilation has a context of its own, so that callers share nothing.

#include "capi/Guard.h"
#include "capi/Lathe.h"
#include "passes/pipelines/Registration.h"
#include "passes/pipelines/Source.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using lathe::OutputKind;

namespace {

struct Message {
  MlirDiagnosticSeverity severity;
  std::string text;
  std::string file = {};
  unsigned line = 0, column = 0;
};

/// What outlives a compilation's context.
struct Outcome {
  void note(const Diagnostic &diagnostic);
  MlirLogicalResult deliver(MlirStringCallback onOutput, LatheDiagnosticCallback onDiagnostic,
                            void *userData);

  SmallString<0> bytes;
  std::vector<Message> messages;
  bool isComplete = false;
};

} // namespace

static MlirDiagnosticSeverity toC(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Warning:
    return MlirDiagnosticWarning;
  case DiagnosticSeverity::Note:
    return MlirDiagnosticNote;
  case DiagnosticSeverity::Remark:
    return MlirDiagnosticRemark;
  default:
    return MlirDiagnosticError;
  }
}

void Outcome::note(const Diagnostic &diagnostic) {
  Message message = {toC(diagnostic.getSeverity()), diagnostic.str()};
  if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>()) {
    message.file = place.getFilename().str();
    message.line = place.getLine();
    message.column = place.getColumn();
  }
  messages.push_back(std::move(message));
  for (const Diagnostic &attached : diagnostic.getNotes())
    note(attached);
}

MlirLogicalResult Outcome::deliver(MlirStringCallback onOutput,
                                   LatheDiagnosticCallback onDiagnostic, void *userData) {
  bool hasSucceeded = isComplete;
  for (const Message &message : messages) {
    hasSucceeded &= message.severity != MlirDiagnosticError;
    LatheDiagnostic diagnostic = {message.severity, wrap(StringRef(message.file)), message.line,
                                  message.column, wrap(StringRef(message.text))};
    if (onDiagnostic)
      onDiagnostic(&diagnostic, userData);
  }
  if (hasSucceeded && onOutput)
    onOutput(wrap(bytes.str()), userData);
  return wrap(success(hasSucceeded));
}

static void compile(llvm::MemoryBufferRef source, StringRef options, LatheOutputKind kind,
                    Outcome &outcome) {
  constexpr OutputKind kKinds[] = {OutputKind::Mlir, OutputKind::Assembly, OutputKind::Object,
                                   OutputKind::CodeObject};
  if (static_cast<unsigned>(kind) >= std::size(kKinds))
    return outcome.messages.push_back({MlirDiagnosticError, "there is no such kind of output"});
  DialectRegistry registry;
  lathe::registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &found) { outcome.note(found); });
  outcome.isComplete =
      succeeded(lathe::compileSource(source, options, kKinds[kind], context, outcome.bytes));
}

MlirLogicalResult latheCompile(MlirStringRef name, MlirStringRef source, MlirStringRef options,
                               LatheOutputKind kind, MlirStringCallback onOutput,
                               LatheDiagnosticCallback onDiagnostic, void *userData) {
  Outcome outcome;
  if (std::optional<std::string> cause = lathe::runGuarded(
          [&] { compile({unwrap(source), unwrap(name)}, unwrap(options), kind, outcome); }))
    outcome.messages.push_back({MlirDiagnosticError, *cause, unwrap(name).str()});
  return outcome.deliver(onOutput, onDiagnostic, userData);
}

MlirLogicalResult latheCompileModule(MlirModule module, MlirStringRef options, LatheOutputKind kind,
                                     MlirStringCallback onOutput,
                                     LatheDiagnosticCallback onDiagnostic, void *userData) {
  // As bytecode, it can move to another context.
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  bool isWritten = false;
  if (!mlirModuleIsNull(module))
    lathe::runGuarded([&] { isWritten = succeeded(writeBytecodeToFile(unwrap(module), stream)); });
  if (isWritten)
    return latheCompile(wrap(StringRef("module")), wrap(StringRef(bytecode)), options, kind,
                        onOutput, onDiagnostic, userData);
  Outcome outcome;
  outcome.messages.push_back({MlirDiagnosticError, "the module is null or malformed"});
  return outcome.deliver(onOutput, onDiagnostic, userData);
}
