import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { VehicleState } from '../../domain/timeline/index.js';
import { timestamp } from '../../platform/database/index.js';

export const VehicleEntity = defineEntity({
  name: 'Vehicle',
  tableName: 'vehicles',
  properties: (p) => ({
    id: p.integer().primary(),
    vin: p.text(),
    owner_id: p.integer().nullable(),
    state: p.text().$type<VehicleState>().nullable(),
    created_at: timestamp(),
    updated_at: timestamp(),
  }),
});

export type VehicleRow = InferEntity<typeof VehicleEntity>;
