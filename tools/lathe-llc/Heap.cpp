// The heap of a process that makes millions of small objects and ends soon. It needs no set-up,
// asks for huge pages, and puts ops that are made in a row next to each other, which passes that
// walk them gain most from. docs/compile-time.md compares it with the libraries.

#include "tools/lathe-llc/Pages.h"

#include "llvm/ADT/simple_ilist.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <new>
#include <utility>

using namespace lathe;

namespace {

/// Stands before each object, which is aligned to twice its size.
struct Header {
  enum Kind : uint8_t { Small, Medium, Large, Inner };

  Kind kind : 8;
  /// The bytes with the header, or how far an Inner object lies inside another.
  size_t bytes : 56;
};

constexpr size_t kStep = 2 * sizeof(Header);
/// Small sizes go up in steps, medium ones in quarters of a power of two, and large ones in pages.
constexpr size_t kMaxSmall = 1 << 9, kMediumBits = 15;

struct FreeList {
  void push(void *object) { *static_cast<void **>(object) = std::exchange(first, object); }
  void *pop() { return std::exchange(first, *static_cast<void **>(first)); }

  void *first = nullptr;
};

struct Heap;

/// Small objects of one size follow it. Only its owner's thread changes it.
struct alignas(kStep) Page : llvm::ilist_node<Page> {
  Page(Heap *owner, uint32_t half) : owner(owner), half(half) {}

  Heap *owner;
  FreeList free;
  uint32_t used = 0, half;
};

/// One thread's.
struct Heap {
  struct Size {
    Page *current = nullptr;
    /// The other pages that are at least half free.
    llvm::simple_ilist<Page> roomy;
  };

  Size sizes[(kMaxSmall / kStep) + 1];
  FreeList medium[4 * (kMediumBits + 1)];
  /// Small objects that other threads have freed.
  alignas(64) std::atomic<void *> returned = nullptr;
};

thread_local Heap *heap;

Header &getHeader(void *object) { return static_cast<Header *>(object)[-1]; }

void *place(char *object, Header header) {
  getHeader(object) = header;
  return object;
}

/// Fills a list with objects, the lowest first.
void divide(char *start, char *end, Header header, FreeList &list) {
  for (size_t count = (end - start - sizeof(Header)) / header.bytes; count-- > 0;)
    list.push(place(start + kStep + (count * header.bytes), header));
}

Page *getPage(void *object) {
  auto *byte = static_cast<char *>(object);
  return reinterpret_cast<Page *>(byte - (reinterpret_cast<uintptr_t>(object) % kPage));
}

[[gnu::noinline]] void release(Page *page, Heap::Size &size) {
  if (page->used != 0)
    return size.roomy.push_back(*page);
  size.roomy.remove(*page);
  returnPages(reinterpret_cast<char *>(page), 1);
}

void freeSmall(void *object) {
  Page *page = getPage(object);
  if (page->owner != heap) {
    void *next = page->owner->returned.load();
    do
      *static_cast<void **>(object) = next;
    while (!page->owner->returned.compare_exchange_weak(next, object));
    return;
  }
  Heap::Size &size = heap->sizes[getHeader(object).bytes / kStep];
  page->free.push(object);
  --page->used;
  if (page != size.current && (page->used == page->half || page->used == 0))
    release(page, size);
}

bool makeHeap() {
  char *start = takePages(1);
  heap = start ? new (start) Heap : nullptr;
  return heap != nullptr;
}

[[gnu::noinline]] void *allocateFromNextPage(size_t bytes) {
  if (!heap && !makeHeap())
    return nullptr;
  if (heap->returned.load())
    for (FreeList returned = {heap->returned.exchange(nullptr)}; returned.first;)
      freeSmall(returned.pop());
  Heap::Size &size = heap->sizes[bytes / kStep];
  if (size.current && size.current->free.first) {
    // Another thread has returned some.
  } else if (!size.roomy.empty()) {
    size.current = &size.roomy.back();
    size.roomy.pop_back();
  } else if (char *start = takePages(1)) {
    size.current = new (start) Page(heap, kPage / bytes / 2);
    divide(start + sizeof(Page), start + kPage, {Header::Small, bytes}, size.current->free);
  } else {
    return nullptr;
  }
  ++size.current->used;
  return size.current->free.pop();
}

FreeList &getMediumList(size_t bytes) {
  unsigned bits = llvm::Log2_64(bytes);
  return heap->medium[(4 * bits) + (bytes >> (bits - 2) & 3)];
}

[[gnu::noinline]] void *allocateLarger(size_t size) {
  if (size > (1 << kMediumBits) - kStep) {
    size_t pages = (size / kPage) + (((size % kPage) + kStep + kPage - 1) / kPage);
    char *start = takePages(pages);
    return start ? place(start + kStep, {Header::Large, (pages * kPage) - sizeof(Header)})
                 : nullptr;
  }
  if (!heap && !makeHeap())
    return nullptr;
  size_t bytes =
      llvm::alignToPowerOf2(size + sizeof(Header), llvm::bit_floor(size + sizeof(Header)) / 4);
  FreeList &list = getMediumList(bytes);
  if (!list.first) {
    size_t span = llvm::alignTo(bytes + sizeof(Header), kPage);
    char *start = takePages(span / kPage);
    if (!start)
      return nullptr;
    divide(start, start + span, {Header::Medium, bytes}, list);
  }
  return list.pop();
}

[[gnu::noinline]] void freeLarger(void *object, Header header) {
  auto *byte = static_cast<char *>(object);
  if (header.kind == Header::Inner)
    free(byte - header.bytes);
  else if (header.kind == Header::Large)
    returnPages(byte - kStep, (header.bytes / kPage) + 1);
  else if (heap || makeHeap())
    getMediumList(header.bytes).push(object);
}

} // namespace

// The C library names these functions and their parameters.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

void *malloc(size_t size) noexcept {
  if (size > kMaxSmall - sizeof(Header))
    return allocateLarger(size);
  size_t bytes = (size + sizeof(Header) + kStep - 1) / kStep * kStep;
  Page *page = heap ? heap->sizes[bytes / kStep].current : nullptr;
  if (!page || !page->free.first)
    return allocateFromNextPage(bytes);
  ++page->used;
  return page->free.pop();
}

void free(void *object) noexcept {
  if (object && getHeader(object).kind == Header::Small)
    freeSmall(object);
  else if (object)
    freeLarger(object, getHeader(object));
}

size_t malloc_usable_size(void *object) noexcept {
  if (!object)
    return 0;
  Header header = getHeader(object);
  if (header.kind == Header::Inner)
    return malloc_usable_size(static_cast<char *>(object) - header.bytes) - header.bytes;
  return header.bytes - sizeof(Header);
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

// These spare each `new` and `delete` two or three calls.

void *operator new(size_t size) {
  void *object = malloc(size);
  if (!object)
    llvm::report_bad_alloc_error("out of memory");
  return object;
}

void *operator new(size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept {
  return aligned_alloc(size_t(alignment), size);
}

void operator delete(void *object) noexcept { free(object); }
void operator delete(void *object, size_t) noexcept { free(object); }
void operator delete(void *object, size_t, std::align_val_t) noexcept { free(object); }
