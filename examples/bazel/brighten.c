#include "pixels.h"

#include <arm_neon.h>

void brighten(uint8_t row[kRowLength], uint8_t amount) {
  for (int i = 0; i < kRowLength; i += 16)
    vst1q_u8(row + i, vqaddq_u8(vld1q_u8(row + i), vdupq_n_u8(amount)));
}
