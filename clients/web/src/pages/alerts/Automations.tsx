import { Group, SimpleGrid } from '@mantine/core';
import type { Automation } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Form, FormButton, IfMayChange, Loaded, Page, Panel, useAction, useApi } from '../../kit';
import { DescribeRule } from '../helix/DescribeRule';
import { AutomationCard } from './AutomationCard';
import { AutomationHistory } from './AutomationHistory';
import {
  type AutomationValues,
  automationFields,
  automationInput,
  automationValues,
} from './automation-form';
import { useLastRuns } from './last-runs';
import { useChoices } from './use-choices';
import { WebhookToken } from './WebhookToken';

export default function Automations(): ReactNode {
  const choices = useChoices();
  const automations = useApi('automations.list');
  const lastRuns = useLastRuns();
  const presets = useApi('automations.presets');
  const create = useAction('automations.create', { success: 'Automation created' });
  const [token, setToken] = useState<string | null>(null);
  const showToken = (saved: Automation): void => setToken(saved.webhook_token);
  const form = {
    fields: automationFields(choices),
    submitLabel: 'Create',
    onSubmit: async (values: AutomationValues) =>
      showToken(await create.mutateAsync(automationInput(values, choices))),
  };
  return (
    <Page
      title="Automations"
      subtitle="What your car does by itself"
      actions={
        <IfMayChange>
          {choices.ready && (
            <DescribeRule kind="automation" example="Such as: warm the car at 7:30 on weekdays">
              {(draft, close) => (
                <Form
                  {...form}
                  initial={automationValues(draft, choices)}
                  onSubmit={(values) => form.onSubmit(values).then(close)}
                />
              )}
            </DescribeRule>
          )}
          {choices.ready && (
            <FormButton label="New automation" initial={automationValues({}, choices)} {...form} />
          )}
        </IfMayChange>
      }
    >
      <Loaded query={automations} empty="No automations yet. Create one, or start from an example.">
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map((automation) => (
              <AutomationCard
                key={automation.id}
                automation={automation}
                choices={choices}
                lastRun={lastRuns.find((run) => run.automation_id === automation.id)}
                onSaved={showToken}
              />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      {choices.ready && presets.data && (
        <IfMayChange>
          <Panel title="Start from an example">
            <Group gap="xs">
              {presets.data
                .filter(({ actions }) => choices.mayCommand({}) || !actions.some(({ command }) => command))
                .map((preset) => (
                  <FormButton
                    key={preset.name}
                    subtle
                    label={preset.name}
                    initial={automationValues(preset, choices)}
                    {...form}
                  />
                ))}
            </Group>
          </Panel>
        </IfMayChange>
      )}
      <AutomationHistory />
      {token && <WebhookToken token={token} onClose={() => setToken(null)} />}
    </Page>
  );
}
