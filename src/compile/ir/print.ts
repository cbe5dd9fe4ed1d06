/** The SSA form as text, for finding a miscompile. */
import type { Body } from './body.js';
import { BOOL, type Node, Op, VOID } from './node.js';

function nameOf(node: Node): string {
  if (node.op === Op.Undef) return 'undef';
  return node.isConstant ? (node.size === BOOL ? `${node.imm !== 0}` : `0x${node.bits.toString(16)}`) : `%${node.id}`;
}

function describe(node: Node): string {
  const { op, size, args, imm, extra, detail } = node;
  const result =
    size === VOID ? '' : `${nameOf(node)}:${size === BOOL ? 'bool' : size}${node.isDivergent ? ' divergent' : ''} = `;
  const named = typeof detail === 'object' && 'kind' in detail ? detail.name : JSON.stringify(detail);
  return [
    result + Op[op],
    args.map(nameOf).join(', '),
    imm ? `imm ${imm}` : '',
    extra ? `extra ${extra}` : '',
    named ?? '',
  ]
    .filter(Boolean)
    .join(' ');
}

export function printBody({ blocks }: Body): string {
  const lines = blocks.flatMap((block) => {
    const labels = (others: readonly (typeof block)[]) => others.map((other) => `b${blocks.indexOf(other)}`).join(', ');
    const branch = `go ${block.condition ? `${nameOf(block.condition)} ? ` : ''}${labels(block.successors)}`;
    const statements = [...block.phis, ...block.nodes].map(describe).concat(block.successors.length > 0 ? branch : []);
    return [`${labels([block])}: ; from ${labels(block.predecessors)}`, ...statements.map((line) => `  ${line}`)];
  });
  return `${lines.join('\n')}\n`;
}
