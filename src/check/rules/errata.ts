/** Instructions that some GPUs run wrongly whatever surrounds them. No guard helps, so a compiler must avoid them. */
import { Code } from '../../isa/registers.js';
import { Flag, findAccess, firstOf, overlaps, registerName, sizeOf } from '../../isa/summary/access.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import type { Routine } from '../../program/flow/routine.js';
import { addressesOf, anyOp } from '../../sync/hazards/conditions.js';
import { isAmong } from '../../sync/hazards/rules.js';
import type { Report } from '../findings.js';
import type { Program } from '../program.js';

interface Place {
  readonly program: Program;
  readonly routine: Routine;
  readonly index: number;
}

interface Erratum {
  readonly name: string;
  readonly gpus: string;
  concerns(kind: Kind): unknown;
  /** The message, if this instruction has the fault. */
  find(summary: Summary, place: Place): string | false;
  readonly fix: string;
}

const offsetOf = ({ instruction }: Summary): number => instruction.modifiers.offset ?? 0;
const isScratch = ({ definition }: Kind): boolean => definition.encoding === 'SCRATCH';
const addressIn = ({ accesses }: Summary, file: Flag): boolean => findAccess(accesses, Flag.Address | file) !== 0;
const CLAUSE_LENGTH = 0x3f;

/** Whether a kernel that may run the routine allocates no VGPR after this one. */
function isLastVgpr(code: number, { program, routine }: Place): boolean {
  const reaches = (from: Routine) => {
    const all = new Set([from]);
    for (const { callees } of all) for (const callee of callees) all.add(callee);
    return all.has(routine);
  };
  return [...program.kernels].some(([{ header }, own]) => header.vgprs === code - Code.Vgpr + 1 && reaches(own));
}

/** Each erratum is known from LLVM, which works around it. */
const ERRATA: readonly Erratum[] = [
  {
    name: 'mad64-overlap',
    gpus: 'gfx11',
    concerns: anyOp('v_mad_co_{u64_u32,i64_i32}').test,
    find({ accesses, instruction: { uses } }, { program, routine }) {
      const result = findAccess(accesses, Flag.Write | Flag.Vector);
      const source = accesses.find((access) => access & Flag.Read && overlaps(access, result));
      // A compiler that wants only the low word leaves the high word of the addend undefined, and may reuse it.
      const isUndefined =
        program.isCompiled &&
        uses[2].kind === 'register' &&
        source &&
        sizeOf(source) > 1 &&
        firstOf(source) < firstOf(result);
      return (
        source !== undefined &&
        !isUndefined &&
        `the result overlaps the source ${registerName(routine.machine, source)}`
      );
    },
    fix: 'give the result registers of its own',
  },
  {
    name: 'shift64-last-vgpr',
    gpus: 'cdna2',
    concerns: anyOp('v_{lshlrev_b64,lshrrev_b64,ashrrev_i64}').test,
    find({ instruction: { uses } }, place) {
      const [amount] = uses;
      const isLast =
        amount.kind === 'register' &&
        amount.file === 'v' &&
        amount.index % 8 === 7 &&
        isLastVgpr(Code.Vgpr + amount.index, place);
      return isLast && `the amount of this 64-bit shift is in v${amount.index}, the last VGPR that the kernel has`;
    },
    fix: 'put the amount in another register, or allocate more VGPRs',
  },
  {
    name: 'flat-offset',
    gpus: 'gfx10.1',
    concerns: ({ tags }) => tags.has('flat'),
    find: (summary) => offsetOf(summary) !== 0 && 'this GPU ignores the offset of a flat access to global memory',
    fix: 'add the offset to the address',
  },
  {
    name: 'scratch-offset',
    gpus: 'gfx9-cdna2',
    concerns: isScratch,
    find: (summary) =>
      offsetOf(summary) < 0 && addressIn(summary, Flag.Scalar) && 'a negative offset from an SGPR faults on this GPU',
    fix: 'add the offset to the address',
  },
  {
    name: 'scratch-offset',
    gpus: 'gfx10.1',
    concerns: isScratch,
    find: (summary) =>
      offsetOf(summary) < 0 &&
      offsetOf(summary) % 4 !== 0 &&
      addressIn(summary, Flag.Vector) &&
      'a negative offset from a VGPR must be a multiple of 4 on this GPU',
    fix: 'add the offset to the address',
  },
  {
    name: 'scratch-swizzle',
    gpus: 'gfx11-gfx11.7',
    concerns: isScratch,
    // The low bits of the registers are not known, but a compiler has proved that they make no carry.
    find: (summary, { program }) =>
      !program.isCompiled &&
      offsetOf(summary) % 4 !== 0 &&
      addressIn(summary, Flag.Scalar) &&
      addressIn(summary, Flag.Vector) &&
      'this goes to the wrong address if the low two bits of the VGPR and of the other parts make a carry',
    fix: 'add the SGPR to the VGPR first',
  },
  {
    name: 'lds-alignment',
    gpus: 'gfx10.1',
    concerns: anyOp('ds_{load,store}_b{64,96,128}').test,
    find: (summary, { program }) =>
      !program.isCompiled &&
      offsetOf(summary) % (summary.kind.definition.op.endsWith('64') ? 8 : 16) !== 0 &&
      'in WGP mode, an LDS access of several words goes wrong unless its address is aligned to its size',
    fix: 'align the offset, use smaller accesses, or build for CU mode',
  },
  {
    name: 'inst-prefetch',
    gpus: 'gfx10.1',
    concerns: anyOp('s_set_inst_prefetch_distance').test,
    find: () => 'changing the prefetch distance may hang this GPU',
    fix: 'remove it',
  },
  {
    name: 'nsa-clause',
    gpus: 'gfx10.1',
    concerns: anyOp('s_clause').test,
    find: (summary, { program, routine, index }) =>
      program.instructions
        .slice(index + 1, Math.min(index + 2 + (immediateOf(summary) & CLAUSE_LENGTH), routine.end))
        .some((each) => each.kind.tags.has('image') && addressesOf(each) > 0) &&
      'an image instruction with a list of addresses may give wrong results within a clause',
    fix: 'end the clause before the image instruction',
  },
  {
    name: 'export-priority',
    gpus: 'gfx11.5',
    concerns: ({ unit }) => unit === 'export',
    find(_, { program, routine, index }) {
      const next = index + 1 < routine.end ? program.instructions[index + 1] : undefined;
      const isLowered = next?.kind.definition.op === 's_setprio' && immediateOf(next) === 0;
      return (
        next?.kind.unit !== 'export' && !isLowered && 'the last export of a run must lower the priority of its wave'
      );
    },
    fix: "run at 's_setprio 2', and follow the exports with 's_setprio 0', a wait for expcnt and two 's_nop 0'",
  },
];

export const ERRATUM_NAMES: readonly string[] = [...new Set(ERRATA.map(({ name }) => name))];

export function errata(program: Program, report: Report): void {
  const own = ERRATA.filter(({ gpus }) => isAmong(gpus, program.image.target.processor));
  const errataOf = perKind((kind) => own.filter(({ concerns }) => concerns(kind)));
  for (const routine of own.length > 0 ? program.routines : []) {
    if (![...routine.kinds].some((kind) => errataOf(kind).length > 0)) continue;
    for (let index = routine.start; index < routine.end; index++) {
      const summary = program.instructions[index];
      for (const { name, find, fix } of errataOf(summary.kind)) {
        const message = find(summary, { program, routine, index });
        if (!message) continue;
        report({ case: name, severity: 'warning', message, fix, causeKey: `in ${routine.entry}` }, program.spot(index));
      }
    }
  }
}
