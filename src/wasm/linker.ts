/** Compiles functions, and joins each to its callees. A routine is compiled once, so it is optimised once too. */
import { engine, type Linked, type Memory } from './engine.js';
import type { Callee, Expr, Type } from './expression.js';
import { FunctionWriter } from './function-writer.js';
import { MAX_PAGES, moduleOf } from './module.js';

/** A callee in WebAssembly. Its body is written when some code first needs it. */
export interface Routine extends Callee {
  write(writer: FunctionWriter, ...params: Expr[]): void;
}

/** A callee in JavaScript. It is given the context of the linker, and then its arguments. */
export interface HostFunction<Context = unknown> extends Callee {
  invoke(context: Context, ...args: number[]): unknown;
}

export const routine = (name: string, params: readonly Type[], result: Type, write: Routine['write']): Routine => ({
  name,
  params,
  result,
  write,
});

export const hostFunction = <Context = unknown>(
  name: string,
  params: readonly Type[],
  result: Type,
  invoke: HostFunction<Context>['invoke'],
): HostFunction<Context> => ({ name, params, result, invoke });

export const newMemory = (): Memory => new (engine().Memory)({ initial: 1, maximum: MAX_PAGES, shared: true });

export class Linker<Context> {
  private readonly linked = new Map<string, unknown>();

  constructor(
    private readonly memory: Memory,
    private readonly context: Context,
  ) {}

  compile(writer: FunctionWriter, label?: string): Linked {
    const { Module, Instance } = engine();
    const env: Record<string, unknown> = { memory: this.memory };
    for (const { callee, index } of writer.callees.values()) env[index] = this.resolve(callee);
    return new Instance(new Module(moduleOf(writer, label)), { env }).exports.run;
  }

  resolve(callee: Callee): Linked {
    const linked = this.linked.get(callee.name) ?? this.link(callee as Routine | HostFunction<Context>);
    this.linked.set(callee.name, linked);
    return linked as Linked;
  }

  private link(callee: Routine | HostFunction<Context>): unknown {
    if ('invoke' in callee) return callee.invoke.bind(undefined, this.context);
    const writer = new FunctionWriter(callee.params, callee.result);
    callee.write(writer, ...writer.params);
    return this.compile(writer, callee.name);
  }
}
