/** llvm-mc's wording for faults in instructions. */
import type { WordingRow } from './wording.js';

export const MNEMONIC_ROWS: readonly WordingRow[] = [
  ['no instruction or macro has this name', 'invalid instruction'],
  ['no instruction or macro has this name: did you mean {names}?', 'invalid instruction, did you mean: {names}?'],
  ['{gpu} lacks {name}, which is on {others}', 'instruction not supported on this GPU ({gpu}): {name} is on {others}'],
  ['{name} has no {suffix} encoding on this GPU', '{suffix} variant of this instruction is not supported'],
  ['{name} names halves of registers{rest}', 'instruction requires +real-true16'],
  ['only wave32 has dual-issue instructions', 'instruction requires wavesize=32'],
  [
    "expected '::' and a second instruction that can be issued with {name}",
    "expected '::' and a VOPDY instruction that can be paired with {name}",
  ],
];

export const OPERAND_ROWS: readonly WordingRow[] = [
  ['the instruction needs another operand', 'too few operands for instruction'],
  ['the instruction takes no such operand or modifier', 'invalid operand for instruction'],
  ['this operand must be {what}', 'invalid operand for instruction: expected {what}'],
  ['this operand cannot take this source modifier', 'invalid operand for instruction: it cannot take this modifier'],
  ["this operand's field cannot hold this register", 'invalid operand for instruction: it cannot be encoded here'],
  [
    'this name is neither a register nor a symbol with a value',
    'invalid operand for instruction: this is no register, and no symbol with a value',
  ],
  [
    'the value does not fit an operand of type {type}',
    'invalid operand for instruction: the value does not fit {type}',
  ],
  ['the value does not fit the 32 bits of a literal', 'invalid operand for instruction: a literal has 32 bits'],
  ['this {what} must be from {least} to {most}', 'invalid {what}: expected a value from {least} to {most}'],
  ["the instruction needs ':' here", 'expected a colon'],
  ["the instruction needs ',' here", 'expected a comma'],
  ["the instruction needs '|' here", 'expected vertical bar'],
  ["the instruction needs '(' here", 'expected a left parenthesis'],
  ["the instruction needs ')' here", 'expected a closing parenthesis'],
  ["the instruction needs '[' here", 'expected a left square bracket'],
  ["the instruction needs ']' here", 'expected a closing square bracket'],
  ['this constant is not an inline one{rest}', 'literal operands are not supported here'],
  ['an instruction has room for one literal{rest}', 'only one unique literal operand is allowed'],
  [
    'a literal holds only the high 32 bits of a double{rest}',
    "Can't encode literal as exact 64-bit floating-point operand. Low 32-bits will be set to zero",
  ],
  ['lit64 needs a GPU with 64-bit literals', 'lit64 is not supported on this GPU'],
  ['lit takes a number that is known here', 'expected immediate with lit modifier'],
  ['the only source modifiers that combine {rest}', 'expected register or immediate'],
  ['two minus signs are ambiguous{rest}', "invalid syntax, expected 'neg' modifier"],
  ['{name} takes its operand in parentheses', 'expected left paren after {name}'],
  ['a source modifier needs a register{rest}', 'expected an absolute expression'],
];

export const REGISTER_ROWS: readonly WordingRow[] = [
  ['this GPU lacks the register {name}', '{name} register not available on this GPU'],
  ['this GPU has only {count} registers of this kind', 'register index is out of range: this GPU has {count}'],
  ['no register has this number', 'invalid register index'],
  ['this range ends before it starts', 'first register index should not exceed second index'],
  ['this range must start at {where}', 'invalid register alignment: this range must start at {where}'],
  ['a range has 1 to 12, 16 or 32 registers', 'invalid or unsupported register size'],
  ['each item of a list must be one whole register', 'expected a single 32-bit register'],
  ['this register does not follow the one before it in the list', 'registers in a list must have consecutive indices'],
  ['these registers do not form a range', 'register does not fit in the list'],
];

export const SPECIAL_OPERAND_ROWS: readonly WordingRow[] = [
  ['a branch takes one label{rest}', 'expected an absolute expression or a label'],
  ['the offset of a branch must fit in 16 bits', 'expected a 16-bit signed jump offset'],
  ['gpr_idx takes {rest}', 'expected a VGPR index mode: SRC0, SRC1, SRC2 or DST'],
  ['gpr_idx already names this operand', 'duplicate VGPR index mode'],
  ['expected an attribute and its channel{rest}', 'invalid interpolation attribute: expected one such as attr0.x'],
  ['the last attribute is {name}', 'out of bounds interpolation attribute number'],
  ['expected the parameter {names}', 'invalid interpolation slot: expected {names}'],
  ['expected an export target {rest}', 'invalid exp target for this GPU'],
  ['this GPU knows no {name}', '{name} is not supported on this GPU'],
  ['this message takes no operation', 'message does not support operations'],
  ['this message needs an operation after its name', 'missing message operation'],
  ['this message has no such operation', 'invalid operation id'],
  ['this operation takes no stream', 'message operation does not support streams'],
  ['expected one of the counters {names}', 'invalid counter name: expected one of {names}'],
  ['the counter {name} is given twice', 'duplicate counter name {name}'],
  ['expected instid0, instskip or instid1', 'invalid field name: expected instid0, instskip or instid1'],
  ['inst{field} takes one of {names}', 'invalid value name: expected one of {names}'],
  ['expected id, offset or size, each at most once', 'unknown or duplicate field: expected id, offset or size'],
  ["expected ',' or '}'", 'comma or closing brace expected'],
];

export const MODIFIER_ROWS: readonly WordingRow[] = [
  ['the modifier {name} is given twice', 'duplicate {name} modifier'],
  ['the instruction needs the modifier {name}', 'missing {name} modifier'],
  ['the modifier {name} takes one of {values}', 'invalid {name} value: expected one of {values}'],
  ['{name} has only {count} elements in this instruction', 'invalid {name} operand'],
  ['element {index} of {name} must be 0 in this instruction', 'invalid {name} operand: element {index} must be 0'],
  ['{name} disagrees with the .l or .h of an operand', '{name} operand conflicts with 16-bit operand suffix'],
  ['{name} cannot take this factor: use {choices}', 'invalid {name} value: expected {choices}'],
  ['the DPP control {name} cannot take {value}', 'invalid {name} value'],
  ['expected a hint that suits this {access}, such as {hint}', 'invalid th value for {access} instructions'],
  ['this hint is named BYPASS {rest}', 'scope and th combination is not valid: BYPASS goes with SCOPE_SYS'],
  ['expected a format that this GPU has{rest}', 'unsupported or duplicate format'],
  ['this GPU cannot combine this data format and number format', 'unsupported format'],
  ['dfmt or nfmt has already given the format', 'duplicate format'],
  ['swizzle starts with one of {modes}', 'expected a swizzle mode: {modes}'],
  ["a swizzle's group has a power of two of lanes{rest}", 'group size must be a power of two'],
  ['expected five of 0, 1, p and i {rest}', 'expected a 5-character mask of 0, 1, p and i'],
];

export const RULE_ROWS: readonly WordingRow[] = [
  ['the constant bus is full: {limit}', 'invalid operand (violates constant bus restrictions): {limit}'],
  ['a scalar source needs 0 in {names}', 'invalid op_sel operand: a scalar source needs 0 in {names}'],
  ['the addend must be in the same registers {rest}', 'source 2 operand must not partially overlap with dst'],
  ['the two halves must write one even and one odd VGPR', 'one dst register must be even and the other odd'],
  ['the two halves cannot write the same register', 'dst registers must be distinct'],
  ['both halves read {source} from the same bank of VGPRs', '{source} operands must use different VGPR banks'],
  [
    'the data and the result cannot mix VGPRs with AGPRs',
    'invalid register class: data and dst should be all VGPR or AGPR',
  ],
  ['a GWS instruction needs a VGPR {rest}', 'vgpr must be even aligned'],
  ['an atomic that returns a value needs {name}', 'instruction must use {name}'],
  ['an atomic that returns nothing cannot have {name}', 'instruction must not use {name}'],
  ['the settings of {modifiers} call for {size} here', 'operand size does not match {modifiers}: expected {size}'],
  ['the instruction cannot take this number of addresses', 'invalid number of image addresses'],
  ['dim and a16 call for {sizes}', 'image address size does not match dim and a16: expected {sizes}'],
  ['a gather reads one channel{rest}', 'invalid image_gather dmask: only one bit must be set'],
  ['this atomic needs a dmask of {masks}', 'invalid atomic image dmask: expected {masks}'],
  [
    'this dim has too many coordinates for the instruction',
    'invalid dim: it has too many coordinates for this instruction',
  ],
  ['the instruction reads samples{rest}', 'invalid dim; must be MSAA type'],
];
