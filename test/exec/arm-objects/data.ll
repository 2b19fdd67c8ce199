; Initialisers of every kind have the bytes that llc gives them.
; RUN: %{run-arm} %s --driver %S/Inputs/dump.c | FileCheck %s
; CHECK: 8d 00 00 00 fe ff 7f 00

%inner = type { i8, i32, half }

@small = constant { <8 x i1>, i24, i1, <3 x i16>, i128, fp128, <2 x ptr> } {
  <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>, i24 8388606, i1 true,
  <3 x i16> <i16 1, i16 -2, i16 3>, i128 -18446744073709551617,
  fp128 0xL00000000000000013FFF800000000000, <2 x ptr> <ptr inttoptr (i32 9 to ptr), ptr null> }

; Large enough to become bytes during import.
@large = global { [2 x %inner], [70 x i32], [2 x [3 x i8]], double, i65, [9 x %inner] } {
  [2 x %inner] [%inner { i8 1, i32 2, half 3.0 }, %inner { i8 -1, i32 undef, half -0.0 }],
  [70 x i32] zeroinitializer, [2 x [3 x i8]] [[3 x i8] c"\22\5C\0A", [3 x i8] c"\001\FF"],
  double 0.1, i65 -3, [9 x %inner] zeroinitializer }

@first = internal global [3 x i32] [i32 1, i32 2, i32 3], section ".data.near"
@differences = global { i32, i16, i32, i32, ptr } {
  i32 sub (i32 ptrtoint (ptr @first to i32), i32 ptrtoint (ptr @differences to i32)),
  i16 trunc (i32 sub (i32 ptrtoint (ptr @differences to i32), i32 ptrtoint (ptr @first to i32)) to i16),
  i32 add (i32 sub (i32 ptrtoint (ptr getelementptr (i32, ptr @first, i32 2) to i32),
                    i32 ptrtoint (ptr getelementptr (i8, ptr @first, i32 -3) to i32)), i32 100),
  i32 ptrtoint (ptr getelementptr (%inner, ptr null, i32 3, i32 2) to i32),
  ptr getelementptr (i8, ptr inttoptr (i32 -16 to ptr), i32 3) }, section ".data.near"

@huge = global [20000000 x %inner] zeroinitializer
@empty = global {} zeroinitializer
@tentative = common global [3 x i16] zeroinitializer, align 2
@wide = private unnamed_addr constant [3 x i16] [i16 256, i16 65, i16 0]
@gap = private unnamed_addr constant [4 x i8] c"a\00b\00"
@text = private unnamed_addr constant [5 x i8] c"text\00"
@middle = alias i32, getelementptr (i32, ptr @first, i32 1)

; Where each piece starts, and how long it is.
@pieces = constant [11 x { ptr, i32 }] [
  { ptr, i32 } { ptr @small, i32 80 }, { ptr, i32 } { ptr @large, i32 440 },
  { ptr, i32 } { ptr @differences, i32 20 },
  { ptr, i32 } { ptr getelementptr (%inner, ptr @huge, i32 19999999), i32 12 },
  { ptr, i32 } { ptr @empty, i32 0 }, { ptr, i32 } { ptr @tentative, i32 6 },
  { ptr, i32 } { ptr @wide, i32 6 }, { ptr, i32 } { ptr @gap, i32 4 },
  { ptr, i32 } { ptr getelementptr (i8, ptr @text, i32 2), i32 3 },
  { ptr, i32 } { ptr @middle, i32 8 }, { ptr, i32 } zeroinitializer]
