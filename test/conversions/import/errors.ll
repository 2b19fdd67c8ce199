; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{refuse} = not %{lathe-llc-gcn} -stop-after=lathe-set-target

; RUN: %{refuse} syntax.ll 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: syntax.ll:2:11: error: use of undefined value '%missing'

; RUN: %{refuse} invalid.ll 2>&1 | FileCheck %s --check-prefix=INVALID
; INVALID: invalid.ll:4:1: error: invalid LLVM IR in function 'bad': Instruction does not dominate

; RUN: llvm-as-22 shader.ll -o - | head -c 200 > short.bc
; RUN: %{refuse} short.bc 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: short.bc: error: cannot read bitcode:

; RUN: %{refuse} shader.ll 2>&1 | FileCheck %s --check-prefix=SHADER
; SHADER: shader.ll:1:1: error: 'pixel' has the calling convention amdgpu_ps of graphics shaders, which

; RUN: %{refuse} call.ll 2>&1 | FileCheck %s --check-prefix=CALL
; CALL: call.ll:2:3: error: 'caller' makes a call with the calling convention preserve_allcc

; RUN: %{refuse} absolute.ll 2>&1 | FileCheck %s --check-prefix=ABSOLUTE
; ABSOLUTE: absolute.ll: error: 'port' has an absolute address

; RUN: %{refuse} associated.ll 2>&1 | FileCheck %s --check-prefix=ASSOCIATED
; ASSOCIATED: associated.ll: error: 'note' has an associated symbol

; RUN: %{refuse} model.ll 2>&1 | FileCheck %s --check-prefix=MODEL
; MODEL: model.ll: error: 'far' has a code model of its own

; RUN: %{refuse} prologue.ll 2>&1 | FileCheck %s --check-prefix=PROLOGUE
; PROLOGUE: prologue.ll:1:1: error: 'marked' has prefix or prologue data

; RUN: %{refuse} goto.ll 2>&1 | FileCheck %s --check-prefix=GOTO
; GOTO: goto.ll:2:3: error: 'jumps' uses asm goto on this target

;--- syntax.ll
define i32 @f() {
  ret i32 %missing
}
;--- invalid.ll
define void @good() {
  ret void
}
define i32 @bad() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %b
}
;--- shader.ll
define amdgpu_ps float @pixel(float %x) {
  ret float %x
}
;--- call.ll
define void @caller(ptr %f) {
  call preserve_allcc void %f()
  ret void
}
;--- absolute.ll
@port = external global i8, !absolute_symbol !{i64 0, i64 256}
;--- associated.ll
@data = global i8 0
@note = global i8 0, !associated !{ptr @data}
;--- model.ll
@far = global i8 0, code_model "large"
;--- prologue.ll
define void @marked() prologue i32 0 {
  ret void
}
;--- goto.ll
define void @jumps() {
  callbr void asm "", "!i"() to label %next [label %next]
next:
  ret void
}
