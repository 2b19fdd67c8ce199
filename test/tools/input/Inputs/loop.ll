; A little of everything, for any target.

@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare float @external(float)

define float @f(ptr %p, i32 %n, <4 x float> %v) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %more, %latch ]
  %at = getelementptr float, ptr %p, i32 %i
  %x = load float, ptr %at
  switch i32 %i, label %latch [ i32 3, label %rare
                                i32 9, label %rare ]
rare:
  store volatile i32 %i, ptr addrspace(1) @table
  %w = fmul <4 x float> %v, %v
  store <4 x float> %w, ptr %at, align 4
  br label %latch
latch:
  %more = fadd float %sum, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = call float @external(float %more)
  %s = fadd float %r, %more
  ret float %s
}
