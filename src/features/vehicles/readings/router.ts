import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { can, Id, paging, period, procedure, Timestamp } from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Column } from './columns.js';
import { type RowQuery, readRows } from './rows.js';
import { READINGS } from './table.js';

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
const EVENT_READINGS = ['security', 'safety'] as const;

type Name = keyof typeof READINGS;
type ValuesOf<Columns> = {
  -readonly [Key in keyof Columns]: Columns[Key] extends Column<infer Value> ? Value | null : never;
};
type Row<Of extends Name> = z.infer<z.ZodObject<typeof IDENTITY>> &
  ValuesOf<(typeof READINGS)[Of]['columns']> &
  (Of extends (typeof EVENT_READINGS)[number] ? z.infer<z.ZodObject<typeof CHANGES>> : unknown);

/** The return type is inferred: it is how the SDK learns each reading's fields. */
function readingRouter<Reading extends object>(name: Name) {
  const { tag, path } = READINGS[name];
  const columns: Record<string, Column> = READINGS[name].columns;
  const withChanges = EVENT_READINGS.some((event) => event === name);
  const title = name.charAt(0).toUpperCase() + name.slice(1);
  const schema = z
    .object({
      ...IDENTITY,
      ...(withChanges && CHANGES),
      ...Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, column.schema])),
    })
    .meta({ id: `${title}Reading` }) as unknown as z.ZodType<Reading, Reading>;
  const rows = (ctx: Parameters<typeof readRows>[0], query: RowQuery): Promise<Reading[]> =>
    readRows(ctx, columns, query, withChanges) as Promise<Reading[]>;

  return {
    list: procedure({
      tag,
      summary: `List ${tag.toLowerCase()} readings, newest first`,
      route: `GET /${path}`,
      access: can.read(...FLEET),
      relations: [{ on: 'Vehicle', field: name, args: { vehicle_id: 'id' } }],
    })
      .input(z.object({ ...fleetFilter, ...paging(), ...period }))
      .output(z.array(schema))
      .query(({ ctx, input }) => rows(ctx, input)),

    latest: procedure({
      tag,
      summary: `Get the latest ${tag.toLowerCase()} reading`,
      route: `GET /${path}/latest`,
      access: can.read(...FLEET),
      errors: [404],
    })
      .input(z.object(fleetFilter))
      .output(schema)
      .query(async ({ ctx, input }) => {
        const [row] = await rows(ctx, { ...input, limit: 1, offset: 0 });
        if (!row) throw noReading(`No ${tag.toLowerCase()} reading has been recorded.`);
        // tRPC cannot compare a result with an output type that is still generic.
        return row as never;
      }),
  };
}

export const readingRouters = Object.fromEntries(
  (Object.keys(READINGS) as Name[]).map((name) => [name, readingRouter(name)]),
) as { [Of in Name]: ReturnType<typeof readingRouter<Row<Of>>> };
