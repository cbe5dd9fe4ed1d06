import { describe, expect, test } from 'vitest';
import { formsOf } from '../../src/codec/catalog.js';
import { Decoder } from '../../src/codec/decoder.js';
import { dualForms } from '../../src/codec/forms/vector/dual.js';
import { Code } from '../../src/emulate/schedule/code-cache.js';
import { findTranslator, leftOutAs } from '../../src/emulate/translate/support.js';
import { InstructionSet } from '../../src/isa/instruction-set.js';
import { findProcessor, PROCESSORS } from '../../src/target/processors.js';
import { Linker, newMemory } from '../../src/wasm/linker.js';
import { codecFor, DISTINCT, wordsOf } from '../codec/harness.js';
import { instructionsOf, pick, randomSource, randomWords } from '../codec/random-words.js';

const isEmulated = ({ major }) => major >= 7;

test('every row has a translator or a place among those that are left out', () => {
  const missing = PROCESSORS.filter(isEmulated).flatMap((processor) =>
    instructionsOf(new InstructionSet(processor, processor.major >= 10 ? 32 : 64))
      .filter((row) => !findTranslator(row) && !leftOutAs(row))
      .map(({ name }) => `${processor.name} ${name}`),
  );
  expect(missing).toEqual([]);
});

const SUBTARGETS = [
  ...DISTINCT.filter((name) => isEmulated(findProcessor(name))),
  ...['gfx1030', 'gfx1100', 'gfx1201'].map((name) => `${name}+wavefrontsize64`),
];

/** Running these always ends a launch. */
const FAULTS = ['s_code_end', 's_sendmsghalt', 'v_illegal'];

/** Only a few values of these rows' operands are run, which random words seldom hit. */
const OPERANDS = {
  s_trap: '3',
  s_sethalt: '0',
  s_sendmsg: 'sendmsg(MSG_INTERRUPT)',
  s_sendmsg_rtn_b32: 's0, sendmsg(MSG_RTN_GET_REALTIME)',
  s_sendmsg_rtn_b64: 's[0:1], sendmsg(MSG_RTN_GET_REALTIME)',
  s_getreg_b32: 's0, hwreg(HW_REG_STATUS)',
  s_setreg_b32: 'hwreg(HW_REG_MODE), s0',
  s_setreg_imm32_b32: 'hwreg(HW_REG_MODE), 0',
  ...Object.fromEntries(['vm', 'vs', 'exp', 'lgkm'].map((counter) => [`s_waitcnt_${counter}cnt`, 'null, 0'])),
};

const RDNA4 = new InstructionSet(findProcessor('gfx1200'), 32);

/** The assembler follows LLVM in taking the products of RDNA 4 for gfx1250, whose hardware lacks them. */
const isLacking = (machine, { name }) => machine.has('gfx1250') && RDNA4.find(name)?.encoding === 'WMMA';

/** Random words may break a rule or name a form that the emulator declines, so a row is tried until one translates. */
const MOST_TRIES = 2000;

/** The bits of MODE for rounding, denormals, clamping and overflow. */
const FLOAT_MODES = 0x8003ff;

describe.each(SUBTARGETS)('%s', (name) => {
  test('every row translates to a valid module', () => {
    const codec = codecFor(name);
    const decoder = new Decoder(codec.target);
    const { machine } = decoder;
    const random = randomSource(Number.parseInt(name.slice(3), 16) + name.length);
    const linker = new Linker(newMemory(), {});
    const [endProgram] = wordsOf(codec.encode('s_endpgm'));
    const errors = [];

    function translates(words) {
      const size = decoder.decode(new Uint8Array(words.buffer), 0, words.byteLength);
      if (size === 0) return false;
      const image = new Uint8Array(Int32Array.of(...words.subarray(0, size / 4), endProgram).buffer);
      const layout = {
        program: 0,
        processor: machine.processor.name,
        wavefrontSize: machine.wavefrontSize,
        vgprs: 256,
        agprs: 256,
        executable: [[0, image.length]],
      };
      const mode = random() & FLOAT_MODES;
      try {
        const { region } = new Code(layout, random() & 7 ? 'none' : 'blocks', linker).entry({ pc: 0, mode }, image);
        // An instruction that is declined ends its block with a fault, and so nothing leaves the region.
        return region.exits.length > 0;
      } catch (error) {
        errors.push(`${codec.decode(words)?.text} in mode ${mode}: ${error.message}`);
        return true;
      }
    }

    const rows = instructionsOf(machine).filter((row) => !leftOutAs(row) && !isLacking(machine, row));
    const duals = rows.filter(({ encoding }) => encoding === 'VOPD');

    function formsWith(row) {
      if (row.encoding !== 'VOPD')
        return formsOf(machine, row, row.traits.has('true16-only') ? { syntaxes: ['halves'] } : undefined);
      return duals.flatMap((other) => [...dualForms(machine, row, other), ...dualForms(machine, other, row)]);
    }

    function hasSample(row) {
      if (row.name in OPERANDS) return translates(wordsOf(codec.encode(`${row.name} ${OPERANDS[row.name]}`)));
      // Only wave32 has dual issue.
      if (row.encoding === 'VOPD' && machine.wavefrontSize === 64) return true;
      const forms = formsWith(row);
      for (let i = 0; i < MOST_TRIES; i++) {
        if (translates(randomWords(random, pick(random, forms))) || FAULTS.includes(row.op)) return true;
      }
      return false;
    }

    const declined = rows.filter((row) => !hasSample(row)).map((row) => row.name);
    expect(errors.slice(0, 10)).toEqual([]);
    expect(declined).toEqual([]);
  });
});
