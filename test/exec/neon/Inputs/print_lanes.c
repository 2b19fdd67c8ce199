#include <arm_neon.h>
#include <stdio.h>

void print_lanes(int32x4_t v) { printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]); }
