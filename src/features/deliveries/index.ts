export { type Notice, Outbox } from './outbox.js';
export { pruneDeliveries } from './retention.js';
export { deliveriesRouter } from './router.js';
