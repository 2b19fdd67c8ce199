// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target=triple=armv7a-linux-gnueabihf --llvm-to-a32
// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target=triple=aarch64-linux-gnu --llvm-to-a64

llvm.func @odd_width(%a: i24) -> i24 {
  // expected-error @below {{'i24' is not a legal type}}
  %b = llvm.add %a, %a : i24
  llvm.return %b : i24
}

// -----

llvm.func @dynamic_alloca(%n: i32) -> !llvm.ptr {
  // expected-error @below {{a stack object of dynamic size needs arm-lower-calls}}
  %p = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// -----

// expected-error @below {{cannot pass an argument that is 'llvm.inalloca'}}
llvm.func @in_alloca(%p: !llvm.ptr {llvm.inalloca = i32}) {
  llvm.return
}

// -----

// expected-error @below {{the calling convention 'swiftcc' is not supported}}
llvm.func swiftcc @convention() {
  llvm.return
}

// -----

// expected-error @below {{does not fit in registers}}
llvm.func @large_result() -> !llvm.array<9 x i64> {
  llvm.unreachable
}

// -----

// expected-error @below {{cannot pass a value of type 'vector<4xi8>'}}
llvm.func @short_vector(%v: vector<4xi8>) {
  llvm.return
}

// -----

// expected-error @below {{'shadowcallstack' is not supported}}
llvm.func @hardened() attributes {passthrough = ["shadowcallstack"]} {
  llvm.unreachable
}

// -----

llvm.func @must_tail() {
  // expected-error @below {{'musttail' needs arm-lower-calls}}
  llvm.call musttail @must_tail() : () -> ()
  llvm.return
}

// -----

llvm.func @misaligned_atomic(%p: !llvm.ptr) -> i32 {
  // expected-error @below {{no instruction does this atomically}}
  %v = llvm.load %p atomic acquire {alignment = 2} : !llvm.ptr -> i32
  llvm.return %v : i32
}

// -----

llvm.func @read_modify_write(%p: !llvm.ptr, %v: i32) {
  // expected-error @below {{no instruction does this atomically}}
  %old = llvm.atomicrmw nand %p, %v monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @not_variadic(%p: !llvm.ptr) {
  // expected-error @below {{'va_start' needs a variadic function}}
  llvm.call_intrinsic "llvm.va_start"(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @narrow_division(%a: i16, %b: i16) -> i16 {
  // expected-error @below {{no instruction divides this type: run arm-legalize-types}}
  %q = llvm.sdiv %a, %b : i16
  llvm.return %q : i16
}
