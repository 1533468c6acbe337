export { type Tool, Tools } from './tools.js';
