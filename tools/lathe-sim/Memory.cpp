#include "tools/lathe-sim/Memory.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

namespace lathe::sim {

/// Wide enough that no 32-bit index, however scaled, reaches from one region into the next.
constexpr uint64_t regionSpacing = 1ULL << 38;

void Garbage::fill(void *data, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += sizeof(state)) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    std::memcpy(static_cast<char *>(data) + offset, &state,
                std::min(sizeof(state), bytes - offset));
  }
}

uint64_t Memory::reserve() { return ++numReserved * regionSpacing; }

Region &Memory::map(std::string name, uint64_t base, Permission permission,
                    std::vector<uint8_t> bytes) {
  return regions[base] = Region{std::move(name), base, permission, std::move(bytes), {}};
}

Region &Memory::allocate(std::string name, Permission permission, std::vector<uint8_t> bytes) {
  // Starting just below a multiple of 4 GiB exposes address arithmetic that loses a carry.
  return map(std::move(name), reserve() - 256, permission, std::move(bytes));
}

Region *Memory::search(uint64_t address, uint64_t size) {
  auto above = regions.upper_bound(address);
  if (above == regions.begin() || !std::prev(above)->second.contains(address, size))
    return nullptr;
  return recent = &std::prev(above)->second;
}

void Memory::clearStoreStamps() {
  for (auto &[base, region] : regions)
    std::fill(region.storeStamps.begin(), region.storeStamps.end(), 0);
}

std::string Memory::describe(uint64_t address) const {
  const Region *nearest = nullptr;
  uint64_t least = regionSpacing / 2;
  for (const auto &[base, region] : regions) {
    uint64_t end = base + region.bytes.size();
    uint64_t distance = address < base ? base - address : std::max(address, end) - end;
    if (distance < least) {
      least = distance;
      nearest = &region;
    }
  }
  if (!nearest)
    return llvm::formatv("address {0:x}, which is near no buffer", address);
  return llvm::formatv("offset {0} of {1}, which has {2} bytes",
                       static_cast<int64_t>(address - nearest->base), nearest->name,
                       nearest->bytes.size());
}

} // namespace lathe::sim
