#include "conversions/mir_to_gcn/Catalog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCInstrInfo.h"

// LLVM installs no header for this function, nor the enumeration of operand names that it returns.
// The numbers are learnt from kExamples.
namespace llvm::AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t opcode, int16_t index);
} // namespace llvm::AMDGPU

using namespace llvm;
using namespace lathe;
using namespace lathe::gcn;

/// Opcodes, and the names of their operands in order. A dash is one whose name is not needed.
static constexpr std::pair<StringLiteral, StringLiteral> kExamples[] = {
    {"V_FMA_F32_e64", "- src0_modifiers - src1_modifiers - src2_modifiers - clamp omod"},
    {"V_PK_ADD_F16", "- - - - - - op_sel op_sel_hi neg_lo neg_hi"},
    {"V_MOV_B32_dpp", "- old - dpp_ctrl row_mask bank_mask bound_ctrl"},
    {"V_AND_B32_sdwa", "- - - - - - dst_sel dst_unused src0_sel src1_sel"},
    {"V_MFMA_F32_4X4X1F32_e64", "- - - - cbsz abid blgp"},
    {"GLOBAL_STORE_DWORD_SADDR", "vaddr vdata saddr offset cpol"},
    {"BUFFER_LOAD_DWORD_OFFEN", "- - - - - - swz"},
    {"DS_READ2_B32_gfx9", "- - offset0 offset1 gds"},
    {"TBUFFER_LOAD_FORMAT_X_OFFSET", "- - - - format"},
    {"V_BITOP3_B32_e64", "- - - - bitop3"},
    {"V_PERMLANE16_SWAP_B32_e64", "- - - - fi"},
    {"S_NOP", "simm16"},
};

/// The endings that tell an instruction's encodings and addressing modes apart.
static constexpr StringLiteral kSuffixes[] = {
    "e32",    "e64",   "dpp",    "sdwa", "gfx9", "opsel", "term", "ec",     "imm",   "imm32",
    "sgpr",   "saddr", "sv",     "svs",  "st",   "rtn",   "soft", "offset", "offen", "idxen",
    "bothen", "exact", "vgprcd", "mac",  "agpr", "mode",  "f8",   "f6",     "f4"};

/// Parts of LLVM's names, and ours. An instruction that accumulates is the three-address one,
/// except with DPP.
static constexpr std::pair<StringLiteral, StringLiteral> kRespellings[] = {
    {"v_addc_u32", "v_addc_co_u32"},
    {"v_subb_u32", "v_subb_co_u32"},
    {"v_subbrev_u32", "v_subbrev_co_u32"},
    {"v_fmac_", "v_fma_"},
    {"s_addk_", "s_add_"},
    {"s_mulk_", "s_mul_"}};

/// Parts of LLVM's names that become a suffix: the part, what is left of it, and the suffix.
static constexpr std::array<StringLiteral, 3> kInfixes[] = {{"_cmpx_", "_cmp_", "cmpx"},
                                                            {"_cmpk_", "_cmp_", "cmpk"},
                                                            {"_rtn_", "_", "rtn"},
                                                            {"_imm32_", "_", "imm32"}};

static bool respell(std::string &text, StringRef from, StringRef to) {
  size_t at = text.find(from);
  if (at != std::string::npos)
    text.replace(at, from.size(), to);
  return at != std::string::npos;
}

/// The spellings of a matrix instruction differ in underscores and in counts that its shape
/// implies.
static std::string getMatrixKey(StringRef name) {
  std::string key;
  for (StringRef word : split(name, '_'))
    if (!is_contained({"2b", "4b", "16b"}, word))
      key += word;
  return key;
}

Catalog::Catalog(const MCInstrInfo &instructions) {
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode)
    opcodes[instructions.getName(opcode)] = opcode;
  for (auto [name, operands] : kExamples) {
    int16_t index = 0;
    for (StringRef role : split(operands, ' ')) {
      auto number = static_cast<uint8_t>(AMDGPU::getOperandIdxName(opcodes.at(name), index++));
      if (role != "-")
        roles[number] = role;
    }
  }
  for (const mach::Row &row : table.rows) {
    StringRef name = row.getMnemonic();
    if (!name.starts_with("v_mfma_")) {
      rows[name] = &row;
      continue;
    }
    // Only this mark tells CDNA2's instructions on bf16 from CDNA1's of the same shape.
    bool is1k = name.ends_with("bf16") && row.forms.front().operands.front().units == 2;
    rows[getMatrixKey(name) + (is1k ? "1k" : "")] = &row;
  }
}

std::optional<unsigned> Catalog::findOpcode(StringRef name) const {
  auto entry = opcodes.find(name);
  return entry == opcodes.end() ? std::nullopt : std::optional(entry->second);
}

StringRef Catalog::getRole(unsigned opcode, unsigned index) const {
  return roles[static_cast<uint8_t>(
      AMDGPU::getOperandIdxName(opcode, static_cast<int16_t>(index)))];
}

const mach::Row *Catalog::findRow(StringRef name) const {
  return name.starts_with("v_mfma_") ? rows.lookup(getMatrixKey(name)) : rows.lookup(name);
}

Mnemonic Catalog::lookUp(StringRef name) const {
  Mnemonic mnemonic;
  std::string text = name.lower();
  // Where GCN 5 has a version of its own, the older one treats the result's high half differently.
  if (StringRef base = name;
      base.consume_back("_e64") && opcodes.contains((base + "_gfx9_e64").str()))
    text.insert(base.rfind('_'), "_legacy");
  if (name.starts_with("BUFFER_LOAD_") && respell(text, "_lds_", "_"))
    respell(text, "_load_", "_load_lds_");
  for (auto [from, to] : kRespellings)
    if (from != "v_fmac_" || !name.ends_with("_dpp"))
      respell(text, from, to);
  for (auto [from, to, suffix] : kInfixes)
    if (respell(text, from, to))
      mnemonic.suffixes.push_back(suffix);
  for (StringRef rest = text; !(mnemonic.row = findRow(rest));) {
    auto [front, last] = rest.rsplit('_');
    const auto *suffix = find(kSuffixes, last);
    if (suffix == std::end(kSuffixes))
      break;
    mnemonic.suffixes.push_back(*suffix);
    rest = front;
  }
  return mnemonic;
}
