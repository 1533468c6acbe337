import { expect, test } from 'vitest';
import { parseNumber, writeNumber } from '../../clients/web/src/kit/numbers.js';
import { quantity } from '../../src/domain/rules/format.js';
import { chosenUnits, UNIT_CHOICES, unitsOf } from '../../src/domain/units.js';

test('each unit is chosen apart from the others, and follows `units` otherwise', () => {
  const units = unitsOf({ units: 'imperial', temperature_unit: 'celsius', pressure_unit: 'kpa' });
  expect(quantity(16_093.44, 'm', units)).toBe('10 mi');
  expect(quantity(26.8224, 'm/s', units)).toBe('60 mph');
  expect(quantity(21.5, 'degC', units)).toBe('21.5 °C');
  expect(quantity(290_000, 'Pa', units)).toBe('290 kPa');
  expect(units.efficiency.label).toBe('Wh/mi');
});

test.each(['furlong', 'constructor', 7, null, ['mi'], { mi: true }])('%j names no unit', (distance_unit) => {
  expect(chosenUnits({ units: 'metric', distance_unit }).distance_unit).toBe('km');
});

test.each([
  ['wh_per_km', 160],
  ['wh_per_mi', 257.495],
  ['kwh_per_100_km', 16],
  ['km_per_kwh', 6.25],
  ['mi_per_kwh', 3.8836],
] as const)('0.16 Wh/m in %s is %d', (name, figure) => {
  const { fromSi, toSi } = UNIT_CHOICES.consumption_unit[name];
  expect(fromSi(0.16)).toBeCloseTo(figure, 3);
  expect(toSi(figure)).toBeCloseTo(0.16, 4);
});

test('a drive that gained energy has no distance per kWh', () => {
  expect([0, -0.02].map(UNIT_CHOICES.consumption_unit.mi_per_kwh.fromSi)).toEqual([Number.NaN, Number.NaN]);
});

test.each([
  ['en-US', { '1,250.00': 1250, ' 1250.5 ': 1250.5, '.5': 0.5, '-3': -3, '1,000,000': 1e6 }],
  ['de', { '1.250,00': 1250, '0,30': 0.3, '−2,5': -2.5 }],
  ['fr', { '1 250,5': 1250.5, '1\u202f250': 1250 }],
  ['es', { '1.250': 1250 }],
  ['de-CH', { "1'250.50": 1250.5, '1’250': 1250 }],
  ['en-IN', { '1,25,000': 125_000 }],
  ['ar-EG', { '١٢٫٥': 12.5 }],
])('%s reads its own numbers', (locale, numbers) => {
  for (const [text, value] of Object.entries(numbers)) {
    expect(parseNumber(text, locale), text).toBe(value);
    expect(parseNumber(writeNumber(value, 20, locale), locale), text).toBe(value);
  }
});

test.each([
  [
    'en-US',
    ['1,25', '0,250', '12,50.0', '1.250,00', '1,', ',250', '1 2', '1.2.3', '1e3', '12 km', '-', '.', '--1'],
  ],
  ['de', ['0.30', '1.25', '1,250.00', '12.3456']],
  ['fr', ['1.5', '12 50', '9'.repeat(17)]],
])('%s refuses what it could misread', (locale, texts) => {
  expect(texts.filter((text) => parseNumber(text, locale) !== undefined)).toEqual([]);
});
