// RUN: lathe-opt %s --gcn-structurize | FileCheck %s

// An argument is divergent unless it is `inreg`.
llvm.func @work(i32) -> i32

// CHECK-LABEL: @do_while_needs_no_flag
// CHECK:       %[[LAST:.*]] = simt.loop -> (i32) {
// CHECK-NEXT:    llvm.br ^[[HEAD:.*]](%arg0 : i32)
// CHECK-NEXT:  ^[[HEAD]](
// CHECK-NEXT:    %[[NEXT:.*]] = llvm.add
// CHECK-NEXT:    %[[AGAIN:.*]] = llvm.icmp "ult"
// CHECK-NEXT:    simt.repeat %[[AGAIN]], ^[[HEAD]](%[[NEXT]] : i32), ^[[DONE:.*]]
// CHECK-NEXT:  ^[[DONE]]:
// CHECK-NEXT:    simt.yield %[[NEXT]]
// CHECK-NEXT:  }
// CHECK-NEXT:  llvm.return %[[LAST]]
llvm.func @do_while_needs_no_flag(%step: i32 {llvm.inreg}, %limit: i32) -> i32 {
  llvm.br ^head(%step : i32)
^head(%i: i32):
  %next = llvm.add %i, %step : i32
  %stop = llvm.icmp "uge" %next, %limit : i32
  llvm.cond_br %stop, ^end, ^head(%next : i32)
^end:
  llvm.return %next : i32
}

// A counter is uniform in its loop, and divergent after it.
// CHECK-LABEL: @temporal_divergence
// CHECK:       simt.loop
// CHECK:         llvm.cond_br
// CHECK:         simt.repeat
// CHECK-NOT:   llvm.cond_br
// CHECK:       simt.if
llvm.func @temporal_divergence(%step: i32 {llvm.inreg}, %limit: i32) {
  llvm.br ^head(%step : i32)
^head(%i: i32):
  %first = llvm.icmp "eq" %i, %step : i32
  llvm.cond_br %first, ^once, ^latch
^once:
  llvm.call @work(%i) : (i32) -> i32
  llvm.br ^latch
^latch:
  %next = llvm.add %i, %step : i32
  %again = llvm.icmp "ult" %next, %limit : i32
  llvm.cond_br %again, ^head(%next : i32), ^after
^after:
  llvm.cond_br %first, ^short, ^end
^short:
  llvm.call @work(%i) : (i32) -> i32
  llvm.br ^end
^end:
  llvm.return
}

// The increment moves before the `if`, where it stays uniform.
// CHECK-LABEL: @break_keeps_the_counter_uniform
// CHECK:       simt.loop {
// CHECK:         %[[NEXT:.*]] = llvm.add
// CHECK:         simt.if %{{.*}} {
// CHECK-NEXT:      llvm.call @work
// CHECK-NEXT:      simt.yield{{$}}
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[AGAIN:.*]] = llvm.and
// CHECK-NEXT:    simt.repeat %[[AGAIN]], ^{{.*}}(%[[NEXT]] : i32)
llvm.func @break_keeps_the_counter_uniform(%step: i32 {llvm.inreg}, %n: i32 {llvm.inreg}, %key: i32) {
  llvm.br ^head(%step : i32)
^head(%i: i32):
  %found = llvm.icmp "eq" %i, %key : i32
  llvm.cond_br %found, ^end, ^body
^body:
  llvm.call @work(%i) : (i32) -> i32
  %next = llvm.add %i, %step : i32
  %again = llvm.icmp "ult" %next, %n : i32
  llvm.cond_br %again, ^head(%next : i32), ^end
^end:
  llvm.return
}

// CHECK-LABEL: @uniform_loop_around_divergent_if
// CHECK-NOT:   simt.loop
// CHECK:       simt.if %arg1
// CHECK:       llvm.cond_br %arg0
llvm.func @uniform_loop_around_divergent_if(%u: i1 {llvm.inreg}, %d: i1, %x: i32) {
  llvm.br ^head
^head:
  llvm.cond_br %d, ^body, ^latch
^body:
  llvm.call @work(%x) : (i32) -> i32
  llvm.br ^latch
^latch:
  llvm.cond_br %u, ^head, ^end
^end:
  llvm.return
}

// The exit test looks uniform until the `if` after it has been lifted.
// CHECK-LABEL: @divergence_flows_round_the_loop
// CHECK-NOT:   llvm.cond_br
// CHECK:       simt.repeat
// CHECK-NOT:   llvm.cond_br
llvm.func @divergence_flows_round_the_loop(%n: i32 {llvm.inreg}, %step: i32 {llvm.inreg}, %d: i1) {
  llvm.br ^head(%step : i32)
^head(%i: i32):
  %again = llvm.icmp "ult" %i, %n : i32
  llvm.cond_br %again, ^body, ^end
^body:
  %next = llvm.add %i, %step : i32
  llvm.cond_br %d, ^twice, ^head(%next : i32)
^twice:
  llvm.call @work(%i) : (i32) -> i32
  %far = llvm.add %next, %step : i32
  llvm.br ^head(%far : i32)
^end:
  llvm.return
}

// CHECK-LABEL: @irreducible
// CHECK:         simt.loop
// CHECK-COUNT-2:   llvm.call @work
// CHECK-NOT:       llvm.call
// CHECK:           simt.repeat
llvm.func @irreducible(%d: i1, %x: i32) -> i32 {
  llvm.cond_br %d, ^a(%x : i32), ^b(%x : i32)
^a(%p: i32):
  %q = llvm.call @work(%p) : (i32) -> i32
  llvm.br ^b(%q : i32)
^b(%r: i32):
  %s = llvm.call @work(%r) : (i32) -> i32
  %again = llvm.icmp "ne" %s, %x : i32
  llvm.cond_br %again, ^a(%s : i32), ^end
^end:
  llvm.return %s : i32
}

// CHECK-LABEL: @endless
// CHECK:       simt.if %arg0 {
// CHECK:       ^[[SPIN:bb[0-9]+]]:
// CHECK-NEXT:    llvm.call @work
// CHECK-NEXT:    llvm.cond_br %{{.*}}, ^[[SPIN]],
llvm.func @endless(%d: i1, %x: i32) {
  llvm.cond_br %d, ^spin, ^end
^spin:
  llvm.call @work(%x) : (i32) -> i32
  llvm.br ^spin
^end:
  llvm.return
}
