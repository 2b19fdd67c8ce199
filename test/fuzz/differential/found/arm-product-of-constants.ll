; NEON multiplies no 64-bit lanes.
; RUN: %{differential} check %s --target=aarch64
; RUN: %{differential} check %s --target=armv7a

define void @run(ptr %output, ptr %input, i32 %a, i64 %b) {
  %product = mul <2 x i64> splat (i64 100000), splat (i64 300000)
  store <2 x i64> %product, ptr %output
  ret void
}
