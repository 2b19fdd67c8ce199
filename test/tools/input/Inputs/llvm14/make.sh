# The bitcode here was made by this script, with Debian's clang 14.0.6.
set -e
clang="clang-14 -O2 -c -emit-llvm"
$clang --target=armv7a-linux-gnueabihf -marm -mfpu=neon-vfpv4 -ffreestanding sum.c -o a32.bc
$clang --target=aarch64-linux-gnu -ffreestanding sum.c -o a64.bc
$clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -cl-std=CL2.0 count.cl -o gcn.bc
