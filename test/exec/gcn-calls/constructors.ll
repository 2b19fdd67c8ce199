; Constructors run by priority before a kernel, and destructors after it in reverse.
; RUN: %{run-gpu} %s --kernel read --block 1 --arg 'i32[1]=0' | FileCheck %s
; CHECK: 123

; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s --check-prefix=NOTES
; NOTES:      .weak amdgcn.device.init
; NOTES:      .section .init_array,"aw",%init_array
; NOTES:      .section .init_array.101,"aw",%init_array
; NOTES:      .kind: init
; NOTES-NEXT: .max_flat_workgroup_size: 1
; NOTES-NEXT: .name: amdgcn.device.init
; NOTES:      .kind: fini

; The last destructor traps unless it finds 123321. With another number, it does.
; RUN: sed 's/, 123321$/, 123123/' %s | %{lathe-llc-gcn} -mcpu=gfx900 -filetype=hsaco -o %t.hsaco
; RUN: head -c 4 /dev/zero > %t.bin
; RUN: not lathe-sim %t.hsaco --kernel read --grid 1 --block 1 --arg buf:%t.bin 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TRAP
; TRAP: [trap]
; TRAP: check

target triple = "amdgcn-amd-amdhsa"

@digits = addrspace(1) global i32 0
@llvm.global_ctors = appending addrspace(1) global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @two, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [4 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 101, ptr @check, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @one, ptr null }]

define internal void @append(i32 %digit) {
  %old = load volatile i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store volatile i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @one() {
  call void @append(i32 1)
  ret void
}

define internal void @two() {
  call void @append(i32 2)
  ret void
}

define void @three() {
  call void @append(i32 3)
  ret void
}

define internal void @check() {
  %all = load volatile i32, ptr addrspace(1) @digits
  %right = icmp eq i32 %all, 123321
  br i1 %right, label %done, label %wrong
wrong:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define amdgpu_kernel void @read(ptr addrspace(1) %out) {
  %all = load i32, ptr addrspace(1) @digits
  store i32 %all, ptr addrspace(1) %out
  ret void
}
