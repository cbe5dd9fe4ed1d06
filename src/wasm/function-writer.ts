/** Writes the body of one function: structured control flow around statements, which are graphs of expressions. */
import { Sink } from '../core/bytes/sink.js';
import { assign, type Callee, Expr, Kind, NO_ARGS, NO_LOCAL, type Operand, Type, toExpr } from './expression.js';
import { writeSigned, writeUnsigned } from './leb128.js';

enum Opcode {
  Unreachable = 0x00,
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  Else = 0x05,
  End = 0x0b,
  Br = 0x0c,
  BrIf = 0x0d,
  BrTable = 0x0e,
  Return = 0x0f,
  Call = 0x10,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
}

/** Where a branch can go: the end of a block, or the start of a loop. It is the depth of that construct. */
export type Label = number;

/** Expressions are shared between writers, so the marks that tell one visit from another are too. */
let visits = 0;

const isTrivial = ({ kind }: Expr): boolean => kind === Kind.Integer || kind === Kind.Local;

export class FunctionWriter {
  readonly code = new Sink(1024);
  /** With the parameters. */
  readonly localTypes: Type[];
  readonly params: readonly Expr[];
  /** In the order of their indices. */
  readonly callees = new Map<string, { readonly callee: Callee; readonly index: number }>();
  private readonly freeLocals = new Map<Type, number[]>();
  private depth = 0;
  private visit = 0;

  constructor(
    params: readonly Type[],
    readonly result: Type,
  ) {
    this.localTypes = [...params];
    this.params = params.map((type, index) => new Expr(Kind.Local, Opcode.LocalGet, type, NO_ARGS, index));
  }

  /** Computes a value now, and gives the variable that holds it. */
  variable(value: Operand): Expr {
    const { type } = toExpr(value);
    const variable = new Expr(Kind.Local, Opcode.LocalGet, type, NO_ARGS, this.allocate(type));
    this.set(variable, value);
    return variable;
  }

  /** An engine's time for each branch grows with the number of locals, so a long function must reuse them. */
  release(variable: Expr): void {
    this.free(variable.type, variable.immediate);
  }

  set(variable: Expr, value: Operand): void {
    this.run(assign(variable, value));
  }

  /** Executes statements in order. What they share is computed where it is first needed. */
  run(...statements: readonly Expr[]): void {
    this.visit = ++visits;
    for (const statement of statements) this.count(statement);
    for (const statement of statements) this.emit(statement);
  }

  /** Computes the parts of `statements` that do not vary, and then writes `loop`, in which they are at hand. */
  hoist(statements: readonly Expr[], loop: () => void): void {
    const invariants: Expr[] = [];
    const visit = ++visits;
    const find = (expr: Expr): void => {
      if (expr.visit === visit || isTrivial(expr)) return;
      expr.visit = visit;
      if (expr.varies || expr.type === Type.Void) for (const arg of expr.args) find(arg);
      else invariants.push(expr);
    };
    for (const statement of statements) find(statement);
    const locals = invariants.map(({ type }) => this.allocate(type));
    this.run(...invariants.map((expr, i) => new Expr(Kind.Assignment, Opcode.LocalSet, Type.Void, [expr], locals[i])));
    for (const [i, expr] of invariants.entries()) {
      expr.local = locals[i];
      expr.isPinned = true;
    }
    loop();
    for (const expr of invariants) {
      expr.isPinned = false;
      this.forget(expr);
    }
  }

  /** Opens a block, which `end` closes. */
  openBlock(): Label {
    return this.open(Opcode.Block, Type.Void);
  }

  end(): void {
    this.code.u8(Opcode.End);
    this.depth--;
  }

  block(body: (exit: Label) => void): void {
    body(this.openBlock());
    this.end();
  }

  /** The body runs once, unless it branches to `again`. */
  loop(body: (again: Label) => void): void {
    body(this.open(Opcode.Loop, Type.Void));
    this.end();
  }

  if(condition: Expr, then: () => void, otherwise?: () => void): void {
    this.run(condition);
    this.open(Opcode.If, Type.Void);
    then();
    if (otherwise) {
      this.code.u8(Opcode.Else);
      otherwise();
    }
    this.end();
  }

  branch(label: Label): void {
    this.instruction(Opcode.Br, this.depth - label);
  }

  branchIf(condition: Expr, label: Label): void {
    this.run(condition);
    this.instruction(Opcode.BrIf, this.depth - label);
  }

  /** An index past the end takes the last label. */
  branchTable(index: Expr, labels: readonly Label[]): void {
    this.run(index);
    this.instruction(Opcode.BrTable, labels.length - 1);
    for (const label of labels) writeUnsigned(this.code, this.depth - label);
  }

  return(value?: Operand): void {
    if (value !== undefined) this.run(toExpr(value));
    this.code.u8(Opcode.Return);
  }

  unreachable(): void {
    this.code.u8(Opcode.Unreachable);
  }

  private open(opcode: Opcode, type: Type): Label {
    this.code.u8(opcode);
    this.code.u8(type);
    return ++this.depth;
  }

  private instruction(opcode: Opcode, immediate: number): void {
    this.code.u8(opcode);
    writeUnsigned(this.code, immediate);
  }

  private allocate(type: Type): number {
    return this.freeLocals.get(type)?.pop() ?? this.localTypes.push(type) - 1;
  }

  private free(type: Type, local: number): void {
    const free = this.freeLocals.get(type);
    if (free) free.push(local);
    else this.freeLocals.set(type, [local]);
  }

  private forget(expr: Expr): void {
    this.free(expr.type, expr.local);
    expr.local = NO_LOCAL;
  }

  private count(expr: Expr): void {
    if (expr.isPinned || expr.kind === Kind.Early) return;
    if (expr.visit === this.visit) {
      expr.uses++;
      return;
    }
    expr.visit = this.visit;
    expr.uses = 1;
    const { args } = expr;
    for (let i = 0; i < args.length; i++) this.count(args[i]);
  }

  /** Leaves the value on the stack. */
  private emit(expr: Expr): void {
    if (expr.local !== NO_LOCAL) {
      this.instruction(Opcode.LocalGet, expr.local);
      if (!expr.isPinned && --expr.uses === 0) this.forget(expr);
    } else if (expr.kind === Kind.Early) {
      this.precompute(expr.args[0]);
    } else {
      this.compute(expr);
      if (--expr.uses > 0 && !isTrivial(expr)) {
        expr.local = this.allocate(expr.type);
        this.instruction(Opcode.LocalTee, expr.local);
      }
    }
  }

  private precompute(expr: Expr): void {
    if (expr.visit !== this.visit || expr.uses === 0 || expr.local !== NO_LOCAL || isTrivial(expr)) return;
    this.compute(expr);
    expr.local = this.allocate(expr.type);
    this.instruction(Opcode.LocalSet, expr.local);
  }

  private compute(expr: Expr): void {
    const { code } = this;
    const { kind, opcode, args, immediate, detail } = expr;
    if (kind === Kind.Fallback) {
      this.fallback(expr);
      return;
    }
    for (let i = 0; i < args.length; i++) this.emit(args[i]);
    if (opcode > 0xff) this.instruction(opcode >> 16, opcode & 0xffff);
    else code.u8(opcode);
    if (kind === Kind.Plain) return;
    const bytes = detail as readonly number[];
    if (kind === Kind.Integer) writeSigned(code, immediate);
    else if (kind === Kind.Bytes) for (let i = 0; i < bytes.length; i++) code.u8(bytes[i]);
    else if (kind === Kind.Call) writeUnsigned(code, this.indexOf(detail as Callee));
    else if (kind === Kind.Memory) {
      code.u8(bytes[0]);
      writeUnsigned(code, immediate);
      if (bytes.length > 1) code.u8(bytes[1]);
    } else writeUnsigned(code, immediate);
  }

  private fallback({ args, type, detail }: Expr): void {
    // A value that only one arm computed would be missing after the other.
    for (let i = 1; i < args.length; i++) this.precompute(args[i]);
    this.emit(args[0]);
    this.open(Opcode.If, type);
    for (let i = 2; i < args.length; i++) this.emit(args[i]);
    this.instruction(Opcode.Call, this.indexOf(detail as Callee));
    this.code.u8(Opcode.Else);
    this.emit(args[1]);
    this.end();
  }

  private indexOf(callee: Callee): number {
    const known = this.callees.get(callee.name) ?? { callee, index: this.callees.size };
    this.callees.set(callee.name, known);
    return known.index;
  }
}
