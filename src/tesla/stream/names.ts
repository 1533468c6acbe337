import { readFileSync } from 'node:fs';
import { packagePath } from '../../platform/package.js';

/** The numbers and names of Tesla's `vehicle_data.proto`. */
interface Names {
  fields: Record<number, string>;
  valueMembers: Record<number, { json: string; type: string }>;
  enums: Record<string, Record<number, string>>;
}

const listed: Names = JSON.parse(readFileSync(packagePath('third-party/tesla/telemetry-names.json'), 'utf8'));

/** Firmware 2026.32 brought these, after the list was made. */
const NEWER_FIELDS = {
  260: 'GpsAccuracyMeters',
  261: 'LifetimeEnergyChargedKwh',
  262: 'BrickSocMinPercent',
  263: 'NominalFullPackEnergyKwh',
  264: 'GradeEstimatePercent',
  265: 'MaxSpeedToReachDestinationMph',
  266: 'SoftwareUpdateAvailable',
  267: 'SoftwareUpdateInProgress',
  268: 'RemoteStartActive',
  269: 'SemiCruiseSpeedLimitMph',
};

export const NAMES: Names = { ...listed, fields: { ...listed.fields, ...NEWER_FIELDS } };
