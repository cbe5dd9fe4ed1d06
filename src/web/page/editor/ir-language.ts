/** Highlighting of LLVM IR. It goes by the look of a line alone: the compiler says what is right. */
import { LanguageSupport, StreamLanguage, type StringStream } from '@codemirror/language';
import { blockComment, highlighting } from './language.js';

interface State {
  /** The opcode of the line has been read. */
  inOperands: boolean;
  inComment: boolean;
  inBody: boolean;
}

const LABEL = /^(?:[\w.$-]+|"[^"]*"):/;
/** Tried in order. */
const TOKENS: readonly (readonly [RegExp, string])[] = [
  [/^;.*/, 'comment'],
  [/^%(?:[\w.$-]+|"[^"]*"?)/, 'variableName'],
  [/^@(?:[\w.$-]+|"[^"]*"?)/, 'labelName'],
  [/^[c!]?"[^"]*"?/, 'string'],
  [/^[!#$][\w.$-]+/, 'meta'],
  [/^(?:i\d+|half|bfloat|float|double|ptr|void|label|metadata|token)\b/, 'atom'],
  [/^(?:[su]?0x[\dA-Za-z]+|[+-]?\d+\.?\d*(?:[eE][+-]?\d+)?)/, 'number'],
  [/^(?:true|false|null|none|undef|poison|zeroinitializer)\b/, 'number'],
];

function word(text: string, state: State): string {
  if (state.inOperands) return 'propertyName';
  state.inOperands = !/^(?:must|no)?tail$/.test(text);
  return state.inBody ? 'keyword' : 'meta';
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol()) state.inOperands = false;
  if (stream.eatSpace()) return null;
  if (state.inComment || stream.match('/*')) return blockComment(stream, state);
  if (!state.inOperands && stream.match(LABEL)) return 'labelName';
  const known = TOKENS.find(([pattern]) => stream.match(pattern));
  if (known) return known[1];
  if (stream.match(/^\w+/)) return word(stream.current(), state);
  // Braces also hold structures and attributes, but only those of a body end or start a line.
  if (stream.match(/^\{(?=\s*(?:;|$))/)) state.inBody = true;
  else if (stream.sol() && stream.eat('}')) state.inBody = false;
  else stream.next();
  return 'punctuation';
}

const ir = StreamLanguage.define<State>({
  name: 'llvm',
  languageData: { commentTokens: { line: ';' } },
  startState: () => ({ inOperands: false, inComment: false, inBody: false }),
  token,
});

export const irLanguage = new LanguageSupport(ir, highlighting);
