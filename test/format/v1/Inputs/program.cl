// The source of the gcn fixtures: divergent branches and a loop, a call, a table, a private array
// and inline assembly.

constant unsigned primes[4] = {2, 3, 5, 7};

__attribute__((noinline)) static unsigned halve(unsigned x) { return x / 2 + 100; }

kernel void program(global unsigned *values, unsigned shift) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), x = values[lane], steps = 0;
  volatile unsigned last[2];
  last[0] = last[1] = 0;
  for (; x > 1; ++steps) {
    last[steps & 1] = x;
    x = x & 1 ? 3 * x + 1 : x / 2;
  }
  if (lane & 1)
    steps = halve(steps);
  else
    steps *= primes[lane / 2 & 3];
  __asm__("v_lshlrev_b32 %0, %1, %0" : "+v"(steps) : "s"(shift));
  values[lane] = steps + last[0];
}
