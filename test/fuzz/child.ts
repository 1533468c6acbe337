import { rmSync, writeSync } from 'node:fs';
import { Dice } from './mutate.js';
import type { Plan, Progress } from './run.js';
import { TARGETS } from './targets.js';

/** Buffers lie outside the heap and its cap. */
const MOST_RESIDENT_KB = 1024 * 1024;
/** The first runs, which are all that `npm test` makes, stay small. */
const LIGHT_RUNS = 50;
const HEAVY_EVERY = 20;

const { seed, runs, only, path, after }: Plan = JSON.parse(process.argv[2] as string);
// Written at once, so that the parent knows the input even if it never returns.
const tell = (progress: Progress): number => writeSync(1, `${JSON.stringify(progress)}\n`);

let position = 0;
for (const [number, { name, weight, attempt }] of TARGETS.entries()) {
  if (only && !only.split(',').includes(name)) continue;
  for (let index = 0; index < runs * weight; index++) {
    if (++position <= after) continue;
    tell({ started: { name, index, position } });
    const heavy = index >= LIGHT_RUNS * weight && index % (HEAVY_EVERY * weight) === 0;
    const dice = new Dice(Math.imul(seed, 0x9e3779b1) ^ Math.imul(index * 16 + number, 0x85ebca6b), heavy);
    try {
      tell({ taken: await attempt(dice, `${path}-${position}`) });
      rmSync(`${path}-${position}`, { force: true });
    } catch (error) {
      tell({ fault: String(error instanceof Error ? error.stack : error).slice(0, 600) });
    }
    if (process.resourceUsage().maxRSS > MOST_RESIDENT_KB) throw new Error('Over 1 GB was resident.');
  }
}
