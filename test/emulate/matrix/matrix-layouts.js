// Where each GPU keeps the elements of its matrices, as [lane, position among the lane's elements].

const div = (a, b) => Math.floor(a / b);

/** `t` counts the stored elements of a row of A, and `k` those of a column of B. */
function cdna({ blocks, m, depth, terms, bits, d }) {
  const groups = 64 / (m * blocks);
  function factor(block, i, k, count, width) {
    const held = count / groups;
    // Eight registers of bytes or halves are two halves of the matrix, one after the other.
    if (held * width === 256) {
      const [lane, position] = factor(block, i, k % (count / 2), count / 2, width);
      return [lane, position + (k < count / 2 ? 0 : held / 2)];
    }
    return [i + m * (block + blocks * div(k, held)), k % held];
  }
  const a = (block, i, t) => factor(block, i, t, terms, bits[0]);
  return {
    a,
    index: a,
    b: (block, j, k) => factor(block, j, k, depth, bits[1]),
    sum(block, i, j) {
      if (d === 'f64') return m === 4 ? [16 * i + 4 * block + j, 0] : [16 * (i % 4) + j, div(i, 4)];
      if (m === 4) return [4 * block + j, i];
      if (m === 16) return [16 * div(i, 4) + j, 4 * block + (i % 4)];
      return [32 * (div(i, 4) % 2) + j, 16 * block + 4 * div(i, 8) + (i % 4)];
    },
    scale: (i, number) => [i + m * number, 0],
  };
}

/** `row` is that of D, whose lanes use their own copies of the factors. */
function rdna3(_, lanes) {
  const copies = lanes / 16;
  const factor = (_block, i, k, row) => [16 * (row % copies) + i, k];
  return { a: factor, b: factor, sum: (_block, i, j) => [16 * (i % copies) + j, div(i, copies)] };
}

/** The halves of a wave32 take turns to hold `run` elements. */
const alternating = (run) => (_block, i, k) => [16 * (div(k, run) % 2) + i, run * div(k, 2 * run) + (k % run)];

function rdna4({ depth, terms, bits: [width] }, lanes) {
  function factor(count) {
    if (width === 16) return lanes === 32 ? alternating(count / 4) : quarters(count, [0, 1, 2, 3]);
    return lanes === 32 || count * width === 64 ? alternating(count / 2) : quarters(count, [0, 2, 1, 3]);
  }
  const quarters = (count, order) => (_block, i, k) => [16 * order[div(4 * k, count)] + i, k % (count / 4)];
  const rows = lanes === 32 ? alternating(8) : quarters(16, [0, 2, 1, 3]);
  return { a: factor(terms), index: factor(terms), b: factor(depth), sum: (block, i, j) => rows(block, j, i) };
}

function gfx1250({ depth, terms, bits }) {
  const runs = { 32: 2, 16: 8, 8: 16, 6: 32, 4: 32 };
  /** Rows from 16 on follow the `held` elements of the others. */
  const stacked = (place, held) => (block, i, k) => {
    const [lane, position] = place(block, i % 16, k);
    return [lane, position + held * div(i, 16)];
  };
  return {
    a: stacked(alternating(runs[bits[0]]), terms / 2),
    index: alternating(terms / 2),
    b: alternating((runs[bits[1]] * depth) / terms),
    sum: (_block, i, j) => [16 * (div(i, 8) % 2) + j, (i % 8) + 8 * div(i, 16)],
    scale: (i, number) => [i, number],
  };
}

export function layoutsOn(gpu, shape, lanes) {
  const family = /^gfx9/.test(gpu) ? cdna : /^gfx11[05]/.test(gpu) ? rdna3 : /^gfx125/.test(gpu) ? gfx1250 : rdna4;
  return family(shape, lanes);
}
