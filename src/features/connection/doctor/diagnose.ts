import { z } from 'zod';
import { reasonOf } from '../../../tesla/index.js';
import { CHECKS, type Check, type DoctorNeeds } from './checks.js';
import { RELAY_CHECKS, usesOnlyRelays } from './relay-checks.js';

const Finding = z
  .object({
    name: z.string(),
    status: z
      .enum(['ok', 'failed', 'skipped'])
      .meta({ id: 'DoctorStatus', description: 'How a check of the connection ended' }),
    message: z.string(),
  })
  .meta({ id: 'DoctorFinding', description: 'The result of one check of the connection to Tesla' });
type Finding = z.infer<typeof Finding>;

export const Diagnosis = z
  .object({
    ok: z.boolean(),
    next_step: z.string().nullable(),
    checks: z.array(Finding),
    through_relay: z.boolean().describe('Relays stand in for an application, so most checks do not apply'),
  })
  .meta({ id: 'Diagnosis', description: 'The checks of the connection to Tesla, and what to do next' });
export type Diagnosis = z.infer<typeof Diagnosis>;

const MOST_FAULTS_SHOWN = 5;

async function examine(
  needs: DoctorNeeds,
  { name, after, passed, faults }: Check,
  earlier: Finding[],
): Promise<Finding> {
  const blocker = earlier.findLast((finding) => after.includes(finding.name) && finding.status !== 'ok');
  if (blocker) return { name, status: 'skipped', message: `Waits for ${blocker.name}.` };
  const found = await faults(needs).catch((error) => [reasonOf(error)]);
  if (found.length === 0)
    return { name, status: 'ok', message: typeof passed === 'string' ? passed : await passed(needs) };
  const more = found.length > MOST_FAULTS_SHOWN ? ` And ${found.length - MOST_FAULTS_SHOWN} more.` : '';
  return { name, status: 'failed', message: found.slice(0, MOST_FAULTS_SHOWN).join(' ') + more };
}

/** Wakes no car and sends no command. */
export async function diagnose(needs: DoctorNeeds): Promise<Diagnosis> {
  const checks: Finding[] = [];
  const through_relay = await usesOnlyRelays(needs);
  for (const check of through_relay ? RELAY_CHECKS : CHECKS) checks.push(await examine(needs, check, checks));
  const first = checks.find(({ status }) => status === 'failed');
  return { ok: !first, next_step: first?.message ?? null, checks, through_relay };
}
