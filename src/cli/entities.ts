import type { EntitySchema } from '@mikro-orm/postgresql';
import { VehicleEntity } from '../features/vehicles/fleet/entity.js';
import { DeadLetterEntity } from '../features/vehicles/telemetry/entity.js';

export const ENTITIES: EntitySchema[] = [VehicleEntity, DeadLetterEntity];
