import { ALERT_PREFIX, type FieldName, isObject } from '../signals/index.js';
import { asText } from '../signals/readings.js';
import { INSTALLED, OFFERED, versionOf } from '../software-updates.js';
import { SECOND } from '../time.js';
import { announce, type Condition, flag, track, unchanged } from './episodes.js';
import { quantity } from './format.js';
import type { Notice, Rule } from './types.js';

export const driveEnded: Rule = {
  severity: 'info',
  fields: [],
  takes: [],
  step(context) {
    const { drive, env } = context;
    if (!drive) return unchanged(context);
    const { id, distance_m, duration_s, energy_used_wh, end_place } = drive;
    const measures = (
      [
        [distance_m, 'm'],
        [duration_s, 's'],
        [energy_used_wh, 'Wh'],
      ] as const
    ).flatMap(([value, unit]) => (value === null ? [] : quantity(value, unit, env.units)));
    const place = end_place ? ` at ${end_place}` : '';
    return announce(context, id, () => ({
      message: `${env.vehicleName} finished a drive${place}${measures.length > 0 ? `: ${measures.join(', ')}` : ''}.`,
      data: { drive_id: id, distance_m, duration_s, energy_used_wh, end_place },
    }));
  },
};

export const updateAvailable: Rule = {
  severity: 'info',
  fields: [OFFERED, INSTALLED],
  takes: [],
  step(context) {
    const version = versionOf(asText(context.values[OFFERED]));
    if (version === null || version === versionOf(asText(context.values[INSTALLED])))
      return unchanged(context);
    return announce(context, version, () => ({
      message: `Software ${version} is available for ${context.env.vehicleName}.`,
      data: { version },
    }));
  },
};

const warningsAmong = (fields: readonly string[]): string[] =>
  fields.filter((field) => field.startsWith(ALERT_PREFIX));

/** By name, or by number as the protocol has them. */
const SERVICE_AUDIENCES: unknown[] = ['Service', 'ServiceFix', 2, 3];
const CUSTOMER_AUDIENCES: unknown[] = ['Customer', 1];

/** An alert that names no known audience may be the driver's, and missing one is worse than one too many. */
function isForServiceOnly({ audiences }: Record<string, unknown>): boolean {
  const names = (known: unknown[]): boolean =>
    Array.isArray(audiences) && audiences.some((audience) => known.includes(audience));
  return names(SERVICE_AUDIENCES) && !names(CUSTOMER_AUDIENCES);
}

export const vehicleWarning: Rule = {
  severity: 'warning',
  fields: (_spec, knownFields) => warningsAmong(knownFields),
  takes: ['duration_s', 'include_service'],
  step(context) {
    const { values, changed, env, spec } = context;
    const counts = (alert: Record<string, unknown>): boolean =>
      alert.active === true && (spec.params.include_service === true || !isForServiceOnly(alert));
    const conditions = warningsAmong(Object.keys(values)).map((field): Condition => {
      const value = values[field as FieldName];
      const name = field.slice(ALERT_PREFIX.length);
      return {
        key: field,
        // Warnings that were up before the rule was made are not news.
        edge: !changed.includes(field),
        verdict: flag(isObject(value) ? counts(value) : null),
        notice: () => ({ message: `${env.vehicleName} reports a warning: ${name}.`, data: { name } }),
      };
    });
    return track(context, conditions, { settleS: 600 });
  },
};

export const connectionBroken: Rule = {
  severity: 'warning',
  fields: [],
  takes: ['duration_s'],
  step(context) {
    const { health, env, state, ts, spec } = context;
    if (!health) {
      const episode = Object.values(state.episodes ?? {}).find(({ phase }) => phase === 'pending');
      const due = episode?.phase === 'pending' ? episode.since + (spec.params.duration_s ?? 0) * SECOND : ts;
      return { ...unchanged(context), wakeAt: due > ts ? due : null };
    }
    const notice = (): Notice =>
      health.linkBroken
        ? {
            message: `The Tesla account link for ${env.vehicleName} is broken. Link the account again.`,
            data: { broken: 'link' },
          }
        : { message: `${env.vehicleName} has stopped streaming.`, data: { broken: 'stream' } };
    const verdict = flag(health.linkBroken || health.streamBroken);
    const certificate = {
      key: 'certificate',
      verdict: flag(health.certificateExpiring ?? false),
      notice: (): Notice => ({
        message: `${env.vehicleName} cannot stream once the server's certificate has expired. Renew it: the Set-up page has the date.`,
        data: { broken: 'certificate' },
      }),
    };
    return track(context, [{ key: 'connection', verdict, notice }, certificate], { settleS: 600 });
  },
};
