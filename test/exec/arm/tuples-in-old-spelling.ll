; RUN: %{run-arm} %s --target a32 --driver %S/Inputs/rgb-edges.c --no-llc \
; RUN:   | FileCheck %s --check-prefix=RESULT
; RUN: %{lathe-llc-a32} %s -o - | FileCheck %s --implicit-check-not='{{v(ld|st).*sp}}' \
; RUN:   --implicit-check-not='{{v(ld|st)(r|m|1.*d.*d.*d)|vld1|vorr|vswp|vmov(.f64)? [dq]}}'

; RESULT: ok

; The tuples fit, so nothing is spilled or copied.
; CHECK-LABEL:   rgb_edges:
; CHECK-COUNT-8: vld3.8
; CHECK:         vabdl.u8
; CHECK:         vabal.u8
; CHECK:         vshrn.i16
; CHECK:         vst1.8
; CHECK:         .size rgb_edges

; tuples-read-by-halves.ll in old spelling: typed pointers, vld3/vst1 with no pointer suffix,
; halves taken through <1 x i64>, and the removed llvm.arm.neon.vshiftn.
target triple = "armv7a-unknown-linux-gnueabihf"

define void @rgb_edges(i8* %dst, i8* %row, i8* %below, i32 %blocks, i32 %gain) nounwind {
entry:
  %g16 = trunc i32 %gain to i16
  %g0 = insertelement <4 x i16> undef, i16 %g16, i32 0
  %g = shufflevector <4 x i16> %g0, <4 x i16> undef, <4 x i32> zeroinitializer
  %any = icmp sgt i32 %blocks, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %o3 = mul i32 %i, 48
  %o1 = mul i32 %i, 16
  %pa = getelementptr i8, i8* %row, i32 %o3
  %pb = getelementptr i8, i8* %pa, i32 3
  %pc = getelementptr i8, i8* %below, i32 %o3
  %pd = getelementptr i8, i8* %pc, i32 3
  %a = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* %pa, i32 1)
  %a0 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %a, 0
  %a1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %a, 1
  %a2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %a, 2
  %b = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* %pb, i32 1)
  %b0 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %b, 0
  %b1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %b, 1
  %b2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %b, 2
  %c = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* %pc, i32 1)
  %c0 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %c, 0
  %c1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %c, 1
  %c2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %c, 2
  %d = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* %pd, i32 1)
  %d0 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %d, 0
  %d1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %d, 1
  %d2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %d, 2
  ; pixels 0..7
  %a0lo.q = bitcast <16 x i8> %a0 to <2 x i64>
  %a0lo.d = shufflevector <2 x i64> %a0lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %a0lo.b = bitcast <1 x i64> %a0lo.d to <8 x i8>
  %a0lo = zext <8 x i8> %a0lo.b to <8 x i16>
  %b0lo.q = bitcast <16 x i8> %b0 to <2 x i64>
  %b0lo.d = shufflevector <2 x i64> %b0lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %b0lo.b = bitcast <1 x i64> %b0lo.d to <8 x i8>
  %b0lo = zext <8 x i8> %b0lo.b to <8 x i16>
  %c0lo.q = bitcast <16 x i8> %c0 to <2 x i64>
  %c0lo.d = shufflevector <2 x i64> %c0lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %c0lo.b = bitcast <1 x i64> %c0lo.d to <8 x i8>
  %c0lo = zext <8 x i8> %c0lo.b to <8 x i16>
  %d0lo.q = bitcast <16 x i8> %d0 to <2 x i64>
  %d0lo.d = shufflevector <2 x i64> %d0lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %d0lo.b = bitcast <1 x i64> %d0lo.d to <8 x i8>
  %d0lo = zext <8 x i8> %d0lo.b to <8 x i16>
  %u0lo.s = sub <8 x i16> %a0lo, %d0lo
  %u0lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u0lo.s)
  %v0lo.s = sub <8 x i16> %b0lo, %c0lo
  %v0lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v0lo.s)
  %e0lo = add <8 x i16> %u0lo, %v0lo
  %a1lo.q = bitcast <16 x i8> %a1 to <2 x i64>
  %a1lo.d = shufflevector <2 x i64> %a1lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %a1lo.b = bitcast <1 x i64> %a1lo.d to <8 x i8>
  %a1lo = zext <8 x i8> %a1lo.b to <8 x i16>
  %b1lo.q = bitcast <16 x i8> %b1 to <2 x i64>
  %b1lo.d = shufflevector <2 x i64> %b1lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %b1lo.b = bitcast <1 x i64> %b1lo.d to <8 x i8>
  %b1lo = zext <8 x i8> %b1lo.b to <8 x i16>
  %c1lo.q = bitcast <16 x i8> %c1 to <2 x i64>
  %c1lo.d = shufflevector <2 x i64> %c1lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %c1lo.b = bitcast <1 x i64> %c1lo.d to <8 x i8>
  %c1lo = zext <8 x i8> %c1lo.b to <8 x i16>
  %d1lo.q = bitcast <16 x i8> %d1 to <2 x i64>
  %d1lo.d = shufflevector <2 x i64> %d1lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %d1lo.b = bitcast <1 x i64> %d1lo.d to <8 x i8>
  %d1lo = zext <8 x i8> %d1lo.b to <8 x i16>
  %u1lo.s = sub <8 x i16> %a1lo, %d1lo
  %u1lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u1lo.s)
  %v1lo.s = sub <8 x i16> %b1lo, %c1lo
  %v1lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v1lo.s)
  %e1lo = add <8 x i16> %u1lo, %v1lo
  %a2lo.q = bitcast <16 x i8> %a2 to <2 x i64>
  %a2lo.d = shufflevector <2 x i64> %a2lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %a2lo.b = bitcast <1 x i64> %a2lo.d to <8 x i8>
  %a2lo = zext <8 x i8> %a2lo.b to <8 x i16>
  %b2lo.q = bitcast <16 x i8> %b2 to <2 x i64>
  %b2lo.d = shufflevector <2 x i64> %b2lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %b2lo.b = bitcast <1 x i64> %b2lo.d to <8 x i8>
  %b2lo = zext <8 x i8> %b2lo.b to <8 x i16>
  %c2lo.q = bitcast <16 x i8> %c2 to <2 x i64>
  %c2lo.d = shufflevector <2 x i64> %c2lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %c2lo.b = bitcast <1 x i64> %c2lo.d to <8 x i8>
  %c2lo = zext <8 x i8> %c2lo.b to <8 x i16>
  %d2lo.q = bitcast <16 x i8> %d2 to <2 x i64>
  %d2lo.d = shufflevector <2 x i64> %d2lo.q, <2 x i64> undef, <1 x i32> <i32 0>
  %d2lo.b = bitcast <1 x i64> %d2lo.d to <8 x i8>
  %d2lo = zext <8 x i8> %d2lo.b to <8 x i16>
  %u2lo.s = sub <8 x i16> %a2lo, %d2lo
  %u2lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u2lo.s)
  %v2lo.s = sub <8 x i16> %b2lo, %c2lo
  %v2lo = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v2lo.s)
  %e2lo = add <8 x i16> %u2lo, %v2lo
  %m1lo = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %e0lo, <8 x i16> %e1lo)
  %mlo = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %m1lo, <8 x i16> %e2lo)
  %mlo0 = shufflevector <8 x i16> %mlo, <8 x i16> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %wlo0 = tail call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> %mlo0, <4 x i16> %g)
  %nlo0 = tail call <4 x i16> @llvm.arm.neon.vqshiftnu.v4i16(<4 x i32> %wlo0, <4 x i32> <i32 -5, i32 -5, i32 -5, i32 -5>)
  %mlo1 = shufflevector <8 x i16> %mlo, <8 x i16> undef, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %wlo1 = tail call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> %mlo1, <4 x i16> %g)
  %nlo1 = tail call <4 x i16> @llvm.arm.neon.vqrshiftnu.v4i16(<4 x i32> %wlo1, <4 x i32> <i32 -5, i32 -5, i32 -5, i32 -5>)
  %nlo = shufflevector <4 x i16> %nlo0, <4 x i16> %nlo1, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %rlo = tail call <8 x i8> @llvm.arm.neon.vshiftn.v8i8(<8 x i16> %nlo, <8 x i16> <i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8>)
  ; pixels 8..15
  %a0hi.q = bitcast <16 x i8> %a0 to <2 x i64>
  %a0hi.d = shufflevector <2 x i64> %a0hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %a0hi.b = bitcast <1 x i64> %a0hi.d to <8 x i8>
  %a0hi = zext <8 x i8> %a0hi.b to <8 x i16>
  %b0hi.q = bitcast <16 x i8> %b0 to <2 x i64>
  %b0hi.d = shufflevector <2 x i64> %b0hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %b0hi.b = bitcast <1 x i64> %b0hi.d to <8 x i8>
  %b0hi = zext <8 x i8> %b0hi.b to <8 x i16>
  %c0hi.q = bitcast <16 x i8> %c0 to <2 x i64>
  %c0hi.d = shufflevector <2 x i64> %c0hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %c0hi.b = bitcast <1 x i64> %c0hi.d to <8 x i8>
  %c0hi = zext <8 x i8> %c0hi.b to <8 x i16>
  %d0hi.q = bitcast <16 x i8> %d0 to <2 x i64>
  %d0hi.d = shufflevector <2 x i64> %d0hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %d0hi.b = bitcast <1 x i64> %d0hi.d to <8 x i8>
  %d0hi = zext <8 x i8> %d0hi.b to <8 x i16>
  %u0hi.s = sub <8 x i16> %a0hi, %d0hi
  %u0hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u0hi.s)
  %v0hi.s = sub <8 x i16> %b0hi, %c0hi
  %v0hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v0hi.s)
  %e0hi = add <8 x i16> %u0hi, %v0hi
  %a1hi.q = bitcast <16 x i8> %a1 to <2 x i64>
  %a1hi.d = shufflevector <2 x i64> %a1hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %a1hi.b = bitcast <1 x i64> %a1hi.d to <8 x i8>
  %a1hi = zext <8 x i8> %a1hi.b to <8 x i16>
  %b1hi.q = bitcast <16 x i8> %b1 to <2 x i64>
  %b1hi.d = shufflevector <2 x i64> %b1hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %b1hi.b = bitcast <1 x i64> %b1hi.d to <8 x i8>
  %b1hi = zext <8 x i8> %b1hi.b to <8 x i16>
  %c1hi.q = bitcast <16 x i8> %c1 to <2 x i64>
  %c1hi.d = shufflevector <2 x i64> %c1hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %c1hi.b = bitcast <1 x i64> %c1hi.d to <8 x i8>
  %c1hi = zext <8 x i8> %c1hi.b to <8 x i16>
  %d1hi.q = bitcast <16 x i8> %d1 to <2 x i64>
  %d1hi.d = shufflevector <2 x i64> %d1hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %d1hi.b = bitcast <1 x i64> %d1hi.d to <8 x i8>
  %d1hi = zext <8 x i8> %d1hi.b to <8 x i16>
  %u1hi.s = sub <8 x i16> %a1hi, %d1hi
  %u1hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u1hi.s)
  %v1hi.s = sub <8 x i16> %b1hi, %c1hi
  %v1hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v1hi.s)
  %e1hi = add <8 x i16> %u1hi, %v1hi
  %a2hi.q = bitcast <16 x i8> %a2 to <2 x i64>
  %a2hi.d = shufflevector <2 x i64> %a2hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %a2hi.b = bitcast <1 x i64> %a2hi.d to <8 x i8>
  %a2hi = zext <8 x i8> %a2hi.b to <8 x i16>
  %b2hi.q = bitcast <16 x i8> %b2 to <2 x i64>
  %b2hi.d = shufflevector <2 x i64> %b2hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %b2hi.b = bitcast <1 x i64> %b2hi.d to <8 x i8>
  %b2hi = zext <8 x i8> %b2hi.b to <8 x i16>
  %c2hi.q = bitcast <16 x i8> %c2 to <2 x i64>
  %c2hi.d = shufflevector <2 x i64> %c2hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %c2hi.b = bitcast <1 x i64> %c2hi.d to <8 x i8>
  %c2hi = zext <8 x i8> %c2hi.b to <8 x i16>
  %d2hi.q = bitcast <16 x i8> %d2 to <2 x i64>
  %d2hi.d = shufflevector <2 x i64> %d2hi.q, <2 x i64> undef, <1 x i32> <i32 1>
  %d2hi.b = bitcast <1 x i64> %d2hi.d to <8 x i8>
  %d2hi = zext <8 x i8> %d2hi.b to <8 x i16>
  %u2hi.s = sub <8 x i16> %a2hi, %d2hi
  %u2hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %u2hi.s)
  %v2hi.s = sub <8 x i16> %b2hi, %c2hi
  %v2hi = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> %v2hi.s)
  %e2hi = add <8 x i16> %u2hi, %v2hi
  %m1hi = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %e0hi, <8 x i16> %e1hi)
  %mhi = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %m1hi, <8 x i16> %e2hi)
  %mhi0 = shufflevector <8 x i16> %mhi, <8 x i16> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %whi0 = tail call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> %mhi0, <4 x i16> %g)
  %nhi0 = tail call <4 x i16> @llvm.arm.neon.vqshiftnu.v4i16(<4 x i32> %whi0, <4 x i32> <i32 -5, i32 -5, i32 -5, i32 -5>)
  %mhi1 = shufflevector <8 x i16> %mhi, <8 x i16> undef, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %whi1 = tail call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> %mhi1, <4 x i16> %g)
  %nhi1 = tail call <4 x i16> @llvm.arm.neon.vqrshiftnu.v4i16(<4 x i32> %whi1, <4 x i32> <i32 -5, i32 -5, i32 -5, i32 -5>)
  %nhi = shufflevector <4 x i16> %nhi0, <4 x i16> %nhi1, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %rhi = tail call <8 x i8> @llvm.arm.neon.vshiftn.v8i8(<8 x i16> %nhi, <8 x i16> <i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8, i16 -8>)
  %r = shufflevector <8 x i8> %rlo, <8 x i8> %rhi, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %po = getelementptr i8, i8* %dst, i32 %o1
  tail call void @llvm.arm.neon.vst1.v16i8(i8* %po, <16 x i8> %r, i32 1)
  %i1 = add i32 %i, 1
  %more = icmp slt i32 %i1, %blocks
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8*, i32)
declare void @llvm.arm.neon.vst1.v16i8(i8*, <16 x i8>, i32)
declare <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16>)
declare <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16>, <8 x i16>)
declare <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16>, <4 x i16>)
declare <4 x i16> @llvm.arm.neon.vqshiftnu.v4i16(<4 x i32>, <4 x i32>)
declare <4 x i16> @llvm.arm.neon.vqrshiftnu.v4i16(<4 x i32>, <4 x i32>)
declare <8 x i8> @llvm.arm.neon.vshiftn.v8i8(<8 x i16>, <8 x i16>)
