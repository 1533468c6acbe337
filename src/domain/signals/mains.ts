import { asNumber } from './readings.js';
import type { FieldName, Values } from './types.js';

/** An unplugged charger senses a few volts of noise. */
export const MIN_MAINS_VOLTS = 80;
const KILOWATT = 1_000;
/** The square root stands for three phases whose volts are measured from line to line. */
const PHASE_FACTORS = [1, 2, 3, Math.sqrt(3)];

export const MAINS_FIELDS: readonly FieldName[] = ['ChargerVoltage', 'ChargeAmps', 'ChargerPhases'];

/** What the on-board charger senses. */
export type Mains = { volts: number | null; amps: number | null; phases: number | null };

/** Many cars say 2 for three phases, and a few mean it. */
function statedFactors(phases: number | null): number[] {
  if (!phases) return [];
  return phases === 2 ? [3, 2] : [phases];
}

/**
 * The finest reading of AC power. Polls round it to whole kilowatts, either way, and then volts × amps × phases
 * say more. The phase count can be wrong and the amps late, so their product must round to the stated power.
 */
export function acPower(
  statedW: number | null,
  { volts, amps, phases }: Mains,
  charging: boolean,
): number | null {
  if (volts === null || volts < MIN_MAINS_VOLTS || !amps) return statedW;
  if (!statedW && !charging) return statedW;
  const powers = (factors: number[]): number[] => factors.map((factor) => volts * amps * factor);
  if (statedW === null) return powers(statedFactors(phases))[0] ?? null;
  if (statedW % KILOWATT !== 0) return statedW;
  const error = (watts: number): number => Math.abs(watts - statedW);
  const nearest = (factors: number[]): number | undefined =>
    powers(factors)
      .filter((watts) => error(watts) < KILOWATT)
      .sort((a, b) => error(a) - error(b))[0];
  return nearest(statedFactors(phases)) ?? nearest(PHASE_FACTORS) ?? statedW;
}

export const AC_POWER_FIELDS: readonly FieldName[] = [
  'ACChargingPower',
  'DetailedChargeState',
  ...MAINS_FIELDS,
];

export function acPowerOf(values: Values): number | null {
  const mains = {
    volts: asNumber(values.ChargerVoltage),
    amps: asNumber(values.ChargeAmps),
    phases: asNumber(values.ChargerPhases),
  };
  return acPower(asNumber(values.ACChargingPower), mains, values.DetailedChargeState === 'Charging');
}
