import { Text } from '@mantine/core';
import type { Drive } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Form, Panel, useAction } from '../../kit';
import { PURPOSES, purposeLabel } from './purposes';

export function LogbookNote({ drive }: { drive: Drive }): ReactNode {
  return (
    <Panel title="Logbook entry">
      <Text size="sm">
        {[purposeLabel(drive.purpose), drive.driver, ...drive.tags].filter(Boolean).join(' · ')}
      </Text>
      {drive.notes && <Text size="sm">{drive.notes}</Text>}
    </Panel>
  );
}

export function LogbookEntry({ drive }: { drive: Drive }): ReactNode {
  const save = useAction('logbook.update', { success: 'Logbook entry saved' });
  return (
    <Panel title="Logbook entry">
      <Form
        fields={[
          { name: 'purpose', label: 'Purpose', type: 'select', options: PURPOSES, none: 'Unclassified' },
          { name: 'driver', label: 'Driver', type: 'text' },
          { name: 'tags', label: 'Tags', type: 'tags' },
          { name: 'notes', label: 'Notes', type: 'textarea' },
        ]}
        initial={{ purpose: drive.purpose, driver: drive.driver, tags: drive.tags, notes: drive.notes }}
        submitLabel="Save entry"
        onSubmit={(_, changes) => save.mutateAsync({ ...changes, drive_id: drive.id })}
      />
    </Panel>
  );
}
