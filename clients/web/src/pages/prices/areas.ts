import type { Options } from '../../kit';

/** The areas whose code does not begin with their country's, and those that a number alone would not tell apart. */
const NAMES: Record<string, string> = {
  A: 'Eastern England',
  B: 'East Midlands',
  C: 'London',
  D: 'Merseyside and North Wales',
  E: 'West Midlands',
  F: 'North East England',
  G: 'North West England',
  H: 'Southern England',
  J: 'South East England',
  K: 'South Wales',
  L: 'South West England',
  M: 'Yorkshire',
  N: 'Southern Scotland',
  P: 'Northern Scotland',
  'DE-LU': 'Germany and Luxembourg',
  DK1: 'Denmark, west',
  DK2: 'Denmark, east',
  GER: 'Germany',
  TEL: 'Romania',
};

const COUNTRIES = new Intl.DisplayNames('en', { type: 'region' });

export function areaName(area: string): string {
  const country = /^[A-Z]{2}/.exec(area)?.[0];
  const name = NAMES[area] ?? (country && COUNTRIES.of(country));
  return name ? `${name} (${area})` : area;
}

export function areaOptions(areas: readonly string[]): Options<string> {
  return areas
    .map((value) => ({ value, label: areaName(value) }))
    .sort((a, b) => a.label.localeCompare(b.label));
}
