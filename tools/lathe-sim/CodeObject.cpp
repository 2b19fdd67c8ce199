#include "tools/lathe-sim/CodeObject.h"

#include "support/MessagePack.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/AMDGPUMetadataVerifier.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lathe::sim {
namespace {

using ElfFile = object::ELF64LEFile;

constexpr uint64_t maxImageBytes = 1ULL << 30;
constexpr uint64_t maxArgumentBytes = 1ULL << 20;

constexpr std::pair<unsigned, StringRef> machines[] = {
    {ELF::EF_AMDGPU_MACH_AMDGCN_GFX900, "gfx900"}, {ELF::EF_AMDGPU_MACH_AMDGCN_GFX908, "gfx908"},
    {ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A, "gfx90a"}, {ELF::EF_AMDGPU_MACH_AMDGCN_GFX942, "gfx942"},
    {ELF::EF_AMDGPU_MACH_AMDGCN_GFX950, "gfx950"},
};

uint64_t integerOr(msgpack::DocNode node, uint64_t fallback) {
  if (node.isEmpty())
    return fallback;
  if (node.getKind() == msgpack::Type::UInt)
    return node.getUInt();
  return node.getKind() == msgpack::Type::Int ? node.getInt() : fallback;
}

class Loader {
public:
  Loader(const ElfFile &elf, Memory &memory) : elf(elf), memory(memory) {}

  Expected<CodeObject> load(StringRef kernelName) {
    for (auto step : {&Loader::readHeader, &Loader::mapSegments, &Loader::readSections})
      if (Error error = (this->*step)())
        return error;
    if (Error error = kernelName.empty() ? Error::success() : findKernel(kernelName))
      return error;
    return std::move(object);
  }

private:
  Error readHeader();
  Error mapSegments();
  Error readSections();
  Error readSymbols(const ElfFile::Elf_Shdr &section);
  Error relocate(const ElfFile::Elf_Shdr &section);
  Error readNotes(const ElfFile::Elf_Shdr &section);
  Error findKernel(StringRef name);
  Error readKernel(msgpack::MapDocNode &entry, Kernel &kernel);

  const ElfFile &elf;
  Memory &memory;
  CodeObject object;
  StringMap<uint64_t> symbols;
  /// One for each object file that was linked in.
  SmallVector<StringRef> metadataNotes;
};

Error Loader::readHeader() {
  const auto &header = elf.getHeader();
  if (header.e_machine != ELF::EM_AMDGPU ||
      header.e_ident[ELF::EI_OSABI] != ELF::ELFOSABI_AMDGPU_HSA)
    return createStringError("not an AMDHSA code object");
  if (header.e_type != ELF::ET_DYN)
    return createStringError("the code object is not linked: use ld.lld -shared");
  if (header.e_ident[ELF::EI_ABIVERSION] < ELF::ELFABIVERSION_AMDGPU_HSA_V4)
    return createStringError("code objects older than version 4 are not supported");

  for (const Chip &chip : chips)
    if (is_contained(machines,
                     std::pair(header.e_flags & ELF::EF_AMDGPU_MACH, StringRef(chip.name))))
      object.chip = &chip;
  if (!object.chip)
    return createStringError("unsupported chip; the simulator runs " +
                             join(map_range(chips, [](const Chip &c) { return c.name; }), ", "));

  unsigned xnack = header.e_flags & ELF::EF_AMDGPU_FEATURE_XNACK_V4;
  unsigned ecc = header.e_flags & ELF::EF_AMDGPU_FEATURE_SRAMECC_V4;
  object.allowsReplay =
      xnack == ELF::EF_AMDGPU_FEATURE_XNACK_ANY_V4 || xnack == ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4;
  object.allowsEcc =
      ecc == ELF::EF_AMDGPU_FEATURE_SRAMECC_ANY_V4 || ecc == ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4;
  return Error::success();
}

Error Loader::mapSegments() {
  auto segments = elf.program_headers();
  if (!segments)
    return segments.takeError();
  object.base = memory.reserve();
  uint64_t end = 0;
  for (const auto &segment : *segments) {
    if (segment.p_type != ELF::PT_LOAD)
      continue;
    auto contents = elf.getSegmentContents(segment);
    if (!contents)
      return contents.takeError();
    if (segment.p_vaddr < end || segment.p_memsz < segment.p_filesz)
      return createStringError("malformed program headers");
    if (segment.p_vaddr > maxImageBytes || segment.p_memsz > maxImageBytes - segment.p_vaddr)
      return createStringError("the code object needs more than 1 GiB of memory");
    end = segment.p_vaddr + segment.p_memsz;

    std::vector<uint8_t> bytes = contents->vec();
    bytes.resize(segment.p_memsz);
    uint64_t address = object.base + segment.p_vaddr;
    if (segment.p_flags & ELF::PF_X)
      memory.map("the code", address, Permission::Execute, std::move(bytes));
    else if (segment.p_flags & ELF::PF_W)
      memory.map("the global variables", address, Permission::Write, std::move(bytes));
    else
      memory.map("the constant data", address, Permission::Read, std::move(bytes));
  }
  return Error::success();
}

Error Loader::readSections() {
  auto sections = elf.sections();
  if (!sections)
    return sections.takeError();
  for (const auto &section : *sections) {
    auto read = &Loader::readSymbols;
    if (section.sh_type == ELF::SHT_NOTE)
      read = &Loader::readNotes;
    else if (section.sh_type == ELF::SHT_RELA && (section.sh_flags & ELF::SHF_ALLOC))
      read = &Loader::relocate;
    else if (section.sh_type == ELF::SHT_REL || section.sh_type == ELF::SHT_RELR)
      return createStringError("only RELA relocations are supported");
    else if (section.sh_type != ELF::SHT_SYMTAB && section.sh_type != ELF::SHT_DYNSYM)
      continue;
    if (Error error = (this->*read)(section))
      return error;
  }
  return Error::success();
}

Error Loader::readSymbols(const ElfFile::Elf_Shdr &section) {
  auto names = elf.getStringTableForSymtab(section);
  if (!names)
    return names.takeError();
  auto table = elf.symbols(&section);
  if (!table)
    return table.takeError();
  for (const auto &symbol : *table) {
    auto name = symbol.getName(*names);
    if (!name)
      return name.takeError();
    if (symbol.isUndefined())
      continue;
    if (symbol.getType() == ELF::STT_FUNC)
      object.functions.emplace(object.base + symbol.st_value,
                               Function{name->str(), symbol.st_size});
    // A runtime sees only the dynamic symbols.
    if (section.sh_type == ELF::SHT_DYNSYM)
      symbols[*name] = object.base + symbol.st_value;
  }
  return Error::success();
}

Error Loader::relocate(const ElfFile::Elf_Shdr &section) {
  auto relocations = elf.relas(section);
  if (!relocations)
    return relocations.takeError();
  auto table = elf.getSection(section.sh_link);
  if (!table)
    return table.takeError();
  auto names = elf.getStringTableForSymtab(**table);
  if (!names)
    return names.takeError();

  for (const auto &relocation : *relocations) {
    auto symbol = elf.getRelocationSymbol(relocation, *table);
    if (!symbol)
      return symbol.takeError();
    uint64_t value = relocation.r_addend;
    if (*symbol && !(*symbol)->isUndefined()) {
      value += (*symbol)->st_value + ((*symbol)->isAbsolute() ? 0 : object.base);
    } else if (*symbol && (*symbol)->getBinding() != ELF::STB_WEAK) {
      auto name = (*symbol)->getName(*names);
      return name ? createStringError("undefined symbol '" + *name + "'") : name.takeError();
    }

    unsigned size = 4;
    switch (uint32_t type = relocation.getType(/*isMips64EL=*/false)) {
    case ELF::R_AMDGPU_RELATIVE64:
      value += object.base;
      [[fallthrough]];
    case ELF::R_AMDGPU_ABS64:
      size = 8;
      break;
    case ELF::R_AMDGPU_ABS32_HI:
      value >>= 32;
      break;
    case ELF::R_AMDGPU_ABS32_LO:
      break;
    default:
      return createStringError("unsupported relocation " + elf.getRelocationTypeName(type));
    }
    uint64_t address = object.base + relocation.r_offset;
    Region *region = memory.find(address, size);
    if (!region)
      return createStringError("a relocation lies outside every segment");
    std::memcpy(region->at(address), &value, size);
  }
  return Error::success();
}

Error Loader::readNotes(const ElfFile::Elf_Shdr &section) {
  Error error = Error::success();
  for (const auto &note : elf.notes(section, error))
    if (note.getType() == ELF::NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
      metadataNotes.push_back(note.getDescAsStringRef(std::max<size_t>(section.sh_addralign, 4)));
  return error;
}

Error Loader::findKernel(StringRef name) {
  SmallVector<std::string> names;
  for (StringRef note : metadataNotes) {
    msgpack::Document document;
    AMDGPU::HSAMD::V3::MetadataVerifier verifier(/*Strict=*/true);
    if (!readMessagePack(note, document) || !verifier.verify(document.getRoot()))
      return createStringError("malformed kernel metadata");
    for (msgpack::DocNode &entry : document.getRoot().getMap()["amdhsa.kernels"].getArray()) {
      StringRef entryName = entry.getMap()[".name"].getString();
      // The linker has kept the first of several weak kernels.
      if (is_contained(names, entryName))
        continue;
      names.push_back(entryName.str());
      msgpack::DocNode kind = entry.getMap()[".kind"];
      Kernel *kernel = entryName == name ? &object.kernel : nullptr;
      if (!kernel && !kind.isEmpty() && kind.isString() && kind.getString() != "normal")
        kernel =
            &(kind.getString() == "init" ? object.constructors : object.destructors).emplace_back();
      if (Error error = kernel ? readKernel(entry.getMap(), *kernel) : Error::success())
        return error;
    }
  }
  if (!object.kernel.name.empty())
    return Error::success();
  return createStringError("no kernel named '" + name + "'; the metadata lists " +
                           (names.empty() ? "none" : join(names, ", ")));
}

Error Loader::readKernel(msgpack::MapDocNode &entry, Kernel &kernel) {
  kernel.name = entry[".name"].getString();
  StringRef symbol = entry[".symbol"].getString();
  kernel.descriptorAddress = symbols.lookup(symbol);
  Region *region = memory.find(kernel.descriptorAddress, sizeof(kernel.descriptor));
  if (!region)
    return createStringError("the kernel descriptor '" + symbol + "' is missing");
  std::memcpy(&kernel.descriptor, region->at(kernel.descriptorAddress), sizeof(kernel.descriptor));
  if (kernel.descriptorAddress % 64 ||
      (kernel.descriptorAddress + kernel.descriptor.kernel_code_entry_byte_offset) % 256)
    return createStringError("a descriptor must be aligned to 64 bytes and its code to 256");

  kernel.argumentBytes = integerOr(entry[".kernarg_segment_size"], 0);
  if (kernel.argumentBytes > maxArgumentBytes)
    return createStringError("the kernel has more than 1 MiB of arguments");
  kernel.maxBlockSize =
      std::min<uint64_t>(integerOr(entry[".max_flat_workgroup_size"], 0), maxWorkgroupSize);
  if (msgpack::DocNode required = entry[".reqd_workgroup_size"]; !required.isEmpty()) {
    Dim3 &block = kernel.requiredBlock.emplace();
    for (unsigned axis = 0; axis < block.size(); ++axis)
      block[axis] = integerOr(required.getArray()[axis], 0);
  }

  if (entry[".args"].isEmpty())
    return Error::success();
  for (msgpack::DocNode &node : entry[".args"].getArray()) {
    msgpack::MapDocNode &fields = node.getMap();
    Parameter parameter{fields[".value_kind"].getString().str(), integerOr(fields[".offset"], 0),
                        integerOr(fields[".size"], 0),
                        std::max<uint64_t>(integerOr(fields[".pointee_align"], 1), 1)};
    if (parameter.offset > kernel.argumentBytes ||
        parameter.size > kernel.argumentBytes - parameter.offset)
      return createStringError("an argument lies outside .kernarg_segment_size");
    kernel.parameters.push_back(std::move(parameter));
  }
  return Error::success();
}

} // namespace

std::string CodeObject::describe(uint64_t address) const {
  auto above = functions.upper_bound(address);
  if (above == functions.begin())
    return formatv("{0:x}", address - base);
  const auto &[start, function] = *std::prev(above);
  return formatv("{0}+{1:x}", function.name, address - start);
}

Expected<CodeObject> loadCodeObject(StringRef file, StringRef kernelName, Memory &memory) {
  if (!file.starts_with(ELF::ElfMagic) ||
      object::getElfArchType(file) !=
          std::pair<uint8_t, uint8_t>(ELF::ELFCLASS64, ELF::ELFDATA2LSB))
    return createStringError("not an AMDHSA code object");
  auto elf = ElfFile::create(file);
  if (!elf)
    return elf.takeError();
  return Loader(*elf, memory).load(kernelName);
}

} // namespace lathe::sim
