// Makes a module smaller for as long as it has the same kind of fault. It works on lines, as the generator writes them.
import { IrError } from '../../../src/llvm-ir/module.js';
import { readModule } from '../../../src/llvm-ir/read.js';
import { UndefinedBehaviour } from './evaluate/operations.js';
import { Trial } from './trial.js';

const nameOf = (line) => /^ {2}(%\w+) = /.exec(line)?.[1];
const hasEffect = (line) => /= (atomicrmw|cmpxchg|load volatile|call [^@]*(@f\d|%v\d+\())/.test(line);
const targetsOf = (line) => [...line.matchAll(/label %(\w+)/g)].map(([, label]) => label);

/** Drops the blocks that nothing reaches, what phis have for edges that are gone, and the values that nothing uses. */
function tidyFunction(text) {
  const [head, ...pieces] = text.split(/^(?=\w+:$)/m);
  const blocks = new Map(pieces.map((piece) => [piece.slice(0, piece.indexOf(':')), piece]));
  const reached = new Set([...blocks.keys()].slice(0, 1));
  for (const label of reached) for (const target of targetsOf(blocks.get(label))) reached.add(target);
  const lines = [...blocks].flatMap(([label, piece]) => {
    const edgesFrom = (from) =>
      reached.has(from) ? targetsOf(blocks.get(from)).filter((target) => target === label) : [];
    const withLiveEdges = (_, start, list) => {
      const entries = new Map(
        [...`, ${list}`.matchAll(/, (\[.*?, %(b\d+)\])/g)].map(([, entry, from]) => [from, entry]),
      );
      return start + [...entries].flatMap(([from, entry]) => edgesFrom(from).map(() => entry)).join(', ');
    };
    return reached.has(label)
      ? piece
          .replace(/^(.* = phi .*? )(\[(?!\d+ x ).*)$/gm, withLiveEdges)
          .trimEnd()
          .split('\n')
      : [];
  });
  const definitions = new Map(lines.map((line) => [nameOf(line), line]));
  const live = new Set(lines.filter((line) => !nameOf(line) || hasEffect(line)));
  for (const line of live) for (const name of line.match(/%v\d+/g) ?? []) live.add(definitions.get(name) ?? '');
  return `${head}${lines.filter((line) => live.has(line)).join('\n')}\n`;
}

function tidy(lines) {
  const text = lines.join('\n').replace(/^define .*?^(?=\})/gms, tidyFunction);
  return text.replace(/^define [^@]*(@f\d+)\(.*?^\}\n/gms, (whole, name) =>
    text.replace(whole, '').includes(name) ? whole : '',
  );
}

/** Each gives the line that stands for one, or undefined if it does not apply. `type` is that of the line's value. */
const CHANGES = [
  (line) => (/^ {2}(store|call|fence) /.test(line) ? '' : undefined),
  ...[0, -1].map((i) => (line) => (targetsOf(line).length > 1 ? `  br label %${targetsOf(line).at(i)}` : undefined)),
  (line) => (/^define .*"amdgpu-/.test(line) ? line.replace(/"amdgpu-.*"/, '') : undefined),
  (line) => (nameOf(line) && !line.includes('alloca') ? { name: nameOf(line), by: 'zeroinitializer' } : undefined),
  ...[1, 2, 3].map((i) => (line) => {
    const by = nameOf(line) && line.match(/%v\d+/g)[i];
    return by ? { name: nameOf(line), by } : undefined;
  }),
];

function changed(lines, change, chosen) {
  const result = lines.slice();
  let start = 0;
  for (const at of chosen) {
    const made = change(result[at]);
    result[at] = made?.name ? '' : (made ?? result[at]);
    if (!made?.name) continue;
    start = result.findLastIndex((line, i) => i < at && line.startsWith('define '));
    for (let i = start + 1; result[i] !== '}'; i++)
      result[i] = result[i].replace(new RegExp(`${made.name}\\b`, 'g'), made.by);
  }
  return tidy(result.filter(Boolean).concat(''));
}

async function attempt(text, gpu) {
  try {
    for (const global of readModule('k.ll', Buffer.from(text)).globals.values()) global.body?.();
    const trial = new Trial(text);
    return { text: trial.text, fault: await trial.faultOn(gpu) };
  } catch (error) {
    if (error instanceof IrError || error instanceof UndefinedBehaviour) return {};
    throw error;
  }
}

/** Takes and gives a text with its fault. It stops at `deadline`, in the terms of `Date.now`. */
export async function shrink(failure, gpu, deadline) {
  const kindOf = ({ fault }) => fault?.split(':')[0];
  let best = failure;
  for (let size = 1 / 0; best.text.length < size; ) {
    size = best.text.length;
    for (const change of CHANGES) {
      const placesOf = () => best.text.split('\n').flatMap((line, i) => (change(line) === undefined ? [] : i));
      for (let count = placesOf().length; count > 0; count >>= 1) {
        for (let first = 0; first < placesOf().length && Date.now() < deadline; ) {
          const text = changed(best.text.split('\n'), change, placesOf().slice(first, first + count));
          const next = text === best.text ? {} : await attempt(text, gpu);
          if (kindOf(next) === kindOf(failure)) best = next;
          else first += count;
        }
      }
    }
  }
  return best;
}
