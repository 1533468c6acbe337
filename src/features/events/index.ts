export { Feed } from './feed.js';
export { eventsRouter } from './router.js';
