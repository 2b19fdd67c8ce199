// What the prepared code of other targets calls.

#include <stdint.h>

float reciprocal(float x) { return 1 / x; }
int32_t __aeabi_idiv(int32_t a, int32_t b) { return a / b; }
uint32_t __aeabi_uidiv(uint32_t a, uint32_t b) { return a / b; }
int64_t __aeabi_ldivmod(int64_t a, int64_t b) { return a / b; }
uint64_t __aeabi_uldivmod(uint64_t a, uint64_t b) { return a / b; }
