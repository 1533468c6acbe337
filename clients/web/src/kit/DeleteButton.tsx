import { Alert, Button, Group, List, Modal, NativeSelect, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Dependant, Input, MissingReferent } from '@voltrail/client';
import { type ReactNode, useEffect, useState } from 'react';
import type { Options } from './fields';
import { Loaded } from './Loaded';
import { useApi } from './queries';
import { messageOf } from './refusals';
import { markShown } from './toasts';
import { VehiclePicker } from './VehiclePicker';
import { useFleet } from './vehicles';

type Props = {
  of: NonNullable<Input<'dependants.list'>>;
  question: ReactNode;
  /** What could take its place. A car's are searched for. */
  others?: Options<number>;
  onDelete: (move_to: number | undefined) => Promise<unknown>;
  children?: string;
};

const NOUNS: Record<string, string> = {
  geofence: 'place',
  vehicle: 'car',
  alert_rule: 'rule',
  charge_plan: 'charge plan',
  schedule: 'digest',
};
const FATES: Record<Dependant['fate'], string> = {
  switched_off: 'will be switched off',
  kept: 'goes on without it',
  deleted: 'will be deleted',
};
const NO_MOVE = 'Do not move them';

const nounOf = (kind: string): string => NOUNS[kind] ?? kind.replaceAll('_', ' ');

/** Why something was switched off, if a deletion did it. */
export function describeMissing(missing: MissingReferent[]): string | null {
  const gone = missing.map(
    ({ kind, name }) => `the ${nounOf(kind)} ${name === null ? 'that it used' : `“${name}”`}`,
  );
  if (gone.length === 0) return null;
  return `Switched off because ${gone.join(' and ')} ${gone.length > 1 ? 'were' : 'was'} deleted. Edit it, then switch it on.`;
}

function Question({
  of,
  question,
  others = [],
  onDelete,
  children,
  onClose,
}: Props & { onClose: () => void }) {
  const [busy, setBusy] = useState(false);
  // Once it is deleted, there is nothing to ask about.
  const dependants = useApi('dependants.list', of, { enabled: !busy });
  const { count = 0 } = useFleet();
  const [heir, setHeir] = useState<number>();
  const [error, setError] = useState<string>();
  // An answer from the last time that it was asked may be out of date.
  const { refetch } = dependants;
  useEffect(() => void refetch({ cancelRefetch: false }), [refetch]);

  async function confirm(): Promise<void> {
    setBusy(true);
    try {
      await onDelete(heir);
      onClose();
    } catch (thrown) {
      markShown(thrown);
      setError(messageOf(thrown));
      setBusy(false);
      void refetch();
    }
  }

  const label = 'Move them to';
  const picker = of.vehicle_id
    ? count > 1 && (
        <VehiclePicker
          label={label}
          none={NO_MOVE}
          level="owner"
          value={heir}
          except={of.vehicle_id}
          onChange={setHeir}
        />
      )
    : others.length > 0 && (
        <NativeSelect
          label={label}
          value={String(heir ?? '')}
          data={[
            { value: '', label: NO_MOVE },
            ...others.map((other) => ({ ...other, value: String(other.value) })),
          ]}
          onChange={({ target }) => setHeir(Number(target.value) || undefined)}
        />
      );
  return (
    <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
      <Text component="div">{question}</Text>
      <Loaded query={dependants}>
        {(rows) =>
          rows.length > 0 && (
            <>
              <List size="sm" aria-label="What depends on it">
                {rows.map(({ type, id, name, fate }) => (
                  <List.Item key={`${type} ${id}`}>
                    The {nounOf(type)} <b>{name}</b> {heir ? 'will be moved' : FATES[fate]}.
                  </List.Item>
                ))}
              </List>
              {picker}
            </>
          )
        }
      </Loaded>
      {error && <Alert color="red">{error}</Alert>}
      <Group justify="flex-end">
        <Button variant="default" onClick={onClose} data-autofocus>
          Cancel
        </Button>
        <Button color="red" loading={busy} disabled={dependants.isFetching} onClick={confirm}>
          {children}
        </Button>
      </Group>
    </Stack>
  );
}

/** For what others may depend on: its question names them, and offers to move them. */
export function DeleteButton({ children = 'Delete', ...props }: Props): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="light" color="red" onClick={open}>
        {children}
      </Button>
      <Modal opened={opened} onClose={close} title="Are you sure?">
        <Question {...props} onClose={close}>
          {children}
        </Question>
      </Modal>
    </>
  );
}
