// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-compile='triple=amdgcn-amd-amdhsa cpu=gfx942'
// RUN: lathe-opt %s --split-input-file --verify-diagnostics --lathe-compile=triple=aarch64-linux-gnu

// `^` and `@N` start a code of two and of N letters.
llvm.func @pair(%a: i32) -> i32 {
  // expected-error @below {{inline assembly has the malformed constraints '=^V,r'}}
  %r = llvm.inline_asm "", "=^V,r" %a : (i32) -> i32
  llvm.return %r : i32
}

// -----

llvm.func @no_length(%a: i32) -> i32 {
  // expected-error @below {{inline assembly has the malformed constraints '=r,@'}}
  %r = llvm.inline_asm "", "=r,@" %a : (i32) -> i32
  llvm.return %r : i32
}

// -----

llvm.func @too_long(%a: i32) -> i32 {
  // expected-error @below {{inline assembly has the malformed constraints '=r,@9Ump'}}
  %r = llvm.inline_asm "", "=r,@9Ump" %a : (i32) -> i32
  llvm.return %r : i32
}

// -----

llvm.func @digits(%a: i32) -> i32 {
  // expected-error @below {{inline assembly has the malformed constraints '=r,^99'}}
  %r = llvm.inline_asm "", "=r,^99" %a : (i32) -> i32
  llvm.return %r : i32
}
