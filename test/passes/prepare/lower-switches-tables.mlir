// RUN: lathe-opt %s --prepare-number-labels --prepare-lower-switches=min-table-ranges=3 \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @holes_and_an_outlier
// CHECK:       %[[INDEX:.*]] = llvm.sub %arg0
// CHECK:       llvm.icmp "ule" %[[INDEX]]
// CHECK:       llvm.trunc %[[INDEX]] : i64 to i32
// CHECK-NEXT:  llvm.switch %{{.*}} : i32, ^[[NEVER:.*]] [
// CHECK-NEXT:  0: ^[[A:.*]],
// CHECK-NEXT:  1: ^[[OTHER:.*]],
// CHECK-NEXT:  2: ^[[B:.*]],
// CHECK-NEXT:  3: ^[[A]]
// CHECK:       ^[[NEVER]]:
// CHECK-NEXT:  llvm.unreachable
// CHECK:       llvm.icmp "eq"
// CHECK-NEXT:  llvm.cond_br %{{.*}}, ^[[B]], ^[[OTHER]]
llvm.func @holes_and_an_outlier(%x: i64) {
  llvm.switch %x : i64, ^other [-1: ^a, 1: ^b, 2: ^a, 9000: ^b]
^a:
  llvm.return
^b:
  llvm.return
^other:
  llvm.return
}

// -----

// CHECK-LABEL: @labels_need_no_range_check
// CHECK-NOT:   {{llvm.icmp|llvm.block}}
// CHECK:       llvm.switch
// CHECK-NOT:   llvm.block
llvm.func @labels_need_no_range_check(%label: !llvm.ptr) -> !llvm.ptr {
  %address = llvm.blockaddress <function = @labels_need_no_range_check, tag = <id = 0>> : !llvm.ptr
  llvm.indirectbr %label : !llvm.ptr, [^a, ^b, ^c]
^a:
  llvm.blocktag <id = 0>
  llvm.return %address : !llvm.ptr
^b:
  llvm.blocktag <id = 1>
  llvm.return %label : !llvm.ptr
^c:
  llvm.blocktag <id = 2>
  llvm.return %label : !llvm.ptr
}

// -----

llvm.func @label_in_assembly() {
  %address = llvm.blockaddress <function = @label_in_assembly, tag = <id = 0>> : !llvm.ptr
  // expected-error @below {{the address of a label cannot be an operand of inline assembly}}
  llvm.inline_asm has_side_effects "br $0", "r" %address : (!llvm.ptr) -> ()
  llvm.br ^a
^a:
  llvm.blocktag <id = 0>
  llvm.return
}
