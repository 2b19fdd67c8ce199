// RUN: toy-opt %s --mach-schedule | FileCheck %s

// A `toy.get` is slow, so it moves up past everything that it may.

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!cc = !mach.reg<cc x 1>
!p = !mach.reg<s x 1 at 0>
!q = !mach.reg<s x 1 at 1>
!x = !mach.reg<v x 1 at 0>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @load_passes_store_to_another_offset
// CHECK:       toy.get
// CHECK:       toy.put
mach.func @load_passes_store_to_another_offset(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x : (!p, !x) -> ()
  %y = toy.get far %p offset(4) : (!p) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @load_stays_behind_store_to_its_address
// CHECK:       toy.put
// CHECK:       toy.get
mach.func @load_stays_behind_store_to_its_address(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x : (!p, !x) -> ()
  %y = toy.get far %p : (!p) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @load_stays_behind_store_through_another_base
// CHECK:       toy.put
// CHECK:       toy.get
mach.func @load_stays_behind_store_through_another_base(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x : (!p, !x) -> ()
  %y = toy.get far %q offset(4) : (!q) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @load_passes_store_to_another_space
// CHECK:       toy.get
// CHECK:       toy.put
mach.func @load_passes_store_to_another_space(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x : (!p, !x) -> ()
  %y = toy.get near %p : (!p) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @invariant_load_passes_any_store
// CHECK:       toy.get
// CHECK:       toy.put
mach.func @invariant_load_passes_any_store(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x : (!p, !x) -> ()
  %y = toy.get far %q invariant : (!q) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @load_stays_behind_unknown_store
// CHECK:       toy.store
// CHECK:       toy.get
mach.func @load_stays_behind_unknown_store(%p: !p, %q: !q, %x: !x) -> !x {
  toy.store v1 %x : (!x) -> ()
  %y = toy.get near %p : (!p) -> !v
  mach.return %y : !v
}

// It may be an atomic access that orders all spaces.
// CHECK-LABEL: @load_stays_behind_volatile_access
// CHECK:       toy.put
// CHECK:       toy.get
mach.func @load_stays_behind_volatile_access(%p: !p, %q: !q, %x: !x) -> !x {
  toy.put far %p, %x volatile : (!p, !x) -> ()
  %y = toy.get near %p : (!p) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @nothing_passes_a_barrier
// CHECK:       toy.barrier
// CHECK:       toy.get
mach.func @nothing_passes_a_barrier(%p: !p, %q: !q, %x: !x) -> !x {
  toy.barrier
  %y = toy.get far %p invariant : (!p) -> !v
  mach.return %y : !v
}

// CHECK-LABEL: @nothing_passes_a_write_of_a_reserved_register
// CHECK:       toy.mov
// CHECK:       toy.get
mach.func @nothing_passes_a_write_of_a_reserved_register(%p: !p) -> !x {
  %mask = toy.mov s1 %p : (!p) -> !mach.reg<s x 1 at 31>
  %y = toy.get far %p : (!p) -> !v
  mach.return %y : !v
}

// The address is urgent, but making it overwrites the flag.
// CHECK-LABEL: @clobber_stays_out_of_a_flags_life
// CHECK:       toy.cmp
// CHECK:       toy.read_flag
// CHECK:       toy.read_flag
// CHECK:       toy.inc
mach.func @clobber_stays_out_of_a_flags_life(%p: !p, %q: !q) -> (!x, !p, !q) {
  %cc = toy.cmp %p, %q : (!p, !q) -> !cc
  %a = toy.read_flag %cc : (!cc) -> !s
  %b = toy.read_flag %cc : (!cc) -> !s
  %next = toy.inc %p : (!p) -> !s
  %y = toy.get far %next : (!s) -> !v
  mach.return %y, %a, %b : !v, !s, !s
}

// CHECK-LABEL: @clobber_passes_a_flag_with_its_only_reader
// CHECK:       toy.inc
// CHECK:       toy.cmp
// CHECK-NEXT:  toy.read_flag
mach.func @clobber_passes_a_flag_with_its_only_reader(%p: !p, %q: !q) -> (!x, !p) {
  %cc = toy.cmp %p, %q : (!p, !q) -> !cc
  %a = toy.read_flag %cc : (!cc) -> !s
  %next = toy.inc %p : (!p) -> !s
  %y = toy.get far %next : (!s) -> !v
  mach.return %y, %a : !v, !s
}

// CHECK-LABEL: @values_with_one_pin_stay_apart
// CHECK:       toy.get
// CHECK-NEXT:  toy.put
// CHECK-NEXT:  toy.get
mach.func @values_with_one_pin_stay_apart(%p: !p) {
  %a = toy.get far %p : (!p) -> !x
  toy.put near %p, %a : (!p, !x) -> ()
  %b = toy.get far %p offset(4) : (!p) -> !x
  toy.put near %p, %b offset(4) : (!p, !x) -> ()
  toy.halt
}

// The `mac` could run while the load is under way, but would then need a copy of %x.
// CHECK-LABEL: @tied_operand_is_overwritten_last
// CHECK:       toy.add
// CHECK:       toy.mac
mach.func @tied_operand_is_overwritten_last(%p: !p, %x: !x) {
  %y = toy.get far %p : (!p) -> !v
  %sum = toy.add v1 %x, %y : (!x, !v) -> !v
  %more = toy.mac v1 %x, %x : (!x, !x) -> !v
  toy.put near %p, %sum : (!p, !v) -> ()
  toy.put near %p, %more offset(4) : (!p, !v) -> ()
  toy.halt
}

}
