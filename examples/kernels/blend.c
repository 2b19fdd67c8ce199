#include <arm_neon.h>

// Averages two rows of pixels, whose number is a multiple of 16.
void blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int pixels) {
  for (int i = 0; i < pixels; i += 16)
    vst1q_u8(out + i, vrhaddq_u8(vld1q_u8(a + i), vld1q_u8(b + i)));
}
