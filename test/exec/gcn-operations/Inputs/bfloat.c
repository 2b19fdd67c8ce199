// What llc's code for the host may call, and GCC 12's runtime lacks.

#include <stdint.h>
#include <string.h>

// It travels as __bf16 does, but copying one calls nothing.
typedef _Float16 Bfloat;

Bfloat __truncsfbf2(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint16_t rounded = value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  Bfloat result;
  memcpy(&result, &rounded, sizeof result);
  return result;
}

// The first rounding is to an odd last bit, which leaves the second one right.
Bfloat __truncdfbf2(double value) {
  float near = value;
  uint32_t bits;
  memcpy(&bits, &near, sizeof bits);
  if (near != value && value == value && bits % 2 == 0)
    bits += __builtin_fabs(near) > __builtin_fabs(value) ? -1 : 1;
  memcpy(&near, &bits, sizeof near);
  return __truncsfbf2(near);
}
