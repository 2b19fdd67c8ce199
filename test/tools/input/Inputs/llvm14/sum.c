#include <arm_neon.h>

int printf(const char *, ...);
unsigned char pixels[48] = {1, 2, 3, 4, 5, 6, 7, 8, 9, [45] = 10, 20, 30};
struct Row {
  int cells[20];
} row = {{[19] = 7}}, copy;

__attribute__((noinline)) int last(struct Row row) { return row.cells[19]; }

int main(void) {
  uint8x16x3_t channels = vld3q_u8(pixels);
  uint8x16_t sums = vqaddq_u8(channels.val[0], vmaxq_u8(channels.val[1], channels.val[2]));
  vst1q_u8(pixels, sums);
  copy = row;
  printf("%d %d %d\n", pixels[1], pixels[15], last(copy));
  return 0;
}
