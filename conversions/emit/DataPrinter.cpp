#include "conversions/emit/DataPrinter.h"
#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"
#include "conversions/emit/Image.h"

using namespace mlir;
using namespace lathe;
using LLVM::Linkage;

/// What takes room in the file is built in memory.
constexpr uint64_t kMaxStoredBytes = uint64_t(1) << 30;
/// No target has more bits in a virtual address.
constexpr unsigned kMaxAddressBits = 48;

namespace {
class DataPrinter {
public:
  DataPrinter(ModuleOp module, bool isRelocated, Sections &sections, raw_ostream &out)
      : layout(module), isRelocated(isRelocated), sections(sections), out(out) {}

  LogicalResult printAlias(LLVM::AliasOp alias);
  LogicalResult addVariable(LLVM::GlobalOp global);
  LogicalResult printVariables();

private:
  struct Variable {
    LLVM::GlobalOp global;
    Image image;
    Placement placement;
    uint64_t size;
  };

  SectionKind classify(LLVM::GlobalOp global, const Image &image) const;
  void allowMerging(Variable &variable);
  LogicalResult printVariable(Variable &variable);

  prepare::TypeLayout layout;
  bool isRelocated;
  Sections &sections;
  raw_ostream &out;
  std::vector<Variable> variables;
};
} // namespace

static std::string spell(StringRef name) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  lathe::AsmPrinter::printSymbolName(stream, name);
  return text;
}

static bool isLocal(Linkage linkage) {
  return linkage == Linkage::Private || linkage == Linkage::Internal;
}

template <typename Op>
static void printLinkageOf(raw_ostream &out, Op op) {
  auto binding = mach::Binding::Weak;
  if (llvm::is_contained({Linkage::External, Linkage::AvailableExternally, Linkage::Common},
                         op.getLinkage()))
    binding = mach::Binding::Global;
  else if (isLocal(op.getLinkage()))
    binding = mach::Binding::Local;
  // The two enumerations agree.
  lathe::AsmPrinter::printLinkage(out, op.getSymName(), binding,
                                  static_cast<mach::Exposure>(op.getVisibility_()));
}

template <typename Op>
static LogicalResult printDeclaration(raw_ostream &out, const Sections &sections, Op op) {
  if (op.getLinkage() == Linkage::ExternWeak || op.getVisibility_() != LLVM::Visibility::Default)
    printLinkageOf(out, op);
  return sections.checkName(op.getSymName(), op.getLoc());
}

LogicalResult DataPrinter::printAlias(LLVM::AliasOp alias) {
  if (alias.getLinkage() == Linkage::AvailableExternally)
    return success();
  FailureOr<Image::Sum> target = Image(layout, alias.getLoc(), alias.getSymName())
                                     .evaluate(alias.getInitializerBlock().back().getOperand(0));
  if (failed(target))
    return failure();
  if (target->isNumber())
    return emitError(alias.getLoc()) << "the alias '" << alias.getSymName() << "' names no symbol";
  std::string symbol = spell(alias.getSymName());
  Type type = alias.getAliasType();
  printLinkageOf(out, alias);
  if (alias->hasAttr(kIndirectAttrName))
    out << "\t.type " << symbol << ",%gnu_indirect_function\n";
  else if (isa<LLVM::LLVMFunctionType>(type))
    out << "\t.type " << symbol << ",%function\n";
  target->print(out << "\t.set " << symbol << ", ");
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  if (isa<LLVM::LLVMArrayType>(type) || (record && !record.isOpaque()))
    out << "\t.size " << symbol << ", " << layout.getAllocSize(type) << '\n';
  return success();
}

SectionKind DataPrinter::classify(LLVM::GlobalOp global, const Image &image) const {
  if (global.getThreadLocal_())
    return image.isZero() ? SectionKind::ThreadZero : SectionKind::ThreadData;
  if (!global.getConstant())
    return image.isZero() ? SectionKind::Zero : SectionKind::Data;
  return isRelocated && image.hasAddresses() ? SectionKind::Relocated : SectionKind::Constant;
}

void DataPrinter::allowMerging(Variable &variable) {
  auto &[global, image, placement, size] = variable;
  if (placement.kind != SectionKind::Constant || image.hasSymbols() ||
      !isLocal(global.getLinkage()) || global.getUnnamedAddr() != LLVM::UnnamedAddr::Global)
    return;
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getType());
  for (unsigned unit : {1, 2, 4})
    if (array && array.getElementType().isInteger(8 * unit) && image.isString(size, unit)) {
      placement.mergedBytes = unit;
      placement.isString = true;
      return;
    }
  if (llvm::is_contained({4U, 8U, 16U, 32U}, size) && placement.alignment <= size)
    placement.mergedBytes = size;
}

LogicalResult DataPrinter::addVariable(LLVM::GlobalOp global) {
  StringRef name = global.getSymName();
  Linkage linkage = global.getLinkage();
  Block *initializer = global.getInitializerBlock();
  Attribute value = global.getValueOrNull();
  // Lists such as llvm.used are no data.
  if (global.getSection() == "llvm.metadata" || name == "llvm.used" || name == "llvm.compiler.used")
    return success();
  if (linkage == Linkage::ExternWeak || linkage == Linkage::AvailableExternally ||
      (linkage == Linkage::External && !initializer && !value))
    return printDeclaration(out, sections, global);
  if (linkage == Linkage::Appending)
    return emitError(global.getLoc()) << "'" << name << "' has appending linkage, which ELF lacks";

  Image image(layout, global.getLoc(), name);
  if (initializer ? failed(image.write(initializer->getTerminator()->getOperand(0), 0))
                  : value && failed(image.write(value, global.getType(), 0)))
    return failure();
  SectionKind kind = classify(global, image);
  // What `#pragma clang section` sets, by SectionKind.
  constexpr StringLiteral kPragmas[] = {
      "", "rodata-section", "relro-section", "data-section", "bss-section", "", ""};
  StringRef section = global.getSection().value_or(
      findGlobalAttribute(global, kPragmas[static_cast<unsigned>(kind)]));
  if (Sections::holdsOnlyZeros(section) && !image.isZero())
    return emitError(global.getLoc()) << "'" << name << "' must be zero to lie in " << section;
  if (kind != SectionKind::Constant)
    sections.markWritable(section);
  uint64_t size = layout.getAllocSize(global.getType());
  unsigned addressBits = std::min(layout.getDataLayout().getPointerSizeInBits(), kMaxAddressBits);
  if (!llvm::isUIntN(addressBits, size))
    return emitError(global.getLoc())
           << "'" << name << "' is too large for addresses of " << addressBits << " bits";
  bool isStored = section.empty() ? kind != SectionKind::Zero && kind != SectionKind::ThreadZero
                                  : !Sections::holdsOnlyZeros(section);
  if (isStored && size > kMaxStoredBytes)
    return emitError(global.getLoc())
           << "'" << name << "' would take more than the limit of 1 GiB in the object";
  uint64_t alignment = global.getAlignment().value_or(0);
  variables.push_back({global,
                       std::move(image),
                       {name, kind, section, global.getComdatAttr(),
                        alignment != 0 ? alignment : layout.getAlignment(global.getType())},
                       size});
  allowMerging(variables.back());
  return success();
}

LogicalResult DataPrinter::printVariable(Variable &variable) {
  auto &[global, image, placement, size] = variable;
  std::string symbol = spell(placement.symbol);
  // An empty variable has an address of its own, unless it marks a place in a named section.
  uint64_t room = std::max<uint64_t>(size, placement.name.empty() ? 1 : 0);
  bool isCommon = global.getLinkage() == Linkage::Common && !global.getThreadLocal_();
  if (!isCommon && failed(sections.enter(placement, global.getLoc())))
    return failure();
  printLinkageOf(out, global);
  out << "\t.type " << symbol << ",%object\n";
  if (isCommon) {
    out << "\t.comm " << symbol << ", " << room << ", " << placement.alignment << '\n';
    return success();
  }
  image.print(out << symbol << ":\n", room);
  out << "\t.size " << symbol << ", " << size << '\n';
  return success();
}

LogicalResult DataPrinter::printVariables() {
  return success(llvm::all_of(variables, [&](Variable &v) { return succeeded(printVariable(v)); }));
}

/// What the module says to the linker, and of how it was made.
static void printNotes(ModuleOp module, raw_ostream &out) {
  auto printStrings = [&](StringRef section, ArrayRef<Attribute> strings) {
    if (!strings.empty())
      out << "\t.section " << section << '\n';
    for (Attribute string : strings)
      if (auto text = dyn_cast<StringAttr>(string))
        out << "\t.asciz " << quoteForAssembler(text) << '\n';
  };
  for (auto options : module.getOps<LLVM::LinkerOptionsOp>())
    printStrings("\".linker-options\",\"e\",%llvm_linker_options", options.getOptions().getValue());
  if (auto libraries = module->getAttrOfType<ArrayAttr>("llvm.dependent_libraries"))
    printStrings(".deplibs,\"MS\",%llvm_dependent_libraries,1", libraries.getValue());
  if (Attribute command = module->getAttr(LLVM::LLVMDialect::getCommandlineAttrName()))
    printStrings(".GCC.command.line,\"MS\",%progbits,1", command);
  if (auto producer = module->getAttrOfType<StringAttr>(LLVM::LLVMDialect::getIdentAttrName()))
    out << "\t.ident " << quoteForAssembler(producer) << '\n';
}

bool lathe::isData(Operation *op) {
  if (auto func = dyn_cast<LLVM::LLVMFuncOp>(op))
    return func.isExternal();
  return isa<LLVM::GlobalOp, LLVM::AliasOp, LLVM::ComdatOp, LLVM::ModuleFlagsOp,
             LLVM::LinkerOptionsOp>(op);
}

LogicalResult lathe::printData(ModuleOp module, bool isRelocated, Sections &sections,
                               raw_ostream &out) {
  printNotes(module, out);
  for (auto declaration : module.getOps<LLVM::LLVMFuncOp>())
    if (failed(printDeclaration(out, sections, declaration)))
      return failure();
  auto globals = module.getOps<LLVM::GlobalOp>();
  auto aliases = module.getOps<LLVM::AliasOp>();
  if (globals.empty() && aliases.empty())
    return success();
  if (failed(prepare::TypeLayout::verify(module)))
    return failure();
  DataPrinter printer(module, isRelocated, sections, out);
  for (LLVM::GlobalOp global : globals)
    if (failed(printer.addVariable(global)))
      return failure();
  if (failed(printer.printVariables()))
    return failure();
  return success(llvm::all_of(
      aliases, [&](LLVM::AliasOp alias) { return succeeded(printer.printAlias(alias)); }));
}
