import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import {
  can,
  JsonValue,
  type Procedures,
  paging,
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
    access: can.administer('read'),
    graphql: 'deadLetters',
  })
    .input(z.object({ vin: z.string().optional(), ...paging(), ...period }))
    .output(z.array(DeadLetter))
    .query(async ({ input: { vin, limit, offset, ...range } }) => {
      const where = { ...(vin && { vin }), received_at: within(range) };
      const rows = await needs.db
        .em()
        .find(DeadLetterEntity, where, { orderBy: { id: 'desc' }, limit, offset });
      return rows.map((row) => {
        const encoding = isUtf8(row.payload) ? 'utf8' : 'base64';
        return { ...row, payload: row.payload.toString(encoding), payload_encoding: encoding };
      });
    }),
});
