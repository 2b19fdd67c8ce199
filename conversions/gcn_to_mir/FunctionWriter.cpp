// Finds the blocks and live registers of a function's machine code, and prints it as machine IR.

#include "conversions/gcn_to_mir/FunctionWriter.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace lathe;
using namespace lathe::gcn;

namespace {

struct CodeBlock {
  ArrayRef<DecodedInst> code;
  SmallSetVector<unsigned, 2> successors;
  /// By LLVM's numbers of 32-bit registers and SCC.
  BitVector liveIn;
};

class FunctionWriter {
public:
  FunctionWriter(mach::FuncOp func, ArrayRef<DecodedInst> code, const Decoder &decoder,
                 raw_ostream &out);

  LogicalResult findBlocks();
  void findLiveRegisters();
  void write();

private:
  bool isOpcode(const DecodedInst &inst, StringRef name) const {
    return decoder.getName(inst.inst) == name;
  }
  std::optional<int64_t> findJumpTarget(const DecodedInst &inst) const;
  std::optional<int64_t> findTarget(const DecodedInst &inst) const;
  void setLive(BitVector &live, MCRegister reg, bool isLive) const;
  std::string getName(MCRegister reg) const {
    return "$" + StringRef(registers.getName(reg)).lower();
  }
  std::string describeOperand(const DecodedInst &inst, unsigned index) const;
  StringRef describeMemory(const MCInst &inst) const;
  void writeInstruction(const DecodedInst &inst);
  void writeBlock(unsigned number);

  mach::FuncOp func;
  ArrayRef<DecodedInst> code;
  const Decoder &decoder;
  const MCRegisterInfo &registers;
  raw_ostream &out;
  /// The registers whose liveness is followed. The others are reserved, or made of these.
  BitVector isTracked;
  std::vector<CodeBlock> blocks;
  std::map<int64_t, unsigned> blockNumbers;
};

} // namespace

std::string gcn::getGlobalName(StringRef name) {
  std::string text = "@\"";
  raw_string_ostream stream(text);
  printEscapedString(name, stream);
  return text + '"';
}

FunctionWriter::FunctionWriter(mach::FuncOp func, ArrayRef<DecodedInst> code,
                               const Decoder &decoder, raw_ostream &out)
    : func(func), code(code), decoder(decoder), registers(decoder.getRegisters()), out(out),
      isTracked(registers.getNumRegs()) {
  for (unsigned reg = 1; reg < registers.getNumRegs(); ++reg) {
    StringRef name = registers.getName(reg);
    if (is_contained({"SGPR", "VGPR", "AGPR", "VCC_LO", "VCC_HI", "SCC"}, name.rtrim("0123456789")))
      isTracked.set(reg);
  }
}

/// Where s_setpc_b64 goes, if the three instructions before it add a number to the program counter.
std::optional<int64_t> FunctionWriter::findJumpTarget(const DecodedInst &inst) const {
  if (&inst - code.data() < 3)
    return std::nullopt;
  const DecodedInst &start = (&inst)[-3];
  const DecodedInst &low = (&inst)[-2];
  bool adds = isOpcode(low, "S_ADD_U32");
  if (!isOpcode(start, "S_GETPC_B64") || (!adds && !isOpcode(low, "S_SUB_U32")) || low.relocation ||
      !low.inst.getOperand(2).isImm())
    return std::nullopt;
  int64_t distance = SignExtend64<32>(low.inst.getOperand(2).getImm());
  int64_t target = start.end + (adds ? distance : -distance);
  return target >= 0 && target < code.back().end ? std::optional(target) : std::nullopt;
}

std::optional<int64_t> FunctionWriter::findTarget(const DecodedInst &inst) const {
  if (isOpcode(inst, "S_SETPC_B64"))
    return findJumpTarget(inst);
  const MCInstrDesc &desc = decoder.getDesc(inst.inst);
  for (auto [info, operand] : zip(desc.operands(), inst.inst))
    if (info.OperandType == MCOI::OPERAND_PCREL && !desc.isCall())
      return inst.end + 4 * SignExtend64<16>(operand.getImm());
  return std::nullopt;
}

LogicalResult FunctionWriter::findBlocks() {
  for (const DecodedInst &inst : code) {
    if (std::optional<int64_t> target = findTarget(inst))
      blockNumbers[*target] = 0;
    if (decoder.getDesc(inst.inst).isTerminator() && &inst != &code.back())
      blockNumbers[inst.end] = 0;
  }
  // Nothing may branch to the entry block.
  size_t numEmpty = blockNumbers.try_emplace(0).second ? 0 : 1;
  blocks.resize(numEmpty);
  for (const DecodedInst &inst : code) {
    if (auto start = blockNumbers.find(inst.begin); start != blockNumbers.end()) {
      start->second = blocks.size();
      blocks.emplace_back().code = {&inst, size_t(0)};
    }
    blocks.back().code = {blocks.back().code.data(), &inst + 1};
  }
  if (blocks.size() != numEmpty + blockNumbers.size())
    return emitError(func.getLoc(), "cannot export a branch to anything but an instruction of the "
                                    "same function");
  for (auto [number, block] : enumerate(blocks)) {
    if (block.code.empty()) {
      block.successors.insert(number + 1);
      continue;
    }
    const DecodedInst &last = block.code.back();
    if (std::optional<int64_t> target = findTarget(last))
      block.successors.insert(blockNumbers[*target]);
    const MCInstrDesc &desc = decoder.getDesc(last.inst);
    if (!desc.isBarrier() && !desc.isReturn() && number + 1 < blocks.size())
      block.successors.insert(number + 1);
  }
  return success();
}

void FunctionWriter::setLive(BitVector &live, MCRegister reg, bool isLive) const {
  for (MCPhysReg part : registers.subregs_inclusive(reg))
    if (isTracked[part])
      live[part] = isLive;
}

void FunctionWriter::findLiveRegisters() {
  for (CodeBlock &block : blocks)
    block.liveIn.resize(isTracked.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (CodeBlock &block : reverse(blocks)) {
      BitVector live(isTracked.size());
      for (unsigned successor : block.successors)
        live |= blocks[successor].liveIn;
      for (const DecodedInst &decoded : reverse(block.code)) {
        const MCInst &inst = decoded.inst;
        const MCInstrDesc &desc = decoder.getDesc(inst);
        for (MCPhysReg reg : desc.implicit_defs())
          setLive(live, reg, false);
        // The results come first.
        for (auto [index, operand] : enumerate(inst))
          if (operand.isReg())
            setLive(live, operand.getReg(),
                    index >= desc.getNumDefs() || decoder.keepsRestOfResult(inst));
        for (MCPhysReg reg : desc.implicit_uses())
          setLive(live, reg, true);
      }
      changed |= live != block.liveIn;
      block.liveIn = std::move(live);
    }
  }
}

std::string FunctionWriter::describeOperand(const DecodedInst &inst, unsigned index) const {
  const MCOperand &operand = inst.inst.getOperand(index);
  if (operand.isReg())
    return getName(operand.getReg());
  const MCInstrDesc &desc = decoder.getDesc(inst.inst);
  uint8_t type = desc.operands()[index].OperandType;
  if (type == MCOI::OPERAND_PCREL && !desc.isCall())
    return "%bb." + utostr(blockNumbers.at(*findTarget(inst)));
  const Relocation *relocation = inst.relocation;
  if (!relocation || index != inst.literal)
    return itostr(operand.getImm());
  std::string text =
      relocation->flag.empty() ? "" : ("target-flags(" + relocation->flag + ") ").str();
  return text + getGlobalName(relocation->symbol) + (relocation->addend < 0 ? " - " : " + ") +
         itostr(std::abs(relocation->addend));
}

/// LLVM assumes the worst of an access without a memory operand, except that it then sees no
/// dependence on a load to LDS.
StringRef FunctionWriter::describeMemory(const MCInst &inst) const {
  StringRef name = decoder.getName(inst);
  const MCInstrDesc &desc = decoder.getDesc(inst);
  if (name.contains("_LDS_"))
    return " :: (load unknown-size, addrspace 1), (store unknown-size, addrspace 3)";
  bool isFlat = name.starts_with("FLAT_");
  bool isLds = name.starts_with("DS_") && !name.starts_with("DS_GWS_") && !name.contains("ORDERED");
  if ((!isFlat && !isLds) || (!desc.mayLoad() && !desc.mayStore()))
    return "";
  if (desc.mayLoad())
    return isFlat ? " :: (load unknown-size)" : " :: (load unknown-size, addrspace 3)";
  return isFlat ? " :: (store unknown-size)" : " :: (store unknown-size, addrspace 3)";
}

void FunctionWriter::writeInstruction(const DecodedInst &decoded) {
  const MCInst &inst = decoded.inst;
  const MCInstrDesc &desc = decoder.getDesc(inst);
  SmallVector<std::string> results, operands;
  for (unsigned index = 0; index < inst.getNumOperands(); ++index)
    (index < desc.getNumDefs() ? results : operands).push_back(describeOperand(decoded, index));
  for (MCPhysReg reg : desc.implicit_defs())
    operands.push_back("implicit-def " + getName(reg));
  for (MCPhysReg reg : desc.implicit_uses())
    operands.push_back("implicit " + getName(reg));
  if (decoder.keepsRestOfResult(inst))
    operands.push_back("implicit " + results.front() + "(tied-def 0)");
  bool returns = isOpcode(decoded, "S_SETPC_B64") && !findTarget(decoded);
  out << "    " << join(results, ", ") << (results.empty() ? "" : " = ") << decoder.getName(inst)
      << (returns ? "_return" : "") << (operands.empty() ? "" : " ") << join(operands, ", ")
      << describeMemory(inst) << '\n';
}

void FunctionWriter::writeBlock(unsigned number) {
  const CodeBlock &block = blocks[number];
  out << "  bb." << number << ":\n    successors: ";
  interleaveComma(block.successors, out, [&](unsigned successor) { out << "%bb." << successor; });
  out << "\n    liveins: ";
  interleaveComma(block.liveIn.set_bits(), out, [&](unsigned reg) { out << getName(reg); });
  out << "\n\n";
  for (const DecodedInst &inst : block.code)
    writeInstruction(inst);
  out << '\n';
}

void FunctionWriter::write() {
  out << "---\nname: \"" << yaml::escape(func.getSymName()) << "\"\ntracksRegLiveness: true\n"
      << "machineFunctionInfo:\n  isEntryFunction: " << (getKernel(func) ? "true" : "false")
      << "\nbody: |\n";
  for (unsigned number = 0; number < blocks.size(); ++number)
    writeBlock(number);
  out << "...\n";
}

LogicalResult gcn::writeFunction(mach::FuncOp func, ArrayRef<DecodedInst> code,
                                 const Decoder &decoder, raw_ostream &out) {
  FunctionWriter writer(func, code, decoder, out);
  if (failed(writer.findBlocks()))
    return failure();
  writer.findLiveRegisters();
  writer.write();
  return success();
}
