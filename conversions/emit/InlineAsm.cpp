// The part of AsmPrinter that prints assembly which the input supplies as text.

#include "dialects/mach/InlineAsm.h"
#include "conversions/emit/AsmPrinter.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe::mach;

/// Lines end in a newline alone, whatever the source had.
static void printLines(raw_ostream &out, StringRef text) {
  llvm::interleave(llvm::split(text, "\r\n"), out, "\n");
}

ArrayRef<Attribute> lathe::AsmPrinter::getModuleAsm(ModuleOp module) {
  auto lines = module->getAttrOfType<ArrayAttr>("llvm.module_asm");
  return lines ? lines.getValue() : ArrayRef<Attribute>();
}

void lathe::AsmPrinter::printModuleAsm(ModuleOp module) {
  for (Attribute line : getModuleAsm(module))
    if (auto text = dyn_cast<StringAttr>(line))
      printLines(out, (text.getValue() + "\n").str());
  if (!getModuleAsm(module).empty())
    printAfterModuleAsm();
}

/// Without a modifier of the target's, `c` is a bare constant and `n` its negation.
bool lathe::AsmPrinter::printAsmOperand(Value value, StringRef modifier) {
  if (auto type = dyn_cast<RegType>(value.getType())) {
    out << target.getRegisterName(type);
    return modifier.empty();
  }
  if (std::optional<int64_t> number = matchImm(value)) {
    out << (modifier == "n" ? static_cast<int64_t>(-static_cast<uint64_t>(*number)) : *number);
    return modifier.empty() || modifier == "c" || modifier == "n";
  }
  auto symbol = value.getDefiningOp<SymbolOp>();
  if (symbol)
    AsmPrinter::printSymbol(symbol, "");
  return symbol && (modifier.empty() || modifier == "c");
}

LogicalResult lathe::AsmPrinter::printInlineAsm(InlineAsmOp op) {
  unsigned numResults = op.getNumResults();
  FailureOr<SmallVector<AsmPiece>> pieces = parseAsmText(
      op.getText(), numResults + op.getNumOperands(), [&] { return op.emitOpError(); });
  if (failed(pieces))
    return failure();
  out << '\t';
  for (const AsmPiece &piece : *pieces) {
    switch (piece.kind) {
    case AsmPiece::Kind::Text:
      printLines(out, piece.text);
      break;
    case AsmPiece::Kind::UniqueId:
      out << inlineAsmNumber;
      break;
    case AsmPiece::Kind::Comment:
      out << getCommentMarker();
      break;
    case AsmPiece::Kind::Operand:
      Value value = piece.operand < numResults ? op.getResult(piece.operand)
                                               : op.getOperand(piece.operand - numResults);
      if (!printAsmOperand(value, piece.text))
        return emitError(op.getLoc()) << "the modifier '" << piece.text << "' does not apply to "
                                      << "this operand of inline assembly: " << value.getType();
    }
  }
  out << '\n';
  ++inlineAsmNumber;
  return success();
}

LogicalResult lathe::AsmPrinter::printInlineAsmAlone(ModuleOp module) {
  // The assembler insists on a definition of each private symbol.
  llvm::SetVector<StringRef> privateSymbols;
  for (FuncOp func : module.getOps<FuncOp>()) {
    enterTargetOf(func);
    out << "\t.text\n";
    auto mentions = [&](StringRef directive) {
      return llvm::any_of(func.getOps<InlineAsmOp>(),
                          [&](InlineAsmOp op) { return op.getText().contains(directive); });
    };
    bool describesFrame = mentions(".cfi_") && !mentions(".cfi_startproc");
    out << (describesFrame ? "\t.cfi_startproc\n" : "");
    for (InlineAsmOp op : func.getOps<InlineAsmOp>()) {
      for (Value operand : op.getOperands())
        if (auto symbol = operand.getDefiningOp<SymbolOp>();
            symbol && symbol.getSymbol().starts_with(".L"))
          privateSymbols.insert(symbol.getSymbol());
      unsigned number = inlineAsmNumber;
      out << kAsmStartLabel << number << ":\n";
      if (failed(printInlineAsm(op)))
        return failure();
      out << kAsmEndLabel << number << ":\n";
      printPool();
      out << kAsmPoolEndLabel << number << ":\n";
    }
    out << (describesFrame ? "\t.cfi_endproc\n" : "");
  }
  for (StringRef name : privateSymbols) {
    printSymbolName(out << "\t.data\n", name);
    out << ":\n";
  }
  return success();
}
