import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { VehicleState } from '../../../domain/timeline/index.js';
import { timestamp } from '../../../platform/database/index.js';

export const VehicleEntity = defineEntity({
  name: 'Vehicle',
  tableName: 'vehicles',
  properties: (p) => ({
    id: p.integer().primary(),
    vin: p.text(),
    owner_id: p.integer().nullable(),
    state: p.text().$type<VehicleState>().nullable(),
    vendor_id: p.text().nullable(),
    synced_name: p.text().nullable(),
    synced_state: p.text().$type<'online' | 'asleep' | 'offline'>().nullable(),
    synced_at: timestamp().nullable(),
    healthy: p.boolean().nullable(),
    created_at: timestamp(),
    updated_at: timestamp(),
  }),
});

export type VehicleRow = InferEntity<typeof VehicleEntity>;
