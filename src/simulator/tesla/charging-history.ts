import { formatTimestamp, type Micros, parseTimestamp } from '../../domain/time.js';
import { type Answer, failure, positiveInteger } from './http.js';

/** A charge that Tesla billed. */
export interface BilledCharge {
  vin: string;
  site: string;
  from: Micros;
  to: Micros;
  energyKwh: number;
  totalDue: number;
  currency: string;
  /** Billed on top of `totalDue`, for staying after the charge. */
  idle?: { minutes: number; due: number };
}

function timeBound(query: URLSearchParams, name: string, fallback: Micros): Micros {
  const text = query.get(name);
  const time = text === null ? fallback : parseTimestamp(text);
  if (time === null) throw failure(400, `invalid ${name}`);
  return time;
}

export function chargingHistory(
  charges: readonly BilledCharge[],
  vins: readonly string[],
  query: URLSearchParams,
  largestPage: number,
): Answer {
  const start = timeBound(query, 'startTime', 0);
  const end = timeBound(query, 'endTime', Number.POSITIVE_INFINITY);
  const size = Math.min(positiveInteger(query, 'pageSize', largestPage), largestPage);
  const page = positiveInteger(query, 'pageNo', 1);
  const data = charges
    .map((charge, index) => ({ ...charge, sessionId: index + 1 }))
    .filter(
      ({ vin, from }) =>
        vins.includes(vin) && vin === (query.get('vin') ?? vin) && from >= start && from <= end,
    )
    .slice((page - 1) * size, page * size)
    .map(({ sessionId, vin, site, from, to, energyKwh, totalDue, currency, idle }) => ({
      sessionId,
      vin,
      siteLocationName: site,
      chargeStartDateTime: formatTimestamp(from),
      chargeStopDateTime: formatTimestamp(to),
      fees: [
        { feeType: 'CHARGING', currencyCode: currency, usageBase: energyKwh, uom: 'kwh', totalDue },
        ...(idle
          ? [
              {
                feeType: 'PARKING',
                currencyCode: currency,
                usageBase: idle.minutes,
                uom: 'min',
                totalDue: idle.due,
              },
            ]
          : []),
      ],
    }));
  return { status: 200, body: { data } };
}
