import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';

export const BatteryBaselineEntity = entity('battery_baselines', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  capacity_wh: column.double(),
  set_at: column.timestamp().nullable(),
});
