; The store of one byte keeps the rest of what came from either arm.
; RUN: %{differential} check %s --target=aarch64

define void @run(ptr %output, ptr %input, i32 %a, i64 %b) {
entry:
  %slot = alloca i32
  store i32 -1, ptr %slot
  %skips = icmp eq i32 %a, 0
  br i1 %skips, label %join, label %arm
arm:
  store i32 %a, ptr %slot
  br label %join
join:
  store i8 0, ptr %slot
  %word = load i32, ptr %slot
  store i32 %word, ptr %output
  ret void
}
