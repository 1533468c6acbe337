import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import type { Automation, AutomationDryRun } from '@voltrail/client';
import type { ReactNode } from 'react';
import { useAction, useFormat } from '../../kit';
import { describeAction, describeCondition, reasonInWords } from './automation-words';
import { StatusBadge } from './StatusBadge';
import type { Choices } from './use-choices';

type Props = { automation: Automation; choices: Choices };

function verdictOf({ would_run, commands_blocked }: AutomationDryRun, { trigger }: Automation): string {
  if (!would_run) return 'It would not run now.';
  if (commands_blocked) return 'It would start, but send no command.';
  return trigger === 'cron' ? 'It would run, if its time were now.' : 'It would run, if it were started now.';
}

/** Shows what holds now. With `live`, it goes on to run the automation. */
export function AutomationTrial({ automation, choices, live }: Props & { live?: boolean }): ReactNode {
  const format = useFormat();
  const { data, mutate, reset, isPending } = useAction('automations.testRun');
  const run = useAction('automations.run', { success: 'Started. History shows how it ends' });
  const { id: automation_id, name } = automation;
  const unmet = data?.conditions.some(({ holds }) => !holds);
  return (
    <>
      <Button
        variant={live ? 'light' : 'subtle'}
        size="xs"
        loading={isPending}
        onClick={() => mutate({ automation_id })}
      >
        {live ? 'Run now' : 'Dry run'}
      </Button>
      <Modal
        opened={data !== undefined}
        onClose={reset}
        title={live ? `Run ${name} now?` : `Dry run of ${name}`}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {data && (
          <Stack gap="xs" style={{ overflowWrap: 'anywhere' }}>
            {!live && <Text fw={600}>{verdictOf(data, automation)}</Text>}
            {!live && data.reason && <Text size="sm">{reasonInWords(data.reason)}</Text>}
            {data.conditions.map((condition, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: conditions have no id and keep their order
              <Group key={index} gap="xs" wrap="nowrap">
                <StatusBadge
                  status={condition.holds === null ? 'unknown' : condition.holds ? 'holds' : 'fails'}
                />
                <Text size="sm">If {describeCondition(condition, choices, format)}</Text>
              </Group>
            ))}
            <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
              {data.actions.map((action) => `→ ${describeAction(action, choices, format)}`).join('\n')}
            </Text>
            {data.commands_blocked && <Text size="sm">{data.commands_blocked}</Text>}
            {live ? (
              <Group justify="flex-end">
                <Button variant="default" onClick={reset}>
                  Cancel
                </Button>
                <Button
                  loading={run.isPending}
                  onClick={() =>
                    run.mutate({ automation_id, ignore_conditions: unmet }, { onSuccess: reset })
                  }
                >
                  {unmet ? 'Run anyway' : 'Run now'}
                </Button>
              </Group>
            ) : (
              <Text size="sm" c="dimmed">
                Nothing was sent or recorded.
              </Text>
            )}
          </Stack>
        )}
      </Modal>
    </>
  );
}
