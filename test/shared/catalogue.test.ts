import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NEWER_FIELDS, OWN_FIELDS } from '../../src/domain/signals/fields.js';
import { decodeEntry, decodeValue, Refusal, SIGNALS } from '../../src/domain/signals/index.js';
import { toMicros } from '../../src/domain/time.js';

const SHARED = new URL('../../../shared/', import.meta.url);
const linesOf = (path: string) => readFileSync(new URL(path, SHARED), 'utf8').trim().split(/\r?\n/);
const listOf = (cell = '') => cell.split('|').filter(Boolean);
const unitOf = (cell = '') => (cell === '' || cell === '?' ? null : cell);

/** Polled too, though the vendor's list gives no path. */
const ALSO_POLLED: Record<string, string> = {
  DriverSeatOccupied: 'vehicle_state.is_user_present',
  EnergyRemaining: 'charge_state.energy_remaining',
  ModuleTempMax: 'charge_state.module_temp_max',
  ModuleTempMin: 'charge_state.module_temp_min',
};

const rows = linesOf('signals.csv')
  .slice(1)
  .map((line) => {
    const [name = '', type, sourceUnit, unit, group, values, paths] = line.split(',');
    return {
      name,
      type,
      sourceUnit,
      unit,
      group,
      values: listOf(values),
      paths: listOf(paths || ALSO_POLLED[name]),
    };
  });

test("the catalogue is the vendor's list and our own fields", () => {
  const names = [...rows.map((row) => row.name), ...NEWER_FIELDS.values(), ...OWN_FIELDS];
  expect([...SIGNALS.keys()].sort()).toEqual(names.sort());
  for (const { name, type, sourceUnit, unit, group, values, paths } of rows) {
    expect(SIGNALS.get(name), name).toMatchObject({
      type: values.length > 0 ? 'enum' : type,
      sourceUnit: type === 'number' ? unitOf(sourceUnit) : null,
      unit: unitOf(unit),
      group,
      polledPaths: paths,
    });
  }
});

test('every enum spelling decodes to its catalogue value, or to null', () => {
  for (const { name, values } of rows) {
    const real = values.filter((value) => !/(Unknown|Invalid|SNA)$/.test(value));
    expect(real.map((value) => decodeValue(name, value))).toEqual(SIGNALS.get(name)?.values);
    for (const value of values.filter((other) => !real.includes(other))) {
      expect(decodeValue(name, value), value).toBeNull();
    }
  }
});

test.each(['recordings', 'scenarios'])('nothing in the %s is refused', (folder) => {
  const now = toMicros('2100-01-01T00:00:00Z');
  const results = readdirSync(new URL(folder, SHARED))
    .filter((file) => file.endsWith('.jsonl'))
    .flatMap((file) => linesOf(`${folder}/${file}`))
    .flatMap((line) => decodeEntry(JSON.parse(line), now));
  expect(results.length).toBeGreaterThan(100);
  expect(results.filter((result) => result instanceof Refusal)).toEqual([]);
});
