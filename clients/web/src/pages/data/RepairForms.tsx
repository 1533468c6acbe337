import { Alert, NativeSelect, Stack, Text } from '@mantine/core';
import type { EditResult, RepairRecord } from '@voltrail/client';
import { useState } from 'react';
import {
  type Fields,
  Form,
  type FormValues,
  Loaded,
  useAction,
  useApi,
  useFormat,
  type Values,
} from '../../kit';
import { figuresOf } from './RepairRecord';
import { MEASURES, REASON, type SessionKind } from './repair-fields';
import { timeFields, typedTime, type WallTime, wallTime } from './repair-times';

export type Target = Pick<RepairRecord, 'vehicle_id' | 'started_at' | 'ended_at' | 'duration_s'> & {
  id: number;
};
export type EditProps = { kind: SessionKind; record: Target; onDone: (result: EditResult) => void };

const ROUTERS = { drive: 'repair.drive', charge: 'repair.charging' } as const;
// An edit answers once its stretch of the history is computed again.
export const EDIT_TIMEOUT_MS = 120_000;

function saying(success: string) {
  return { success, timeoutMs: EDIT_TIMEOUT_MS };
}

function after({ started_at }: Target, seconds: number): string {
  return new Date(Date.parse(started_at) + seconds * 1000).toISOString();
}

function lastSign(record: Target): string {
  return record.ended_at ?? after(record, record.duration_s);
}

export function MergeForm({ kind, record, onDone }: EditProps) {
  const format = useFormat();
  const [neighbour, setNeighbour] = useState('');
  const merge = useAction(`${ROUTERS[kind]}.merge`, saying('Merged'));
  const earlier = useApi(kind === 'drive' ? 'drives.list' : 'charging.list', {
    vehicle_id: record.vehicle_id,
    to: record.started_at,
    limit: 1,
  });
  const pair = { id: record.id, with_id: Number(neighbour) || undefined };
  const preview = useApi(`${ROUTERS[kind]}.previewMerge`, pair, {
    enabled: neighbour !== '' && merge.isIdle,
  });
  return (
    <Loaded query={earlier}>
      {(found) => (
        <Stack gap="sm">
          <NativeSelect
            label="Merge with"
            value={neighbour}
            onChange={(event) => {
              merge.reset();
              setNeighbour(event.currentTarget.value);
            }}
            data={[
              { value: '', label: `Choose a ${kind}` },
              ...found.map(({ id, started_at }) => ({
                value: String(id),
                label: `The previous ${kind}, ${format.dateTime(started_at)}`,
              })),
              { value: 'next', label: `The next ${kind}` },
            ]}
          />
          {neighbour !== '' && (
            <Loaded query={preview}>
              {({ before, after, warnings }) => (
                <>
                  <Text size="sm">
                    {format.count(before.length, 'record')} become one:{' '}
                    {after.map((merged) => figuresOf(merged, format)).join('; ')}
                  </Text>
                  {warnings.map(({ code, message }) => (
                    <Alert key={code} color="yellow">
                      {message}
                    </Alert>
                  ))}
                  <Form
                    fields={[REASON]}
                    submitLabel={warnings.length > 0 ? 'Merge anyway' : 'Merge'}
                    onSubmit={({ reason }) => merge.mutateAsync({ ...pair, reason }).then(onDone)}
                  />
                </>
              )}
            </Loaded>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

export function SplitForm({ kind, record, onDone }: EditProps) {
  const { timezone } = useFormat();
  const split = useAction(`${ROUTERS[kind]}.split`, saying('Split in two'));
  const middle = after(record, record.duration_s / 2);
  return (
    <Form
      fields={[...timeFields('at', 'Split', timezone), REASON]}
      initial={{ at: wallTime(middle, timezone) }}
      submitLabel="Split"
      onSubmit={(values) => {
        const at = typedTime(values.at, middle, timezone) ?? middle;
        return split.mutateAsync({ id: record.id, at, reason: values.reason }).then(onDone);
      }}
    />
  );
}

export function CloseForm({ kind, record, onDone }: EditProps) {
  const { timezone } = useFormat();
  const close = useAction(`${ROUTERS[kind]}.close`, saying('Closed'));
  return (
    <Form
      fields={[...timeFields('ended_at', 'End', timezone), { ...REASON, errorPath: 'rule' }]}
      initial={{ ended_at: wallTime(lastSign(record), timezone) }}
      submitLabel={`Close the ${kind}`}
      onSubmit={(values) =>
        close
          .mutateAsync({
            id: record.id,
            ended_at: typedTime(values.ended_at, lastSign(record), timezone),
            expected_stored_ended_at: record.ended_at,
            rule: values.reason,
          })
          .then(onDone)
      }
    />
  );
}

type Span = { started_at: WallTime; ended_at: WallTime };

function spanForm(record: Target, timezone: string) {
  return {
    fields: [
      ...timeFields('started_at', 'Start', timezone),
      ...timeFields('ended_at', 'End', timezone),
    ] as const,
    initial: {
      started_at: wallTime(record.started_at, timezone),
      ended_at: wallTime(lastSign(record), timezone),
    },
    read: (values: Span) => ({
      started_at: typedTime(values.started_at, record.started_at, timezone),
      ended_at: typedTime(values.ended_at, lastSign(record), timezone),
    }),
  };
}

export function CorrectForm({ kind, record, onDone }: EditProps) {
  const span = spanForm(record, useFormat().timezone);
  const correct = useAction(`${ROUTERS[kind]}.correct`, saying('Corrected'));
  const drive = useApi('drives.get', { drive_id: record.id }, { enabled: kind === 'drive' });
  const charge = useApi('charging.get', { session_id: record.id }, { enabled: kind === 'charge' });

  const measures: Fields = MEASURES[kind];
  const fields = [...measures, ...span.fields, REASON] as const;

  // A value that is sent stays fixed through later data, so only changes go. Null clears an emptied one.
  function submit(values: Values<typeof fields>, stored: FormValues): Promise<void> {
    const changes = measures
      .map(({ name }) => [name, values[name] ?? null] as const)
      .filter(([name, value]) => value !== stored[name]);
    const input = {
      ...Object.fromEntries(changes),
      ...span.read(values),
      id: record.id,
      reason: values.reason,
    };
    return correct.mutateAsync(input).then(onDone);
  }

  return (
    <Loaded<FormValues> query={kind === 'drive' ? drive : charge}>
      {(stored) => (
        <Form
          fields={fields}
          initial={{ ...stored, ...span.initial }}
          columns={2}
          submitLabel="Save corrections"
          onSubmit={(values) => submit(values, stored)}
        />
      )}
    </Loaded>
  );
}

export function HideForm({ kind, record, onDone }: EditProps) {
  const hide = useAction(`${ROUTERS[kind]}.hide`, {
    ...saying('Hidden'),
    removes: { [kind === 'drive' ? 'drive_id' : 'session_id']: record.id },
  });
  return (
    <Form
      fields={[{ ...REASON, required: true }]}
      submitLabel={`Hide the ${kind}`}
      onSubmit={(values) => hide.mutateAsync({ id: record.id, reason: values.reason }).then(onDone)}
    />
  );
}

export function GapForm({ record, onDone }: Omit<EditProps, 'kind'>) {
  const span = spanForm(record, useFormat().timezone);
  const convert = useAction('repair.gapToDrive', saying('The gap is now a drive'));
  return (
    <Form
      fields={[...span.fields, REASON]}
      initial={span.initial}
      submitLabel="Make the drive"
      onSubmit={(values) =>
        convert.mutateAsync({ id: record.id, ...span.read(values), reason: values.reason }).then(onDone)
      }
    />
  );
}
