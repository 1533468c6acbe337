// How text is made alike for a search. The database does the same to its columns, whatever its locale.

/** The accents that NFKD sets apart from their letters. */
export const ACCENTS = '[\u0300-\u036f]';

/** Small letters that NFKD leaves whole, and what people type for them. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };

export function fold(text: string): string {
  const bare = text.normalize('NFKD').replace(new RegExp(ACCENTS, 'g'), '');
  return [...bare.toLowerCase()].map((letter) => PLAIN[letter] ?? letter).join('');
}

/** The replacements that turn text without accents into `folded`, if it is that in any spelling. */
export function foldingTo(folded: string): [from: string, to: string][] {
  const letters = [...new Set([...folded, ...Object.keys(PLAIN)])];
  const spellings = new Set([...letters, ...letters.map((letter) => letter.toUpperCase()), 'ẞ']);
  return [...spellings]
    .map((letter): [string, string] => [letter, fold(letter)])
    .filter(([from, to]) => [...from].length === 1 && from !== to);
}
