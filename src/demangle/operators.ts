/** The operators: their codes in the ABI, their spelling, and their place in the grammar of C++. */

/**
 * The productions of the C++ standard's clause [expr], from the start symbol down. Each one derives the next, so an
 * expression can stand without parentheses wherever the grammar asks for its own production or an earlier one.
 */
const PRODUCTIONS = [
  'expression',
  'assignment',
  'conditional',
  'logical-or',
  'logical-and',
  'inclusive-or',
  'exclusive-or',
  'and',
  'equality',
  'relational',
  'compare',
  'shift',
  'additive',
  'multiplicative',
  'pm',
  'cast',
  'unary',
  'postfix',
  'primary',
] as const;

export type Production = (typeof PRODUCTIONS)[number];

export function derives(wanted: Production, actual: Production): boolean {
  return PRODUCTIONS.indexOf(wanted) <= PRODUCTIONS.indexOf(actual);
}

/** A rule of the form `production: left symbol right`. */
export interface BinaryOperator {
  symbol: string;
  production: Production;
  left: Production;
  right: Production;
}

function rule(production: Production, left: Production, right: Production, symbols: Record<string, string>) {
  return Object.entries(symbols).map(([code, symbol]) => [code, { symbol, production, left, right }] as const);
}

export const BINARY_OPERATORS: ReadonlyMap<string, BinaryOperator> = new Map([
  ...rule('expression', 'expression', 'assignment', { cm: ',' }),
  // The standard allows a logical-or-expression on the left, but `llvm-cxxfilt` puts one in parentheses.
  ...rule('assignment', 'logical-and', 'assignment', {
    aS: '=',
    mL: '*=',
    dV: '/=',
    rM: '%=',
    pL: '+=',
    mI: '-=',
    rS: '>>=',
    lS: '<<=',
    aN: '&=',
    eO: '^=',
    oR: '|=',
  }),
  ...rule('logical-or', 'logical-or', 'logical-and', { oo: '||' }),
  ...rule('logical-and', 'logical-and', 'inclusive-or', { aa: '&&' }),
  ...rule('inclusive-or', 'inclusive-or', 'exclusive-or', { or: '|' }),
  ...rule('exclusive-or', 'exclusive-or', 'and', { eo: '^' }),
  ...rule('and', 'and', 'equality', { an: '&' }),
  ...rule('equality', 'equality', 'relational', { eq: '==', ne: '!=' }),
  ...rule('relational', 'relational', 'compare', { lt: '<', gt: '>', le: '<=', ge: '>=' }),
  ...rule('compare', 'compare', 'shift', { ss: '<=>' }),
  ...rule('shift', 'shift', 'additive', { ls: '<<', rs: '>>' }),
  ...rule('additive', 'additive', 'multiplicative', { pl: '+', mi: '-' }),
  ...rule('multiplicative', 'multiplicative', 'pm', { ml: '*', dv: '/', rm: '%' }),
  ...rule('pm', 'pm', 'cast', { ds: '.*', pm: '->*' }),
]);

export const UNARY_OPERATORS: ReadonlyMap<string, string> = new Map(
  Object.entries({ ps: '+', ng: '-', ad: '&', de: '*', co: '~', nt: '!', pp: '++', mm: '--' }),
);

/** The operators that have a syntax of their own in an expression. */
const OTHER_OPERATORS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    nw: ' new',
    na: ' new[]',
    dl: ' delete',
    da: ' delete[]',
    aw: ' co_await',
    pt: '->',
    cl: '()',
    ix: '[]',
    qu: '?',
  }),
);

/** The name of the function that overloads an operator, such as `operator+`. */
export function operatorFunctionName(code: string): string | undefined {
  if (code === 'ds') return undefined;
  const symbol = BINARY_OPERATORS.get(code)?.symbol ?? UNARY_OPERATORS.get(code) ?? OTHER_OPERATORS.get(code);
  return symbol && `operator${symbol}`;
}
