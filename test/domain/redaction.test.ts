import { expect, test } from 'vitest';
import { Redactor, StreamRestorer } from '../../src/domain/redaction.js';
import { bound } from '../../src/features/helix/tools/bounds.js';

test.each([
  ['car 5YJ3E1EA7KF000001.', 'car [VIN_1].'],
  ['to a.b+c@example.co.uk.', 'to [EMAIL_1].'],
  ['at 37.49, -121.94', 'at [COORD_1], [COORD_2]'],
  ['near -121.944712', 'near [COORD_1]'],
  ['{"start_latitude":37.5}', '{"start_latitude":[COORD_1]}'],
  [`52°31'12"N and 13.4° E`, '[COORD_1] and [COORD_2]° E'],
  ['from 3500 Deer Creek Road to Hauptstraße 5a', 'from [PLACE_1] to [PLACE_2]'],
  ['at 12 rue de Rivoli today', 'at [PLACE_1] today'],
])('hides and restores %s', (text, hidden) => {
  const redactor = new Redactor();
  expect(redactor.text(text)).toBe(hidden);
  expect(redactor.text(hidden)).toBe(hidden);
  expect(redactor.restore(hidden)).toBe(text);
});

test('leaves times, amounts and temperatures alone', () => {
  const text = '2026-03-01T12:00:05.123456Z: 12.50 USD, 21.5°C, a 20 minute drive, 5 km on the road';
  expect(new Redactor().text(text)).toBe(text);
});

test('hides fields, and their values in earlier text, under placeholders that last', () => {
  const redactor = new Redactor();
  const data = {
    note: 'Left Aunt May (rear)',
    start_place: 'Aunt May (rear)',
    geofence_id: 4,
    fence: { name: 'Depot', latitude: 52, radius: 52 },
    signal: { field: 'DestinationName', value: 'Clinic' },
  };
  const hidden = redactor.json(data);
  expect(hidden).toEqual({
    note: 'Left [PLACE_1]',
    start_place: '[PLACE_1]',
    geofence_id: 4,
    fence: { name: '[PLACE_2]', latitude: '[COORD_1]', radius: 52 },
    signal: { field: 'DestinationName', value: '[PLACE_3]' },
  });
  expect(redactor.restoreJson(hidden)).toEqual(data);
  expect(new Redactor(redactor.values).text('52 km to the clinic')).toBe('52 km to the [PLACE_3]');
});

test('restores a placeholder wherever the stream splits it', () => {
  const redactor = new Redactor([{ kind: 'address', value: '$& Inn' }]);
  const text = 'At [PLACE_1], not [PLACE_12]: PLACE_1';
  for (let cut = 0; cut <= text.length; cut++) {
    const stream = new StreamRestorer(redactor);
    expect(stream.push(text.slice(0, cut)) + stream.push(text.slice(cut)) + stream.end()).toBe(
      'At $& Inn, not [PLACE_12]: $& Inn',
    );
  }
});

test('hides a restored value again when the model joined it to a word, or an error quoted it', () => {
  const first = new Redactor();
  first.json({ vin: '5YJ3E1EA7KF000001', latitude: 59.91273, place: 'The "Quince" Inn' });
  const said = 'x[VIN_1] 00[COORD_1] 1:[COORD_1] [PLACE_1]s';
  const next = new Redactor(first.values);
  expect(next.text(first.restore(said))).toBe(said);
  expect(next.text(JSON.stringify(first.restore('[PLACE_1]')))).not.toContain('Quince');
});

test("hides the places in live signals and alerts, and not every rule's name", () => {
  const ts = '2026-03-01T12:00:05Z';
  const rule = { name: 'Low battery', geofence_id: null };
  const hidden = new Redactor().json({
    signals: {
      Location: { value: { latitude: 59.91273, longitude: 10.74609 }, ts },
      DestinationName: { value: 'Quince Clinic', ts },
      RouteLine: { value: 'cXVpbmNl+/==', ts },
    },
    alert: { message: 'Red finished a drive at Pear Farm: 5 km.', data: { end_place: 'Pear Farm' } },
    rule,
  });
  expect(JSON.stringify(hidden)).not.toMatch(/59\.9|10\.7|Quince|cXVp|Pear/);
  expect(hidden).toMatchObject({ rule });
});

test('cutting a long note leaves no half of a VIN', () => {
  const { result } = bound({ note: `${'a '.repeat(492)}5YJ3E1EA7KF000001 and more` });
  expect(JSON.stringify(new Redactor().json(result))).not.toContain('5YJ');
});
