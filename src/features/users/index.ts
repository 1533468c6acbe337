export { impersonationRouter } from './impersonation.js';
export { ownersRouter, transferVehicle } from './owners.js';
export { usersRouter } from './router.js';
export { Subject } from './schema.js';
