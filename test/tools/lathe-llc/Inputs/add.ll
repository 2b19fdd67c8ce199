define void @add(ptr %p, i32 %x) {
  %y = add i32 %x, 7
  store i32 %y, ptr %p
  ret void
}
