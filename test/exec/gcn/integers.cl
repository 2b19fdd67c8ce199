// Integer arithmetic of every width, on operands that vary by lane and on uniform ones.
//
// DEFINE: %{run} = %{run-gpu} %s --kernel integers --arg 'u64[4096]=0' --arg 'u64[128]=random'
// RUN: %{run} --cflag=-DS=char --cflag=-DU=uchar
// RUN: %{run} --cpu gfx900 --cflag=-DS=char --cflag=-DU=uchar
// RUN: %{run} --cflag=-DS=short --cflag=-DU=ushort
// RUN: %{run} --cpu gfx900 --cflag=-DS=short --cflag=-DU=ushort
// RUN: %{run} --cflag=-DS=int --cflag=-DU=uint
// RUN: %{run} --cpu gfx900 --cflag=-DS=int --cflag=-DU=uint
// RUN: %{run} --cflag=-DS=long --cflag=-DU=ulong
// RUN: %{run} --cpu gfx900 --cflag=-DS=long --cflag=-DU=ulong

#define PUT(value) *(out += 64) = (ulong)(value)

#define OPERATIONS(x, y)                                                                     \
  {                                                                                                \
    U a = x, b = y, shift = b % (8 * sizeof(U));                                                   \
    PUT((U)(a + b + 77));                                                                          \
    PUT((S)(1000003 - a - b));                                                                     \
    PUT((U)((ulong)a * b));                                                                        \
    PUT((U)((a & 0x1234567) | (b ^ (U)0x89abcdef01234567)));                                       \
    PUT((U)(a << shift));                                                                          \
    PUT(a >> shift);                                                                               \
    PUT((S)a >> shift);                                                                            \
    PUT((U)((a << 3) + b));                                                                        \
    PUT((U)((a << 5) | (b >> 3 & 31)));                                                            \
    PUT((U)((a + b) << 2));                                                                        \
    PUT(a / (U)(b >> shift | 1));                                                                  \
    PUT((S)a % (S)(b >> 2 | 1));                                                                   \
    PUT(a / 7 + (S)b % 10);                                                                        \
    PUT(a < b ? a : b);                                                                            \
    PUT((S)a > (S)b ? 100000 : -200000);                                                           \
    PUT(__builtin_elementwise_add_sat(a, b));                                                      \
    PUT(__builtin_elementwise_sub_sat((S)a, (S)b));                                                \
    PUT(__builtin_popcountg(a) + __builtin_clzg((U)(b >> shift), 99));                             \
    PUT((U)(a << 3 | a >> (8 * sizeof(U) - 3)));                                                   \
    PUT((ulong)(uint)a * (uint)b + a);                                                             \
  }

kernel void integers(global ulong *restrict out, global const ulong *restrict in) {
  uint id = __builtin_amdgcn_workitem_id_x();
  out += id;
  OPERATIONS(in[id], in[id + 64])
  OPERATIONS(in[3], in[id])
  OPERATIONS(in[4], in[5])
}
