import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';

export const SoftwareChangeEntity = entity('software_changes', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  ts: column.bigint().primary(),
  field: column.text().primary(),
  version: column.text().nullable(),
});
