#include "conversions/emit/Sections.h"
#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"

using namespace mlir;
using namespace lathe;

namespace {
struct Usual {
  StringLiteral name, flags;
};
} // namespace

/// Padding takes room in the file.
constexpr uint64_t kMaxAlignment = 1 << 28;

/// By SectionKind.
constexpr Usual kUsual[] = {{".text", "ax"}, {".rodata", "a"}, {".data.rel.ro", "aw"},
                            {".data", "aw"}, {".bss", "aw"},   {".tdata", "awT"},
                            {".tbss", "awT"}};

static bool isInFamily(StringRef name, StringRef family) {
  return name.consume_front(family) && (name.empty() || name.front() == '.');
}

bool Sections::holdsOnlyZeros(StringRef name) {
  return isInFamily(name, ".bss") || isInFamily(name, ".tbss") || isInFamily(name, ".sbss");
}

static StringRef getType(StringRef name) {
  for (StringRef family : {".init_array", ".fini_array", ".preinit_array"})
    if (isInFamily(name, family))
      return family.drop_front();
  if (name.starts_with(".note"))
    return "note";
  return Sections::holdsOnlyZeros(name) ? "nobits" : "progbits";
}

StringRef lathe::getNamedSymbol(Operation *op) {
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return address.getGlobalName();
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1)
    if (auto symbol = op->getOperand(0).getDefiningOp<mach::SymbolOp>())
      return symbol.getSymbol();
  return {};
}

Sections::Sections(ModuleOp module, raw_ostream &out)
    : out(out), splitsCode(module->hasAttr(kFunctionSectionsAttrName)),
      splitsData(module->hasAttr(kDataSectionsAttrName)) {
  for (Operation &op : module.getOps()) {
    if (auto list = dyn_cast<LLVM::ComdatOp>(op))
      for (auto selector : list.getOps<LLVM::ComdatSelectorOp>())
        comdats[selector.getSymNameAttr()] = selector;
    if (auto list = dyn_cast<LLVM::GlobalOp>(op); list && list.getSymName() == "llvm.used")
      list.walk([&](Operation *member) { retained.insert(getNamedSymbol(member)); });
  }
  // The assembler has made these already.
  for (auto [name, flags] : kUsual)
    getNumber(name.str(), flags.str());
}

unsigned Sections::getNumber(const std::string &name, const std::string &details) {
  std::map<std::string, unsigned> &known = numbers[name];
  return known.try_emplace(details, known.size()).first->second;
}

LogicalResult Sections::checkName(StringRef symbol, Location loc) const {
  if (symbol == "." || (symbol.starts_with(".") && numbers.contains(symbol)))
    return emitError(loc) << "a symbol cannot be called '" << symbol
                          << "', which has another meaning in assembly";
  return success();
}

LogicalResult Sections::enter(const Placement &placement, Location loc) {
  if (failed(checkName(placement.symbol, loc)))
    return failure();
  if (placement.alignment > kMaxAlignment)
    return emitError(loc) << "the alignment of '" << placement.symbol
                          << "' is more than the limit of 256 MiB";
  using LLVM::comdat::Comdat;
  LLVM::ComdatSelectorOp comdat;
  if (placement.comdat) {
    comdat = cast_if_present<LLVM::ComdatSelectorOp>(
        comdats.lookup(placement.comdat.getLeafReference()));
    if (!comdat ||
        (comdat.getComdat() != Comdat::Any && comdat.getComdat() != Comdat::NoDeduplicate))
      return emitError(loc) << "the comdat of '" << placement.symbol
                            << "' must be 'any' or 'nodeduplicate': ELF has no others";
  }
  const Usual &usual = kUsual[static_cast<unsigned>(placement.kind)];
  bool isRetained = retained.contains(placement.symbol);
  bool isAlone = comdat || isRetained;
  std::string name = (placement.name.empty() ? usual.name : placement.name).str();
  std::string flags = usual.flags.str();
  std::string entrySize;
  if (!placement.name.empty()) {
    if (placement.kind == SectionKind::Constant && writable.contains(name))
      flags += 'w';
  } else if (placement.mergedBytes != 0 && !isAlone) {
    std::string size = std::to_string(placement.mergedBytes);
    name += placement.isString ? ".str" + size + "." + std::to_string(placement.alignment)
                               : ".cst" + size;
    flags += placement.isString ? "MS" : "M";
    entrySize = "," + size;
  } else if (isAlone || (placement.kind == SectionKind::Code ? splitsCode : splitsData)) {
    name += "." + placement.symbol.str();
  }
  // What is retained keeps only itself alive.
  unsigned number = getNumber(name, flags + (isRetained ? "R" + placement.symbol.str() : ""));

  if (name == ".text" && number == 0 && !comdat) {
    out << "\t.text";
  } else {
    lathe::AsmPrinter::printSymbolName(out << "\t.section ", name);
    out << ",\"" << flags << (comdat ? "G" : "") << (isRetained ? "R" : "") << "\",%"
        << getType(name) << entrySize;
    if (comdat) {
      lathe::AsmPrinter::printSymbolName(out << ',', comdat.getSymName());
      out << (comdat.getComdat() == Comdat::Any ? ",comdat" : "");
    }
    if (number != 0)
      out << ",unique," << number;
  }
  out << "\n\t.p2align " << llvm::Log2_64(placement.alignment) << '\n';
  return success();
}
