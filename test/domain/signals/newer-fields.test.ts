import { expect, test } from 'vitest';
import { decodeEntry, SIGNALS } from '../../../src/domain/signals/index.js';
import { toMicros } from '../../../src/domain/time.js';

const createdAt = '2026-09-01T10:00:00Z';
const decode = (key: number | string, value: object) =>
  decodeEntry({ vin: '5YJ3E1EA7KF000001', createdAt, data: [{ key, value }] }, toMicros(createdAt));

test.each([
  [260, 'GpsAccuracyMeters', { doubleValue: 3.5 }, 3.5, 'm'],
  [261, 'LifetimeEnergyChargedKwh', { longValue: '9876' }, 9_876_000, 'Wh'],
  [262, 'BrickSocMinPercent', { doubleValue: 71.5 }, 71.5, '%'],
  [263, 'NominalFullPackEnergyKwh', { doubleValue: 74.5 }, 74_500, 'Wh'],
  [264, 'GradeEstimatePercent', { doubleValue: -6 }, -6, '%'],
  [265, 'MaxSpeedToReachDestinationMph', { intValue: 50 }, 22.352, 'm/s'],
  [266, 'SoftwareUpdateAvailable', { booleanValue: true }, true, null],
  [267, 'SoftwareUpdateInProgress', { booleanValue: false }, false, null],
  [268, 'RemoteStartActive', { stringValue: 'true' }, true, null],
  [269, 'SemiCruiseSpeedLimitMph', { doubleValue: 100 }, 44.704, 'm/s'],
])('field %i is %s, in SI, by number and by name', (number, field, sent, value, unit) => {
  expect(decode(number, sent)).toMatchObject([{ field, value }]);
  expect(decode(field, sent)).toMatchObject([{ field, value }]);
  expect(SIGNALS.get(field)?.unit).toBe(unit);
});

test('a still newer field keeps its number, and its value as sent', () => {
  expect(decode(270, { doubleValue: 12.5 })).toMatchObject([{ field: '270', value: 12.5 }]);
});
