/** A slot is the memory of one work-group that is running: its LDS, and its waves' registers and scratch. */
import { alignUp } from '../../core/numbers.js';
import { call, type Expr, Type } from '../../wasm/expression.js';
import type { FunctionWriter } from '../../wasm/function-writer.js';
import { i32, i32x4, v128 } from '../../wasm/instructions.js';
import { routine } from '../../wasm/linker.js';
import { Field, POISON, stateBytes } from '../state/layout.js';
import type { Plan } from '../state/plan.js';

const { I32, Void } = Type;

/** The widest load, which may run this far past the end of any block of memory. */
export const PADDING = 64;

type Sizes = Pick<Plan, 'code' | 'wavesPerGroup' | 'ldsBytes' | 'scratchBytes'>;

export function slotLayout({ code, wavesPerGroup, ldsBytes, scratchBytes }: Sizes) {
  const lds = alignUp(ldsBytes + PADDING, 256);
  // An odd number of cache lines, so that the lanes' scratch does not compete for one set of the CPU's cache.
  const scratchStride = scratchBytes && alignUp(scratchBytes + PADDING, 128) + 64;
  const state = stateBytes(code);
  const wave = alignUp(state + scratchStride * code.wavefrontSize, 256);
  return { lds, scratchStride, state, wave, bytes: lds + wave * wavesPerGroup };
}

const STEP = 64;

/** Writes a loop that stores `bytes` bytes, rounded up to a multiple of `STEP`. */
function storing(writer: FunctionWriter, to: Expr, bytes: Expr, valueAt: (done: Expr, offset: number) => Expr): void {
  const done = writer.variable(0);
  writer.block((end) =>
    writer.loop((again) => {
      writer.branchIf(i32.ge_u(done, bytes), end);
      const at = i32.add(to, done);
      writer.run(...[0, 16, 32, 48].map((offset) => v128.store(at, offset, valueAt(done, offset))));
      writer.set(done, i32.add(done, STEP));
      writer.branch(again);
    }),
  );
}

/** The engines' own fill and copy take a slow path for shared memory. */
export const FILL_POISON = routine('poison', [I32, I32], Void, (writer, to, bytes) => {
  const poison = writer.variable(i32x4.splat(POISON));
  storing(writer, to, bytes, () => poison);
});

const COPY = routine('copy', [I32, I32, I32], Void, (writer, to, from, bytes) =>
  storing(writer, to, bytes, (done, offset) => v128.load(i32.add(from, done), offset)),
);

/** It takes a wave's state, its template, the size of that, the addresses of LDS and scratch, and the count of lanes. */
export const START_WAVE = routine(
  'start wave',
  new Array(6).fill(I32),
  Void,
  (writer, state, template, bytes, lds, scratch, lanes) => {
    const used = writer.variable(i32.load(state, Field.ScratchUsed));
    writer.run(
      call(COPY, state, template, Field.Base),
      call(COPY, i32.add(state, Field.Vectors), i32.add(template, Field.Vectors), i32.sub(bytes, Field.Vectors)),
      i32.store(state, Field.Lds, lds),
      i32.store(state, Field.Scratch, scratch),
    );
    writer.if(used, () =>
      writer.loop((again) => {
        writer.run(call(FILL_POISON, scratch, used));
        writer.set(scratch, i32.add(scratch, i32.load(state, Field.ScratchStride)));
        writer.set(lanes, i32.sub(lanes, 1));
        writer.branchIf(lanes, again);
      }),
    );
  },
);
