#include <stdio.h>

int bias = 1000;
int program(int choice, int x);

void fill(int *four, int seed) {
  for (int i = 0; i < 4; ++i)
    four[i] = seed + i;
}

int main(void) {
  for (int choice = 0; choice < 9; ++choice)
    printf("%d ", program(choice, 5));
  puts("end");
}
