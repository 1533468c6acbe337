import { Alert, Badge, Button, Group, Text } from '@mantine/core';
import type { ChargePlan, ChargePlanStatus } from '@voltrail/client';
import { ShieldCheck, TriangleAlert, Undo2, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { PriceChart } from '../../charts';
import { Loaded, Panel, useAction, useApi, useFormat } from '../../kit';
import { inOwnClock } from './plan-words';

type Phase = ChargePlanStatus['phase'];
type Props = { plan: ChargePlan; mayCommand: boolean };

const REFRESH_MS = 15_000;
const SHOWN_AFTER_MS = 2 * 3_600_000;
const PHASES: Record<Phase, { label: string; color: string }> = {
  off: { label: 'Paused', color: 'gray' },
  away: { label: 'Away', color: 'gray' },
  unplugged: { label: 'Not plugged in', color: 'gray' },
  waiting: { label: 'Waiting', color: 'blue' },
  charging: { label: 'Charging', color: 'teal' },
  solar: { label: 'On solar power', color: 'yellow' },
  minimum: { label: 'Charging to the minimum', color: 'teal' },
  overridden: { label: 'Plan set aside', color: 'orange' },
  done: { label: 'Ready', color: 'teal' },
};
/** In these the plan holds the car back, or will. */
const HELD_BACK: Phase[] = ['waiting', 'charging', 'solar', 'minimum'];

/** A cheap hour long after the deadline would look like one that the plan overlooked. */
function pricesThatCount({ prices, windows, ready_by }: ChargePlanStatus): ChargePlanStatus['prices'] {
  const ends = [ready_by, ...windows.map(({ end }) => end)].map((time) => Date.parse(time));
  const last = Math.max(...ends) + SHOWN_AFTER_MS;
  return prices
    .filter(({ start }) => Date.parse(start) < last)
    .map((price) => (Date.parse(price.end) > last ? { ...price, end: new Date(last).toISOString() } : price));
}

/** What happens next, and why then. */
export function Tonight({ plan, mayCommand }: Props): ReactNode {
  const format = useFormat();
  const query = useApi('chargePlans.status', { charge_plan_id: plan.id }, { refetchMs: REFRESH_MS });
  return (
    <Panel>
      <Loaded query={query}>
        {(status) => (
          <>
            <Group justify="space-between">
              <Badge variant="light" color={PHASES[status.phase].color}>
                {PHASES[status.phase].label}
              </Badge>
              {status.level !== null && (
                <Text size="sm" c="dimmed">
                  Battery {format.percent(status.level)}
                </Text>
              )}
            </Group>
            <p className="charging-summary" role="status">
              {inOwnClock(status.summary)}
            </p>
            {status.problem && (
              <Alert color="orange" p="sm" icon={<TriangleAlert size={18} aria-hidden />}>
                {inOwnClock(status.problem.message)}
              </Alert>
            )}
            <PriceChart
              prices={pricesThatCount(status)}
              currency={status.currency}
              windows={status.windows}
              readyBy={plan.enabled ? status.ready_by : null}
            />
            {status.windows.length > 0 && <Windows status={status} />}
            {mayCommand && <Override planId={plan.id} phase={status.phase} />}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Windows({ status }: { status: ChargePlanStatus }): ReactNode {
  const format = useFormat();
  const { phase, windows, cost, cost_if_immediate, currency } = status;
  const [planned, atOnce] = [cost, cost_if_immediate].map((amount) => format.money(amount, currency));
  return (
    <>
      <dl className="charging-facts">
        <div>
          <dt>{phase === 'away' || phase === 'unplugged' ? 'If plugged in now' : 'Charges'}</dt>
          {windows.map(({ start, end }) => (
            <dd key={start}>
              {format.dayTime(start)} to {format.time(end)}
            </dd>
          ))}
        </div>
        {cost !== null && (
          <div>
            <dt>Costs about</dt>
            <dd>{planned}</dd>
            {cost_if_immediate !== null && planned !== atOnce && <dd data-aside>{atOnce} at once</dd>}
          </div>
        )}
      </dl>
      {status.held_by_car && (
        <Group gap={6} wrap="nowrap" c="dimmed" fz="sm">
          <ShieldCheck size={16} aria-hidden style={{ flex: 'none' }} />
          The car knows these times, and keeps to them even if Voltrail is down.
        </Group>
      )}
    </>
  );
}

function Override({ planId, phase }: { planId: number; phase: Phase }): ReactNode {
  const override = useAction('chargePlans.override');
  const isOverridden = phase === 'overridden';
  if (!isOverridden && !HELD_BACK.includes(phase)) return null;
  const Icon = isOverridden ? Undo2 : Zap;
  return (
    <Button
      className="charging-override"
      size="md"
      variant={isOverridden ? 'default' : 'filled'}
      leftSection={<Icon size={18} aria-hidden />}
      loading={override.isPending}
      onClick={() => override.mutate({ charge_plan_id: planId, mode: isOverridden ? 'plan' : 'now' })}
    >
      {isOverridden ? 'Back to the plan' : 'Charge now'}
    </Button>
  );
}
