export { VehicleEntity } from './entity.js';
export { POSITION_SHAPE, toPositions } from './positions.js';
export { findVehicles, loadVehicle } from './queries.js';
export { vehiclesRouter } from './router.js';
export {
  FLEET,
  fleetFilter,
  group,
  groupFilter,
  Position,
  Vehicle,
  VehicleState,
  vehicle,
  vehicleFilter,
} from './schema.js';
