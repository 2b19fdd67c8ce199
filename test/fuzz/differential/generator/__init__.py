"""A seeded generator of LLVM IR that is free of undefined behaviour."""
