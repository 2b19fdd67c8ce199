#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
typedef __SIZE_TYPE__ size_t;
__device__ inline void *operator new(size_t, void *p) { return p; }
struct Shape {
  __device__ virtual float area(float) const = 0;
  __device__ virtual ~Shape() {}
  __device__ static void operator delete(void *) {}
};
extern "C" __device__ void __cxa_pure_virtual() { __builtin_trap(); }
struct Sq : Shape {
  float k;
  __device__ Sq(float k) : k(k) {}
  __device__ float area(float x) const override { return x * x * k; }
};
struct Ci : Shape {
  __device__ float area(float x) const override { return x * x * 3.14f; }
};
__constant__ float table[4] = {1, 2, 3, 4};
__device__ int counter;
__device__ const char *names[] = {"a", "bc"};
struct Big {
  double d[9];
  char c;
  bool b;
};
template <class T>
__device__ T red(T v) {
  __shared__ T s[64];
  int t = __builtin_amdgcn_workitem_id_x();
  s[t] = v;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  return s[63 - t];
}
__device__ int sum(int n, ...) {
  __builtin_va_list l;
  __builtin_va_start(l, n);
  int s = 0;
  while (n--)
    s += __builtin_va_arg(l, int);
  __builtin_va_end(l);
  return s;
}
__device__ Big mk(Big a, int i) {
  a.d[i % 9] += 1;
  a.b = !a.b;
  return a;
}
extern "C" __global__ void k(float *o, int n) {
  int t = __builtin_amdgcn_workitem_id_x();
  Sq s(2);
  Ci c;
  Shape *p = t & 1 ? (Shape *)&s : &c;
  Big b{};
  b = mk(b, t);
  __int128 w = (__int128)t << 70 | n;
  w /= (n + t + 1);
  _BitInt(100) z = t;
  z = z * z * z << 70;
  z %= (_BitInt(100))1234567 * n + 1;
  float r = p->area(o[t]) + table[t % 4] + red<float>(t) + red<int>(t) + sum(3, t, n, 4) +
            b.d[t % 9] + names[t & 1][0] + (int)(w >> 40) % 1000 + (int)z % 100 +
            __builtin_fmodf(o[t] * 1000, 7.f);
  switch (t % 7) {
  case 0:
    r += 1;
    break;
  case 1:
    r *= 2;
  case 2:
    r -= 3;
    break;
  case 5:
    if (n == 99)
      __builtin_trap();
  default:
    r = -r;
  }
  __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
  o[t] = r + (__builtin_amdgcn_read_exec() & 1);
}
