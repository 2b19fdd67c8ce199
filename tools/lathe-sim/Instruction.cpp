#include "tools/lathe-sim/Instruction.h"

namespace lathe::sim {

std::string registerName(unsigned number) {
  if (number >= reg::firstAgpr)
    return "a" + std::to_string(number - reg::firstAgpr);
  if (number >= reg::firstVgpr)
    return "v" + std::to_string(number - reg::firstVgpr);
  if (number < reg::numSgprs)
    return "s" + std::to_string(number);
  switch (number & ~1U) {
  case reg::flatScratch:
    return "flat_scratch";
  case reg::vcc:
    return "vcc";
  case reg::exec:
    return "exec";
  default:
    return number == reg::m0 ? "m0" : "scc";
  }
}

void Instruction::collectRegisters() {
  reads.clear();
  writes.clear();
  for (const Operand &source : sources)
    if (source.kind == Operand::Register)
      reads.push_back(source.registers);
  for (const Operand &result : results)
    if (result.kind == Operand::Register)
      writes.push_back(result.registers);

  if (has(Swaps)) {
    reads.push_back(results[0].registers);
    writes.push_back(sources[0].registers);
  }
  if (has(ReadsM0))
    reads.push_back({reg::m0, 1});
  if (has(WritesExec))
    writes.push_back({reg::exec, 2});
}

} // namespace lathe::sim
