// The heap of a process that makes millions of small objects and ends soon: a free list for each
// size and thread, in huge pages. docs/compile-time.md compares it with the libraries.

#include "llvm/Support/Alignment.h"
#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <sys/mman.h>
#include <utility>

namespace {

/// Stands before each object, which is aligned to twice its size.
struct Header {
  enum Kind : uint8_t { Listed, Mapped, Inner };

  Kind kind : 8;
  /// The number of its list, the bytes mapped, or how far it lies inside another object.
  size_t value : 56;
};

constexpr size_t kStep = 2 * sizeof(Header);
/// Sizes go up in steps to here, and then in quarters of a power of two.
constexpr unsigned kStepBits = 10, kNumSteps = (1 << kStepBits) / kStep;
/// A larger object has a mapping of its own, which `free` gives back.
constexpr unsigned kListedBits = 21;
constexpr size_t kHugePage = 1 << 21, kChunk = 8 * kHugePage;

thread_local void *freeLists[kNumSteps + 1 + (4 * (kListedBits - kStepBits))];
thread_local char *unused, *unusedEnd;

Header &getHeader(void *object) { return static_cast<Header *>(object)[-1]; }

/// `bytes` includes the header.
unsigned getList(size_t bytes) {
  if (bytes <= 1 << kStepBits)
    return (bytes + kStep - 1) / kStep;
  unsigned bits = llvm::Log2_64(bytes - 1);
  return kNumSteps + 1 + (4 * (bits - kStepBits)) + ((bytes - 1) >> (bits - 2) & 3);
}

size_t getBytes(unsigned list) {
  if (list <= kNumSteps)
    return list * kStep;
  unsigned quarters = list - kNumSteps - 1;
  return size_t(5 + (quarters % 4)) << (kStepBits - 2 + (quarters / 4));
}

char *map(size_t bytes) {
  void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  madvise(start, bytes, MADV_HUGEPAGE);
  return static_cast<char *>(start);
}

void *place(char *object, Header header) {
  getHeader(object) = header;
  return object;
}

[[gnu::noinline]] void *allocateMapped(size_t size) {
  char *start = size < PTRDIFF_MAX ? map(size + kStep) : nullptr;
  return start ? place(start + kStep, {Header::Mapped, size + kStep}) : nullptr;
}

[[gnu::noinline]] void *allocateUnused(unsigned list) {
  size_t bytes = getBytes(list);
  if (size_t(unusedEnd - unused) < bytes) {
    char *chunk = map(kChunk);
    if (!chunk)
      return nullptr;
    unused = chunk + llvm::offsetToAlignedAddr(chunk, llvm::Align(kHugePage)) + sizeof(Header);
    unusedEnd = chunk + kChunk;
  }
  return place(std::exchange(unused, unused + bytes) + sizeof(Header), {Header::Listed, list});
}

} // namespace

// The C library names these functions and their parameters.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

void *malloc(size_t size) noexcept {
  if (size > (1 << kListedBits) - sizeof(Header))
    return allocateMapped(size);
  unsigned list = getList(size + sizeof(Header));
  void *object = freeLists[list];
  if (!object)
    return allocateUnused(list);
  freeLists[list] = *static_cast<void **>(object);
  return object;
}

void free(void *object) noexcept {
  if (!object)
    return;
  Header header = getHeader(object);
  if (header.kind == Header::Listed)
    *static_cast<void **>(object) = std::exchange(freeLists[header.value], object);
  else if (header.kind == Header::Mapped)
    munmap(static_cast<char *>(object) - kStep, header.value);
  else
    free(static_cast<char *>(object) - header.value);
}

size_t malloc_usable_size(void *object) noexcept {
  if (!object)
    return 0;
  Header header = getHeader(object);
  if (header.kind == Header::Inner)
    return malloc_usable_size(static_cast<char *>(object) - header.value) - header.value;
  return header.kind == Header::Listed ? getBytes(header.value) - sizeof(Header)
                                       : header.value - kStep;
}

void *calloc(size_t count, size_t size) noexcept {
  size_t bytes = llvm::SaturatingMultiply(count, size);
  void *object = malloc(bytes);
  return object ? std::memset(object, 0, bytes) : nullptr;
}

void *realloc(void *object, size_t size) noexcept {
  size_t room = malloc_usable_size(object);
  if (object && size <= room)
    return object;
  void *larger = malloc(size);
  if (larger && object) {
    std::memcpy(larger, object, room);
    free(object);
  }
  return larger;
}

void *aligned_alloc(size_t alignment, size_t size) noexcept {
  if (alignment <= kStep)
    return malloc(size);
  auto *outer = static_cast<char *>(malloc(llvm::SaturatingAdd(size, alignment)));
  if (!outer)
    return nullptr;
  size_t distance = alignment - (reinterpret_cast<uintptr_t>(outer) % alignment);
  return place(outer + distance, {Header::Inner, distance});
}

void *memalign(size_t alignment, size_t size) noexcept { return aligned_alloc(alignment, size); }

int posix_memalign(void **object, size_t alignment, size_t size) noexcept {
  *object = aligned_alloc(alignment, size);
  return *object ? 0 : ENOMEM;
}

/// LLVM's timers ask for it, and the C library's would bring in its own heap.
struct mallinfo2 mallinfo2() noexcept { return {}; }

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
