// AArch64 unwinds by .eh_frame. ARMv7 unwinds by .ARM.exidx, which holds only between the prologue
// and the epilogues (EHABI32, "Constraints on use"), and debuggers prefer its .debug_frame.

#include "conversions/emit/ArmUnwind.h"
#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

void UnwindPrinter::startModule(ModuleOp module) {
  auto functions = module.getOps<mach::FuncOp>();
  auto hasTable = [](mach::FuncOp func) { return FrameInfo::get(func).hasUnwindTable; };
  if (llvm::any_of(functions, [](mach::FuncOp func) { return LineTable::covers(func.getLoc()); }) &&
      (!target.isA64() || llvm::none_of(functions, hasTable)))
    out << "\t.cfi_sections .debug_frame\n";
}

void UnwindPrinter::markVectorConvention(StringRef symbol) {
  out << "\t.variant_pcs ";
  AsmPrinter::printSymbolName(out, symbol);
  out << '\n';
}

void UnwindPrinter::startFunction(mach::FuncOp func) {
  info = FrameInfo::get(func);
  printsCfi = (target.isA64() && info.hasUnwindTable) || LineTable::covers(func.getLoc());
  framed.clear();
  state = entry = body = {target.getStackPointer().getFirst(), 0, {}, false};
  if (info.preservesVectors)
    markVectorConvention(func.getSymName());
  if (!target.isA64())
    out << "\t.fnstart\n";
  if (printsCfi)
    out << "\t.cfi_startproc\n" << (info.usesKeyB ? "\t.cfi_b_key_frame\n" : "");
}

void UnwindPrinter::moveTo(const State &next) {
  if (printsCfi) {
    if (next.base != state.base)
      out << "\t.cfi_def_cfa " << next.base << ", " << next.offset << '\n';
    else if (next.offset != state.offset)
      out << "\t.cfi_def_cfa_offset " << next.offset << '\n';
    for (auto [reg, offset] : state.saved)
      if (next.saved.count(reg) == 0)
        out << "\t.cfi_restore " << reg << '\n';
    for (auto [reg, offset] : next.saved)
      if (state.saved.count(reg) == 0)
        out << "\t.cfi_offset " << reg << ", " << offset << '\n';
    if (next.isSigned != state.isSigned)
      out << "\t.cfi_negate_ra_state\n";
  }
  state = next;
}

void UnwindPrinter::pass(Operation *op) {
  if (op->getRawDictionaryAttrs().contains(kPreservesVectorsAttrName) && op->getNumOperands() != 0)
    if (auto callee = op->getOperand(0).getDefiningOp<mach::SymbolOp>())
      markVectorConvention(callee.getSymbol());
  if (std::optional<UnwindNote> note = UnwindNote::get(op)) {
    State next = state;
    if (!note->base.empty())
      std::tie(next.base, next.offset) = std::pair(note->base[0], note->base[1]);
    else if (next.base == target.getStackPointer().getFirst())
      next.offset += note->grows;
    for (size_t index = 0; index < note->saves.size(); index += 2)
      next.saved[note->saves[index]] = note->saves[index + 1];
    for (int64_t reg : note->restores)
      next.saved.erase(reg);
    next.isSigned ^= note->togglesSignature;
    moveTo(next);
    if (note->endsPrologue) {
      body = next;
      framed.insert(op->getBlock());
      for (size_t index = 0; index < framed.size(); ++index)
        framed.insert_range(framed[index]->getSuccessors());
    }
  }
  if (Block *next = op->getNextNode() ? nullptr : op->getBlock()->getNextNode())
    moveTo(framed.contains(next) ? body : entry);
}

/// The directives follow the prologue: core registers lie above the others, in order.
void UnwindPrinter::printExceptionTable() {
  int64_t depth = 0;
  auto padTo = [&](int64_t next) {
    if (next > depth)
      out << "\t.pad #" << next - depth << '\n';
    depth = next;
  };
  auto firstDouble = body.saved.lower_bound(UnwindNote::kA32FirstDouble);
  for (bool isCore : {true, false}) {
    auto list = isCore ? llvm::make_range(body.saved.begin(), firstDouble)
                       : llvm::make_range(firstDouble, body.saved.end());
    if (list.empty())
      continue;
    padTo(-std::prev(list.end())->second - (isCore ? 4 : 8));
    out << (isCore ? "\t.save {" : "\t.vsave {");
    llvm::ListSeparator separator;
    for (auto [reg, offset] : list)
      out << separator << (isCore ? 'r' : 'd') << reg % UnwindNote::kA32FirstDouble;
    out << "}\n";
    depth = -list.begin()->second;
  }
  padTo(body.offset);
  if (body.base != kA32StackPointer)
    out << "\t.setfp r" << body.base << ", sp\n";
}

void UnwindPrinter::endFunction() {
  if (printsCfi)
    out << "\t.cfi_endproc\n";
  if (target.isA64())
    return;
  // A table would bring in the unwinder, for its personality routine.
  if (info.hasUnwindTable)
    printExceptionTable();
  else
    out << "\t.cantunwind\n";
  out << "\t.fnend\n";
}

/// The linker protects a program only if every object has the property.
void UnwindPrinter::endModule(ModuleOp module) {
  using namespace llvm::ELF;
  if (!target.isA64())
    return;
  auto getBit = [&](StringRef flag, unsigned bit) {
    return findModuleFlag(module, flag).value_or(0) != 0 ? bit : 0;
  };
  unsigned features = getBit("branch-target-enforcement", GNU_PROPERTY_AARCH64_FEATURE_1_BTI) |
                      getBit("sign-return-address", GNU_PROPERTY_AARCH64_FEATURE_1_PAC) |
                      getBit("guarded-control-stack", GNU_PROPERTY_AARCH64_FEATURE_1_GCS);
  if (features == 0)
    return;
  // The sizes of the name and of the property, then the property's type, size and value.
  out << "\t.section .note.gnu.property,\"a\",%note\n\t.p2align 3\n\t.4byte 4, 16, "
      << NT_GNU_PROPERTY_TYPE_0 << "\n\t.asciz \"GNU\"\n\t.4byte "
      << unsigned(GNU_PROPERTY_AARCH64_FEATURE_1_AND) << ", 4, " << features << ", 0\n";
}
