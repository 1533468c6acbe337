export { mergeDriveLinks } from './merge.js';
export { driveLinksRouter } from './router.js';
