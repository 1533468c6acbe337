export { claimFolder, loadFleet, saveFleet } from './fleet.js';
export { liveUntil, storeHistory } from './history.js';
export { sendOneOut, streamLive } from './live.js';
export { PlannedPast } from './planned-past.js';
export { keepPricesComing, seedPlan } from './planning.js';
export { seedDemo } from './seed.js';
export { demoSettings, setUpTesla, teslaSettings } from './set-up.js';
