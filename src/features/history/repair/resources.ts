import { defineResource, type Resource } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { chargingSession } from '../charging/router.js';
import { drive } from '../drives/router.js';
import type { Kind } from './records.js';

export const RECORDS: Record<Kind, Resource> = {
  drive: { ...drive, param: 'id' },
  charge: { ...chargingSession, param: 'id' },
  gap: defineResource({ name: 'gap', param: 'id', table: 'gaps', owner: 'vehicle' }),
};

export const timelineEdit: Resource = defineResource({
  name: 'timeline_edit',
  param: 'edit_id',
  table: 'timeline_edits',
  owner: 'vehicle',
});

/** Repair is for owners, even where it only reads. */
export const ownVehicle: Resource = { ...vehicle, level: 'owner' };
