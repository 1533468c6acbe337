import { readFileSync } from 'node:fs';
import type { RawSignal } from './app.js';

let vins = 0;

/** A Model 3's VIN that no other call in this file's run gives. */
export function newVin(): string {
  return `5YJ3E1EA7KF${String(++vins).padStart(6, '0')}`;
}

/** A scripted car of `test/fixtures/scenarios`, under the given VIN. */
export function scenario(name: string, vin: string): RawSignal[] {
  return readFileSync(new URL(`../fixtures/scenarios/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ ...JSON.parse(line), vin }));
}
