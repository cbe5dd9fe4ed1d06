/** The last run's profile beside the lines. An edit removes it. */
import { type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { EditorView, GutterMarker, gutter } from '@codemirror/view';
import { percent } from '../../../api/launch/profile.js';
import { counted, grouped } from '../../../inspect/report/table.js';
import type { LineProfile } from '../../protocol/run.js';
import { html } from '../dom.js';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
/** The least count that is abbreviated. */
const LONG_COUNT = 10_000;

class Heat extends GutterMarker {
  constructor(
    private readonly profile: LineProfile,
    private readonly most: number,
  ) {
    super();
  }

  override toDOM(): Node {
    const { executions, activeShare, bankConflicts, cacheLines } = this.profile;
    const facts = [
      counted(executions, 'execution'),
      activeShare !== null && `${percent(activeShare)} of lanes active`,
      bankConflicts !== null && counted(bankConflicts, 'bank conflict'),
      cacheLines !== null && counted(cacheLines, 'cache line'),
    ];
    const element = html(
      'span',
      { class: bankConflicts ? 'heat conflicts' : 'heat', title: facts.filter(Boolean).join('\n') },
      executions < LONG_COUNT ? grouped(executions) : COMPACT.format(executions),
    );
    element.style.setProperty('--share', `${(100 * executions) / this.most}%`);
    return element;
  }
}

export const setProfile = StateEffect.define<readonly LineProfile[]>();

const markers = StateField.define<RangeSet<Heat>>({
  create: () => RangeSet.empty,
  update(shown, { effects, docChanged, newDoc }) {
    const lines = effects.find((each) => each.is(setProfile))?.value;
    if (!lines) return docChanged ? RangeSet.empty : shown;
    const most = lines.reduce((count, { executions }) => Math.max(count, executions), 1);
    return RangeSet.of(lines.map((each) => new Heat(each, most).range(newDoc.line(each.line).from)));
  },
});

const BAR = 'color-mix(in srgb, var(--accent) 26%, transparent)';

export const profileGutter: Extension = [
  markers,
  gutter({ class: 'profile', markers: ({ state }) => state.field(markers) }),
  EditorView.theme({
    '.heat': {
      display: 'block',
      width: '5ch',
      marginLeft: '4px',
      paddingRight: '4px',
      background: `linear-gradient(to left, ${BAR} var(--share), transparent var(--share)) center / 100% 16px no-repeat`,
      color: 'var(--text)',
      textAlign: 'right',
      cursor: 'help',
    },
    '.heat.conflicts': { textDecoration: 'underline dotted var(--error) 2px' },
  }),
];
