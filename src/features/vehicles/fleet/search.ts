import { fold } from '../../../domain/folding.js';
import type { Vehicle } from './schema.js';

/** Text as a search compares it: by its words, and joined so that "B-VT 12" is "bvt12". */
interface Phrase {
  folded: string;
  words: string[];
  joined: string;
}

/** What a vehicle can be found by. */
export interface Searchable {
  name: Phrase;
  labels: Phrase[];
  model: string;
  vin: string;
}

/** Shorter parts of a VIN are shared by much of a fleet. */
const VIN_END = 3;
const VIN_PART = 5;

function phrase(text: string): Phrase {
  const folded = fold(text).trim();
  const parts = folded.match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
  return { folded, words: parts.map((part) => part.replace(/^0+(?=\d)/, '')), joined: parts.join('') };
}

export function searchable({ display_name, labels, model, vin }: Vehicle): Searchable {
  return {
    name: phrase(display_name ?? ''),
    labels: Object.values(labels).map(phrase),
    model: phrase(model ?? '').joined,
    vin: vin.toLowerCase(),
  };
}

/** Sorts as people count: "Van 9" before "Van 10". */
export function nameKey({ display_name, vin }: Vehicle): string {
  return fold((display_name ?? vin).slice(0, 60)).replace(/\d+/g, (digits) => digits.padStart(8, '0'));
}

/** Gives how well a vehicle fits the text, 0 being best, or null if it does not. */
export function ranking(text: string): (car: Searchable) => number | null {
  const { folded, words, joined } = phrase(text);
  if (!joined) return ({ name }) => (name.folded.includes(folded) ? 0 : null);
  const begins = ({ words: own }: Phrase, word: string): boolean => own.some((one) => one.startsWith(word));
  // A number that only begins one in a label is chance: "Van 7" does not mean the van with the plate 7345.
  const inLabel = (label: Phrase, word: string): boolean =>
    /^\d/.test(word) ? label.words.includes(word) : begins(label, word);
  const isOneWord = !/\s/.test(folded);
  const ways: ((car: Searchable) => boolean)[] = [
    ({ name, vin }) => name.folded === folded || vin === joined,
    ({ name, labels }) => name.joined === joined || labels.some((label) => label.joined === joined),
    ({ name }) => words.every((word) => name.words.includes(word)),
    ({ vin }) => joined.length >= VIN_END && vin.endsWith(joined),
    ({ name }) => words.every((word) => begins(name, word)),
    ({ name, labels }) =>
      words.every((word) => begins(name, word) || labels.some((label) => inLabel(label, word))),
    ({ name, labels }) => [name, ...labels].some((one) => one.joined.includes(joined)),
    ({ model, vin }) =>
      model.startsWith(joined) || (isOneWord && joined.length >= VIN_PART && vin.includes(joined)),
  ];
  return (car) => {
    const rank = ways.findIndex((fits) => fits(car));
    return rank < 0 ? null : rank;
  };
}
