// The units that people read. The web app bundles this file too, so it imports nothing.

export interface Unit {
  label: string;
  /** Decimals worth showing. */
  digits: number;
  fromSi(value: number): number;
  toSi(value: number): number;
}

const MILE_M = 1609.344;

function scaled(label: string, siPerUnit: number, digits: number, offset = 0): Unit {
  return { label, digits, fromSi: (n) => n / siPerUnit + offset, toSi: (n) => (n - offset) * siPerUnit };
}

/** Distance per kWh. It falls as consumption rises, and has no value (NaN) where no energy was used. */
function inverse(label: string, metres: number): Unit {
  const flip = (n: number): number => (n > 0 ? 1000 / (n * metres) : Number.NaN);
  return { label, digits: 2, fromSi: flip, toSi: flip };
}

/** By setting, what it may name. Consumption's SI unit is Wh/m. */
export const UNIT_CHOICES = {
  distance_unit: { km: scaled('km', 1000, 1), mi: scaled('mi', MILE_M, 1) },
  temperature_unit: { celsius: scaled('°C', 1, 1), fahrenheit: scaled('°F', 5 / 9, 0, 32) },
  pressure_unit: {
    bar: scaled('bar', 100_000, 2),
    psi: scaled('psi', 6894.757, 1),
    kpa: scaled('kPa', 1000, 0),
  },
  consumption_unit: {
    wh_per_km: scaled('Wh/km', 1 / 1000, 0),
    wh_per_mi: scaled('Wh/mi', 1 / MILE_M, 0),
    kwh_per_100_km: scaled('kWh/100 km', 1 / 100, 1),
    km_per_kwh: inverse('km/kWh', 1000),
    mi_per_kwh: inverse('mi/kWh', MILE_M),
  },
};

export type UnitSetting = keyof typeof UNIT_CHOICES;
export type ChosenUnits = { [Setting in UnitSetting]: keyof (typeof UNIT_CHOICES)[Setting] };
/** Settings are free-form, so a single unit's key may hold anything. */
export type UnitSettings = { units: 'metric' | 'imperial' } & { [Setting in UnitSetting]?: unknown };

const SYSTEMS: Record<UnitSettings['units'], ChosenUnits> = {
  metric: {
    distance_unit: 'km',
    temperature_unit: 'celsius',
    pressure_unit: 'bar',
    consumption_unit: 'wh_per_km',
  },
  imperial: {
    distance_unit: 'mi',
    temperature_unit: 'fahrenheit',
    pressure_unit: 'psi',
    consumption_unit: 'wh_per_mi',
  },
};

const WITH_DISTANCE = {
  km: { speed: scaled('km/h', 1 / 3.6, 0), elevation: scaled('m', 1, 0) },
  mi: { speed: scaled('mph', MILE_M / 3600, 0), elevation: scaled('ft', 0.3048, 0) },
};
const FOR_ALL = { energy: scaled('kWh', 1000, 1), power: scaled('kW', 1000, 1), percent: scaled('%', 1, 0) };

export type Quantity =
  | 'distance'
  | 'speed'
  | 'temperature'
  | 'pressure'
  | 'energy'
  | 'power'
  | 'efficiency'
  | 'percent'
  | 'elevation';
export type Units = Record<Quantity, Unit>;

function isChoice<Setting extends UnitSetting>(
  setting: Setting,
  value: unknown,
): value is ChosenUnits[Setting] {
  return typeof value === 'string' && Object.hasOwn(UNIT_CHOICES[setting], value);
}

/** A setting that is absent, or names no unit, follows `units`. */
export function chosenUnits(settings: UnitSettings): ChosenUnits {
  const choose = <Setting extends UnitSetting>(setting: Setting): ChosenUnits[Setting] => {
    const value: unknown = settings[setting];
    return isChoice(setting, value) ? value : SYSTEMS[settings.units][setting];
  };
  return {
    distance_unit: choose('distance_unit'),
    temperature_unit: choose('temperature_unit'),
    pressure_unit: choose('pressure_unit'),
    consumption_unit: choose('consumption_unit'),
  };
}

export function unitsOf(settings: UnitSettings): Units {
  const chosen = chosenUnits(settings);
  return {
    distance: UNIT_CHOICES.distance_unit[chosen.distance_unit],
    temperature: UNIT_CHOICES.temperature_unit[chosen.temperature_unit],
    pressure: UNIT_CHOICES.pressure_unit[chosen.pressure_unit],
    efficiency: UNIT_CHOICES.consumption_unit[chosen.consumption_unit],
    ...WITH_DISTANCE[chosen.distance_unit],
    ...FOR_ALL,
  };
}

/** For a language model: "mi, mph, ft, °C, bar, mi/kWh". */
export function listUnits({ distance, speed, elevation, temperature, pressure, efficiency }: Units): string {
  return [distance, speed, elevation, temperature, pressure, efficiency].map(({ label }) => label).join(', ');
}
