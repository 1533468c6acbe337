import { expect, test } from 'vitest';
import { z } from 'zod';
import {
  CONTROLS,
  KNOBS,
  type Signals,
} from '../../../../src/features/integrations/home-assistant/controls/catalogue.js';
import { parseCommand } from '../../../../src/tesla/commands/index.js';

const signalsOf = (values: object): Signals =>
  new Map(Object.entries(values).map(([field, value]) => [field, { value, ts: 0 }]));

function configs(values: object, unlocking = true) {
  const topics = (name: string) => ({ state_topic: `car/${name}`, command_topic: `car/${name}/set` });
  const setting = { signals: signalsOf(values), unlocking, topics, cabinTopic: 'car/cabin' };
  return Object.fromEntries(CONTROLS.map(({ key, config }) => [key, config(setting)]));
}

// The options that we use, as each platform's page at home-assistant.io/integrations/<platform>.mqtt has them.
const Topic = z.string().regex(/^[^#+]+$/);
const Plain = z.strictObject({ name: z.string(), state_topic: Topic, command_topic: Topic });
const PLATFORMS = {
  lock: Plain,
  switch: Plain,
  number: Plain.extend({
    min: z.number(),
    max: z.number(),
    step: z.number().min(0.001),
    unit_of_measurement: z.string(),
    device_class: z.literal('current').optional(),
  }).refine(({ min, max }) => min < max),
  cover: Plain.extend({
    device_class: z.literal('door'),
    payload_open: z.string().nullish(),
    payload_stop: z.string().nullish(),
  }),
  update: Plain.extend({ device_class: z.literal('firmware'), payload_install: z.string() }),
  climate: z.strictObject({
    name: z.string(),
    modes: z.array(z.enum(['auto', 'off', 'cool', 'heat', 'heat_cool', 'dry', 'fan_only'])),
    mode_state_topic: Topic,
    mode_command_topic: Topic,
    temperature_state_topic: Topic,
    temperature_command_topic: Topic,
    current_temperature_topic: Topic,
    temperature_unit: z.enum(['C', 'F']),
    min_temp: z.number(),
    max_temp: z.number(),
    temp_step: z.number(),
  }),
};

test.each([{}, { ChargeCurrentRequestMax: 0, ChargeCurrentRequest: 0 }])(
  'discovery is valid for a car with %j',
  (values) => {
    for (const { component, key } of CONTROLS)
      expect(PLATFORMS[component].safeParse(configs(values, false)[key]).error, key).toBeUndefined();
  },
);

test("the current's range is the charger's, and always holds the car's own setting", () => {
  expect(configs({ ChargeCurrentRequestMax: 16, ChargeCurrentRequest: 10 }).charge_current?.max).toBe(16);
  expect(configs({ ChargeCurrentRequestMax: 16, ChargeCurrentRequest: 32 }).charge_current?.max).toBe(32);
});

test.each([
  ['lock', 'LOCK', 'door_lock', {}],
  ['lock', 'UNLOCK', 'door_unlock', {}],
  ['climate', 'heat_cool', 'auto_conditioning_start', {}],
  ['climate', 'off', 'auto_conditioning_stop', {}],
  ['temperature', '21.666666666666668', 'set_temps', { driver_temp: 21.5, passenger_temp: 21.5 }],
  ['charging', 'ON', 'charge_start', {}],
  ['charging', 'OFF', 'charge_stop', {}],
  ['charge_limit', '80.0', 'set_charge_limit', { percent: 80 }],
  ['charge_current', '16', 'set_charging_amps', { charging_amps: 16 }],
  ['sentry', 'ON', 'set_sentry_mode', { on: true }],
  ['sentry', 'OFF', 'set_sentry_mode', { on: false }],
  ['charge_port', 'OPEN', 'charge_port_door_open', {}],
  ['charge_port', 'CLOSE', 'charge_port_door_close', {}],
  ['software', 'INSTALL', 'schedule_software_update', { offset_sec: 0 }],
] as const)('%s %s is %s', (name, payload, upstream, body) => {
  const wish = KNOBS[name].wish(payload);
  const parsed = parseCommand(wish?.command ?? '', wish?.params);
  expect([parsed.spec.upstream, parsed.body]).toEqual([upstream, body]);
  expect(wish?.opens === true).toBe(/unlock|open/.test(upstream));
});

test.each([
  '',
  ' ',
  'None',
  'lock',
  'constructor',
  '-1',
  '101',
  '1e1',
  '0x50',
  'NaN',
  '80 ',
  '{"percent":80}',
])('no control takes %j', (payload) => {
  expect(Object.values(KNOBS).flatMap((knob) => knob.wish(payload) ?? [])).toEqual([]);
});

test('states are in the words that Home Assistant expects, and unknown until the car has reported', () => {
  const states = (values: object) => Object.values(KNOBS).map((knob) => knob.state(signalsOf(values)));
  expect(states({ Locked: null })).toEqual([...Array(8).fill(null), '{}']);
  expect(
    states({
      Locked: false,
      HvacPower: 'Precondition',
      HvacLeftTemperatureRequest: 21.499999,
      DetailedChargeState: 'Complete',
      ChargeLimitSoc: 80,
      ChargeCurrentRequest: 0,
      SentryMode: 'Armed',
      ChargePortDoorOpen: true,
      Version: '2026.2.3 abc123',
      SoftwareUpdateVersion: '2026.8.1',
    }),
  ).toEqual([
    ...['UNLOCKED', 'heat_cool', '21.5', 'OFF', '80', '0', 'ON', 'open'],
    '{"installed_version":"2026.2.3","latest_version":"2026.8.1"}',
  ]);
  expect(states({ Version: '2026.2.3', SoftwareUpdateVersion: ' ' }).at(-1)).toContain(
    '"latest_version":"2026.2.3"',
  );
});
