import {
  ChargeEntity,
  ChargingSession,
  Drive,
  DriveEntity,
  listTrips,
  Totals,
  Trip,
  withTotals,
} from '../../history/index.js';
import { logbook } from './logbook.js';
import { positions } from './positions.js';
import { byMonth, recordsIn, type Table } from './records.js';
import type { Layout } from './schema.js';

const EVERY_TRIP = { limit: 2 ** 31 - 1, offset: 0 };

/** The columns come from the API's schemas, so an export holds no field that a reply would not. */
export const TABLES: Record<Exclude<Layout['type'], 'signals' | 'account'>, Table> = {
  drives: {
    columns: Object.keys(Drive.shape),
    read: byMonth((db, month) => recordsIn(db, DriveEntity, month)),
  },
  charging: {
    columns: Object.keys(ChargingSession.shape),
    read: byMonth((db, month) => recordsIn(db, ChargeEntity, month)),
  },
  trips: {
    columns: [
      ...new Set(['id', 'vehicle_id', 'kind', 'name', 'started_at', 'ended_at', ...Object.keys(Trip.shape)]),
    ],
    read: byMonth(async (db, { vehicleId, from, to, settings }) =>
      (
        await listTrips(db, { vehicleIds: [vehicleId], from, to, zone: settings.timezone }, EVERY_TRIP)
      ).reverse(),
    ),
  },
  analytics: {
    columns: ['vehicle_id', 'month', ...Object.keys(Totals.shape)],
    read: byMonth((db, { vehicleId, month, from, to }) =>
      withTotals(db, [{ vehicleIds: [vehicleId], vehicle_id: vehicleId, month, from, to }]),
    ),
  },
  logbook,
  positions,
};
