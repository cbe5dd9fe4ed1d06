/** The metadata of code object V2. Its note holds YAML text, in a fixed order and without the default values. */
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import { YamlDocument } from '../yaml/document.js';
import { printYaml } from '../yaml/printer.js';
import { parseBoolean, parseInteger } from '../yaml/scalars.js';
import { conform, type Entry, list, oneOf, type Rule, record, required, scalar, subject } from './rules.js';

interface V2Entry extends Entry {
  /** Whether the value is left out of the note. */
  readonly dropped?: (value: MsgpackValue) => boolean;
  /** What stands in for a missing value. */
  readonly implied?: MsgpackValue;
}

function unsigned(bits: number): Rule {
  return scalar(`an unsigned ${bits}-bit integer`, (value) => {
    const integer = typeof value === 'string' ? parseInteger(value) : undefined;
    return integer !== undefined && integer >= 0 && integer < 2 ** bits ? integer : undefined;
  });
}

const [u16, u32, u64] = [16, 32, 64].map(unsigned);
const string = scalar('a string', (value) => (typeof value === 'string' ? value : undefined));
const boolean = scalar('true or false', (value) => (typeof value === 'string' ? parseBoolean(value) : undefined));
const access = oneOf('Default', 'ReadOnly', 'WriteOnly', 'ReadWrite');

const isEmpty = (value: MsgpackValue): boolean =>
  value instanceof Map ? value.size === 0 : Array.isArray(value) ? value.length === 0 : !value;
const optional = (rule: Rule, dropped = isEmpty): V2Entry => ({ rule, dropped });
const register = optional(u16, (value) => value === 0xffff);

/** A mapping with no keys but these, which take this order. */
function exactly(entries: Readonly<Record<string, V2Entry>>): Rule {
  const check = record(entries);
  return (value, path, report) => {
    const given = check(value, path, report);
    if (!(given instanceof Map)) return given;
    for (const key of given.keys()) {
      if (!Object.hasOwn(entries, String(key))) report([...path, key], `unknown key ${subject([key])}`);
    }
    const result: MsgpackMap = new Map();
    for (const [key, { dropped, implied }] of Object.entries(entries)) {
      const member = given.get(key) ?? implied;
      if (member !== undefined && !dropped?.(member)) result.set(key, member);
    }
    return result;
  };
}

const HIDDEN_KINDS = [
  'GlobalOffsetX',
  'GlobalOffsetY',
  'GlobalOffsetZ',
  'None',
  'PrintfBuffer',
  'HostcallBuffer',
  'DefaultQueue',
  'CompletionAction',
  'MultiGridSyncArg',
].map((kind) => `Hidden${kind}`);
const EXPLICIT_KINDS = ['ByValue', 'GlobalBuffer', 'DynamicSharedPointer', 'Sampler', 'Image', 'Pipe', 'Queue'];

const ARGUMENT = exactly({
  Name: optional(string),
  TypeName: optional(string),
  Size: required(u32),
  Align: required(u32),
  ValueKind: required(oneOf(...EXPLICIT_KINDS, ...HIDDEN_KINDS)),
  // Deprecated: accepted, and never written.
  ValueType: optional(string, () => true),
  PointeeAlign: optional(u32),
  AddrSpaceQual: optional(oneOf('Private', 'Global', 'Constant', 'Local', 'Generic', 'Region')),
  AccQual: optional(access),
  ActualAccQual: optional(access),
  IsConst: optional(boolean),
  IsRestrict: optional(boolean),
  IsVolatile: optional(boolean),
  IsPipe: optional(boolean),
});

const ATTRIBUTES = exactly({
  ReqdWorkGroupSize: optional(list(u32)),
  WorkGroupSizeHint: optional(list(u32)),
  VecTypeHint: optional(string),
  RuntimeHandle: optional(string),
});

const REQUIRED_PROPERTIES = {
  KernargSegmentSize: required(u64),
  GroupSegmentFixedSize: required(u32),
  PrivateSegmentFixedSize: required(u32),
  KernargSegmentAlign: required(u32),
  WavefrontSize: required(u32),
};

const CODE_PROPERTIES = exactly({
  ...REQUIRED_PROPERTIES,
  NumSGPRs: optional(u16),
  NumVGPRs: optional(u16),
  MaxFlatWorkGroupSize: optional(u32),
  IsDynamicCallStack: optional(boolean),
  IsXNACKEnabled: optional(boolean),
  NumSpilledSGPRs: optional(u16),
  NumSpilledVGPRs: optional(u16),
});

const DEBUG_PROPERTIES = exactly({
  DebuggerABIVersion: optional(list(u32)),
  ReservedNumVGPRs: optional(u16),
  ReservedFirstVGPR: register,
  PrivateSegmentBufferSGPR: register,
  WavefrontPrivateSegmentOffsetSGPR: register,
});

const KERNEL = exactly({
  Name: required(string),
  SymbolName: required(string),
  Language: optional(string),
  LanguageVersion: optional(list(u32)),
  Attrs: optional(ATTRIBUTES),
  Args: optional(list(ARGUMENT)),
  CodeProps: { rule: CODE_PROPERTIES, implied: new Map(Object.keys(REQUIRED_PROPERTIES).map((key) => [key, 0])) },
  DebugProps: optional(DEBUG_PROPERTIES, (value) => !(value instanceof Map && value.has('DebuggerABIVersion'))),
});

const METADATA = exactly({
  Version: required(list(u32)),
  Printf: optional(list(string)),
  Kernels: optional(list(KERNEL)),
});

/** Reads a directive's text or a note's. Throws a `YamlError` that names the key at fault. */
export const parseV2Metadata = (yaml: string): MsgpackMap => conform(new YamlDocument(yaml, (text) => text), METADATA);

/** The note's text, as a byte string. */
export const printV2Metadata = (metadata: MsgpackMap): string => printYaml(metadata, { schema: true });
