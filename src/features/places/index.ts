export { cellOf, placeEnricher } from './naming.js';
export { lookUpNextAddress } from './nominatim.js';
export { renamePlaces } from './rename.js';
export { locationsRouter } from './router.js';
export { nearestTown } from './towns.js';
export { startPlaceUpkeep } from './upkeep.js';
