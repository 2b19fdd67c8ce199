// The device's global address space: named regions with unmapped gaps between them.

#ifndef LATHE_TOOLS_LATHE_SIM_MEMORY_H
#define LATHE_TOOLS_LATHE_SIM_MEMORY_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lathe::sim {

/// A flat address with one of these high words lies in LDS or in scratch memory.
constexpr uint64_t sharedAperture = 1ULL << 48;
constexpr uint64_t privateAperture = 2ULL << 48;

/// Fills what nothing has initialised. The sequence is the same in every run.
class Garbage {
public:
  void fill(void *data, size_t bytes);

private:
  uint64_t state = 0x9e3779b97f4a7c15;
};

/// Where an access takes place. `undefined` has a set bit for each bit of `data` that nothing has
/// written. Global memory has no such bits, and there it is null.
struct Bytes {
  uint8_t *data;
  uint8_t *undefined = nullptr;
};

/// LDS, or the scratch memory of a wave.
struct LocalMemory {
  void reset(size_t size, Garbage &garbage) {
    data.resize(size);
    garbage.fill(data.data(), size);
    undefined.assign(size, 0xff);
  }
  size_t size() const { return data.size(); }
  Bytes at(size_t offset) { return {&data[offset], &undefined[offset]}; }

  std::vector<uint8_t> data, undefined;
};

enum class Permission : uint8_t { Read, Write, Execute };

struct Region {
  std::string name;
  uint64_t base = 0;
  Permission permission = Permission::Read;
  std::vector<uint8_t> bytes;
  /// For each dword, the `Wave::storeStamp` of its last store. Empty until the first store.
  std::vector<uint32_t> storeStamps;

  bool contains(uint64_t address, uint64_t size) const {
    return address - base <= bytes.size() && size <= bytes.size() - (address - base);
  }
  uint8_t *at(uint64_t address) { return bytes.data() + (address - base); }
};

class Memory {
public:
  /// Returns the start of a range of addresses that is far from all others.
  uint64_t reserve();
  Region &map(std::string name, uint64_t base, Permission permission, std::vector<uint8_t> bytes);
  Region &allocate(std::string name, Permission permission, std::vector<uint8_t> bytes);

  /// Returns the region that holds all of the bytes, or null.
  Region *find(uint64_t address, uint64_t size) {
    return recent && recent->contains(address, size) ? recent : search(address, size);
  }

  /// Forgets which waves have stored where.
  void clearStoreStamps();

  /// Says where an address lies, relative to the nearest region.
  std::string describe(uint64_t address) const;

private:
  Region *search(uint64_t address, uint64_t size);

  std::map<uint64_t, Region> regions;
  Region *recent = nullptr;
  uint64_t numReserved = 0;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_MEMORY_H
