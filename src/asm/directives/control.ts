import { readable } from '../../core/text/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable } from '../extension.js';
import type { SourceFile } from '../options.js';
import { quote } from '../output/listing.js';

/** Reads a file's name and fetches the file. */
export function readNamedFile({ parser, options, input }: Assembler, kind: 'include' | 'incbin'): SourceFile {
  const at = parser.position();
  const name = readable(parser.string(`.${kind} takes a file name in double quotes`));
  return options.include?.(name, input.source.file) ?? parser.fail(`.${kind} cannot find the file '${name}'`, at);
}

function readMessage({ parser, scanner }: Assembler, directive: string): string {
  if (scanner.atEnd()) return `the source reached a ${directive} directive`;
  return readable(parser.rawString(`${directive} takes a message in double quotes`));
}

/** Includes, messages, and the end of the source. */
export const CONTROL_DIRECTIVES: DirectiveTable = {
  '.include': (assembler) => {
    const file = readNamedFile(assembler, 'include');
    assembler.parser.end();
    assembler.input.enterFile(file);
  },
  '.error': (assembler) => assembler.parser.fail(readMessage(assembler, '.error'), assembler.input.statementStart),
  '.err': ({ parser, input }) => parser.fail('the source reached a .err directive', input.statementStart),
  '.warning': (assembler) => assembler.warn(readMessage(assembler, '.warning')),
  '.print': ({ parser, input, printed, limits }) => {
    const line = `${parser.rawString('.print takes a message in double quotes')}\n`;
    if (printed.length + line.length > limits.printSize) {
      input.refuse(`.print would write more than ${limits.printSize} bytes`, 'print-size');
    }
    printed.text(line);
  },
  '.abort': (assembler) => {
    const reason = readable(assembler.parser.rest());
    assembler.error(`the source stops at .abort${reason && `: ${reason}`}`);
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
