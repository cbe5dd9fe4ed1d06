import type { Machine } from '../../codec/machine.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { MESSAGE_OPERATIONS, MESSAGES } from '../../isa/symbols.js';
import { expandNames, type Row } from '../../isa/table.js';
import type { Parser } from '../parse/parser.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { integer, parseInto } from './immediate.js';

/** `sendmsg(MSG_GS, GS_OP_EMIT, 0)` or a number. A message that is named must have the parts that belong to it. */
export function message(field: Field, machine: Machine): OperandSyntax {
  const format = machine.formats.get('MESSAGE');
  const id = format.field('id');
  const op = format.optional('op');
  const stream = format.optional('stream');
  const messages = machine.symbols(MESSAGES);
  const operations = machine.symbols(MESSAGE_OPERATIONS);
  const number = integer(field, { max: 0xffff });
  const operationsOf = (row: Row): Row[] => operations.filter(({ name }) => expandNames(row.rest).includes(name));

  /** Why the operation and the stream do not suit the message. A part that is not written is undefined. */
  function mismatch(row: Row, opCode: number | undefined, streamId: number | undefined): string | undefined {
    const choices = operationsOf(row);
    if (choices.length === 0) return opCode === undefined ? undefined : 'this message takes no operation';
    if (opCode === undefined) return 'this message needs an operation after its name';
    const operation = choices.find(({ code }) => code === opCode);
    if (!operation) return 'this message has no such operation';
    return streamId === undefined || operation.rest === 'stream' ? undefined : 'this operation takes no stream';
  }

  function parsePart(parser: Parser, part: Field | undefined, names: readonly Row[]): boolean {
    if (!part) return parser.integerIn(0, 0, 'part of a message') === 0;
    const named = parser.acceptName(names);
    if (named) part.set(parser.words, named.code);
    return (
      named !== undefined ||
      (!parser.rejectsName('MSG_', 'message id') && parseInto(parser, part, {}, `message ${part.name}`))
    );
  }

  function parseCall(parser: Parser): boolean {
    const { scanner, words } = parser;
    const at = parser.here();
    const isNamed = parser.acceptName(messages) !== undefined;
    scanner.pos = at;
    if (!parsePart(parser, id, messages)) return false;
    const row = messages.find(({ code }) => code === id.get(words));
    const hasOp = scanner.accept(Char.Comma);
    if (hasOp && !parsePart(parser, op, row ? operationsOf(row) : [])) return false;
    const hasStream = hasOp && scanner.accept(Char.Comma);
    if ((hasStream && !parsePart(parser, stream, [])) || !parser.expect(Char.CloseParen)) return false;
    const fault =
      row &&
      isNamed &&
      mismatch(row, hasOp ? (op?.get(words) ?? 0) : undefined, hasStream ? stream?.get(words) : undefined);
    return !fault || parser.fail(at, fault);
  }

  return {
    parse: (parser, index) => (parser.acceptCall('sendmsg') ? parseCall(parser) : number.parse(parser, index)),
    print({ words }, out) {
      const [code, opCode, streamId] = [id, op, stream].map((part) => part?.get(words) ?? 0);
      const row = messages.find((candidate) => candidate.code === code);
      const operation = row && operationsOf(row).find((candidate) => candidate.code === opCode);
      if (row && !mismatch(row, operation || opCode || streamId ? opCode : undefined, streamId || undefined)) {
        const parts = [row.name, operation?.name, operation?.rest === 'stream' ? streamId : undefined];
        out.text(`sendmsg(${parts.filter((part) => part !== undefined).join(', ')})`);
      } else if (field.get(words) === (code | (opCode << (op?.low ?? 0)) | (streamId << (stream?.low ?? 0)))) {
        out.text(`sendmsg(${code}, ${opCode}, ${streamId})`);
      } else out.decimal(field.get(words));
    },
  };
}
