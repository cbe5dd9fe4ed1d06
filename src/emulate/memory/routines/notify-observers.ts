/** Notifies a wave's observers of an access whose addresses the fast path has resolved. */
import { assign, call, type Expr, Type } from '../../../wasm/expression.js';
import type { FunctionWriter } from '../../../wasm/function-writer.js';
import { i32 } from '../../../wasm/instructions.js';
import { routine } from '../../../wasm/linker.js';
import { Field, Fixed } from '../../state/layout.js';
import type { Wave } from '../../state/wave.js';
import { forEachLane } from '../../translate/instructions/lanes.js';
import { SERVE } from '../../translate/region.js';
import type { Access } from '../access.js';

/** The kind of memory that an access has reached, as far as observers care. */
export enum Reached {
  /** Scratch or constant memory, in which nothing can race. */
  Nothing,
  Global,
  Lds,
}

const REACHED_BITS = 2;

/** It takes a wave's state, EXEC and the place of the lanes that a buffer's range leaves out. It counts the others. */
const LIST_LANES = routine('list lanes', [Type.I32, Type.I64, Type.I32], Type.I32, (writer, state, exec, nowhere) => {
  const count = writer.variable(0);
  forEachLane(writer, exec, (lane) => {
    const place = i32.load(i32.add(state, i32.shl(lane, 2)), Field.Places);
    writer.run(
      i32.store8(count, Fixed.TouchedLanes, lane),
      i32.store(i32.shl(count, 2), Fixed.TouchedPlaces, place),
      assign(count, i32.add(count, i32.ne(place, nowhere))),
    );
  });
  writer.return(count);
});

/** Writes the call of a `service` that runs `notifyObservers`. */
export function writeNotification(
  writer: FunctionWriter,
  { direction }: Access,
  [state, exec, service, reached]: readonly Expr[],
): void {
  writer.if(reached, () => {
    const count = call(LIST_LANES, state, exec, direction === 'store' ? i32.add(state, Field.Sink) : Fixed.Zeros);
    writer.variable(call(SERVE, service, i32.or(i32.shl(count, REACHED_BITS), reached)));
  });
}

/** `listed` holds the count of the lanes, above the bits of a `Reached`. */
export function notifyObservers(wave: Wave, access: Access, listed: number): void {
  const { touch, observers } = wave;
  touch.begin(access, access.isPair ? access.size >> 1 : access.size, 0);
  touch.count = listed >> REACHED_BITS;
  if (!(listed & Reached.Lds)) for (const each of observers) each.touchGlobal?.(wave, touch);
  else for (const each of observers) each.touchLds?.(wave, touch);
  if (!access.isPair) return;
  for (let i = 0; i < touch.count; i++) touch.places[i] += touch.size;
  for (const each of observers) each.touchLds?.(wave, touch);
}
