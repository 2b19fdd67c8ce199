; RUN: %{lathe-llc-a32} %s -o - | %{mc-a32} | FileCheck %s

; CHECK-LABEL:   undefined_parts:
; CHECK-COUNT-4: vld3.8
; CHECK:         vqrshrn.u32
; CHECK:         vst1.8

; Null addresses, undef operands, half-undefined Q registers and a branch on undef.
define void @undefined_parts(i8* %p) nounwind {
entry:
  br label %loop

loop:
  %z = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* null, i32 1)
  %y = tail call { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8* %p, i32 1)
  %z1 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %z, 1
  %y2 = extractvalue { <16 x i8>, <16 x i8>, <16 x i8> } %y, 2
  %zw = bitcast <16 x i8> %z1 to <8 x i16>
  %yw = bitcast <16 x i8> %y2 to <8 x i16>
  %ua = tail call <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16> undef)
  %mz = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %zw, <8 x i16> %ua)
  %my = tail call <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16> %mz, <8 x i16> %yw)
  %top = shufflevector <8 x i16> %my, <8 x i16> undef, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %wide = tail call <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16> undef, <4 x i16> %top)
  %nar = tail call <4 x i16> @llvm.arm.neon.vqrshiftnu.v4i16(<4 x i32> %wide, <4 x i32> <i32 -3, i32 -3, i32 -3, i32 -3>)
  %half = shufflevector <4 x i16> undef, <4 x i16> %nar, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %bytes = bitcast <8 x i16> %half to <16 x i8>
  tail call void @llvm.arm.neon.vst1.v16i8(i8* null, <16 x i8> %bytes, i32 1)
  br i1 undef, label %loop, label %done

done:
  ret void
}

declare { <16 x i8>, <16 x i8>, <16 x i8> } @llvm.arm.neon.vld3.v16i8(i8*, i32)
declare void @llvm.arm.neon.vst1.v16i8(i8*, <16 x i8>, i32)
declare <8 x i16> @llvm.arm.neon.vabs.v8i16(<8 x i16>)
declare <8 x i16> @llvm.arm.neon.vmaxu.v8i16(<8 x i16>, <8 x i16>)
declare <4 x i32> @llvm.arm.neon.vmullu.v4i32(<4 x i16>, <4 x i16>)
declare <4 x i16> @llvm.arm.neon.vqrshiftnu.v4i16(<4 x i32>, <4 x i32>)
