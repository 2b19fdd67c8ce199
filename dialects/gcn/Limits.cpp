#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

LogicalResult gcn::importLimits(mach::FuncOp func,
                                function_ref<std::optional<StringRef>(StringRef)> find) {
  bool isPresent = false;
  auto read = [&](StringRef name, std::optional<unsigned> &first,
                  std::optional<unsigned> *second = nullptr) -> LogicalResult {
    std::optional<StringRef> text = find(name);
    if (!text)
      return success();
    isPresent = true;
    auto [left, right] = text->split(',');
    if (!left.trim().getAsInteger(0, first.emplace()) &&
        (right.trim().empty() || (second && !right.trim().getAsInteger(0, second->emplace()))))
      return success();
    return emitError(func.getLoc())
           << "'" << name << "' must be " << (second ? "one or two numbers" : "a number")
           << ", not '" << *text << "'";
  };
  std::optional<unsigned> vgprs, sgprs, minAgprs, maxAgprs, minWaves, maxWaves;
  if (failed(read("amdgpu-num-vgpr", vgprs)) || failed(read("amdgpu-num-sgpr", sgprs)) ||
      failed(read("amdgpu-agpr-alloc", minAgprs, &maxAgprs)) ||
      failed(read("amdgpu-waves-per-eu", minWaves, &maxWaves)))
    return failure();
  if (isPresent)
    func->setAttr(kLimitsAttrName,
                  LimitsAttr::get(func.getContext(), vgprs.value_or(0), sgprs.value_or(0), minAgprs,
                                  maxAgprs, minWaves.value_or(0), maxWaves.value_or(0)));
  return success();
}

bool gcn::usesAgprs(mach::FuncOp func, const Target &target) {
  if (!target.has(Feature::mfma))
    return false;
  StringAttr agprs = target.getType(Bank::agpr, 1).getBank();
  bool isFound = false;
  walkOps(func.getBody(), [&](Operation *op) {
    for (unsigned index = 0; index < op->getNumResults(); ++index)
      if (auto type = dyn_cast<mach::RegType>(op->getResult(index).getType()))
        isFound |= type.getBank() == agprs;
  });
  return isFound;
}

unsigned gcn::getVectorShare(const Chip &chip, unsigned waves) {
  return llvm::alignDown(chip.vectorFileSize / waves, chip.vectorGranule);
}

/// The waves that must fit on one SIMD. All those of a workgroup share one compute unit.
static unsigned getLeastWaves(mach::FuncOp func, const Chip &chip) {
  KernelAttr kernel = getKernel(func);
  unsigned workgroup = kernel ? kernel.getMaxWorkgroupSize() : 1;
  unsigned waves = llvm::divideCeil(workgroup, kWaveSize * kSimdsPerComputeUnit);
  // As in LLVM, a request that the chip cannot meet is ignored.
  if (LimitsAttr limits = getLimits(func); limits && limits.getMinWaves() <= chip.maxWavesPerSimd)
    waves = std::max(waves, limits.getMinWaves());
  // Such a contract is an error when the function is emitted.
  if (auto contract = func->getAttrOfType<IntegerAttr>(mach::kMinOccupancyAttrName);
      contract && contract.getValue().ule(chip.maxWavesPerSimd))
    waves = std::max<unsigned>(waves, contract.getValue().getZExtValue());
  return waves;
}

/// One more than the highest AGPR that a value has, or is about to be pinned to.
static unsigned findEndOfAgprs(mach::FuncOp func, const Target &target) {
  unsigned end = 0;
  auto note = [&](Type type) {
    if (auto reg = dyn_cast<mach::RegType>(type);
        reg && reg.isAssigned() && target.getBank(reg) == Bank::agpr)
      end = std::max(end, reg.getFirst() + reg.getUnits());
  };
  walkOps(func.getBody(), [&](Operation *op) {
    llvm::for_each(op->getResultTypes(), note);
    if (auto pin = dyn_cast_if_present<TypeAttr>(op->getDiscardableAttr(mach::kPinAttrName)))
      note(pin.getValue());
  });
  return end;
}

VectorBudget gcn::getVectorBudget(mach::FuncOp func, const Target &target, bool hasAgprValues) {
  LimitsAttr limits = getLimits(func);
  bool isUnified = target.has(Feature::unified_register_file);
  unsigned total = getVectorShare(target.getChip(), getLeastWaves(func, target.getChip()));
  unsigned requested = limits ? std::min(limits.getVgprs(), kNumVgprs) : 0;
  if (requested != 0)
    total = std::min(total, isUnified ? 2 * requested : requested);

  auto round = [](unsigned count) -> unsigned {
    return llvm::alignTo(std::min(count, kNumVgprs), kAgprGranule);
  };
  std::optional<unsigned> least = limits ? limits.getMinAgprs() : std::nullopt;
  unsigned most = target.has(Feature::mfma) ? kNumVgprs : 0;
  if (limits && limits.getMaxAgprs())
    most = std::min(most, round(std::max(*limits.getMaxAgprs(), least.value_or(0))));
  if (!isUnified)
    return {total, std::min(total, most)};

  unsigned setAside = round(least.value_or(0));
  if ((setAside == 0 && hasAgprValues) || (!least && requested != 0) || setAside >= total)
    setAside = std::min(total / 2, most);
  // Pins may lie outside the AGPRs' share, and then the VGPRs make way for the waves.
  if (hasAgprValues && func->getDiscardableAttr(mach::kMinOccupancyAttrName))
    if (unsigned pinned = round(findEndOfAgprs(func, target)); pinned + kAgprGranule < total)
      setAside = std::max(setAside, pinned);
  unsigned vgprs = std::min(total - setAside, kNumVgprs);
  return {vgprs, std::min(total - std::min(total, round(vgprs)), most)};
}

static unsigned getExtraSgprs(const Target &target, mach::FuncOp func) {
  KernelAttr kernel = getKernel(func);
  return target.getExtraSgprs(/*usesVcc=*/true, kernel && kernel.has(Input::flat_scratch_init));
}

unsigned gcn::getScalarShare(const Target &target, mach::FuncOp func, unsigned waves) {
  static constexpr unsigned kTotalForEightToTenWaves[] = {100, 88, 80};
  return waves < 8 ? kNumSgprs : kTotalForEightToTenWaves[waves - 8] - getExtraSgprs(target, func);
}

unsigned gcn::getScalarBudget(mach::FuncOp func, const Target &target) {
  unsigned budget = getScalarShare(target, func, getLeastWaves(func, target.getChip()));
  unsigned extra = getExtraSgprs(target, func);
  if (LimitsAttr limits = getLimits(func); limits && limits.getSgprs() > extra)
    budget = std::min(budget, limits.getSgprs() - extra);
  return budget;
}
