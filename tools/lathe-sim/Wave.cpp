#include "tools/lathe-sim/Wave.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace lathe::sim {

constexpr unsigned maxWaves = maxWorkgroupSize / waveSize;

/// In the order of `Rule`.
constexpr StringLiteral ruleNames[] = {
    "missing-wait",   "hazard",  "out-of-bounds",     "misaligned",
    "register-count", "barrier", "stale-scalar-load", "scratch-setup",
    "step-limit",     "trap",    "unsupported",
};

void Wave::fail(Rule rule, const Twine &message) const {
  outs().flush();
  WithColor::error(errs(), "lathe-sim")
      << message << " [" << ruleNames[static_cast<unsigned>(rule)] << "]\n";
  errs() << "  at " << group.object.describe(current->address) << ": " << current->text << "\n"
         << formatv("  in wave {0} of workgroup {1},{2},{3}\n", index, group.id[0], group.id[1],
                    group.id[2]);
  std::exit(1);
}

void Wave::failAccess(Rule rule, unsigned lane, unsigned size, const Twine &place) const {
  StringRef verb = current->opcode->access.writes() ? "writes" : "reads";
  fail(rule, "lane " + Twine(lane) + " " + verb + " " + Twine(size) + " bytes at " + place);
}

void Wave::checkAtomicAlignment(unsigned lane, uint64_t address, unsigned size) const {
  if (current->opcode->access.kind == Access::Atomic && address % size)
    failAccess(Rule::Misaligned, lane, size, "an address that is not a multiple of " + Twine(size));
}

uint32_t Wave::storeStamp() const { return group.epoch * maxWaves + index; }

uint8_t *Wave::globalBytes(unsigned lane, uint64_t address, unsigned size) {
  Region *region = group.memory.find(address, size);
  if (!region)
    failAccess(Rule::OutOfBounds, lane, size, group.memory.describe(address));
  if (!current->opcode->access.writes())
    return region->at(address);

  if (region->permission != Permission::Write)
    failAccess(Rule::OutOfBounds, lane, size, group.memory.describe(address) + " and is read-only");
  checkAtomicAlignment(lane, address, size);
  if (region->storeStamps.empty())
    region->storeStamps.resize(divideCeil(region->bytes.size(), 4));
  uint64_t offset = address - region->base;
  for (uint64_t dword = offset / 4; dword * 4 < offset + size; ++dword)
    region->storeStamps[dword] = storeStamp();
  return region->at(address);
}

uint8_t *Wave::ldsBytes(unsigned lane, uint32_t address, unsigned size) {
  if (uint64_t{address} + size > group.lds.size())
    failAccess(Rule::OutOfBounds, lane, size,
               formatv("offset {0} of LDS, which has {1} bytes", static_cast<int32_t>(address),
                       group.lds.size()));
  checkAtomicAlignment(lane, address, size);
  return &group.lds[address];
}

uint8_t *Wave::scratchBytes(unsigned lane, uint32_t address, unsigned size) {
  if (uint64_t{address} + size > scratchPerLane)
    failAccess(Rule::OutOfBounds, lane, size,
               formatv("offset {0} of its scratch memory, which has {1} bytes",
                       static_cast<int32_t>(address), scratchPerLane));
  return &scratch[size_t{lane} * scratchPerLane + address];
}

const uint8_t *Wave::scalarBytes(uint64_t address, unsigned size) {
  Region *region = group.memory.find(address, size);
  if (!region)
    fail(Rule::OutOfBounds,
         "the wave reads " + Twine(size) + " bytes at " + group.memory.describe(address));
  // The hardware would drop the low bits.
  if (address % 4)
    fail(Rule::Misaligned, "a scalar load needs an address that is a multiple of 4");

  // The scalar cache does not see vector stores. That matters for those which the program may
  // rely on: the wave's own, and its workgroup's from before a barrier.
  for (unsigned byte = 0; byte < size && !region->storeStamps.empty(); byte += 4) {
    uint32_t stamp = region->storeStamps[(address + byte - region->base) / 4];
    uint32_t epoch = stamp / maxWaves;
    if (stamp == storeStamp() || (epoch >= group.firstEpoch && epoch < group.epoch))
      fail(Rule::StaleScalarLoad, "the scalar cache may not see the earlier store to " +
                                      group.memory.describe(address + byte));
  }
  return region->at(address);
}

} // namespace lathe::sim
