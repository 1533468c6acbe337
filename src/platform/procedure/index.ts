export * from './access.js';
export * from './batch.js';
export * from './builder.js';
export * from './errors.js';
export * from './files.js';
export * from './gate.js';
export * from './meta.js';
export * from './schemas.js';
