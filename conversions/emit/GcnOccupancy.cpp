#include "conversions/emit/GcnOccupancy.h"

#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;

unsigned gcn::getLdsShare(const Chip &chip, KernelAttr kernel, unsigned waves) {
  unsigned wavesEach = llvm::divideCeil(std::max(kernel.getMaxWorkgroupSize(), 1U), kWaveSize);
  return chip.ldsSize / llvm::divideCeil(((waves - 1) * kSimdsPerComputeUnit) + 1, wavesEach);
}

LogicalResult gcn::checkOccupancy(mach::FuncOp func, const Target &target, const Usage &usage) {
  uint64_t wanted = usage.promisedWaves;
  if (wanted == 0)
    return success();
  std::array<unsigned, mach::kMaxBanks> units = {};
  unsigned most = target.getOccupancy(func, units);
  units[Bank::sgpr] = usage.sgprs;
  units[Bank::vgpr] = usage.vgprs;
  units[Bank::agpr] = usage.agprs;
  if (target.getOccupancy(func, units) >= wanted)
    return success();

  const Chip &chip = target.getChip();
  InFlightDiagnostic error = emitError(func.getLoc())
                             << "cannot reach an occupancy of " << wanted << ": ";
  if (wanted > chip.maxWavesPerSimd)
    return error << "a SIMD of " << chip.name << " holds at most " << chip.maxWavesPerSimd
                 << " waves";
  if (LimitsAttr limits = getLimits(func);
      limits && limits.getMaxWaves() != 0 && limits.getMaxWaves() < wanted)
    return error << "'amdgpu-waves-per-eu' allows at most " << limits.getMaxWaves();
  if (most < wanted) {
    KernelAttr kernel = getKernel(func);
    return error << "a workgroup has " << kernel.getLdsSize() << " bytes of LDS, "
                 << kernel.getLdsSize() - getLdsShare(chip, kernel, wanted)
                 << " too many, which leaves " << most;
  }
  unsigned used = usage.getTotalVgprs(target), share = getVectorShare(chip, wanted);
  bool isVector = used > share;
  if (!isVector) {
    used = usage.sgprs;
    share = getScalarShare(target, func, wanted);
  }
  return error << "with its callees and its spill code, the function uses " << used
               << (isVector ? " vector" : " scalar") << " registers, " << used - share
               << " too many";
}
