// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --prepare-inline-calls=entry-convention=amdgpu_kernelcc \
// RUN:   | FileCheck %s --implicit-check-not=llvm.func --implicit-check-not='llvm.call @'

module attributes {llvm.data_layout = "e"} {
  llvm.func @twice(%x: i32) -> i32 {
    %0 = llvm.add %x, %x : i32
    llvm.return %0 : i32
  }
  llvm.func internal @either(%c: i1, %x: i32) -> i32 attributes {no_inline} {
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
  // With no entry point, what other modules can call stays.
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
  llvm.func @ping() {
    llvm.call @pong() : () -> ()
    llvm.return
  }
  llvm.func @pong() {
    // expected-error @below {{cannot inline the recursive call to 'ping'}}
    llvm.call @ping() : () -> ()
    llvm.return
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  llvm.func @print(...) {
    llvm.return
  }
  llvm.func @caller() {
    // expected-error @below {{cannot inline the variadic call to 'print'}}
    llvm.call @print() vararg(!llvm.func<void (...)>) : () -> ()
    llvm.return
  }
}

// -----

// expected-error @below {{the module has no 'llvm.data_layout'}}
module {
}
