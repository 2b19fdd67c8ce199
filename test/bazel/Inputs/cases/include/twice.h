#define TWICE(x) (TWO * (x))
