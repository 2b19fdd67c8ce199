// MLIR asks for the thread's number before each pass on each function, and LLVM asks the system.
// The linker sends those calls here.

#include <cstdint>

uint64_t askForThreadId() asm("__real__ZN4llvm12get_threadidEv");
uint64_t getThreadId() asm("__wrap__ZN4llvm12get_threadidEv");

uint64_t getThreadId() {
  static thread_local uint64_t id = askForThreadId();
  return id;
}
