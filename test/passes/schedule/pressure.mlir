// RUN: toy-opt %s --mach-schedule | FileCheck %s

// Up to 4 units of `v` allow 4 waves, and up to 8 allow 2.

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v4 = !mach.reg<v x 4>
!p = !mach.reg<s x 1 at 0>
!x = !mach.reg<v x 1 at 0>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL:   @loads_start_early_while_no_wave_is_lost
// CHECK-COUNT-4: toy.get
// CHECK-NEXT:    toy.put
// CHECK-NEXT:    toy.get
mach.func @loads_start_early_while_no_wave_is_lost(%p: !p) {
  %0 = toy.get far %p offset(-8) : (!p) -> !v
  toy.put near %p, %0 offset(-8) : (!p, !v) -> ()
  %1 = toy.get far %p offset(-4) : (!p) -> !v
  toy.put near %p, %1 offset(-4) : (!p, !v) -> ()
  %2 = toy.get far %p offset(0) : (!p) -> !v
  toy.put near %p, %2 offset(0) : (!p, !v) -> ()
  %3 = toy.get far %p offset(4) : (!p) -> !v
  toy.put near %p, %3 offset(4) : (!p, !v) -> ()
  %4 = toy.get far %p offset(8) : (!p) -> !v
  toy.put near %p, %4 offset(8) : (!p, !v) -> ()
  toy.halt
}

// CHECK-LABEL:   @loads_start_early_within_the_budget
// CHECK-COUNT-2: toy.get
// CHECK-NEXT:    toy.put
// CHECK-NEXT:    toy.get
// CHECK-NEXT:    toy.put
mach.func @loads_start_early_within_the_budget(%p: !p) attributes {mach.max_registers = {v = 2}} {
  %0 = toy.get far %p offset(-8) : (!p) -> !v
  toy.put near %p, %0 offset(-8) : (!p, !v) -> ()
  %1 = toy.get far %p offset(-4) : (!p) -> !v
  toy.put near %p, %1 offset(-4) : (!p, !v) -> ()
  %2 = toy.get far %p offset(0) : (!p) -> !v
  toy.put near %p, %2 offset(0) : (!p, !v) -> ()
  %3 = toy.get far %p offset(4) : (!p) -> !v
  toy.put near %p, %3 offset(4) : (!p, !v) -> ()
  %4 = toy.get far %p offset(8) : (!p) -> !v
  toy.put near %p, %4 offset(8) : (!p, !v) -> ()
  toy.halt
}

// CHECK-LABEL:   @loads_wait_to_gain_waves
// CHECK-COUNT-2: toy.load
// CHECK-NEXT:    toy.add
// CHECK-NEXT:    toy.load
mach.func @loads_wait_to_gain_waves() {
  %0 = toy.load v1 : () -> !v
  %1 = toy.load v1 : () -> !v
  %2 = toy.load v1 : () -> !v
  %3 = toy.load v1 : () -> !v
  %4 = toy.load v1 : () -> !v
  %5 = toy.load v1 : () -> !v
  %sum1 = toy.add v1 %0, %1 : (!v, !v) -> !v
  %sum2 = toy.add v1 %sum1, %2 : (!v, !v) -> !v
  %sum3 = toy.add v1 %sum2, %3 : (!v, !v) -> !v
  %sum4 = toy.add v1 %sum3, %4 : (!v, !v) -> !v
  %sum5 = toy.add v1 %sum4, %5 : (!v, !v) -> !v
  toy.store v1 %sum5 : (!v) -> ()
  toy.halt
}

// The first block leaves 2 waves anyway.
// CHECK-LABEL:   @input_order_stays_when_no_wave_is_gained
// CHECK:         ^bb1:
// CHECK-COUNT-6: toy.load
// CHECK-COUNT-5: toy.add
mach.func @input_order_stays_when_no_wave_is_gained() {
  %a = toy.load v4 : () -> !v4
  %b = toy.load v4 : () -> !v4
  %c = toy.add v4 %a, %b : (!v4, !v4) -> !v4
  toy.store v4 %c : (!v4) -> ()
  mach.br ^next
^next:
  %0 = toy.load v1 : () -> !v
  %1 = toy.load v1 : () -> !v
  %2 = toy.load v1 : () -> !v
  %3 = toy.load v1 : () -> !v
  %4 = toy.load v1 : () -> !v
  %5 = toy.load v1 : () -> !v
  %sum1 = toy.add v1 %0, %1 : (!v, !v) -> !v
  %sum2 = toy.add v1 %sum1, %2 : (!v, !v) -> !v
  %sum3 = toy.add v1 %sum2, %3 : (!v, !v) -> !v
  %sum4 = toy.add v1 %sum3, %4 : (!v, !v) -> !v
  %sum5 = toy.add v1 %sum4, %5 : (!v, !v) -> !v
  toy.store v1 %sum5 : (!v) -> ()
  toy.halt
}

// One unit of the tuple passes through the second block, which leaves room for three loads.
// CHECK-LABEL:   @only_live_units_of_a_tuple_count
// CHECK:         ^bb1:
// CHECK-COUNT-3: toy.get
// CHECK-NEXT:    toy.put
mach.func @only_live_units_of_a_tuple_count(%p: !p) -> !x {
  %wide = toy.load v4 : () -> !v4
  %part = mach.extract %wide[2] : !v4 -> !v
  mach.br ^next
^next:
  %0 = toy.get far %p offset(-4) : (!p) -> !v
  toy.put near %p, %0 offset(-4) : (!p, !v) -> ()
  %1 = toy.get far %p : (!p) -> !v
  toy.put near %p, %1 : (!p, !v) -> ()
  %2 = toy.get far %p offset(4) : (!p) -> !v
  toy.put near %p, %2 offset(4) : (!p, !v) -> ()
  %3 = toy.get far %p offset(8) : (!p) -> !v
  toy.put near %p, %3 offset(8) : (!p, !v) -> ()
  mach.br ^done
^done:
  mach.return %part : !v
}

// Two butterflies stand interleaved, stage by stage. Each alone fits the budget.
// CHECK-LABEL:   @finishes_what_fits_before_it_starts_more
// CHECK-COUNT-2: toy.get far
// CHECK-NOT:     toy.get near
// CHECK:         toy.put far
// CHECK-NOT:     toy.get near
// CHECK:         toy.put far
// CHECK-COUNT-2: toy.get near
mach.func @finishes_what_fits_before_it_starts_more(%p: !p)
    attributes {mach.max_registers = {v = 2}} {
  %a = toy.get far %p : (!p) -> !v
  %c = toy.get near %p : (!p) -> !v
  %b = toy.get far %p offset(4) : (!p) -> !v
  %d = toy.get near %p offset(4) : (!p) -> !v
  %ab:2 = toy.zip v1 %a, %b : (!v, !v) -> (!v, !v)
  %cd:2 = toy.zip v1 %c, %d : (!v, !v) -> (!v, !v)
  toy.put far %p, %ab#0 : (!p, !v) -> ()
  toy.put near %p, %cd#0 : (!p, !v) -> ()
  toy.put far %p, %ab#1 offset(4) : (!p, !v) -> ()
  toy.put near %p, %cd#1 offset(4) : (!p, !v) -> ()
  toy.halt
}

}
