export type { ToolLink } from './links.js';
export { type Tool, type ToolResult, Tools } from './tools.js';
