export { allowPauses, Database, type Sql } from './database.js';
export * from './failures.js';
export * from './gathered.js';
export * from './migrations.js';
export { openDatabase } from './open.js';
export { vacuumChangedTables } from './vacuum.js';
export { timestamp } from './values.js';
