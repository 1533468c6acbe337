import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import {
  can,
  cursorPaging,
  findPage,
  JsonValue,
  listOrder,
  type Procedures,
  period,
  procedureWith,
  Timestamp,
  within,
} from '../../../platform/procedure/index.js';
import { DeadLetterEntity } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { IngestReceipt, ingest } from './ingest.js';

const procedure = procedureWith({ tag: 'Telemetry' });

const DeadLetter = z
  .object({
    id: z.int(),
    vin: z.string().nullable(),
    topic: z.string().describe('The MQTT topic, or `http`'),
    code: z.string(),
    reason: z.string(),
    payload: z.string(),
    payload_encoding: z
      .enum(['utf8', 'base64'])
      .meta({ id: 'PayloadEncoding', description: "How a dead letter's bytes are written as text" }),
    received_at: Timestamp,
  })
  .meta({
    id: 'DeadLetter',
    description: 'A telemetry message that could not be read, kept so that it can be replayed',
  });

const LETTERS = listOrder('dead letters', { id: 'int desc' });

export const telemetryRouter = (needs: Needs<'db' | 'clock' | 'intake' | 'registry'>): Procedures => ({
  ingest: procedure({
    summary: 'Store signals',
    description: "Answers after the commit. Values are in the vendor's units and spellings.",
    route: 'POST /telemetry/ingest',
    aliases: ['POST /telemetry'],
    access: can.ingest(),
    bodyLimitBytes: 10 * 1024 * 1024,
    checksOwnInput: true,
  })
    .input(z.object({ signals: z.array(JsonValue.describe('`{vin, field, value, ts}`')).max(150_000) }))
    .output(IngestReceipt)
    .mutation(({ ctx, input }) => ingest(needs, ctx.caller, input.signals)),

  deadLetters: procedure({
    summary: 'List the messages that could not be decoded, newest first',
    route: 'GET /telemetry/dead-letters',
    paged: true,
    access: can.administer('read'),
    graphql: 'deadLetters',
  })
    .input(z.object({ vin: z.string().optional(), ...cursorPaging(), ...period }))
    .output(z.array(DeadLetter))
    .query(async ({ ctx, input: { vin, ...query } }) => {
      const where = { ...(vin && { vin }), received_at: within(query) };
      const rows = await findPage(ctx, LETTERS, query, { db: needs.db, entity: DeadLetterEntity, where });
      return rows.map((row) => {
        const encoding = isUtf8(row.payload) ? 'utf8' : 'base64';
        return { ...row, payload: row.payload.toString(encoding), payload_encoding: encoding };
      });
    }),
});
