export { groupsRouter } from './groups.js';
export { sharesRouter } from './shares.js';
