; RUN: %{lathe-llc-gcn} %s -stop-after=gcn-legalize-types --verify-each -o - | FileCheck %s

; CHECK-LABEL:      @wide_loads_and_packed_arithmetic
; CHECK-COUNT-2:    llvm.load {{.*}} -> vector<4xf32>
; CHECK-COUNT-4:    llvm.fadd {{.*}} : vector<2xf32>
; CHECK-COUNT-2:    llvm.store {{.*}} : vector<4xf32>
define void @wide_loads_and_packed_arithmetic(ptr addrspace(1) %p) {
  %v = load <8 x float>, ptr addrspace(1) %p
  %sum = fadd <8 x float> %v, %v
  store <8 x float> %sum, ptr addrspace(1) %p
  ret void
}

; A quarter of an accumulator, taken by way of i128, needs no integer arithmetic.
; CHECK-LABEL: @bitcasts_cancel
; CHECK-NOT:   i64
; CHECK:       %[[QUARTER:.*]] = llvm.shufflevector %arg0, %{{.*}} [8, 9, 10, 11]
; CHECK-NEXT:  llvm.store %[[QUARTER]]
define amdgpu_kernel void @bitcasts_cancel(<16 x float> %v, ptr addrspace(1) %p) {
  %wide = bitcast <16 x float> %v to <4 x i128>
  %third = extractelement <4 x i128> %wide, i32 2
  %quarter = bitcast i128 %third to <4 x float>
  store <4 x float> %quarter, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @only_needed_tuples_cross_edges
; CHECK:       ^bb1(%{{[0-9]+}}: vector<4xf32>, %{{[0-9]+}}: i32, %{{[0-9]+}}: i32):
define void @only_needed_tuples_cross_edges(float %x) {
entry:
  br label %loop
loop:
  %matrix = phi <4 x float> [ zeroinitializer, %entry ], [ %product, %loop ]
  %pair = phi <2 x i32> [ zeroinitializer, %entry ], [ %next, %loop ]
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %x, <4 x float> %matrix, i32 0, i32 0, i32 0)
  %next = add <2 x i32> %pair, <i32 1, i32 2>
  br label %loop
}

; CHECK-LABEL: @division
; CHECK:       llvm.mul {{.*}} : i64
; CHECK:       "llvm.amdgcn.rcp"
; CHECK-NOT:   div
; CHECK:       llvm.return
define i32 @division(i32 %a, i32 %b) {
  %constant = udiv i32 %a, 10
  %variable = srem i32 %constant, %b
  ret i32 %variable
}
