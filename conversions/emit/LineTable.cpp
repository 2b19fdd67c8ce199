// The assembler makes .debug_line from `.loc`. Debuggers find it through one compile unit, in
// DWARF 4.

#include "conversions/emit/LineTable.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace mlir;
using namespace lathe;
using namespace llvm::dwarf;

std::string lathe::quoteForAssembler(StringRef text) {
  std::string quoted = "\"";
  for (unsigned char c : text) {
    if (llvm::isPrint(c) && c != '"' && c != '\\')
      quoted += static_cast<char>(c);
    else
      quoted += {'\\', llvm::hexdigit(c >> 6), llvm::hexdigit(c >> 3 & 7), llvm::hexdigit(c & 7)};
  }
  return quoted + '"';
}

static StringRef getDirectory(Location location) {
  auto scoped = location->findInstanceOf<FusedLocWith<LLVM::DIScopeAttr>>();
  if (!scoped)
    return "";
  auto file =
      llvm::TypeSwitch<mlir::Attribute, LLVM::DIFileAttr>(scoped.getMetadata())
          .Case<LLVM::DISubprogramAttr, LLVM::DILexicalBlockAttr, LLVM::DILexicalBlockFileAttr>(
              [](auto scope) { return scope.getFile(); })
          .Default(LLVM::DIFileAttr());
  return file ? file.getDirectory().getValue() : "";
}

bool LineTable::covers(Location location) {
  auto scoped = location->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>();
  LLVM::DICompileUnitAttr own = scoped ? scoped.getMetadata().getCompileUnit() : nullptr;
  return own && own.getEmissionKind() != LLVM::DIEmissionKind::None;
}

void LineTable::startFunction(Location location, StringRef symbol) {
  isInFunction = covers(location);
  if (!isInFunction)
    return;
  auto scoped = location->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>();
  unit = unit ? unit : scoped.getMetadata().getCompileUnit();
  out << ".Lfunction_start" << functions.size() << ":\n";
  StringAttr name = scoped.getMetadata().getName();
  functions.push_back({name ? name.getValue() : symbol, symbol});
  position = {};
  printPosition(location);
}

void LineTable::printPosition(Location location) {
  previous = location;
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place || place.getLine() == 0)
    return;
  StringRef name = place.getFilename();
  StringRef directory = name.starts_with("/") ? "" : getDirectory(location);
  auto [file, isNew] = files.try_emplace({directory, name}, files.size() + 1);
  if (isNew)
    out << "\t.file " << file->second << ' '
        << quoteForAssembler((directory + (directory.empty() ? "" : "/") + name).str()) << '\n';
  std::tuple next(file->second, place.getLine(), place.getColumn());
  if (std::exchange(position, next) != next)
    out << "\t.loc " << file->second << ' ' << place.getLine() << ' ' << place.getColumn() << '\n';
}

void LineTable::endFunction() {
  if (std::exchange(isInFunction, false))
    out << ".Lfunction_end" << functions.size() - 1 << ":\n";
}

void LineTable::finish(unsigned addressBytes) {
  if (functions.empty())
    return;
  constexpr unsigned kUnitCode = 1, kFunctionCode = 2;
  auto startSection = [&](StringRef name) {
    out << "\t.section .debug_" << name << ",\"\",%progbits\n.Ldebug_" << name << ":\n";
  };
  auto printNumbers = [&](std::initializer_list<unsigned> numbers) {
    for (unsigned number : numbers)
      out << "\t.uleb128 " << number << '\n';
  };
  auto printText = [&](StringRef text) { out << "\t.asciz " << quoteForAssembler(text) << '\n'; };
  std::string address = "\t." + std::to_string(addressBytes) + "byte ";

  startSection("abbrev");
  printNumbers({kUnitCode, DW_TAG_compile_unit, DW_CHILDREN_yes, DW_AT_producer, DW_FORM_string,
                DW_AT_language, DW_FORM_udata, DW_AT_name, DW_FORM_string, DW_AT_comp_dir,
                DW_FORM_string, DW_AT_stmt_list, DW_FORM_sec_offset, DW_AT_low_pc, DW_FORM_addr,
                DW_AT_ranges, DW_FORM_sec_offset, 0, 0});
  printNumbers({kFunctionCode, DW_TAG_subprogram, DW_CHILDREN_no, DW_AT_name, DW_FORM_string,
                DW_AT_linkage_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc,
                DW_FORM_data4, 0, 0, 0});

  auto source = cast<LLVM::DICompileUnitAttr>(unit);
  startSection("info");
  out << "\t.4byte .Ldebug_info_end-.Ldebug_info-4\n\t.2byte 4\n\t.4byte .Ldebug_abbrev\n\t.byte "
      << addressBytes << '\n';
  printNumbers({kUnitCode});
  printText("Lathe");
  printNumbers({source.getSourceLanguage()});
  printText(source.getFile() ? source.getFile().getName().getValue() : "");
  printText(source.getFile() ? source.getFile().getDirectory().getValue() : "");
  out << "\t.4byte .Ldebug_line\n" << address << "0\n\t.4byte .Ldebug_ranges\n";
  for (auto [index, function] : llvm::enumerate(functions)) {
    printNumbers({kFunctionCode});
    printText(function.name);
    printText(function.symbol);
    out << address << ".Lfunction_start" << index << "\n\t.4byte .Lfunction_end" << index
        << "-.Lfunction_start" << index << '\n';
  }
  out << "\t.byte 0\n.Ldebug_info_end:\n";

  startSection("ranges");
  for (size_t index : llvm::seq(functions.size()))
    out << address << ".Lfunction_start" << index << '\n'
        << address << ".Lfunction_end" << index << '\n';
  out << address << "0, 0\n";
  startSection("line");
}
