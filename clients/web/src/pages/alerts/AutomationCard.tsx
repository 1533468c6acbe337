import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import type { Automation, AutomationAction, AutomationCondition } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  type Format,
  FormButton,
  labelIn,
  sentence,
  useAction,
  useFormat,
  WEEKDAYS,
} from '../../kit';
import { automationChange, automationFields, automationValues, TRIGGERS } from './automation-form';
import { describeComparison } from './comparison-form';
import { ItemCard } from './ItemCard';
import { StatusBadge } from './StatusBadge';
import type { Choices } from './use-choices';

type Props = { automation: Automation; choices: Choices; onSaved: (saved: Automation) => void };

function describeCondition(condition: AutomationCondition, choices: Choices, format: Format): string {
  const { type, inside, geofence_id, after, before, weekdays } = condition;
  if (type === 'signal') return describeComparison(condition, choices.signals, format);
  if (type === 'place')
    return `${inside === false ? 'away from' : 'at'} ${labelIn(choices.places, geofence_id)}`;
  const days = weekdays?.map((day) => labelIn(WEEKDAYS, day)).join(', ');
  return [days && `on ${days}`, after && `from ${after}`, before && `until ${before}`]
    .filter(Boolean)
    .join(' ');
}

const describeAction = ({ command, message }: AutomationAction): string =>
  command ? sentence(command) : `Notify “${message}”`;

function DryRun({ automation, choices }: Omit<Props, 'onSaved'>): ReactNode {
  const format = useFormat();
  const { data, mutate, reset, isPending } = useAction('automations.testRun');
  return (
    <>
      <Button
        variant="subtle"
        size="xs"
        loading={isPending}
        onClick={() => mutate({ automation_id: automation.id })}
      >
        Dry run
      </Button>
      <Modal
        opened={data !== undefined}
        onClose={reset}
        title={`Dry run of ${automation.name}`}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {data && (
          <Stack gap="xs">
            <Text fw={600}>{data.would_run ? 'It would run now.' : 'It would not run now.'}</Text>
            {data.reason && <Text size="sm">{data.reason}</Text>}
            {data.conditions.map((condition, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: conditions have no id and keep their order
              <Group key={index} gap="xs" wrap="nowrap">
                <StatusBadge
                  status={condition.holds === null ? 'unknown' : condition.holds ? 'holds' : 'fails'}
                />
                <Text size="sm">{describeCondition(condition, choices, format)}</Text>
              </Group>
            ))}
            {data.actions.length > 0 && (
              <Text size="sm">Actions: {data.actions.map(describeAction).join(', ')}</Text>
            )}
            {data.commands_blocked && (
              <Text size="sm">Its commands would not be sent: {data.commands_blocked}</Text>
            )}
            <Text size="sm" c="dimmed">
              Nothing was sent or recorded.
            </Text>
          </Stack>
        )}
      </Modal>
    </>
  );
}

export function AutomationCard({ automation, choices, onSaved }: Props): ReactNode {
  const format = useFormat();
  const toggle = useAction('automations.toggle');
  const update = useAction('automations.update', { success: 'Automation saved' });
  const rotate = useAction('automations.rotateToken');
  const remove = useAction('automations.delete', { success: 'Automation deleted' });
  const { id: automation_id, name, trigger, cron, rule_id, conditions, actions, next_run_at } = automation;
  const lines = [
    [
      labelIn(choices.vehicles, automation.vehicle_id),
      labelIn(TRIGGERS, trigger),
      cron,
      rule_id !== null && labelIn(choices.rules, rule_id),
    ]
      .filter(Boolean)
      .join(' · '),
    conditions.length > 0 &&
      `If: ${conditions.map((each) => describeCondition(each, choices, format)).join(' and ')}`,
    `Then: ${actions.map(describeAction).join(', ')}`,
    next_run_at && `Next: ${format.dateTime(next_run_at)}`,
  ];
  return (
    <ItemCard
      name={name}
      lines={lines}
      enabled={automation.enabled}
      onToggle={(enabled) => toggle.mutate({ automation_id, enabled })}
    >
      <DryRun automation={automation} choices={choices} />
      {choices.ready && (
        <FormButton
          subtle
          label="Edit"
          title="Edit automation"
          submitLabel="Save"
          fields={automationFields(choices)}
          initial={automationValues(automation, choices)}
          onSubmit={async (values) =>
            onSaved(await update.mutateAsync(automationChange(values, choices, automation)))
          }
        />
      )}
      {trigger === 'webhook' && (
        <ConfirmButton
          question="Replace the token? The old one stops working."
          onConfirm={() => rotate.mutate({ automation_id }, { onSuccess: onSaved })}
        >
          Replace token
        </ConfirmButton>
      )}
      <ConfirmButton
        danger
        question={`Delete ${name} and its history?`}
        onConfirm={() => remove.mutate({ automation_id })}
      >
        Delete
      </ConfirmButton>
    </ItemCard>
  );
}
