# usage: open.sh STEM OUTPUT [FLAGS OF lathe-llc]
# STEM.mlir and STEM.mlirbc must hold the same IR and compile to the same OUTPUT.
set -euo pipefail
stem=$1 output=$2
for file in mlir mlirbc; do
  lathe-opt "$stem.$file" --mlir-print-op-generic -o "$output.$file.ir"
  lathe-llc "$stem.$file" --check-allocation --verify-each "${@:3}" -o "$output.$file.out"
done
diff "$output".{mlir,mlirbc}.ir
cmp "$output".{mlir,mlirbc}.out
mv "$output.mlirbc.out" "$output"
