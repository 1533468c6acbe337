import { restClient } from '../app.js';
import type { Filled } from './fill.js';
import { SETTINGS } from './fixture.js';

export interface Read {
  headers: Record<string, string>;
  path: string;
}

/** Reads that neither the waiting work nor the passing of time changes. */
export function listReads(install: Filled & { chatSession: number }): Read[] {
  const { cars, drive, charge, group } = install;
  const by = (headers: Record<string, string>, paths: string[]) => paths.map((path) => ({ headers, path }));
  const user = (name: string) => ({ [SETTINGS.FORWARD_AUTH_HEADER]: name });
  const period = 'from=2025-01-01T00:00:00Z&to=2026-08-01T00:00:00Z';
  const historyOf = (id: number) => [
    `/vehicles/${id}`,
    `/vehicles/${id}/gaps`,
    `/vehicles/${id}/signals/Odometer?${period}&limit=20`,
    ...['drives', 'charging', 'locations', 'software-updates', 'commands/history', 'data-repair/edits'].map(
      (list) => `/${list}?vehicle_id=${id}`,
    ),
    ...['states/timeline', 'mileage/monthly', 'vampire-drain', 'analytics/fleet', 'logbook/totals'].map(
      (report) => `/${report}?vehicle_id=${id}&${period}`,
    ),
    `/export/drives?vehicle_id=${id}&format=csv`,
  ];
  return [
    ...by(user('alice'), [
      ...[cars.commuter, cars.tourer, cars.imported].flatMap(historyOf),
      `/drives/${drive}`,
      `/drives/${drive}/route?format=gpx`,
      `/drives/${drive}/shares`,
      `/drives?tag=${encodeURIComponent('say "hi"')}`,
      `/charging/${charge}/curve`,
      `/trips/${install.trip}`,
      `/vehicles/${cars.commuter}/battery`,
      `/vehicles/${cars.commuter}/shares`,
      `/groups/${group}/shares`,
      `/automations/${install.finishedAutomation}`,
      `/automations/history?automation_id=${install.finishedAutomation}`,
      `/notifications/${install.channels.pushover}/preferences`,
      `/chatbot/history?session_id=${install.chatSession}`,
      '/imports/1',
      '/groups',
      '/geofences',
      '/settings',
      '/notifications',
      '/alerts/rules',
      '/alerts',
      '/gas-price/history',
      '/telemetry/dead-letters',
      '/system/audit?action=apiKeys.create',
    ]),
    ...by(user('bob'), [
      ...historyOf(cars.bobs),
      `/drives/${drive}`,
      `/vehicles/${cars.imported}`,
      '/imports/2/refusals',
      '/me',
      '/settings',
      '/geofences',
      '/auth/totp',
      '/notifications/quiet-hours',
    ]),
    ...by({ authorization: `Bearer ${install.apiKey}` }, ['/vehicles', `/drives/${drive}`]),
    ...by({ authorization: `Bearer ${install.revokedKey}` }, ['/vehicles']),
    ...by({}, [`/share/${install.driveToken}`]),
  ];
}

export async function answerTo(url: string, { headers, path }: Read) {
  const { status, body } = await restClient(() => url, headers).get(path);
  // An error's body holds the request's id.
  return { status, body: status < 400 ? body : { code: body.code } };
}
