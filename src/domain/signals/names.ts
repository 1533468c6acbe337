export const ALERT_PREFIX = 'Alert:';
export const ERROR_PREFIX = 'Error:';

/** The last topic level under which the bridge passes on a record that it could not decode. */
export const UNDECODED_RECORD = '$record';

export const MAX_FIELD_LENGTH = 128;

const VIN = /^[A-Z0-9]{17}$/;
const TOPIC_LEVEL = /^[^\p{C}/+#$ ][^\p{C}/+#]*(?<! )$/u;

export function isVin(text: unknown): text is string {
  return typeof text === 'string' && VIN.test(text);
}

/** A field name must be safe as an MQTT topic level and as the key of a plain object. */
export function isFieldName(text: string): boolean {
  return text.length <= MAX_FIELD_LENGTH && TOPIC_LEVEL.test(text) && !(text in Object.prototype);
}

/** The field for one of the car's alerts or errors. */
export function eventField(prefix: string, name: string): string {
  return prefix + name.slice(0, MAX_FIELD_LENGTH - prefix.length).replace(/[^\w.-]/g, '_');
}
