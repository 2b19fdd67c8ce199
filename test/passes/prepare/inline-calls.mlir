// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --prepare-inline-calls='discardable-prefix=twin_ threshold=5' \
// RUN:   | FileCheck %s --implicit-check-not=llvm.func --implicit-check-not='llvm.call @'

module attributes {llvm.data_layout = "e"} {
  llvm.func internal @twice(%x: i32) -> i32 {
    %0 = llvm.add %x, %x : i32
    llvm.return %0 : i32
  }
  llvm.func internal @either(%c: i1, %x: i32) -> i32 {
    llvm.cond_br %c, ^doubled, ^same
  ^doubled:
    %0 = llvm.call @twice(%x) : (i32) -> i32
    llvm.return %0 : i32
  ^same:
    llvm.return %x : i32
  }
  // CHECK:      llvm.func amdgpu_kernelcc @nested
  // CHECK-NEXT:   llvm.cond_br %arg0
  // CHECK:        %[[SUM:.*]] = llvm.add %arg1, %arg1
  // CHECK-NEXT:   llvm.br ^[[AFTER:.*]](%[[SUM]] : i32)
  // CHECK:        llvm.br ^[[AFTER]](%arg1 : i32)
  // CHECK-NEXT: ^[[AFTER]](%[[RESULT:.*]]: i32):
  // CHECK-NEXT:   llvm.store %[[RESULT]]
  llvm.func amdgpu_kernelcc @nested(%c: i1, %x: i32, %p: !llvm.ptr) {
    %0 = llvm.call @either(%c, %x) : (i1, i32) -> i32
    llvm.store %0, %p : i32, !llvm.ptr
    llvm.return
  }
}

// -----

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
module attributes {llvm.data_layout = "e"} {
  llvm.func internal @scribble(%p: !llvm.ptr {llvm.byval = i32}) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
    llvm.store %one, %p {noalias_scopes = [#scope]} : i32, !llvm.ptr
    llvm.return
  }
  // What other modules can call stays.
  // CHECK:      llvm.func @slots_go_to_the_entry
  // CHECK:        llvm.alloca {{.*}} x f64
  // CHECK:        %[[COPY:.*]] = llvm.alloca {{.*}} x i32
  // CHECK:      ^bb1:
  // CHECK:        "llvm.memcpy"(%[[COPY]], %arg0,
  // CHECK:        llvm.store %{{.*}}, %[[COPY]] : i32
  llvm.func @slots_go_to_the_entry(%p: !llvm.ptr) {
    llvm.br ^loop
  ^loop:
    llvm.call @scribble(%p) : (!llvm.ptr) -> ()
    llvm.br ^loop
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  // CHECK: llvm.func internal @address_is_taken
  llvm.func internal @address_is_taken() {
    llvm.return
  }
  llvm.mlir.global @table() : !llvm.ptr {
    %0 = llvm.mlir.addressof @address_is_taken : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  // One function of a cycle stays.
  // CHECK:      llvm.func @ping
  // CHECK-NEXT:   llvm.call @ping
  llvm.func @ping() {
    llvm.call @pong() : () -> ()
    llvm.return
  }
  llvm.func internal @pong() {
    llvm.call @ping() : () -> ()
    llvm.return
  }
  llvm.func @twin_of_ping() {
    llvm.return
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  // CHECK: llvm.func @variadic
  llvm.func @variadic(...) {
    llvm.return
  }
  // CHECK: llvm.func weak @replaceable
  llvm.func weak @replaceable() {
    llvm.return
  }
  // CHECK: llvm.func internal @unwilling
  llvm.func internal @unwilling() attributes {no_inline} {
    llvm.return
  }
  // CHECK: llvm.func internal @grows_the_stack
  llvm.func internal @grows_the_stack(%n: i32) {
    %0 = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
    llvm.return
  }
  // CHECK: llvm.func internal @large
  llvm.func internal @large(%x: i32) {
    %0 = llvm.add %x, %x : i32
    %1 = llvm.add %0, %x : i32
    %2 = llvm.add %1, %x : i32
    %3 = llvm.add %2, %x : i32
    %4 = llvm.add %3, %x : i32
    llvm.return
  }
  // CHECK:         llvm.func @caller
  // CHECK-COUNT-6:   llvm.call @
  llvm.func @caller(%x: i32) {
    llvm.call @variadic() vararg(!llvm.func<void (...)>) : () -> ()
    llvm.call @replaceable() : () -> ()
    llvm.call @unwilling() : () -> ()
    llvm.call @grows_the_stack(%x) : (i32) -> ()
    llvm.call @large(%x) : (i32) -> ()
    llvm.call @large(%x) : (i32) -> ()
    llvm.return
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  llvm.func internal @leaf() {
    llvm.return
  }
  llvm.func internal @returns_at_once() {
    llvm.return
  ^unreachable:
    llvm.call @leaf() : () -> ()
    llvm.return
  }
  // CHECK:      llvm.func @drops_unreachable_calls
  // CHECK-NEXT:   llvm.return
  llvm.func @drops_unreachable_calls() {
    llvm.call @returns_at_once() : () -> ()
    llvm.return
  }

  // CHECK: llvm.func internal @named_by_machine_code
  llvm.func internal @named_by_machine_code() {
    llvm.return
  }
  // CHECK: llvm.func internal @named_as_equivalent
  llvm.func internal @named_as_equivalent() {
    llvm.return
  }
  // CHECK: llvm.func @keeps_what_it_names
  llvm.func @keeps_what_it_names() -> !llvm.ptr {
    %symbol = mach.symbol @named_by_machine_code
    %address = llvm.dso_local_equivalent @named_as_equivalent : !llvm.ptr
    llvm.return %address : !llvm.ptr
  }
}

// -----

// expected-error @below {{the module has no 'llvm.data_layout'}}
module {
}
