// Program control, messages and hardware registers.

include "dialects/gcn/tables/Sop.td"

class ControlForm<list<Field> numbers = [], string text = "", dag operands = (ins)>
    : Form<"", (outs), operands, "$name" # text> {
  let fields = numbers;
}
class Branch<string condition, Operand source, string inverse>
    : Sop<"s_cbranch_" # condition, ControlForm<[], " $target", (ins source:$condition)>,
          [IsBranch], "s_cbranch_" # inverse>;
// A counter's highest value waits for nothing.
class Counter<string spelling, int highest> : Field<spelling, 0, highest> {
  let default = highest;
}

def : Branch<"scc0", Scc, "scc1">;
def : Branch<"scc1", Scc, "scc0">;
def : Branch<"vccz", Vcc, "vccnz">;
def : Branch<"vccnz", Vcc, "vccz">;
def : Branch<"execz", Exec, "execnz">;
def : Branch<"execnz", Exec, "execz">;
def : Sop<"s_endpgm", ControlForm<>, [IsExit]>;
def : Sop<"s_nop", ControlForm<[Field<"count", 0, 15>], " $count">, [HasSideEffects]>;
def : Sop<"s_sleep", ControlForm<[Field<"count", 0, 127>], " $count">, [HasSideEffects]>;
def : Sop<"s_setprio", ControlForm<[Field<"priority", 0, 3>], " $priority">, [HasSideEffects]>;
// An `optional` wait is dropped if nothing can be outstanding.
def : Sop<"s_waitcnt",
          ControlForm<[Counter<"vmcnt", 63>, Counter<"expcnt", 7>, Counter<"lgkmcnt", 15>,
                       BitField<"optional">],
                      "<< vmcnt($vmcnt)>><< expcnt($expcnt)>><< lgkmcnt($lgkmcnt)>>">,
          [HasSideEffects]>;
let traits = [Barrier, NeedsLanes] in
def : Sop<"s_barrier", ControlForm<>, [HasSideEffects]>;
let traits = [NeedsLanes] in
def : Sop<"s_trap", ControlForm<[Field<"id", 0, 255>], " $id">, [HasSideEffects]>;

// `hwreg(id, offset, size)` is `size` bits of a hardware register. MODE is number 1.
class HardwareRegisterForm<dag results, dag operands, string before, string after, int size = 4>
    : Form<"", results, operands, "$name " # before # "hwreg($id, $offset, $size)" # after> {
  let fields = [Field<"id", 0, 63>, Field<"offset", 0, 31>, Field<"size", 1, 32>];
  let flags = [HasSideEffects];
  let traits = [Salu, HardwareRegister, NeedsLanes];
  let bytes = size;
}
def : Sop<"s_getreg_b32", HardwareRegisterForm<(outs S32:$dst), (ins), "$dst, ", "">>;
def : Sop<"s_setreg_b32", HardwareRegisterForm<(outs), (ins S32:$src0), "", ", $src0">>;
def : Sop<"s_setreg_imm32_b32",
          HardwareRegisterForm<(outs), (ins ImmOperand<Any32>:$src0), "", ", $src0", 8>>;

foreach op = ["wakeup", "icache_inv"] in
  def : Sop<"s_" # op, ControlForm<>, [HasSideEffects]>;
foreach op = ["incperflevel", "decperflevel"] in
  def : Sop<"s_" # op, ControlForm<[Field<"id", 0, 15>], " $id">, [HasSideEffects]>;
let traits = [NeedsLanes] in
foreach op = ["sethalt", "setkill"] in
  def : Sop<"s_" # op, ControlForm<[Field<"value", 0, 1>], " $value">, [HasSideEffects]>;
let traits = [Message, ReadsM0Early, NeedsLanes] in
foreach op = ["sendmsg", "sendmsghalt"] in
  def : Sop<"s_" # op, ControlForm<[Field<"message", 0, 0xffff>], " $message", (ins M0Reg:$m0)>,
            [HasSideEffects]>;
let traits = [ReadsM0Early, NeedsLanes] in
def : Sop<"s_ttracedata", ControlForm<[], "", (ins M0Reg:$m0)>, [HasSideEffects]>;

// Jumps through registers. What a callee reads and overwrites are implicit operands and results.
class PlainSaluForm<dag results, dag operands, string text, list<Field> numbers = []>
    : Form<"", results, operands, "$name" # text> {
  let fields = numbers;
  let traits = [Salu];
}
defvar Calls = [HasSideEffects, MayLoad, MayStore];
def : Sop<"s_getpc_b64", PlainSaluForm<(outs S64:$dst), (ins), " $dst">, [HasSideEffects]>;
let traits = [NeedsLanes] in {
  def : Sop<"s_swappc_b64", PlainSaluForm<(outs S64:$dst), (ins S64:$src0), " $dst, $src0">, Calls>;
  def : Sop<"s_call_b64", PlainSaluForm<(outs S64:$dst), (ins ImmOperand<SymbolOnly>:$symbol),
                                        " $dst, $symbol">, Calls>;
}
def : Sop<"s_setpc_b64", PlainSaluForm<(outs), (ins S64:$src0), " $src0">, [IsExit]>;
let traits = [TrapReturn] in {
  def : Sop<"s_rfe_b64", PlainSaluForm<(outs), (ins S64:$src0), " $src0">, [IsExit]>;
  def : Sop<"s_rfe_restore_b64", SaluForm<(outs), (ins S64:$src0, SSrc32:$src1),
                                          "$name $src0, $src1">, [IsExit]>;
}
def : Sop<"s_endpgm_saved", ControlForm<>, [IsExit]>;

// M0 is added to the number of a register.
let traits = [Indirect, ReadsM0Early] in
foreach size = 1...2 in
  foreach op = ["movrels", "movreld"] in
    def : Sop<"s_" # op # "_b" # !mul(size, 32),
              PlainSaluForm<(outs SReg<size>:$dst), (ins SReg<size>:$src0, M0Reg:$m0),
                            " $dst, $src0">, [HasSideEffects]>;
// Bits 0 to 2 of `mode` index the sources of the VALU instructions that follow, and bit 3 their
// results.
def IndexMode : Field<"mode", 0, 15>;
let traits = [Indirect] in {
  def : Sop<"s_set_gpr_idx_on", PlainSaluForm<(outs M0Reg:$m0), (ins S32:$index), " $index, $mode",
                                              [IndexMode]>, [HasSideEffects]>;
  def : Sop<"s_set_gpr_idx_idx", PlainSaluForm<(outs M0Reg:$m0), (ins S32:$index, M0Reg:$old),
                                               " $index">, [HasSideEffects]>;
  def : Sop<"s_set_gpr_idx_mode", PlainSaluForm<(outs M0Reg:$m0), (ins M0Reg:$old), " $mode",
                                                [IndexMode]>, [HasSideEffects]>;
  def : Sop<"s_set_gpr_idx_off", PlainSaluForm<(outs), (ins), "">, [HasSideEffects]>;
  def : Sop<"s_setvskip", SaluForm<(outs), (ins SSrc32:$src0, SSrc32:$src1), "$name $src0, $src1">,
            [HasSideEffects]>;
}
