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

/// Each of these stands for several others.
static mach::ClassSet expandClasses(unsigned classes) {
  static constexpr std::pair<mach::ClassSet, mach::ClassSet> kUnions[] = {
      {kAluClass, kValuClass | kSaluClass | kMatrixClass | kTranscendentalClass},
      {kVmemClass, kVmemReadClass | kVmemWriteClass},
      {kDsClass, kDsReadClass | kDsWriteClass}};
  for (auto [whole, parts] : kUnions)
    if ((classes & whole) != 0)
      classes = (classes & ~whole) | parts;
  return classes;
}

mach::ClassSet Target::getClasses(mach::InstOp inst) const {
  const mach::Form &form = getForm(inst);
  auto getAccesses = [&](mach::ClassSet read, mach::ClassSet write) {
    return (form.has(mach::Flag::MayLoad) || !form.results.empty() ? read : 0) |
           (form.has(mach::Flag::MayStore) ? write : 0);
  };
  if (form.hasTrait(Trait::ds))
    return getAccesses(kDsReadClass, kDsWriteClass);
  if (form.hasTrait(Trait::vmem))
    return getAccesses(kVmemReadClass, kVmemWriteClass);
  if (form.has(mach::Flag::MayLoad) || form.has(mach::Flag::MayStore))
    return 0;
  if (form.hasTrait(Trait::mfma))
    return kMatrixClass;
  if (form.hasTrait(Trait::transcendental))
    return kTranscendentalClass;
  return form.hasTrait(Trait::valu) ? kValuClass : form.hasTrait(Trait::salu) ? kSaluClass : 0;
}

std::optional<mach::SchedulingHint> Target::getSchedulingHint(mach::InstOp inst) const {
  using Kind = mach::SchedulingHint::Kind;
  auto get = [&](Field field) { return expandClasses(inst.getField(field)); };
  if (inst.is(Opcode::scheduling_barrier))
    return {{Kind::Barrier, get(Field::crossing)}};
  if (inst.is(Opcode::s_barrier) || inst.is(Opcode::fence))
    return {{Kind::Barrier, expandClasses(kAluClass)}};
  if (inst.is(Opcode::scheduling_interleave))
    return {{Kind::Interleave, get(Field::classes), get(Field::others)}};
  if (!inst.is(Opcode::scheduling_group))
    return std::nullopt;
  return {{Kind::Group, get(Field::classes), 0, static_cast<unsigned>(inst.getField(Field::size)),
           static_cast<unsigned>(inst.getField(Field::pipeline))}};
}
