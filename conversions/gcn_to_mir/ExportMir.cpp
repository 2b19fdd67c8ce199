// Exports the code that Lathe would emit, by assembling it and reading the bytes back.
//
// So LLVM judges what the hardware would run, with every instruction that a pseudo-instruction or
// inline assembly stands for, and no row needs a rule here.

#include "conversions/gcn_to_mir/ExportMir.h"

#include "conversions/emit/GcnPrinter.h"
#include "conversions/emit/Object.h"
#include "conversions/gcn_to_mir/FunctionWriter.h"
#include "dialects/gcn/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace ELF = llvm::ELF;
namespace object = llvm::object;

static StringRef getTargetFlag(uint64_t relocationType) {
  static constexpr std::pair<unsigned, StringLiteral> kFlags[] = {
      {ELF::R_AMDGPU_REL32_LO, "amdgpu-rel32-lo"},
      {ELF::R_AMDGPU_REL32_HI, "amdgpu-rel32-hi"},
      {ELF::R_AMDGPU_GOTPCREL, "amdgpu-gotprel"},
      {ELF::R_AMDGPU_GOTPCREL32_LO, "amdgpu-gotprel32-lo"},
      {ELF::R_AMDGPU_GOTPCREL32_HI, "amdgpu-gotprel32-hi"},
      {ELF::R_AMDGPU_ABS32_LO, "amdgpu-abs32-lo"},
      {ELF::R_AMDGPU_ABS32_HI, "amdgpu-abs32-hi"}};
  for (auto [type, flag] : kFlags)
    if (type == relocationType)
      return flag;
  return "";
}

namespace {

/// The assembler has just written the file, so reading it cannot fail.
struct ObjectIndex {
  explicit ObjectIndex(const object::ELFObjectFileBase &file) {
    for (object::ELFSymbolRef symbol : file.symbols())
      symbols.try_emplace(cantFail(symbol.getName()), symbol);
    for (object::SectionRef section : file.sections()) {
      object::section_iterator code = cantFail(section.getRelocatedSection());
      if (code == file.section_end() || !code->isText())
        continue;
      for (object::ELFRelocationRef entry : section.relocations()) {
        StringRef name = cantFail(entry.getSymbol()->getName());
        referenced.insert(name);
        relocations[code->getIndex()][entry.getOffset()] = {name, getTargetFlag(entry.getType()),
                                                            cantFail(entry.getAddend())};
      }
    }
  }

  llvm::StringMap<object::ELFSymbolRef> symbols;
  /// By section, and then by offset.
  std::map<uint64_t, std::map<uint64_t, Relocation>> relocations;
  llvm::SetVector<StringRef> referenced;
};

} // namespace

/// The LLVM IR that machine IR needs: a stub with the chip for each function, and the symbols.
static void writeDeclarations(ModuleOp module, mach::TargetAttr target,
                              llvm::SetVector<StringRef> symbols, raw_ostream &out) {
  out << "--- |\n  target triple = \"" << target.getTriple() << "\"\n";
  for (mach::FuncOp func : module.getOps<mach::FuncOp>()) {
    symbols.remove(func.getSymName());
    KernelAttr kernel = getKernel(func);
    out << "  define " << (kernel ? "amdgpu_kernel " : "") << "void "
        << getGlobalName(func.getSymName()) << "() #0 ";
    if (kernel)
      out << R"("amdgpu-flat-work-group-size"="1,)" << kernel.getMaxWorkgroupSize() << "\" ";
    out << "{ unreachable }\n";
  }
  for (StringRef symbol : symbols)
    out << "  " << getGlobalName(symbol) << " = external addrspace(1) global i8\n";
  out << R"(  attributes #0 = { "target-cpu"=")" << target.getCpu() << R"(" "target-features"=")"
      << target.getFeatures() << "\" }\n...\n";
}

LogicalResult gcn::exportMir(ModuleOp module, raw_ostream &out) {
  const Target *chip = Target::require(module);
  if (!chip)
    return failure();
  mach::TargetAttr target = chip->getAttr();
  SmallVector<char> bytes;
  llvm::raw_svector_ostream text(bytes);
  if (failed(createGcnPrinter(module, text)->print(module)) ||
      failed(assembleObject(bytes, llvm::Triple(llvm::Triple::normalize(target.getTriple())),
                            target.getCpu(), target.getFeatures(), module.getLoc())))
    return failure();
  std::unique_ptr<object::ObjectFile> file = cantFail(
      object::ObjectFile::createELFObjectFile({StringRef(bytes.data(), bytes.size()), "code"}));
  ObjectIndex index(cast<object::ELFObjectFileBase>(*file));

  writeDeclarations(module, target, index.referenced, out);
  Decoder decoder(target);
  for (mach::FuncOp func : module.getOps<mach::FuncOp>()) {
    auto symbol = index.symbols.find(func.getSymName());
    if (symbol == index.symbols.end() || symbol->second.getSize() == 0)
      return emitError(func.getLoc(), "cannot export a function that has no symbol or no code");
    object::section_iterator section = cantFail(symbol->second.getSection());
    uint64_t start = cantFail(symbol->second.getValue());
    StringRef contents = cantFail(section->getContents()).substr(start, symbol->second.getSize());
    FailureOr<std::vector<DecodedInst>> code =
        decoder.decode(llvm::arrayRefFromStringRef(contents), start,
                       index.relocations[section->getIndex()], func.getLoc());
    if (failed(code) || failed(writeFunction(func, *code, decoder, out)))
      return failure();
  }
  return success();
}
