import { readFileSync } from 'node:fs';
import { NEWER_FIELDS } from '../../domain/signals/fields.js';
import { packagePath } from '../../platform/package.js';

/** The numbers and names of Tesla's `vehicle_data.proto`. */
interface Names {
  fields: Record<number, string>;
  valueMembers: Record<number, { json: string; type: string }>;
  enums: Record<string, Record<number, string>>;
}

const listed: Names = JSON.parse(readFileSync(packagePath('third-party/tesla/telemetry-names.json'), 'utf8'));

export const NAMES: Names = { ...listed, fields: { ...listed.fields, ...Object.fromEntries(NEWER_FIELDS) } };
