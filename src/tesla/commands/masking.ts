import type { Body } from './catalogue.js';

export const MASK = '****';
/** A signed message holds its PIN in the clear. */
const SECRET_FIELDS = new Set(['pin', 'password', 'token', 'routable_message']);

/** The only form in which a command's parameters may be stored, logged or shown. */
export function masked(body: Body): Body {
  return Object.fromEntries(
    Object.entries(body).map(([field, value]) => [field, SECRET_FIELDS.has(field) ? MASK : value]),
  );
}

/** Masks the body's secrets in every text of a JSON value, since Tesla may quote what it was sent. */
export function withoutSecretsOf<Value>(body: Body, value: Value): Value {
  const secrets = [...SECRET_FIELDS].map((field) => body[field]).filter((one) => typeof one === 'string');
  if (secrets.length === 0 || value === undefined) return value;
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? secrets.reduce((text, secret) => text.replaceAll(secret, MASK), part) : part,
  );
}
