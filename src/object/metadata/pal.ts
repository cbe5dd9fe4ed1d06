import { readable } from '../../core/text/text.js';
import { orderedKeys } from '../../msgpack/key-order.js';
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import { encodeMsgpack } from '../../msgpack/writer.js';
import { encodeWords, NOTE_KINDS, type Note } from '../notes.js';
import { YamlDocument } from '../yaml/document.js';
import { printYaml } from '../yaml/printer.js';
import { parseInteger } from '../yaml/scalars.js';
import { palRegisterNames } from './pal-registers.js';

const PIPELINES = 'amdpal.pipelines';
const REGISTERS = '.registers';

/** The first pipeline. It is made if it is missing, as is its map of registers. */
function firstPipeline(root: MsgpackMap): MsgpackMap {
  const given = root.get(PIPELINES);
  const pipelines = Array.isArray(given) ? given : [];
  const pipeline: MsgpackMap = pipelines[0] instanceof Map ? pipelines[0] : new Map();
  pipelines[0] = pipeline;
  root.set(PIPELINES, pipelines);
  return pipeline;
}

/**
 * What a source tells the PAL driver. It is gathered from all its directives, and written in the form of the last:
 * a MessagePack document, or the older flat list of registers.
 */
export class PalMetadata {
  isLegacy = false;
  private root: MsgpackMap = new Map();
  private registers = new Map<number, MsgpackValue>();

  /** Replaces what was gathered so far. Throws a `YamlError`. */
  parse(yaml: string): void {
    const document = new YamlDocument(yaml);
    const { root } = document;
    if (!(root instanceof Map) && !(Array.isArray(root) && root.length === 0)) {
      throw document.errorAt([], 'the metadata must be a mapping');
    }
    this.isLegacy = false;
    this.root = root instanceof Map ? root : new Map();
    this.registers = new Map();
    const given = firstPipeline(this.root).get(REGISTERS);
    for (const [key, value] of given instanceof Map ? given : []) {
      // A name may follow the number, as in `0x2c0a (SPI_SHADER_PGM_RSRC1_PS)`.
      const number = typeof key === 'string' ? parseInteger(/^\w*/.exec(key)?.[0] ?? '') : key;
      if (typeof number !== 'number') {
        const message = `the register key '${readable(String(key))}' must start with a number`;
        throw document.errorAt([PIPELINES, 0, REGISTERS, key], message);
      }
      this.registers.set(number, value);
    }
  }

  /** One pair of the legacy form. The values given for one register are or-ed together. */
  setRegister(register: number, value: number): void {
    this.isLegacy = true;
    const earlier = this.registers.get(register);
    this.registers.set(register, (value | (typeof earlier === 'number' ? earlier : 0)) >>> 0);
  }

  /** The legacy form: each register, then its value. */
  words(): number[] {
    return orderedKeys(this.registers).flatMap((key) => [Number(key), Number(this.registers.get(Number(key))) >>> 0]);
  }

  note(): Note {
    if (this.isLegacy) return { ...NOTE_KINDS.NT_AMD_PAL_METADATA, description: encodeWords(this.words()) };
    return { ...NOTE_KINDS.NT_AMDGPU_METADATA, description: encodeMsgpack(this.document(this.registers)) };
  }

  /** The document, with the name of each known register after its number. */
  yaml(): string {
    const names = palRegisterNames();
    const label = (key: number) => (names.has(key) ? `0x${key.toString(16)} (${names.get(key)})` : key);
    const labelled = new Map([...this.registers].map(([key, value]) => [label(key), value]));
    return printYaml(this.document(labelled), { hex: true });
  }

  private document(registers: MsgpackMap): MsgpackMap {
    firstPipeline(this.root).set(REGISTERS, registers);
    return this.root;
  }
}
