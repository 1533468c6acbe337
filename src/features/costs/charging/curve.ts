import { asNumber } from '../../../domain/signals/readings.js';
import type { FieldName } from '../../../domain/signals/types.js';
import { counterFlows, type Flow, finest, type Point, powerFlows } from '../../../domain/tariffs/curve.js';
import type { Micros } from '../../../domain/time.js';
import { type SignalLog, scan } from '../../../signals/index.js';

const AC_FIELDS: FieldName[] = ['ACChargingEnergyIn', 'ACChargingPower', 'DCChargingEnergyIn'];
const DC_FIELDS: FieldName[] = ['DCChargingEnergyIn', 'DCChargingPower'];

/** When the energy of a charge flowed. Empty if the log does not tell. */
export async function readCurve(
  log: SignalLog,
  vehicleId: number,
  type: 'ac' | 'dc' | null,
  from: Micros,
  to: Micros,
): Promise<Flow[]> {
  const fields = type === 'dc' ? DC_FIELDS : AC_FIELDS;
  const [held = {}] = await log.valuesAt(vehicleId, fields, [from]);
  const series = new Map<string, Point[]>();
  for (const field of fields) {
    const value = asNumber(held[field]);
    series.set(field, value === null ? [] : [{ ts: from, value }]);
  }
  for await (const { samples } of scan(log, vehicleId, fields, { from: from + 1, to: to + 1 })) {
    for (const sample of samples) {
      const value = asNumber(sample.value);
      if (value !== null) series.get(sample.field)?.push({ ts: sample.ts, value });
    }
  }
  return finest(
    [...series].map(([field, points]) =>
      field.endsWith('Power') ? powerFlows(points, to) : counterFlows(points),
    ),
  );
}
