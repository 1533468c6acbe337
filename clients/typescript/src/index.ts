export { type Client, createClient } from './client.js';
export { type ErrorDetails, type TrpcErrorData, VoltrailError } from './error.js';
export type { Commands } from './generated/commands.js';
export * from './generated/documents.js';
export type * from './generated/procedures.js';
export type { AppRouter, TrackedAppRouter } from './generated/router.js';
export { RULES, type RuleParams, type RuleTraits } from './generated/rules.js';
export type * from './types.js';
