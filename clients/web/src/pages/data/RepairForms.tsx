import { Alert, NativeSelect, Stack, Text } from '@mantine/core';
import type { EditResult, RepairRecord } from '@voltrail/client';
import { useState } from 'react';
import { type Fields, Form, type FormValues, Loaded, useAction, useApi, useFormat } from '../../kit';
import { figuresOf } from './RepairRecord';
import { MEASURES, REASON, type SessionKind } from './repair-fields';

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

const START = { name: 'started_at', label: 'Start', type: 'datetime', required: true } as const;
const END = { name: 'ended_at', label: 'End', type: 'datetime', required: true } as const;

function spanOf(record: Target) {
  return { started_at: record.started_at, ended_at: lastSign(record) };
}

function boundsOf(record: Target, margin = 0) {
  return { min: Date.parse(record.started_at) + margin, max: Date.parse(lastSign(record)) - margin };
}

export function SplitForm({ kind, record, onDone }: EditProps) {
  const split = useAction(`${ROUTERS[kind]}.split`, saying('Split in two'));
  return (
    <Form
      fields={[
        { name: 'at', label: 'Time', type: 'datetime', required: true, ...boundsOf(record, 1) },
        REASON,
      ]}
      initial={{ at: after(record, record.duration_s / 2) }}
      submitLabel="Split"
      onSubmit={(values) => split.mutateAsync({ ...values, id: record.id }).then(onDone)}
    />
  );
}

export function CloseForm({ kind, record, onDone }: EditProps) {
  const close = useAction(`${ROUTERS[kind]}.close`, saying('Closed'));
  return (
    <Form
      fields={[
        { ...END, min: boundsOf(record, 1).min },
        { ...REASON, errorPath: 'rule' },
      ]}
      initial={{ ended_at: lastSign(record) }}
      submitLabel={`Close the ${kind}`}
      onSubmit={({ reason }, { ended_at }) =>
        close
          .mutateAsync({ id: record.id, ended_at, expected_stored_ended_at: record.ended_at, rule: reason })
          .then(onDone)
      }
    />
  );
}

export function CorrectForm({ kind, record, onDone }: EditProps) {
  const correct = useAction(`${ROUTERS[kind]}.correct`, saying('Corrected'));
  const drive = useApi('drives.get', { drive_id: record.id }, { enabled: kind === 'drive' });
  const charge = useApi('charging.get', { session_id: record.id }, { enabled: kind === 'charge' });
  const measures: Fields = MEASURES[kind];
  return (
    <Loaded<FormValues> query={kind === 'drive' ? drive : charge}>
      {(stored) => (
        <Form
          fields={[...measures, START, END, REASON]}
          initial={{ ...stored, ...spanOf(record) }}
          columns={2}
          submitLabel="Save corrections"
          // A value that is sent stays fixed through later data, so only changes go.
          onSubmit={({ reason }, changes) =>
            correct.mutateAsync({ ...changes, id: record.id, reason }).then(onDone)
          }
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
  const convert = useAction('repair.gapToDrive', saying('The gap is now a drive'));
  return (
    <Form
      fields={[{ ...START, ...boundsOf(record) }, { ...END, ...boundsOf(record) }, REASON]}
      initial={spanOf(record)}
      submitLabel="Make the drive"
      onSubmit={({ reason }, changes) =>
        convert.mutateAsync({ ...changes, id: record.id, reason }).then(onDone)
      }
    />
  );
}
