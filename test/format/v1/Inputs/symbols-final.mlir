// Each value of the enumerations of mach.func, and the attributes of mach that no other file has.

!r = !mach.reg<gpr x 1 at 0>

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabi",
    cpu = "cortex-a9", features = "+neon", float_abi = "hard", relocation_model = "static">} {
  llvm.mlir.global external @table() : !llvm.array<8 x i32>

  mach.func final weak hidden @address(%x: !r {llvm.noundef}) -> (!r {llvm.noundef})
      attributes {section = ".text.rare", alignment = 64} {
    %r0 = mach.physreg : !r
    %low = mach.symbol @table offset 12 as "lower16"
    %0 = a32.movw %low : (!mach.imm) -> !r
    mach.return %r0 : !r
  }

  mach.func final local @inner() {
    mach.return
  }

  mach.func final protected @outer() {
    mach.return
  }
}
