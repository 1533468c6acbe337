import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 100;

const lettersOf = (name: string): string =>
  name.slice(0, LONGEST_COMPARED).toLowerCase().replace(/[_-]/g, '');

/** The known name that was most likely meant. Null when there is none to choose from. */
export function nearestName(given: string, known: readonly string[]): string | null {
  const letters = lettersOf(given);
  // As a share of the length, or every short name would be near.
  const gaps = known
    .map(lettersOf)
    .map((other) => distance(letters, other) / (letters.length + other.length));
  return known[gaps.indexOf(Math.min(...gaps))] ?? null;
}
