// RUN: toy-opt %s --mach-spill=check | FileCheck %s
// RUN: toy-opt %s --mach-spill=check --mach-assign-registers=check --mach-lower-copies \
// RUN:   --mach-check-allocation | FileCheck %s --check-prefix=SLOTS

!s = !mach.reg<s>
!cc = !mach.reg<cc>
!v = !mach.reg<v>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>

module attributes {mach.target = #mach.target<toy, triple = "toy">, mach.max_registers = {v = 4}} {

// CHECK-LABEL: @dead_parts_cost_nothing
// CHECK-NOT:   mach.spill
mach.func @dead_parts_cost_nothing() {
  %t = toy.load v4 : () -> !v4
  %u = toy.load v2 : () -> !v2
  toy.store v2 %u : (!v2) -> ()
  %low = mach.extract %t[0] : !v4 -> !v
  %high = mach.extract %t[3] : !v4 -> !v
  toy.store v1 %low : (!v) -> ()
  toy.store v1 %high : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @one_part_of_a_tuple
// CHECK:       %[[T:.*]] = toy.load v4
// CHECK-NEXT:  %[[PART:.*]] = mach.extract %[[T]][3]
// CHECK-NEXT:  %[[SLOT:.*]] = mach.spill %[[PART]] : !mach.reg<v x 1>
// CHECK-NOT:   mach.spill
// CHECK:       %[[BACK:.*]] = mach.reload %[[SLOT]]
// CHECK-NOT:   mach.reload
// CHECK:       mach.pack %{{.*}}, %[[BACK]]
mach.func @one_part_of_a_tuple() {
  %t = toy.load v4 : () -> !v4
  %x = toy.load v1 : () -> !v
  toy.store v1 %x : (!v) -> ()
  toy.store v4 %t : (!v4) -> ()
  toy.halt
}

// CHECK-LABEL: @undefined_parts_are_not_stored
// CHECK:       mach.spill %{{.*}} : !mach.reg<v x 1>
// CHECK-NOT:   mach.spill
// CHECK:       mach.reload %{{.*}} : !mach.reg<v_slot x 1>
// CHECK-NOT:   mach.reload
mach.func @undefined_parts_are_not_stored() {
  %x = toy.load v1 : () -> !v
  %none = mach.undef : !v
  %t = mach.pack %none, %x, %none, %none : !v, !v, !v, !v -> !v4
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  toy.store v4 %t : (!v4) -> ()
  toy.halt
}

// CHECK-LABEL: @constants_are_repeated
// CHECK-NOT:   mach.spill
// CHECK:       toy.store v4
// CHECK-NEXT:  %[[AGAIN:.*]] = toy.splat
// CHECK-NEXT:  toy.store v1 %[[AGAIN]]
mach.func @constants_are_repeated() {
  %seven = mach.imm 7
  %c = toy.splat %seven : (!mach.imm) -> !v
  toy.store v1 %c : (!v) -> ()
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @a_dead_flag_forbids_repeating
// CHECK:       toy.splat_cc
// CHECK-NEXT:  mach.spill
// CHECK-NOT:   toy.splat_cc
// CHECK:       mach.reload
mach.func @a_dead_flag_forbids_repeating() {
  %seven = mach.imm 7
  %c, %flag = toy.splat_cc %seven : (!mach.imm) -> (!v, !cc)
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @outside_the_loop
// CHECK:       mach.spill
// CHECK:       ^bb1:
// CHECK-NOT:   {{mach.spill|mach.reload}}
// CHECK:       toy.branch %{{.*}} ^{{.*}}, ^[[EXIT:bb[0-9]+]]
// CHECK-NOT:   {{mach.spill|mach.reload}}
// CHECK:       ^[[EXIT]]:
// CHECK-NEXT:  mach.reload
mach.func @outside_the_loop() {
  %x = toy.load v1 : () -> !v
  mach.br ^loop
^loop:
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  %again = toy.test_memory : () -> !cc
  toy.branch %again ^loop, ^exit : (!cc) -> ()
^exit:
  toy.store v1 %x : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @stored_once_before_the_loop
// CHECK:       mach.spill
// CHECK:       ^bb1:
// CHECK-NOT:   mach.spill
// CHECK:       mach.reload
// CHECK-NOT:   {{mach.spill|mach.reload}}
mach.func @stored_once_before_the_loop() {
  %x = toy.load v1 : () -> !v
  mach.br ^loop
^loop:
  toy.store v1 %x : (!v) -> ()
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  %again = toy.test_memory : () -> !cc
  toy.branch %again ^loop, ^exit : (!cc) -> ()
^exit:
  toy.halt
}

// CHECK-LABEL: @only_on_the_crowded_path
// CHECK-NOT:   mach.spill
// CHECK:       toy.branch %{{.*}} ^[[CROWDED:bb[0-9]+]], ^
// CHECK-NOT:   mach.spill
// CHECK:       ^[[CROWDED]]:
// CHECK-NEXT:  mach.spill
// CHECK:       toy.store v4
// CHECK-NEXT:  mach.reload
// CHECK-NOT:   {{mach.spill|mach.reload}}
mach.func @only_on_the_crowded_path() {
  %x = toy.load v1 : () -> !v
  %flag = toy.test_memory : () -> !cc
  toy.branch %flag ^crowded, ^join : (!cc) -> ()
^crowded:
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  mach.br ^join
^join:
  toy.store v1 %x : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @slots_are_reused
// SLOTS-LABEL: @slots_are_reused
// SLOTS:       mach.spill {{.*}} -> !mach.reg<v_slot x 1 at 0>
// SLOTS:       mach.spill {{.*}} -> !mach.reg<v_slot x 1 at 0>
mach.func @slots_are_reused() {
  %x = toy.load v1 : () -> !v
  %t = toy.load v4 : () -> !v4
  toy.store v4 %t : (!v4) -> ()
  toy.store v1 %x : (!v) -> ()
  %y = toy.load v1 : () -> !v
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  toy.store v1 %y : (!v) -> ()
  toy.halt
}

// Two values change places in their slots, on every trip.
// CHECK-LABEL: @slots_as_block_arguments
// CHECK:       ^bb1(%{{.*}}: !mach.reg<v_slot x 1>, %{{.*}}: !mach.reg<v_slot x 1>):
// SLOTS-LABEL: @slots_as_block_arguments
// SLOTS-NOT:   mach.parallel_copy
mach.func @slots_as_block_arguments() {
  %x = toy.load v1 : () -> !v
  %y = toy.load v1 : () -> !v
  mach.br ^loop(%x, %y : !v, !v)
^loop(%a: !v, %b: !v):
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  %again = toy.test_memory : () -> !cc
  toy.branch %again ^loop(%b, %a : !v, !v), ^exit : (!cc) -> ()
^exit:
  toy.store v1 %a : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @pins_may_lie_outside_the_budget
// CHECK-NOT:   mach.spill
// CHECK:       toy.halt
mach.func @pins_may_lie_outside_the_budget() {
  %p = toy.load v4 : () -> !mach.reg<v x 4 at 40>
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  toy.store v4 %p : (!mach.reg<v x 4 at 40>) -> ()
  toy.halt
}

// CHECK-LABEL: @pinned_argument_wider_than_the_budget
// CHECK:       mach.reload {{.*}} -> !mach.reg<v x 1 at 4{{[0-3]}}>
mach.func @pinned_argument_wider_than_the_budget() attributes {mach.max_registers = {v = 2}} {
  %a = toy.load v1 : () -> !v
  %b = toy.load v1 : () -> !v
  %c = toy.load v1 : () -> !v
  %d = toy.load v1 : () -> !v
  %t = mach.pack %a, %b, %c, %d : !v, !v, !v, !v -> !v4
  mach.br ^next(%t : !v4)
^next(%p: !mach.reg<v x 4 at 40>):
  toy.store v4 %p : (!mach.reg<v x 4 at 40>) -> ()
  toy.halt
}

// CHECK-LABEL: @pinned_pack_wider_than_the_budget
// CHECK-COUNT-2: mach.reload {{.*}} -> !mach.reg<v x 1 at 4{{[0-3]}}>
mach.func @pinned_pack_wider_than_the_budget() attributes {mach.max_registers = {v = 2}} {
  %a = toy.load v1 : () -> !v
  %b = toy.load v1 : () -> !v
  %c = toy.load v1 : () -> !v
  %d = toy.load v1 : () -> !v
  %p = mach.pack %a, %b, %c, %d : !v, !v, !v, !v -> !mach.reg<v x 4 at 40>
  toy.store v4 %p : (!mach.reg<v x 4 at 40>) -> ()
  toy.halt
}

// CHECK-LABEL: @pinned_argument_that_stays
// CHECK-NOT:   mach.spill
// CHECK:       toy.halt
mach.func @pinned_argument_that_stays() attributes {mach.max_registers = {v = 2}} {
  %first = toy.load v4 : () -> !mach.reg<v x 4 at 40>
  mach.br ^loop(%first : !mach.reg<v x 4 at 40>)
^loop(%p: !mach.reg<v x 4 at 40>):
  toy.store v4 %p : (!mach.reg<v x 4 at 40>) -> ()
  %again = toy.test_memory : () -> !cc
  toy.branch %again ^loop(%p : !mach.reg<v x 4 at 40>), ^exit : (!cc) -> ()
^exit:
  toy.halt
}

// One part of the pinned argument goes round to another place, which a reload has to wait for.
// CHECK-LABEL: @pinned_argument_of_a_loop
// CHECK:       ^bb2:
// CHECK:       mach.spill
// CHECK-COUNT-4: mach.reload {{.*}} -> !mach.reg<v x 1 at 4{{[0-3]}}>
mach.func @pinned_argument_of_a_loop() {
  %a = toy.load v1 : () -> !v
  %first = mach.undef : !v4
  mach.br ^loop(%first : !v4)
^loop(%p: !mach.reg<v x 4 at 40>):
  toy.store v4 %p : (!mach.reg<v x 4 at 40>) -> ()
  %u = toy.load v4 : () -> !v4
  toy.store v4 %u : (!v4) -> ()
  %part = mach.extract %p[1] : !mach.reg<v x 4 at 40> -> !v
  %next = mach.pack %a, %a, %a, %part : !v, !v, !v, !v -> !v4
  %again = toy.test_memory : () -> !cc
  toy.branch %again ^loop(%next : !v4), ^exit : (!cc) -> ()
^exit:
  toy.halt
}
}
