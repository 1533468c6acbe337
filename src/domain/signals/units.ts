export interface Conversion {
  /** The unit that is stored and served. */
  readonly unit: string;
  readonly factor: number;
  /** The largest magnitude taken, in the source unit. Far beyond any car, so only garbage is refused. */
  readonly limit: number;
}

/** From each unit that the car sends to SI. */
export const UNITS = {
  mph: { unit: 'm/s', factor: 0.44704, limit: 1e4 },
  mi: { unit: 'm', factor: 1609.344, limit: 1e7 },
  m: { unit: 'm', factor: 1, limit: 1e5 },
  'm/s2': { unit: 'm/s2', factor: 1, limit: 1e4 },
  kWh: { unit: 'Wh', factor: 1000, limit: 1e8 },
  kW: { unit: 'W', factor: 1000, limit: 1e5 },
  V: { unit: 'V', factor: 1, limit: 1e5 },
  A: { unit: 'A', factor: 1, limit: 1e5 },
  bar: { unit: 'Pa', factor: 100_000, limit: 1e3 },
  degC: { unit: 'degC', factor: 1, limit: 1e4 },
  deg: { unit: 'deg', factor: 1, limit: 1e3 },
  '%': { unit: '%', factor: 1, limit: 150 },
  h: { unit: 's', factor: 3600, limit: 1e6 },
  min: { unit: 's', factor: 60, limit: 1e7 },
  ms: { unit: 's', factor: 0.001, limit: 1e12 },
} satisfies Record<string, Conversion>;

export type SourceUnit = keyof typeof UNITS;
