// Turns machine code into `Instruction`s, each once, when a wave first reaches it.

#ifndef LATHE_TOOLS_LATHE_SIM_DECODER_H
#define LATHE_TOOLS_LATHE_SIM_DECODER_H

#include "tools/lathe-sim/CodeObject.h"
#include "tools/lathe-sim/Instruction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace lathe::sim {

class Decoder {
public:
  Decoder(const Chip &chip, Memory &memory);
  ~Decoder();

  /// Returns null if `address` has not been decoded.
  const Instruction *lookup(uint64_t address) const {
    auto found = instructions.find(address);
    return found == instructions.end() ? nullptr : found->second.get();
  }

  bool isOutsideCode(uint64_t address) const;

  /// On failure, `text` holds the disassembly if there is one.
  llvm::Expected<const Instruction *> decode(uint64_t address, std::string &text);

  /// Prints each instruction of the object's functions that cannot be decoded, and why.
  void listUnsupported(const CodeObject &object);

private:
  struct Disassembler;

  /// Returns the size of the instruction, or 0 if there is none.
  size_t print(uint64_t address, std::string &text) const;

  Memory &memory;
  std::unique_ptr<Disassembler> disassembler;
  std::unique_ptr<class OpcodeTable> opcodes;
  llvm::DenseMap<uint64_t, std::unique_ptr<Instruction>> instructions;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_DECODER_H
