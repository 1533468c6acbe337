export { readSignalFile, type SignalBatch } from './json-lines.js';
