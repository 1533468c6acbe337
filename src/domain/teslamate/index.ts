export type { StatusInput } from './input.js';
export {
  type ActiveRoute,
  payloadOf,
  type StatusValues,
  statusValues,
  VALUE_NAMES,
  type ValueName,
} from './values.js';
