/** WebAssembly code as a graph of expressions. An expression that several others use is computed once. */

/** The value of each is its code in the binary format. */
export enum Type {
  Void = 0x40,
  V128 = 0x7b,
  F64 = 0x7c,
  F32 = 0x7d,
  I64 = 0x7e,
  I32 = 0x7f,
}

/** Something that code can call. Its name identifies it, so two callees with one name must do the same. */
export interface Callee {
  readonly name: string;
  readonly params: readonly Type[];
  readonly result: Type;
}

/** The kind of immediate that follows an expression's opcode. */
export enum Kind {
  Plain,
  /** `immediate` is an i32 or i64 constant. */
  Integer,
  /** `immediate` is the number of a local, which is read. */
  Local,
  /** `immediate` is the number of a local, which is written. */
  Assignment,
  /** `immediate` is an offset, and `detail` the alignment and any lane. */
  Memory,
  /** `detail` is bytes, such as a lane or a shuffle's pattern. */
  Bytes,
  /** `detail` is the callee. */
  Call,
  /** The arguments are a condition, the usual value, and the arguments of the callee that gives the value otherwise. */
  Fallback,
  /** Computes its argument now if something uses it later. */
  Early,
}

export const NO_LOCAL = -1;

export class Expr {
  /** Whether it depends on a variable that changes from one turn of a loop to the next. */
  varies = false;
  // The writer of a function keeps its notes in these, since a map would double the time that it takes.
  visit = 0;
  uses = 0;
  local = NO_LOCAL;
  isPinned = false;

  /** `opcode` has any prefix in bits 16 to 23. */
  constructor(
    readonly kind: Kind,
    readonly opcode: number,
    readonly type: Type,
    readonly args: readonly Expr[],
    readonly immediate = 0,
    readonly detail: readonly number[] | Callee | undefined = undefined,
  ) {
    for (let i = 0; i < args.length; i++) if (args[i].varies) this.varies = true;
  }
}

/** A number stands for an i32 constant. */
export type Operand = Expr | number;

export const NO_ARGS: readonly Expr[] = [];

export const toExpr = (operand: Operand): Expr =>
  typeof operand === 'number' ? new Expr(Kind.Integer, 0x41, Type.I32, NO_ARGS, operand | 0) : operand;

export const call = (callee: Callee, ...args: Operand[]): Expr =>
  new Expr(Kind.Call, 0x10, callee.result, args.map(toExpr), 0, callee);

/** `usual`, unless the i32 `condition` is not zero. Only then is `callee` called for the value. */
export const withFallback = (usual: Expr, condition: Expr, callee: Callee, args: readonly Expr[]): Expr =>
  new Expr(Kind.Fallback, 0, usual.type, [condition, usual, ...args], 0, callee);

/** A statement that keeps a load ahead of a store to the same place. */
export const early = (load: Expr): Expr => new Expr(Kind.Early, 0, Type.Void, [load]);

export const assign = (variable: Expr, value: Operand): Expr =>
  new Expr(Kind.Assignment, 0x21, Type.Void, [toExpr(value)], variable.immediate);

/** Both values are computed. */
export function select(condition: Expr, ifTrue: Operand, ifFalse: Operand): Expr {
  const first = toExpr(ifTrue);
  return new Expr(Kind.Plain, 0x1b, first.type, [first, toExpr(ifFalse), condition]);
}
