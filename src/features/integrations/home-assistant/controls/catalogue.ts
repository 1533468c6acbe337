import { asNumber, asText, heldIn } from '../../../../domain/signals/readings.js';
import type { FieldName } from '../../../../domain/signals/types.js';
import { INSTALLED, OFFERED, versionOf } from '../../../../domain/software-updates.js';
import type { StatusInput } from '../../../../domain/teslamate/index.js';
import type { COMMANDS } from '../../../../tesla/commands/index.js';

export type Signals = StatusInput['signals'];

/** What a message asks for. */
export interface Wish {
  command: keyof typeof COMMANDS;
  params?: Record<string, number>;
  /** What the knob's state is once the car has obeyed. */
  state: string;
  /** It needs the second consent. */
  opens?: true;
}

/** One thing to set: a topic with its state, and below that a topic for commands. */
export interface Knob {
  field: FieldName;
  /** Null for unknown. */
  state(signals: Signals): string | null;
  /** Undefined for a payload that it does not take. */
  wish(payload: string): Wish | undefined;
  /** What it takes, for the log. */
  expects: string;
  /** Its values come in bursts. */
  slider?: true;
}

function choice(field: FieldName, stateOf: (value: unknown) => string, wishes: Record<string, Wish>): Knob {
  return {
    field,
    state: (signals) => {
      const value = heldIn(signals, field) ?? null;
      return value === null ? null : stateOf(value);
    },
    wish: (payload) => (Object.hasOwn(wishes, payload) ? wishes[payload] : undefined),
    expects: Object.keys(wishes).join(' or '),
  };
}

interface Range {
  min: number;
  max: number;
  step: number;
}

function slider(
  field: FieldName,
  command: keyof typeof COMMANDS,
  param: string,
  { min, max, step }: Range,
): Knob {
  // Home Assistant converts from Fahrenheit, and sends all the decimals.
  const stepped = (value: number): number => Math.round(value / step) * step;
  return {
    field,
    state: (signals) => {
      const value = asNumber(heldIn(signals, field));
      return value === null ? null : `${stepped(value)}`;
    },
    wish: (payload) => {
      const value = /^\d+(\.\d+)?$/.test(payload) ? stepped(Number(payload)) : Number.NaN;
      return value >= min && value <= max
        ? { command, params: { [param]: value }, state: `${value}` }
        : undefined;
    },
    expects: `a number from ${min} to ${max}`,
    slider: true,
  };
}

const CELSIUS: Range = { min: 15, max: 28, step: 0.5 };
const PERCENT: Range = { min: 50, max: 100, step: 1 };
const AMPS: Range = { min: 0, max: 80, step: 1 };

/** Home Assistant takes no null here, and ignores an empty object. */
function versions(signals: Signals): string {
  const [installed, offered] = [INSTALLED, OFFERED].map((field) => versionOf(asText(heldIn(signals, field))));
  return JSON.stringify(
    installed ? { installed_version: installed, latest_version: offered ?? installed } : {},
  );
}

/** The payloads are Home Assistant's defaults, so discovery need not name them. */
export const KNOBS = {
  lock: choice('Locked', (locked) => (locked ? 'LOCKED' : 'UNLOCKED'), {
    LOCK: { command: 'lock', state: 'LOCKED' },
    UNLOCK: { command: 'unlock', state: 'UNLOCKED', opens: true },
  }),
  climate: choice('HvacPower', (power) => (power === 'Off' ? 'off' : 'heat_cool'), {
    heat_cool: { command: 'climate_on', state: 'heat_cool' },
    off: { command: 'climate_off', state: 'off' },
  }),
  temperature: slider('HvacLeftTemperatureRequest', 'set_temps', 'driver_temp', CELSIUS),
  charging: choice(
    'DetailedChargeState',
    (now) => (now === 'Charging' || now === 'Starting' ? 'ON' : 'OFF'),
    {
      ON: { command: 'charge_start', state: 'ON' },
      OFF: { command: 'charge_stop', state: 'OFF' },
    },
  ),
  charge_limit: slider('ChargeLimitSoc', 'set_charge_limit', 'percent', PERCENT),
  charge_current: slider('ChargeCurrentRequest', 'set_charging_amps', 'charging_amps', AMPS),
  sentry: choice('SentryMode', (mode) => (mode === 'Off' ? 'OFF' : 'ON'), {
    ON: { command: 'sentry_on', state: 'ON' },
    OFF: { command: 'sentry_off', state: 'OFF' },
  }),
  charge_port: choice('ChargePortDoorOpen', (open) => (open ? 'open' : 'closed'), {
    OPEN: { command: 'open_charge_port', state: 'open', opens: true },
    CLOSE: { command: 'close_charge_port', state: 'closed' },
  }),
  software: {
    ...choice(INSTALLED, String, {
      INSTALL: { command: 'schedule_software_update', params: { offset_sec: 0 }, state: 'installing' },
    }),
    state: versions,
  },
} satisfies Record<string, Knob>;

export type KnobName = keyof typeof KNOBS;

export const isKnob = (name: string): name is KnobName => Object.hasOwn(KNOBS, name);

/** What a control's description depends on. */
export interface Setting {
  signals: Signals;
  unlocking: boolean;
  /** The topics of a knob. */
  topics(name: KnobName): { state_topic: string; command_topic: string };
  /** The topic of the sensor for the cabin's temperature. */
  cabinTopic: string;
}

export interface Control {
  component: 'lock' | 'climate' | 'switch' | 'number' | 'cover' | 'update';
  key: KnobName;
  config(setting: Setting): Record<string, unknown>;
}

function control(
  component: Control['component'],
  key: KnobName,
  name: string,
  more?: (setting: Setting) => object,
): Control {
  return { component, key, config: (setting) => ({ name, ...setting.topics(key), ...more?.(setting) }) };
}

/** Home Assistant refuses a state above the maximum, and a car can ask for more than its charger offers. */
function mostAmps(signals: Signals): number {
  const amps = (field: FieldName): number => Math.round(asNumber(heldIn(signals, field)) ?? 0);
  return Math.max(amps('ChargeCurrentRequestMax') || AMPS.max, amps('ChargeCurrentRequest'));
}

/** What Home Assistant shows for each car that it may command. */
export const CONTROLS: readonly Control[] = [
  control('lock', 'lock', 'Lock'),
  {
    component: 'climate',
    key: 'climate',
    config: ({ topics, cabinTopic }) => ({
      name: 'Climate',
      modes: ['off', 'heat_cool'],
      mode_state_topic: topics('climate').state_topic,
      mode_command_topic: topics('climate').command_topic,
      temperature_state_topic: topics('temperature').state_topic,
      temperature_command_topic: topics('temperature').command_topic,
      current_temperature_topic: cabinTopic,
      temperature_unit: 'C',
      min_temp: CELSIUS.min,
      max_temp: CELSIUS.max,
      temp_step: CELSIUS.step,
    }),
  },
  control('switch', 'charging', 'Charging'),
  control('number', 'charge_limit', 'Charge limit', () => ({ ...PERCENT, unit_of_measurement: '%' })),
  control('number', 'charge_current', 'Charge current', ({ signals }) => ({
    ...AMPS,
    max: mostAmps(signals),
    device_class: 'current',
    unit_of_measurement: 'A',
  })),
  control('switch', 'sentry', 'Sentry Mode'),
  // A null takes the button away.
  control('cover', 'charge_port', 'Charge port', ({ unlocking }) => ({
    device_class: 'door',
    payload_stop: null,
    ...(!unlocking && { payload_open: null }),
  })),
  control('update', 'software', 'Software', () => ({ device_class: 'firmware', payload_install: 'INSTALL' })),
];
