import { readable } from '../../core/text/text.js';
import { formatExpression, formatName } from '../../expr/print.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import { Origin } from '../layout/tails.js';

/** Reads the rest of `symbol = expression`. */
export function assign(assembler: Assembler, symbol: AsmSymbol, redefinable: boolean): void {
  if (symbol.name === '.') {
    moveLocationCounter(assembler);
    return;
  }
  const { parser, object, input } = assembler;
  const at = parser.position();
  const deferred = parser.deferred();
  parser.end();
  if (deferred?.kind === 'specified')
    parser.fail("a symbol's value cannot have a suffix such as @rel32: put it where the symbol is used", at);
  const again = symbol.kind !== SymbolKind.Undefined;
  if (again && !(redefinable && symbol.redefinable))
    parser.fail(`'${readable(symbol.name)}' already has a value, which cannot change`, at);
  if (!again) input.chargeRecord();
  if (again) object.symbols.registerLast(symbol);
  else object.symbols.register(symbol);
  if (deferred) {
    symbol.assign(deferred);
    object.symbols.registerUses(deferred);
    object.assignedAt.set(symbol, input.locate(at));
  } else {
    symbol.assignConstant(parser.expressions.lo, parser.expressions.hi);
  }
  symbol.redefinable = redefinable;
  symbol.provisional = false;
  assembler.values?.assigned(symbol);
  assembler.listing?.line(
    `.set ${formatName(symbol.name)}, ${deferred ? formatExpression(deferred) : symbol.toBigInt()}`,
  );
}

function moveLocationCounter(assembler: Assembler): void {
  const { parser, object, input } = assembler;
  const target = parser.expression();
  parser.end();
  object.section.addTail(new Origin(object.section, target, 0, input.locate()));
  assembler.listing?.line(`.org ${formatExpression(target)}, 0`);
}
