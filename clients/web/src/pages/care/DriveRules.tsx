import { Badge, Button, Switch, Text } from '@mantine/core';
import type { DriveRule } from '@voltrail/client';
import {
  ConfirmButton,
  FormButton,
  Loaded,
  labelIn,
  type Options,
  Panel,
  useAction,
  useApi,
  useFormat,
  WEEKDAYS,
} from '../../kit';
import { PURPOSES } from '../history/purposes';
import { PastDrives } from './PastDrives';
import { type CarProps, Detail, Item, Items, joined } from './parts';

const fieldsOf = (places: Options<number>, timezone: string, rule?: DriveRule) => {
  const place = (deleted: string | null | undefined) =>
    ({
      type: 'select',
      options: places,
      none: deleted ? 'Choose another place' : 'Anywhere',
      hint: deleted ? `“${deleted}” was deleted.` : undefined,
    }) as const;
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    { name: 'start_geofence_id', label: 'From', ...place(rule?.deleted_start_place) },
    { name: 'end_geofence_id', label: 'To', ...place(rule?.deleted_end_place) },
    { name: 'weekdays', label: 'Days', type: 'multi', options: WEEKDAYS, hint: 'Empty is every day.' },
    { name: 'start_time', label: 'Leaving from', type: 'time', hint: `In ${timezone.replaceAll('_', ' ')}.` },
    { name: 'end_time', label: 'Leaving before', type: 'time' },
    { name: 'purpose', label: 'Purpose', type: 'select', options: PURPOSES, none: 'Leave empty' },
    { name: 'driver', label: 'Driver', type: 'text' },
  ] as const;
};

function conditions(rule: DriveRule, places: Options<number>): string {
  const place = (id: number | null, deleted: string | null) =>
    deleted ?? (id ? labelIn(places, id) : 'anywhere');
  const { start_time, end_time, weekdays } = rule;
  return joined([
    `From ${place(rule.start_geofence_id, rule.deleted_start_place)} to ${place(rule.end_geofence_id, rule.deleted_end_place)}`,
    weekdays?.map((day) => labelIn(WEEKDAYS, day)).join(', ') ?? null,
    Boolean(start_time || end_time) && `${start_time ?? '00:00'}–${end_time ?? '24:00'}`,
  ]);
}

function Rule({ rule, places, mayChange }: { rule: DriveRule; places: Options<number>; mayChange: boolean }) {
  const { timezone } = useFormat();
  const update = useAction('driveRules.update');
  const remove = useAction('driveRules.delete', { success: 'Rule deleted' });
  const drive_rule_id = rule.id;
  const deleted = rule.deleted_start_place ?? rule.deleted_end_place;
  const actions = (
    <>
      {!deleted && (
        <Switch
          aria-label={`Use ${rule.name}`}
          checked={rule.enabled}
          onChange={(event) => update.mutate({ drive_rule_id, enabled: event.currentTarget.checked })}
        />
      )}
      {rule.position > 1 && (
        <Button
          variant="subtle"
          size="xs"
          onClick={() => update.mutate({ drive_rule_id, position: rule.position - 1 })}
        >
          Move up
        </Button>
      )}
      <FormButton
        subtle
        label="Edit"
        title="Edit the rule"
        submitLabel="Save"
        fields={fieldsOf(places, timezone, rule)}
        initial={rule}
        onSubmit={(_, changes) => update.mutateAsync({ ...changes, drive_rule_id })}
      />
      <ConfirmButton
        danger
        question={`Delete the rule “${rule.name}”? What it filled in stays.`}
        onConfirm={() => remove.mutate({ drive_rule_id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
  return (
    <Item
      title={rule.name}
      badge={
        !rule.enabled && (
          <Badge variant="light" color={deleted ? 'orange' : 'gray'}>
            {deleted ? 'Needs a place' : 'Off'}
          </Badge>
        )
      }
      actions={mayChange && actions}
    >
      <Text size="sm">{joined([rule.purpose && labelIn(PURPOSES, rule.purpose), rule.driver])}</Text>
      <Detail>{conditions(rule, places)}</Detail>
      <Detail>{deleted && `Off, because “${deleted}” was deleted.`}</Detail>
    </Item>
  );
}

export function DriveRules({ vehicle_id, mayChange }: CarProps) {
  const { timezone } = useFormat();
  const rules = useApi('driveRules.list', { vehicle_id });
  const places = (useApi('geofences.list').data ?? []).map(({ id, name }) => ({ value: id, label: name }));
  const create = useAction('driveRules.create', { success: 'Rule added' });
  const actions = (
    <>
      {rules.data?.some(({ enabled }) => enabled) && <PastDrives vehicle_id={vehicle_id} />}
      <FormButton
        label="Add a rule"
        submitLabel="Save"
        fields={fieldsOf(places, timezone)}
        onSubmit={(values) => create.mutateAsync({ ...values, vehicle_id })}
      />
    </>
  );
  return (
    <Panel title="Purpose and driver" actions={mayChange && actions}>
      <Detail>The first rule that fits a new drive fills them in. What a person set always stays.</Detail>
      <Loaded query={rules} empty="No rules yet.">
        {(rows) => (
          <Items label="Drive rules">
            {rows.map((rule) => (
              <Rule key={rule.id} rule={rule} places={places} mayChange={mayChange} />
            ))}
          </Items>
        )}
      </Loaded>
    </Panel>
  );
}
