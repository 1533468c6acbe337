import { Anchor, Button, Group, Modal, Text } from '@mantine/core';
import type { ChargePlan, Geofence } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { ConfirmButton, IfMayChange, Panel, useAction, useFormat } from '../../kit';
import { NewPlanForm, PlanForm } from './PlanForm';
import { hasCheapHours } from './places';
import { describePlan } from './plan-words';

interface Props {
  plan: ChargePlan;
  /** Undefined once it is deleted. */
  place: Geofence | undefined;
  /** The user's places at which this car has no plan. */
  unplanned: Geofence[];
  mayCommand: boolean;
}

export function PlanCard({ plan, place, unplanned, mayCommand }: Props): ReactNode {
  const format = useFormat();
  const [dialog, setDialog] = useState<'edit' | 'add'>();
  const close = (): void => setDialog(undefined);
  const id = { charge_plan_id: plan.id };
  const save = useAction('chargePlans.update', { success: 'Plan saved' });
  const toggle = useAction('chargePlans.update');
  const remove = useAction('chargePlans.delete', { success: 'Plan deleted', removes: id });
  const places = place ? [place, ...unplanned] : unplanned;
  const geofence_id = places[0]?.id;
  return (
    <Panel title={place ? `Plan at ${place.name}` : 'Plan'}>
      <Text c={plan.enabled ? undefined : 'dimmed'}>
        {describePlan(plan, format)}.{plan.solar && ' Spare solar power comes first.'}
      </Text>
      {!place && (
        <Text size="sm" c="dimmed">
          Its place was deleted. Give it another, then resume it.
        </Text>
      )}
      {place && (
        <Text size="sm" c="dimmed">
          {!hasCheapHours(place) &&
            'Every hour costs the same here, so there is no cheaper one to wait for. '}
          <Anchor component={Link} href="/prices" inherit underline="always">
            Prices, and what another tariff would cost
          </Anchor>
        </Text>
      )}
      <IfMayChange>
        <Group gap="xs">
          {mayCommand && places.length > 0 && (
            <Button size="xs" variant="light" onClick={() => setDialog('edit')}>
              Edit
            </Button>
          )}
          {mayCommand && place && (
            <Button
              size="xs"
              variant="light"
              loading={toggle.isPending}
              onClick={() => toggle.mutate({ ...id, enabled: !plan.enabled })}
            >
              {plan.enabled ? 'Pause' : 'Resume'}
            </Button>
          )}
          <ConfirmButton
            danger
            question="Delete this plan? Voltrail takes its charging times out of the car, and leaves your own."
            loading={remove.isPending}
            onConfirm={() => remove.mutate(id)}
          >
            Delete
          </ConfirmButton>
          {mayCommand && unplanned.length > 0 && (
            <Button size="xs" variant="subtle" px={6} ml="auto" onClick={() => setDialog('add')}>
              Add a place
            </Button>
          )}
        </Group>
      </IfMayChange>
      <Modal opened={dialog === 'edit'} onClose={close} title="Edit the plan" closeOnClickOutside={false}>
        {geofence_id !== undefined && (
          <PlanForm
            initial={{ ...plan, geofence_id }}
            places={places}
            submitLabel="Save plan"
            onSubmit={(changes) =>
              save.mutateAsync({ ...id, ...(!place && { geofence_id }), ...changes }).then(close)
            }
          />
        )}
      </Modal>
      <Modal
        opened={dialog === 'add'}
        onClose={close}
        title="A plan for another place"
        closeOnClickOutside={false}
      >
        <NewPlanForm vehicleId={plan.vehicle_id} places={unplanned} onDone={close} />
      </Modal>
    </Panel>
  );
}
