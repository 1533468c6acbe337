import { Button, Group, Modal, SimpleGrid, Stack, Text } from '@mantine/core';
import { type AlertRule, RULES } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  DataTable,
  Empty,
  Form,
  FormButton,
  IfMayChange,
  Loaded,
  labelIn,
  recordOf,
  sentence,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { DescribeRule } from '../helix/DescribeRule';
import { describeComparison, inUserUnit } from './comparison-form';
import { channelValues } from './form-values';
import { ItemCard } from './ItemCard';
import { paramsOf, type RuleValues, ruleChange, ruleFields, ruleInput, ruleValues } from './rule-form';
import { RULE_TYPES } from './rule-types';
import { StatusBadge } from './StatusBadge';
import { type Choices, useChoices } from './use-choices';

function Trial({ rule }: { rule: AlertRule }): ReactNode {
  const format = useFormat();
  const preview = useAction('alertRules.preview');
  const { type, threshold, geofence_id, vehicle_id } = rule;
  if (vehicle_id === null || RULE_TYPES[type].noHistory) return null;
  const firings = preview.data?.firings ?? [];
  return (
    <>
      <Button
        variant="subtle"
        size="xs"
        loading={preview.isPending}
        onClick={() => preview.mutate({ type, threshold, geofence_id, vehicle_id, params: paramsOf(rule) })}
      >
        Try on past data
      </Button>
      <Modal
        opened={preview.isSuccess}
        onClose={preview.reset}
        title={`${rule.name}: the last 30 days`}
        size="lg"
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {firings.length === 0 ? (
          <Empty>It would not have fired.</Empty>
        ) : (
          <DataTable
            label="Firings"
            rows={firings}
            columns={[
              { title: 'Time', cell: (row) => format.dateTime(row.at) },
              { title: 'Message', cell: (row) => row.message },
            ]}
          />
        )}
        {preview.data?.truncated && (
          <Text size="sm">It would have fired more often than this list shows.</Text>
        )}
      </Modal>
    </>
  );
}

function RuleCard({ rule, choices }: { rule: AlertRule; choices: Choices }): ReactNode {
  const format = useFormat();
  const update = useAction('alertRules.update', { success: 'Rule saved' });
  const remove = useAction('alertRules.delete', { success: 'Rule deleted' });
  const { label, threshold } = RULE_TYPES[rule.type];
  const limit = rule.threshold ?? RULES[rule.type].defaultThreshold;
  const params = paramsOf(rule);
  const { command } = recordOf(rule.command);
  const condition = [
    rule.type === 'signal' ? describeComparison(params, choices.signals, format) : label,
    threshold && limit !== null && `${threshold.side} ${inUserUnit(format, threshold.unit, limit)}`,
    rule.geofence_id !== null && labelIn(choices.places, rule.geofence_id),
    params.time,
    params.include_service && 'With service codes',
    params.duration_s !== undefined && `For ${format.duration(params.duration_s)}`,
  ];
  const lines = [
    condition.filter(Boolean).join(' · '),
    rule.group_id === null
      ? labelIn(choices.vehicles, rule.vehicle_id)
      : `Group ${labelIn(choices.groups, rule.group_id)}`,
    rule.channel_ids
      ? rule.channel_ids.map((id) => labelIn(choices.channels, id)).join(', ') || 'Inbox only'
      : 'Every channel',
    typeof command === 'string' && `Then: ${sentence(command)}`,
  ];
  return (
    <ItemCard
      name={rule.name}
      lines={lines}
      badge={<StatusBadge status={rule.severity} />}
      enabled={rule.enabled}
      onToggle={(enabled) => update.mutate({ rule_id: rule.id, enabled })}
    >
      {choices.ready && (
        <FormButton
          subtle
          label="Edit"
          title="Edit rule"
          submitLabel="Save"
          fields={ruleFields(choices, format, rule)}
          initial={ruleValues(rule, choices)}
          onSubmit={async (values) => update.mutateAsync(ruleChange(values, choices, rule))}
        />
      )}
      <Trial rule={rule} />
      <ConfirmButton
        danger
        question={`Delete the rule ${rule.name}?`}
        onConfirm={() => remove.mutate({ rule_id: rule.id })}
      >
        Delete
      </ConfirmButton>
    </ItemCard>
  );
}

export function Rules(): ReactNode {
  const choices = useChoices();
  const format = useFormat();
  const rules = useApi('alertRules.list');
  const create = useAction('alertRules.create', { success: 'Rule created' });
  const form = {
    fields: ruleFields(choices, format),
    submitLabel: 'Create',
    onSubmit: async (values: RuleValues) => create.mutateAsync(ruleInput(values, choices)),
  };
  return (
    <Stack>
      <IfMayChange>
        <Group justify="flex-end">
          {choices.ready && (
            <DescribeRule kind="alert_rule" example="Such as: tell me when the battery is under 25%">
              {(draft, close) => (
                <Form
                  {...form}
                  initial={ruleValues(draft, choices)}
                  onSubmit={(values) => form.onSubmit(values).then(close)}
                />
              )}
            </DescribeRule>
          )}
          <FormButton label="New rule" initial={channelValues()} {...form} />
        </Group>
      </IfMayChange>
      <Loaded query={rules} empty="No rules yet. A rule raises an alert when, say, the battery runs low.">
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map((rule) => (
              <RuleCard key={rule.id} rule={rule} choices={choices} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}
