import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';

/** Controls are on while it has its row. */
export const ControlsEntity = entity('home_assistant_controls', {
  singleton: column.boolean().primary().default(true),
  user_id: column.reference(UserEntity),
  unlocking: column.boolean().default(false),
});

/** A car keeps its id from TeslaMate while it has its row. */
export const TeslaMateIdEntity = entity('teslamate_ids', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  topic_id: column.integer(),
  typed: column.boolean(),
});
