// RUN: %{clang-gcn} -O2 -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: python3 -c "open(r'%t.bin', 'wb').write(bytes(64)); open(r'%t.pair', 'wb').write(bytes([1, 0, 0, 0, 2, 0, 0, 0]))"
// DEFINE: %{print} = od -An -td4 -w64 %t.bin | FileCheck %s --check-prefix

// RUN: lathe-sim %t.hsaco --kernel arguments --grid 1 --block 1 --arg buf:%t.bin --arg i32:-3 \
// RUN:   --arg i32:4294967295 --arg i64:0x500000000 --arg f32:1.5 --arg f64:-2.25 --arg buf:%t.pair
// RUN: %{print}=ARGUMENTS
// ARGUMENTS: -3 -1 5 6 -9 12 0
typedef struct {
  int a, b;
} Pair;
kernel void arguments(global int *out, char a, int b, long c, float d, double e, Pair f) {
  out[0] = a, out[1] = b, out[2] = c >> 32, out[3] = d * 4, out[4] = e * 4, out[5] = f.a * 10 + f.b;
}

// RUN: lathe-sim %t.hsaco --kernel shape --grid 2,3,4 --block 5,6,7 --dynamic-lds 24 --arg buf:%t.bin
// RUN: %{print}=SHAPE
// SHAPE: 1 2 3 4 5 6 3 7 3 5 28 24
kernel void shape(global int *out) {
  constant int *hidden = (constant int *)__builtin_amdgcn_implicitarg_ptr();
  constant int *packet = (constant int *)__builtin_amdgcn_dispatch_ptr();
  // The last work-item of the last workgroup stores last.
  out[0] = __builtin_amdgcn_workgroup_id_x(), out[1] = __builtin_amdgcn_workgroup_id_y();
  out[2] = __builtin_amdgcn_workgroup_id_z(), out[3] = __builtin_amdgcn_workitem_id_x();
  out[4] = __builtin_amdgcn_workitem_id_y(), out[5] = __builtin_amdgcn_workitem_id_z();
  out[6] = hidden[1], out[7] = hidden[4] & 0xffff, out[8] = hidden[16] & 0xffff;
  out[9] = packet[1] & 0xffff, out[10] = packet[5], out[11] = packet[7];
}

// RUN: lathe-sim %t.hsaco --kernel local_arrays --grid 1 --block 1 --arg buf:%t.bin --arg i32:6 --arg i32:8
// RUN: %{print}=LOCAL
// LOCAL: 8 77
kernel void local_arrays(global int *out, local char *a, volatile local int *b) {
  b[1] = 77;
  out[0] = (local char *)b - a, out[1] = b[1];
}

// Pointers in global variables need relocations.
// RUN: lathe-sim %t.hsaco --kernel linked --grid 1 --block 1 --arg buf:%t.bin --arg i32:1
// RUN: %{print}=LINKED
// LINKED: 22 55 0
global int first = 11, second = 22, zero;
global int *global table[] = {&first, &second, &zero};
__attribute__((noinline)) int triangle(int n) { return n * (n + 1) / 2; }
kernel void linked(global int *out, int i) {
  out[0] = *table[i], out[1] = triangle(i + 9), out[2] = *table[i + 1];
}

// RUN: lathe-sim %t.hsaco --kernel nothing --grid 2 --block 65 --trace --stats | FileCheck %s --check-prefix=TRACE
// TRACE:      0,0,0 wave 0 exec ffffffffffffffff nothing+0x0: s_endpgm
// TRACE-NEXT: 0,0,0 wave 1 exec 0000000000000001 nothing+0x0: s_endpgm
// TRACE:      waves 4
// TRACE-NEXT: instructions 4
// TRACE-NEXT: scalar 0
// TRACE-NEXT: control 4
kernel void nothing(void) {}
