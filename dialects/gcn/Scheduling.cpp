// What the scheduler asks of a GCN target.

#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

unsigned Target::getOccupancy(mach::FuncOp func, ArrayRef<unsigned> units) const {
  unsigned vectors = has(Feature::unified_register_file)
                         ? llvm::alignTo(units[Bank::vgpr], kAgprGranule) + units[Bank::agpr]
                         : std::max(units[Bank::vgpr], units[Bank::agpr]);
  vectors = llvm::alignTo(std::max(vectors, 1U), chip.vectorGranule);
  unsigned waves = std::min(chip.maxWavesPerSimd, chip.vectorFileSize / vectors);
  while (getScalarShare(*this, func, waves) < std::min(units[Bank::sgpr], kNumSgprs))
    --waves;
  if (LimitsAttr limits = getLimits(func); limits && limits.getMaxWaves() != 0)
    waves = std::min(waves, limits.getMaxWaves());
  if (KernelAttr kernel = getKernel(func); kernel && kernel.getLdsSize() != 0) {
    unsigned workgroups = chip.ldsSize / kernel.getLdsSize();
    unsigned wavesEach = llvm::divideCeil(kernel.getMaxWorkgroupSize(), kWaveSize);
    waves =
        std::min<unsigned>(waves, llvm::divideCeil(workgroups * wavesEach, kSimdsPerComputeUnit));
  }
  return waves;
}

static uint8_t getSpaces(mach::InstOp inst, const mach::Form &form) {
  enum Space : uint8_t { Global = 1, Lds = 2, Scratch = 4 };
  StringRef mnemonic = inst.getRow().getMnemonic();
  if (form.hasTrait(Trait::ds))
    return Lds;
  if (form.hasTrait(Trait::lds_dma))
    return Global | Lds | Scratch;
  if (mnemonic.starts_with("global_") || mnemonic.starts_with("s_load_"))
    return Global;
  return mnemonic.starts_with("scratch_") ? Scratch : Global | Lds | Scratch;
}

mach::Footprint Target::getFootprint(mach::InstOp inst) const {
  const mach::Form &form = getForm(inst);
  mach::Footprint footprint;
  footprint.spaces = getSpaces(inst, form);
  if (form.findField(Field::offset) < 0)
    return footprint;

  mach::Footprint located = footprint;
  located.offset = inst.getField(Field::offset);
  located.bytes = form.results.empty() ? 0 : 4 * form.results.front().units;
  for (auto [desc, operand] : llvm::zip(form.operands, inst.getSources())) {
    if (desc.name == "address" || desc.name == "base")
      located.base = operand;
    else if (desc.name == "index")
      located.index = operand;
    else if (desc.name == "data")
      located.bytes = std::max(located.bytes, 4 * desc.units);
    else
      return footprint;
  }
  return located;
}
