; All lanes of several waves update the same few bytes, so every loop goes round many times.
;
; DEFINE: %{run} = %{run-gpu} %s --no-llc --kernel k --block 100 --grid 2 \
; DEFINE:   --arg 'f64[1]=0' --arg 'f16[2]=0' --arg 'u8[4]=0,0,0,250'
; RUN: %{run} --cpu gfx900 | FileCheck %s
; RUN: %{run} --lathe-flag=-O0 | FileCheck %s

; CHECK:      arg0: 9900{{$}}
; CHECK-NEXT: arg1: 99 -100{{$}}
; CHECK-NEXT: arg2: 200 7 1 50{{$}}
define amdgpu_kernel void @k(ptr %sum, ptr %halves, ptr %bytes) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %double = uitofp i32 %id to double
  atomicrmw fadd ptr %sum, double %double monotonic

  %half = uitofp i32 %id to half
  atomicrmw fmax ptr %halves, half %half monotonic
  %second = getelementptr half, ptr %halves, i32 1
  atomicrmw fsub ptr %second, half 0.5 monotonic

  atomicrmw add ptr %bytes, i8 1 monotonic, align 4
  ; One lane wins, however often the neighbouring bytes change.
  %lock = getelementptr i8, ptr %bytes, i32 1
  %pair = cmpxchg ptr %lock, i8 0, i8 7 acquire monotonic
  %won = extractvalue { i8, i1 } %pair, 1
  %count = zext i1 %won to i8
  %winners = getelementptr i8, ptr %bytes, i32 2
  atomicrmw add ptr %winners, i8 %count monotonic
  %last = getelementptr i8, ptr %bytes, i32 3
  atomicrmw usub_sat ptr %last, i8 1 monotonic
  ret void
}
