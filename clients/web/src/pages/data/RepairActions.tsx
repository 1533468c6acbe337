import { Anchor, Button, Group, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { EditResult } from '@voltrail/client';
import { Link, useLocation } from 'wouter';
import { Panel, useFormat, useLevel } from '../../kit';
import {
  CloseForm,
  CorrectForm,
  type EditProps,
  GapForm,
  HideForm,
  MergeForm,
  SplitForm,
} from './RepairForms';
import { LISTS } from './RepairRecord';

const ACTIONS = {
  merge: { label: 'Merge', Form: MergeForm, effect: 'The two become one, and their figures are added.' },
  split: {
    label: 'Split',
    Form: SplitForm,
    effect: 'The longer part keeps what you typed. Totals stay the same.',
  },
  close: {
    label: 'Close',
    Form: CloseForm,
    effect:
      "It ends at this time. A drive's later distance becomes a gap; a charge's later energy is dropped.",
  },
  correct: {
    label: 'Correct',
    Form: CorrectForm,
    effect: 'Change what is wrong. An emptied value becomes unknown.',
  },
  hide: {
    label: 'Hide',
    Form: HideForm,
    effect:
      "It leaves every list and total. A drive's distance becomes a gap, and its share links are deleted for good.",
  },
  to_drive: {
    label: 'Turn into a drive',
    Form: GapForm,
    effect: "The drive gets the gap's distance. Narrow the times if you know them.",
  },
};
export type Action = keyof typeof ACTIONS;

type Subject = Pick<EditProps, 'kind' | 'record'>;

export function EditButton({
  action,
  kind,
  record,
  onDone,
}: Subject & { action: Action; onDone?: EditProps['onDone'] }) {
  const format = useFormat();
  const [opened, { open, close }] = useDisclosure();
  const { label, Form, effect } = ACTIONS[action];
  return (
    <>
      <Button size="xs" variant="light" color={action === 'hide' ? 'red' : undefined} onClick={open}>
        {label}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={label}
        size={action === 'correct' ? 'lg' : undefined}
        closeOnClickOutside={false}
      >
        <Text size="sm" fw={500}>
          {format.dateTime(record.started_at)} –{' '}
          {record.ended_at ? format.dateTime(record.ended_at) : 'still open'}
        </Text>
        <Text size="sm" c="dimmed" mb="sm">
          {effect}
        </Text>
        <Form
          kind={kind}
          record={record}
          onDone={(result) => {
            close();
            onDone?.(result);
          }}
        />
      </Modal>
    </>
  );
}

export function RepairPanel({ kind, record }: Subject) {
  const [, navigate] = useLocation();
  if (useLevel(record.vehicle_id) !== 'owner') return null;

  // Hiding removes this page's record, and merging may.
  function follow({ edit, records }: EditResult): void {
    const left = edit.action === 'hide' ? [] : records.filter((one) => one.kind === kind);
    if (left.some(({ id }) => id === record.id)) return;
    navigate(left[0] ? `${LISTS[kind]}/${left[0].id}` : LISTS[kind], { replace: true });
  }

  const actions: Action[] = record.ended_at ? ['merge', 'split', 'close', 'correct', 'hide'] : ['close'];
  return (
    <Panel title="Repair">
      <Text size="sm" c="dimmed">
        Edits leave the recorded signals as they are. Undo them in the{' '}
        <Anchor
          component={Link}
          href={`/repair?tab=edits&vehicle=${record.vehicle_id}`}
          inherit
          underline="always"
        >
          list of edits
        </Anchor>
        .
      </Text>
      <Group gap="xs">
        {actions.map((action) => (
          <EditButton key={action} action={action} kind={kind} record={record} onDone={follow} />
        ))}
      </Group>
    </Panel>
  );
}
