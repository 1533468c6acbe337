import type { EntitySchema } from '@mikro-orm/postgresql';
import { DeadLetterEntity } from '../features/telemetry/index.js';
import { VehicleEntity } from '../features/vehicles/index.js';

export const ENTITIES: EntitySchema[] = [VehicleEntity, DeadLetterEntity];
