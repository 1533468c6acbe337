export { type Body, COMMANDS, type CommandSpec, isDestructiveCommand } from './catalogue.js';
export { daysInMask, maskOfDays } from './days.js';
export { firmwareObjection, firmwareWarning } from './firmware.js';
export { MASK, masked, withoutSecretsOf } from './masking.js';
export { PARENTAL_SETTINGS } from './params.js';
export { CommandParams, type ParsedCommand, parseCommand } from './parse.js';
export { verdictOf } from './verdict.js';
