// The classes in which instruction tables are written. lathe-tblgen reads them.

#ifndef LATHE_DIALECTS_MACH_INSTRUCTIONS_TD
#define LATHE_DIALECTS_MACH_INSTRUCTIONS_TD

// A register file. TargetInfo lists its banks in the order of their definitions.
class Bank<string spelling> { string name = spelling; }

// Something that a chip has or lacks. A machine may define 64.
class Feature<string spelling> { string name = spelling; }

// A class of instructions that only the dialect's own passes understand. A dialect may use 64.
class Trait<string spelling> { string name = spelling; }

// What the shared passes need to know. See mach::Flag for the meanings.
class Flag;
def MayLoad : Flag;
def MayStore : Flag;
def HasSideEffects : Flag;
def ReadsLanes : Flag;
def WritesAllLanes : Flag;
def Commutes : Flag;
def IsMove : Flag;
def IsSwap : Flag;
def IsBranch : Flag;
def IsExit : Flag;

// The constants that an operand takes. `encoding` names a further rule, which
// TargetInfo::isEncodable decides.
class Imm<int lowest, int highest, int step = 1, string encoding = ""> {
  int min = lowest;
  int max = highest;
  int multiple = step;
  string rule = encoding;
}
def NoImm : Imm<1, 0>;

// An operand or a result: `size` units in any of `files`, or one of `constants`. A result that a
// builder infers is in the first of `files`.
class Operand<list<Bank> files, int size, Imm constants = NoImm> {
  list<Bank> banks = files;
  int units = size;
  Imm imm = constants;
  int align = 1;     // Of the first unit, beside TargetInfo::getTupleAlignment.
  int limit = 0;     // If not 0, every unit lies below this one.
  int fixed = -1;    // If not -1, the first unit at this instruction.
  int hint = -1;     // If not -1, the first unit that would allow a better encoding.
  bit optional = 0;  // For a last result in a flag bank. It is overwritten even when absent.
}
class ImmOperand<Imm constants> : Operand<[], 0, constants>;

// A number in the encoding that is no SSA value: an offset, a lane, a modifier or a condition.
class Field<string spelling, int lowest, int highest, int step = 1> {
  string name = spelling;
  int min = lowest;
  int max = highest;
  int multiple = step;
  int default = !if(!lt(lowest, 0), 0, lowest);
  list<string> keywords = [];
}
class BitField<string spelling> : Field<spelling, 0, 1>;
class KeywordField<string spelling, list<string> words>
    : Field<spelling, 0, !sub(!size(words), 1)> {
  let keywords = words;
}

// The result is written where the operand was read.
class Tie<string resultName, string operandName> {
  string result = resultName;
  string operand = operandName;
}

def outs;
def ins;

// One shape of an instruction. `keyword` tells an instruction's variants apart in the op's syntax,
// and may be empty for the first. Several forms with one keyword are the same variant on different
// chips: the first whose `needs` are met is used. They must agree in the number of operands and
// results, and in the names of their fields.
//
// In `text`, `$x` or `${x:modifier}` is the operand, result or field x; the target's printer gives
// modifiers their meaning. `$name` is the instruction's name, and `$target` a branch's first
// successor. `<<...>>` is left out when all the fields in it have their defaults. `\n` starts
// another machine instruction.
class Form<string keyword, dag results, dag operands, string text> {
  string variant = keyword;
  dag outputs = results;
  dag inputs = operands;
  string assembly = text;
  list<Field> fields = [];
  list<Tie> ties = [];
  list<string> earlyClobbers = [];  // Results that may overlap no operand, other than a tied one.
  list<Flag> flags = [];
  list<Trait> traits = [];
  list<Feature> needs = [];
  int bytes = 4;
  int latency = 1;
}

// An op. Its flags, traits and needs are added to those of each form.
class Inst<string spelling, list<Form> shapes> {
  string name = spelling;
  list<Form> forms = shapes;
  list<Flag> flags = [];
  list<Trait> traits = [];
  list<Feature> needs = [];
  // A branch's inverse, or the instruction that gives the same result with its first two operands
  // exchanged.
  string partner = "";
}

#endif
