/** The directives that write the notes of code object V2. */
import { Char } from '../../../core/text/chars.js';
import { byteStringBytes } from '../../../core/text/text.js';
import { parseV2Metadata } from '../../../object/metadata/hsa-v2.js';
import { encodeIsaNote, encodeWords, type IsaNote, NOTE_KINDS } from '../../../object/notes.js';
import { formatTargetId, processorOfV2Isa, v2IsaVersion } from '../../../target/target-id.js';
import type { Assembler } from '../../assembler.js';
import type { StatementParser } from '../../parse/parser.js';
import { readYaml } from '../blocks.js';
import type { TargetChoice } from '../target-choice.js';
import { emitHsaMetadata, emitNote } from './notes.js';

/** The numbers of a version, with commas between them. */
function readVersion(parser: StatementParser, ...parts: string[]): number[] {
  return parts.map((part, index) => {
    if (index > 0) parser.expect(Char.Comma, `expected ',' and the ${part} version`);
    const at = parser.position();
    const value = parser.absolute();
    return value >= 0 && value < 2 ** 32
      ? value
      : parser.fail(`the ${part} version must be an unsigned 32-bit number, not ${value}`, at);
  });
}

function readName(parser: StatementParser, what: string): string {
  parser.expect(Char.Comma, `expected ',' and the ${what} name`);
  const at = parser.position();
  const name = parser.rawString(`expected the ${what} name in double quotes`);
  return name.length < 0xffff ? name : parser.fail(`the ${what} name is too long`, at);
}

export function codeObjectVersionNote(assembler: Assembler, choice: TargetChoice): void {
  const version = readVersion(assembler.parser, 'major', 'minor');
  emitNote(assembler, choice.current, NOTE_KINDS.NT_AMD_HSA_CODE_OBJECT_VERSION, encodeWords(version));
  assembler.listing?.line(`\t.hsa_code_object_version ${version.join(',')}`);
}

function readIsa({ parser, scanner }: Assembler, choice: TargetChoice): IsaNote {
  if (scanner.atEnd()) return { ...choice.required().isa, vendor: 'AMD', architecture: 'AMDGPU' };
  const at = parser.position();
  const [major, minor, stepping] = readVersion(parser, 'major', 'minor', 'stepping');
  choice.suggestProcessor(processorOfV2Isa({ major, minor, stepping }), at);
  return { major, minor, stepping, vendor: readName(parser, 'vendor'), architecture: readName(parser, 'arch') };
}

export function isaVersionNote(assembler: Assembler, choice: TargetChoice): void {
  const written = readIsa(assembler, choice);
  const isa = { ...written, ...v2IsaVersion(written, choice.current.xnack) };
  const { major, minor, stepping, vendor, architecture } = isa;
  emitNote(assembler, choice.current, NOTE_KINDS.NT_AMD_HSA_ISA_VERSION, encodeIsaNote(isa));
  assembler.listing?.line(`\t.hsa_code_object_isa ${major},${minor},${stepping},"${vendor}","${architecture}"`);
}

/** In the native dialect the ID may choose the OS, so the ABI is checked only afterwards. */
export function isaNameNote(assembler: Assembler, choice: TargetChoice): void {
  const { parser } = assembler;
  const at = parser.position();
  const written = parser.rawString();
  if (written.includes('-amdhsa-') || assembler.options.dialect === 'llvm') choice.require('legacy', '.amd_amdgpu_isa');
  const matches = choice.identify(written, at);
  const id = formatTargetId(choice.current);
  if (!matches) parser.fail(`this ID is not that of the target, which is ${id}`, at);
  emitNote(assembler, choice.current, NOTE_KINDS.NT_AMD_HSA_ISA_NAME, byteStringBytes(id));
  assembler.listing?.line(`\t.amd_amdgpu_isa "${id}"`);
}

export function v2MetadataNote(assembler: Assembler, choice: TargetChoice): void {
  const [begin, end] = ['.amd_amdgpu_hsa_metadata', '.end_amd_amdgpu_hsa_metadata'];
  if (choice.current.triple.os !== 'amdhsa') {
    assembler.parser.fail(`${begin} is only for the amdhsa OS`, assembler.input.statementStart);
  }
  emitHsaMetadata(assembler, choice.current, readYaml(assembler, end, 'HSA metadata', parseV2Metadata));
}
