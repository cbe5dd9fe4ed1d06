/** Wraps a function in a module of its own, which imports a shared memory and all that the function calls. */
import { Sink } from '../core/bytes/sink.js';
import { type Callee, Type } from './expression.js';
import type { FunctionWriter } from './function-writer.js';
import { writeUnsigned } from './leb128.js';

export const PAGE_BYTES = 0x10000;
export const MAX_PAGES = 0x10000;

enum Section {
  Custom = 0,
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Code = 10,
}

const HEADER = Uint8Array.of(0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const FUNCTION_TYPE = 0x60;
const [FUNCTION_KIND, MEMORY_KIND] = [0, 2];
const SHARED_WITH_MAXIMUM = 3;
const END = 0x0b;
const FUNCTION_NAMES = 1;

function sized(out: Sink, write: (contents: Sink) => void): void {
  const contents = new Sink();
  write(contents);
  writeUnsigned(out, contents.length);
  out.append(contents.view());
}

function list<T>(out: Sink, items: readonly T[], write: (item: T, index: number) => void): void {
  writeUnsigned(out, items.length);
  items.forEach(write);
}

/** `text` is ASCII. */
const name = (out: Sink, text: string): void => list(out, [...text], (char) => out.u8(char.charCodeAt(0)));

/** The imports are `env.memory`, and each callee under its index in `env`. The export is `run`, and profilers show `label`. */
export function moduleOf(writer: FunctionWriter, label = 'run'): Uint8Array<ArrayBuffer> {
  const out = new Sink(writer.code.length + 512);
  const section = (id: Section, write: (contents: Sink) => void) => {
    out.u8(id);
    sized(out, write);
  };
  const callees = [...writer.callees.values()].map(({ callee }) => callee);
  const own: Callee = { name: 'run', params: writer.params.map(({ type }) => type), result: writer.result };
  out.append(HEADER);
  section(Section.Type, (types) =>
    list(types, [...callees, own], ({ params, result }) => {
      types.u8(FUNCTION_TYPE);
      for (const each of [params, result === Type.Void ? [] : [result]]) list(types, each, (type) => types.u8(type));
    }),
  );
  section(Section.Import, (imports) =>
    list(imports, [...callees, undefined], (callee, index) => {
      name(imports, 'env');
      name(imports, callee ? `${index}` : 'memory');
      const description = callee ? [FUNCTION_KIND, index] : [MEMORY_KIND, SHARED_WITH_MAXIMUM, 1, MAX_PAGES];
      for (const number of description) writeUnsigned(imports, number);
    }),
  );
  section(Section.Function, (functions) => list(functions, [own], () => writeUnsigned(functions, callees.length)));
  section(Section.Export, (exports) =>
    list(exports, [own], () => {
      name(exports, own.name);
      exports.u8(FUNCTION_KIND);
      writeUnsigned(exports, callees.length);
    }),
  );
  section(Section.Code, (bodies) =>
    list(bodies, [own], () =>
      sized(bodies, (body) => {
        list(body, writer.localTypes.slice(own.params.length), (type) => body.u16(1 | (type << 8)));
        body.append(writer.code.view());
        body.u8(END);
      }),
    ),
  );
  section(Section.Custom, (custom) => {
    name(custom, 'name');
    custom.u8(FUNCTION_NAMES);
    sized(custom, (names) =>
      list(names, [own], () => {
        writeUnsigned(names, callees.length);
        name(names, label);
      }),
    );
  });
  return out.view() as Uint8Array<ArrayBuffer>;
}
