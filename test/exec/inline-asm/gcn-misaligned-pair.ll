; RUN: not %{lathe-llc-gcn} -O3 %s -o - 2>&1 | FileCheck %s
; An SGPR pair must start at an even register; picking another pair silently would hide the mistake.

define void @odd_pair(ptr addrspace(1) %out) {
  %t = call i64 asm sideeffect "s_memtime $0", "={s[5:6]}"()
  store i64 %t, ptr addrspace(1) %out
  ret void
}

; CHECK: error: {{.*}}s[5:6]
