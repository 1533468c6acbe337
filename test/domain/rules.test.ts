import { describe, expect, it } from 'vitest';
import {
  checkSpec,
  evaluate,
  type Firing,
  fieldsOf,
  type Moment,
  type RuleEnv,
  type RuleSpec,
  type RuleState,
  type RuleType,
} from '../../src/domain/rules/index.js';
import type { SignalValue } from '../../src/domain/signals/index.js';
import { HOUR, SECOND, toMicros } from '../../src/domain/time.js';
import { unitsOf } from '../../src/domain/units.js';

type Change = Record<string, SignalValue>;
type Step = [second: number, change: Change, extra?: Partial<Moment>];

const START = toMicros('2026-03-28T12:00:00Z');
const HOME = { id: 1, name: 'Home', latitude: 50, longitude: 8, radius: 100 };
const north = (metres: number): { latitude: number; longitude: number } => ({
  latitude: 50 + metres / 111_195,
  longitude: 8,
});
const WORK = { id: 2, name: 'Work', ...north(5000), radius: 100 };
const ENV: RuleEnv = {
  vehicleName: 'Red',
  units: unitsOf({ units: 'metric' }),
  timezone: 'Europe/Berlin',
  geofences: [HOME, WORK],
};

const rule = (type: RuleType, rest: Partial<RuleSpec> = {}): RuleSpec => ({
  type,
  threshold: null,
  geofence_id: null,
  params: {},
  ...rest,
});
const series = (field: string, values: SignalValue[]): Step[] =>
  values.map((value, index) => [index, { [field]: value }]);
const route = (...metres: (number | null)[]): Step[] =>
  series(
    'Location',
    metres.map((each) => (each === null ? null : north(each))),
  );

/** Ticks when the rule asks to, and passes the state through JSON as a restart would. */
function run(spec: RuleSpec, steps: Step[], env = ENV): Firing[] {
  const firings: Firing[] = [];
  let state: RuleState | null = null;
  let wakeAt: number | null = null;
  let values: Change = {};
  const feed = (moment: Moment): void => {
    const before = structuredClone(state);
    const outcome = evaluate(spec, state, moment, env);
    expect(state).toEqual(before);
    expect(outcome.wakeAt ?? Infinity).toBeGreaterThan(moment.ts);
    state = JSON.parse(JSON.stringify(outcome.state));
    wakeAt = outcome.wakeAt;
    firings.push(...outcome.firings);
  };
  for (const [second, change, extra] of steps) {
    const ts = START + second * SECOND;
    while (wakeAt !== null && wakeAt < ts) feed({ ts: wakeAt, values, changed: [] });
    values = { ...values, ...change };
    feed({ ts, values, changed: Object.keys(change), ...extra });
  }
  return firings;
}
const seconds = (spec: RuleSpec, steps: Step[]): number[] =>
  run(spec, steps).map(({ at }) => (at - START) / SECOND);
const messages = (spec: RuleSpec, steps: Step[], env = ENV): string[] =>
  run(spec, steps, env).map(({ message }) => message);

describe('geofences', () => {
  const [enter, exit] = [rule('geofence_enter'), rule('geofence_exit')];

  it('counts 98, 102, 99, 103 and 150 m from a 100 m fence as one exit and no entry', () => {
    expect(seconds(exit, route(98, 102, 99, 103, 150))).toEqual([4]);
    expect(seconds(enter, route(98, 102, 99, 103, 150))).toEqual([]);
  });

  it('enters once through jitter, and again after leaving', () => {
    expect(seconds(enter, route(150, 103, 99, 102, 98, 300, 10))).toEqual([2, 6]);
  });

  it('takes neither a first position nor a lost fix for a crossing', () => {
    expect(seconds(exit, route(110, 500))).toEqual([]);
    expect(seconds(exit, route(0, null, 0, null, 500))).toEqual([4]);
    expect(seconds(enter, route(null, 0, null, 0))).toEqual([]);
  });

  it('watches every fence, or the one named', () => {
    const commute = route(1000, 0, 5000);
    expect(messages(enter, commute)).toEqual(['Red arrived at Home.', 'Red arrived at Work.']);
    expect(messages({ ...enter, geofence_id: 2 }, commute)).toEqual(['Red arrived at Work.']);
  });

  it('stays quiet when a fence is moved off the car', () => {
    const moment = { ts: START, values: { Location: north(0) }, changed: ['Location'] };
    const { state } = evaluate(exit, null, moment, ENV);
    expect(
      evaluate(exit, state, moment, { ...ENV, geofences: [{ ...HOME, ...north(900) }] }).firings,
    ).toEqual([]);
  });
});

describe('limits', () => {
  it.each<[RuleSpec, string, SignalValue[], number[]]>([
    [rule('battery_low'), 'BatteryLevel', [20, 19, 21, 19, null, 18, 23, 19], [1, 7]],
    [rule('battery_low', { threshold: 50 }), 'Soc', [10, 9], [0]],
    [rule('speed_limit', { threshold: 30 }), 'VehicleSpeed', [30, 31, 29, 31, 20, 31], [1, 5]],
    [rule('cabin_hot'), 'InsideTemp', [41, 39, 41, 36, 41], [0, 4]],
    [rule('tire_pressure_low'), 'TpmsPressureRl', [0, 230_000, 255_000, 230_000, 290_000, 200_000], [1, 5]],
    [
      rule('signal', { params: { field: 'OutsideTemp', operator: 'lte', value: 0 } }),
      'OutsideTemp',
      [null, 0, 0.5, -1, 2, -1],
      [1, 5],
    ],
    [
      rule('signal', { params: { field: 'Gear', operator: 'ne', value: 'P' } }),
      'Gear',
      [null, 'P', 'D', null, 'R', 'P', 'D'],
      [2, 6],
    ],
    [rule('update_available'), 'SoftwareUpdateVersion', [' ', '2026.8', '', '2026.8 abc', '2026.14'], [1, 4]],
  ])('fires once per episode: %j', (spec, field, values, expected) => {
    expect(seconds(spec, series(field, values))).toEqual(expected);
  });

  it('follows the battery field that reports', () => {
    expect(
      seconds(rule('battery_low', { params: { duration_s: 10 } }), [
        [0, { BatteryLevel: 80 }],
        [1, { Soc: 15 }],
        [60, {}],
      ]),
    ).toEqual([11]);
  });

  it('starts a duration again when the condition lapses', () => {
    const spec = rule('speed_limit', { threshold: 30, params: { duration_s: 60 } });
    expect(
      seconds(spec, [
        [0, { VehicleSpeed: 35 }],
        [50, { VehicleSpeed: 29 }],
        [55, { VehicleSpeed: 35 }],
        [500, {}],
      ]),
    ).toEqual([115]);
  });

  it.each<[RuleSpec, Change, string, string]>([
    [
      rule('speed_limit', { threshold: 30 }),
      { VehicleSpeed: 35 },
      '126 km/h, over the limit of 108 km/h',
      '78 mph, over the limit of 67 mph',
    ],
    [rule('cabin_hot'), { InsideTemp: 45 }, '45 °C', '113 °F'],
    [rule('tire_pressure_low'), { TpmsPressureFl: 200_000 }, 'front left tyre is at 2 bar', '29 psi'],
  ])("speaks the user's units: %j", (spec, change, metric, imperial) => {
    expect(messages(spec, [[0, change]])[0]).toContain(metric);
    expect(messages(spec, [[0, change]], { ...ENV, units: unitsOf({ units: 'imperial' }) })[0]).toContain(
      imperial,
    );
  });
});

describe('charging', () => {
  const charge = (...states: string[]): Step[] => [...series('DetailedChargeState', states), [1000, {}]];
  const atLimit: Step = [0, { BatteryLevel: 80, ChargeLimitSoc: 80 }];

  it('announces a finished charge, but no top-up and no old one', () => {
    expect(
      seconds(rule('charge_complete'), [
        atLimit,
        ...charge('Charging', 'Complete', 'Charging', 'Complete', 'Disconnected', 'Complete'),
      ]),
    ).toEqual([1, 5]);
    expect(seconds(rule('charge_complete'), charge('Complete'))).toEqual([]);
  });

  it('tells an interruption from unplugging, waiting and reaching the limit', () => {
    const spec = rule('charge_interrupted');
    expect(seconds(spec, charge('Charging', 'NoPower', 'Stopped'))).toEqual([61]);
    expect(seconds(spec, charge('Charging', 'Stopped', 'Disconnected'))).toEqual([]);
    expect(seconds(spec, charge('Charging', 'Disconnected', 'Starting', 'Stopped'))).toEqual([]);
    expect(seconds(spec, [atLimit, ...charge('Charging', 'Stopped')])).toEqual([]);
  });

  const reminder = rule('not_plugged_in', { geofence_id: 1, params: { time: '22:00' } });
  const unplugged = { Location: north(0), DetailedChargeState: 'Disconnected' };

  it('reminds at the local time each day, across a clock change', () => {
    expect(
      seconds(reminder, [
        [0, unplugged],
        [40 * 3600, {}],
      ]),
    ).toEqual([9 * 3600, 32 * 3600]);
  });

  it.each<Change>([
    { Location: north(5000) },
    { DetailedChargeState: 'Stopped' },
    { DetailedChargeState: null },
  ])('does not remind with %j', (change) => {
    expect(
      seconds(reminder, [
        [0, { ...unplugged, ...change }],
        [40 * 3600, {}],
      ]),
    ).toEqual([]);
  });

  it('drops a reminder that is hours late', () => {
    const moment = { ts: START, values: unplugged, changed: [] };
    const { state } = evaluate(reminder, null, moment, ENV);
    expect(evaluate(reminder, state, { ...moment, ts: START + 15 * HOUR }, ENV)).toMatchObject({
      firings: [],
      wakeAt: START + 32 * HOUR,
    });
  });
});

describe('security', () => {
  it('fires when Sentry is triggered, not armed, and once per incident', () => {
    const steps = series('SentryMode', ['Off', 'Armed', 'Aware', 'Armed', 'Aware', 'Panic', 'Armed']);
    expect(
      seconds(rule('sentry_mode', { threshold: 5 }), [...steps, [100, { SentryMode: 'Panic' }]]),
    ).toEqual([2, 100]);
  });

  it('counts time unlocked from when the driver leaves', () => {
    const steps: Step[] = [
      [0, { Locked: false, Gear: 'D' }],
      [1000, { Gear: 'P', DriverSeatOccupied: true }],
      [2000, { DriverSeatOccupied: false }],
      [9000, {}],
    ];
    expect(seconds(rule('left_unlocked'), steps)).toEqual([2600]);
    expect(
      seconds(rule('left_unlocked'), [
        [0, { Locked: false }],
        [599, { Locked: true }],
        [9000, {}],
      ]),
    ).toEqual([]);
  });

  it('names what was left open', () => {
    const steps: Step[] = [
      [
        0,
        { DoorState: { TrunkRear: true, DriverFront: false }, FdWindow: 'PartiallyOpen', FpWindow: 'Closed' },
      ],
      [9000, {}],
    ];
    expect(messages(rule('left_open'), steps)).toEqual(["Red was left open: rear trunk, driver's window."]);
  });
});

describe('news', () => {
  it('announces each drive once and leaves out what is unknown', () => {
    const drive = { id: 4, distance_m: 12_340, duration_s: 900, energy_used_wh: null, end_place: 'Work' };
    expect(
      messages(rule('drive_ended'), [
        [0, {}, { drive }],
        [1, {}],
        [2, {}, { drive }],
      ]),
    ).toEqual(['Red finished a drive at Work: 12.3 km, 15 min.']);
  });

  it('announces new warnings only', () => {
    const [on, off] = [{ active: true }, { active: false }];
    const steps: Step[] = [
      [0, { 'Alert:old': on }, { changed: [] }],
      [1, { 'Alert:new': on }],
      [2, { 'Alert:new': off }],
      [3, { 'Alert:new': on }],
    ];
    expect(messages(rule('vehicle_warning'), steps)).toEqual(['Red reports a warning: new.']);
    expect(fieldsOf(rule('vehicle_warning'), ['Soc', 'Alert:old'])).toEqual(['Alert:old']);
  });

  it.each([
    [['Customer'], true],
    [['Service', 'Customer'], true],
    [[], true],
    [['Unknown'], true],
    [['Service'], false],
    [['ServiceFix', 'Unknown'], false],
    [[2], false],
  ])('takes a warning for %j to be news by default: %s', (audiences, isNews) => {
    const steps: Step[] = [[1, { 'Alert:a': { active: true, audiences } }]];
    expect(seconds(rule('vehicle_warning'), steps)).toEqual(isNews ? [1] : []);
    expect(seconds(rule('vehicle_warning', { params: { include_service: true } }), steps)).toEqual([1]);
  });

  it('takes a parked car that goes offline to be asleep, for three days', () => {
    const is = (value: string) =>
      rule('signal', { params: { field: 'Connectivity', operator: 'eq', value } });
    const lost = (doing: Change, backAt: number): Step[] => [
      [0, { Connectivity: 'online', ...doing }],
      [10, { Connectivity: 'offline' }],
      [backAt, { Connectivity: 'online' }],
    ];
    expect(seconds(is('offline'), lost({ Gear: 'P' }, 86_400))).toEqual([]);
    expect(seconds(is('asleep'), lost({ Gear: 'P' }, 86_400))).toEqual([10]);
    expect(seconds(is('offline'), lost({ Gear: 'P' }, 4 * 86_400))).toEqual([10 + 3 * 86_400]);
    expect(seconds(is('offline'), lost({ Gear: 'D' }, 60))).toEqual([10]);
    expect(seconds(is('offline'), lost({ DetailedChargeState: 'Charging' }, 60))).toEqual([10]);
    expect(seconds(is('asleep'), lost({ Gear: 'D' }, 60))).toEqual([]);
    expect(fieldsOf(is('offline'), [])).toEqual(['Connectivity', 'Gear', 'DetailedChargeState']);
  });

  const health = (second: number, change: object): Step => [
    second,
    {},
    { health: { linkBroken: false, streamBroken: false, budgetShare: null, ...change } },
  ];

  it('reports a flapping connection once', () => {
    const broken = { streamBroken: true };
    expect(
      seconds(rule('connection_broken'), [
        health(0, broken),
        [1, {}],
        health(2, {}),
        health(3, broken),
        health(4, {}),
        health(700, { linkBroken: true }),
      ]),
    ).toEqual([0, 700]);
  });

  it('warns of the budget again in the next period', () => {
    expect(
      seconds(
        rule('budget'),
        [null, 0.79, 0.8, 1, 0, 0.9].map((budgetShare, index) => health(index, { budgetShare })),
      ),
    ).toEqual([2, 5]);
  });
});

it.each<[RuleSpec, string | undefined]>([
  [rule('geofence_exit', { threshold: -1, geofence_id: 1 }), undefined],
  [rule('battery_low', { threshold: 101 }), 'threshold'],
  [rule('speed_limit'), 'threshold'],
  [rule('tire_pressure_low', { threshold: 2.4 }), 'threshold'],
  [rule('cabin_hot', { geofence_id: 1 }), 'geofence_id'],
  [rule('drive_ended', { params: { time: '10:00' } }), 'params.time'],
  [rule('not_plugged_in'), 'params.time'],
  [rule('signal', { params: { field: 'Nope', operator: 'eq', value: 1 } }), 'params.field'],
  [rule('signal', { params: { field: 'Location', operator: 'eq', value: 1 } }), 'params.field'],
  [rule('signal', { params: { field: 'Locked', operator: 'gt', value: true } }), 'params.operator'],
  [rule('signal', { params: { field: 'Soc', operator: 'gt', value: '5' } }), 'params.value'],
  [rule('signal', { params: { field: 'Gear', operator: 'eq', value: 'Drive' } }), 'params.value'],
])('names the field at fault in %j', (spec, field) => {
  expect(checkSpec(spec)?.field).toBe(field);
});
