export { asCarType } from './car-type.js';
export { SIGNALS } from './catalogue.js';
export {
  decodeEntry,
  decodeEnvelope,
  decodeMessage,
  decodeSignal,
  decodeTime,
  MAX_MESSAGE_BYTES,
  parsePayload,
} from './decode.js';
export { isObject, storable } from './json.js';
export { ALERT_PREFIX, ERROR_PREFIX, isFieldName, isVin, UNDECODED_RECORD } from './names.js';
export { flattenEntry, flattenRecord, type RawSignal } from './records.js';
export * from './types.js';
export { decodeValue, isRangePlaceholder } from './values.js';
