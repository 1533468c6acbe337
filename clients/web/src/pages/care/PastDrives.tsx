import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Empty, Loaded, labelIn, toast, useAction, useApi, useFormat } from '../../kit';
import { PURPOSES } from '../history/purposes';
import { Detail, Item, Items, joined } from './parts';

function Preview({ vehicle_id, onDone }: { vehicle_id: number; onDone: () => void }) {
  const format = useFormat();
  const preview = useApi('driveRules.preview', { vehicle_id });
  const apply = useAction('driveRules.apply');
  function onSuccess({ drive_count }: { drive_count: number }): void {
    toast(`${format.count(drive_count, 'drive')} filled in`);
    onDone();
  }
  return (
    <Loaded query={preview}>
      {({ drive_count, drives }) =>
        drive_count === 0 ? (
          <Empty>The rules would change no drive.</Empty>
        ) : (
          <Stack gap="sm">
            <Group justify="space-between">
              <Text size="sm">
                {drives.length < drive_count
                  ? `The newest ${drives.length} are shown.`
                  : 'Nothing has changed yet.'}
              </Text>
              <Button
                loading={apply.isPending || preview.isFetching}
                onClick={() => apply.mutate({ vehicle_id }, { onSuccess })}
              >
                Fill in {format.count(drive_count, 'drive')}
              </Button>
            </Group>
            <Items label="Drives that would change">
              {drives.map((drive) => (
                <Item
                  key={drive.drive_id}
                  title={joined([drive.purpose && labelIn(PURPOSES, drive.purpose), drive.driver])}
                >
                  <Detail>
                    {joined([
                      format.dateTime(drive.started_at),
                      `${drive.start_place ?? 'Unknown'} to ${drive.end_place ?? 'unknown'}`,
                      `rule “${drive.rule_name}”`,
                    ])}
                  </Detail>
                </Item>
              ))}
            </Items>
          </Stack>
        )
      }
    </Loaded>
  );
}

export function PastDrives({ vehicle_id }: { vehicle_id: number }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        Past drives
      </Button>
      <Modal opened={opened} onClose={close} title="Apply the rules to past drives" size="lg">
        <Preview vehicle_id={vehicle_id} onDone={close} />
      </Modal>
    </>
  );
}
