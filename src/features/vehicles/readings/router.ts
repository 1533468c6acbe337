import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import {
  type Caller,
  can,
  cursorPaging,
  Id,
  type PageContext,
  type Procedures,
  period,
  procedure,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { type RowQuery, readRows } from './rows.js';
import { READINGS, type Reading } from './table.js';

const noReading = defineError('READING_NOT_FOUND', 404, 'No such reading has been recorded.');

const IDENTITY = {
  id: z.int().describe('The time in microseconds, which is unique within a vehicle'),
  vehicle_id: Id,
  timestamp: Timestamp,
};
const CHANGES = {
  event_type: z.string().describe('The first field that changed at this time, or `unchanged`'),
  details: z.string().describe('Every field that changed, with its new value'),
};
const EVENT_READINGS = ['security', 'safety'];

function readingRouter(
  needs: Needs<'db' | 'signalLog'>,
  name: string,
  { tag, path, columns }: Reading,
): Procedures {
  const withChanges = EVENT_READINGS.includes(name);
  const title = name.charAt(0).toUpperCase() + name.slice(1);
  const schema: z.ZodType<Record<string, unknown>> = z
    .object({
      ...IDENTITY,
      ...(withChanges && CHANGES),
      ...Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, column.schema])),
    })
    .meta({
      id: `${title}Reading`,
      description: `A vehicle's ${tag.toLowerCase()} values at one time. Null is unknown`,
    });
  const rows = (ctx: PageContext & { caller: Caller }, query: RowQuery): Promise<Record<string, unknown>[]> =>
    readRows(needs, ctx, { name, columns, withChanges }, query);

  return {
    list: procedure({
      tag,
      summary: `List ${tag.toLowerCase()} readings, newest first`,
      route: `GET /${path}`,
      paged: true,
      access: can.read(...FLEET),
      relations: [{ on: 'Vehicle', field: name, args: { vehicle_id: 'id' } }],
    })
      .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period }))
      .output(z.array(schema))
      .query(({ ctx, input }) => rows(ctx, input)),

    latest: procedure({
      tag,
      summary: `Get the latest ${tag.toLowerCase()} reading`,
      route: `GET /${path}/latest`,
      access: can.read(...FLEET),
      errors: [404],
      relations: [{ on: 'Vehicle', field: `${name}Latest`, args: { vehicle_id: 'id' } }],
    })
      .input(z.object({ ...fleetFilter, ...period }))
      .output(schema)
      .query(async ({ ctx, input }) => {
        const [row] = await rows({ caller: ctx.caller }, { ...input, limit: 1, offset: 0 });
        if (!row) throw noReading(`No ${tag.toLowerCase()} reading has been recorded.`);
        return row;
      }),
  };
}

export function readingRouters(needs: Needs<'db' | 'signalLog'>): Record<string, Procedures> {
  return Object.fromEntries(
    Object.entries(READINGS).map(([name, reading]) => [name, readingRouter(needs, name, reading)]),
  );
}
