// What llc's code may call, and GCC 12's runtime lacks. A bfloat is returned in the low half of a
// float's place.

#include <stdint.h>
#include <string.h>

float __truncsfbf2(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  bits = value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// The first rounding is to an odd last bit, which leaves the second one right.
float __trunctfbf2(long double value) {
  float near = value;
  uint32_t bits;
  memcpy(&bits, &near, sizeof bits);
  if (near != value && value == value && bits % 2 == 0)
    bits += __builtin_fabsl(near) > __builtin_fabsl(value) ? -1 : 1;
  memcpy(&near, &bits, sizeof near);
  return __truncsfbf2(near);
}

float __truncdfbf2(double value) { return __trunctfbf2(value); }

#ifdef __arm__
unsigned short __gnu_d2h_ieee(uint64_t bits);
unsigned short __aeabi_d2h(uint64_t bits) { return __gnu_d2h_ieee(bits); }
#endif
