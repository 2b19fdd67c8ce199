#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"
#include "passes/raised/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

/// Without a buffer, each piece of text costs a virtual call.
constexpr size_t kBufferBytes = 4096;

lathe::AsmPrinter::AsmPrinter(const TargetInfo &target, raw_ostream &out,
                              unsigned functionAlignment, StringRef jump)
    : target(target), out(out), functionAlignment(functionAlignment), jump(jump), lines(out) {}

lathe::AsmPrinter::~AsmPrinter() = default;

/// Whether some assembler may take the name, as an operand, for a register or a keyword.
static bool looksReserved(StringRef name) {
  static constexpr StringLiteral kWords[] = {
      "apsr",   "asl",  "asr",   "cpsr",  "exec", "ffr",  "fp",   "fpcr", "fpexc",
      "fpinst", "fpmr", "fpscr", "fpsid", "fpsr", "ip",   "lr",   "lsl",  "lsr",
      "msl",    "mul",  "mvfr",  "nzcv",  "pc",   "ror",  "rrx",  "sb",   "scc",
      "sl",     "sp",   "spsr",  "sxtb",  "sxth", "sxtw", "sxtx", "uxtb", "uxth",
      "uxtw",   "uxtx", "vcc",   "vg",    "vpr",  "wsp",  "wzr",  "xzr",  "za"};
  StringRef word = name.take_while(llvm::isAlpha);
  StringRef rest = name.drop_front(word.size());
  StringRef number = rest.take_while(llvm::isDigit);
  if (!word.empty() && word.size() <= 2 && !number.empty() &&
      (number == rest || rest[number.size()] == '.'))
    return word != "f";
  return word.size() <= 6 && (!rest.starts_with("_") || word.size() > 3 || word == "vcc") &&
         llvm::any_of(kWords, [&](StringRef other) { return word.equals_insensitive(other); });
}

void lathe::AsmPrinter::printSymbolName(raw_ostream &out, StringRef name) {
  auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; };
  if (!name.empty() && !llvm::isDigit(name.front()) && llvm::all_of(name, isPlain)) {
    out << name;
    return;
  }
  out << '"';
  for (char c : name) {
    if (c == '"' || c == '\\')
      out << '\\';
    out << c;
  }
  out << '"';
}

void lathe::AsmPrinter::printLinkage(raw_ostream &out, StringRef name, Binding binding,
                                     Exposure exposure) {
  auto printDirective = [&](StringRef directive) {
    out << "\t." << directive << ' ';
    printSymbolName(out, name);
    out << '\n';
  };
  if (binding != Binding::Local)
    printDirective(binding == Binding::Weak ? "weak" : "globl");
  if (exposure != Exposure::Default)
    printDirective(stringifyEnum(exposure));
}

LogicalResult lathe::AsmPrinter::print(ModuleOp module, Extent extent) {
  if (failed(printModuleStart(module)))
    return failure();
  printModuleAsm(module);
  if (extent == Extent::InlineAsm)
    return printInlineAsmAlone(module);
  size_t size = 0;
  for (const SmallString<0> &text : printedAhead.values())
    size += text.size();
  // Growing would need the text twice. The rest is for directives.
  out.reserveExtraSpace(size + (size / 4));
  sections.emplace(module, out);
  for (Operation &op : *module.getBody()) {
    auto func = dyn_cast<FuncOp>(op);
    if (failed(func ? printFunction(func) : printOther(&op)))
      return failure();
  }
  enterTargetOf(module);
  lines.finish(llvm::Triple(target.getAttr().getTriple()).getArchPointerBitWidth() / 8);
  return printModuleEnd(module);
}

LogicalResult lathe::AsmPrinter::printAhead(FuncOp func, unsigned number) {
  // Source files are numbered through the module.
  if (LineTable::covers(func.getLoc()))
    return success();
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBufferSize(kBufferBytes);
  std::unique_ptr<AsmPrinter> printer = fork(stream);
  printer->functionNumber = number;
  printer->hasSummaries = hasSummaries;
  printer->currentTarget = TargetInfo::lookup(func);
  if (failed(printer->printCode(func)))
    return failure();
  stream.flush();
  summarize(func);
  func.getBody().dropAllReferences();
  func.getBody().getBlocks().clear();
  std::scoped_lock lock(aheadMutex);
  printedAhead[func] = StringRef(text);
  return success();
}

bool lathe::AsmPrinter::hasInlineAsm(FuncOp func) {
  bool isFound = false;
  walkOps(func.getBody(), [&](InlineAsmOp) { isFound = true; });
  return isFound;
}

bool lathe::AsmPrinter::hasInlineAsm(ModuleOp module) {
  return !getModuleAsm(module).empty() ||
         llvm::any_of(module.getOps<FuncOp>(), [](FuncOp func) { return hasInlineAsm(func); });
}

void lathe::AsmPrinter::enterTargetOf(Operation *op) {
  const TargetInfo *next = TargetInfo::lookup(op);
  if (next->getAttr() != currentTarget->getAttr())
    printTargetChange(*next);
  currentTarget = next;
}

LogicalResult lathe::AsmPrinter::printOther(Operation *op) {
  return emitError(op->getLoc()) << "cannot print '" << op->getName() << "' as assembly";
}

void lathe::AsmPrinter::printSummary(FuncOp func, const Summary &summary) {
  summary.print(out, getCommentMarker());
  if (listener)
    listener->noteSummary(func, summary);
}

void lathe::AsmPrinter::printLabel(Block *block) {
  out << ".LBB" << functionNumber << '_' << blockNumbers.lookup(block);
}

void lathe::AsmPrinter::printJumpUnlessNext(Block *from, Block *to) {
  if (from->getNextNode() == to)
    return;
  out << '\t' << jump << ' ';
  printLabel(to);
  out << '\n';
}

LogicalResult lathe::AsmPrinter::printFunction(FuncOp func) {
  if (failed(requireStage(func, "emission", Stage::Final)))
    return failure();
  enterTargetOf(func);
  StringRef name = func.getSymName();
  uint64_t alignment = std::max<uint64_t>(getAlignment(func), func.getAlignment().value_or(1));
  if (failed(sections->enter({name, SectionKind::Code, func.getSection().value_or(""),
                              func->getAttrOfType<SymbolRefAttr>(kComdatAttrName), alignment},
                             func.getLoc())))
    return failure();
  if (auto found = printedAhead.find(func); found != printedAhead.end()) {
    out << found->second;
    printedAhead.erase(found);
  } else if (failed(printCode(func))) {
    return failure();
  }
  ++functionNumber;
  return printFunctionData(func);
}

LogicalResult lathe::AsmPrinter::printCode(FuncOp func) {
  StringRef name = func.getSymName();
  printLinkage(out, name, func.getBinding(), func.getExposure());
  out << "\t.type ";
  printSymbolName(out, name);
  out << ",%function\n";
  printFunctionHead(func);
  printSymbolName(out, name);
  out << ":\n";
  lines.startFunction(func.getLoc(), name);
  if (failed(printFunctionStart(func)))
    return failure();

  blockNumbers.clear();
  for (auto [number, block] : llvm::enumerate(func.getBody()))
    blockNumbers[&block] = number;
  for (Block &block : func.getBody()) {
    if (!block.isEntryBlock()) {
      printLabel(&block);
      out << ":\n";
    }
    for (Operation &op : block) {
      if (isName(&op))
        continue;
      lines.moveTo(op.getLoc());
      uint64_t start = listener ? out.tell() : 0;
      if (StringAttr spelling = op.getRawDictionaryAttrs().empty()
                                    ? nullptr
                                    : op.getAttrOfType<StringAttr>(kSpellingAttrName)) {
        out << '\t' << spelling.getValue() << '\n';
        if (op.getNumSuccessors() == 2)
          printJumpUnlessNext(&block, op.getSuccessor(1));
      } else if (auto inst = dyn_cast<InstOp>(op)) {
        if (failed(printInstruction(inst)))
          return failure();
      } else if (auto assembly = dyn_cast<InlineAsmOp>(op)) {
        if (failed(printInlineAsm(assembly)))
          return failure();
      } else if (auto branch = dyn_cast<BranchOp>(op)) {
        printJumpUnlessNext(&block, branch.getDest());
      } else if (failed(printOther(&op))) {
        return failure();
      }
      if (listener)
        listener->noteCode(&op, start);
      printAfter(&op);
    }
  }

  if (failed(printFunctionTail(func)))
    return failure();
  lines.endFunction();
  out << "\t.size ";
  printSymbolName(out, name);
  out << ", .-";
  printSymbolName(out, name);
  out << '\n';
  printFunctionEnd(func);
  return success();
}

LogicalResult lathe::AsmPrinter::printWithSuffix(InstOp inst, StringRef suffix) {
  const Form *form = currentTarget->findForm(inst.getFormRef());
  if (!form)
    return reportMissingFeatures(inst.getLoc(), inst.getFormRef(), *currentTarget);
  for (Value source : inst.getSources())
    if (isa<ImmType>(source.getType()) && source.getDefiningOp<SlotOp>())
      return printOther(source.getDefiningOp());
  out << '\t';
  size_t mnemonicSize = suffix.empty() ? 0 : form->assembly.find(' ');
  printTemplate(inst, *form, form->assembly.take_front(mnemonicSize));
  out << suffix;
  printTemplate(inst, *form, form->assembly.substr(mnemonicSize));
  out << '\n';
  if (form->has(Flag::IsBranch) && !isAlwaysTaken(inst))
    printJumpUnlessNext(inst->getBlock(), inst->getSuccessor(1));
  return success();
}

/// Takes the text up to the end of an optional part, which leaves `text`. Returns nothing if all
/// the fields that it refers to have their defaults.
static StringRef takeOptionalPart(InstOp inst, const Form &form, StringRef &text) {
  bool isNeeded = false;
  const char *at = text.begin();
  for (; at[0] != '>' || at[1] != '>'; ++at)
    if (at[0] == '$' && at[2] == 'f')
      isNeeded |= inst.getFields()[at[3] - '0'] != form.fields[at[3] - '0'].defaultValue;
  StringRef part = text.take_front(at - text.begin());
  text = text.drop_front(part.size() + 2);
  return isNeeded ? part : "";
}

void lathe::AsmPrinter::printTemplate(InstOp inst, const Form &form, StringRef text) {
  while (!text.empty()) {
    if (char c = text.front(); c != '<' && c != '$' && c != '\n') {
      out << c;
      text = text.drop_front();
    } else if (text.consume_front("<<")) {
      if (StringRef part = takeOptionalPart(inst, form, text); !part.empty())
        printTemplate(inst, form, part);
    } else if (text.consume_front("${")) {
      StringRef inner = text.take_front(text[2] == '}' ? 2 : text.find('}'));
      text = text.drop_front(inner.size() + 1);
      unsigned index = inner[1] - '0';
      StringRef modifier = inner.drop_front(2);
      switch (inner.front()) {
      case 'r':
        printRegister(inst, getRegType(inst->getResult(index)), modifier);
        break;
      case 'o':
        printOperand(inst, index, modifier);
        break;
      case 'f':
        printField(inst, form.fields[index], inst.getFields()[index], modifier);
        break;
      case 'n':
        out << inst.getRow().getMnemonic();
        break;
      default:
        printLabel(inst->getSuccessor(0));
      }
    } else {
      out << c << (c == '\n' ? "\t" : "");
      text = text.drop_front();
    }
  }
}

void lathe::AsmPrinter::printOperand(InstOp inst, unsigned index, StringRef modifier) {
  Value value = inst->getOperand(index);
  if (auto type = dyn_cast<RegType>(value.getType()))
    printRegister(inst, type, modifier);
  else if (std::optional<int64_t> number = matchImm(value))
    printImm(inst, *number, modifier);
  else
    printSymbol(value.getDefiningOp<SymbolOp>(), modifier);
}

void lathe::AsmPrinter::printRegister(InstOp, RegType type, StringRef) {
  out << target.getRegisterName(type);
}

void lathe::AsmPrinter::printImm(InstOp, int64_t value, StringRef) { out << value; }

void lathe::AsmPrinter::printOperandName(StringRef name) {
  if (looksReserved(name) && !name.contains('"') && !name.contains('\\'))
    out << '"' << name << '"';
  else
    printSymbolName(out, name);
}

void lathe::AsmPrinter::printSymbol(SymbolOp symbol, StringRef) {
  printOperandName(symbol.getSymbol());
  if (auto offset = static_cast<int64_t>(symbol.getOffset()); offset != 0)
    out << (offset > 0 ? "+" : "") << offset;
}

void lathe::AsmPrinter::printField(InstOp, const FieldDesc &field, int32_t value, StringRef) {
  if (field.keywords.empty())
    out << value;
  else
    out << field.keywords[value];
}
