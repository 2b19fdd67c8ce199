#include "tools/lathe-sim/Decoder.h"

#include "tools/lathe-sim/Syntax.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace lathe::sim {

struct Decoder::Disassembler {
  explicit Disassembler(const Chip &chip) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    CrashRecoveryContext::Enable();
    context.reset(LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", chip.name.str().c_str(), nullptr, 0,
                                      nullptr, nullptr));
  }

  /// Returns the size of the instruction, or 0 if the bytes are none.
  size_t print(MutableArrayRef<uint8_t> bytes, std::string &text) const {
    std::array<char, 512> buffer{};
    size_t size = 0;
    // The disassembler crashes while it reports some malformed literals.
    CrashRecoveryContext().RunSafely([&] {
      size = LLVMDisasmInstruction(context.get(), bytes.data(), bytes.size(), /*PC=*/0,
                                   buffer.data(), buffer.size());
    });
    text = StringRef(buffer.data()).trim();
    return size;
  }

  std::unique_ptr<void, void (*)(void *)> context{nullptr, LLVMDisasmDispose};
};

Decoder::Decoder(const Chip &chip, Memory &memory)
    : memory(memory), disassembler(std::make_unique<Disassembler>(chip)),
      opcodes(std::make_unique<OpcodeTable>(chip)) {}

Decoder::~Decoder() = default;

bool Decoder::isOutsideCode(uint64_t address) const {
  const Region *code = memory.find(address, 4);
  return !code || code->permission != Permission::Execute || address % 4;
}

size_t Decoder::print(uint64_t address, std::string &text) const {
  Region *code = memory.find(address, 4);
  return disassembler->print(MutableArrayRef(code->bytes).slice(address - code->base), text);
}

Expected<const Instruction *> Decoder::decode(uint64_t address, std::string &text) {
  if (isOutsideCode(address))
    return createStringError("control leaves the code, for " + memory.describe(address));

  Region *code = memory.find(address, 4);
  auto inst = std::make_unique<Instruction>();
  inst->size = print(address, text);
  if (!inst->size)
    return createStringError("these bytes are no instruction of this chip");
  inst->address = address;
  inst->number = instructions.size();
  inst->text = text;
  inst->firstWord = support::endian::read32le(code->at(address));
  inst->immediate = inst->firstWord;
  if (Error error = parseInstruction(*opcodes, *inst))
    return error;
  return (instructions[address] = std::move(inst)).get();
}

void Decoder::listUnsupported(const CodeObject &object) {
  for (const auto &[start, function] : object.functions) {
    for (uint64_t address = start; address - start < function.size && !isOutsideCode(address);) {
      std::string text;
      if (Error error = decode(address, text).takeError())
        outs() << object.describe(address) << ": " << text << ": " << toString(std::move(error))
               << "\n";
      address += std::max<size_t>(print(address, text), 4);
    }
  }
}

} // namespace lathe::sim
