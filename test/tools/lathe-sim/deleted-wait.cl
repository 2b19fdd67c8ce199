// RUN: %{clang-gcn} -O2 -S %s -o %t.s
// RUN: python3 -c "open(r'%t.bin', 'wb').write(bytes(range(64)))"
// DEFINE: %{link} = %{mc-gcn} -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// DEFINE: %{run} = lathe-sim %t.hsaco --kernel triple --grid 1 --block 4 --arg buf:%t.bin

// RUN: cat %t.s | %{link}
// RUN: %{run}
// RUN: od -An -tu1 -N6 %t.bin | FileCheck %s --check-prefix=RESULT
// RESULT: 0 3 6 9 4 5

// RUN: grep -v 's_waitcnt vmcnt' %t.s | %{link}
// RUN: not %{run} 2>&1 | FileCheck %s --check-prefix=VECTOR
// VECTOR: is read before its load was waited for: `global_load_ubyte {{.*}} vmcnt(0) [missing-wait]

// RUN: grep -v 's_waitcnt lgkmcnt' %t.s | %{link}
// RUN: not %{run} 2>&1 | FileCheck %s --check-prefix=SCALAR
// SCALAR: is read before its load was waited for: `s_load_dwordx2 {{.*}} lgkmcnt(0) [missing-wait]

// A run that fails leaves the buffers as they were.
// RUN: od -An -tu1 -N6 %t.bin | FileCheck %s --check-prefix=RESULT

kernel void triple(global unsigned char *data) { data[__builtin_amdgcn_workitem_id_x()] *= 3; }
