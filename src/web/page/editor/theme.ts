/** The colours are the page's own variables, so one theme serves light and dark. */
import { EditorView } from '@codemirror/view';

const TOKENS = ['comment', 'mnemonic', 'directive', 'label', 'vector', 'scalar', 'number', 'string', 'modifier'];
const BORDER = '1px solid var(--line)';

const underline = (colour: string) => ({
  backgroundImage: 'none',
  textDecoration: `underline wavy var(${colour}) 1px`,
  textDecorationSkipInk: 'none',
  textUnderlineOffset: '3px',
});

export const theme = EditorView.theme({
  ...Object.fromEntries(TOKENS.map((token) => [`.${token}`, { color: `var(--${token})` }])),
  '.mnemonic, .label': { fontWeight: '500' },
  '.punctuation': { color: 'var(--soft)' },
  '.link': { color: 'var(--label)', cursor: 'pointer', textDecoration: 'underline', textUnderlineOffset: '3px' },
  '.link.up::after': { content: '"↑"' },
  '.link.down::after': { content: '"↓"' },
  '.link::after': { display: 'inline-block', marginLeft: '0.5ch' },

  '&': { height: '100%', fontSize: '13px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '20px', containerType: 'inline-size' },
  '.cm-content': { padding: '10px 0' },
  '.cm-line': { padding: '0 16px' },
  '&.compact': { fontSize: '12px' },
  // A line that wraps goes on indented.
  '&.compact .cm-line': { padding: '0 4px 0 calc(8px + 6ch)', textIndent: '-6ch' },
  '.cm-cursor': { borderLeft: '2px solid var(--accent)' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'var(--hover)' },
  '&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter': { background: 'var(--current)' },
  '.cm-line.linked': { background: 'var(--match)', boxShadow: 'inset 3px 0 var(--warning)' },
  '.cm-activeLineGutter': { color: 'var(--text)' },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: 'var(--selection)',
  },
  '.cm-selectionMatch, .cm-searchMatch': { background: 'var(--match)', borderRadius: '2px' },
  '.cm-searchMatch-selected': { background: 'var(--match)', outline: '1px solid var(--accent)' },

  '.cm-gutters': { background: 'var(--panel)', color: 'var(--faint)', border: 'none', fontSize: '12px' },
  '.cm-gutters.cm-gutters-before': { borderRight: BORDER },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 4px 0 12px', minWidth: '38px' },
  '.addresses .cm-gutterElement': { padding: '0 2px 0 16px', textAlign: 'right' },
  '.words': { color: 'var(--soft)' },
  '.words .cm-gutterElement': { padding: '0 12px', whiteSpace: 'pre' },
  '.dots .cm-gutterElement': { padding: '0 5px 0 1px' },
  // The diagram has the words of the cursor's line, so a narrow view leaves its room to the code.
  '@container (width < 560px)': {
    '.cm-gutter.words': { display: 'none !important' },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 6px', minWidth: '30px' },
    '.addresses .cm-gutterElement': { padding: '0 6px' },
    '.cm-line': { padding: '0 8px' },
  },

  '.cm-lintRange-error': underline('--error'),
  '.cm-lintRange-warning': underline('--warning'),
  '.cm-lintRange-info': underline('--soft'),
  '.cm-lintPoint:after': { borderBottomColor: 'var(--error)' },
  '.message': {
    marginLeft: '3ch',
    padding: '1px 8px',
    borderRadius: '4px',
    fontFamily: 'var(--sans)',
    fontSize: '12px',
    background: 'color-mix(in srgb, currentColor 11%, transparent)',
  },
  // It takes at most one row. The list and the tooltip have all of it.
  '&.compact .message': {
    display: 'inline-block',
    maxWidth: 'calc(100cqw - 170px)',
    marginLeft: '1ch',
    verticalAlign: 'top',
    padding: '0 8px',
    overflow: 'hidden',
    textIndent: '0',
    textOverflow: 'ellipsis',
    whiteSpace: 'nowrap',
  },
  '.message.error': { color: 'var(--error)' },
  '.message.warning': { color: 'var(--warning)' },

  '.cm-tooltip': {
    background: 'var(--surface)',
    border: BORDER,
    borderRadius: '6px',
    boxShadow: 'var(--shadow)',
    overflow: 'hidden',
  },
  '.cm-diagnostic': { maxWidth: '60ch', padding: '6px 10px', margin: '0' },
  '.cm-diagnostic-error': { borderLeft: '3px solid var(--error)' },
  '.cm-diagnostic-warning': { borderLeft: '3px solid var(--warning)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)', maxHeight: '240px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', padding: '4px 10px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--selection)', color: 'inherit' },
  '.cm-completionMatchedText': { textDecoration: 'none', color: 'var(--accent)', fontWeight: '600' },
  '.cm-completionDetail': { marginLeft: 'auto', paddingLeft: '3ch', fontStyle: 'normal', color: 'var(--soft)' },

  '.cm-panels': { background: 'var(--panel)', color: 'inherit' },
  '.cm-panels-top': { borderBottom: BORDER },
  '.cm-panels-bottom': { borderTop: BORDER },
  '.cm-textfield, .cm-button': {
    background: 'var(--surface)',
    border: BORDER,
    borderRadius: '5px',
    font: '12px var(--sans)',
  },
  '.cm-panel.cm-search [name=close]': { color: 'inherit', fontSize: '18px' },
});
