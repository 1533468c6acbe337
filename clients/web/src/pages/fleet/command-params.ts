// Commands' parameters as an owner enters and reads them.
import type { Field, Format, Options } from '../../kit';
import { recordOf } from '../../kit/narrow';

export interface Param extends Partial<Pick<Field, 'type' | 'options' | 'unit' | 'hint' | 'required'>> {
  label: string;
  /** Between the API's value and the form's, where they differ. */
  toForm?: (value: unknown) => unknown;
  toApi?: (value: unknown) => unknown;
  /** Follows a number that has no `unit`. */
  suffix?: string;
  /** It is required while this other parameter is on. */
  neededWith?: string;
}

const MPH = 0.44704;
const ADDRESS = 'android.intent.extra.TEXT';
export const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const DAY_SETS: Record<string, string[]> = { All: DAYS, Weekdays: DAYS.slice(0, 5) };

const twoDigits = (value: number): string => String(value).padStart(2, '0');
const tenths = (value: number): number => Math.round(value * 10) / 10;

export const clockOf = (minutes: number): string =>
  `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
export const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));

const choice = (label: string, options: Options): Param => ({ label, type: 'select', options });
const numbered = (label: string, names: string[], first = 0): Param =>
  choice(
    label,
    names.map((name, index) => ({ value: first + index, label: name })),
  );
const onOrOff = (label: string): Param =>
  choice(label, [
    { value: true, label: 'On' },
    { value: false, label: 'Off' },
  ]);
const time = (label: string, neededWith?: string): Param => ({
  label,
  neededWith,
  type: 'time',
  hint: "By the car's clock",
  toForm: (minutes) => clockOf(Number(minutes)),
  toApi: (text) => minutesOf(String(text)),
});

const LEVELS = ['Off', 'Low', 'Medium', 'High'];
const FRONT_SEAT = numbered('Seat', ['Front left', 'Front right'], 1);
const PIN: Param = { label: 'PIN', type: 'password', hint: 'Four digits' };

/** By a parameter's name, or by `command.name` where it means something else there. */
const PARAMS: Record<string, Param> = {
  on: onOrOff('Turn it'),
  enable: onOrOff('Turn it'),
  enabled: onOrOff('Schedule'),
  pin: PIN,
  password: PIN,
  'set_valet_mode.password': { ...PIN, neededWith: 'on' },
  token: { label: 'HomeLink token', type: 'password' },
  limit_mph: {
    label: 'Top speed',
    unit: 'speed',
    toForm: (mph) => Number(mph) * MPH,
    toApi: (speed) => tenths(Number(speed) / MPH),
  },
  setting: choice('Restriction', [
    { value: 'SpeedLimit', label: 'Speed limit' },
    { value: 'Acceleration', label: 'Gentle acceleration' },
    { value: 'SafetyFeatures', label: 'Safety features' },
    { value: 'Curfew', label: 'Curfew' },
    { value: 'BrowserBlocked', label: 'No browser' },
    { value: 'TheaterBlocked', label: 'No theater' },
    { value: 'ArcadeBlocked', label: 'No arcade' },
  ]),
  driver_temp: { label: 'Temperature', unit: 'temperature', required: true },
  passenger_temp: { label: "Passenger's side", unit: 'temperature', hint: 'The same if empty' },
  'seat_heater.seat_position': {
    ...numbered('Seat', [
      'Front left',
      'Front right',
      'Rear left',
      'Rear left backrest',
      'Rear centre',
      'Rear right',
      'Rear right backrest',
      'Third row left',
      'Third row right',
    ]),
    required: true,
  },
  seat_position: FRONT_SEAT,
  auto_seat_position: FRONT_SEAT,
  auto_climate_on: onOrOff('Turn it'),
  level: numbered('Heat', LEVELS),
  'steering_wheel_level.level': choice('Heat', [
    { value: 0, label: 'Off' },
    { value: 1, label: 'Low' },
    { value: 3, label: 'High' },
  ]),
  seat_cooler_level: numbered('Cooling', LEVELS),
  manual_override: { label: 'Even on a low battery' },
  cop_temp: { ...numbered('Starts at', LEVELS.slice(1)), required: true },
  percent: { label: 'Charge limit', unit: 'percent' },
  charging_amps: { label: 'Current', suffix: 'A' },
  which_trunk: choice('Trunk', [
    { value: 'rear', label: 'Rear' },
    { value: 'front', label: 'Front' },
  ]),
  sound: { label: "The sound's number" },
  lat: { label: 'Latitude' },
  lon: { label: 'Longitude' },
  volume: { label: 'Volume' },
  time: time('Start at', 'enable'),
  departure_time: time('Leave at', 'enable'),
  end_off_peak_time: time('Off-peak ends at'),
  preconditioning_enabled: { label: 'Precondition' },
  preconditioning_weekdays_only: { label: 'Precondition on weekdays only' },
  off_peak_charging_enabled: { label: 'Charge off-peak' },
  off_peak_charging_weekdays_only: { label: 'Off-peak on weekdays only' },
  days_of_week: {
    label: 'Days',
    type: 'multi',
    options: DAYS.map((day) => ({ value: day, label: day })),
    toForm: (days) => [
      ...new Set(
        String(days)
          .split(',')
          .flatMap((day) => DAY_SETS[day] ?? day),
      ),
    ],
    toApi: String,
  },
  id: { label: "The schedule's number", hint: "See Schedules, on the car's page" },
  'navigation_sc_request.id': { label: "The Supercharger's number" },
  one_time: { label: 'Only once' },
  precondition_time: time('Ready by'),
  start_enabled: { label: 'Use the start time' },
  start_time: time('From', 'start_enabled'),
  end_enabled: { label: 'Use the end time' },
  end_time: time('Until', 'end_enabled'),
  value: {
    label: 'Address',
    type: 'text',
    toForm: (value) => recordOf(value)[ADDRESS],
    toApi: (address) => ({ [ADDRESS]: address }),
  },
  locale: { label: "The address's language", hint: 'Such as de-DE. English if empty' },
  order: { label: 'Place among the stops' },
  offset_sec: {
    label: 'Start in',
    suffix: 'min',
    toForm: (seconds) => Number(seconds) / 60,
    toApi: (minutes) => Math.round(Number(minutes) * 60),
  },
  vehicle_name: { label: 'Name' },
};

/** Undefined for what an owner has no say in, and for a second name. */
export function paramOf(command: string, name: string): Param | undefined {
  return PARAMS[`${command}.${name}`] ?? PARAMS[name];
}

/** Saved parameters under the one name that the form has for each. */
export function underMainNames(params: unknown): Record<string, unknown> {
  const { heater, cop_activation_temp, ...rest } = recordOf(params);
  return {
    seat_position: heater,
    cop_temp: cop_activation_temp,
    driver_temp: rest.passenger_temp,
    ...rest,
  };
}

/** The history holds what a command's title already says, too. */
function isImplied(command: string, name: string): boolean {
  if (name === 'on' || name === 'enable') return /_(on|off|only|max|reset)$/.test(command);
  if (name === 'which_trunk') return command !== 'actuate_trunk';
  return /^(manual_override|start_enabled|end_enabled|locale|order|sound)$/.test(name);
}

/** Such as "21 °C" or "Front left, High". Secrets are left out. */
export function paramsInWords(command: string, params: unknown, format: Format): string {
  const all = underMainNames(params);
  const words = Object.entries(all).flatMap(([name, given]) => {
    const param = paramOf(command, name);
    if (!param || given == null || param.type === 'password' || isImplied(command, name)) return [];
    if (name === 'passenger_temp' && given === all.driver_temp) return [];
    const value = param.toForm?.(given) ?? given;
    if (param.unit) return format[param.unit](Number(value));
    if (param.suffix) return `${value} ${param.suffix}`;
    if (Array.isArray(value)) return value.length === DAYS.length ? 'Every day' : value.join(', ');
    if (param.options) return param.options.find((option) => option.value === value)?.label ?? String(value);
    if (typeof value === 'boolean') return value ? param.label : [];
    return param.type === 'time' || typeof value === 'number' ? `${param.label} ${value}` : String(value);
  });
  return words.join(', ');
}
