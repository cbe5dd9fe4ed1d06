/** Quoted scalars, which hide what is in them; comments; and the brackets of flow collections. */
const SIGNIFICANT =
  /(?<![^\s[{,:])(?:"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\n]*(?:''[^'\n]*)*')|(?:;|\/\/|(?<!\S)#).*|[[\]{}]/g;
/** Without a comment or a bracket there is nothing to rewrite, as in most of what compilers write. */
const MAY_DIFFER = /[;#[{]|\/\//;
/** Outside a flow collection, a bracket opens one only where a node starts. */
const AT_NODE_START = /(?<=(?:^|[:-][ \t])[ \t]*)/my;

function atNodeStart(text: string, offset: number): boolean {
  AT_NODE_START.lastIndex = offset;
  return AT_NODE_START.test(text);
}

/**
 * Rewrites the YAML of an assembly file as standard YAML, leaving every character at its offset. LLVM allows the
 * assembler's comments, tabs as indentation, and any indentation at all inside brackets.
 */
export function standardYaml(source: string): string {
  const text = source.includes('\t') ? source.replace(/^ *\t[ \t]*/gm, (indent) => ' '.repeat(indent.length)) : source;
  if (!MAY_DIFFER.test(text)) return text;
  let result = '';
  let copied = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(SIGNIFICANT)) {
    const between = text.slice(copied, index);
    const isComment = ';/#'.includes(token[0]);
    result += depth > 0 ? between.replace(/[\r\n]/g, ' ') : between;
    result += isComment ? ' '.repeat(token.length) : token;
    copied = index + token.length;
    if ((token === '[' || token === '{') && (depth > 0 || atNodeStart(text, index))) depth++;
    else if ((token === ']' || token === '}') && depth > 0) depth--;
  }
  return result + text.slice(copied);
}
