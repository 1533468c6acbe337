import { gzipSync } from 'node:zlib';
import fc from 'fast-check';

/** Mulberry32. Each input has its own, so that it can be made again from its number alone. */
export class Dice {
  constructor(
    private state: number,
    /** Whether this input may grow to megabytes. */
    readonly heavy: boolean,
  ) {}

  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  draw<Value>(arbitrary: fc.Arbitrary<Value>): Value {
    return fc.sample(arbitrary, { seed: this.below(2 ** 31), numRuns: 1 })[0] as Value;
  }
}

const WORDS =
  String.raw`1e999 -1e999 1e308 -1e308 5e-324 -0 -1 0 9007199254740993 4294967296 2147483648 1e15 NaN
  Infinity 0x10 1,5 null true [] {} [[]] "" " \ \N \. \000 a\x00b \xff "\u0000" "\ud800" __proto__ "__proto__"
  constructor "constructor" {"__proto__":1} {"toString":1} {"invalid":true} 0000-00-00 9999-12-31 2025-02-30
  "9999-12-31T23:59:59Z" "0001-01-01T00:00:00+23:59" "2025-01-01T23:59:60Z"`.split(/\s+/);
const TOKENS = [...WORDS, '', '\0', '\t', '\r', '\n', '\xef\xbb\xbf', '\xed\xa0\x80', '\xf0\x9f\x9a\x97'];
const FILLERS = [' ', '9', 'a', ',', '\t', '"', '\\', '\\0', '[', '{', '0,', '{},', '1.', '\n', 'x\n', '\0'];
const LENGTHS = [
  '\xff\xff\xff\x7f',
  '\xff\xff\xff\xff',
  '\x7f\xff\xff\xff',
  '\0\0\0\0',
  '\xfe\xff\xff\xff\x07',
];
const SPANS = [/"[^"\n]{0,80}"|[\w.+-]+/g, /[^\t,\n]+/g, /-?\d+(\.\d+)?/g];
const JSON_VALUE = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });
/** Tokens are looked for only this far, so that mutating a grown input stays cheap. */
const SEARCHED = 20_000;

/** Bytes are held as Latin-1 text, which has the handier methods. */
type Mutation = (text: string, dice: Dice) => string;

const splice = (text: string, at: number, count: number, added: string): string =>
  text.slice(0, at) + added + text.slice(at + count);

function replacing(make: Mutation, spans = SPANS): Mutation {
  return (text, dice) => {
    const found = [...text.slice(0, SEARCHED).matchAll(dice.pick(spans))];
    if (found.length === 0) return text;
    const { 0: old, index } = dice.pick(found);
    return splice(text, index, old.length, make(old, dice));
  };
}

function repeated(unit: string, dice: Dice): string {
  const bytes = dice.pick(dice.heavy ? [250_000, 250_000, 250_000, 1e6, 15e6, 40e6] : [40, 300, 3000]);
  return unit.repeat(Math.ceil(bytes / unit.length));
}

function nested(dice: Dice): string {
  const depth = dice.pick([31, 33, 12_000]);
  const [open, close] = dice.oneIn(2) ? ['[', ']'] : ['{"a":', '}'];
  return `${open.repeat(depth)}1${close.repeat(depth)}`;
}

const structure = (dice: Dice): string =>
  dice.oneIn(2) ? nested(dice) : Buffer.from(JSON.stringify(dice.draw(JSON_VALUE))).toString('latin1');

const ON_BYTES: Mutation[] = [
  (text, dice) => splice(text, dice.below(text.length), 1, String.fromCharCode(dice.below(256))),
  (text, dice) => splice(text, dice.below(text.length), 1, dice.pick(['\0', '\x01', '\x7f', '\xff'])),
  (text, dice) => splice(text, dice.below(text.length), dice.pick([0, 1, 4]), dice.pick(LENGTHS)),
  (text, dice) => splice(text, dice.below(text.length), 4, dice.pick(LENGTHS).slice(0, 4)),
  (text, dice) => splice(text, dice.below(text.length), dice.pick([1, 9, text.length]), ''),
  (text, dice) => splice(text, dice.below(text.length), 0, text.slice(dice.below(text.length)).slice(0, 99)),
];

const ON_TOKENS: Mutation[] = [
  replacing((_, dice) => dice.pick(TOKENS)),
  replacing((_, dice) => dice.pick(TOKENS)),
  replacing((_, dice) => structure(dice)),
  replacing((_, dice) => `{"extra":${structure(dice)},`, [/\{/g]),
  replacing((line, dice) => line.repeat(dice.pick([0, 2, 5])), [/[^\n]+\n?/g]),
];

const GROWING: Mutation[] = [
  replacing((old, dice) => splice(old, dice.below(old.length + 1), 0, repeated(dice.pick(FILLERS), dice))),
  replacing((old, dice) => old + repeated(dice.pick(FILLERS), dice), [/[[\n]/g]),
];

export function mutateBytes(sample: Buffer, dice: Dice): Buffer {
  let text = sample.toString('latin1');
  for (let left = dice.below(3); left >= 0; left--) text = dice.pick(ON_BYTES)(text, dice);
  return Buffer.from(text, 'latin1');
}

/** Keeps the length, so that the offsets in a file still lead to its parts. */
export function mutateInPlace(sample: Buffer, dice: Dice): Buffer {
  const bytes = Buffer.from(sample);
  const patch = dice.oneIn(2) ? dice.pick(LENGTHS) : String.fromCharCode(dice.below(256));
  bytes.write(patch, dice.below(bytes.length), 'latin1');
  return bytes;
}

export function mutateText(sample: Buffer, dice: Dice): Buffer {
  let text = sample.toString('latin1');
  for (let left = dice.below(3); left >= 0 && !dice.heavy; left--) {
    text = dice.pick(dice.oneIn(5) ? ON_BYTES : ON_TOKENS)(text, dice);
  }
  if (dice.heavy || dice.oneIn(6)) text = dice.pick(GROWING)(text, dice);
  return Buffer.from(text, 'latin1');
}

/** Also zips, damages the zip, or changes the encoding. A heavy input zips to about a thousandth. */
export function mutateFile(sample: Buffer, dice: Dice): Buffer {
  const bytes = mutateText(sample, dice);
  if (dice.heavy || dice.oneIn(10)) return gzipSync(bytes);
  if (dice.oneIn(15)) return mutateBytes(gzipSync(bytes), dice);
  return dice.oneIn(15) ? Buffer.from(`\uFEFF${bytes}`, 'utf16le') : bytes;
}
