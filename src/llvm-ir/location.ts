/** Where in its source an instruction came from, by its `!dbg`. */
import type { Instruction, Metadata, MetadataRecord } from './module.js';

/** Its strings are byte strings, and are empty where the IR has none. */
export interface SourceLocation {
  /** As the compiler was given it, so it may be relative to `directory`. */
  readonly file: string;
  readonly directory: string;
  /** Both count from 1, and are 0 where the IR has none. */
  readonly line: number;
  readonly column: number;
  /** The name, in the source, of the function that the line is in. */
  readonly function: string;
  /** The call that this code was inlined at. */
  readonly inlinedAt: SourceLocation | undefined;
}

const locations = new WeakMap<MetadataRecord, SourceLocation>();
const functionNames = new WeakMap<MetadataRecord, string>();

const asRecord = (node: Metadata | number): MetadataRecord | undefined =>
  typeof node === 'object' && 'kind' in node && node.kind === 'record' ? node : undefined;

function textIn(record: MetadataRecord | undefined, field: string): string {
  const value = record?.fields.get(field);
  return typeof value === 'string' ? value : '';
}

function numberIn(record: MetadataRecord, field: string): number {
  const value = record.fields.get(field);
  return typeof value === 'number' && value > 0 && value < 2 ** 32 ? value : 0;
}

/** The name of the subprogram around a scope. Invalid IR can have a cycle of scopes. */
function functionAround(innermost: MetadataRecord | undefined): string {
  const path = new Set<MetadataRecord>();
  let scope = innermost;
  while (scope && scope.name !== 'DISubprogram' && !functionNames.has(scope) && !path.has(scope)) {
    path.add(scope);
    scope = asRecord(scope.fields.get('scope'));
  }
  const name = (scope && functionNames.get(scope)) ?? textIn(scope, 'name');
  for (const inner of path) functionNames.set(inner, name);
  return name;
}

function describe(record: MetadataRecord, inlinedAt: SourceLocation | undefined): SourceLocation {
  const scope = asRecord(record.fields.get('scope'));
  const file = asRecord(scope?.fields.get('file'));
  return {
    file: textIn(file, 'filename'),
    directory: textIn(file, 'directory'),
    line: numberIn(record, 'line'),
    column: numberIn(record, 'column'),
    function: functionAround(scope),
    inlinedAt,
  };
}

/** Instructions with the same node get the same object. This reads metadata, so it may throw an `IrError`. */
export function locationOf(instruction: Instruction): SourceLocation | undefined {
  let record = asRecord(instruction.metadata?.get('dbg'));
  let location = record && locations.get(record);
  if (!record || location) return location;
  const chain = new Set<MetadataRecord>();
  while (record?.name === 'DILocation' && !location && !chain.has(record)) {
    chain.add(record);
    record = asRecord(record.fields.get('inlinedAt'));
    location = record && locations.get(record);
  }
  for (const inner of [...chain].reverse()) {
    location = describe(inner, location);
    locations.set(inner, location);
  }
  return location;
}
