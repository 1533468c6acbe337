import type { Automation, AutomationRun } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  describeMissing,
  FormButton,
  useAction,
  useFormat,
  useVehicle,
  useVehicleNames,
} from '../../kit';
import { AutomationTrial } from './AutomationTrial';
import { automationChange, automationFields, automationValues } from './automation-form';
import { describeAction, describeOccasion, describeRun } from './automation-words';
import { describeChannels } from './form-values';
import { ItemCard } from './ItemCard';
import { StatusBadge } from './StatusBadge';
import type { Choices } from './use-choices';

type Props = {
  automation: Automation;
  choices: Choices;
  lastRun: AutomationRun | undefined;
  onSaved: (saved: Automation) => void;
};

export function AutomationCard({ automation, choices, lastRun, onSaved }: Props): ReactNode {
  const format = useFormat();
  const toggle = useAction('automations.toggle');
  const update = useAction('automations.update', { success: 'Automation saved' });
  const rotate = useAction('automations.rotateToken');
  const remove = useAction('automations.delete', { success: 'Automation deleted' });
  const { id: automation_id, name, trigger, vehicle_id, actions, enabled, next_run_at } = automation;
  const nameOf = useVehicleNames([vehicle_id]);
  const level = useVehicle(vehicle_id)?.level;
  const mayRun = level !== undefined && (level !== 'viewer' || !actions.some(({ command }) => command));
  const failed = lastRun?.outcome === 'failed';
  const warning =
    describeMissing(automation.missing) ??
    (enabled &&
      choices.rulesOff.some((id) => id === automation.rule_id) &&
      'Its rule is switched off, so nothing starts it.');
  const summary = [
    describeOccasion(automation, choices, format),
    ...actions.map((action) => `→ ${describeAction(action, choices, format)}`),
  ];
  return (
    <ItemCard
      name={name}
      summary={summary.join('\n')}
      lines={[
        [
          nameOf(vehicle_id),
          actions.some(({ message }) => message) &&
            describeChannels(automation.channel_ids, choices.channels),
        ]
          .filter(Boolean)
          .join(' · '),
        next_run_at && `Next: ${format.dateTime(next_run_at)}`,
      ]}
      badge={failed && <StatusBadge status="failed" />}
      warning={warning || (failed && `Failed ${format.ago(lastRun.triggered_at)}. ${describeRun(lastRun)}`)}
      enabled={enabled}
      onToggle={(on) => toggle.mutate({ automation_id, enabled: on }, { onSuccess: onSaved })}
    >
      {mayRun && <AutomationTrial live automation={automation} choices={choices} />}
      <AutomationTrial automation={automation} choices={choices} />
      {choices.ready && (
        <FormButton
          subtle
          label="Edit"
          title="Edit automation"
          submitLabel="Save"
          fields={automationFields(choices)}
          initial={automationValues(automation, choices)}
          onSubmit={async (values, changes) =>
            onSaved(
              await update.mutateAsync({ ...automationChange(values, changes, choices), automation_id }),
            )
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
