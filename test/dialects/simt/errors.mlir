// RUN: lathe-opt %s --split-input-file --verify-diagnostics

llvm.func @no_else(%c: i1) {
  // expected-error @below {{has results, so it needs an else region}}
  %r = simt.if %c -> (i1) {
    simt.yield %c : i1
  }
  llvm.return
}

// -----

llvm.func @wrong_yield(%c: i1) {
  simt.if %c {
    // expected-error @below {{must yield the result types of simt.if}}
    simt.yield %c : i1
  }
  llvm.return
}

// -----

llvm.func @two_yields(%c: i1) {
  // expected-error @below {{needs exactly one simt.yield in each region}}
  simt.if %c {
    llvm.cond_br %c, ^a, ^b
  ^a:
    simt.yield
  ^b:
    simt.yield
  }
  llvm.return
}

// -----

llvm.func @return_inside(%c: i1) {
  simt.if %c {
    // expected-error @below {{cannot leave a region of simt.if}}
    llvm.return
  }
  llvm.return
}

// -----

llvm.func @no_repeat() {
  // expected-error @below {{needs exactly one simt.repeat}}
  simt.loop {
    simt.yield
  }
  llvm.return
}

// -----

llvm.func @second_exit(%c: i1) {
  // expected-error @below {{must reach its simt.yield straight from simt.repeat}}
  simt.loop {
    llvm.cond_br %c, ^head, ^done
  ^head:
    simt.repeat %c, ^head, ^done
  ^done:
    simt.yield
  }
  llvm.return
}
