/** The numbers of DWARF that Wavesmith reads or writes, from the DWARF 5 standard. */

export const ADDRESS_SIZE = 8;
/** The size of an offset into a section, in the 32-bit format. */
export const OFFSET_SIZE = 4;
/** Addresses advance in units of the shortest instruction. */
export const INSTRUCTION_SIZE = 4;

/** DW_LNS_*; 0 introduces an extended opcode. */
export enum LineOp {
  Extended = 0,
  Copy = 1,
  AdvancePc = 2,
  AdvanceLine = 3,
  SetFile = 4,
  SetColumn = 5,
  NegateStmt = 6,
  SetBasicBlock = 7,
  ConstAddPc = 8,
  FixedAdvancePc = 9,
  SetPrologueEnd = 10,
  SetEpilogueBegin = 11,
  SetIsa = 12,
}

/** DW_LNE_* */
export enum ExtendedLineOp {
  EndSequence = 1,
  SetAddress = 2,
  DefineFile = 3,
  SetDiscriminator = 4,
}

/** DW_LNCT_* */
export enum LineContent {
  Path = 1,
  DirectoryIndex = 2,
  Md5 = 5,
  LlvmSource = 0x2001,
}

/** DW_CFA_*. The first three carry a small operand in their low six bits. */
export enum FrameOp {
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
  AdvanceLoc1 = 0x02,
  AdvanceLoc2 = 0x03,
  AdvanceLoc4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  Undefined = 0x07,
  SameValue = 0x08,
  Register = 0x09,
  RememberState = 0x0a,
  RestoreState = 0x0b,
  DefCfa = 0x0c,
  DefCfaRegister = 0x0d,
  DefCfaOffset = 0x0e,
  OffsetExtendedSf = 0x11,
  ValOffset = 0x14,
  ValOffsetSf = 0x15,
  LlvmDefAspaceCfa = 0x30,
}

/** The operands that fit in a `FrameOp` are below this. */
export const INLINE_OPERANDS = 64;

/** DW_FORM_* */
export enum Form {
  Addr = 0x01,
  Data2 = 0x05,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Block = 0x09,
  Data1 = 0x0b,
  Strp = 0x0e,
  Udata = 0x0f,
  SecOffset = 0x17,
  Data16 = 0x1e,
  LineStrp = 0x1f,
}

/** DW_TAG_* */
export enum Tag {
  Label = 0x0a,
  CompileUnit = 0x11,
}

/** DW_AT_* */
export enum Attribute {
  Name = 0x03,
  StmtList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  CompDir = 0x1b,
  Producer = 0x25,
  DeclFile = 0x3a,
  DeclLine = 0x3b,
  Ranges = 0x55,
}
