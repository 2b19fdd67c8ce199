#include <stdio.h>

void sums(int data[16]);
int caller(int a, int b, int c);

int main(void) {
  int data[16];
  for (int i = 0; i < 16; ++i)
    data[i] = i * i;
  sums(data);
  printf("%d %d %d\n", data[0], data[1], caller(5, 3, 2));
  return 0;
}
