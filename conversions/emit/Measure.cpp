// Finds the size of inline assembly, and its errors, by assembling it.
//
// All of a module's statements go through the assembler together and in order, since one may use
// the macros, symbols and labels of another. Each stands between two labels.

#include "conversions/emit/Measure.h"
#include "conversions/emit/Assembler.h"
#include "dialects/mach/CodeSize.h"

#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace lathe;

/// On every target an instruction is a multiple of this.
constexpr uint64_t kInstructionAlignment = 4;

static const llvm::MCSymbol *findLabel(llvm::MCContext &context, StringRef stem, size_t number) {
  const llvm::MCSymbol *label = context.lookupSymbol(stem + Twine(number));
  return label && label->isInSection() ? label : nullptr;
}

/// The number of the statement that a message is about.
static std::optional<size_t> findStatement(const llvm::SMDiagnostic &message, StringRef text,
                                           llvm::MCContext &context, size_t count) {
  const char *at = message.getLoc().getPointer();
  if (at >= text.begin() && at <= text.end()) {
    StringRef rest = text.take_front(at - text.begin()).rsplit(kAsmStartLabel).second;
    size_t number = 0;
    return rest.consumeInteger(10, number) || number >= count ? std::nullopt
                                                              : std::optional(number);
  }
  // It is in the expansion of a macro, which the last statement to have started has asked for.
  while (count-- > 0)
    if (findLabel(context, kAsmStartLabel, count))
      return count;
  return std::nullopt;
}

static LogicalResult measure(mach::InlineAsmOp op, size_t number, llvm::MCAssembler &assembler) {
  const llvm::MCSymbol *start = findLabel(assembler.getContext(), kAsmStartLabel, number);
  const llvm::MCSymbol *end = findLabel(assembler.getContext(), kAsmEndLabel, number);
  if (!start || !end || &start->getSection() != &end->getSection() ||
      assembler.getSymbolOffset(*end) < assembler.getSymbolOffset(*start))
    return emitError(op.getLoc(), "inline assembly must end in the section in which it starts");
  uint64_t bytes = assembler.getSymbolOffset(*end) - assembler.getSymbolOffset(*start);
  if (bytes % kInstructionAlignment != 0)
    return emitError(op.getLoc()) << "this inline assembly has " << bytes
                                  << " bytes, which would misalign the next instruction";
  // At another address, an alignment may need all of its padding.
  for (const llvm::MCFragment *fragment = start->getFragment();
       fragment && fragment != end->getFragment(); fragment = fragment->getNext())
    if (fragment->getKind() == llvm::MCFragment::FT_Align)
      bytes += llvm::alignTo(fragment->getAlignment().value(), kInstructionAlignment);
  const llvm::MCSymbol *poolEnd = findLabel(assembler.getContext(), kAsmPoolEndLabel, number);
  auto note = [&](StringRef name, uint64_t value) {
    op->setDiscardableAttr(name, Builder(op).getI64IntegerAttr(static_cast<int64_t>(value)));
  };
  // The constants may follow the statement, after a jump and each with its padding.
  if (uint64_t pool = assembler.getSymbolOffset(*poolEnd) - assembler.getSymbolOffset(*end)) {
    note(kPoolBytesAttrName, pool);
    bytes += kInstructionAlignment + (2 * pool);
  }
  note(mach::kBytesAttrName, bytes);
  return success();
}

LogicalResult lathe::measureInlineAsm(ModuleOp module, PrinterFactory createPrinter) {
  SmallVector<mach::InlineAsmOp> ops;
  for (mach::FuncOp func : module.getOps<mach::FuncOp>()) {
    if (failed(mach::requireStage(func, "lathe-measure-assembly", mach::Stage::Linear,
                                  mach::Stage::Final)))
      return failure();
    llvm::append_range(ops, func.getOps<mach::InlineAsmOp>());
  }
  if (ops.empty() && lathe::AsmPrinter::getModuleAsm(module).empty())
    return success();
  std::string text;
  llvm::raw_string_ostream out(text);
  std::unique_ptr<lathe::AsmPrinter> printer = createPrinter(module, out);
  if (!printer || failed(printer->print(module, Extent::InlineAsm)))
    return failure();

  auto report = [&](const llvm::SMDiagnostic &message, llvm::MCContext &context) {
    if (message.getKind() != llvm::SourceMgr::DK_Error)
      return;
    std::optional<size_t> number = findStatement(message, text, context, ops.size());
    InFlightDiagnostic error = emitError(number ? ops[*number].getLoc() : module.getLoc())
                               << "inline assembly: " << message.getMessage();
    if (StringRef line = message.getLineContents().trim(); !line.empty())
      error << ", in '" << line << "'";
  };
  auto inspect = [&](llvm::MCAssembler &assembler) {
    for (auto [number, op] : llvm::enumerate(ops))
      if (failed(measure(op, number, assembler)))
        return failure();
    return success();
  };
  auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  llvm::raw_null_ostream object;
  return runAssembler({text, llvm::Triple(target.getTriple()), target.getCpu(),
                       target.getFeatures(), report, inspect},
                      object);
}
