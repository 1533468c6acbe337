import { Button, Group, Modal, SimpleGrid, Stack, Text } from '@mantine/core';
import { type AlertRule, RULES } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  DataTable,
  DeleteButton,
  describeMissing,
  describeTime,
  Empty,
  Form,
  FormButton,
  IfMayChange,
  Loaded,
  labelIn,
  recordOf,
  useAction,
  useApi,
  useFormat,
  useVehicleNames,
} from '../../kit';
import { DescribeRule } from '../helix/DescribeRule';
import { describeComparison, inUserUnit } from './comparison-form';
import { describeChannels, namedOptions } from './form-values';
import { ItemCard } from './ItemCard';
import { paramsOf, type RuleValues, ruleChange, ruleFields, ruleInput, ruleValues } from './rule-form';
import { RULE_TYPES } from './rule-types';
import { StatusBadge } from './StatusBadge';
import { describeSavedCommand } from './saved-command';
import { type Choices, useChoices } from './use-choices';

function Trial({ rule }: { rule: AlertRule }): ReactNode {
  const format = useFormat();
  const preview = useAction('alertRules.preview');
  const { type, threshold, geofence_id, vehicle_id } = rule;
  if (
    vehicle_id === null ||
    RULE_TYPES[type].noHistory ||
    rule.missing.some(({ kind }) => kind === 'geofence')
  )
    return null;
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

function RuleCard({
  rule,
  all,
  choices,
}: {
  rule: AlertRule;
  all: AlertRule[];
  choices: Choices;
}): ReactNode {
  const format = useFormat();
  const update = useAction('alertRules.update', { success: 'Rule saved' });
  const remove = useAction('alertRules.delete', { success: 'Rule deleted', removes: { rule_id: rule.id } });
  const nameOf = useVehicleNames([rule.vehicle_id]);
  const { label, threshold } = RULE_TYPES[rule.type];
  const limit = rule.threshold ?? RULES[rule.type].defaultThreshold;
  const params = paramsOf(rule);
  const { command, params: given } = recordOf(rule.command);
  const condition = [
    rule.type === 'signal' ? describeComparison(params, choices.signals, format) : label,
    threshold && limit !== null && `${threshold.side} ${inUserUnit(format, threshold.unit, limit)}`,
    rule.geofence_id !== null && labelIn(choices.places, rule.geofence_id),
    params.time && `At ${describeTime(params.time)}`,
    params.include_service && 'With service codes',
    params.duration_s !== undefined && `For ${format.duration(params.duration_s)}`,
  ];
  const summary = [
    condition.filter(Boolean).join(' · '),
    typeof command === 'string' && `→ ${describeSavedCommand(command, given, choices, format)}`,
  ];
  const details = [
    rule.vehicle_id !== null && nameOf(rule.vehicle_id),
    rule.group_id !== null && `Group ${labelIn(choices.groups, rule.group_id)}`,
    describeChannels(rule.channel_ids, choices.channels, 'Inbox only'),
  ];
  // An automation can follow only a rule that watches its car.
  const heirs = all.filter(
    (other) =>
      other !== rule &&
      other.enabled &&
      (other.group_id !== null || rule.group_id !== null || other.vehicle_id === rule.vehicle_id),
  );
  return (
    <ItemCard
      name={rule.name}
      summary={summary.filter(Boolean).join('\n')}
      warning={describeMissing(rule.missing)}
      lines={[details.filter(Boolean).join(' · ')]}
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
          onSubmit={async (values, changes) =>
            update.mutateAsync({ ...ruleChange(values, changes, choices), rule_id: rule.id })
          }
        />
      )}
      <Trial rule={rule} />
      <DeleteButton
        of={{ rule_id: rule.id }}
        question={`Delete the rule ${rule.name}?`}
        others={namedOptions(heirs)}
        onDelete={(move_to) => remove.mutateAsync({ rule_id: rule.id, move_to })}
      />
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
          {choices.ready && <FormButton label="New rule" initial={ruleValues({}, choices)} {...form} />}
        </Group>
      </IfMayChange>
      <Loaded query={rules} empty="No rules yet. A rule raises an alert when, say, the battery runs low.">
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map((rule) => (
              <RuleCard key={rule.id} rule={rule} all={rows} choices={choices} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}
