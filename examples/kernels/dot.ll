; Adds the products of four pairs of bytes to each sum, which needs the feature `dotprod`.
define <4 x i32> @dot(<4 x i32> %sums, <16 x i8> %a, <16 x i8> %b) {
  %r = call <4 x i32> @llvm.aarch64.neon.sdot(<4 x i32> %sums, <16 x i8> %a, <16 x i8> %b)
  ret <4 x i32> %r
}
