// RUN: %{clang-gcn} -O2 -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: echo data > %t.bin && head -c 300 %t.hsaco > %t.cut
// RUN: lathe-sim --help | FileCheck %s --check-prefix=HELP
// HELP: usage: lathe-sim

// DEFINE: %{refused} = sh -c '"$@"; test $? = 2' sh lathe-sim
// DEFINE: %{launch} = --kernel k --grid 1 --block 64
// DEFINE: %{check} = 2>&1 | FileCheck %s -DMESSAGE
// CHECK: lathe-sim: error: {{.*}}[[MESSAGE]]

// RUN: %{refused} %{check}='--kernel, --grid and --block are needed'
// RUN: %{refused} %t.hsaco %{launch} --fast %{check}="unexpected '--fast'"
// RUN: %{refused} %t.hsaco %{launch} --arg %{check}='--arg needs a value'
// RUN: %{refused} %t.hsaco %{launch} --grid 1,0 %{check}="invalid value '1,0' for --grid"
// RUN: %{refused} %t.hsaco %{launch} --grid=1,1,1,1 %{check}='invalid value'
// RUN: %{refused} %t.hsaco %{launch} --grid 4294967295 %{check}='2^32 or more work-items'
// RUN: %{refused} %t.hsaco %{launch} --block 65 %{check}='the kernel allows 64'
// RUN: %{refused} %t.hsaco %{launch} --block 8,8 %{check}='requires --block 64,1,1'
// RUN: %{refused} %t.hsaco %{launch} --kernel j %{check}="no kernel named 'j'; the metadata lists k"

// RUN: %{refused} %t.absent %{launch} %{check}='.absent'
// RUN: %{refused} %t.bin %{launch} %{check}='not an AMDHSA code object'
// RUN: %{refused} %t.o %{launch} %{check}='not linked'
// RUN: %{refused} %t.cut %{launch} %{check}='program headers'
// Two keys of the metadata become arrays.
// RUN: env LC_ALL=C sed 's/\xa5\.\(name\|args\)/\x95.\1/g' %t.hsaco > %t.keys
// RUN: %{refused} %t.keys %{launch} %{check}='malformed kernel metadata'

// RUN: %{refused} %t.hsaco %{launch} --arg i32:1 %{check}='takes 2 arguments, not 1'
// RUN: %{refused} %t.hsaco %{launch} --arg i32:1 --arg i32:1 %{check}='takes a global_buffer of 8 bytes here'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.absent --arg i32:1 %{check}='cannot read'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.bin --arg u32:1 %{check}='expected buf:PATH'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.bin --arg i32:4294967296 %{check}='not a number that fits 4 bytes'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.bin --arg f32:x %{check}='not a number'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.bin --arg buf:%t.bin %{check}='takes 4 bytes by value; the file has 5'
// RUN: %{refused} %t.hsaco %{launch} --arg buf:%t.bin --arg i32:1 --dynamic-lds 65537 %{check}='gfx942 has 65536'

// RUN: %{clang-gcn} -mcpu=gfx1100 -O2 -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: %{refused} %t.hsaco %{launch} %{check}='unsupported chip'
// RUN: %{clang-gcn} -DUNDEFINED -O2 -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: %{refused} %t.hsaco %{launch} %{check}="undefined symbol 'elsewhere'"

extern global int elsewhere __attribute__((visibility("default")));

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k(global int *out, int value) {
#ifdef UNDEFINED
  value += elsewhere;
#endif
  *out = value;
}
