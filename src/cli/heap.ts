import { setFlagsFromString } from 'node:v8';

/** On a machine with memory to spare, V8 lets garbage grow to four times what is in use before it collects. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=40');
}
