// Timing and printing, for the other benchmarks.

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** No two rounds have the same number, so that they can send different texts. */
export type Work = (round: number) => Promise<unknown>;

let round = 0;

async function millisecondsEach(work: Work): Promise<number> {
  const [start, first] = [performance.now(), round];
  do await work(round++);
  while (performance.now() - start < 100);
  return (performance.now() - start) / (round - first);
}

/** Times the two in turn, so that a change in the machine's load falls on both. */
export async function compare(name: string, ours: Work, theirs: Work): Promise<void> {
  const pairs: [number, number][] = [];
  while (pairs.length < 5) pairs.push([await millisecondsEach(ours), await millisecondsEach(theirs)]);
  const [a, b, ratio] = [median(pairs.map(([a]) => a)), median(pairs.map(([, b]) => b)), median(pairs.map(([a, b]) => b / a))];
  console.log(`${name}: ${a.toFixed(2)} ms against ${b.toFixed(2)} ms, ${ratio.toFixed(1)}x`);
}
