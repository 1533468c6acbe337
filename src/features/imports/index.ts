export { ImportEntity } from './entity.js';
export { type ImportSummary, importFile, watchForeignImports } from './import-file.js';
