import { matchSorter, rankings } from 'match-sorter';

type Key<Item> = (keyof Item & string) | ((item: Item) => string | string[]);

/** The items that hold every word of the text, whatever their case and accents. The best match is first. */
export function search<Item>(items: readonly Item[], text: string, keys: readonly Key<Item>[]): Item[] {
  const words = text.split(/\s+/).filter(Boolean);
  if (words.length === 0) return [...items];
  const find = (among: readonly Item[], wanted: string): Item[] =>
    matchSorter(among, wanted, { keys, threshold: rankings.CONTAINS, baseSort: (a, b) => a.index - b.index });
  return [...new Set([...find(items, words.join(' ')), ...words.reduceRight(find, [...items])])];
}
