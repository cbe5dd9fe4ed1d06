import { readable } from '../../core/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable } from '../extension.js';
import type { SourceFile } from '../options.js';
import { quote } from '../output/listing.js';

/** Reads a file's name and fetches the file. */
export function readNamedFile({ parser, options, input }: Assembler, kind: 'include' | 'incbin'): SourceFile {
  const at = parser.position();
  const name = readable(parser.string(`expected string in '.${kind}' directive`));
  return options.include?.(name, input.source.file) ?? parser.fail(`Could not find ${kind} file '${name}'`, at);
}

function readMessage({ parser, scanner }: Assembler, directive: string): string {
  if (scanner.atEnd()) return `${directive} directive invoked in source file`;
  return readable(parser.rawString(`${directive} argument must be a string`));
}

/** Includes, messages, and the end of the source. */
export const CONTROL_DIRECTIVES: DirectiveTable = {
  '.include': (assembler) => {
    const file = readNamedFile(assembler, 'include');
    assembler.parser.end();
    assembler.input.enterFile(file);
  },
  '.error': (assembler) => assembler.parser.fail(readMessage(assembler, '.error'), assembler.input.statementStart),
  '.err': ({ parser, input }) => parser.fail('.err encountered', input.statementStart),
  '.warning': (assembler) => assembler.warn(readMessage(assembler, '.warning')),
  '.print': (assembler) => {
    assembler.printed += `${assembler.parser.rawString('expected double quoted string after .print')}\n`;
  },
  '.abort': (assembler) => {
    const reason = readable(assembler.parser.rest());
    assembler.error(`.abort ${reason && `'${reason}' `}detected. Assembly stopping`);
    assembler.stop();
  },
  '.end': (assembler) => assembler.stop(),
  '.line': ({ parser, scanner }) => {
    if (!scanner.atEnd()) parser.absolute();
  },
  '.ident': ({ parser, object, listing }) => {
    const text = parser.rawString();
    const flags = SectionFlag.Merge | SectionFlag.Strings;
    const { data } = object.getSection('.comment', { type: SectionType.Progbits, flags, entrySize: 1 });
    data.text(data.length === 0 ? `\0${text}\0` : `${text}\0`);
    listing?.directive('.ident', quote(text));
  },
};
