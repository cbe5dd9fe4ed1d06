/** Highlighting. It goes by the look of a line alone: the assembler says what is right. */
import { LanguageSupport, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import { tagHighlighter, tags } from '@lezer/highlight';

interface State {
  /** The mnemonic or directive of the line has been read. */
  inOperands: boolean;
  inComment: boolean;
  inMetadata: boolean;
}

const NAME = /[A-Za-z_.$][\w.$]*/;

const starting = (pattern: RegExp) => new RegExp(`^(?:${pattern.source})`, pattern.flags);
const WORD = starting(NAME);
const LABEL = /^(?:[\w.$]+|"[^"]*"):(?!:)/;
const STRING = /^"(?:[^"\\]|\\.)*"?/;
const NUMBER = /^(?:0x[\da-f]+|\d+\.?\d*(?:e[+-]?\d+)?)\w*/i;
const VECTOR_REGISTER = /^(?:v|a|acc)(?:\d+(?:\.[lh])?(?![\w.$])|\[[\d: ]+\]|(?=\[))/;
const SCALAR_REGISTER = /^(?:s|ttmp)(?:\d+(?![\w.$])|\[[\d: ]+\]|(?=\[))/;
const SPECIAL_REGISTER = /^(?:(?:vcc|exec|flat_scratch|xnack_mask)(?:_lo|_hi)?|m0|scc|null|off|src_\w+)(?![\w.$])/;
const METADATA_START = /^\.(?:amdgpu_metadata|amdgpu_pal_metadata|amd_amdgpu_hsa_metadata)$/;

export function blockComment(stream: StringStream, state: Pick<State, 'inComment'>): string {
  state.inComment = !stream.match(/^.*?\*\//);
  if (state.inComment) stream.skipToEnd();
  return 'comment';
}

function metadata(stream: StringStream): string | null {
  if (stream.match(/^#.*/)) return 'comment';
  if (stream.match(/^[\w.]+:(?= |$)/)) return 'propertyName';
  if (stream.match(NUMBER)) return 'number';
  if (stream.match(STRING) || stream.match(/^'[^']*'?/) || stream.match(/^\w[\w.$*:+-]*/)) return 'string';
  stream.next();
  return null;
}

function statement(stream: StringStream, state: State): string | null {
  if (stream.match(LABEL)) return 'labelName';
  state.inOperands = true;
  if (!stream.match(WORD)) return operand(stream, state);
  if (stream.match(/^\s*=/, false)) return null;
  state.inMetadata = METADATA_START.test(stream.current());
  return stream.current().startsWith('.') ? 'meta' : 'keyword';
}

function operand(stream: StringStream, state: State): string | null {
  if (stream.match(VECTOR_REGISTER)) return 'variableName';
  if (stream.match(SCALAR_REGISTER) || stream.match(SPECIAL_REGISTER)) return 'atom';
  if (stream.match(NUMBER)) return 'number';
  if (stream.match(STRING)) return 'string';
  if (stream.match(/^\\\w+/)) return 'labelName';
  if (stream.match(WORD)) return stream.match(/^(?:\(|:(?!:))/, false) ? 'propertyName' : null;
  // The second half of a dual-issue instruction starts with a mnemonic again.
  if (stream.match('::')) state.inOperands = false;
  else stream.next();
  return 'punctuation';
}

const assembly = StreamLanguage.define<State>({
  name: 'amdgpu',
  languageData: { commentTokens: { line: ';' } },
  startState: () => ({ inOperands: false, inComment: false, inMetadata: false }),
  token(stream, state) {
    if (stream.sol()) state.inOperands = false;
    if (stream.eatSpace()) return null;
    if (state.inComment || stream.match('/*')) return blockComment(stream, state);
    if (stream.match(/^(?:;|\/\/).*/) || (!state.inOperands && stream.match(/^#.*/))) return 'comment';
    if (state.inMetadata && !stream.match('.end_', false)) return metadata(stream);
    return state.inOperands ? operand(stream, state) : statement(stream, state);
  },
});

const CLASSES = tagHighlighter([
  { tag: tags.comment, class: 'comment' },
  { tag: tags.keyword, class: 'mnemonic' },
  { tag: tags.meta, class: 'directive' },
  { tag: tags.labelName, class: 'label' },
  { tag: tags.variableName, class: 'vector' },
  { tag: tags.atom, class: 'scalar' },
  { tag: tags.number, class: 'number' },
  { tag: tags.string, class: 'string' },
  { tag: tags.propertyName, class: 'modifier' },
  { tag: tags.punctuation, class: 'punctuation' },
]);

export const highlighting = syntaxHighlighting(CLASSES);

export const language = new LanguageSupport(assembly, highlighting);
