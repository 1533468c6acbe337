export { trip, tripsRouter } from './router.js';
export { listTrips, Trip } from './trips.js';
