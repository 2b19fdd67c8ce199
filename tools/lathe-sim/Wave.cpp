#include "tools/lathe-sim/Wave.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace lathe::sim {

/// In the order of `Rule`.
constexpr StringLiteral ruleNames[] = {
    "missing-wait",   "hazard",  "out-of-bounds",     "misaligned",
    "register-count", "barrier", "stale-scalar-load", "scratch-setup",
    "step-limit",     "trap",    "unsupported",       "undefined-value",
    "lds-race",
};

void Wave::report(raw_ostream &stream, Rule rule, const Twine &message) const {
  stream << message << " [" << ruleNames[static_cast<unsigned>(rule)] << "]\n"
         << "  at " << group.object.describe(current->address) << ": " << current->text << "\n"
         << formatv("  in wave {0} of workgroup {1},{2},{3}\n", index, group.id[0], group.id[1],
                    group.id[2]);
}

void Wave::fail(Rule rule, const Twine &message) const {
  outs().flush();
  report(WithColor::error(errs(), "lathe-sim"), rule, message);
  std::exit(1);
}

void Wave::warn(Rule rule, const Twine &message) const {
  if (!group.warned.insert(current->address).second)
    return;
  outs().flush();
  report(WithColor::warning(errs(), "lathe-sim"), rule, message);
}

void Wave::refuseOperands() const {
  if (!readsUndefined)
    fail(Rule::Unsupported, "no document gives the result for these values");
}

void Wave::requireDefined(StringRef use, unsigned number, unsigned lane, uint32_t bits) const {
  if (undefined.get(number, lane) & bits)
    fail(Rule::UndefinedValue, use + " depends on " + describeUndefined(number, lane));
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

void Wave::recordStore(Region &region, uint64_t address, unsigned size, uint32_t stamp) const {
  if (region.permission != Permission::Write)
    fail(Rule::OutOfBounds, "the wave writes " + Twine(size) + " bytes at " +
                                group.memory.describe(address) + " and is read-only");
  if (region.storeStamps.empty())
    region.storeStamps.resize(divideCeil(region.bytes.size(), 4));
  uint64_t offset = address - region.base;
  for (uint64_t dword = offset / 4; dword * 4 < offset + size; ++dword)
    region.storeStamps[dword] = stamp;
}

Bytes Wave::globalBytes(unsigned lane, uint64_t address, unsigned size) {
  Region *region = group.memory.find(address, size);
  if (!region)
    failAccess(Rule::OutOfBounds, lane, size, group.memory.describe(address));
  if (current->opcode->access.writes()) {
    recordStore(*region, address, size, storeStamp());
    checkAtomicAlignment(lane, address, size);
  }
  return {region->at(address)};
}

Bytes Wave::ldsBytes(unsigned lane, uint32_t address, unsigned size) {
  if (uint64_t{address} + size > group.lds.size())
    failAccess(Rule::OutOfBounds, lane, size,
               formatv("offset {0} of LDS, which has {1} bytes", static_cast<int32_t>(address),
                       group.lds.size()));
  checkAtomicAlignment(lane, address, size);
  return group.lds.at(address);
}

Bytes Wave::scratchBytes(unsigned lane, uint32_t address, unsigned size) {
  if (uint64_t{address} + size > scratchPerLane)
    failAccess(Rule::OutOfBounds, lane, size,
               formatv("offset {0} of its scratch memory, which has {1} bytes",
                       static_cast<int32_t>(address), scratchPerLane));
  return scratch.at(size_t{lane} * scratchPerLane + address);
}

Bytes Wave::scalarBytes(uint64_t address, unsigned size) {
  bool writes = current->opcode->access.writes();
  Region *region = group.memory.find(address, size);
  if (!region)
    fail(Rule::OutOfBounds, (writes ? "the wave writes " : "the wave reads ") + Twine(size) +
                                " bytes at " + group.memory.describe(address));
  // The hardware would drop the low bits.
  if (address % 4)
    fail(Rule::Misaligned, "a scalar access needs an address that is a multiple of 4");
  if (writes) {
    recordStore(*region, address, size, /*stamp=*/0);
    checkAtomicAlignment(0, address, size);
  }
  if (writes || current->isCoherent)
    return {region->at(address)};

  // The scalar cache does not see vector stores. That matters for those which the program may
  // rely on: the wave's own, and its workgroup's from before a barrier.
  for (unsigned byte = 0; byte < size && !region->storeStamps.empty(); byte += 4) {
    uint32_t stamp = region->storeStamps[(address + byte - region->base) / 4];
    uint32_t epoch = stamp / maxWaves;
    if (stamp == storeStamp() || (epoch >= group.firstEpoch && epoch < group.epoch))
      fail(Rule::StaleScalarLoad, "the scalar cache may not see the earlier store to " +
                                      group.memory.describe(address + byte));
  }
  return {region->at(address)};
}

} // namespace lathe::sim
