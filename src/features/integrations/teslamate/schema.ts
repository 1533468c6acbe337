import { z } from 'zod';
import { MAX_TESLAMATE_ID } from '../../../domain/teslamate/index.js';
import { Id } from '../../../platform/procedure/index.js';

export const TeslaMateId = z
  .object({
    vehicle_id: Id,
    imported_id: z.int32().nullable().describe('Its id in TeslaMate, if an import has noted that'),
    keep: z.boolean().describe("Its topics use its id from TeslaMate, in place of Voltrail's"),
    topic_id: z.int32().describe('The id in its topics, as in `teslamate/cars/1/state`'),
  })
  .meta({
    id: 'TeslamateId',
    description: "The id under which a vehicle appears in TeslaMate's MQTT topics",
  });
export type TeslaMateId = z.infer<typeof TeslaMateId>;

export const TeslaMateIdChoice = z.object({
  vehicle_id: Id,
  keep: z.boolean().describe("Use its id from TeslaMate, or else go back to Voltrail's"),
  id: z
    .int32()
    .min(1)
    .max(MAX_TESLAMATE_ID)
    .optional()
    .describe('The id to keep, in place of the imported one'),
});
export type TeslaMateIdChoice = z.infer<typeof TeslaMateIdChoice>;
