export type { FilterQuery as Where, InferEntity as RowOf } from '@mikro-orm/postgresql';
export * from './columns.js';
export { Database } from './database.js';
export * from './failures.js';
export * from './migrations.sql.js';
export { noDatabase, openDatabase } from './open.js';
export { allowPauses, holdLock } from './session.sql.js';
export { defined, Sql } from './sql.js';
export { measureTables, vacuumChangedTables } from './tables.sql.js';
