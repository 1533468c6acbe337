import { distanceBetween } from '../geometry.js';
import { asCoordinates } from '../signals/readings.js';
import { type Condition, track, type Verdict, verdictOf } from './episodes.js';
import type { Context, NamedFence, Rule } from './types.js';

export function fencesOf({ spec, env }: Context): readonly NamedFence[] {
  return spec.geofence_id === null
    ? env.geofences
    : env.geofences.filter(({ id }) => id === spec.geofence_id);
}

/** How far past the edge a car must be to have left, so that GPS drift is no crossing. */
export function marginOf({ radius }: NamedFence): number {
  return Math.min(100, Math.max(20, radius * 0.1));
}

function crossing(verb: string, judge: (inside: boolean, outside: boolean) => Verdict): Rule {
  return {
    severity: 'info',
    fields: ['Location'],
    takes: ['geofence_id', 'duration_s'],
    step(context) {
      const position = asCoordinates(context.values.Location);
      const conditions = fencesOf(context).map((fence): Condition => {
        const distance = position && distanceBetween(fence, position);
        return {
          // A fence that is moved or resized starts afresh: the car crossed nothing.
          key: `${fence.id}:${fence.latitude},${fence.longitude},${fence.radius}`,
          edge: true,
          verdict:
            distance === null
              ? 'unknown'
              : judge(distance <= fence.radius, distance > fence.radius + marginOf(fence)),
          notice: () => ({
            message: `${context.env.vehicleName} ${verb} ${fence.name}.`,
            data: { geofence_id: fence.id, geofence_name: fence.name },
          }),
        };
      });
      return track(context, conditions);
    },
  };
}

export const geofenceEnter: Rule = crossing('arrived at', verdictOf);

// A car first seen in the margin was never inside, so the margin must not arm the rule.
export const geofenceExit: Rule = crossing('left', (inside, outside) =>
  inside || outside ? verdictOf(outside, inside) : 'unknown',
);
