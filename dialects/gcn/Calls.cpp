// AMDGPUUsage, "Non-Kernel Functions", gives the vector registers. Its SGPRs are not those that
// LLVM 22 uses, so the ones here are from llc.

#include "dialects/gcn/Calls.h"

#include "dialects/gcn/Target.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

ArrayRef<PassedInput> gcn::getPassedInputs() {
  static constexpr PassedInput kInputs[] = {
      {Input::dispatch_ptr, Bank::sgpr, 4, 2},    {Input::queue_ptr, Bank::sgpr, 6, 2},
      {Input::kernarg_ptr, Bank::sgpr, 8, 2},     {Input::dispatch_id, Bank::sgpr, 10, 2},
      {Input::workgroup_id_x, Bank::sgpr, 12, 1}, {Input::workgroup_id_y, Bank::sgpr, 13, 1},
      {Input::workgroup_id_z, Bank::sgpr, 14, 1}, {kWorkItemIds, Bank::vgpr, kArgumentVgprs, 1}};
  return kInputs;
}

SmallVector<unsigned> gcn::getArgumentSgprs(const mach::TargetInfo &target, Input declined,
                                            bool declinesKernelId) {
  constexpr unsigned kKernelId = 15;
  SmallVector<unsigned> units;
  if (target.has(Feature::architected_scratch))
    llvm::append_range(units, llvm::seq(kDescriptorUnits));
  for (const PassedInput &passed : getPassedInputs())
    if (passed.bank == Bank::sgpr && bitEnumContainsAny(declined, passed.input))
      llvm::append_range(units, llvm::seq(passed.first, passed.first + passed.units));
  llvm::append_range(units, llvm::seq(kKernelId + (declinesKernelId ? 0 : 1), kReturnAddress));
  return units;
}

/// The inactive lanes of every VGPR are kept as well.
bool Target::isPreservedByCall(unsigned bank, unsigned unit) const {
  constexpr unsigned kFirst = 32, kStripe = 8, kAllSgprs = 96;
  bool isOddStripe = unit / kStripe % 2 != 0;
  switch (bank) {
  case Bank::sgpr:
    if (isReserved(bank, unit))
      return true;
    return unit >= kFirst && unit < kNumSgprs && (!isOddStripe || unit >= kAllSgprs);
  case Bank::vgpr:
    return unit >= kFirst && isOddStripe;
  case Bank::agpr:
    return unit >= kFirst && has(Feature::unified_register_file);
  default:
    return false;
  }
}
