import type { ToolLink } from './links.js';

export interface Choice {
  /** The kind of record that the result's own `id`, or each row's, names. */
  rows?: ToolLink['kind'];
  /** Tells a model when to prefer the tool. */
  hint?: string;
  /** Inputs that are not worth their tokens. */
  unlisted?: string[];
}

const RARE_FILTERS = ['finished', 'ended_by', 'place_contains'];

/** The procedures that a model may use. Never credentials, files, administration or Helix's own. */
export const CHOSEN: Record<string, Choice> = {
  'vehicles.list': { rows: 'vehicle', hint: 'Gives the vehicle_id that other tools take.' },
  'vehicles.get': { rows: 'vehicle' },
  'signals.live': {},
  'drives.list': { rows: 'drive', unlisted: RARE_FILTERS },
  'drives.get': { rows: 'drive' },
  'charging.list': { rows: 'charge', hint: 'Each has its energy, place and cost.', unlisted: RARE_FILTERS },
  'charging.get': { rows: 'charge' },
  'analytics.fleet': { hint: 'Use it for totals of distance, energy and cost, in place of adding up rows.' },
  'battery.report': {},
  'battery.energy': {},
  'battery.efficiency': {},
  'mileage.monthly': {},
  'mileage.stats': {},
  'states.summary': {},
  'energyLedger.vehicle': { hint: 'Says where the energy went: driving, climate, Sentry or standby.' },
  'vampireDrain.stats': {},
  'trips.list': {},
  'locations.list': {},
  'geofences.list': { rows: 'geofence' },
  'alerts.list': { rows: 'alert' },
  'alertRules.list': {},
  'settings.get': {},
  'commands.send': {},
  'linkedVehicles.wake': {},
  'logbook.update': { rows: 'drive' },
  'alertRules.create': {},
  'automations.create': {},
};
