// Memory that checks every access: its bounds, its alignment, and races between work-items.
//
// A pointer is an i64 in every address space: the object's number above an offset of 32 bits.

#ifndef LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_MEMORY_H
#define LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_MEMORY_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

#include <vector>

namespace lathe::reference {

/// The bits of a value, and which of them are poison.
struct Bits {
  explicit Bits(unsigned width) : value(width, 0), poison(width, 0) {}
  /// Those of an integer, a float or a vector. Which bits a NaN has is unspecified.
  static Bits of(llvm::Constant *constant);
  llvm::Constant *read(llvm::Type *type, unsigned offset = 0) const;

  llvm::APInt value, poison;
};

struct Access {
  uint64_t address;
  llvm::Align alignment;
  unsigned item;
  bool isAtomic = false;
};

class Memory {
public:
  explicit Memory(const llvm::DataLayout &layout) : layout(layout) {}

  /// Makes an object of poison.
  uint64_t allocate(uint64_t size, llvm::Align alignment);
  /// Makes an object that holds `bytes`.
  uint64_t allocate(llvm::StringRef bytes, llvm::Align alignment);
  void protect(uint64_t address) { getObject(address).isReadOnly = true; }
  void release(uint64_t address) { getObject(address).bytes = {}; }
  /// Whether `address` is within an object, or just past its end.
  bool isInBounds(uint64_t address);

  llvm::Constant *load(llvm::Type *type, Access access);
  void store(llvm::Constant *value, Access access);
  /// To any other load, the bytes of a pointer are poison.
  void storePointer(llvm::Constant *value, llvm::Type *type, Access access);
  void copy(Access to, Access from, uint64_t size, bool mayOverlap);
  /// Orders all earlier accesses before all later ones.
  void synchronize() { ++epoch; }
  /// The bytes of an object, none of which may be poison.
  std::string getContents(uint64_t address);

private:
  static constexpr int16_t kNobody = -1, kSeveral = -2;

  struct Byte {
    uint8_t value = 0, poison = 0xff;
    /// Who has used it in `epoch`.
    int16_t reader = kNobody, writer = kNobody;
    uint16_t epoch = 0;
    /// The number in `pointers`, from 1, of the pointer that it is a part of.
    uint32_t pointer = 0;
  };
  struct Object {
    std::vector<Byte> bytes;
    llvm::Align alignment;
    bool isReadOnly = false;
  };

  Object &getObject(uint64_t address);
  llvm::MutableArrayRef<Byte> touch(Access access, uint64_t size, bool isWrite);
  Access getMember(Access access, llvm::Type *aggregate, unsigned index) const;

  const llvm::DataLayout &layout;
  std::vector<Object> objects;
  std::vector<std::pair<llvm::Constant *, llvm::Type *>> pointers;
  uint16_t epoch = 0;
};

} // namespace lathe::reference

#endif
