; What only IR can ask of `musttail`: variable arguments, and a result too large for registers.
; RUN: %{run-arm} %s --no-llc | FileCheck %s

; CHECK:      7: 1 2 3 4 5 6 7 8 9 0.5 -1.25
; CHECK-NEXT: 1000000 11

@many = constant [35 x i8] c"%d: %d %d %d %d %d %d %d %d %d %g \00"
@tail = constant [4 x i8] c"%g\0A\00"
@two = constant [7 x i8] c"%d %d\0A\00"

declare i32 @printf(ptr, ...)
@empty = constant i8 0

define i32 @thunk(ptr %ignored, i32 %n, ...) {
  call i32 (ptr, ...) @printf(ptr @empty)
  %next = add i32 %n, 1
  %r = musttail call i32 (ptr, i32, ...) @report(ptr @many, i32 %next, ...)
  ret i32 %r
}

@alias = constant ptr @printf

define i32 @report(ptr %format, i32 %n, ...) {
  %callee = load volatile ptr, ptr @alias
  %r = musttail call i32 (ptr, i32, ...) %callee(ptr %format, i32 %n, ...)
  ret i32 %r
}

define [12 x i32] @count(i32 %left, i32 %done) {
  %end = icmp eq i32 %left, 0
  br i1 %end, label %exit, label %more
more:
  %less = sub i32 %left, 1
  %sum = add i32 %done, 1
  %r = musttail call [12 x i32] @count(i32 %less, i32 %sum)
  ret [12 x i32] %r
exit:
  %a = insertvalue [12 x i32] zeroinitializer, i32 %done, 0
  %b = insertvalue [12 x i32] %a, i32 11, 11
  ret [12 x i32] %b
}

define i32 @main() {
  call i32 (ptr, i32, ...) @thunk(ptr null, i32 6, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7,
                                  i32 8, i32 9, double 0.5)
  call i32 (ptr, ...) @printf(ptr @tail, double -1.25)
  %r = call [12 x i32] @count(i32 1000000, i32 0)
  %a = extractvalue [12 x i32] %r, 0
  %b = extractvalue [12 x i32] %r, 11
  call i32 (ptr, ...) @printf(ptr @two, i32 %a, i32 %b)
  ret i32 0
}
