import { Button, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import type { Group, Share } from '@voltrail/client';
import type { ReactNode } from 'react';
import { ConfirmButton, DataTable, Form, Loaded, Panel, sentence, useAction, useApi, useMe } from '../../kit';
import { RecipientButton } from './RecipientButton';

const LEVELS = [
  { value: 'viewer', label: 'Viewer: sees the car and its history' },
  { value: 'driver', label: 'Driver: also sends commands' },
] as const;

const SEEN = {
  car: "the car's whole history",
  group: 'the whole history of every car that is, or will be, in the group',
};

type Props = {
  kind: keyof typeof SEEN;
  shares: UseQueryResult<Share[]>;
  onShare: (grant: Pick<Share, 'subject' | 'level'>) => Promise<unknown>;
  onWithdraw: (shareId: number) => void;
};

function Shares({ kind, shares, onShare, onWithdraw }: Props): ReactNode {
  const add = (
    <RecipientButton label={`Share this ${kind}`} verb="Share with">
      {(submit) => (
        <Form
          submitLabel="Share"
          initial={{ level: 'viewer' }}
          fields={[
            {
              name: 'subject',
              label: 'User',
              type: 'text',
              required: true,
              hint: `The name they sign in with. They will see ${SEEN[kind]}.`,
            },
            { name: 'level', label: 'Level', type: 'select', options: LEVELS, required: true },
          ]}
          onSubmit={({ subject: typed, level }) => submit(typed, (subject) => onShare({ subject, level }))}
        />
      )}
    </RecipientButton>
  );
  const userCell = ({ subject, has_signed_in }: Share): ReactNode => (
    <div style={{ overflowWrap: 'anywhere' }}>
      {subject}
      {!has_signed_in && (
        <Text size="xs" c="dimmed">
          Has never signed in
        </Text>
      )}
    </div>
  );
  return (
    <Panel title="Shared with" actions={shares.isSuccess && add}>
      <Loaded query={shares} empty={`This ${kind} has no shares of its own.`}>
        {(rows) => (
          <DataTable
            label="Shares"
            rows={rows}
            columns={[
              { title: 'User', cell: userCell },
              { title: 'Level', cell: (row) => sentence(row.level) },
              {
                title: 'Action',
                right: true,
                cell: (row) => (
                  <ConfirmButton
                    danger
                    question={`Stop sharing this ${kind} with ${row.subject}? They lose this access at once. Their account and their other shares stay.`}
                    onConfirm={() => onWithdraw(row.id)}
                  >
                    Withdraw
                  </ConfirmButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function Sharing({ vehicleId: vehicle_id }: { vehicleId: number }): ReactNode {
  const share = useAction('shares.shareVehicle', { success: 'Car shared' });
  const withdraw = useAction('shares.withdrawVehicle', { success: 'Share withdrawn' });
  return (
    <Shares
      kind="car"
      shares={useApi('shares.ofVehicle', { vehicle_id })}
      onShare={(grant) => share.mutateAsync({ ...grant, vehicle_id })}
      onWithdraw={(share_id) => withdraw.mutate({ vehicle_id, share_id })}
    />
  );
}

function GroupShares({ groupId: group_id }: { groupId: number }): ReactNode {
  const share = useAction('shares.shareGroup', { success: 'Group shared' });
  const withdraw = useAction('shares.withdrawGroup', { success: 'Share withdrawn' });
  return (
    <Shares
      kind="group"
      shares={useApi('shares.ofGroup', { group_id })}
      onShare={(grant) => share.mutateAsync({ ...grant, group_id })}
      onWithdraw={(share_id) => withdraw.mutate({ group_id, share_id })}
    />
  );
}

/** For a group's owner. Open mode has nobody to share with. */
export function GroupSharing({ group }: { group: Group }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const mode = useMe()?.mode ?? 'open';
  if (mode === 'open') return null;
  return (
    <>
      <Button variant="subtle" size="xs" onClick={open}>
        Share
      </Button>
      <Modal opened={opened} onClose={close} title={group.name}>
        <GroupShares groupId={group.id} />
      </Modal>
    </>
  );
}
