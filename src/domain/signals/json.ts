import { type Json, Refusal } from './types.js';

const MAX_DEPTH = 32;
const QUOTED_LENGTH = 48;
const LONE_SURROGATE = /\p{Cs}/u;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Names an input inside a reason: short, and escaped so that the reason itself can be stored. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value);
  }
  if (value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'an array';
  return isObject(value) ? 'an object' : String(value);
}

/** The value itself when PostgreSQL's jsonb can hold it. */
export function storable(field: string, value: unknown): Json | Refusal {
  const fault = faultIn(value, 0);
  return fault ? new Refusal('invalid_value', `${field} holds ${fault}.`) : (value as Json);
}

function faultIn(value: unknown, depth: number): string | null {
  if (value === null || typeof value === 'boolean') return null;
  if (typeof value === 'number') return Number.isFinite(value) ? null : 'a number that is not finite';
  if (typeof value === 'string') {
    if (value.includes('\0')) return 'a NUL character';
    return LONE_SURROGATE.test(value) ? 'text that is not valid Unicode' : null;
  }
  if (typeof value !== 'object') return 'something that is not JSON';
  if (depth >= MAX_DEPTH) return `more than ${MAX_DEPTH} levels of nesting`;
  for (const [key, member] of Object.entries(value)) {
    const fault = key === '__proto__' ? 'the key __proto__' : (faultIn(key, 0) ?? faultIn(member, depth + 1));
    if (fault) return fault;
  }
  return null;
}
