import { z } from 'zod';
import { Id, Timestamp } from '../../../platform/procedure/index.js';
import { Subject } from '../users/schema.js';

export const VehicleOwner = z
  .object({ vehicle_id: Id, vin: z.string(), owner: z.string().nullable() })
  .meta({ id: 'VehicleOwner', description: 'A vehicle, and the user who owns it' });
export type VehicleOwner = z.infer<typeof VehicleOwner>;

export const GroupName = z.string().trim().min(1).max(200);
export const VehicleIds = z.array(Id).max(10_000);
export const ByGroup = z.object({ group_id: Id });
export const GroupChange = ByGroup.extend({ name: GroupName.optional(), vehicle_ids: VehicleIds.optional() });
export type GroupChange = z.infer<typeof GroupChange>;

export const Group = z
  .object({
    id: Id,
    name: z.string(),
    owner: z.string().nullable(),
    vehicle_ids: z.array(Id),
    created_at: Timestamp,
  })
  .meta({ id: 'Group', description: 'A named set of vehicles, to filter, share and watch together' });
export type Group = z.infer<typeof Group>;

const ShareLevel = z
  .enum(['viewer', 'driver'])
  .describe('A driver may also send commands')
  .meta({ id: 'ShareLevel' });
export const Grant = z.object({ subject: Subject, level: ShareLevel.default('viewer') });
export type Grant = z.infer<typeof Grant>;

const HasSignedIn = z.boolean().describe('False may mean that the name is misspelt');

export const Recipient = z
  .object({ subject: z.string(), has_signed_in: HasSignedIn })
  .meta({ id: 'Recipient', description: 'A user with whom a vehicle or a group can be shared' });
export type Recipient = z.infer<typeof Recipient>;

export const Share = z
  .object({
    id: Id,
    vehicle_id: Id.nullable(),
    group_id: Id.nullable(),
    subject: z.string(),
    level: ShareLevel,
    has_signed_in: HasSignedIn,
    created_at: Timestamp,
  })
  .meta({ id: 'Share', description: "Another user's access to a vehicle or a group" });
export type Share = z.infer<typeof Share>;
