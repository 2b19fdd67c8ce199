#include "conversions/emit/GcnSummary.h"

#include "conversions/emit/GcnOccupancy.h"
#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static Summary::Occupancy findOccupancy(mach::FuncOp func, const Target &target,
                                        const KernelInfo &info) {
  const Chip &chip = target.getChip();
  Summary::Occupancy occupancy = {chip.maxWavesPerSimd,
                                  chip.maxWavesPerSimd,
                                  {{"vgpr", "VGPRs", info.getTotalVgprs(target), 0},
                                   {"sgpr", "SGPRs", getTotalSgprs(target, info), 0},
                                   {"lds", "bytes of LDS", info.kernel.getLdsSize(), 0}}};
  auto getShares = [&](unsigned waves) {
    return std::array{getVectorShare(chip, waves),
                      getScalarShare(target, func, waves) + getTotalSgprs(target, info) -
                          info.sgprs,
                      getLdsShare(chip, info.kernel, waves)};
  };
  for (auto [index, resource] : llvm::enumerate(occupancy.resources)) {
    resource.waves = chip.maxWavesPerSimd;
    while (resource.waves > 1 && getShares(resource.waves)[index] < resource.used)
      --resource.waves;
    occupancy.waves = std::min(occupancy.waves, resource.waves);
  }
  for (auto [index, resource] : llvm::enumerate(occupancy.resources)) {
    resource.spare = std::max(getShares(occupancy.waves)[index], resource.used) - resource.used;
    if (resource.waves == occupancy.waves && occupancy.waves < occupancy.maxWaves)
      resource.excess = resource.used - getShares(occupancy.waves + 1)[index];
  }
  return occupancy;
}

Summary gcn::summarizeUsage(mach::FuncOp func, const Target &target, const KernelInfo &info) {
  Summary summary;
  summary.registers.push_back({"vgpr", info.getTotalVgprs(target)});
  if (target.has(Feature::mfma))
    summary.registers.push_back({"agpr", info.agprs});
  summary.registers.push_back({"sgpr", info.kernel ? getTotalSgprs(target, info) : info.sgprs});
  summary.spilled = {{"vgpr", info.frame.getVgprSpills()}, {"sgpr", info.frame.getSgprSpills()}};
  summary.stackBytes = info.stackSize;
  summary.hasDynamicStack = info.hasDynamicStack;
  if (info.kernel) {
    summary.ldsBytes = info.kernel.getLdsSize();
    summary.occupancy = findOccupancy(func, target, info);
  }
  return summary;
}
