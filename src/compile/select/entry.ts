/** What a function starts with, and how it ends. */
import { constant, instruction, type Register, register } from '../../isa/instruction.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import { kernelPreloads, type Preloads } from '../../object/abi/preloads.js';
import { Prologue, scratchSetup } from '../../object/abi/prologue.js';
import type { Preload } from '../../object/headers/preloaded-registers.js';
import { resourcesOf } from '../../target/resources.js';
import {
  FRAME_POINTER,
  IMPLICIT_INPUTS,
  RETURN_ADDRESS,
  SCRATCH_BUFFER,
  STACK_POINTER,
} from '../abi/calling-convention.js';
import { countPreloadedWords, preloadedWord } from '../abi/preload.js';
import { type Home, type Node, Op } from '../ir/node.js';
import { wordConstant } from '../machine/code.js';
import { PASS_FRAME } from '../machine/operations.js';
import { putInHomes } from './calls.js';
import { liftLdsBound } from './instructions.js';
import type { Selector } from './selector.js';

type Location = Omit<Preload, 'name'>;

/** gfx1250 must be told to replay the accesses of a clause one by one: bit 25 of MODE. */
const REPLAY_MODE = instruction('s_setreg_imm32_b32', [], [constant(1 | (25 << 6)), constant(1)]);

/** From gfx12 on, these are in place in any function. */
const TRAP_TEMPORARIES: Readonly<Record<string, Location>> = {
  workgroup_id_x: { file: 'ttmp', first: 9, count: 1 },
  workgroup_id_y: { file: 'ttmp', first: 7, count: 1, bits: { shift: 0, width: 16 } },
  workgroup_id_z: { file: 'ttmp', first: 7, count: 1, bits: { shift: 16, width: 16 } },
  cluster_ids: { file: 'ttmp', first: 6, count: 1 },
  wave_info: { file: 'ttmp', first: 8, count: 1 },
};

export class Entry {
  /** Only for a kernel. */
  preloads: Preloads | undefined = undefined;
  private readonly locations = new Map<string, Location>();
  private readonly copies = new Map<string, Register>();
  private returnAddress: Register | undefined = undefined;
  private callersFrame: Register | undefined = undefined;

  constructor(private readonly s: Selector) {}

  /** `inputs` are those that a kernel must have the hardware fill, for itself or for what it calls. */
  begin(inputs: ReadonlySet<string>, hasScratch: boolean): void {
    const { s } = this;
    const { frame, settings } = s.func;
    if (s.isa.has('ids-in-ttmps'))
      for (const [name, location] of Object.entries(TRAP_TEMPORARIES)) this.locations.set(name, location);
    frame.buffer = settings.isKernel ? this.beginKernel(inputs, hasScratch) : this.beginFunction();
    // Every real register is read before a virtual one can take its place.
    const [scalars, vectors] = [0, 1].map((imm) =>
      s.block.nodes.filter((node) => node.op === Op.Input && node.imm === imm),
    );
    const copies = scalars.map((node) => this.read(node));
    if (frame.movesStack) this.moveStack();
    for (const node of vectors) copies.push(this.read(node));
    for (const [i, node] of [...scalars, ...vectors].entries()) this.unpack(node, copies[i]);
    const needsBound =
      s.isa.has('lds-bound-in-m0') && s.body.blocks.some((block) => block.nodes.some((node) => mayUseLds(s, node)));
    if (needsBound) liftLdsBound(s);
  }

  end(node: Node): void {
    const { s, returnAddress, callersFrame } = this;
    if (!returnAddress) {
      s.push(s.operation('s_endpgm'), [], []);
      return;
    }
    const results = putInHomes(s, node.args, node.detail as readonly Home[]);
    if (callersFrame) {
      s.copy(STACK_POINTER, FRAME_POINTER);
      s.copy(FRAME_POINTER, callersFrame);
    }
    s.copy(RETURN_ADDRESS, returnAddress);
    s.push(s.operation('s_set_pc_i64'), [], [RETURN_ADDRESS, ...results]);
  }

  private beginKernel(inputs: ReadonlySet<string>, hasScratch: boolean): Register | undefined {
    const { func } = this.s;
    const { target } = func.settings;
    this.preloads = kernelPreloads(target, inputs, hasScratch, countPreloadedWords(inputs));
    const prologue = new Prologue(target, 'kernel', this.preloads.preloads);
    if (hasScratch) prologue.setUpScratch(scratchSetup(target, 'kernel'));
    func.prologue = [...(func.isa.has('gfx1250') ? [REPLAY_MODE] : []), ...prologue.instructions];
    Object.assign(func.filled, { s: prologue.firstFree.s, v: prologue.firstFree.v });
    for (const preload of this.preloads.preloads) this.locations.set(preload.name, preload);
    const { first = 0, count = 0 } = this.locations.get('kernarg_preload') ?? {};
    for (let i = 0; i < count; i++) this.locations.set(preloadedWord(i), { file: 's', first: first + i, count: 1 });
    const buffer = prologue.registers.scratch_buffer;
    return buffer && register('s', buffer.first, 4);
  }

  private beginFunction(): Register | undefined {
    const { s, locations } = this;
    const { frame, settings } = s.func;
    for (const [name, location] of IMPLICIT_INPUTS) if (!locations.has(name)) locations.set(name, location);
    for (const [i, axis] of ['x', 'y', 'z'].entries()) {
      locations.set(`workitem_id_${axis}`, { file: 'v', first: 31, count: 1, bits: { shift: 10 * i, width: 10 } });
    }
    this.returnAddress = s.temp('s', 2);
    s.copy(this.returnAddress, RETURN_ADDRESS);
    frame.base = frame.movesStack ? FRAME_POINTER : STACK_POINTER;
    if (frame.movesStack) {
      this.callersFrame = s.gather('s', [FRAME_POINTER]);
      s.copy(FRAME_POINTER, STACK_POINTER);
    }
    return resourcesOf(settings.target.processor).architectedFlatScratch ? undefined : SCRATCH_BUFFER;
  }

  private moveStack(): void {
    const { s } = this;
    const { frame } = s.func;
    if (frame.buffer && frame.buffer.index !== 0) {
      s.copy(SCRATCH_BUFFER, frame.buffer);
      frame.buffer = SCRATCH_BUFFER;
    }
    s.push(PASS_FRAME, [], []);
  }

  private read(node: Node): Register {
    const { s } = this;
    const source = this.sourceOf(node);
    // Several IDs may be packed into one register.
    const key = `${source.file}${source.index} ${node.size}`;
    const known = this.copies.get(key);
    if (known) return known;
    const copy = s.temp(node.imm === 1 ? 'v' : 's', node.size);
    s.copy(copy, source);
    this.copies.set(key, copy);
    return copy;
  }

  private sourceOf({ detail, size }: Node): Register {
    if (detail === 'frame') return this.s.func.frame.base as Register;
    if (typeof detail === 'string') {
      const { file, first } = this.locations.get(detail) as Location;
      return register(file, first, size);
    }
    const { place, index } = detail as Home;
    return register(place === 's' ? 's' : 'v', index);
  }

  private unpack(node: Node, copy: Register): void {
    const { s } = this;
    const bits = typeof node.detail === 'string' ? this.locations.get(node.detail)?.bits : undefined;
    if (node.detail === 'frame' && s.func.frame.buffer)
      s.become(node, 's_lshr_b32', copy, wordConstant(Math.log2(s.isa.wavefrontSize)));
    else if (!bits) s.define(node, copy);
    else if (bits.shift === 0) s.become(node, `${copy.file}_and_b32`, wordConstant(2 ** bits.width - 1), copy);
    else if (copy.file === 's') s.become(node, 's_bfe_u32', copy, wordConstant(bits.shift | (bits.width << 16)));
    else s.become(node, 'v_bfe_u32', copy, wordConstant(bits.shift), wordConstant(bits.width));
  }
}

function mayUseLds(s: Selector, node: Node): boolean {
  const { op } = node;
  if (op === Op.Machine) return s.operation(node.machine.op).unit === 'ds';
  if (op < Op.Load || op > Op.Atomic) return op === Op.Custom || op === Op.Call;
  return node.access.space === AddressSpace.Local || node.access.space === AddressSpace.Flat;
}
